//! A kernel's tensors and their verification.

use ascend_scenario::files::{Export, Files, Import, Role};
use ascend_scenario::search::{Goal, Search};
use ascend_scenario::source::{Host, edit_as_source};
use ascend_scenario::view::{Answer, Query};
use ascend_scenario::{Code, Progress, Session, Status, Verdict, run};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

use crate::{example, faults, finished, link, two_outputs, words};

const BOTH: &str = "expect.sum=x+step&expect.twice=2*x";

fn export(session: &mut Session, what: Export) -> Vec<u8> {
    let Answer::File(Ok(file)) = session.ask(&Query::Export(what)) else { panic!("there is no such file") };
    file.bytes
}

#[test]
fn every_output_is_verified_and_the_faulty_one_is_shown() {
    let report = run(&two_outputs(64, BOTH));
    assert_eq!(
        (report.status, report.values.verdict, report.values.total),
        (Status::Pass, Verdict::Pass, 512)
    );

    let report = run(&two_outputs(60, BOTH));
    assert_eq!(faults(&report), [Code::CopyTruncated, Code::UnwrittenOutput]);
    assert_eq!(
        (report.values.mismatches, report.coverage.unwritten, report.values.first_mismatches[0].index),
        (32, 32, 56)
    );
    let json = serde_json::to_value(&report).unwrap();
    assert_eq!(
        (&json["source"]["shown"], &json["source"]["outputs"][0]["values"]["verdict"]),
        (&"twice".into(), &"pass".into())
    );
    let place = ["file", "line", "column", "length"].map(|field| json["findings"][0][field].to_string());
    assert_eq!(place, ["\"test.asc\"", "17", "5", "8"]);

    let report = run(&two_outputs(64, "expect.sum=x&expect.twice=2*x&map=twice"));
    assert_eq!((faults(&report), report.values.mismatches), (vec![Code::WrongValues], 256));
}

#[test]
fn without_a_reference_the_checks_still_decide() {
    for (length, status) in [(64, Status::Pass), (60, Status::Fail)] {
        let report = run(&two_outputs(length, ""));
        assert_eq!(
            (report.status, report.values.verdict, report.values.total),
            (status, Verdict::Skipped, 512)
        );
        assert!(report.findings.iter().any(|finding| finding.code == Code::NotVerified));
        assert_eq!(report.values.hash, run(&two_outputs(length, BOTH)).values.hash);
    }
}

#[test]
fn a_written_tensor_that_is_not_named_is_still_offered_a_formula() {
    let (session, report) = finished(&two_outputs(64, "expect.sum=x+step"), &Files::default());
    assert!(
        report.values.total == 256 && words(&report).contains("twice are not verified"),
        "{}",
        words(&report)
    );
    assert!(session.source().unwrap().form.tensors[2].expect.is_some());
}

#[test]
fn a_failure_on_guessed_shapes_or_another_chip_says_so() {
    let on_310b = edit_as_source("chip=310B&scheme=even&shape=100").unwrap();
    assert!(!words(&run(&on_310b)).contains("registers"));
    assert!(words(&run(&on_310b.replace("Ascend310B1", "910B"))).contains("registers only for “ascend310b”"));

    let guessed = run(&link(crate::TWO_OUTPUTS, "numBlocks=4&arg.step=1&define.LENGTH=64"));
    assert!(words(&guessed).contains("guessed tensor.x=float:8x2048"), "{}", words(&guessed));
    assert!(!words(&run(&two_outputs(60, ""))).contains("guessed"));
}

#[test]
fn leaving_values_out_changes_no_check() {
    let [with, without] =
        ["on", "off"].map(|values| run(&two_outputs(60, &format!("{BOTH}&values={values}"))));
    assert_eq!(
        (faults(&without), without.coverage, &without.timing),
        (faults(&with), with.coverage, &with.timing)
    );
    assert_eq!((without.values.verdict, without.values.hash), (Verdict::Skipped, None));
    let large = edit_as_source("shape=100000000").unwrap();
    assert_eq!(
        (run(&large).status, run(&format!("values=on&{large}")).status),
        (Status::Pass, Status::OverBudget)
    );
}

