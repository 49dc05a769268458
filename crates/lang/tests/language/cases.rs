//! Small programs that aim at the compiler's weak spots, one rule of C++ each.
//!
//! A valid one starts with `// prints: …`, which is what g++ prints with white space collapsed. An ill-formed one has
//! `// <-- here` on the line of its error. `known_failures.txt` lists those that do not hold yet, and may only shrink.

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

    /// `holds`, or one of the two ways in which a case may be known to fail. Anything else is an `Err`.
    fn outcome(&self) -> Result<&'static str, String> {
        let (printed, faults) = run(&self.text);
        let marked = (1..).zip(self.text.lines()).find(|(_, line)| line.contains("// <-- here"));
        let Some(fault) = faults.first() else {
            return match self.prints() {
                None => Ok("accepted"),
                Some(wanted) if collapsed(&printed) == wanted => Ok("holds"),
                Some(_) => Err(format!("prints {}", collapsed(&printed))),
            };
        };
        let line = fault.place.map(|place| place.line);
        let is_told = line.is_some() && !fault.message.zh.is_ascii();
        match fault.kind {
            Kind::Unsupported if is_told => Ok("unsupported"),
            Kind::Compile if is_told && line == marked.map(|(number, _)| number) => Ok("holds"),
            kind => Err(format!("{kind:?} on line {line:?}: {}", fault.message.en)),
        }
    }
}

fn collapsed(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn each_case_holds_or_is_known_to_fail_safely() {
    let lines = include_str!("cases/known_failures.txt").lines().filter(|line| !line.starts_with('#'));
    let mut known: Vec<_> = lines.map(|line| line.split_once(' ').expect("a case and its outcome")).collect();
    let mut wrong = Vec::new();
    for case in Case::all() {
        let listed = known.iter().position(|(name, _)| *name == case.name);
        let expected = listed.map_or("holds", |index| known.remove(index).1);
        match case.outcome() {
            Ok(outcome) if outcome == expected => {}
            Ok("holds") => wrong.push(format!("{} holds now: take it off the list", case.name)),
            outcome => wrong.push(format!("{}: expected {expected}, found {outcome:?}", case.name)),
        }
    }
    wrong.extend(known.iter().map(|(name, _)| format!("{name} is listed, but is no case")));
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
