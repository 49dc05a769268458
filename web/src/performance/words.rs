//! Pipes, lanes and bars in words.

use ascend_report::view::{Bar, Performance, WaitedFor};
use ascend_spec::Grouped;

use crate::figures::{duration, size};
use crate::i18n::{pick, tr};

/// What a pipe does, short enough for the timeline's margin.
pub fn verb(pipe: &str) -> &'static str {
    match pipe {
        "S" => pick("scalar", "标量"),
        "MTE2" => pick("copy in", "搬入"),
        "MTE1" => pick("L1 → L0", "L1 → L0"),
        "V" => pick("compute", "矢量计算"),
        "M" => pick("multiply", "矩阵乘"),
        "MTE3" | "FIX" => pick("copy out", "搬出"),
        _ => "",
    }
}

/// Whether a group is more than one physical core.
pub fn is_mixed(performance: &Performance) -> bool {
    performance.lanes.windows(2).any(|pair| (&pair[0].core, pair[0].index) != (&pair[1].core, pair[1].index))
}

/// The physical core of a lane, such as `AIV 3`, and its pipe.
pub fn lane_name(performance: &Performance, lane: u32) -> (String, &str) {
    let count = performance.lanes.len().max(1) as u32;
    let Some(about) = performance.lanes.get((lane % count) as usize) else { return Default::default() };
    (format!("{} {}", about.core, lane / count * about.per_group + about.index), &about.pipe)
}

/// What held a bar up, before it started and while it ran.
pub fn delays(performance: &Performance, bar: &Bar) -> String {
    let waited = duration(bar.waited_us.into());
    let mut words = match bar.waited_for {
        WaitedFor::Nothing => pick("Did not wait.", "无需等待。").into(),
        WaitedFor::Launch => tr!("Waited {waited} for the launch.", "等待核函数启动 {waited}。"),
        WaitedFor::Barrier => {
            tr!("Waited {waited} for the other cores, in SyncAll.", "在 SyncAll 中等待其他核 {waited}。")
        }
        WaitedFor::Lane(index) => {
            let first = bar.lane - bar.lane % performance.lanes.len().max(1) as u32;
            let (core, pipe) = lane_name(performance, first + u32::from(index));
            let name = if is_mixed(performance) { format!("{core} {pipe}") } else { pipe.into() };
            let verb = verb(pipe);
            match pipe {
                "S" => tr!("Waited {waited} for {name} to issue it.", "等待 {name} 发射该指令 {waited}。"),
                _ => tr!("Waited {waited} for {name} ({verb}).", "等待 {name}（{verb}）{waited}。"),
            }
        }
    };
    if bar.contended_us >= 0.0005 {
        let longer = duration(bar.contended_us.into());
        words += &tr!(
            " Took {longer} longer because other cores were using GM or L2.",
            "因其他核占用 GM 或 L2 带宽，多用了 {longer}。"
        );
    }
    words
}

/// A bar's title, its figures and its delays.
pub fn describe(performance: &Performance, bar: &Bar, call: &str) -> [String; 3] {
    let ((core, pipe), block) = (lane_name(performance, bar.lane), bar.block);
    let start = bar.start;
    let length = duration(bar.end - bar.start);
    let place = match bar.tile {
        Some(tile) if performance.lanes.iter().any(|lane| lane.pipe == "M") => {
            tr!("block {block}, base block {tile}", "block {block}，基本块 {tile}")
        }
        Some(tile) => tr!("block {block}, tile {tile}", "block {block}，Tiling 块 {tile}"),
        None => format!("block {block}"),
    };
    let time = tr!("{length} from {start:.3} µs", "自 {start:.3} µs 起，用时 {length}");
    if bar.count > 1 {
        let count = Grouped(bar.count.into());
        let busy = bar.density * 100.0;
        return [
            tr!("{count} instructions on {core} {pipe}", "{core} {pipe} 上的 {count} 条指令"),
            tr!("{time} · {busy:.0}% busy", "{time} · 忙碌 {busy:.0}%"),
            tr!("The first is {call}, of {place}.", "第一条是 {call}，属于 {place}。"),
        ];
    }
    let bytes = if bar.bytes > 0 { format!(" · {}", size(bar.bytes.into())) } else { String::new() };
    [
        tr!("{call} on {core} {pipe}", "{core} {pipe} 上的 {call}"),
        format!("{place} · {time}{bytes}"),
        delays(performance, bar),
    ]
}
