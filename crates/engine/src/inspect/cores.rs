//! The core table: the variables that people printf.

use alloc::{format, string::String, string::ToString, vec, vec::Vec};
use core::ops::Range;

use ascend_device::record::{Instance, Role};
use ascend_device::{Chip, Launch};
use ascend_report::view::{CoreRow, CoreTable};
use ascend_spec::Kernel;
use ascend_spec::text::{Grouped, Text, plural, text};

use crate::run::Run;

const MAX_BLOCKS_LISTED: usize = 1000;

/// The kernel's kind and how its blocks fall on the chip.
pub(super) fn summary(launch: &Launch, chip: &Chip) -> Text {
    let blocks = Grouped(launch.num_blocks.into());
    let at_once = launch.kind.blocks_per_round(chip);
    let (kind, unit) = match launch.kind.roles(chip) {
        [Role::Coupled] => (
            Text::new("Each block is one AI Core.", "每个 Block 是一个 AI Core。"),
            Text::new("AI Cores", "个 AI Core"),
        ),
        [Role::Vector(_)] => (
            Text::new(
                "A vector kernel: each block is one vector core.",
                "Vector 核函数：每个 Block 是一个 Vector 核。",
            ),
            Text::new("vector cores", "个 Vector 核"),
        ),
        [Role::Cube] => (
            Text::new(
                "A cube kernel: each block is one cube core.",
                "Cube 核函数：每个 Block 是一个 Cube 核。",
            ),
            Text::new("cube cores", "个 Cube 核"),
        ),
        _ => (
            Text::new(
                "A mix kernel: each block is a group of one cube core and its vector cores.",
                "Mix 核函数：每个 Block 是一组核，含一个 Cube 核及其 Vector 核。",
            ),
            Text::new("groups", "组核"),
        ),
    };
    let rounds = launch.num_blocks.div_ceil(at_once.max(1));
    let s = plural(blocks.0);
    let fit = if rounds > 1 && launch.check(chip).is_none() {
        text!(
            "{blocks} blocks on the chip's {at_once} {unit} run in {rounds} rounds.",
            "芯片有 {at_once} {unit}，{blocks} 个 Block 分 {rounds} 轮执行。"; unit
        )
    } else {
        text!("{blocks} block{s} for the chip's {at_once} {unit}.", "芯片有 {at_once} {unit}，启动 {blocks} 个 Block。{s}"; unit, s)
    };
    kind.then(&fit)
}

pub(crate) fn table(run: &Run, blocks: &Range<u32>) -> CoreTable {
    let roles = run.workload.launch().kind.roles(&run.chip);
    let blocks =
        (blocks.start..blocks.end.min(run.workload.launch().num_blocks).min(1 << 16)).take(MAX_BLOCKS_LISTED);
    let rows = blocks.flat_map(|block| (0..roles.len()).map(move |member| (block, member))).map(
        |(block, member)| CoreRow {
            block,
            cells: variables(run, block, member).into_iter().map(|(_, value)| value).collect(),
        },
    );
    CoreTable {
        columns: variables(run, 0, 0).into_iter().map(|(name, _)| name).collect(),
        rows: rows.collect(),
    }
}

/// One row of the table, each cell with its column's name.
fn variables(run: &Run, block: u32, member: usize) -> Vec<(Text, String)> {
    let launch = run.workload.launch();
    let roles = launch.kind.roles(&run.chip);
    let instance = Instance { block, role: roles[member] };
    let (core, round) = launch.placement(&run.chip, instance);
    let (kind, sub_block) = match instance.role {
        Role::Cube => ("AIC", "0".into()),
        Role::Vector(sub_block) => ("AIV", sub_block.to_string()),
        Role::Coupled => ("AI Core", "–".into()),
    };
    let summary =
        run.outcome.as_ref().and_then(|outcome| outcome.summaries.get(block as usize * roles.len() + member));
    // A block that a sample has left out has made no call.
    let summary = summary.filter(|summary| summary.calls > 0);
    let mut variables = vec![
        (Text::code("block_idx"), block.to_string()),
        (Text::code("GetBlockIdx"), launch.get_block_idx(instance).to_string()),
        (Text::code("GetSubBlockIdx"), sub_block),
        (Text::new("physical core", "物理核"), format!("{kind} {core}")),
        (Text::new("round", "轮次"), round.to_string()),
    ];
    variables.extend(run.workload.core_variables(instance));
    // A source kernel can write tensors of several types.
    let (name, size) = match run.scenario.kernel() {
        Kernel::Source => (Text::new("bytes written", "写入字节数"), 1),
        _ => (Text::new("elements written", "写入元素数"), run.problem.output.size()),
    };
    variables
        .push((name, summary.map_or("–".into(), |summary| (summary.gm_bytes_written / size).to_string())));
    variables
}
