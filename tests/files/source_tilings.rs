//! A tiling file becomes a source's own keys.

use ascend_scenario::files::{Export, Manner};
use ascend_scenario::source::{self, SourceFile};
use ascend_scenario::{Scenario, Status, run};

use crate::tilings::{PLATFORM, settings};
use crate::{export, log, notes, report};

const KERNEL: &str = r#"#include "kernel_operator.h"
struct Part { uint32_t length; };
struct Plan { uint32_t count; uint8_t small; float scale; int32_t sizes[2]; Part head; Part tail; uint32_t numBlocks; uint64_t ub_size; };
__global__ __vector__ void show(GM_ADDR x, GM_ADDR y, Plan plan)
{
    AscendC::GlobalTensor<uint32_t> out;
    out.SetGlobalBuffer((__gm__ uint32_t*)y);
    out.SetValue(0, plan.count);
}
"#;

const MAIN: &str = r#"#include "acl/acl.h"
#include "data_utils.h"
#include "tiling/tiling_api.h"
int main()
{
    uint8_t input[64];
    ReadFile("./input/x1_gm.bin", 64, input, 64);
    matmul_tiling::MultiCoreMatmulTiling tiler(*platform_ascendc::PlatformAscendCManager::GetInstance());
    optiling::TCubeTiling tiling;
    return tiler.GetTiling(tiling);
}
"#;

fn link(text: &str, keys: &str) -> String {
    let mut scenario = Scenario::parse(&format!("kernel=source&{keys}")).expect("the keys are valid");
    let file = SourceFile { name: "test.asc".into(), text: text.into() };
    scenario.set_packed_source(&source::pack(&[file]).expect("the source is small"));
    scenario.to_string()
}

/// The keys between `kernel` and `source` after `text` is read.
fn keys(link: &str, text: &str, manner: Manner) -> Result<String, String> {
    let import = settings(link, text, manner)?;
    assert!(import.files.tensors.is_empty());
    let scenario = import.scenario.to_string();
    Ok(scenario.split("&source=").next().unwrap_or_default().replace("v=1&kernel=source&", ""))
}

#[test]
fn fields_are_pinned_under_their_own_names() {
    let text =
        "COUNT = 16,384\nscale = 0.5f\nsizes = {0x10, 2 * 3}\ntail.length = 1K\nblockDim = 2\ncuont = f()";
    assert_eq!(
        keys(&link(KERNEL, ""), &text.replace("blockDim = 2", "SetBlockDim(2)"), Manner::Page).as_deref(),
        Ok("numBlocks=2&tiling.count=16384&tiling.scale=0.5f&tiling.sizes=16,6&tiling.tail.length=1024")
    );
    let said = notes(&settings(&link(KERNEL, ""), text, Manner::Page).expect("it is a tiling"));
    for part in ["Read 5 fields", "sets none: small, head.length", "Not used: “cuont”"] {
        assert!(said.contains(part), "{part}: {said}");
    }
}

#[test]
fn a_field_of_an_array_s_struct_is_found_by_its_index() {
    let kernel = link(&KERNEL.replace("Part head; Part tail;", "Part parts[2];"), "");
    let read = keys(&kernel, "plan->parts[1].length = 8;", Manner::Page);
    assert_eq!(read.as_deref(), Ok("tiling.parts.1.length=8"));
}

#[test]
fn either_the_file_or_the_keys_have_the_last_word() {
    let pinned = link(KERNEL, "numBlocks=3&tiling.count=1&tiling.small=2");
    let read = |manner| keys(&pinned, "count = 7\nscale = 2", manner).expect("it is a tiling");
    assert_eq!(read(Manner::Page), "numBlocks=3&tiling.count=7&tiling.scale=2");
    assert_eq!(read(Manner::Command), "numBlocks=3&tiling.count=1&tiling.scale=2&tiling.small=2");
}

