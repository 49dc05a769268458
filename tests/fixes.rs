//! The fixes that are offered for random bad tilings and chips.
#![cfg(not(target_arch = "wasm32"))]

#[allow(dead_code, reason = "the other strategies give runs that pass")]
mod strategies;

use ascend_scenario::{Status, run};
use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::TestRunner;

const FAILING_RUNS: usize = 500;

#[test]
fn every_fix_of_a_failing_run_makes_it_pass() {
    let (mut runner, strategy) = (TestRunner::deterministic(), strategies::pinned_at_random());
    let scenarios =
        std::iter::repeat_with(|| strategy.new_tree(&mut runner).expect("it has no filter").current());
    let reports = scenarios.map(|scenario| run(&scenario)).filter(|report| report.status == Status::Fail);
    let mut without_fix = Vec::new();
    let mut still_failing = Vec::new();
    for report in reports.take(FAILING_RUNS) {
        let mut fixes = report.findings.iter().filter_map(|finding| finding.fix.as_ref());
        if report.findings[0].fix.is_none() {
            without_fix.push(report.scenario);
        } else if fixes.any(|fix| run(fix).status != Status::Pass) {
            still_failing.push(report.scenario);
        }
    }
    assert_eq!([without_fix.len(), still_failing.len()], [0, 0], "{without_fix:#?} {still_failing:#?}");
}
