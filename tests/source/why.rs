//! What `tests/chip/cases/wrong-values` cannot say: what a cause leaves unsaid, the story, the stepper and the workspace.

use std::path::Path;

use ascend_scenario::files::{Export, Files};
use ascend_scenario::view::{Answer, Query, StepsFrom, Story};
use ascend_scenario::{Code, Language, Progress, Report, Session, Text, run};

use crate::{example, finished, link, two_outputs, words};

const CASES: &str = "tests/chip/cases/wrong-values";

/// Each core squares its 64 halves into the workspace, and the first adds all the cores' up.
const ACROSS_CORES: &str = r#"#include "kernel_operator.h"
using namespace AscendC;
__global__ __mix__(0, 1) void squares(GM_ADDR x, GM_ADDR y, GM_ADDR workspace)
{
    GlobalTensor<half> xGm, yGm, shared;
    xGm.SetGlobalBuffer((__gm__ half*)x);
    yGm.SetGlobalBuffer((__gm__ half*)y);
    shared.SetGlobalBuffer((__gm__ half*)GetUserWorkspace(workspace));
    LocalTensor<half> a(TPosition::VECIN, 0, 128), b(TPosition::VECOUT, 256, 64);
    DataCopy(a, xGm[GetBlockIdx() * 64], 64);
    PipeBarrier<PIPE_ALL>();
    Mul(b, a, a, 64);
    PipeBarrier<PIPE_ALL>();
    DataCopy(shared[GetBlockIdx() * 64], b, 64);
    SyncAll();
    if (GetBlockIdx() != 0) return;
    DataCopy(a, shared, 128);
    PipeBarrier<PIPE_ALL>();
    Add(b, a, a[64], 64);
    Sqrt(b, b, 64);
    PipeBarrier<PIPE_ALL>();
    DataCopy(yGm, b, 64);
}
"#;

fn across_cores(range: &str) -> String {
    let keys = "numBlocks=2&tensor.x=half:2x64&tensor.y=half:64&expect.y=sqrt(sum(x*x,0))";
    link(ACROSS_CORES, &format!("{keys}&range.x={range}"))
}

/// The first scenario of a case.
fn case(name: &str) -> String {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(CASES).join(name);
    let text = std::fs::read_to_string(path).expect("it is a case");
    let keys = text.lines().find_map(|line| line.strip_prefix("// run: ")).expect("it has a scenario");
    link(&text, keys)
}

fn ask(session: &mut Session, query: &Query) -> Answer {
    std::iter::repeat_with(|| session.ask(query)).find(|answer| *answer != Answer::Pending).expect("it ends")
}

fn story(session: &mut Session, index: u64) -> Story {
    let Answer::Story(story) = ask(session, &Query::Story(index)) else { panic!("no story") };
    story
}

fn english(text: &Text) -> &str {
    text.get(Language::English)
}

fn cause_line(report: &Report) -> u32 {
    assert_eq!(report.findings[0].code, Code::WrongValues, "{}", words(report));
    report.findings[0].locations[0].line
}

#[test]
fn a_wrong_formula_gets_no_numeric_cause_and_no_advice_to_widen() {
    for name in ["harmless-infinity.asc", "harmless-padding.asc", "another-gelu.asc"] {
        let words = words(&run(&case(name)));
        for claim in ["rtol", "overflow", "first infinity", "takes in", "cancel", "ounding"] {
            assert!(!words.contains(claim), "{name}: {words}");
        }
    }
}

#[test]
fn float_is_advised_only_for_a_value_that_it_holds() {
    let scenario = case("half-exp-overflows.asc");
    assert!(words(&run(&scenario)).contains("Cast to float"));
    let words = words(&run(&scenario.replacen("range.x=12:20", "range.x=100:1000", 1)));
    assert!(words.contains("subtract the maximum") && !words.contains("Cast to float"), "{words}");
}

#[test]
fn a_chain_that_ends_in_the_cube_says_so_and_claims_nothing() {
    let words = words(&run(&example("stride-of-wrong-axis")));
    assert!(words.contains("The matmul on line"), "{words}");
    assert!(!words.contains("rtol") && !words.contains("something else"), "{words}");
}

