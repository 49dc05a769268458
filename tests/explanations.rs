//! Blame, fixes, stories and steps.

use ascend_scenario::view::{Answer, BufferState, Query, Step, StepsFrom, Story, Unit};
use ascend_scenario::{Code, Grouped, Language, Session, Status, run};

const TWO_CAUSES: &str = "scheme=even&dtype=half&shape=8000&tileNum=8&bufferNum=2";
const SWAPPED: &str =
    "kernel=splitm&M=32&N=32&K=16&singleCoreM=32&singleCoreN=32&baseM=16&baseN=16&iterateOrder=1&stepM=1";

fn ask(scenario: &str, query: &Query) -> Answer {
    let mut session = Session::default();
    session.run(scenario);
    std::iter::repeat_with(|| session.ask(query)).find(|answer| *answer != Answer::Pending).expect("it ends")
}

fn story(scenario: &str, index: u64) -> (Vec<String>, Option<Code>) {
    let Answer::Story(Story { lines, blame }) = ask(scenario, &Query::Story(index)) else {
        panic!("no story")
    };
    (lines.iter().map(|line| line.text.get(Language::English).into()).collect(), blame.map(|blame| blame.0))
}

fn steps(scenario: &str, block: u32, from: StepsFrom) -> (Vec<Step>, Option<u64>) {
    let Answer::Steps(steps) = ask(scenario, &Query::Steps { block, from }) else { panic!("no steps") };
    (steps.steps, steps.total)
}

#[test]
fn two_causes_are_both_counted() {
    let report = run(TWO_CAUSES);
    let blame: Vec<_> =
        report.blame.iter().map(|blame| (blame.count, blame.cause.get(Language::English))).collect();
    assert_eq!(blame, [(1792, "lost to rounded copies"), (64, "lost to integer division")]);
    assert_eq!(story(TWO_CAUSES, 50).1, Some(Code::CopyTruncated));
    assert_eq!(
        story(TWO_CAUSES, 995),
        (vec!["The tiling gives it to no tile.".into()], Some(Code::UnwrittenOutput))
    );
}

#[test]
fn a_story_follows_an_element_through_its_buffers() {
    let (lines, blame) = story(TWO_CAUSES, 1070);
    assert_eq!(blame, None);
    assert_eq!(
        lines,
        [
            "The tiling gives it to core 1, tile 1, [1062, 1124).",
            "DataCopy moves x[1070] to inQueueX#1[8].",
            "DataCopy moves y[1070] to inQueueY#1[8].",
            "Add puts inQueueX#1[8] + inQueueY#1[8] into outQueueZ#1[8].",
            "DataCopy moves outQueueZ#1[8] to z[1070].",
        ]
    );
    assert!(story(TWO_CAUSES, 50).0[1].contains("asked to write z[0, 62), rounds that down to z[0, 48)"));
}

#[test]
fn a_misplaced_block_is_traced_to_the_sum_that_it_holds() {
    let (lines, blame) = story(SWAPPED, 27 * 32 + 3);
    assert_eq!(blame, Some(Code::BlockOrder));
    assert!(lines[1].contains("rows [0, 16) of A by columns [16, 32) of B"), "{lines:?}");
    assert!(lines[2].contains("the sum for c[11, 19]"), "{lines:?}");
}

#[test]
fn each_failing_case_has_a_fix_that_removes_its_root_cause() {
    for scenario in include_str!("cases.tsv")
        .lines()
        .filter(|row| row.contains("status=fail"))
        .filter_map(|row| row.split('\t').nth(1))
    {
        let report = run(scenario);
        assert!(report.findings[0].fix.is_some(), "no fix for {scenario}");
        for (code, fix) in
            report.findings.iter().filter_map(|finding| Some((finding.code, finding.fix.as_ref()?)))
        {
            assert!(
                run(fix).findings.iter().all(|finding| finding.code != code),
                "{scenario}: {fix} keeps {code:?}"
            );
        }
    }
}

#[test]
fn the_smallest_cure_is_offered() {
    for (scenario, label) in [
        ("scheme=even&dtype=half&shape=1000", "Use DataCopyPad"),
        ("scheme=even&dtype=half&shape=1000&chip=310P3", "Use scheme=balanced"),
        ("scheme=half-ub&dtype=half&shape=1048576", "Set tileLength to 15680"),
        (
            "dtype=half&shape=269983&scheme=even&chip=310P3&offsetStep=current",
            "Use scheme=balanced, all auto",
        ),
        ("kernel=splitm&baseM=40", "Set baseM to 32"),
        ("kernel=splitm&chip=910B3", "Use kernel=matmul"),
        ("kernel=splitm&chip=310P3", "Use Ascend950PR_9589"),
        (SWAPPED, "Set iterateOrder to 0"),
        (TWO_CAUSES, "Use scheme=balanced"),
        ("kernel=splitm&chip=910B3&baseM=40", "Use kernel=matmul; set baseM to 32"),
        ("kernel=splitm&baseM=40&baseN=40&baseK=16&stepKa=1", "Set baseM to 32; set baseN to 32"),
        ("kernel=splitm&chip.ub=512", "Reset chip.ub"),
    ] {
        assert_eq!(
            run(scenario).findings[0].fix_label.as_ref().map(|label| label.get(Language::English)),
            Some(label),
            "{scenario}"
        );
    }
}

