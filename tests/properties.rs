//! Laws that hold for any shape, chip and tiling.
#![cfg(not(target_arch = "wasm32"))]

mod strategies;

use ascend_scenario::view::{Answer, Query, Window};
use ascend_scenario::{Code, Report, Session, Severity, Status, Verdict, run};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use self::strategies::*;

fn is_clean(report: &Report) -> bool {
    report.status == Status::Pass && report.findings.iter().all(|finding| finding.severity == Severity::Note)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn an_automatic_tiling_is_legal_writes_each_element_once_and_verifies(scenario in prop_oneof![automatic_add(), automatic_splitm(), automatic_matmul()]) {
        let report = run(&scenario);
        prop_assert!(is_clean(&report), "{:?}", report.findings);
        prop_assert_eq!((report.coverage.unwritten, report.coverage.multiply_written), (0, 0));
        prop_assert_eq!((report.values.verdict, report.values.mismatches), (Verdict::Pass, 0));
    }

    #[test]
    fn the_tiler_completes_any_part_of_a_legal_tiling(problem in prop_oneof![automatic_splitm(), automatic_matmul()], base in [1..5_u32, 1..5, 1..5], order in 0..2, kept: u32) {
        let [m, n, k] = base.map(|fractals| 16 * fractals);
        let k = if problem.contains("int8") { 2 * k } else { k };
        let legal = run(&format!("{problem}&baseM={m}&baseN={n}&baseK={k}&iterateOrder={order}"));
        prop_assert!(is_clean(&legal), "{:?}", legal.findings);
        let pins = legal.tiling.iter().enumerate().filter(|(bit, _)| kept >> bit & 1 == 1);
        let partial = pins.fold(problem, |text, (_, (key, value))| format!("{text}&{key}={value}"));
        let report = run(&partial);
        prop_assert!(is_clean(&report), "{}: {:?}", partial, report.findings);
        prop_assert_eq!(report.values.hash, legal.values.hash, "the tiling must not change a bit of the result");
    }

    #[test]
    fn a_reports_scenario_gives_the_same_report(scenario in prop_oneof![automatic_add(), automatic_splitm(), automatic_matmul(), pinned_at_random()]) {
        let report = run(&scenario);
        prop_assert_eq!(run(&report.scenario), report);
    }

    /// The run before has the same problem and a right tiling, so its buffer is reused and holds the right result.
    #[test]
    fn the_run_before_leaves_no_trace(scenario in pinned_at_random()) {
        let problem = ["kernel=", "dtype=", "shape=", "M=", "N=", "K="];
        let pairs = scenario.split('&').filter(|pair| problem.iter().any(|key| pair.starts_with(key)));
        let mut session = Session::default();
        session.run(&pairs.collect::<Vec<_>>().join("&"));
        prop_assert_eq!(session.run(&scenario), &run(&scenario));
    }

    #[test]
    fn block_order_is_found_exactly_when_blocks_are_misplaced(m in 17..80, n in 17..80, order in 0..2, steps in [1..5, 1..5]) {
        let [step_m, step_n] = steps;
        let report = run(&format!("kernel=splitm&M={m}&N={n}&K=8&dim=1&baseM=16&baseN=16&iterateOrder={order}&stepM={step_m}&stepN={step_n}"));
        let is_found = report.findings.iter().any(|finding| finding.code == Code::BlockOrder);
        prop_assert_eq!(is_found, report.values.mismatches > 0);
        prop_assert_eq!((report.coverage.unwritten, report.coverage.multiply_written), (0, 0));
    }

    #[test]
    fn matmul_is_right_for_any_cores_order_and_steps(single in [1..70, 1..70], cores in 1..30, order in 0..2, steps in [1..4, 1..4], template in select(vec!["norm", "mdl"])) {
        let ([rows, columns], [step_m, step_n]) = (single, steps);
        let mut session = Session::default();
        let report = session.run(&format!("kernel=matmul&M=70&N=70&K=40&singleCoreM={rows}&singleCoreN={columns}&usedCoreNum={cores}&baseM=16&baseN=16&baseK=16&iterateOrder={order}&stepM={step_m}&stepN={step_n}&template={template}"));
        prop_assert!(is_clean(report) && report.values.mismatches == 0, "{:?}", report.findings);
        let Answer::Elements(elements) = session.ask(&Query::Elements(3000..3300)) else { panic!("no elements") };
        for element in elements {
            prop_assert_eq!(element.writes, Vec::from_iter(element.planned));
        }
    }

    #[test]
    fn any_text_gets_a_report(text in "(kernel|shape|v|auto|M|chip|[=&#%,x\\[\\]()0-9 ]|https://|\\PC){0,20}") {
        let report = run(&format!("values=off&{text}"));
        prop_assert!(report.status == Status::Pass || !report.findings.is_empty());
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 500, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..ProptestConfig::default() })]

    /// Whatever is pinned there is a verdict, and the map, at any zoom, says what the elements themselves say.
    #[test]
    fn the_map_agrees_with_the_elements(scenario in pinned_at_random(), height in 1..50_u32, width in 1..120_u32) {
        let mut session = Session::default();
        let report = session.run(&scenario).clone();
        let overview = session.overview().expect("the run has finished");
        let layout = overview.plan.expect("the problem is small").layout;
        let (rows, columns) = layout.size();
        let Answer::Raster(raster) = session.ask(&Query::Raster(Window { rows: 0..rows, columns: 0..columns, height, width })) else { panic!("no raster") };
        prop_assert!(matches!(session.ask(&Query::Cores(0..3)), Answer::Cores(_)));

        let (mut wrong, mut faulty_cells) = (0, std::collections::BTreeSet::new());
        for first in (0..report.values.total).step_by(1000) {
            let Answer::Elements(elements) = session.ask(&Query::Elements(first..first + 1000)) else { panic!("no elements") };
            for element in elements {
                let (row, column) = layout.locate(element.index).expect("every element is on the map");
                let (y, x) = ((row / raster.row_step) as u32, (column / raster.column_step) as u32);
                wrong += u64::from(element.wrong);
                faulty_cells.extend(element.wrong.then_some((y, x)));
                if row % raster.row_step == 0 && column % raster.column_step == 0 && element.writes.len() <= 1 {
                    prop_assert_eq!(raster.cell(y, x).write, element.writes.first().map(|patch| (patch.writer, patch.tile)));
                }
                if report.status == Status::Pass && !scenario.contains("kernel=add") {
                    prop_assert_eq!(element.writes.first(), element.planned.as_ref());
                }
            }
        }
        prop_assert_eq!(wrong, report.values.mismatches);
        for (y, x) in (0..raster.height).flat_map(|y| (0..raster.width).map(move |x| (y, x))) {
            prop_assert_eq!(raster.cell(y, x).wrong || raster.cell(y, x).unwritten, faulty_cells.contains(&(y, x)));
        }
    }
}
