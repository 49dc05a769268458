//! The flag or the barrier that orders the two accesses of a race within one core.

use ascend_device::record::{BufferState, Call, Fault, Party, Race, SyncCall, SyncKind};
use ascend_device::{HardEvent, Memory, Pipe};
use ascend_spec::text::{Text, text};

use super::{Advice, Scene, between_cores, line_of};

/// Whether `HardEvent` has a name for it, on every chip that has both pipes (Huawei's `kernel_event.h`).
fn exists(HardEvent(from, to): HardEvent) -> bool {
    use Pipe::{Fix, M, Mte1, Mte2, Mte3, S, V};
    match from {
        S => matches!(to, V | Mte2 | Mte3),
        V => matches!(to, S | Mte1 | Mte2 | Mte3 | M),
        Mte1 => matches!(to, V | Mte2 | Mte3 | M | Fix),
        Mte2 => matches!(to, S | V | Mte1 | Mte3 | M | Fix),
        Mte3 => matches!(to, S | V | Mte1 | Mte2),
        M => matches!(to, S | V | Mte1 | Mte2 | Fix),
        Fix => matches!(to, S | Mte1 | Mte2 | Mte3 | M),
        _ => false,
    }
}

/// `MTE2_V`.
fn name(HardEvent(from, to): HardEvent) -> alloc::string::String {
    [from.name(), "_", to.name()].concat()
}

/// `None` where the fault's own hint fits.
pub(super) fn advise(scene: Scene, race: &Race) -> Option<Advice> {
    let [earlier, later] = &race.parties;
    if earlier.site.instance != later.site.instance {
        return between_cores::advise(scene, race);
    }
    let (mistake, line) = match freed_early(scene, earlier) {
        Some(hint) => return Some(hint.into()),
        None => near_miss(race).unzip(),
    };
    let hint = mistake.unwrap_or_default().then(&remedy(race));
    Some(Advice { hint, line: line.and_then(|call| call.site.line) })
}

/// Both halves of the flag go right before the later access. That also holds in a loop, whose first round would
/// otherwise wait for a flag that nothing has set.
fn remedy(race: &Race) -> Text {
    let [earlier, later] = &race.parties;
    let line = line_of(later.site);
    let pipe = later.pipe.name();
    let event = HardEvent(earlier.pipe, later.pipe);
    if earlier.pipe == later.pipe {
        return text!(
            "Copies on one pipe may overlap. Put `PipeBarrier<PIPE_{pipe}>()` before line {line}, or keep the two apart in memory.",
            "同一条流水上的搬运可能重叠执行。请在第 {line} 行之前插入 `PipeBarrier<PIPE_{pipe}>()`，或避免两者的地址重叠。"
        );
    }
    if !exists(event) {
        let from = earlier.pipe.name();
        return text!(
            "No event leads from {from} to {pipe}. Put `PipeBarrier<PIPE_ALL>()` before line {line}.",
            "没有从 {from} 到 {pipe} 的同步事件。请在第 {line} 行之前插入 `PipeBarrier<PIPE_ALL>()`。"
        );
    }
    let event = name(event);
    let flags = text!(
        "Put `SetFlag<HardEvent::{event}>(id)` and `WaitFlag<HardEvent::{event}>(id)` before line {line}.",
        "请在第 {line} 行之前插入 `SetFlag<HardEvent::{event}>(id)` 和 `WaitFlag<HardEvent::{event}>(id)`。"
    );
    flags.then(&other_way(race))
}

/// A queue orders only the two pipes of its position.
fn other_way(race: &Race) -> Text {
    let [earlier, later] = &race.parties;
    let through = |queue: &str| {
        text!(
            "EnQue and DeQue of a {queue} between the two do the same.",
            "在两者之间调用 {queue} 的 EnQue 和 DeQue，效果相同。"
        )
    };
    let back = |queue: &str| {
        text!(
            "FreeTensor and AllocTensor of a {queue} between the two do the same.",
            "在两者之间调用 {queue} 的 FreeTensor 和 AllocTensor，效果相同。"
        )
    };
    match (earlier.pipe, later.pipe) {
        _ if race.parties.iter().any(|party| party.site.call == Call::Dereference) => Text::new(
            "Or use a tensor's GetValue and SetValue: the compiler synchronises those, but not a plain pointer.",
            "也可以改用 Tensor 的 GetValue、SetValue：编译器只为它们自动同步，不处理裸指针。",
        ),
        _ if race.memory != Some(Memory::Ub) => Text::default(),
        (Pipe::Mte2, Pipe::V) => through("TQue<VECIN>"),
        (Pipe::V, Pipe::Mte3) => through("TQue<VECOUT>"),
        (Pipe::Mte2, Pipe::Mte3) => through("TQueBind<VECIN, VECOUT>"),
        (Pipe::V, Pipe::Mte2) => back("TQue<VECIN>"),
        (Pipe::Mte3, Pipe::V) => back("TQue<VECOUT>"),
        (Pipe::Mte3, Pipe::Mte2) => back("TQueBind<VECIN, VECOUT>"),
        _ => Text::default(),
    }
}

