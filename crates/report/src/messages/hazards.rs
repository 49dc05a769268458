//! Faults that a serial run hides: races, never-written bytes and flags.

use ascend_device::record::{AccessKind, FlagFault, Line, Origin, Party, Race, Use};
use ascend_device::{HardEvent, Pipe};
use ascend_finding::text::{Grouped, Text, plural, text};
use ascend_finding::{Code, Finding};

use super::{event_name, place};

/// `DataCopy on MTE2 writes`.
pub(super) fn action(party: &Party) -> Text {
    let call = party.site.call.name();
    let pipe = party.pipe.name();
    let verb = match party.kind {
        AccessKind::Read => Text::new("reads", "读取"),
        AccessKind::Write => Text::new("writes", "写入"),
        AccessKind::AtomicAdd => Text::new("adds to", "原子累加"),
    };
    text!("{call} on {pipe} {verb}", "{pipe} 上的 {call} {verb}"; verb)
}

/// `12 elements, z[100, 112)` or `512 B of inQueueX`.
pub(super) fn contested(race: &Race) -> Text {
    let tensor = &race.tensor;
    let bytes = &race.bytes;
    let Some(size) = race.element_size else {
        let count = Grouped(bytes.end - bytes.start);
        return text!("{count} B of {tensor}", "{tensor} 中的 {count} B");
    };
    let first = bytes.start / size;
    let past = bytes.end.div_ceil(size);
    let count = Grouped(past - first);
    let s = plural(past - first);
    text!("{count} element{s}, {tensor}[{first}, {past})", "{tensor}[{first}, {past}) 这 {count} 个元素{s}"; s)
}

pub(super) fn pipe_race(race: &Race) -> Finding {
    let [earlier, later] = &race.parties;
    let first = action(earlier);
    let second = action(later);
    let what = contested(race);
    let before = place(&earlier.site);
    let second = match later.site.line.map(Line::number) {
        Some(line) => text!("In line {line}, {second}", "第 {line} 行，{second}"; second),
        None => second,
    };
    let from = earlier.pipe.name();
    let to = later.pipe.name();
    let call = earlier.site.step + 1;
    let message = text!(
        "{second} {what}, with nothing to make it wait until {first} them ({before}, call {call}).",
        "{second} {what} 时，没有任何同步保证 {first}（{before}，第 {call} 次调用）已经完成。"; first, second, what, before
    );
    let hint = if from == to {
        text!(
            "Keep the two copies apart in memory, or put PipeBarrier<PIPE_{to}> between them.",
            "请避免两次搬运的地址重叠，或在它们之间插入 PipeBarrier<PIPE_{to}>。"
        )
    } else {
        text!(
            "Pass the tensor through a queue between the two, or use SetFlag and WaitFlag on {from}_{to}.",
            "请在两者之间通过队列传递该张量，或使用 {from}_{to} 事件的 SetFlag 与 WaitFlag。"
        )
    };
    Finding::new(Code::PipeRace, message, hint)
}

pub(super) fn core_overlap(race: &Race) -> Finding {
    let [(a, first), (b, second)] = race.parties.each_ref().map(|party| (place(&party.site), action(party)));
    let what = contested(race);
    let message = text!(
        "Two cores touch {what}, in no fixed order: {first} them in {a}, and {second} them in {b}.",
        "两个核无序地访问 {what}：一处是 {first}（{a}），另一处是 {second}（{b}）。"; what, a, first, b, second
    );
    let tensor = &race.tensor;
    let twice = Grouped(race.written_twice);
    let total = match race.written_twice {
        0 | 1 => Text::default(),
        _ => text!(
            "In all, {twice} elements of {tensor} are written twice.",
            "{tensor} 中共有 {twice} 个元素被重复写入。"
        ),
    };
    let hint = if race.parties.iter().any(|party| party.is_cached() && party.kind == AccessKind::Write) {
        Text::new(
            "A scalar store writes back its whole 64-byte cache line. Give each core a line of its own, or write with DataCopyPad.",
            "标量写入会写回整条 64 字节的 Cache Line。请让每个核独占一条，或改用 DataCopyPad 写出。",
        )
    } else {
        Text::new(
            "Give each core its own elements and copy exactly those, or put SyncAll between the two.",
            "请让每个核只访问属于自己的元素，或在两次访问之间插入 SyncAll。",
        )
    };
    let mut finding = Finding::new(Code::CoreOverlap, message.then(&total), hint);
    let is_output = race.parties.iter().all(|party| party.kind != AccessKind::Read);
    finding.element = race.element_size.filter(|_| is_output).map(|size| race.bytes.start / size);
    finding
}