#[test]
fn an_in_place_tensor_is_filled_and_need_not_be_written_whole() {
    let kernel = r#"#include "kernel_operator.h"
__global__ __vector__ void bump(__gm__ int64_t* x)
{
    AscendC::GlobalTensor<int64_t> xGm;
    xGm.SetGlobalBuffer(x);
    for (int i = 0; i < 100; i++) {
        if (xGm.GetValue(i) < 0) xGm.SetValue(i, -xGm.GetValue(i));
    }
}"#;
    for (formula, status) in [("abs(x)", Status::Pass), ("x", Status::Fail), ("-x", Status::Fail)] {
        let report = run(&link(
            kernel,
            &format!("numBlocks=1&tensor.x=int64:100&range.x=-5e9:5e9&expect.x={formula}"),
        ));
        assert_eq!(
            (report.status, report.coverage.unwritten),
            (status, 0),
            "{formula}: {:?}",
            report.findings
        );
    }
}

#[test]
fn exported_files_run_again_by_their_names_and_give_the_shapes() {
    let small = example("operator").replace("float:300x333", "half:7x9");
    let (mut session, report) = finished(&format!("seed=5&{small}"), &Files::default());
    let mut files = Files::default();
    for (name, path) in [("x", "case/input/input_x.npy"), ("golden", "case/output/golden.npy")] {
        files.attach(Role::Folder, path, path, export(&mut session, Export::Npy(name.into())));
    }
    let bare = format!("kernel=source&source={}", small.split("&source=").last().unwrap());
    let again = finished(&bare, &files).1;
    assert_eq!((again.status, &again.values), (Status::Pass, &report.values), "{:?}", again.findings);

    let mut actual = export(&mut session, Export::Raw("y".into()));
    actual[20..22].copy_from_slice(&[0, 0x7b]);
    files.attach(Role::Actual, "y", "device.bin", actual);
    let wrong = finished(&bare, &files).1;
    assert_eq!(
        (faults(&wrong), wrong.breakdown.map(|it| it.by_core[0].first)),
        (vec![Code::DeviceMismatch], Some(10))
    );

    for (role, name, part) in [(Role::Input, "x", "5 halves"), (Role::Input, "X", "Did you mean x?")] {
        let mut files = Files::default();
        files.attach(role, name, "short.bin", vec![0; 10]);
        let report = finished(&small, &files).1;
        assert!(report.status == Status::Invalid && words(&report).contains(part), "{}", words(&report));
    }
}

#[test]
fn a_log_pins_a_matmul_s_tiling() {
    let scenario = ascend_scenario::Scenario::parse(&edit_as_source("kernel=matmul").unwrap()).unwrap();
    let mut import = Import::new(&scenario, &Files::default());
    import
        .read_tiling("plog.txt", b"MatmulTiling: baseK = 32\nMatmulTiling: baseK = 16\n", &Host::default())
        .unwrap();
    let report = finished(&import.scenario.to_string(), &import.files).1;
    assert!(
        report.status == Status::Pass && report.scenario.contains("tiling.cube.baseK=16&"),
        "{:?}",
        report.findings
    );
    assert!(report.findings.iter().any(|finding| finding.code == Code::StandInTiler));

    let pinned = |value| {
        let mut scenario =
            ascend_scenario::Scenario::parse(&edit_as_source("kernel=matmul").unwrap()).unwrap();
        scenario.set_named("tiling.cube.baseK", value).unwrap();
        finished(&scenario.to_string(), &Files::default()).1
    };
    assert!(pinned("48").scenario.contains("tiling.cube.baseK=48&"));
    assert_eq!(pinned("1x").status, Status::Invalid);
}

