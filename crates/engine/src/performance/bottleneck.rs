//! One sentence on what limits a run, and how far it is from what the chip could do.

use alloc::{format, string::String};

use ascend_device::Pipe;
use ascend_device::record::Estimate;
use ascend_reference::Operation;
use ascend_report::view::PipeTime;
use ascend_spec::text::{Text, text};

use super::groups;
use crate::run::Run;

/// A resource that is in use for this share of the run is its limit.
const SATURATED: f64 = 0.8;

fn percent(share: f64) -> String {
    if share < 0.01 { "<1%".into() } else { format!("{:.0}%", 100.0 * share.min(1.0)) }
}

pub(super) fn sentence(run: &Run, estimate: &Estimate, pipes: &[PipeTime]) -> Text {
    let rates = run.chip.rates();
    let launch = run.workload.launch();
    let total = estimate.cycles;
    let is_matmul = matches!(run.problem.operation, Operation::Matmul(_)) || estimate.cube_cycles > 0.0;
    let gm = estimate.gm_bytes as f64 / rates.gm_bytes_per_cycle / total;
    let l2 = (estimate.gm_bytes + estimate.l2_hit_bytes) as f64 / rates.l2_bytes_per_cycle / total;
    let cube = estimate.cube_cycles / f64::from(run.chip.cube_cores) / total;
    // A kernel that multiplies by hand has no Matmul object to set up, and its scalar unit shows that.
    let scalar =
        pipes.iter().filter(|it| it.pipe == Pipe::S.name()).map(|it| it.ratio * total).fold(0.0, f64::max);
    let setup = if is_matmul && 2.0 * scalar >= rates.matmul_setup { rates.matmul_setup } else { 0.0 };
    let starting = (rates.launch + rates.per_block * f64::from(launch.num_blocks) + setup) / total;
    let busiest = pipes.iter().reduce(|most, pipe| if pipe.ratio > most.ratio { pipe } else { most });
    let used = groups(run);
    let cores = launch.kind.blocks_per_round(&run.chip);

    let limit = match busiest.filter(|_| starting < 0.5) {
        None => {
            let share = percent(starting);
            text!(
                "Starting the kernel is the bottleneck, at {share} of the time",
                "瓶颈是核函数的启动开销，占总耗时的 {share}"
            )
        }
        Some(_) if gm >= SATURATED => Text::new("GM bandwidth is the bottleneck", "瓶颈是 GM 带宽"),
        Some(_) if l2 >= SATURATED => Text::new("L2 bandwidth is the bottleneck", "瓶颈是 L2 带宽"),
        Some(PipeTime { pipe, role, ratio, .. }) => {
            let share = percent(*ratio);
            let few = if 2 * used <= cores {
                text!(" on {used} of {cores} cores", "，且 {cores} 个核只用了 {used} 个")
            } else {
                Text::default()
            };
            if *ratio >= SATURATED {
                text!("{pipe} ({role}) is the bottleneck, busy {share} of the time{few}", "瓶颈是 {pipe}（{role}），占用率 {share}{few}"; role, few)
            } else {
                text!(
                    "The pipes wait for each other, and the busiest, {pipe} ({role}), works {share} of the time{few}",
                    "各条流水在互相等待，最忙的 {pipe}（{role}）占用率也只有 {share}{few}"; role, few
                )
            }
        }
    };
    let start = match (0.25..0.5).contains(&starting).then(|| percent(starting)) {
        Some(share) => {
            text!(" Starting the kernel takes {share} of the time.", "核函数的启动开销占总耗时的 {share}。")
        }
        None => Text::default(),
    };
    let (share, peak) = match cube > if estimate.gm_bytes == 0 { l2 } else { gm } {
        true => (percent(cube), Text::new("the chip's peak rate of multiplication", "芯片矩阵乘峰值算力")),
        false if estimate.gm_bytes == 0 && l2 > 0.0 => {
            (percent(l2), Text::new("the L2 bandwidth that a kernel can attain", "实际可用 L2 带宽"))
        }
        false => (percent(gm), Text::new("the GM bandwidth that a kernel can attain", "实际可用 GM 带宽")),
    };
    text!("{limit}; the run reaches {share} of {peak}.{start}", "{limit}；整体达到{peak}的 {share}。{start}"; limit, peak, start)
}
