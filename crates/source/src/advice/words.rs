//! Puts advice into words, with its places and its gain.

use alloc::{format, string::String, vec::Vec};

use ascend_device::record::{Copies, Line};
use ascend_device::{HardEvent, KernelKind};
use ascend_report::profile::{Advice, AdviceKind};
use ascend_spec::text::{Grouped, Text, text};

use super::changes::{Changes, Survey};
use super::edits;
use super::subject::Subject;
use crate::findings::locate;

/// A bound names no more lines than this.
const MOST_PLACES: usize = 4;

/// Three digits or more.
fn figure(microseconds: f64) -> String {
    let decimals = usize::from(microseconds < 100.0) + usize::from(microseconds < 10.0);
    format!("{microseconds:.decimals$}")
}

fn placed(mut advice: Advice, subject: &Subject, lines: &[Line], gain: f64) -> Advice {
    advice.locations = lines.iter().filter_map(|line| locate(*line, "", &subject.sources)).collect();
    advice.gain_us = (subject.microseconds(gain) * 1000.0 + 0.5) as u64 as f64 / 1000.0;
    advice
}

/// No change saves all of the time.
fn percent(subject: &Subject, gain: f64) -> String {
    let rounded = (100.0 * gain / subject.total() + 0.5) as u32;
    if rounded < 100 { format!("{rounded}") } else { "99+".into() }
}

fn tried(advice: Advice, subject: &Subject, lines: &[Line], cycles: f64) -> Advice {
    let gain = subject.total() - cycles;
    let mut advice = placed(advice, subject, lines, gain);
    let [before, after] = [subject.total(), cycles].map(|it| figure(subject.microseconds(it)));
    let share = percent(subject, gain);
    advice.is_tried = true;
    advice.gain = text!(
        "Tried: {before} → {after} µs (−{share}%), and the checks still pass.",
        "已试运行：{before} → {after} µs（−{share}%），各项检查仍然通过。"
    );
    advice
}

pub(super) fn not_compared(mut advice: Advice) -> Advice {
    advice.gain = advice.gain.then(&Text::new("The values were not compared.", "未比较输出的数值。"));
    advice
}

fn bounded(advice: Advice, subject: &Subject, lines: &[Line], gain: f64) -> Advice {
    let mut advice = placed(advice, subject, &lines[..lines.len().min(MOST_PLACES)], gain);
    let [total, most] = [subject.total(), gain].map(|it| figure(subject.microseconds(it)));
    let share = percent(subject, gain);
    advice.gain = text!(
        "A bound, not a trial: it saves at most {most} of {total} µs ({share}%).",
        "这是上限，未经试运行：{total} µs 中最多可节省 {most} µs（{share}%）。"
    );
    advice
}

/// `a`, `b` and `c`.
fn listed(names: &[String]) -> Text {
    let names: Vec<String> = names.iter().map(|name| format!("`{name}`")).collect();
    let english = match names.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => names.concat(),
    };
    Text::owned(english, names.join("、"))
}

fn single_buffers(survey: &Survey, lines: &[Line]) -> Advice {
    let queues = lines.iter().filter_map(|line| survey.single_buffers.get(line)).flat_map(|it| &it.queues);
    let queues: Vec<String> = queues.cloned().collect();
    let names = listed(&queues);
    let has = match queues.len() {
        1 => Text::new("has one buffer", "只有一块缓冲区"),
        _ => Text::new("have one buffer each", "都只有一块缓冲区"),
    };
    let message = text!(
        "{names} {has}, so each tile waits until the one before it has left.",
        "{names} {has}，每个分块都要等上一个分块用完。"; names, has
    );
    let hint = Text::new(
        "Give `InitBuffer` 2 buffers of the same size; at this shape there is room for them.",
        "请把 `InitBuffer` 的缓冲区个数改为 2，每块大小不变；当前形状下空间足够。",
    );
    Advice::new(AdviceKind::SingleBuffer, message, hint)
}

fn wait_name(&HardEvent(from, to): &HardEvent) -> String {
    match from == to {
        true => format!("PipeBarrier<PIPE_{}>", from.name()),
        false => format!("HardEvent::{}_{}", from.name(), to.name()),
    }
}

