//! Laws that any cost model must obey.
#![cfg(not(target_arch = "wasm32"))]

use std::collections::BTreeMap;

use ascend_scenario::view::{Answer, Performance, Query, TimeWindow, Timeline, WaitedFor};
use ascend_scenario::{Scenario, Session, run};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

/// Times are rounded to nanoseconds and kept partly as `f32`.
const SLACK: f64 = 1e-6;

fn answer(session: &mut Session, query: &Query) -> Answer {
    std::iter::repeat_with(|| session.ask(query)).find(|answer| *answer != Answer::Pending).expect("it ends")
}

fn finished(scenario: &str) -> (Session, Performance) {
    let mut session = Session::default();
    session.run(&format!("{scenario}&values=off"));
    let performance = session.overview().and_then(|overview| overview.performance).expect("the run ends");
    (session, performance)
}

fn timeline(session: &mut Session, us: std::ops::Range<f64>, lanes: std::ops::Range<u32>) -> Timeline {
    let Answer::Timeline(timeline) = answer(session, &Query::Timeline(TimeWindow { us, lanes, width: 4096 }))
    else {
        panic!("no timeline")
    };
    timeline
}

/// For the first group: each lane's instructions as (start, end), by its core's kind and index and its pipe.
fn instructions(scenario: &str) -> BTreeMap<String, Vec<(f64, f64)>> {
    let (mut session, performance) = finished(scenario);
    let mut lanes: BTreeMap<String, Vec<(f64, f64)>> = BTreeMap::new();
    // Narrow windows keep neighbours from being merged.
    let slices = 40;
    for slice in 0..slices {
        let [from, to] =
            [slice, slice + 1].map(|edge| performance.total_us * f64::from(edge) / f64::from(slices));
        for bar in timeline(&mut session, from..to, 0..performance.lanes.len() as u32).bars {
            let lane = &performance.lanes[bar.lane as usize];
            if lane.pipe != "S" && (from..to).contains(&bar.start) {
                assert_eq!(bar.count, 1);
                lanes
                    .entry(format!("{}{} {}", lane.core, lane.index, lane.pipe))
                    .or_default()
                    .push((bar.start, bar.end));
            }
        }
    }
    lanes
}

fn microseconds(scenario: &str) -> f64 {
    run(&format!("{scenario}&values=off")).timing.expect("the run ends").total_us
}

