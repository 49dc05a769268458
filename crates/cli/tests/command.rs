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
fn a_pass_on_nothing_is_not_called_a_pass_and_strict_refuses_it() {
    let (code, output) = ascend_sim(&["run", "seed=3", "--strict"]);
    assert!(
        output.contains("\nPASS  ") && output.ends_with("Inputs: random (seed 3). Reference: built in.\n")
    );
    assert_eq!(code, Some(0));
    for (scenario, doubt) in [("shape=1x0", "the output has no elements"), ("values=off", "no values")] {
        let (code, output) = ascend_sim(&["run", scenario]);
        assert!(code == Some(0) && output.contains("\nNOT VERIFIED  ") && output.contains(doubt), "{output}");
        assert!(["PASS", "test pass", "elements match"].iter().all(|it| !output.contains(it)), "{output}");
        assert_eq!(ascend_sim(&["run", scenario, "--strict"]).0, Some(1));
    }
    let warned = "scheme=even&shape=1048576&bufferNum=2&tileLength=8192";
    assert_eq!(
        [ascend_sim(&["run", warned]).0, ascend_sim(&["run", warned, "--strict"]).0],
        [Some(0), Some(1)]
    );
    assert_eq!(ascend_sim(&["run", "tileLenght=64", "--strict"]).0, Some(2));
}

#[test]
fn help_lists_the_keys() {
    assert!(ascend_sim(&["run", "--help"]).1.contains("singleCoreM"));
}

/// The table in the manual is the command's output. `UPDATE_DOCS=1 cargo test` rewrites it.
#[test]
fn the_estimates_are_as_accurate_as_the_manual_says() {
    let (code, table) = ascend_sim(&["accuracy"]);
    let figures: Vec<f64> = table[table.find("Median").expect("a summary")..]
        .split([' ', '%', '\n'])
        .filter_map(|word| word.trim_end_matches('.').parse().ok())
        .collect();
    let [median, worst, _cases, _noise, in_order, pairs] = figures[..] else { panic!("{table}") };
    assert!(code == Some(0) && median <= 10.0 && worst <= 25.0 && in_order == pairs, "{table}");

    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/cost-model.md");
    let page = std::fs::read_to_string(path).expect("the page exists").replace("\r\n", "\n");
    let (start, end) = ("<!-- accuracy -->\n", "<!-- /accuracy -->");
    let section = page.find(start).expect("a start") + start.len()..page.find(end).expect("an end");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(path, [&page[..section.start], &table, &page[section.end..]].concat())
            .expect("it can be written");
    } else {
        assert_eq!(page[section], table, "the table is stale; run `UPDATE_DOCS=1 cargo test`");
    }
}

#[test]
fn a_trace_is_written_beside_the_report() {
    let path = format!("{}/trace.json", env!("CARGO_TARGET_TMPDIR"));
    assert_eq!(ascend_sim(&["run", "kernel=add", "--json", "--trace", &path]).0, Some(0));
    assert!(std::fs::read_to_string(&path).is_ok_and(|trace| trace.contains(r#""name":"Add""#)));
    assert_eq!(ascend_sim(&["run", "kernel=add", "--trace", &format!("{path}/no/such/folder")]).0, Some(2));
}

#[test]
fn tune_lists_scenarios_that_run_in_the_time_it_gives() {
    let json =
        |output: String| serde_json::from_str::<serde_json::Value>(&output).expect("only JSON is printed");
    let (code, output) = ascend_sim(&["tune", "kernel=matmul", "--json"]);
    let best = &json(output)["candidates"][0];
    let report = json(ascend_sim(&["run", best["scenario"].as_str().unwrap(), "--json"]).1);
    assert_eq!((code, &report["timing"]["totalUs"]), (Some(0), &best["totalUs"]));
    assert!(ascend_sim(&["tune", "kernel=add"]).1.contains("Fastest: v=1&kernel=add"));
    assert_eq!(ascend_sim(&["tune", "kernel=matmul&baseM=40"]).0, Some(1));
}

#[test]
fn tune_past_a_limit_is_no_failure_of_the_tiling() {
    for (scenario, status) in [
        ("shape=4000000000&tileLength=8", "over-budget"),
        ("shape=100000000&values=on", "over-budget"),
        ("kernel=splitm&Ka=64", "unsupported"),
    ] {
        let (code, output) = ascend_sim(&["tune", scenario, "--json"]);
        let report: serde_json::Value = serde_json::from_str(&output).expect("only JSON is printed");
        assert_eq!((code, report["status"].as_str()), (Some(2), Some(status)), "{scenario}");
    }
}

#[test]
fn sweep_gives_every_run_and_names_the_first_that_breaks() {
    for (range, exit, runs) in [("shape=64..66", 1, 3), ("shape=64..256:64", 0, 4), ("shape=9..1", 2, 0)] {
        let (code, output) = ascend_sim(&["sweep", "scheme=even", range, "--json"]);
        let report: serde_json::Value = serde_json::from_str(&output).expect("only JSON is printed");
        assert_eq!((code, report["runs"].as_array().map(Vec::len)), (Some(exit), Some(runs)), "{range}");
    }
    assert!(
        ascend_sim(&["sweep", "scheme=even", "shape=64..200"])
            .1
            .contains("The first that does not is shape=65")
    );
}