#[test]
fn add_s_shape_key_leads_to_the_tensor_keys() {
    assert!(words(&run("kernel=source&shape=64")).contains("tensor.x="));
}

#[test]
fn a_tiling_field_that_is_zero_is_named_beside_what_it_causes() {
    let keys = "tiling.tileLength=0&tiling.totalLength=64";
    let text = [
        include_str!("../../crates/source/kernels/leaky_relu/leaky_relu_custom_tiling.h"),
        include_str!("../../crates/source/kernels/leaky_relu/host.cpp"),
        include_str!("../../crates/source/kernels/leaky_relu/kernel.cpp"),
    ]
    .concat();
    assert_eq!(run(&link(&text, "expect.y=x")).status, Status::Pass);
    assert!(words(&run(&link(&text, keys))).contains("are 0: tileLength."));
    assert!(words(&run(&link(&text.replace("context->SetBlockDim", ""), ""))).contains("SetBlockDim"));
}

#[test]
fn the_suggested_formula_names_the_kernel_s_own_inputs() {
    let report = run(&two_outputs(64, ""));
    let note = report.findings.iter().find(|finding| finding.code == Code::NotVerified).unwrap();
    assert!(note.hint.get(ascend_scenario::Language::English).contains("Give sum a formula such as 2*x,"));
}

#[test]
fn a_tensor_of_another_type_than_the_kernel_s_is_pointed_out() {
    let report = run(&two_outputs(64, BOTH).replace("tensor.x=float", "tensor.x=int32"));
    assert!(words(&report).contains("takes x for float"), "{:?}", report.findings);
}

#[test]
fn a_session_s_earlier_runs_and_small_steps_change_nothing() {
    let mut session = Session::default();
    let other_step = two_outputs(64, BOTH).replace("step=0.5", "step=3");
    for scenario in [
        two_outputs(64, BOTH),
        other_step,
        two_outputs(64, &format!("{BOTH}&seed=2")),
        two_outputs(64, &format!("{BOTH}&range.x=-1:0")),
        two_outputs(60, "expect.sum=x-step"),
        example("program"),
        example("reduction"),
    ] {
        session.start(&scenario);
        (0..5).for_each(|_| _ = session.step(500));
        session.start(&scenario);
        let mut furthest = 0.0;
        while let Progress::Running(done) = session.step(500) {
            assert!((furthest..=1.0).contains(&done), "progress went from {furthest} to {done}");
            furthest = done;
        }
        assert_eq!(session.report(), Some(&run(&scenario)));
        assert_ne!(run(&scenario).values.verdict, Verdict::Skipped);
    }
}

#[test]
fn a_sweep_runs_the_source_s_own_tiling_function() {
    let even = edit_as_source("scheme=even").unwrap();
    let passing = |range: &str| {
        let trials = Search::new(&even, &Goal::Sweep(range.into())).finish().trials;
        trials
            .into_iter()
            .filter(|trial| trial.status == Status::Pass)
            .map(|trial| trial.label)
            .collect::<Vec<_>>()
    };
    assert_eq!(passing("tensor.x=60..130"), ["64", "128"]);
    assert_eq!(passing("numBlocks=7..8"), ["8"]);
    assert_eq!(passing("tiling.tileLength=1020..1032:4"), ["1024", "1032"]);
    for (goal, status) in
        [(Goal::Tune, Status::Invalid), (Goal::Sweep("tensor.q=1..2".into()), Status::Invalid)]
    {
        assert_eq!(Search::new(&even, &goal).finish().status, status);
    }
}

#[test]
fn each_compile_error_is_a_finding_on_its_own_line() {
    let text =
        "#include \"kernel_operator.h\"\n__global__ __vector__ void k()\n{\n    one();\n    other();\n}\n";
    let report = run(&link(text, ""));
    let errors = report.findings.iter().filter(|finding| finding.code == Code::CompileError);
    assert!(errors.map(|finding| finding.locations[0].line).eq([4, 5]));
}
