//! Scenarios with known answers. These tests run natively and, under `wasm-pack test`, in a browser.

use ascend_scenario::{Progress, Session, examples, run};
use serde_json::Value;
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

#[cfg(target_arch = "wasm32")]
wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_browser);

fn rows(table: &str) -> impl Iterator<Item = Vec<&str>> {
    table.lines().skip(1).map(|line| line.split('\t').collect())
}

/// An expectation is `field=value`, `field>=value` or `field<=value` on the JSON report; `+code` or `-code` for a
/// finding that must or must not be there; or `clean` for no error and no warning.
fn holds(report: &Value, expectation: &str) -> bool {
    let findings = report["findings"].as_array().expect("every report has findings");
    let has = |code: &str| findings.iter().any(|finding| finding["code"] == code);
    match expectation.split_at(1) {
        ("+", code) => return has(code),
        ("-", code) => return !has(code),
        _ if expectation == "clean" => return findings.iter().all(|finding| finding["severity"] == "note"),
        _ => {}
    }
    let (path, wanted) = expectation.split_once('=').expect("an expectation has a value");
    let value = path.trim_end_matches(['<', '>']).split('.').fold(report, |value, key| &value[key]);
    match (value.as_f64().zip(wanted.parse::<f64>().ok()), path.chars().last()) {
        (Some((value, wanted)), Some('<')) => value <= wanted,
        (Some((value, wanted)), Some('>')) => value >= wanted,
        (Some((value, wanted)), _) => value == wanted,
        (None, _) => value == wanted,
    }
}

#[test]
fn every_case_gives_its_known_answer() {
    for row in rows(include_str!("cases.tsv")) {
        let report = serde_json::to_value(run(row[1])).expect("a report is JSON");
        for expectation in row[2].split(' ') {
            assert!(
                holds(&report, expectation),
                "{}: expected {expectation} of {}\n{:#}",
                row[0],
                row[1],
                report["findings"]
            );
        }
    }
}

/// `links.tsv` holds links as "Copy link" made them. Lines are added to it, and never changed or removed.
#[test]
fn every_released_link_gives_the_same_bytes_on_every_host() {
    for row in rows(include_str!("links.tsv")) {
        let report = run(&format!("https://example.org/playground/#{}", row[2]));
        assert_eq!(
            (report.status.name(), report.values.hash.as_deref().unwrap_or("-")),
            (row[0], row[1]),
            "{}",
            row[2]
        );
    }
}

#[test]
fn the_articles_pass_except_for_the_overflow() {
    let statuses: Vec<_> =
        examples::ARTICLES.iter().map(|example| run(example.scenario).status.name()).collect();
    assert_eq!(statuses, ["pass", "pass", "pass", "fail", "pass", "pass", "pass", "pass", "pass"]);
}

#[test]
fn small_steps_and_abandoned_runs_leave_the_report_as_it_is() {
    let mut session = Session::default();
    for scenario in [
        "kernel=splitm&M=300&N=270&K=290",
        "kernel=matmul&M=90&N=270&K=290&outType=half&template=mdl",
        "kernel=matmul&M=90&N=270&K=290&dtype=int8",
        "shape=200000&dtype=half",
        "scheme=even&tileLength=8&tileNum=1000&offsetStep=current",
        "shape=200000&dtype=half&copy=plain&tileLength=100",
    ] {
        for steps_before_giving_up in [1, 30, 300] {
            session.start(scenario);
            (0..steps_before_giving_up).for_each(|_| _ = session.step(20_000));
        }
        session.start(scenario);
        let mut furthest = 0.0;
        while let Progress::Running(done) = session.step(20_000) {
            assert!((furthest..=1.0).contains(&done), "progress went from {furthest} to {done}");
            furthest = done;
        }
        assert_eq!(session.report(), Some(&run(scenario)));
    }
}

/// Buffers that touch once made the race check remember every tile. The work of a run is counted, not timed.
#[test]
fn ten_times_the_tiles_is_ten_times_the_work() {
    let steps = |tiles: u64| {
        let mut session = Session::default();
        session.start(&format!("chip.aiv=1&tileLength=16&values=off&shape={}", 16 * tiles));
        std::iter::from_fn(|| (session.step(10_000) != Progress::Finished).then_some(())).count()
    };
    assert!(steps(20_000) <= 11 * steps(2000));
}
