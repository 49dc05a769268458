//! Operators that are laid out as in Huawei's repositories. `tests/operators` is such a repository.

use std::path::Path;

use ascend_scenario::files::{Files, Role};
use ascend_scenario::source::{self, SourceFile};
use ascend_scenario::view::SourceView;
use ascend_scenario::{Code, Report, Scenario, Status, Verdict};

use super::{faults, finished, link, words};

const SCALE: &str = "math/scale";
const TWICE: &str = "foreach/foreach_twice";

/// The files in one of the repository's folders, named as if they lay in `name`.
fn files_of(folder: &str, name: &str) -> Vec<SourceFile> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/operators").join(folder);
    let mut files = Vec::new();
    for entry in path.read_dir().expect("the folder exists").flatten() {
        let own = entry.file_name().to_string_lossy().into_owned();
        let name = format!("{name}/{own}").trim_start_matches('/').to_owned();
        match std::fs::read_to_string(entry.path()) {
            Ok(text) => files.push(SourceFile { name, text }),
            Err(_) => files.extend(files_of(&format!("{folder}/{own}"), &name)),
        }
    }
    files
}

fn gathered(operator: &str) -> Vec<SourceFile> {
    source::gather(&files_of(".", "")[..], &[operator.into()], &[]).expect("it has source")
}

fn run(files: &[SourceFile], keys: &str) -> (Report, SourceView) {
    let mut scenario = Scenario::parse(&format!("kernel=source&{keys}")).expect("the keys are valid");
    scenario.set_packed_source(&source::pack(files).expect("the source is small"));
    let (session, report) = finished(&scenario.to_string(), &Files::default());
    (report, session.source().expect("it is a source"))
}

#[track_caller]
fn verified(files: &[SourceFile], keys: &str) -> (Report, SourceView) {
    let (report, view) = run(files, keys);
    assert_eq!((report.status, report.values.verdict), (Status::Pass, Verdict::Pass), "{}", words(&report));
    (report, view)
}

fn blocks(view: &SourceView) -> &str {
    &view.form.tiling.iter().find(|field| field.key == "numBlocks").expect("it has blocks").value
}

#[test]
fn a_folder_brings_what_it_needs_of_its_repository_and_nothing_else() {
    let names = |operator| {
        let mut names: Vec<String> = gathered(operator).into_iter().map(|file| file.name).collect();
        names.retain(|name| !name.starts_with(&format!("{operator}/op_host")));
        names.retain(|name| !name.starts_with(&format!("{operator}/op_kernel")));
        names.sort();
        names.join(" ")
    };
    assert_eq!(
        names(SCALE),
        "common/inc/op_host/share.h common/inc/op_kernel/times.h common/src/op_host/share.cpp compile_flags.txt"
    );
    assert_eq!(
        names(TWICE),
        "common/inc/op_kernel/times.h foreach/foreach_utils/op_host/foreach_tiling.cpp \
         foreach/foreach_utils/op_kernel/foreach_list.h"
    );
}

#[test]
fn strategies_are_tried_by_priority_with_what_tiling_parse_found() {
    let files = gathered(SCALE);
    let (_, small) = verified(&files, "chip=910B3&tensor.x=float:256&expect.y=3*x");
    let (_, large) = verified(&files, "chip=910B3&tensor.x=float:1024&arg.factor=0.5&expect.y=x/2");
    let (_, on_a3) = verified(&files, "chip=A3&tensor.x=float:1024&expect.y=3*x");
    assert_eq!([blocks(&small), blocks(&large), blocks(&on_a3)], ["1", "4", "2"]);
}

#[test]
fn an_optional_input_that_nobody_named_is_left_out_if_the_operator_refuses_it() {
    let files = gathered(SCALE);
    let (report, _) = verified(&files, "expect.y=3*x");
    assert!(report.scenario.contains("arg.mask=none"));
    let (report, _) = run(&files, "tensor.mask=bool:64");
    assert!(words(&report).contains("No mask yet."), "{}", words(&report));
}