/// The queue would have ordered the two, had the earlier access come before `FreeTensor`.
fn freed_early(scene: Scene, earlier: &Party) -> Option<Text> {
    let queue = scene.diagnostics.iter().find_map(|diagnostic| match &diagnostic.fault {
        Fault::WrongState { queue, state: BufferState::Free }
            if diagnostic.site?.line == earlier.site.line =>
        {
            Some(queue)
        }
        _ => None,
    })?;
    let line = line_of(earlier.site);
    Some(text!(
        "Line {line} uses a tensor of {queue} after its FreeTensor, which lets the queue hand the buffer out again. Move FreeTensor after line {line}.",
        "第 {line} 行在 FreeTensor 之后仍在使用 {queue} 的 Tensor，而此时队列已可以再次分配这块缓冲。请把 FreeTensor 移到第 {line} 行之后。"
    ))
}

/// The call that looks as if it were meant to order the two, and why it does not.
fn near_miss(race: &Race) -> Option<(Text, &SyncCall)> {
    let [earlier, later] = &race.parties;
    let wanted = HardEvent(earlier.pipe, later.pipe);
    let from = earlier.pipe.name();
    let to = later.pipe.name();
    let between = || race.syncs.iter().filter(|call| call.site.step > earlier.site.step);
    let set = |fits: &dyn Fn(HardEvent) -> bool| {
        between().find_map(|call| match call.kind {
            SyncKind::SetFlag(event) if fits(event) => Some((name(event), line_of(call.site), call)),
            _ => None,
        })
    };
    if let Some((event, line, call)) = set(&|event| event == wanted) {
        let why = text!(
            "Line {line} sets {event}, but nothing has waited for that flag yet.",
            "第 {line} 行置位了 {event}，但此时还没有等待该标志。"
        );
        return Some((why, call));
    }
    if let Some(call) = between().find(|call| call.kind == SyncKind::WaitFlag(wanted)) {
        let line = line_of(call.site);
        let first = line_of(earlier.site);
        let why = text!(
            "The flag that line {line} waits for was set before line {first}, and so does not stand for it.",
            "第 {line} 行等待的标志在第 {first} 行之前就已置位，因此不能代表该行已经完成。"
        );
        return Some((why, call));
    }
    if let Some((event, line, call)) = set(&|event| event == HardEvent(later.pipe, earlier.pipe)) {
        let why = text!(
            "{event} in line {line} runs the other way: an event names the pipe that goes first, and then the one that waits.",
            "第 {line} 行的 {event} 方向相反：事件名中，前面是先执行的流水，后面是等待的流水。"
        );
        return Some((why, call));
    }
    if let Some((event, line, call)) = set(&|event| event.1 == later.pipe) {
        let why = text!(
            "{event} in line {line} makes {to} wait, but not for {from}.",
            "第 {line} 行的 {event} 虽然让 {to} 等待，但等的不是 {from}。"
        );
        return Some((why, call));
    }
    if let Some((event, line, call)) = set(&|event| event.0 == earlier.pipe) {
        let why = text!(
            "{event} in line {line} waits for {from}, but does not hold {to}.",
            "第 {line} 行的 {event} 虽然等待 {from}，但不会阻塞 {to}。"
        );
        return Some((why, call));
    }
    between().find_map(|call| {
        let SyncKind::Barrier(pipe) = call.kind else { return None };
        let pipe = pipe.name();
        let line = line_of(call.site);
        let why = text!(
            "The barrier in line {line} orders only {pipe} with itself.",
            "第 {line} 行的 PipeBarrier 只保证 {pipe} 流水内部的顺序。"
        );
        Some((why, call))
    })
}
