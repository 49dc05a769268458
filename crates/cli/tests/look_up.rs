//! `chips`, `explain` and the examples in `--help`.
#![cfg(not(target_arch = "wasm32"))]

use std::process::Command;

use ascend_device::Chip;
use ascend_scenario::{Code, Language};
use serde_json::Value;

/// The exit status, standard output and standard error.
fn ascend_sim(arguments: &[&str]) -> (Option<i32>, String, String) {
    let output = Command::new(env!("CARGO_BIN_EXE_ascend-sim"))
        .args(arguments)
        .env("LC_ALL", "C")
        .output()
        .expect("the command starts");
    let text = |bytes| String::from_utf8(bytes).expect("its output is UTF-8");
    (output.status.code(), text(output.stdout), text(output.stderr))
}

#[test]
fn every_chip_is_in_the_table_and_in_the_json() {
    let table = ascend_sim(&["chips"]).1;
    let records: Vec<Value> = serde_json::from_str(&ascend_sim(&["chips", "--json"]).1).expect("only JSON");
    assert_eq!(records.len(), Chip::all().count());
    for (chip, record) in Chip::all().zip(&records) {
        assert_eq!(record["name"], chip.name);
        assert_eq!(record["usableUbBytes"], chip.usable_ub());
        assert!(table.contains(&format!("\n{} ", chip.name)), "no {} in:\n{table}", chip.name);
    }
    let row = "Ascend910B1 dav-2201 24 48 1850 192 512 64 64 128 192 1800";
    assert!(table.lines().any(|line| line.split_whitespace().eq(row.split(' '))), "{table}");
}

#[test]
fn every_code_is_listed_and_explained_in_both_languages() {
    for (flag, language) in [("en", Language::English), ("zh", Language::Chinese)] {
        let list = ascend_sim(&["explain", "--lang", flag]).1;
        for code in Code::ALL {
            assert!(list.contains(code.name()) && list.contains(code.summary().get(language)));
            let (exit, output, _) = ascend_sim(&["explain", code.name(), "--lang", flag]);
            assert_eq!(exit, Some(0));
            for words in [Some(code.summary()), code.rule(), code.on_chip()].iter().flatten() {
                assert!(output.contains(words.get(language)), "{output}");
            }
        }
    }
}

#[test]
fn a_code_is_found_however_it_was_copied() {
    for typed in ["PIPE_RACE", " pipe race ", "error[pipe-race]:"] {
        assert!(ascend_sim(&["explain", typed]).1.starts_with("error[pipe-race]: "), "{typed}");
    }
}

#[test]
fn an_unknown_code_is_refused_with_the_nearest() {
    for (typed, near) in
        [("copy-truncted", Some("copy-truncated")), ("race", Some("pipe-race")), ("张量", None), ("", None)]
    {
        let (exit, output, error) = ascend_sim(&["explain", typed]);
        assert_eq!((exit, output.as_str()), (Some(2), ""));
        assert_eq!(error.split("Did you mean ").nth(1).and_then(|rest| rest.split('?').next()), near);
    }
}

#[test]
fn the_examples_in_the_help_work() {
    let help = ascend_sim(&["--help"]).1.replace('\'', "");
    let examples: Vec<_> = help.lines().filter_map(|line| line.strip_prefix("  ascend-sim ")).collect();
    assert!(examples.len() >= 5, "{help}");
    for example in examples {
        let (exit, output, error) = ascend_sim(&example.split(' ').collect::<Vec<_>>());
        assert!(matches!(exit, Some(0 | 1)) && !output.is_empty(), "{example}: {output}{error}");
    }
}