#[test]
fn a_refusal_quotes_the_log_at_its_line() {
    let (report, _) = run(&gathered(SCALE), "tensor.x=float:3x5");
    assert_eq!(faults(&report), [Code::TilingFailed]);
    let message =
        "“The shape of x cannot be [3, 5]: its size must be a multiple of 64”, and last “Tiling failed.”";
    assert!(words(&report).contains(message), "{}", words(&report));
    let lines: Vec<u32> = report.findings[0].locations.iter().map(|at| at.line).collect();
    assert_eq!(lines, [31, 10]);
}

#[test]
fn a_format_is_chosen_among_those_of_the_definition() {
    let files = gathered(SCALE);
    let keys = "tensor.x=float:2x2x4x4&arg.mask=none&expect.y=3*x";
    assert_eq!(verified(&files, keys).1.host_printed, "[WARNING] x is DT_FLOAT in ND.\n");
    let (_, view) = verified(&files, &format!("{keys}&format.x=NCHW"));
    assert_eq!(view.host_printed, "[WARNING] x is DT_FLOAT in NCHW.\n");
    let (report, _) = run(&files, &format!("{keys}&format.x=NZ"));
    assert!(words(&report).contains("Its formats are: NCHW, ND."), "{}", words(&report));
}

#[test]
fn the_950_has_its_own_types_tiling_and_kernel_with_arguments_from_the_key() {
    let files = gathered(SCALE);
    verified(&files, "chip=950&tensor.x=half:256&expect.y=3*x");
    verified(&files, "chip=950&tensor.x=half:256&arg.factor=9&expect.y=9*x");
    verified(&files, "chip=950&tensor.x=half:256&arg.factor=5&expect.y=-5*x");
    assert_eq!(faults(&run(&files, "chip=950&tensor.x=float:256").0), [Code::InvalidScenario]);
    // 4 is declared, but no kernel is built for it.
    assert_eq!(faults(&run(&files, "chip=950&tensor.x=half:256&arg.factor=4").0), [Code::TilingFailed]);
}

#[test]
fn a_list_has_a_tensor_for_each_key() {
    let files = gathered(TWICE);
    verified(&files, "tensor.x=half:4x32&expect.y=2*x");
    let three = "tensor.x_0=float:4x8&tensor.x_1=float:128&tensor.x_2=float:2x2x16";
    let (_, view) = verified(&files, &format!("{three}&expect.y_0=2*x_0&expect.y_1=2*x_1&expect.y_2=2*x_2"));
    assert_eq!((blocks(&view), view.outputs.len()), ("3", 3));
    let (report, _) = run(&files, &format!("{three}&expect.y_1=3*x_1"));
    assert_eq!(faults(&report), [Code::WrongValues]);
    let (report, _) = run(&files, &format!("{three}&tensor.y=float:32"));
    assert!(words(&report).contains("ForeachTwice has lists of two lengths."), "{}", words(&report));
    let (report, _) = run(&files, "tensor.x_0=float:32&tensor.x_1=half:32");
    assert_eq!(faults(&report), [Code::InvalidScenario]);
    assert!(words(&run(&files, "arg.x=1,2").0).contains("x is a list of tensors"));
}

#[test]
fn the_key_chooses_the_tiling_struct_that_is_registered_for_it() {
    let files = gathered("math/keyed");
    verified(&files, "tensor.y=float:1&arg.is_long=false&expect.y=7");
    verified(&files, "tensor.y=float:1&arg.is_long=true&expect.y=4321");
    verified(&files, "tensor.y=float:1&arg.is_long=false&arg.more=5,5&expect.y=9");
    assert!(words(&run(&files, "").0).contains("no default for: arg.is_long (bool)."));
    assert!(words(&run(&files, "arg.is_long=false").0).contains("infers no shape for y"));
}