#[test]
fn a_fix_that_leaves_the_run_failing_says_what_remains() {
    let report = run("kernel=matmul&M=512&N=512&dim=1&dtype=float&rtol=0&atol=0");
    let finding = report.findings.iter().find(|it| it.code == Code::IdleCores).expect("one core has work");
    let label = finding.fix_label.as_ref().expect("it has a fix").get(Language::English);
    assert_eq!(label, "Reset dim (still fails: wrong-values)");
    assert_eq!(run(finding.fix.as_ref().expect("it has a fix")).findings[0].code, Code::WrongValues);
}

#[test]
fn the_advice_on_a_tiny_memory_can_be_followed() {
    let hint = |scenario: &str| run(scenario).findings[0].hint.get(Language::English).to_owned();
    for (problem, key, name, least) in [
        ("kernel=splitm", "chip.ub", "UB", 1024),
        ("kernel=matmul", "chip.l1", "L1", 1088),
        ("kernel=matmul&dtype=float", "chip.l0a", "L0A", 1024),
        ("kernel=matmul&dtype=int8", "chip.l0b", "L0B", 512),
        ("kernel=splitm", "chip.l0c", "L0C", 1024),
    ] {
        let advice = format!("needs {} B of {name}. Raise {key} to", Grouped(least));
        let given = hint(&format!("{problem}&{key}={}", least - 32));
        assert!(given.contains(&advice), "{problem}: {given}");
        assert_eq!(run(&format!("{problem}&{key}={least}")).status, Status::Pass, "{problem}, {key}");
    }
    assert!(hint("kernel=splitm&chip.ub=2048&baseM=32&baseN=32").ends_with("baseM × baseN is at most 512."));
    assert_eq!(run("kernel=splitm&chip.ub=2048&baseM=32&baseN=16").status, Status::Pass);
}

#[test]
fn retyping_a_chips_own_ub_size_keeps_the_warning() {
    let codes = |size: &str| -> Vec<Code> {
        let report = run(&format!("shape=1048576&tileLength=8000&bufferNum=2{size}"));
        report.findings.iter().map(|finding| finding.code).collect()
    };
    for size in ["", "&chip.ub=196608", "&chip.ub=196352"] {
        assert_eq!(codes(size), [Code::ReservedUb], "{size}");
    }
    assert_eq!(codes("&chip.ub=200000"), []);
}

#[test]
fn a_buffer_goes_from_free_to_filling_to_queued_to_in_use() {
    let (steps, total) = steps("scheme=even", 3, StepsFrom::Step(0));
    assert_eq!(total, Some(steps.len() as u64));
    let mut states: Vec<_> = steps.iter().map(|step| step.buffers[0].state).collect();
    states.dedup();
    assert_eq!(
        states,
        [BufferState::Free, BufferState::Filling, BufferState::Queued, BufferState::InUse, BufferState::Free]
    );
    let copy = steps.iter().find(|step| step.pipe.is_some()).expect("there is an instruction");
    assert_eq!(copy.call, "DataCopy(inQueueX#0, x[6144], 2048)");
    assert_eq!((copy.reads[0].values.len(), &copy.reads[0].values), (8, &copy.buffers[0].values));
}

#[test]
fn any_window_shows_the_same_steps() {
    for scenario in [TWO_CAUSES, SWAPPED] {
        let (by_tile, _) = steps(scenario, 0, StepsFrom::Tile(2));
        assert_eq!(by_tile[5..20], steps(scenario, 0, StepsFrom::Step(by_tile[5].number)).0[..15]);
    }
}

#[test]
fn a_block_leaves_the_cube_core_as_two_halves() {
    let (steps, total) = steps("kernel=splitm", 3, StepsFrom::Step(0));
    assert_eq!(total, Some(steps.len() as u64));
    let fixpipe = steps.iter().find(|step| step.call.starts_with("Fixpipe")).expect("there is one");
    let halves: Vec<_> = fixpipe.writes.iter().map(|half| (half.unit, half.part.as_str())).collect();
    assert_eq!(halves, [(Some(Unit::Vector(0)), "32 × 64"), (Some(Unit::Vector(1)), "32 × 64")]);
}

#[test]
fn a_stopped_run_can_be_stepped_to_its_fault() {
    let (steps, _) = steps("scheme=even&tileLength=128&bufferNum=5", 0, StepsFrom::Step(0));
    assert_eq!(
        steps.last().map(|step| (step.call.as_str(), step.faults[0].0)),
        Some(("inQueueX.FreeTensor()", Code::QueueMisuse))
    );
}
