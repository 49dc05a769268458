//! The built-in kernels as Ascend C operator projects, from the patterns in `kernels/`.
//!
//! In a pattern, `@NAME@` stands for a value, and a line that ends in `//@flag` or `//@!flag` is kept only with or
//! without that flag.

use alloc::{format, string::String, string::ToString, vec::Vec};

use ascend_device::{Chip, DType};
use ascend_engine::run::Run;
use ascend_lang::SourceFile;
use ascend_reference::Operation;
use ascend_report::Finding;
use ascend_spec::{Group, Kernel, Key, Scenario};

use crate::{pack, settings};

const ADD: [(&str, &str); 3] = [
    ("op_kernel/add_custom.cpp", include_str!("../kernels/add/kernel.cpp")),
    ("op_kernel/add_custom_tiling.h", include_str!("../kernels/add/add_custom_tiling.h")),
    ("op_host/add_custom.cpp", include_str!("../kernels/add/host.cpp")),
];
const SPLIT_M: &str = include_str!("../kernels/matmul/splitm.cpp");
const PLAIN: &str = include_str!("../kernels/matmul/plain.cpp");
const MATMUL: [(&str, &str); 3] = [
    ("op_kernel/core_tile.h", include_str!("../kernels/matmul/core_tile.h")),
    ("op_kernel/matmul_custom_tiling.h", include_str!("../kernels/matmul/matmul_custom_tiling.h")),
    ("op_host/matmul_custom.cpp", include_str!("../kernels/matmul/host.cpp")),
];

fn fill(files: &[(&str, &str)], flags: &[(&str, bool)], values: &[(&str, String)]) -> Vec<SourceFile> {
    let kept = |line: &'_ str| match line.split_once(" //@") {
        Some((code, flag)) => {
            let is_set = flags.contains(&(flag.trim_start_matches('!'), true));
            (is_set != flag.starts_with('!')).then(|| format!("{code}\n"))
        }
        None => Some(format!("{line}\n")),
    };
    let file = |(name, pattern): &(&str, &str)| {
        let text: String = pattern.lines().filter_map(kept).collect();
        let text = values.iter().fold(text, |text, (name, value)| text.replace(&format!("@{name}@"), value));
        SourceFile { name: (*name).into(), text }
    };
    files.iter().map(file).collect()
}

/// As `ge::DataType` names it.
fn type_code(dtype: DType) -> String {
    match dtype {
        DType::Half => "DT_FLOAT16".into(),
        DType::BFloat16 => "DT_BF16".into(),
        _ => format!("DT_{}", dtype.name().to_ascii_uppercase()),
    }
}

/// As `AddConfig` names it.
fn family(chip: &Chip) -> String {
    let name = chip.name.to_ascii_lowercase();
    let families = ["ascend910_93", "ascend950", "ascend310b", "ascend310p"];
    match families.into_iter().find(|family| name.starts_with(family)) {
        Some(family) => family.into(),
        None if chip.arch.is_split() => "ascend910b".into(),
        None => "ascend910".into(),
    }
}

fn add(run: &Run, full: &Scenario) -> Vec<SourceFile> {
    let scenario = &run.scenario;
    let scheme = full.word(Key::Scheme);
    let chip = &run.chip;
    let has_tile_num = scenario.is_set(Key::TileNum);
    let number = |key| full.integer(key).to_string();
    let rule = |key, rule: &str| if scenario.is_set(key) { number(key) } else { rule.into() };
    let blocks = match scheme {
        "balanced" => "std::min<uint64_t>(std::max<uint64_t>(dataBlocks, 1), platform.GetCoreNumAiv())",
        _ => "8",
    };
    let tile = match scheme {
        "even" if has_tile_num => "formerLength / TILE_NUM / BUFFER_NUM",
        "even" => "formerLength",
        _ => "std::min(formerLength, maxTileLength)",
    };
    let mut dtypes = Vec::from([DType::Float, DType::Half]);
    dtypes.extend(Some(run.problem.input).filter(|dtype| !dtypes.contains(dtype)));
    let flags = [
        (scheme, true),
        ("tileNum", has_tile_num),
        ("pad", full.word(Key::Copy) == "pad"),
        ("current", full.word(Key::OffsetStep) == "current"),
    ];
    let values = [
        ("FAMILY", family(&run.chip)),
        ("DEPTH", number(Key::Depth)),
        ("BUFFER_NUM", number(Key::BufferNum)),
        ("TILE_NUM", number(Key::TileNum)),
        ("RESERVED_UB", chip.reported_ub().saturating_sub(chip.usable_ub()).to_string()),
        ("NUM_BLOCKS", rule(Key::NumBlocks, blocks)),
        ("TILE_LENGTH", rule(Key::TileLength, tile)),
        (
            "DTYPES",
            dtypes
                .into_iter()
                .map(|dtype| format!("ge::{}", type_code(dtype)))
                .collect::<Vec<_>>()
                .join(", "),
        ),
    ];
    fill(&ADD, &flags, &values)
}

