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
    assert_eq!(faults(&report).iter().filter(|code| **code == Code::NotSynchronized).count(), 1);
}

/// Each missing file's path, the type that it is read as, and whether it can be generated.
fn missing(program: &str, keys: &str) -> Vec<(String, Option<String>, bool)> {
    let (session, _) = finished(&link(program, &format!("entry=main&{keys}")), &Files::default());
    let files = session.source().expect("it is a source run").missing_files;
    files.into_iter().map(|file| (file.path, file.read_as, file.can_generate)).collect()
}

#[test]
fn a_missing_file_is_offered_as_the_type_that_the_kernel_reads() {
    let read = r#"ReadFile("./input/input_x.bin", bytes, host, bytes);"#;
    let of_halves = PROGRAM
        .replace("GlobalTensor<float> xGm, yGm;", "GlobalTensor<half> xGm; GlobalTensor<float> yGm;")
        .replace("(__gm__ float*)x", "(__gm__ half*)x")
        .replace("DataCopy(local, xGm, 64);", "DataCopy(local.ReinterpretCast<half>(), xGm, 128);");
    let streamed = format!("#include <fstream>\n{of_halves}")
        .replace(read, r#"std::ifstream("input/input_x.bin").read((char*)host, bytes);"#);
    let converted = PROGRAM.replace(
        read,
        r#"double wide[64];
        ReadFile("./input/input_x.bin", sizeof(wide), wide, sizeof(wide));
        for (int i = 0; i < 64; i++) ((float*)host)[i] = wide[i];"#,
    );
    for (program, dtype) in
        [(PROGRAM, Some("float")), (&of_halves, Some("half")), (&streamed, Some("half")), (&converted, None)]
    {
        for keys in ["", "file.input/input_x.bin=int8"] {
            assert_eq!(missing(program, keys), [("input/input_x.bin".into(), dtype.map(String::from), true)]);
        }
    }
    assert!(words(&ascend_scenario::run(&link(&of_halves, ""))).contains("file.input/input_x.bin=half"));
}

#[test]
fn a_file_that_never_reaches_the_device_is_not_offered() {
    let read = r#"float wanted[64]; ReadFile("wanted.bin", bytes, wanted, bytes);"#;
    let keys = "file.input/input_x.bin=float&define.STATUS=1";
    for before in ["aclrtMemcpy(x,", "WriteFile("] {
        let program = PROGRAM.replace(before, &format!("{read} {before}"));
        assert_eq!(
            missing(&program, keys),
            [("input/input_x.bin".into(), Some("float".into()), true), ("wanted.bin".into(), None, false)]
        );
        assert!(words(&ascend_scenario::run(&link(&program, keys))).contains("entry=double_it"));
    }
}

#[test]
fn a_stream_changes_a_given_file_in_place_and_misses_none_that_it_may_make() {
    let program = r#"#include <fstream>
        int main() {
            std::ofstream("kept.bin", std::ios::in | std::ios::out).write("ab", 2);
            std::ofstream("log.txt", std::ios::app) << 7;
        }"#;
    let mut files = Files::default();
    files.attach(Role::Folder, "kept.bin", "kept.bin", b"012345".into());
    let (mut session, report) = finished(&link(program, "entry=main"), &files);
    assert_eq!((report.status, session.source().unwrap().missing_files), (Status::Pass, vec![]));
    for (path, contents) in [("kept.bin", "ab2345"), ("log.txt", "7")] {
        let answer = session.ask(&Query::Export(Export::Written(path.into())));
        assert!(matches!(answer, Answer::File(Ok(file)) if file.bytes == contents.as_bytes()), "{path}");
    }
}

#[test]
fn what_a_stream_saves_is_followed_as_what_write_file_saves_is() {
    let saving = |instead: &str| {
        let program =
            format!("#include <fstream>\n{PROGRAM}").replace("WriteFile(OUTPUT, host, bytes);", instead);
        let (session, report) = finished(&link(&program, "file.input/input_x.bin=float"), &Files::default());
        let written = session.source().unwrap().written_files;
        (faults(&report), written.into_iter().map(|file| file.tensor).collect::<Vec<_>>())
    };
    let whole = "std::ofstream out(OUTPUT); out.write((char*)host, bytes);";
    assert_eq!(saving(whole), (vec![], vec![Some("y".into())]));
    assert_eq!(saving(&format!("{whole} abort();")), (vec![Code::Aborted], vec![]));
    let unset = "char* unset; aclrtMallocHost((void**)&unset, 64); std::ofstream out(OUTPUT);
        for (int at = 0; at < 64; at += 4) out.write(unset + at, 4);";
    assert_eq!(saving(unset).0, [Code::UninitializedVariable]);
    let by_c = r#"FILE* out = fopen(OUTPUT, "wb"); fwrite(host, 1, bytes, out); fclose(out);"#;
    assert_eq!(saving(by_c), saving(whole));
}
