//! How a sample's README says to build and check it. Its commands are read, and never given to a shell.

use alloc::{string::String, vec::Vec};

use super::cmake::{Variables, expand};

#[derive(Debug, Default, PartialEq)]
pub struct Recipe {
    /// The shell's variables, and those given to `cmake`.
    pub variables: Variables,
    /// The words after each script's name, with their variables still in them.
    pub generate: Option<Vec<String>>,
    pub verify: Option<Vec<String>>,
}

/// Reads the first block of commands that configures a build.
pub fn read(readme: &str) -> Recipe {
    let mut blocks = readme.split("```").skip(1).step_by(2);
    let block = blocks.find(|block| block.contains("cmake ")).unwrap_or_default().replace("\\\n", " ");
    let mut recipe = Recipe::default();
    let mut program_takes_words = false;
    let lines = block.lines().filter_map(|line| line.split('#').next());
    for command in lines.flat_map(|line| line.split([';', '&', '|'])) {
        let words: Vec<String> =
            command.split_whitespace().map(|word| word.replace(['"', '\''], "")).collect();
        let mut assign = |word: &str| {
            if let Some((name, value)) =
                expand(word, &recipe.variables).split_once('=').filter(|it| !it.1.is_empty())
            {
                recipe.variables.insert(name.into(), value.into());
            }
        };
        match &words[..] {
            [program, word, ..] if program.starts_with("./") => program_takes_words |= !word.contains('>'),
            [export, words @ ..] if export == "export" => words.iter().for_each(|word| assign(word)),
            words if words.iter().all(|word| word.contains('=')) => {
                words.iter().for_each(|word| assign(word))
            }
            [cmake, options @ ..] if cmake == "cmake" => {
                options.iter().filter_map(|it| it.strip_prefix("-D")).for_each(assign)
            }
            [_, script, rest @ ..] if script.ends_with("gen_data.py") => {
                _ = recipe.generate.get_or_insert(rest.into())
            }
            [_, script, rest @ ..] if script.ends_with("verify_result.py") => {
                _ = recipe.verify.get_or_insert(rest.into())
            }
            _ => {}
        }
    }
    // `main` is given no arguments here, so its data has to be that of its default case.
    recipe.generate.take_if(|_| program_takes_words);
    recipe
}

#[cfg(test)]
mod tests {
    use alloc::{format, vec};

    #[test]
    fn the_first_build_gives_the_variables_and_the_scripts_words() {
        let block = "CASE=2 ARCH=dav-3510 # or 1\ncmake -DID=$CASE ..;make\npython3 ../scripts/gen_data.py -n $CASE\n./demo";
        let recipe = super::read(&format!(
            "```\nsource x.sh\n```\n```bash\n{block} 2>&1\n```\n```\ncmake -DID=9\n```"
        ));
        assert_eq!((&*recipe.variables["ID"], &*recipe.variables["ARCH"]), ("2", "dav-3510"));
        assert_eq!((recipe.generate, recipe.verify), (Some(vec!["-n".into(), "$CASE".into()]), None));
        assert_eq!(super::read(&format!("```\n{block} $CASE\n```")).generate, None);
    }
}