fn full_barriers(subject: &Subject, changes: &Changes) -> Advice {
    let first_file = changes.narrowed.keys().next().map(|line| line.file());
    let is_one_file = changes.narrowed.keys().all(|line| Some(line.file()) == first_file);
    let mut hint = Text::default();
    for (line, waits) in &changes.narrowed {
        let number = line.number();
        let place = match subject.file(*line).filter(|_| !is_one_file) {
            Some(file) => Text::owned(format!("{}:{number}", file.name), format!("{}:{number} ", file.name)),
            None => text!("Line {number}", "第 {number} 行"),
        };
        let names = listed(&waits.iter().map(wait_name).collect::<Vec<_>>());
        hint = hint.then(&match waits.is_empty() {
            true => text!("{place} can go.", "{place}可以删去。"; place),
            false => text!("{place} needs only {names}.", "{place}只需 {names}。"; place, names),
        });
    }
    if changes.narrowed.values().flatten().any(|wait| wait.0 != wait.1) {
        hint = hint.then(&Text::new(
            "For an event, call `SetFlag` and then `WaitFlag`.",
            "每个事件依次调用 `SetFlag` 和 `WaitFlag` 即可。",
        ));
    }
    let hint = hint.then(&Text::new(
        "Other shapes may take other paths, so test those again.",
        "其他形状可能走不同的分支，修改后请重新测试。",
    ));
    let message = Text::new(
        "`PipeBarrier<PIPE_ALL>` holds every pipe, also those that could go on.",
        "`PipeBarrier<PIPE_ALL>` 会阻塞所有流水，包括本可以继续工作的流水。",
    );
    Advice::new(AdviceKind::FullBarrier, message, hint)
}

/// For second buffers, narrower waits or both, with which the run takes `cycles`.
pub(super) fn overlap(subject: &Subject, survey: &Survey, changes: &Changes, cycles: f64) -> Advice {
    let buffers = single_buffers(survey, &changes.doubled);
    let barriers = full_barriers(subject, changes);
    let mut advice = if changes.narrowed.is_empty() {
        buffers
    } else if changes.doubled.is_empty() {
        barriers
    } else {
        let message = Text::new(
            "Single buffers and `PipeBarrier<PIPE_ALL>` both keep the pipes from overlapping, so change the two together.",
            "单缓冲和 `PipeBarrier<PIPE_ALL>` 都使各条流水无法并行，两处需要一起修改。",
        );
        Advice::new(AdviceKind::BufferAndBarrier, message, buffers.hint.then(&barriers.hint))
    };
    advice.edits = edits::of(subject, survey, changes);
    let lines: Vec<Line> = changes.doubled.iter().chain(changes.narrowed.keys()).copied().collect();
    tried(advice, subject, &lines, cycles)
}

#[derive(Clone, Copy)]
pub(super) enum ScalarWork {
    Elements,
    Arithmetic,
}

pub(super) fn scalar_loop(subject: &Subject, lines: &[Line], work: ScalarWork, gain: f64) -> Advice {
    let (message, hint) = match work {
        ScalarWork::Elements => (
            Text::new(
                "The scalar unit works through the data one element at a time.",
                "标量单元在逐个元素地处理数据。",
            ),
            Text::new(
                "Copy whole tiles with `DataCopy`, and use vector instructions, which take 256 bytes at a time. `Compare` and `Select` replace a branch, and `Gather` an index.",
                "请用 `DataCopy` 整块搬运，并改用每次处理 256 字节的矢量指令；分支可用 `Compare` 和 `Select` 代替，按下标取数可用 `Gather`。",
            ),
        ),
        ScalarWork::Arithmetic => (
            Text::new(
                "The other pipes wait while the scalar unit computes.",
                "标量单元做计算时，其他流水都在等待。",
            ),
            Text::new(
                "Move what does not change out of the loop, or into the tiling function; compute on data with vector instructions.",
                "请把不变的计算移到循环之外或 Tiling 函数中；对数据的计算请改用矢量指令。",
            ),
        ),
    };
    bounded(Advice::new(AdviceKind::ScalarLoop, message, hint), subject, lines, gain)
}

