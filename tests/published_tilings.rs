//! Tilings that Huawei has published with profiles pass, with their given fields pinned and the rest left to the tiler.
#![cfg(not(target_arch = "wasm32"))]

use std::collections::BTreeMap;

use ascend_scenario::search::{Goal, Search};
use ascend_scenario::{Scenario, Severity, Status, run};

#[test]
fn every_published_tiling_passes() {
    for line in include_str!("published_tilings.tsv").lines().skip(1) {
        let (source, scenario) = line.split_once('\t').expect("a line has two columns");
        let report = run(scenario);
        let is_clean = report.findings.iter().all(|finding| finding.severity == Severity::Note);
        assert!(report.status == Status::Pass && is_clean, "{source}: {:?}", report.findings);
    }
}

/// Each problem is compared with the fastest of its published MDL tilings.
#[test]
fn the_tuner_is_within_three_percent_of_each_hand_tuned_tiling() {
    let rows = include_str!("published_tilings.tsv").lines().filter_map(|line| line.split_once('\t'));
    let mut best: BTreeMap<String, f64> = BTreeMap::new();
    for (_, scenario) in rows.filter(|(_, scenario)| scenario.contains("template=mdl")) {
        let mut problem = Scenario::parse(scenario).expect("the row is well formed");
        problem.unpin_all();
        let published = run(scenario).timing.expect("the row passes").total_us;
        let least = best.entry(problem.to_string()).or_insert(published);
        *least = least.min(published);
    }
    for (problem, published) in best {
        let tuned =
            Search::new(&problem, &Goal::Tune).finish().trials[0].total_us.expect("a candidate has a time");
        println!("{published:9.2} {tuned:9.2} {problem}");
        assert!(tuned <= 1.03 * published, "{problem}: {tuned} µs against {published} µs");
    }
}
