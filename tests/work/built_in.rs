//! Files beside the built-in kernels.

use ascend_scenario::files::Role;
use ascend_scenario::work::{Change, Origin, Purpose, Work};
use ascend_scenario::{Code, Key, Language, Status, run};

use crate::{Desk, File, chosen, damaged, has, tensors};

const ADD: &str = "shape=4x16&seed=7";
const MATMUL: &str = "kernel=matmul&M=33&N=50&K=20&seed=7";

fn add_files() -> Vec<File> {
    tensors(ADD, &[("x", "input_x.npy"), ("y", "input_y.npy"), ("golden", "golden.npy")])
}

fn matmul_files(keys: &str) -> Vec<File> {
    let mut names = vec![("a", "a.npy"), ("b", "b.npy"), ("golden", "golden.npy")];
    names.extend((!keys.contains("isBias=0")).then_some(("bias", "bias.npy")));
    tensors(&format!("{MATMUL}&{keys}"), &names)
}

/// A version 1 `.npy` of one axis.
fn npy(descr: &str, bytes: &[u8]) -> Vec<u8> {
    let header =
        format!("{{'descr': '{descr}', 'fortran_order': False, 'shape': ({},), }}\n", bytes.len() / 8);
    [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), bytes].concat()
}

#[test]
fn a_file_whose_name_says_nothing_is_not_used_until_it_has_a_role() {
    let mut desk = Desk::new("");
    let mut files = add_files();
    files.extend(tensors(ADD, &[("z", "npu_output.bin")]).into_iter().map(damaged));
    desk.give(files);
    assert_eq!(desk.left_out(), ["“npu_output.bin”: its name does not say which tensor it is."]);
    assert!(has(&desk.report(), Code::UnusedFile));

    desk.choose("npu_output.bin", chosen(Role::Actual, "z"));
    let report = desk.report();
    assert_eq!((report.status, report.values.mismatches), (Status::Fail, 1));

    desk.choose("npu_output.bin", Purpose::Unused);
    let report = desk.report();
    assert!(report.is_verified() && !has(&report, Code::UnusedFile));
    assert_eq!(desk.work.attachments().len(), 4);
}

#[test]
fn a_role_that_is_given_to_another_file_sets_the_first_aside() {
    let mut desk = Desk::new("");
    desk.give(add_files());
    desk.give(tensors(ADD, &[("y", "x2.npy")]));
    desk.choose("x2.npy", chosen(Role::Input, "x"));
    assert_eq!(desk.aside(), ["input_x.npy"]);
    assert_eq!(desk.report().status, Status::Fail);
    desk.choose("input_x.npy", Purpose::ByName);
    assert_eq!(desk.aside(), ["x2.npy"]);
    assert_eq!(desk.report().status, Status::Pass);
}

#[test]
fn what_was_inferred_is_inferred_again_with_the_next_files() {
    let sets =
        ["isBias=1", "isBias=0", "transB=1&isBias=0", "isBias=0", "outType=half", "transB=1", "isBias=1"];
    let mut desk = Desk::new("kernel=matmul");
    for keys in sets {
        desk.give(matmul_files(keys));
        let report = desk.report();
        assert_eq!(report.values.hash, run(&format!("{MATMUL}&{keys}")).values.hash, "{keys}");
        assert!(report.is_verified() && !has(&report, Code::UnusedFile), "{keys}: {:?}", report.findings);
        assert_eq!(desk.aside().is_empty(), !keys.contains("isBias=0"), "{keys}");
    }
}

#[test]
fn each_setting_knows_where_it_came_from() {
    let mut desk = Desk::new("kernel=matmul&seed=3");
    desk.give(matmul_files("isBias=0"));
    desk.give(vec![("plog.log", "baseM = 16\n".into())]);
    let origins = ["seed", "M", "isBias", "baseM", "baseN"].map(|key| desk.origin(key));
    let read = |name: &str| Origin::Read(name.into());
    assert_eq!(
        origins,
        [Origin::Typed, read("golden.npy"), Origin::Inferred, read("plog.log"), Origin::Auto]
    );
    assert_eq!(desk.work.attachments().len(), 3);

    desk.set("baseM", "32");
    assert_eq!((desk.origin("baseM"), desk.origin("isBias")), (Origin::Typed, Origin::Inferred));
    desk.remove("a.npy");
    assert_eq!(desk.origin("isBias"), Origin::Auto);
}

#[test]
fn a_typed_flag_is_not_inferred_away() {
    let mut desk = Desk::new("kernel=matmul&isBias=1");
    desk.give(matmul_files("isBias=0"));
    assert_eq!(desk.origin("isBias"), Origin::Typed);
    assert!(has(&desk.report(), Code::RandomInputs));
}

