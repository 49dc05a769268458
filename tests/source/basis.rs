//! What a verdict rests on, and the passes that prove nothing.

use ascend_scenario::files::{Export, Files, Role};
use ascend_scenario::source::says_failure;
use ascend_scenario::view::{Answer, Query};
use ascend_scenario::{Code, Language, Report, Severity, Status, Verdict, run};
use serde_json::{Value, json};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

use crate::{faults, finished, link, two_outputs, words};

const PROGRAM: &str = include_str!("double.asc");
const GENERATED: &str = "entry=main&file.input/input_x.bin=float";
const FORMULAS: &str = "expect.sum=x+step&expect.twice=2*x";

fn exported(scenario: &str, tensor: &str) -> Vec<u8> {
    let (mut session, _) = finished(scenario, &Files::default());
    let Answer::File(Ok(file)) = session.ask(&Query::Export(Export::Raw(tensor.into()))) else {
        panic!("{tensor} is not exported")
    };
    file.bytes
}

/// Each file is named after its tensor.
fn run_with(scenario: &str, given: &[(Role, &str, &[u8])]) -> Report {
    let mut files = Files::default();
    for (role, tensor, bytes) in given {
        files.attach(*role, tensor, &format!("{tensor}.bin"), bytes.to_vec());
    }
    finished(scenario, &files).1
}

fn basis(report: &Report) -> Value {
    serde_json::to_value(report).expect("a report is JSON")["basis"].take()
}

fn finding(report: &Report, code: Code) -> (Severity, &str) {
    let finding = report.findings.iter().find(|finding| finding.code == code).expect("it has the finding");
    (finding.severity, finding.message.get(Language::English))
}

