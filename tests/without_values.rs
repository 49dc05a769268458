//! Leaving the values out changes nothing else.
#![cfg(not(target_arch = "wasm32"))]

mod strategies;

use ascend_scenario::{Code, Report, Verdict, run};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use self::strategies::*;

/// Each finding and where it is, apart from the one that only a comparison can make.
fn findings(report: &Report) -> Vec<impl PartialEq + std::fmt::Debug> {
    let findings = report.findings.iter().filter(|finding| finding.code != Code::WrongValues);
    findings.map(|it| (it.code, it.severity, it.count, it.block, it.tile, it.element)).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn findings_and_coverage_are_the_same(scenario in prop_oneof![1 => automatic_add(), 1 => automatic_splitm(), 1 => automatic_matmul(), 8 => pinned_at_random()]) {
        let [on, off] = ["on", "off"].map(|values| run(&format!("{scenario}&values={values}")));
        prop_assert_eq!(off.values.verdict, Verdict::Skipped);
        prop_assert_eq!(findings(&on), findings(&off));
        prop_assert_eq!((on.status, on.coverage, on.tiling), (off.status, off.coverage, off.tiling));
    }
}