pub(super) fn uninitialized(origin: &Origin, reaches: &Use) -> Finding {
    let source = match origin {
        Origin::Tensor(name) | Origin::Uncleared { tensor: name, .. } => {
            text!("a part of {name} that nothing had written", "{name} 中从未写入的部分")
        }
        Origin::PaddedRow { tensor, row, element } => text!(
            "a part of {tensor} that nothing had written: UB pads each row to 32 bytes, so row {row} sits at element {element}",
            "{tensor} 中从未写入的部分：UB 中每行都补齐到 32 字节，因此第 {row} 行从第 {element} 个元素开始"
        ),
        Origin::PastEnd(name) => text!("past the end of {name}", "{name} 末尾之外"),
        Origin::SomeBits(_, origin) => return uninitialized(origin, reaches),
        // No built-in kernel calls the library, and its names would weigh on the page's first load.
        Origin::Scratch { .. } | Origin::Cube(_) | Origin::Matmul { .. } if cfg!(not(feature = "source")) => {
            Text::default()
        }
        Origin::Matmul { memory, line } => {
            super::matmul::overwritten(memory.name(), line.map_or(0, Line::number))
        }
        Origin::Cube(origin) => super::cube::source(origin),
        Origin::Scratch { op, line } => {
            let call = op.api_name();
            let line = line.map_or(0, Line::number);
            text!(
                "what {call} in line {line} has overwritten as its scratch",
                "第 {line} 行的 {call} 用作临时空间而覆盖的区域"
            )
        }
        Origin::Staging => Text::new(
            "the area of SetWorkspace, which Matmul has overwritten",
            "已被 Matmul 覆盖的 SetWorkspace 区域",
        ),
        Origin::Padding => Text::new("padding that holds no set value", "内容不确定的填充区"),
    };
    let message = match reaches {
        Use::Output { tensor, first, count } => {
            let count = Grouped(*count);
            text!(
                "Never-written bytes reach {count} of the elements of {tensor}, starting at {tensor}[{first}]. They come from {source}.",
                "未初始化的数据进入了 {tensor} 的 {count} 个元素，第一个是 {tensor}[{first}]。它们来自 {source}。"; source
            )
        }
        Use::Branch => {
            text!("A branch depends on bytes from {source}.", "分支条件依赖于来自 {source}的数据。"; source)
        }
        Use::Address => {
            text!("An address or a length depends on bytes from {source}.", "地址或长度依赖于来自 {source}的数据。"; source)
        }
    };
    let hint = if let (true, Origin::Cube(origin)) = (cfg!(feature = "source"), origin) {
        super::cube::remedy(origin)
    } else if cfg!(feature = "source") && matches!(origin, Origin::Matmul { .. }) {
        super::matmul::keep_clear()
    } else if cfg!(feature = "source") && matches!(origin, Origin::Scratch { .. }) {
        Text::new(
            "Keep what is needed later out of a call's temporary buffer, a source that it may reuse, the free end of UB and its reserved part.",
            "之后还要用的数据，不要放在接口的临时缓冲、允许复用的源操作数、UB 末尾的空闲空间或预留区中。",
        )
    } else {
        Text::new(
            "Write every element before it is used. In UB each row of a padded copy takes whole 32-byte blocks, so count that padding too.",
            "请先写入再使用。注意在 UB 中，DataCopyPad 的每一行都会补齐到 32 字节，计算长度时要算上这些填充。",
        )
    };
    let mut finding = Finding::new(Code::UninitializedRead, message, hint);
    if let Use::Output { first, count, .. } = reaches {
        finding.element = Some(*first);
        finding.count = *count;
    }
    finding
}

