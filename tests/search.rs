//! The tuner and the sweeps.

use ascend_scenario::search::{Found, Goal, Search};
use ascend_scenario::{Code, Language, Progress, Severity, Status, run};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

#[cfg(target_arch = "wasm32")]
wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_browser);

fn tune(scenario: &str) -> Found {
    Search::new(scenario, &Goal::Tune).finish()
}

fn sweep(scenario: &str, range: &str) -> Found {
    Search::new(scenario, &Goal::Sweep(range.into())).finish()
}

fn labels(found: &Found) -> Vec<&str> {
    found.trials.iter().map(|trial| &*trial.label).collect()
}

#[test]
fn candidates_keep_the_pins_verify_and_come_fastest_first() {
    for (problem, pin) in [
        ("kernel=add&shape=100003&dtype=half", "&bufferNum=1"),
        ("kernel=add&shape=30030&scheme=even", ""),
        ("kernel=add&shape=65536&scheme=even&chip=310P3", "&tileNum=4"),
        ("kernel=splitm&M=200&N=150&K=90", "&baseK=32"),
        ("kernel=matmul&M=200&N=300&K=260&dtype=int8", "&depthA1=4"),
        ("kernel=matmul&M=200&N=300&K=100&chip=950", "&template=norm&usedCoreNum=6"),
    ] {
        let found = tune(&format!("{problem}{pin}"));
        assert!((3..=10).contains(&found.trials.len()), "{problem}: {found:?}");
        assert!(found.trials.is_sorted_by_key(|trial| trial.total_us));
        assert!(found.baseline_us.is_none_or(|given| found.trials[0].total_us <= Some(given)));
        for trial in &found.trials {
            let report = run(&trial.scenario);
            assert!(trial.scenario.contains(pin), "{}", trial.scenario);
            assert!(report.findings.iter().all(|finding| finding.severity == Severity::Note));
            assert_eq!((report.values.mismatches, report.timing.map(|it| it.total_us)), (0, trial.total_us));
        }
    }
}

#[test]
fn a_pin_that_nothing_can_mend_is_named() {
    let found = tune("kernel=matmul&baseM=40");
    assert_eq!((found.status, found.trials.len()), (Status::Fail, 0));
    assert!(found.summary.get(Language::English).contains("baseM is 40"));
    assert_eq!(tune("kernel=matmul&bogus=1").status, Status::Invalid);
}

#[test]
fn any_pin_gets_an_answer() {
    for kernel in ["add", "splitm&M=40&N=40", "matmul&M=40&N=40"] {
        let scenario = ascend_scenario::Scenario::parse(&format!("kernel={kernel}")).expect("it is a kernel");
        for key in scenario.keys().filter(|key| key.field().is_tiling() || key.name().starts_with("chip.l")) {
            for value in [0, 32, i32::MAX] {
                let found = tune(&format!("{scenario}&{}={value}", key.name()));
                assert_eq!(found.trials.is_empty(), found.status != Status::Pass);
            }
        }
    }
}

#[test]
fn the_tuner_searches_what_a_copied_link_marks_as_auto() {
    let problem = "kernel=matmul&M=256&N=256&K=512";
    assert_eq!(labels(&tune(&run(problem).scenario)), labels(&tune(problem)));
}

#[test]
fn a_sweep_over_lengths_finds_the_first_that_breaks() {
    let found = sweep("scheme=even", "shape=64..128");
    assert_eq!((found.status, found.trials.len(), found.first_break), (Status::Fail, 65, Some(1)));
    for trial in &found.trials {
        assert_eq!(trial.status, run(&trial.scenario).status, "{}", trial.scenario);
    }
    assert!(found.summary.get(Language::English).contains("shape=65"));
    assert_eq!(sweep("scheme=balanced", "shape=0..40").status, Status::Pass);
}

#[test]
fn both_ends_are_included_whatever_the_step() {
    assert_eq!(labels(&sweep("kernel=matmul", "basem=16..64:32")), ["16", "48", "64"]);
    assert_eq!(labels(&sweep("", "blockDim=3..3")), ["3"]);
}

#[test]
fn a_range_is_read_as_people_type_it() {
    for (range, expected) in [
        ("tileLength＝６４．．１９２：６４", ["64", "128", "192"]),
        ("tileLength=1KB..3 KB:1KB", ["256", "512", "768"]),
        ("shape=0x100…1,024:384", ["256", "640", "1024"]),
        ("shape=1e3..3e3:1,000", ["1000", "2000", "3000"]),
        ("chip.ub=64KB..192KB:2**16", ["65536", "131072", "196608"]),
    ] {
        assert_eq!(labels(&sweep("", range)), expected, "{range}");
    }
    let source = ascend_scenario::source::edit_as_source("shape=64").expect("it has a source");
    assert_eq!(labels(&sweep(&source, "tensor.x=1K..2,048:０x400")), ["1024", "2048"]);
}

#[test]
fn a_range_that_cannot_be_swept_says_why() {
    for (range, code, words) in [
        ("shape", Code::InvalidScenario, "KEY=FROM..TO"),
        ("shpe=1..4", Code::InvalidScenario, "shape"),
        ("M=1..4", Code::InvalidScenario, "not a key of kernel=add"),
        ("dtype=1..4", Code::InvalidScenario, "cannot be swept"),
        ("shape=2x2..9", Code::InvalidScenario, "one number"),
        ("shape=9..1", Code::InvalidScenario, "past its end"),
        ("shape=1..9:0", Code::InvalidScenario, "step"),
        ("bufferNum=1..300", Code::InvalidScenario, "0 to 255"),
        ("shape=0..10000", Code::OverBudget, "shape=0..10000:2"),
        ("shape=0..18446744073709551615", Code::OverBudget, "limit"),
    ] {
        let found = sweep("kernel=add", range);
        assert_eq!((found.trials.len(), found.findings[0].code), (0, code), "{range}");
        assert!(found.summary.get(Language::English).contains(words), "{range}: {:?}", found.summary);
    }
}

#[test]
fn every_chip_gets_the_same_tiling() {
    let found = Search::new("kernel=add&chip=950&shape=4000000", &Goal::Chips).finish();
    let cause = |chip: &str| {
        found
            .trials
            .iter()
            .find(|trial| trial.label == chip)
            .expect("it is swept")
            .cause
            .as_ref()
            .map(|(code, _)| *code)
    };
    assert_eq!(found.trials.len(), ascend_device::Chip::all().count());
    assert_eq!([cause("Ascend950PR_9589"), cause("Ascend910B1")], [None, Some(Code::CapacityExceeded)]);
}

#[test]
fn small_steps_give_rising_progress_and_the_same_result() {
    let scenario = "kernel=matmul&M=512&N=512&K=512";
    let (mut search, mut furthest) = (Search::new(scenario, &Goal::Tune), 0.0);
    while let Progress::Running(share) = search.step(5000) {
        assert!((furthest..=1.0).contains(&share));
        furthest = share;
    }
    assert_eq!(search.finish(), tune(scenario));
}