/// Where the number of blocks is chosen, or else where the kernel asks for its own.
fn block_line(subject: &Subject) -> Vec<Line> {
    let chooses = if subject.is_main { "<<<" } else { "SetBlockDim" };
    let find = |word: &str| {
        subject.sources.iter().enumerate().find_map(|(index, file)| {
            let is_it = |text: &str| text.split("//").next().is_some_and(|code| code.contains(word));
            Line::new(index, file.text.lines().position(is_it)? as u32 + 1)
        })
    };
    [chooses, "GetBlockNum", "GetBlockIdx", "__global__"].into_iter().find_map(find).into_iter().collect()
}

fn few_cores(subject: &Subject, working: u32) -> Text {
    let available = subject.available_blocks();
    let cores = match subject.launch.kind {
        KernelKind::Vector | KernelKind::Mix0To1 => Text::new("vector cores", "Vector 核"),
        KernelKind::Cube | KernelKind::Mix1To0 => Text::new("cube cores", "Cube 核"),
        _ => Text::new("groups of cores", "AI Core"),
    };
    text!(
        "The work is on {working} of the chip's {available} {cores}.",
        "芯片有 {available} 个 {cores}，只有 {working} 个在工作。"; cores
    )
}

pub(super) fn more_blocks(subject: &Subject, working: u32, blocks: u32, cycles: f64) -> Advice {
    let hint = text!(
        "Launch {blocks} blocks. The kernel shares its work out as it is, and its outputs stay the same.",
        "请改为启动 {blocks} 个 Block。核函数无需修改即可分配任务，输出不变。"
    );
    let mut advice = Advice::new(AdviceKind::IdleCores, few_cores(subject, working), hint);
    // A `main` makes its own launch.
    advice.num_blocks = (!subject.is_main).then_some(blocks);
    tried(advice, subject, &block_line(subject), cycles)
}

pub(super) fn idle_cores(subject: &Subject, working: u32, gain: f64) -> Advice {
    let hint = Text::new(
        "Launch more blocks, and see that each takes its own share by `GetBlockIdx()`.",
        "请启动更多的 Block，并确保各自根据 `GetBlockIdx()` 处理自己的那一部分。",
    );
    let advice = Advice::new(AdviceKind::IdleCores, few_cores(subject, working), hint);
    bounded(advice, subject, &block_line(subject), gain)
}

pub(super) fn unaligned_copies(subject: &Subject, lines: &[Line], gain: f64) -> Advice {
    let unit = subject.launcher.chip.rates().line;
    let message = text!(
        "These copies are not aligned in GM, which is read in lines of {unit} bytes.",
        "这些搬运的 GM 地址没有对齐，而 GM 是按 {unit} 字节为单位访问的。"
    );
    let hint = text!(
        "Make each core's share, each tile and the pitch of rows a multiple of {unit} bytes; for shorter rows, of 32.",
        "请让每个核的数据量、每个分块以及行间距都是 {unit} 字节的整数倍；较短的行则取 32 字节的整数倍。"
    );
    bounded(Advice::new(AdviceKind::UnalignedCopies, message, hint), subject, lines, gain)
}

pub(super) fn small_copies(subject: &Subject, lines: &[Line], copies: Copies, gain: f64) -> Advice {
    let count = Grouped(copies.count);
    let bytes = Grouped(copies.bytes / copies.count.max(1));
    let row = Grouped(copies.bytes / copies.rows.max(1));
    let (message, hint) = if copies.rows >= 2 * copies.count {
        (
            text!(
                "These copies move rows of only {row} bytes on average, and each row has a cost of its own.",
                "这些搬运平均每行只有 {row} 字节，而每一行都有固定开销。"
            ),
            Text::new(
                "Cut the tiles so that their rows in GM are 512 bytes or longer.",
                "请调整切分方式，使分块在 GM 中的每一行不少于 512 字节。",
            ),
        )
    } else {
        (
            text!(
                "{count} copies move only {bytes} bytes each on average, so most of their time is latency.",
                "{count} 次搬运平均每次只有 {bytes} 字节，耗时主要花在延迟上。"
            ),
            Text::new(
                "Use larger tiles, or copy several rows in one call. A copy is efficient from about 16 KB.",
                "请增大分块，或一次搬运多行；单次搬运约 16 KB 以上效率较高。",
            ),
        )
    };
    bounded(Advice::new(AdviceKind::SmallCopies, message, hint), subject, lines, gain)
}