fn matmul(run: &Run, full: &Scenario) -> Vec<SourceFile> {
    let problem = &run.problem;
    let is_split_m = full.kernel() == Kernel::SplitM;
    let dim = full.given_integer(Key::Dim).map_or("platform.GetCoreNumAic()".into(), |dim| dim.to_string());
    let values = [
        ("FAMILY", family(&run.chip)),
        ("TRANS_A", full.flag(Key::TransA).to_string()),
        ("TRANS_B", full.flag(Key::TransB).to_string()),
        ("SUM", problem.accumulator().cpp_name().into()),
        ("CONFIG", if full.word(Key::Template) == "mdl" { "CFG_MDL" } else { "CFG_NORM" }.into()),
        ("DIM", dim),
        ("DT_IN", type_code(problem.input)),
        ("DT_OUT", type_code(problem.output)),
        ("DT_SUM", type_code(problem.accumulator())),
    ];
    let kernel = ("op_kernel/matmul_custom.cpp", if is_split_m { SPLIT_M } else { PLAIN });
    fill(
        &[&[kernel], &MATMUL[..]].concat(),
        &[("splitm", is_split_m), ("bias", full.flag(Key::IsBias))],
        &values,
    )
}

/// The scenario that runs the same kernel, problem and tiling as source, and that source.
pub(crate) fn as_source(text: &str) -> Result<(Scenario, Vec<SourceFile>), Finding> {
    let given = Scenario::parse(text).map_err(|mut problems| problems.swap_remove(0))?;
    if given.kernel() == Kernel::Source {
        return crate::unpack(given.packed_source()).map(|files| (given, files));
    }
    let run = Run::new(given)?;
    let tiling = run.workload.tiling();
    let mut scenario = Scenario::new(Kernel::Source);
    let full = run.scenario.spelled_out(&tiling);
    let is_shared =
        |key: &Key| matches!(key.field().group, Group::CustomChip | Group::Verification) && full.is_set(*key);
    for key in full.keys().filter(is_shared).chain([Key::Chip]) {
        scenario.edit(key, full.get(key));
    }
    for tensor in run.problem.tensors() {
        scenario
            .set_named(&format!("tensor.{}", tensor.name), &settings::spell(tensor.dtype, &tensor.shape))?;
    }
    let Operation::Matmul(shape) = run.problem.operation else {
        scenario.set_named("expect.z", "x+y")?;
        return Ok((scenario, add(&run, &full)));
    };
    let [a, b] = [shape.trans_a, shape.trans_b].map(|is_turned| if is_turned { ".T" } else { "" });
    scenario
        .set_named("expect.c", &format!("matmul(a{a},b{b}){}", if shape.is_bias { "+bias" } else { "" }))?;
    if shape.is_bias && run.problem.input.is_integer() {
        scenario.set_named("range.bias", "-128:128")?;
    }
    // The tiler's choices hold until the first edit, as in a link.
    for (key, value) in tiling.iter().filter(|(key, _)| *key != Key::Template) {
        let name = format!("tiling.cube.{}", key.name());
        if run.scenario.is_set(*key) {
            scenario.pin_named(name, value.to_string());
        } else {
            scenario.spell_named(name, &value.to_string());
        }
    }
    Ok((scenario, matmul(&run, &full)))
}

/// A scenario with these files, in which what is auto stays as it is.
pub(crate) fn link(scenario: &Scenario, files: &[SourceFile]) -> Result<String, Finding> {
    let mut scenario = scenario.clone();
    scenario.read_packed(&pack(files)?);
    Ok(scenario.to_string())
}

/// The scenario that runs a built-in kernel's scenario from Ascend C source.
///
/// # Errors
/// The scenario cannot be read, or is past a limit.
pub fn edit_as_source(text: &str) -> Result<String, Finding> {
    as_source(text).and_then(|(scenario, files)| link(&scenario, &files))
}
