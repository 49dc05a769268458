//! `test` on six operators: it must find the mistakes that are planted in them, and nothing in their sound forms.
//!
//! An operator's `mistakes.txt` has its scenario, and then for each mistake a name, `- ` the text that it replaces and
//! `+ ` what it puts there.
#![cfg(not(target_arch = "wasm32"))]

#[allow(dead_code, reason = "the program is for the tests that run one")]
mod support;

use std::fs;
use std::path::Path;

use serde_json::Value;
use tempfile::TempDir;

const OPERATORS: [&str; 6] = ["broadcast_sub", "matmul_bias", "quantise", "rms_norm", "row_max", "softmax"];

struct Operator {
    files: Vec<(String, String)>,
    scenario: String,
    /// The name, the text and its replacement.
    mistakes: Vec<[String; 3]>,
}

impl Operator {
    fn read(name: &str) -> Self {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/operators").join(name);
        let read = |name: &str| fs::read_to_string(folder.join(name)).expect("it is text").replace('\r', "");
        let names = fs::read_dir(&folder).expect("the operator is there").flatten();
        let names = names.map(|entry| entry.file_name().to_string_lossy().into_owned());
        let list = read("mistakes.txt");
        let mut parts = list.trim().split("\n\n");
        let mistake = |part: &str| {
            let (name, rest) = part.split_once("\n- ")?;
            let (text, replacement) = rest.split_once("\n+ ")?;
            Some([name, text, replacement].map(String::from))
        };
        Self {
            files: names.filter(|name| name != "mistakes.txt").map(|name| (read(&name), name)).collect(),
            scenario: parts.next().expect("there is a scenario").into(),
            mistakes: parts.map(|part| mistake(part).expect("a mistake has three lines")).collect(),
        }
    }

    fn written(&self, edit: impl Fn(&str) -> String) -> TempDir {
        let texts: Vec<String> = self.files.iter().map(|(text, _)| edit(text)).collect();
        let files = self.files.iter().zip(&texts).map(|((_, name), text)| (&**name, text.as_bytes()));
        support::folder(&files.collect::<Vec<_>>())
    }

    fn json(&self, folder: &TempDir, subcommand: &str, flags: &[&str]) -> Value {
        support::json(folder.path(), &[&[subcommand, &self.scenario, "--source", "."], flags].concat())
    }
}

fn assert_sound_forms_pass(flags: &[&str]) {
    for name in OPERATORS {
        let operator = Operator::read(name);
        let result = operator.json(&operator.written(str::to_owned), "test", flags);
        assert_eq!(result["status"], "pass", "{name}: {:#}", result["failures"]);
        assert_eq!(result["verified"], true, "{name}");
        assert!(result["tried"].as_u64() > Some(20), "{name}");
    }
}

/// Of each operator's mistakes, the first `count`.
fn assert_mistakes_are_found(count: usize) {
    let mut missed = Vec::new();
    for name in OPERATORS {
        let operator = Operator::read(name);
        for [mistake, text, replacement] in operator.mistakes.iter().take(count) {
            let places: usize = operator.files.iter().map(|(source, _)| source.matches(text).count()).sum();
            assert_eq!(places, 1, "{name}: {mistake}");
            let folder = operator.written(|source| source.replace(text, replacement));
            assert_eq!(operator.json(&folder, "run", &[])["basis"]["verified"], true, "{name}: {mistake}");
            match operator.json(&folder, "test", &["--fail-fast"])["failures"][0]["scenario"].as_str() {
                Some(scenario) => {
                    let again = support::json(folder.path(), &["run", scenario]);
                    assert_eq!(again["status"], "fail", "{name}: {mistake}");
                }
                None => missed.push(format!("{name}: {mistake}")),
            }
        }
    }
    assert_eq!(missed, [""; 0]);
}

#[test]
fn sound_forms_give_no_failure_on_a_few_shapes() {
    assert_sound_forms_pass(&["--shapes", "4"]);
}

#[test]
fn the_first_mistake_of_each_operator_is_found() {
    assert_mistakes_are_found(1);
}

#[test]
#[ignore = "it takes minutes without --release"]
fn all_mistakes_are_found_and_nothing_in_the_sound_forms() {
    assert_sound_forms_pass(&[]);
    assert_mistakes_are_found(usize::MAX);
}
