//! Tilings that Huawei has published with profiles pass, with their given fields pinned and the rest left to the tiler.
#![cfg(not(target_arch = "wasm32"))]

use ascend_scenario::{Severity, Status, run};

#[test]
fn every_published_tiling_passes() {
    for line in include_str!("published_tilings.tsv").lines().skip(1) {
        let (source, scenario) = line.split_once('\t').expect("a line has two columns");
        let report = run(scenario);
        let is_clean = report.findings.iter().all(|finding| finding.severity == Severity::Note);
        assert!(report.status == Status::Pass && is_clean, "{source}: {:?}", report.findings);
    }
}