#[test]
fn a_value_that_its_field_cannot_take_is_refused_with_its_line() {
    for (line, cause) in [
        ("small = 300", "line 2: tiling.small is `uint8_t`"),
        ("small = 3 or 4", "line 2: small cannot be"),
        ("small += 1", "line 2: “small” is changed"),
        ("sizes = [1, 2, 3]", "line 2: tiling.sizes takes 1 to 2 values"),
        ("length = 4", "line 2: “length” can be tiling.head.length or tiling.tail.length"),
    ] {
        let read = keys(&link(KERNEL, ""), &format!("count = 1\n{line}\nscale = 1"), Manner::Page);
        assert!(read.as_ref().is_err_and(|it| it.contains(cause)), "{line}: {read:?}");
    }
    assert!(keys(&link(KERNEL, ""), "baseM = 1", Manner::Page).is_err_and(|it| it.contains("no field")));
    assert!(keys(&link("int (", ""), "count = 1", Manner::Page).is_err_and(|it| it.contains("is not read")));
}

#[test]
fn a_platform_file_changes_only_a_source_s_chip() {
    for text in [KERNEL, "int ("] {
        let read = keys(&link(text, "tiling.count=1"), PLATFORM, Manner::Page);
        assert_eq!(read.as_deref(), Ok("chip=Ascend910B3&tiling.count=1"));
    }
    let both = keys(&link(KERNEL, ""), &format!("{PLATFORM}count = 5"), Manner::Page);
    assert_eq!(both.as_deref(), Ok("chip=Ascend910B3&tiling.count=5"));
}

#[test]
fn a_main_takes_a_matmul_s_fields_while_its_inputs_are_missing() {
    let read = keys(&link(MAIN, "entry=main"), &log(), Manner::Page).expect("it is a tiling");
    assert!(read.contains("tiling.baseK=64&") && !read.contains("tiling.M="), "{read}");
    let without_tiler = link(include_str!("../source/double.asc"), "entry=main");
    assert!(keys(&without_tiler, &log(), Manner::Page).is_err_and(|it| it.contains("cannot be pinned")));
}

#[test]
fn a_pasted_tiling_decides_the_verdict_of_its_link() {
    let add = source::edit_as_source("kernel=add").expect("it has a source");
    let import = settings(&add, "tileLength = 40000", Manner::Page).expect("it is a tiling");
    assert_eq!((run(&add).status, run(&import.scenario.to_string()).status), (Status::Pass, Status::Fail));
}

#[test]
fn every_kind_of_field_comes_back_from_an_export() {
    let pins = "numBlocks=1&tensor.x=half:3x5&tensor.y=uint32:1&tiling.count=5&tiling.scale=-1e-7&tiling.sizes=-1,024&tiling.head.length=3\
        &tiling.tail.length=4&tiling.numBlocks=9&tiling.ub_size=18446744073709551615";
    let original = link(KERNEL, pins);
    for what in [Export::TilingCpp, Export::TilingJson] {
        let text = String::from_utf8(export(&original, what).1).expect("it is text");
        let read = report(&settings(&link(KERNEL, ""), &text, Manner::Page).expect("it is a tiling"));
        assert_eq!(read.tiling, run(&original).tiling, "{text}");
        assert!(read.status == Status::Pass && read.scenario.contains("tensor.x=half:3x5&"), "{text}");
    }
}

#[test]
fn a_source_s_keys_take_numbers_and_types_as_people_type_them() {
    let typed = "tensor.x=torch.float16:torch.Size([8, 2048])&range.x=[-2**4, 1e1]&tiling.count=1,024&tiling.sizes=(1e3, 8KB)";
    let plain = "tensor.x=half:8x2048&range.x=-16:10&tiling.count=1024&tiling.sizes=1000,8192";
    let [typed, plain] =
        [typed, plain].map(|keys| run(&link(KERNEL, &format!("numBlocks=1&tensor.y=uint32:1&{keys}"))));
    assert_eq!((typed.status, typed.tiling), (Status::Pass, plain.tiling));
}

#[test]
fn an_export_gives_a_bare_kernel_its_blocks_and_its_tensors() {
    let kernel = "__global__ __aicore__ void bare(GM_ADDR x) {}";
    let export = "// kernel=source chip=Ascend910B1 tensor.x=float:128\nuint32_t numBlocks = 2;";
    for (given, read) in
        [("", "numBlocks=2&tensor.x=float:128"), ("numBlocks=3", "numBlocks=3&tensor.x=float:128")]
    {
        assert_eq!(keys(&link(kernel, given), export, Manner::Command).as_deref(), Ok(read));
    }
}
