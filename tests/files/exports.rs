//! What is exported gives the same run when it is read again.

use ascend_scenario::files::{Export, Files, Import, Manner, Role, is_tensor_name};
use ascend_scenario::source::{Host, edit_as_source};
use ascend_scenario::view::{Answer, Query};
use ascend_scenario::{Progress, Report, Scenario, Session, Status, run};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::tilings::settings;
use crate::{drop_on, export, report};

/// The paths and the contents in a zip of stored entries.
fn unzip(mut zip: &[u8]) -> Vec<(String, Vec<u8>)> {
    let mut files = Vec::new();
    while zip.starts_with(b"PK\x03\x04") {
        let size = u32::from_le_bytes([zip[18], zip[19], zip[20], zip[21]]) as usize;
        let (path, rest) = zip[30..].split_at(zip[26].into());
        files.push((String::from_utf8_lossy(path).into_owned(), rest[..size].to_vec()));
        zip = &rest[size..];
    }
    files
}

#[test]
fn a_zip_holds_the_device_s_output_and_fails_again() {
    let source = edit_as_source("shape=64").expect("it has a source");
    for link in ["shape=64", &source] {
        let scenario = Scenario::parse(link).expect("it is well formed");
        let simulated = export(link, Export::Raw("z".into())).1;
        let damaged = [&[0; 8], &simulated[8..]].concat();
        let mut files = Files::default();
        files.attach(Role::Actual, "z", "npu.bin", damaged.clone());
        let mut session = Session::default();
        session.start_with(link, &files);
        while session.step(u64::MAX) != Progress::Finished {}
        let Answer::File(Ok(zip)) = session.ask(&Query::Export(Export::Zip)) else { panic!("no zip") };

        let unzipped = unzip(&zip.bytes);
        assert!(unzipped.contains(&("output/output.bin".into(), damaged)));
        assert!(
            unzipped.contains(&("output/simulated.bin".into(), simulated))
                && !is_tensor_name("simulated.bin")
        );
        let import = if link == source {
            let mut import = Import::new(&scenario, &Files::default());
            unzipped
                .into_iter()
                .for_each(|(path, bytes)| import.files.attach(Role::Folder, &path, &path, bytes));
            import
        } else {
            drop_on(link, unzipped).expect("they fit")
        };
        let again = report(&import);
        assert_eq!((again.status, again.values.mismatches), (Status::Fail, 2));
    }
}

const RELEASED_CPP: &str = "// kernel=add chip=Ascend910B1 dtype=half scheme=balanced copy=pad
struct AddTiling {
    uint32_t totalLength;
    uint32_t numBlocks;
};

AddTiling tiling{};
tiling.totalLength = 1000;
tiling.numBlocks = 48;
";

#[test]
fn the_comment_above_exported_cpp_yields_to_typed_keys_and_to_the_code() {
    let read =
        |scenario, text: &str, manner| settings(scenario, text, manner).expect("it is a tiling").scenario;
    let expected =
        |keys| Scenario::parse(&format!("kernel=add&scheme=balanced&copy=pad&numBlocks=48&{keys}"));
    assert_eq!(
        Ok(read("chip=950", RELEASED_CPP, Manner::Page)),
        expected("chip=910B1&dtype=half&shape=1000")
    );
    assert_eq!(
        Ok(read("chip=950", RELEASED_CPP, Manner::Command)),
        expected("chip=950&dtype=half&shape=1000")
    );
    let edited = RELEASED_CPP.replace("copy=pad", "copy=pad shape=8x8");
    assert_eq!(Ok(read("", &edited, Manner::Page)), expected("chip=910B1&dtype=half&shape=1000"));
}

#[test]
fn a_source_s_released_exports_still_read() {
    let add = edit_as_source("kernel=add").expect("it has a source");
    for text in [
        "uint32_t numBlocks = 4;\ntiling.tileLength = 64;\n",
        "{\n  \"numBlocks\": 4,\n  \"tileLength\": \"64\"\n}\n",
    ] {
        let read = settings(&add, text, Manner::Page).expect("it is a tiling").scenario.to_string();
        assert!(read.contains("&numBlocks=4&") && read.contains("&tiling.tileLength=64&"), "{read}");
    }
}

fn add() -> impl Strategy<Value = String> {
    let extras = [
        "",
        "scheme=even",
        "scheme=even&tileNum=2&bufferNum=2",
        "chip.ub=4096",
        "chip=310P3",
        "tileLength=48&offsetStep=current",
    ];
    (select(vec!["float", "half", "int16"]), select(vec!["", "3x"]), 1..3000, select(extras.to_vec()))
        .prop_map(|(dtype, rows, length, extra)| {
            format!("kernel=add&dtype={dtype}&shape={rows}{length}&{extra}")
        })
}

/// What the binary struct does not carry, and what it does.
fn matmul() -> impl Strategy<Value = (String, String)> {
    let problems = [
        "matmul&dtype=int8",
        "matmul&dtype=bf16&outType=half&transB=1",
        "matmul&chip=950&transA=1",
        "splitm&dtype=float",
    ];
    (select(problems.to_vec()), [1..80, 1..80, 1..80], select(vec!["", "isBias=0", "baseM=16", "dim=2"]))
        .prop_map(|(problem, [m, n, k], extra)| {
            (format!("kernel={problem}"), format!("M={m}&N={n}&K={k}&{extra}"))
        })
}

fn assert_same_run(original: &str, what: Export, present: &str) {
    let (name, bytes) = export(original, what);
    let files = Files { manner: Manner::Page, ..Files::default() };
    let mut import = Import::new(&Scenario::parse(present).expect("it is well formed"), &files);
    import.read_tiling(&name, &bytes, &Host::default()).expect("it is a tiling");
    let essence = |report: Report| (report.status, report.tiling, report.values.hash, report.coverage);
    assert_eq!(essence(report(&import)), essence(run(original)), "{}", String::from_utf8_lossy(&bytes));
}

fn text_form() -> impl Strategy<Value = Export> {
    select(vec![Export::TilingCpp, Export::TilingJson])
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn cpp_and_json_give_the_same_run_whatever_was_open(
        original in prop_oneof![add(), matmul().prop_map(|(problem, sizes)| format!("{problem}&{sizes}"))],
        present in select(vec!["", "kernel=splitm&chip.l1=65536", "kernel=matmul&dtype=int8&transB=1", "scheme=even&tileNum=3&offsetStep=current"]),
        what in text_form(),
    ) {
        assert_same_run(&original, what, present);
    }

    #[test]
    fn the_binary_gives_the_same_run_of_the_same_types((problem, sizes) in matmul()) {
        assert_same_run(&format!("{problem}&{sizes}"), Export::TilingBinary, &problem);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 8, rng_seed: RngSeed::Fixed(9), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_source_s_export_gives_the_same_run_of_that_source(
        built_in in prop_oneof![add(), matmul().prop_map(|(problem, sizes)| format!("{problem}&{sizes}"))],
        what in text_form(),
    ) {
        let original = edit_as_source(&built_in).expect("it has a source");
        let is_exported = |pair: &&str| ["tensor.", "tiling.", "numBlocks", "chip"].iter().any(|key| pair.starts_with(key));
        let present: Vec<&str> = original.split('&').filter(|pair| !is_exported(pair)).collect();
        assert_same_run(&original, what, &present.join("&"));
    }
}