#[test]
fn files_that_an_edit_leaves_without_a_place_are_left_out_until_they_fit_again() {
    let mut desk = Desk::new("kernel=matmul");
    desk.give(matmul_files("isBias=0"));
    // The golden file still has C's shape, but it is of other inputs.
    desk.set("K", "32");
    let report = desk.report();
    assert!(report.status == Status::Pass && has(&report, Code::UnusedFile));
    assert_eq!(desk.left_out()[2], "“golden.npy”: it goes with “a.npy”, which is not used.");
    desk.set("K", "20");
    assert_eq!(desk.left_out(), [""; 0]);
    desk.set("values", "off");
    assert_eq!((desk.report().status, desk.left_out().len()), (Status::Pass, 3));
}

#[test]
fn other_work_opens_with_the_files_set_aside() {
    let mut desk = Desk::new("");
    desk.give(add_files().into_iter().map(damaged).collect());
    assert_eq!(desk.report().status, Status::Fail);
    desk.open("shape=4x16");
    assert_eq!(desk.report(), run("shape=4x16"));
    assert_eq!(desk.aside(), ["input_x.npy", "input_y.npy", "golden.npy"]);

    desk.change(&Change { given: desk.work.aside().into(), ..Change::default() }).expect("they fit");
    assert_eq!((desk.report().status, desk.aside().len()), (Status::Fail, 0));
}

#[test]
fn a_tiling_of_another_kernel_sets_the_files_aside() {
    let mut desk = Desk::new("");
    desk.give(add_files());
    desk.give(vec![("pasted", "baseM = 32".into())]);
    assert_eq!((desk.work.attachments().len(), desk.aside().len()), (0, 3));
}

#[test]
fn a_file_that_the_browser_has_lost_is_named() {
    let mut desk = Desk::new("");
    desk.give(add_files());
    desk.store.remove("2");
    assert_eq!(desk.left_out(), ["“golden.npy”: this browser no longer has its contents."]);
    assert!(has(&desk.report(), Code::UnusedFile));
    desk.give(vec![("pasted", "tileLength = 8".into())]);
    assert_eq!(desk.work.attachments().len(), 3);
}

#[test]
fn a_platform_file_and_a_log_in_one_text_are_both_used() {
    let mut desk = Desk::new("kernel=matmul");
    desk.give(vec![("pasted", "[version]\nSoC_version=Ascend910B3\n\nMatmulTiling: baseM = 48\n".into())]);
    assert_eq!(desk.work.text(), "v=1&kernel=matmul&chip=Ascend910B3&baseM=48");
}

#[test]
fn a_golden_file_in_numpy_s_default_types_is_rounded_to_the_output_s() {
    let as_float64 = |offset: f64| (0..64).flat_map(move |at| (2.0 * f64::from(at) + offset).to_le_bytes());
    let floats: Vec<u8> = (0..64_u8).flat_map(|at| f32::from(at).to_le_bytes()).collect();
    let integers: Vec<u8> = (0..64_i32).flat_map(i32::to_le_bytes).collect();
    for (dtype, input, golden, mismatches) in [
        ("float", &floats, npy("<f8", &as_float64(1e-9).collect::<Vec<_>>()), 0),
        ("float", &floats, npy("<f8", &as_float64(0.5).collect::<Vec<_>>()), 64),
        (
            "int32",
            &integers,
            npy("<i8", &(0..64_i64).flat_map(|at| (2 * at).to_le_bytes()).collect::<Vec<_>>()),
            0,
        ),
    ] {
        let mut desk = Desk::new(&format!("dtype={dtype}"));
        desk.give(vec![("x.bin", input.clone()), ("y.bin", input.clone()), ("golden.npy", golden)]);
        let report = desk.report();
        assert_eq!(
            (report.values.total, report.values.mismatches),
            (64, mismatches),
            "{:?}",
            report.findings
        );
        assert!(!has(&report, Code::UnusedFile));
    }
}

#[test]
fn text_that_cannot_be_read_stays_in_the_link() {
    let mut work = Work::from_link("shape=1x0&tileLength=64");
    for typed in ["1,000", "1,", "", "8&seed=2"] {
        work.set_half_typed(vec![(Key::Shape.name().into(), typed.into())]);
        let report = run(&work.text());
        assert_eq!(report.status, Status::Invalid, "{typed}");
        assert!(report.findings[0].message.get(Language::English).starts_with("shape"), "{typed}");
    }
    let damaged = Work::from_link("https://example.org/#v=1&shape=4096&tileLenght=64");
    assert_eq!(damaged.text(), "v=1&shape=4096&tileLenght=64");
}

#[test]
fn a_doubtful_spelling_keeps_its_meaning_and_gets_a_note() {
    for (typed, elements) in [("16,384", 16 * 384), ("0x100", 0)] {
        let report = run(&format!("shape={typed}"));
        assert!(report.values.total == elements && has(&report, Code::ReadAs), "{typed}");
    }
    assert!(!has(&run("shape=8,2048"), Code::ReadAs));
}
