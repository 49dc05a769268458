//! The command as scripts and people use it.
#![cfg(not(target_arch = "wasm32"))]

use std::process::Command;

fn ascend_sim(arguments: &[&str]) -> (Option<i32>, String) {
    let output = Command::new(env!("CARGO_BIN_EXE_ascend-sim"))
        .args(arguments)
        .env("LC_ALL", "C")
        .output()
        .expect("the command starts");
    (output.status.code(), String::from_utf8(output.stdout).expect("its output is UTF-8"))
}

#[test]
fn json_is_all_of_standard_output_whatever_the_status() {
    for (scenario, status, exit) in [
        ("kernel=splitm", "pass", 0),
        ("scheme=even&shape=16385", "fail", 1),
        ("tileLenght=64", "invalid", 2),
        ("kernel=splitm&Ka=64", "unsupported", 2),
        ("shape=100000x100000", "over-budget", 2),
    ] {
        let (code, output) = ascend_sim(&["run", scenario, "--json"]);
        let report: serde_json::Value = serde_json::from_str(&output).expect("only JSON is printed");
        assert_eq!((code, report["status"].as_str()), (Some(exit), Some(status)), "{scenario}");
    }
}

#[test]
fn the_readable_report_gives_the_cause_and_the_samples_verdict() {
    let (_, output) = ascend_sim(&["run", "https://example.org/#scheme=even&dtype=half&shape=1000"]);
    for part in [
        "DataCopy moves 112 of 125",
        "z[112]: expected",
        "rtol 0.001",
        "error ratio: 0.1040",
        "[ERROR] result error",
    ] {
        assert!(output.contains(part), "no {part:?} in:\n{output}");
    }
    assert!(ascend_sim(&["run", "scheme=even&dtype=half&shape=1000", "--lang", "zh"]).1.contains("只搬运了"));
}

#[test]
fn help_lists_the_keys() {
    assert!(ascend_sim(&["run", "--help"]).1.contains("singleCoreM"));
}