#[test]
fn a_dropped_folder_asks_for_those_that_it_lacks() {
    let keys = "tensor.x=float:64&expect.y=2*x";
    let mut dropped = files_of(TWICE, "foreach_twice");
    let ask = |dropped: &[SourceFile]| {
        let (report, view) = run(&source::gather_dropped(dropped).expect("it has source"), keys);
        assert_eq!(report.status, Status::Unsupported, "{}", words(&report));
        view.missing_folders
    };
    assert_eq!(ask(&dropped), ["foreach_utils/", "common/"]);
    dropped.extend(files_of("foreach/foreach_utils", "foreach_utils"));
    assert_eq!(ask(&dropped), ["common/"]);
    dropped.extend(files_of("common", "common"));
    verified(&source::gather_dropped(&dropped).expect("it has source"), keys);
}

#[test]
fn a_comment_changes_nothing() {
    let mut files = gathered(SCALE);
    let comment =
        "// OP_ADD(Other) __global__ int main() <<< gtest aclnn TilingContext MC2 HcclGroup REG_OP\n";
    files.iter_mut().filter(|file| file.name != source::FLAGS_FILE).for_each(|file| file.text += comment);
    verified(&files, "tensor.x=float:256&expect.y=3*x");
}

#[test]
fn the_utilities_answer_as_opbases_do() {
    let (report, view) =
        run(&gathered("math/utilities"), "chip=910B3&arg.sizes=int64:2,1,3&tensor.y=float:64");
    assert_eq!(report.status, Status::Pass, "{}", words(&report));
    let expected = "[2, 4, 3] [2, 4, 1] 2\n4 -3 64 32\n1 0 0\n40 196352 3c00 2.5\nDT_BFLOAT16 30 2\n";
    assert_eq!(view.host_printed, expected);
}

#[test]
fn a_tiling_function_reads_a_small_input_from_its_file() {
    let mut scenario =
        Scenario::parse("kernel=source&tensor.sizes=int32:2&tensor.y=float:64").expect("it is valid");
    scenario.set_packed_source(&source::pack(&gathered("math/utilities")).expect("the source is small"));
    let mut files = Files::default();
    assert_eq!(faults(&finished(&scenario.to_string(), &files).1), [Code::InvalidScenario]);
    files.attach(Role::Input, "sizes", "sizes.bin", [4, 0, 0, 0, 9, 0, 0, 0].into());
    let printed = finished(&scenario.to_string(), &files).0.source().expect("it is a source").host_printed;
    assert!(printed.starts_with("[4, 9] [4, 1] 4\n"), "{printed}");
}

#[test]
fn a_tiling_struct_is_found_behind_a_cast_and_a_pointer_takes_values() {
    let kernel = "struct Plan { int32_t count; float step; };
        struct Kernel {
            __aicore__ void Run(GM_ADDR starts, GM_ADDR y, GM_ADDR tiling) {
                auto plan = reinterpret_cast<__gm__ Plan*>(tiling);
                for (int i = 0; i < plan->count; i++) ((__gm__ float*)y)[i] = ((__gm__ int32_t*)starts)[1] + plan->step;
            }
        };
        __global__ __vector__ void fill(GM_ADDR starts, GM_ADDR y, GM_ADDR tiling) { Kernel().Run(starts, y, tiling); }";
    let keys = "tensor.y=float:16&tiling.count=16&tiling.step=0.5&expect.y=7.5";
    let (_, report) = finished(&link(kernel, &format!("{keys}&arg.starts=int32:1,7")), &Files::default());
    assert_eq!((report.status, report.values.verdict), (Status::Pass, Verdict::Pass), "{}", words(&report));
    let (_, report) = finished(&link(kernel, &format!("{keys}&arg.starts=1,7")), &Files::default());
    assert!(words(&report).contains("needs their type before them"), "{}", words(&report));
}