#[test]
fn the_tolerance_that_is_offered_passes_the_element() {
    let scenario = case("rounding-alone.asc");
    let words = words(&run(&scenario));
    let needed = words.rsplit(' ').next().expect("it has words").trim_end_matches('.');
    let element = words.split("y[").nth(1).and_then(|rest| rest.split(']').next()).expect("it names one");
    let widened = run(&scenario.replace("&rtol=0", &format!("&rtol={needed}")));
    assert!(widened.values.first_mismatches.iter().all(|it| it.index.to_string() != element), "{words}");
}

#[test]
fn a_value_is_followed_through_the_workspace_to_another_core() {
    let (mut session, report) = finished(&across_cores("260:300"), &Files::default());
    assert_eq!(cause_line(&report), 12);
    assert!(report.findings[0].message.get(Language::Chinese).contains("超出了 half 的最大值 65504"));

    let story = story(&mut session, 5);
    let reads: Vec<_> =
        story.lines.iter().filter_map(|it| english(&it.text).split("reads ").nth(1)).collect();
    assert!(reads.len() == 2 && reads.iter().any(|it| it.starts_with("x[69] = 2")), "{story:?}");
    let faulty: Vec<_> = story.lines.iter().filter(|it| it.is_fault).map(|it| english(&it.text)).collect();
    assert!(faulty.len() == 1 && faulty[0].starts_with("On line 12, Mul("), "{faulty:?}");
    assert!(story.lines.last().is_some_and(|line| english(&line.text).starts_with("y[5] is inf")));
}

#[test]
fn the_cause_is_the_same_in_slices_of_any_size() {
    let scenario = across_cores("260:300");
    let mut session = Session::default();
    session.start(&scenario);
    while session.step(1) != Progress::Finished {}
    assert_eq!(session.report().map(|it| &it.findings), Some(&run(&scenario).findings));
}

#[test]
fn a_right_element_has_its_values_and_no_blame() {
    let (mut session, _) = finished(&two_outputs(64, "range.x=3:3&expect.sum=x+step"), &Files::default());
    let story = story(&mut session, 70);
    let lines: Vec<_> = story.lines[1..].iter().map(|line| english(&line.text)).collect();
    assert_eq!(
        lines,
        [
            "On line 11, DataCopy reads x[70] = 3.",
            "On line 13, Adds(3, 0.5) = 3.5.",
            "On line 16, DataCopy writes sum[70] = 3.5."
        ]
    );
    assert!(story.blame.is_none() && story.lines.iter().all(|line| !line.is_fault));

    // Its links lead to those calls in the stepper.
    let (block, number) = story.lines[2].step.expect("it has a step");
    let Answer::Steps(steps) = ask(&mut session, &Query::Steps { block, from: StepsFrom::Step(number) })
    else {
        panic!()
    };
    assert!(steps.steps[0].call.starts_with("Adds("), "{:?}", steps.steps[0]);
    assert!(english(&steps.steps[0].note).ends_with("Its results are 3.5."));
}

#[test]
fn the_stepper_counts_the_results_that_are_not_finite() {
    let (mut session, _) = finished(&across_cores("260:300"), &Files::default());
    let Answer::Steps(steps) = ask(&mut session, &Query::Steps { block: 1, from: StepsFrom::Step(0) }) else {
        panic!()
    };
    let product = steps.steps.iter().find(|step| step.call.starts_with("Mul(")).expect("it multiplies");
    assert!(english(&product.note).contains("NaN or infinite: 64, starting with"), "{product:?}");
}

#[test]
fn the_workspace_is_exported_from_where_the_users_part_starts() {
    let (mut session, report) = finished(&across_cores("3:3"), &Files::default());
    assert!(report.source.is_some_and(|view| view.has_workspace));
    let mut export = |what| match ask(&mut session, &Query::Export(what)) {
        Answer::File(file) => file,
        other => panic!("{other:?}"),
    };
    let nine = ascend_device::f16::from_f32(9.0).to_le_bytes();
    assert_eq!(export(Export::Raw("workspace".into())).expect("it has one").bytes[..256], nine.repeat(128));
    let typed = export(Export::Npy("workspace:half".into())).expect("it has one");
    assert!(String::from_utf8_lossy(&typed.bytes[..128]).contains("<f2"));
    assert!(export(Export::Npy("workspace:quarter".into())).is_err());

    let (mut session, report) = finished(&two_outputs(64, ""), &Files::default());
    assert!(report.source.is_some_and(|view| !view.has_workspace));
    let Answer::File(Err(why)) = ask(&mut session, &Query::Export(Export::Raw("workspace".into()))) else {
        panic!()
    };
    assert!(english(&why).contains("no workspace"));
}
