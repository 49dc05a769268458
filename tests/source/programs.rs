//! `entry=main`, with the files that are dropped on the page.

use ascend_scenario::files::{Export, Files, Role};
use ascend_scenario::view::{Answer, Query};
use ascend_scenario::{Code, Status, Verdict};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

use crate::{faults, finished, link, words};

const PROGRAM: &str = include_str!("double.asc");

fn floats(factor: f32) -> Vec<u8> {
    (0..64).flat_map(|index| (factor * index as f32).to_le_bytes()).collect()
}

#[test]
fn a_dropped_folder_feeds_the_program_and_its_golden_file_verifies_it() {
    for (input, golden, factor, verdict) in [
        ("sample/input/input_x.bin", "sample/output/golden.bin", 2.0, Verdict::Pass),
        ("input_x.bin", "golden.bin", 3.0, Verdict::Fail),
    ] {
        let mut files = Files::default();
        files.attach(Role::Folder, input, input, floats(1.0));
        files.attach(Role::Folder, golden, golden, floats(factor));
        let (mut session, report) = finished(&link(PROGRAM, ""), &files);
        assert_eq!(
            (report.values.verdict, report.status == Status::Pass),
            (verdict, factor == 2.0),
            "{:?}",
            report.findings
        );
        let source = session.source().unwrap();
        assert_eq!((&*source.host_printed, source.written_files[0].tensor.as_deref()), ("done\n", Some("y")));
        let Answer::File(Ok(file)) = session.ask(&Query::Export(Export::Written("output/output.bin".into())))
        else {
            panic!()
        };
        assert_eq!(file.bytes, floats(2.0));
    }
}

#[test]
fn a_missing_input_is_named_and_can_be_generated() {
    let (session, report) = finished(&link(PROGRAM, ""), &Files::default());
    assert_eq!((report.status, faults(&report)), (Status::Invalid, vec![Code::MissingFile]));
    let missing = &session.source().unwrap().missing_files[0];
    assert_eq!((&*missing.generate.key, missing.bytes), ("file.input/input_x.bin", 256));

    for (keys, status) in [
        ("expect.y=2*x", Status::Pass),
        ("expect.y=x", Status::Fail),
        ("tensor.x=float:8x8&expect.y=2*x.T.T", Status::Pass),
        ("tensor.x=half:8x8", Status::Invalid),
        ("expect.q=x", Status::Invalid),
        ("numBlocks=2", Status::Invalid),
        ("arg.n=2", Status::Invalid),
        ("define.STATUS=3", Status::Fail),
    ] {
        let report = finished(
            &link(PROGRAM, &format!("entry=main&file.input/input_x.bin=float&{keys}")),
            &Files::default(),
        )
        .1;
        assert_eq!(report.status, status, "{keys}: {:?}", report.findings);
    }
}

#[test]
fn a_split_m_program_without_its_files_names_its_chip() {
    let hint = |keys| {
        words(&ascend_scenario::run(&link(&format!("#define POLICY SplitMMatmulPolicy\n{PROGRAM}"), keys)))
    };
    assert!(hint("").contains("chip=950") && !hint("chip=950").contains("chip=950"));
}

#[test]
fn a_result_that_is_copied_back_too_early_is_wrong_and_is_told_once() {
    let report = ascend_scenario::run(&super::example("no-synchronize"));
    assert_eq!(report.values.verdict, ascend_scenario::Verdict::Fail);
    assert_eq!(super::words(&report).matches("may still be running").count(), 1);
    assert!(report.findings[0].count > 1);
}
