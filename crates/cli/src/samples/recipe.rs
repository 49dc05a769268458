//! How a sample's README says to build and check it. Its commands are read, and never given to a shell.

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
            [word] => assign(word),
            [export, word] if export == "export" => assign(word),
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
    recipe
}