fn printing(line: &str) -> String {
    PROGRAM.replace(r#"printf("done\n");"#, line)
}

#[test]
fn the_basis_names_the_inputs_and_the_reference() {
    let [x, y, z] = ["x", "y", "z"].map(|tensor| exported("seed=7", tensor));
    let [x, y] = [(Role::Input, "x", &*x), (Role::Input, "y", &*y)];
    let twice = exported(&two_outputs(64, ""), "twice");
    for (report, summary) in [
        (run("seed=7"), "Inputs: random (seed 7). Reference: built in."),
        (run_with("seed=7", &[x]), "Inputs: “x.bin”; y random (seed 7). Reference: built in."),
        (
            run_with("", &[x, y, (Role::Golden, "z", &z)]),
            "Inputs: “x.bin”, “y.bin”. Reference: the golden file “z.bin”.",
        ),
        (
            run_with("", &[x, y, (Role::Actual, "z", &z)]),
            "Inputs: “x.bin”, “y.bin”. Output: the device's, “z.bin”. Reference: built in.",
        ),
        (
            run_with(&two_outputs(64, "expect.sum=x+step"), &[(Role::Actual, "twice", &twice)]),
            "Inputs: random (seed 1). Output: the device's, “twice.bin”. \
             Reference: for sum the formula “x+step”; for twice the simulation.",
        ),
        (
            run(&link(PROGRAM, &format!("{GENERATED}&expect.y=2*x"))),
            "Inputs: random stand-ins (seed 1) for main's “input/input_x.bin”. Reference: the formula “2*x”.",
        ),
    ] {
        assert_eq!(report.basis.summary().get(Language::English), summary);
        assert!(report.is_verified(), "{summary}: {:?}", report.findings);
    }
    assert_eq!(
        basis(&run_with("seed=7", &[x])),
        json!({
            "verified": true, "doubt": null, "seed": 7, "ownCheck": null,
            "summary": "Inputs: “x.bin”; y random (seed 7). Reference: built in.",
            "inputs": [
                { "name": "x", "origin": "file", "file": "x.bin" },
                { "name": "y", "origin": "random", "file": null },
            ],
            "outputs": [{
                "name": "z", "reference": "built-in", "against": null, "deviceFile": null,
                "elements": 16384, "notFinite": 0,
            }],
        })
    );
}

#[test]
fn an_input_that_main_reads_with_a_stream_is_traced_to_its_file() {
    let read = r#"ReadFile("./input/input_x.bin", bytes, host, bytes);"#;
    let origin = |instead: &str| {
        let program = format!("#include <fstream>\n{}", PROGRAM.replace(read, instead));
        let report = run_with(&link(&program, "entry=main"), &[(Role::Folder, "x.bin", &[0x3f; 256])]);
        basis(&report)["inputs"].take()
    };
    assert_eq!(
        origin(r#"std::ifstream("x.bin").read((char*)host, bytes);"#),
        json!([{ "name": "x", "origin": "file", "file": "x.bin" }])
    );
    assert_eq!(origin("memset(host, 0, bytes);"), json!([{ "name": "x", "origin": "main", "file": null }]));
}

#[test]
fn a_pass_on_nothing_is_not_verified() {
    let reciprocal = "__global__ __vector__ void k(__gm__ float* x, __gm__ float* z) { z[0] = 1 / x[0]; }";
    for (scenario, doubt) in [
        ("shape=1x0".into(), "the output has no elements"),
        ("values=off".into(), "the run computed no values"),
        ("shape=100000000".into(), "the run computed no values"),
        ("errorTol=1".into(), "errorTol=1 passes any result"),
        (two_outputs(64, ""), "no reference for sum, twice"),
        (two_outputs(64, "expect.sum=x+step"), "no reference for twice"),
        (two_outputs(64, &format!("{FORMULAS}&values=off")), "the run computed no values"),
        (
            link(reciprocal, "numBlocks=1&tensor.x=float:1&tensor.z=float:1&range.x=0:0&expect.z=1/x"),
            "much of z is NaN or infinite",
        ),
        (link("__global__ __vector__ void idle() {}", "numBlocks=1"), "no kernel wrote an output"),
        (link("int main() {}", "entry=main"), "no kernel wrote an output"),
        (link(PROGRAM, GENERATED), "no reference for y"),
    ] {
        let (session, report) = finished(&scenario, &Files::default());
        assert_eq!(report.status, Status::Pass, "{doubt}: {:?}", report.findings);
        assert_eq!((&basis(&report)["verified"], &basis(&report)["doubt"]), (&json!(false), &json!(doubt)));
        assert_eq!(session.overview().unwrap().script, None, "{doubt}");
    }
    assert!(!run("scheme=even&shape=1000").is_verified());
}

#[test]
fn an_empty_tensor_is_told_with_its_zero_extent() {
    assert!(run("shape=0&numBlocks=1").findings.iter().all(|finding| finding.fix.is_none()));
    assert_eq!(
        finding(&run("shape=4x0x2"), Code::EmptyTensor),
        (Severity::Note, "There are no elements in x, y, z: extent 2 of the shape 4x0x2 is 0.")
    );
    let kernel = "__global__ __vector__ void k(__gm__ float* x, __gm__ float* z) { z[0] = 7; }";
    let report = run(&link(kernel, "numBlocks=1&tensor.x=float:0&tensor.z=float:1&expect.z=7"));
    assert!(report.is_verified() && finding(&report, Code::EmptyTensor).1.contains("in x: extent 1"));
}

#[test]
fn elements_that_match_only_as_nan_or_infinity_are_counted() {
    let floats = [f32::NAN, f32::NEG_INFINITY].map(|it| it.to_le_bytes().to_vec());
    for (dtype, specials) in [
        ("dtype=float", floats),
        ("dtype=half", [vec![0x00, 0x7e], vec![0x00, 0x7c]]),
        ("dtype=bfloat16&chip=950", [vec![0xc0, 0x7f], vec![0x80, 0xff]]),
    ] {
        let scenario = format!("{dtype}&shape=101");
        for (count, severity) in [(1, Severity::Note), (40, Severity::Note), (41, Severity::Warning)] {
            let mut x = exported(&scenario, "x");
            for (element, special) in
                x.rchunks_mut(specials[0].len()).zip(specials.iter().cycle()).take(count)
            {
                element.copy_from_slice(special);
            }
            let report = run_with(&scenario, &[(Role::Input, "x", &x)]);
            assert_eq!((report.status, finding(&report, Code::NotFinite).0), (Status::Pass, severity));
            assert_eq!(basis(&report)["outputs"][0]["notFinite"], count, "{dtype}");
            assert_eq!(report.is_verified(), severity == Severity::Note);
        }
    }
}

#[test]
fn errors_that_atol_hides_in_a_tiny_reference_are_not_verified() {
    let [x, y, z] = ["x", "y", "z"].map(|tensor| exported("dtype=int32&seed=3", tensor));
    let damaged = [&z[..z.len() / 2], &vec![0; z.len() / 2]].concat();
    let as_floats = |output: &[u8]| {
        run_with(
            "dtype=float",
            &[(Role::Input, "x", &x), (Role::Input, "y", &y), (Role::Actual, "z", output)],
        )
    };
    let report = as_floats(&damaged);
    assert_eq!((report.status, report.is_verified()), (Status::Pass, false));
    assert!(report.basis.doubt().unwrap().get(Language::English).contains("below atol"));
    assert!(as_floats(&z).is_verified());

    let tiny = |twice: &str| {
        run(&two_outputs(64, &format!("range.x=1e-9:2e-9&expect.sum=x+step&expect.twice={twice}")))
    };
    assert_eq!(
        [tiny("2*x").is_verified(), tiny("3*x").is_verified(), tiny("0").is_verified()],
        [true, false, true]
    );
}

#[test]
fn a_main_that_prints_a_failure_and_returns_0_is_not_verified() {
    let program = printing(r#"printf("done\n[Failed] 精度校验失败\n");"#);
    let report = run(&link(&program, &format!("{GENERATED}&expect.y=2*x")));
    assert_eq!((report.status, report.is_verified()), (Status::Pass, false));
    assert_eq!(
        finding(&report, Code::PrintedFailure),
        (Severity::Warning, "main returned 0, but it printed “[Failed] 精度校验失败”.")
    );
    assert_eq!(faults(&run(&link(&program, &format!("{GENERATED}&define.STATUS=1")))), [Code::ExitStatus]);
}

#[test]
fn a_verdict_after_a_long_listing_is_read_and_a_pass_beside_dropped_text_proves_nothing() {
    let listing = r#"for (int i = 0; i < 9000; i++) printf("element %d of the output\n", i);"#;
    let failing = printing(&format!(r#"{listing} printf("test failed\n");"#));
    let report = run(&link(&failing, &format!("{GENERATED}&expect.y=2*x")));
    assert_eq!(finding(&report, Code::PrintedFailure).1, "main returned 0, but it printed “test failed”.");
    let passing = format!(r#"printf(((float*)host)[0] != 0 ? "test pass\n" : "test failed\n"); {listing}"#);
    assert!(!run(&link(&printing(&passing), GENERATED)).is_verified());
}

#[test]
fn a_mains_own_check_verifies_only_if_it_could_have_failed() {
    let checking = printing(r#"printf(((float*)host)[0] != 0 ? "test pass!\n" : "test failed!\n");"#);
    let report = run(&link(&checking, GENERATED));
    assert!(report.is_verified(), "{:?}", report.findings);
    assert_eq!(basis(&report)["outputs"][0]["reference"], "main");
    let of_nan =
        run_with(&link(&checking, "entry=main"), &[(Role::Folder, "input/input_x.bin", &[0xff; 256])]);
    assert_eq!((faults(&of_nan), of_nan.is_verified()), (vec![Code::NotFinite], false));
    assert!(!run(&link(&printing(r#"printf("test pass!\n");"#), GENERATED)).is_verified());
}

#[test]
fn a_failure_is_told_from_a_count_of_none() {
    let failures = "test failed!\nFAIL\n[ERROR] result error\nresult error\nError: cannot open x\n3 errors\n\
        errors: 12\nwrongNum: 5\nerror count = 2\nMismatch at index 0\ncase 0 failed\npassed 0 failed 3\n\
        3 failed 0 passed\ntest failed, 0 of 9 right\nthe outputs do not match\ncheck did not pass\n\
        测试失败\n精度校验未通过\n结果错误\n结果不一致\n错误个数：3\n第0个元素不匹配\n用例0失败\n\
        0/64 passed\n3 of 5 tests passed\npassed: 60/64\npassed: false\ncheck pass = 0\nVerification: False\n精度不达标";
    for line in failures.lines() {
        assert!(says_failure(line), "{line}");
    }
    let others = "test pass!\n0 errors\nerror ratio: 0.0000, tolerance: 0.0001\nfailed: 0\nFailed 0/10\n\
        9 passed, 0 failed\n0 failed 9 passed\nPassed: 9 Failed: 0\n0 tests failed\nno mismatches found\n\
        mismatch count: 0\nwrongNum: 0\nmax error: 0.001\nerror: 1e-5\nerror code = 0\nmismatch rate 0.01%\n\
        finished without errors\nfailsafe on\nCheck for error messages above.\n\
        测试通过\n错误数：0\n0 个错误\n失败 0 个\n没有错误\n未发现不一致\n错误率：0.001\n最大误差 0.01\n\
        64/64 passed\nTest 1/5 passed\npassed: true\ntransposed: false";
    for line in others.lines() {
        assert!(!says_failure(line), "{line}");
    }
}

#[test]
fn a_result_of_other_inputs_asks_for_them_and_blames_nobody() {
    let source = two_outputs(64, "expect.sum=x+step");
    for (scenario, output) in [
        ("kernel=add", "z"),
        ("dtype=half&shape=40", "z"),
        ("dtype=int32", "z"),
        ("dtype=bfloat16&chip=950", "z"),
        ("kernel=matmul", "c"),
        (&source, "sum"),
        (&source, "twice"),
    ] {
        let other = exported(&format!("seed=2&{scenario}"), output);
        for role in [Role::Actual, Role::Golden] {
            let report = run_with(scenario, &[(role, output, &other)]);
            assert_eq!(
                (report.status, faults(&report)),
                (Status::Invalid, vec![Code::RandomInputs]),
                "{scenario}"
            );
            assert!(words(&report).starts_with("The inputs are random; give them too."));
            assert!(report.blame.is_empty() && report.breakdown.is_none() && report.values.mismatches == 0);
        }
    }
    let golden = exported(&link(PROGRAM, &format!("{GENERATED}&seed=2")), "y");
    let report = run_with(&link(PROGRAM, GENERATED), &[(Role::Folder, "output/golden.bin", &golden)]);
    assert_eq!(faults(&report), [Code::RandomInputs]);
}

#[test]
fn a_damaged_result_of_the_seeded_inputs_is_still_the_devices_fault() {
    for (scenario, output) in [("kernel=add".into(), "z"), (two_outputs(64, FORMULAS), "twice")] {
        let right = exported(&scenario, output);
        // The last two leave one core's share right, and nothing.
        for (kept, fill) in
            [(right.len() - 16, 0x7f), (right.len() / 2, 0x7f), (right.len() / 8, 0x7f), (0, 0)]
        {
            let mut damaged = right.clone();
            damaged[kept..].fill(fill);
            let report = run_with(&scenario, &[(Role::Actual, output, &damaged)]);
            assert_eq!((report.values.verdict, faults(&report)), (Verdict::Fail, vec![Code::DeviceMismatch]));
        }
    }
    let [x, y] = ["x", "y"].map(|tensor| exported("", tensor));
    let other = exported("seed=2", "z");
    let given = [(Role::Input, "x", &*x), (Role::Input, "y", &*y), (Role::Actual, "z", &*other)];
    assert_eq!(faults(&run_with("", &given)), [Code::DeviceMismatch]);
}