pub(super) fn needs_values() -> Finding {
    Finding::new(
        Code::NotModelled,
        Text::new(
            "A branch or an address depends on tensor data, and this run has none.",
            "分支或地址依赖张量数据，而本次运行没有计算数值。",
        ),
        Text::new("Use values=on.", "请使用 values=on。"),
    )
}

pub(super) fn flag(event: HardEvent, id: u8, fault: FlagFault) -> Finding {
    let flag = alloc::format!("<{}>({id})", event_name(event));
    let pair = Text::new(
        "Pair each SetFlag with one later WaitFlag of the same event and id.",
        "每个 SetFlag 之后都应有且只有一个事件和 ID 相同的 WaitFlag。",
    );
    let (code, message, hint) = match fault {
        FlagFault::NoSuchId(ids) => (
            Code::QueueMisuse,
            text!(
                "The flag {flag} does not exist: this chip has {ids} event ids, from 0 on.",
                "同步标志 {flag} 不存在：该芯片只有 {ids} 个事件 ID，从 0 开始编号。"
            ),
            Text::new(
                "Take the id from AllocEventID or FetchEventID, and leave some free: each queued or freed buffer holds one, as does each AllocEventID until ReleaseEventID.",
                "请通过 AllocEventID 或 FetchEventID 获取 ID，并留出余量：每块已入队或已释放的缓冲都会占用一个，AllocEventID 取得的 ID 在 ReleaseEventID 之前也一直被占用。",
            ),
        ),
        FlagFault::SetTwice => (
            Code::QueueMisuse,
            text!(
                "SetFlag{flag} is called twice with no WaitFlag between.",
                "连续两次调用 SetFlag{flag}，中间没有 WaitFlag。"
            ),
            pair,
        ),
        FlagFault::NeverSet => (
            Code::Deadlock,
            text!(
                "WaitFlag{flag} waits for a flag that nothing can raise.",
                "WaitFlag{flag} 等待的标志永远不会被置位。"
            ),
            pair,
        ),
        FlagFault::SetAfterItsWait => (
            Code::NotModelled,
            text!(
                "SetFlag{flag} comes after its WaitFlag. A chip allows that, but the simulator does not model it.",
                "SetFlag{flag} 出现在对应的 WaitFlag 之后。芯片允许这样写，但仿真器尚未建模。"
            ),
            pair,
        ),
        FlagFault::LeftRaised => (
            Code::LeftoverState,
            text!("Nothing waits for SetFlag{flag}.", "SetFlag{flag} 没有对应的 WaitFlag。"),
            pair,
        ),
    };
    Finding::new(code, message, hint)
}

pub(super) fn scalar_barrier() -> Finding {
    let pipe = Pipe::S.name();
    Finding::new(
        Code::QueueMisuse,
        text!("PipeBarrier does not take PIPE_{pipe}.", "PipeBarrier 不接受 PIPE_{pipe}。"),
        Text::new(
            "Remove it: the hardware keeps scalar code in order.",
            "请删去它：标量指令的顺序由硬件保证。",
        ),
    )
}

pub(super) fn atomic_left_on() -> Finding {
    Finding::new(
        Code::LeftoverState,
        Text::new(
            "The kernel ends with SetAtomicAdd still in force.",
            "核函数结束时 SetAtomicAdd 仍然生效。",
        ),
        Text::new(
            "Call DisableDmaAtomic after the last copy that adds.",
            "请在最后一次累加搬运之后调用 DisableDmaAtomic。",
        ),
    )
}
