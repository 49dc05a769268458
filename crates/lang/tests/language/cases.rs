//! Small programs that aim at the compiler's weak spots, one rule of C++ each.
//!
//! A valid one starts with `// prints: …`, which is what g++ prints with white space collapsed. An ill-formed one has
//! `// <-- here` on the line of its error.

use ascend_lang::Kind;

use super::against_gcc::native_output;
use super::{files_in, run};

const FOLDER: &str = "tests/language/cases";
const THEMES: [&str; 9] = [
    "classes",
    "ill-formed",
    "library",
    "lifetimes",
    "lookup",
    "sfinae",
    "types",
    "value-categories",
    "variadics",
];

struct Case {
    /// `theme/file`, without the extension.
    name: String,
    text: String,
}

impl Case {
    fn all() -> Vec<Self> {
        let of_theme = |theme: &'static str| {
            files_in(&format!("{FOLDER}/{theme}")).into_iter().map(move |(path, text)| {
                let file = std::path::Path::new(&path).file_stem().expect("it has a name");
                Self { name: format!("{theme}/{}", file.display()), text }
            })
        };
        THEMES.into_iter().flat_map(of_theme).collect()
    }

    fn prints(&self) -> Option<&str> {
        self.text.lines().find_map(|line| line.strip_prefix("// prints: "))
    }

    /// What is wrong with the outcome, if anything.
    fn mismatch(&self) -> Option<String> {
        let (printed, faults) = run(&self.text);
        let marked = (1..).zip(self.text.lines()).find(|(_, line)| line.contains("// <-- here"));
        let Some(fault) = faults.first() else {
            let printed = collapsed(&printed);
            return (self.prints() != Some(&printed)).then(|| format!("prints {printed}"));
        };
        let line = fault.place.map(|place| place.line);
        let is_told = fault.kind == Kind::Compile && line.is_some() && !fault.message.zh.is_ascii();
        (!is_told || line != marked.map(|(number, _)| number))
            .then(|| format!("{:?} on line {line:?}: {}", fault.kind, fault.message.en))
    }
}

fn collapsed(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn each_case_holds() {
    let describe = |case: &Case| Some(format!("{}: {}", case.name, case.mismatch()?));
    let wrong: Vec<String> = Case::all().iter().filter_map(describe).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
#[ignore = "it runs g++ on every valid case, which takes a minute"]
fn the_cases_say_what_gcc_prints() {
    for case in Case::all() {
        if let Some(wanted) = case.prints() {
            assert_eq!(collapsed(&native_output("case", &case.text)), wanted, "{}", case.name);
        }
    }
}