fn any_kernel() -> impl Strategy<Value = String> {
    let add =
        (select(vec!["A2", "910B4", "950", "950DT", "310P3", "910A"]), 1..3_000_000, 1..200, 1..400, 1..3)
            .prop_map(|(chip, length, blocks, tile, buffers)| {
                format!(
                    "chip={chip}&shape={length}&numBlocks={blocks}&tileLength={}&bufferNum={buffers}",
                    16 * tile
                )
            });
    let kernel = select(vec!["splitm", "matmul&template=norm", "matmul&template=mdl", "matmul&chip=950"]);
    let matmul = (kernel, select(vec!["half", "float"]), [1..3000, 1..3000, 1..3000])
        .prop_map(|(kernel, dtype, [m, n, k])| format!("kernel={kernel}&dtype={dtype}&M={m}&N={n}&K={k}"));
    prop_oneof![add, matmul]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 60, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_run_beats_its_bandwidth_or_its_arithmetic(scenario in any_kernel()) {
        let (session, performance) = finished(&scenario);
        let chip = Scenario::parse(&scenario).expect("it is well formed").chip();
        let tensors = session.overview().and_then(|overview| overview.plan).expect("it has a plan").tensors;
        let elements = |tensor: usize| tensors[tensor].shape.iter().product::<u64>() as f64;
        let bytes: f64 = (0..tensors.len()).map(|tensor| elements(tensor) * if tensors[tensor].dtype == "half" { 2.0 } else { 4.0 }).sum();
        // The 950 was measured 2% above its published bandwidth.
        prop_assert!(performance.total_us >= bytes / (1020.0 * f64::from(chip.gm_gigabytes_per_second)));
        let cycles = match tensors[0].name.as_str() {
            "x" => elements(0) / 64.0 / f64::from(chip.vector_cores),
            _ => elements(0) * tensors[1].shape[1] as f64 / 4096.0 / f64::from(chip.cube_cores),
        };
        prop_assert!(performance.total_us >= cycles / f64::from(chip.running_megahertz()));
        prop_assert!(performance.pipes.iter().all(|pipe| pipe.ratio > 0.0 && pipe.ratio <= 1.0));
    }

    #[test]
    fn add_waits_for_its_inputs_and_for_its_buffers(tiles in 1..12_usize, tile in 8..500, buffers in 1..4_usize, blocks in 1..48_usize) {
        let lanes = instructions(&format!("numBlocks={blocks}&shape={}&tileLength={}&bufferNum={buffers}", blocks * tiles * 8 * tile as usize, 8 * tile));
        let (loads, adds, stores) = (&lanes["AIV0 MTE2"], &lanes["AIV0 V"], &lanes["AIV0 MTE3"]);
        prop_assert_eq!((loads.len(), adds.len(), stores.len()), (2 * tiles, tiles, tiles));
        for tile in 0..tiles {
            prop_assert!(loads[2 * tile + 1].1 <= adds[tile].0 + SLACK && adds[tile].1 <= stores[tile].0 + SLACK);
            if let Some(earlier) = tile.checked_sub(buffers) {
                prop_assert!(adds[earlier].1 <= loads[2 * tile].0 + SLACK && stores[earlier].1 <= adds[tile].0 + SLACK);
            }
        }
    }

    #[test]
    fn a_block_passes_through_the_cube_in_order(blocks in 1..5_usize, steps in 1..5_usize, l0 in 1..3_usize, l0c in 1..3_usize) {
        let shape = format!("M={}&N=64&K={}&baseM=64&baseN=64&baseK=64", 64 * blocks, 64 * steps);
        let lanes = instructions(&format!("kernel=splitm&dim=1&isBias=0&{shape}&depthA1=1&depthB1=1&dbL0A={l0}&dbL0B={l0}&dbL0C={l0c}"));
        let (to_l1, to_l0, mmads, fixpipes) = (&lanes["AIC0 MTE2"], &lanes["AIC0 MTE1"], &lanes["AIC0 M"], &lanes["AIC0 FIX"]);
        for step in 0..blocks * steps {
            prop_assert!(to_l0[2 * step + 1].1 <= mmads[step].0 + SLACK);
            prop_assert!(step < l0 || mmads[step - l0].1 <= to_l0[2 * step].0 + SLACK);
            // With one step along K, B stays in L1, and the loads no longer come in pairs.
            if steps > 1 {
                prop_assert!(to_l1[2 * step + 1].1 <= to_l0[2 * step].0 + SLACK);
                prop_assert!(step == 0 || to_l0[2 * step - 1].1 <= to_l1[2 * step].0 + SLACK);
            }
        }
        for (block, fixpipe) in fixpipes.iter().enumerate() {
            prop_assert!(mmads[(block + 1) * steps - 1].1 <= fixpipe.0 + SLACK);
            prop_assert!(block < l0c || fixpipes[block - l0c].1 <= mmads[block * steps].0 + SLACK);
            prop_assert!(fixpipe.1 <= lanes["AIV0 V"][block].0 + SLACK && fixpipe.1 <= lanes["AIV1 V"][block].0 + SLACK);
        }
    }
}

#[test]
fn double_buffering_helps_one_core_but_not_a_full_chip() {
    let gain = |blocks: u32| {
        let [single, double] = [1, 2].map(|buffers| {
            microseconds(&format!(
                "dtype=half&shape=16777216&tileLength=8192&numBlocks={blocks}&bufferNum={buffers}"
            ))
        });
        single / double
    };
    assert!(gain(1) > 1.3 && gain(48) < 1.03, "{} and {}", gain(1), gain(48));
}

#[test]
fn values_do_not_change_the_estimate() {
    for scenario in ["shape=300000", "kernel=splitm&M=300&N=200&K=100"] {
        assert_eq!(run(scenario).timing, run(&format!("{scenario}&values=off")).timing);
    }
}

