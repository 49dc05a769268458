//! The vector calls with many operands, on seeded inputs, against plain loops. `harness.asc` says how.

use ascend_scenario::{Report, Status, run};

use super::{faults, link};

fn report(family: &str, keys: &str) -> Report {
    run(&link(&[include_str!("harness.asc"), family].concat(), keys))
}

fn assert_passes(family: &str, chips: &[&str]) {
    for (chip, seed) in chips.iter().zip(1..) {
        let report = report(family, &format!("chip={chip}&define.SEED={seed}"));
        let printed = report.source.as_ref().map_or("", |source| &source.host_printed);
        assert_eq!((report.status, faults(&report), printed), (Status::Pass, vec![], ""), "{chip}");
    }
}

#[test]
fn sorting_gives_the_plain_order() {
    assert_passes(include_str!("sorting.asc"), &["910B1", "950"]);
}

#[test]
fn layouts_put_each_element_in_its_place() {
    assert_passes(include_str!("layouts.asc"), &["910B1", "950"]);
}

#[test]
fn soft_max_and_the_norms_follow_their_formulas() {
    assert_passes(include_str!("norms.asc"), &["910B1", "950"]);
}

#[test]
fn quantisation_and_filters_follow_their_formulas() {
    assert_passes(include_str!("lanewise.asc"), &["910B1", "950"]);
}

#[test]
fn the_harness_notices_a_wrong_result() {
    let wrong = include_str!("sorting.asc").replace("x[a] > x[b]", "x[a] < x[b]");
    assert_eq!(report(&wrong, "chip=910B1&define.SEED=1").status, Status::Fail);
}
