//! Files beside the user's own source.

use ascend_scenario::files::Role;
use ascend_scenario::search::{Goal, Search};
use ascend_scenario::source::{self, SourceFile, edit_as_source};
use ascend_scenario::work::{Change, Origin, files_of};
use ascend_scenario::{Code, Language, Scenario, Status};

use crate::{Desk, File, chosen, damaged, has, tensors};

const PROGRAM: &str = include_str!("../source/double.asc");

fn link(text: &str, keys: &str) -> String {
    let mut scenario = Scenario::parse(&format!("kernel=source&{keys}")).expect("the keys are valid");
    let file = SourceFile { name: "test.asc".into(), text: text.into() };
    scenario.set_packed_source(&source::pack(&[file]).expect("the source is small"));
    scenario.to_string()
}

fn add_operator(keys: &str) -> String {
    edit_as_source(keys).expect("Add has a source")
}

fn floats(path: &'static str, factor: f32) -> File {
    (path, (0..64_u8).flat_map(|at| (factor * f32::from(at)).to_le_bytes()).collect())
}

fn search(desk: &Desk, goal: &Goal) -> Vec<Status> {
    let files = files_of(desk.work.attachments(), &|content| desk.store.get(content).cloned());
    Search::with_files(&desk.work.text(), goal, &files).finish().trials.iter().map(|it| it.status).collect()
}

#[test]
fn a_pasted_tiling_becomes_pinned_keys_that_the_searches_read() {
    let mut desk = Desk::new(&add_operator("shape=64"));
    desk.give(vec![("pasted", "tileLength = 40000".into())]);
    assert_eq!(desk.work.scenario().named("tiling.tileLength"), Some("40000"));
    assert_eq!(
        (desk.origin("tiling.tileLength"), desk.work.attachments()),
        (Origin::Read("pasted".into()), &[][..])
    );
    assert_eq!(desk.report().status, Status::Fail);
    assert_eq!(search(&desk, &Goal::Sweep("shape=64..128:64".into())), [Status::Fail; 2]);
    assert!(!search(&desk, &Goal::Chips).contains(&Status::Pass));
}

#[test]
fn a_pasted_platform_file_changes_only_the_chip() {
    let mut desk = Desk::new(&add_operator("shape=64"));
    desk.give(vec![("pasted", "[version]\nSoC_version=Ascend910B3\n[AICoreSpec]\nub_size=196608\n".into())]);
    assert_eq!((desk.work.scenario().chip().name, desk.report().status), ("Ascend910B3", Status::Pass));
}

#[test]
fn a_search_runs_a_program_on_its_files() {
    let mut desk = Desk::new(&link(PROGRAM, ""));
    desk.give(vec![floats("input/input_x.bin", 1.0), floats("output/golden.bin", 3.0)]);
    assert_eq!(search(&desk, &Goal::Sweep("define.STATUS=0..0".into())), [Status::Fail]);
}

#[test]
fn a_program_s_golden_file_beats_a_formula_and_the_run_says_so() {
    let mut desk = Desk::new(&link(PROGRAM, "entry=main&expect.y=2*x"));
    desk.give(vec![floats("input_x.bin", 1.0), floats("golden.bin", 3.0)]);
    let report = desk.report();
    assert_eq!(report.status, Status::Fail);
    let note = report.findings.iter().find(|finding| finding.code == Code::FromFiles).expect("it has files");
    assert!(note.message.get(Language::English).contains("The formula for y is not used"));
}

#[test]
fn each_of_a_program_s_files_has_a_role_or_a_reason() {
    let mut desk = Desk::new(&link(PROGRAM, ""));
    desk.give(vec![
        floats("data.bin", 1.0),
        floats("build/output/golden.bin", 2.0),
        floats("spare.bin", 5.0),
    ]);
    assert!(has(&desk.report(), Code::MissingFile));
    desk.choose("data.bin", chosen(Role::Folder, "input/input_x.bin"));
    assert_eq!(desk.report().status, Status::Pass);
    assert_eq!(desk.left_out(), ["“spare.bin”: main does not read it, and its name is that of no result."]);

    desk.remove("spare.bin");
    desk.give(vec![damaged(floats("output/output.bin", 2.0))]);
    let report = desk.report();
    assert!(has(&report, Code::DeviceMismatch) && report.values.mismatches == 1, "{:?}", report.findings);
    desk.give(vec![floats("output.bin", 2.0)]);
    assert!(desk.report().is_verified());
    assert_eq!(desk.aside(), ["output/output.bin"]);
}

#[test]
fn a_link_with_the_same_file_names_gets_its_sender_s_verdict() {
    let mut desk = Desk::new(&link(PROGRAM, ""));
    desk.give(vec![floats("input_x.bin", 1.0), floats("golden.bin", 2.0)]);
    let theirs =
        link(&PROGRAM.replace("2.0f", "3.0f"), "entry=main&file.input/input_x.bin=float&expect.y=3*x");
    desk.open(&theirs);
    assert!(desk.report().is_verified());
    assert_eq!(desk.aside(), ["input_x.bin", "golden.bin"]);
}

#[test]
fn a_kernel_s_files_are_left_out_when_its_shapes_or_its_names_change() {
    let operator = add_operator("shape=64");
    let mut desk = Desk::new(&operator);
    let files = tensors(
        &format!("seed=9&{operator}"),
        &[("x", "x.bin"), ("y", "second.npy"), ("golden", "golden.bin")],
    );
    desk.give(files);
    desk.choose("second.npy", chosen(Role::Input, "y"));
    assert!(desk.report().is_verified() && desk.left_out().is_empty());

    for tensor in ["x", "y", "z"] {
        desk.set(&format!("tensor.{tensor}"), "float:128");
    }
    assert_eq!((desk.report().status, desk.left_out().len()), (Status::Pass, 3));

    let mut renamed = Desk::new(&operator);
    renamed.give(vec![floats("mine.bin", 1.0)]);
    renamed.choose("mine.bin", chosen(Role::Golden, "sum"));
    assert_eq!(renamed.report().status, Status::Pass);
    assert_eq!(renamed.left_out(), ["“mine.bin”: this kernel has no output “sum”."]);
}

#[test]
fn a_project_s_build_gives_its_macros() {
    let text = format!("constexpr int CASE = SCENARIO_NUM;\n{PROGRAM}");
    let lists = "set(SCENARIO_NUM \"2\" CACHE STRING \"\")\nadd_executable(demo test.asc)\n\
        target_compile_definitions(demo PRIVATE SCENARIO_NUM=${SCENARIO_NUM})\n";
    let mut desk = Desk::new(&link(&text, ""));
    let given = desk.keep(vec![
        ("CMakeLists.txt", lists.into()),
        ("README.md", "# A".into()),
        ("build.log", "done".into()),
    ]);
    desk.change(&Change { given, is_with_source: true, ..Change::default() }).expect("it is a build");
    assert_eq!(desk.work.scenario().named("define.SCENARIO_NUM"), Some("2"));
    assert_eq!(
        (desk.origin("define.SCENARIO_NUM"), desk.work.attachments()),
        (Origin::Read("CMakeLists.txt".into()), &[][..])
    );
}