#[test]
fn only_measured_chips_are_called_calibrated() {
    let calibrated = ["chip=A2", "chip=950", "chip=310P3", "chip=910B3", "chip.aiv=8"]
        .map(|chip| run(chip).timing.is_some_and(|timing| timing.calibrated));
    assert_eq!(calibrated, [true, true, false, false, false]);
}

#[test]
fn a_long_timeline_is_merged_from_afar_and_exact_from_close_by() {
    let (mut session, performance) = finished("chip.aiv=2&shape=2560000&tileLength=32&bufferNum=1");
    let adds = timeline(&mut session, 0.0..performance.total_us, 2..3).bars;
    assert!(adds.len() <= 8192);
    assert_eq!(adds.iter().map(|bar| bar.count).sum::<u32>(), 40_000);
    let middle = performance.total_us / 2.0;
    let close = timeline(&mut session, middle..middle + 5.0, 2..3).bars;
    assert!(
        close.len() > 5 && close.iter().all(|bar| bar.count == 1 && bar.waited_for == WaitedFor::Lane(1)),
        "{close:?}"
    );
}

#[test]
fn the_chrome_trace_has_each_instruction_once_and_no_overlap() {
    let (mut session, performance) = finished("kernel=splitm&baseM=32&baseN=32&dim=2");
    let Answer::Text(trace) = answer(&mut session, &Query::ChromeTrace) else { panic!("no trace") };
    let trace: serde_json::Value = serde_json::from_str(&trace).expect("it is JSON");
    let bars: Vec<_> = trace["traceEvents"]
        .as_array()
        .expect("it has events")
        .iter()
        .filter(|event| event["ph"] == "X")
        .collect();
    let number = |event: &serde_json::Value, key: &str| event[key].as_f64().expect("a number");
    // A call has one bar where the scalar unit issues it, and one on its own pipe.
    let (issued, moved): (Vec<&serde_json::Value>, Vec<_>) =
        bars.iter().filter(|event| event["name"] == "Fixpipe").partition(|event| event["args"]["bytes"] == 0);
    assert_eq!((issued.len(), moved.len()), (16, 16));
    for pair in bars.windows(2) {
        let end = number(pair[0], "ts") + number(pair[0], "dur");
        assert!(
            end <= performance.total_us + 0.001
                && (pair[0]["tid"] != pair[1]["tid"] || end <= number(pair[1], "ts") + SLACK)
        );
    }
}

#[test]
fn a_warm_l2_serves_tensors_that_fit_and_no_others() {
    let bytes = |scenario: &str| {
        let timing = run(&format!("{scenario}&values=off")).timing.expect("the run ends");
        serde_json::to_value(timing).expect("it is JSON")["bytes"].clone()
    };
    let fitting = "dtype=half&shape=8388608";
    assert_eq!(bytes(&format!("{fitting}&l2=warm"))["loads that L2 serves"], 2 * 2 * 8_388_608);
    assert_eq!(bytes(&format!("{fitting}&l2=warm"))["stores that L2 keeps"], 2 * 8_388_608);
    assert_eq!(bytes(fitting)["traffic on GM itself"], 3 * 2 * 8_388_608);
    assert_eq!(microseconds(&format!("{fitting}&l2=cold")), microseconds(fitting));
    assert!(microseconds(&format!("{fitting}&l2=warm")) < 0.6 * microseconds(fitting));
    let one_core = "dtype=half&shape=1048576&numBlocks=1&tileLength=8192&bufferNum=2";
    assert!(microseconds(&format!("{one_core}&l2=warm")) < microseconds(one_core));
    let too_large = "dtype=half&shape=67108864";
    assert_eq!(microseconds(&format!("{too_large}&l2=warm")), microseconds(too_large));
}

#[test]
fn under_norm_the_unit_flag_lets_fixpipe_overlap_the_cube() {
    let scenario = "kernel=matmul&dtype=float&M=1024&N=1024&K=64&isBias=0&dim=1&baseM=128&baseN=128&baseK=64";
    let [norm, mdl] = ["norm", "mdl"].map(|it| microseconds(&format!("{scenario}&dbL0C=1&template={it}")));
    assert!(norm < 0.75 * mdl, "{norm} and {mdl}");
}
