//! Calls in the wrong order, and cores that wait for ever.

use ascend_device::record::{BufferState, Instance, Name, QueueFault, Site, Wait};
use ascend_finding::text::{Text, text};
use ascend_finding::{Code, Finding};

use super::{core, event_name, place};
use crate::wording::list;

pub(super) const FEWER_BUFFERS: Text = Text::new(
    "Use fewer buffers: two for each queue are enough for double buffering. FreeAllEvent gives back the ids of a queue that is done.",
    "请减少缓冲个数：每个队列两块即可实现 DoubleBuffer。用完的队列可用 FreeAllEvent 归还其事件 ID。",
);

pub(super) const SAME_CALLS: Text = Text::new(
    "Every core that takes part must make the same synchronising calls, equally often.",
    "参与同步的每个核都必须以相同的次数调用同步接口。",
);

pub(super) fn misuse(call: &'static str, queue: &str, fault: &QueueFault) -> Finding {
    let in_order = Text::new(
        "Each tensor goes once through AllocTensor, EnQue, DeQue and FreeTensor of one queue, in that order.",
        "每个张量应在同一个队列上依次经过 AllocTensor、EnQue、DeQue、FreeTensor 各一次。",
    );
    let (message, hint) = match fault {
        QueueFault::ZeroLength => (
            text!(
                "{call} takes a buffer of {queue}, to which InitBuffer has given 0 bytes.",
                "{call} 从 {queue} 取缓冲，而 InitBuffer 为它申请的长度为 0。"
            ),
            Text::new("Let a core that has no elements return first.", "没有分到元素的核应提前返回。"),
        ),
        QueueFault::BufferCount { count } => (
            text!(
                "InitBuffer gives {queue} {count} buffers; it takes from 1 to 64.",
                "InitBuffer 为 {queue} 申请了 {count} 块缓冲，而取值范围是 1 到 64。"
            ),
            Text::new("Use 1, or 2 for double buffering.", "请取 1，或取 2 开启 DoubleBuffer。"),
        ),
        QueueFault::TooManyInKernel { count } => (
            text!(
                "With {queue} the kernel has {count} buffers; the limit is 64.",
                "加上 {queue} 后核函数共有 {count} 块缓冲，上限为 64。"
            ),
            FEWER_BUFFERS,
        ),
        QueueFault::NoEventId { event, ids, position, count } => {
            let event = event_name(*event);
            let position = position.name();
            let message = text!(
                "{call} on {queue} needs an event id for {event}, and all {ids} are taken. The {position} queues have {count} buffers together.",
                "{queue} 的 {call} 需要一个 {event} 事件 ID，但 {ids} 个已全部被占用。{position} 队列共有 {count} 块缓冲。"
            );
            (message, FEWER_BUFFERS)
        }
        _ if cfg!(not(feature = "source")) => return super::unworded(call),
        QueueFault::SecondOwner => (
            text!(
                "A second {queue} is created while the first is alive.",
                "第一个 {queue} 还未销毁，又创建了第二个。"
            ),
            text!("Create one {queue} and pass it by pointer.", "只创建一个 {queue}，并通过指针传递。"),
        ),
        QueueFault::StaticBesidePipe => (
            text!(
                "With {queue}, a static tensor and a TPipe buffer lie on the same bytes. The two kinds know nothing of each other.",
                "加上 {queue} 后，静态 Tensor 与 TPipe 缓冲的地址发生了重叠，而两者互不感知。"
            ),
            Text::new(
                "Use one way of placing buffers for the whole kernel.",
                "整个核函数请只用一种方式分配缓冲。",
            ),
        ),
        QueueFault::InitialisedTwice => (
            text!("InitBuffer is called twice on {queue}.", "对 {queue} 调用了两次 InitBuffer。"),
            Text::new("Call it once, before the loop.", "请在循环之前只调用一次。"),
        ),
        QueueFault::NotInitialised => (
            text!("{call} on {queue}, which has no buffers.", "{queue} 还没有缓冲，就对它调用了 {call}。"),
            text!("Call InitBuffer on {queue} first.", "请先对 {queue} 调用 InitBuffer。"),
        ),
        QueueFault::FlagInUse { event, id, raised_at } => {
            let event = event_name(*event);
            let raised_at = place(raised_at);
            let message = text!(
                "{call} on {queue} takes id {id} of {event}, whose flag SetFlag has already raised ({raised_at}).",
                "{queue} 的 {call} 取用了 {event} 的 ID {id}，而该标志已被 SetFlag 置位（{raised_at}）。"; raised_at
            );
            let hint = Text::new(
                "Reserve the id with AllocEventID. FetchEventID and a fixed number reserve nothing.",
                "请用 AllocEventID 占用该 ID；FetchEventID 和写死的编号都不会占用。",
            );
            (message, hint)
        }
        QueueFault::NoFreeBuffer { holders } => {
            let holders = list(holders.iter().map(place));
            (
                text!(
                    "AllocTensor finds no free buffer in {queue}. They are still held since: {holders}.",
                    "AllocTensor 在 {queue} 中找不到空闲缓冲。它们自以下位置申请后一直未释放：{holders}。"; holders
                ),
                Text::new(
                    "Call FreeTensor after the last use of each tensor.",
                    "请在每个张量最后一次使用之后调用 FreeTensor。",
                ),
            )
        }
        QueueFault::Full { depth } => (
            text!(
                "EnQue on {queue}, which already holds its depth of {depth}.",
                "{queue} 中的张量数已达到深度 {depth}，又调用了 EnQue。"
            ),
            Text::new("Call DeQue first, or declare a deeper queue.", "请先 DeQue，或增大队列深度。"),
        ),
        QueueFault::Empty => (
            text!(
                "DeQue on {queue}, which is empty. DeQue does not wait for a later EnQue.",
                "{queue} 为空时调用了 DeQue。DeQue 不会等待之后的 EnQue。"
            ),
            in_order,
        ),
        QueueFault::ForeignTensor => (
            text!(
                "{call} on {queue} is given a tensor that came from elsewhere.",
                "传给 {queue} 的 {call} 的张量不属于该队列。"
            ),
            in_order,
        ),
        QueueFault::AlreadyQueued => (
            text!(
                "EnQue on {queue} is given a tensor that is already queued.",
                "传给 {queue} 的 EnQue 的张量已在队列中。"
            ),
            in_order,
        ),
        QueueFault::AlreadyFree => (
            text!(
                "{call} on {queue} is given a tensor that has been freed.",
                "传给 {queue} 的 {call} 的张量已经释放。"
            ),
            in_order,
        ),
    };
    let mut finding = Finding::new(Code::QueueMisuse, message, hint);
    finding.on_chip = Some(match fault {
        QueueFault::NoFreeBuffer { .. } => Text::new(
            "AllocTensor loops for ever. CPU debug aborts.",
            "AllocTensor 会陷入死循环；CPU 域调试会直接中止。",
        ),
        QueueFault::FlagInUse { .. } => Text::new(
            "Raising a raised flag is undefined, and cores have timed out on it.",
            "重复置位同一标志是未定义行为，曾导致核函数超时。",
        ),
        QueueFault::NoEventId { .. } => Text::new(
            "The kernel hangs when the ids run out. CPU debug aborts.",
            "事件 ID 耗尽时核函数卡死；CPU 域调试会直接中止。",
        ),
        QueueFault::SecondOwner | QueueFault::StaticBesidePipe => return finding,
        _ => Text::new(
            "A release build does not check it, and goes on with a wrong buffer. CPU debug aborts.",
            "上板运行时不检查，会带着错误的缓冲继续执行；CPU 域调试会直接中止。",
        ),
    });
    finding
}

pub(super) fn leak(held: &[(Name, Site)]) -> Finding {
    let holders = list(held.iter().take(4).map(|(queue, site)| {
        let place = place(site);
        text!("one of {queue}, taken in {place}", "{queue} 的一块，申请于{place}"; place)
    }));
    Finding::new(
        Code::BufferLeak,
        text!("The kernel ends with buffers still held: {holders}.", "核函数结束时仍有缓冲未释放：{holders}。"; holders),
        Text::new(
            "Call FreeTensor after the last use. With more tiles than buffers, this kernel would hang.",
            "请在最后一次使用之后调用 FreeTensor。一旦 Tiling 块多于缓冲，该核函数就会卡死。",
        ),
    )
}

pub(super) fn wrong_state(call: &str, queue: &str, state: BufferState) -> Finding {
    let (message, hint) = match state {
        BufferState::Queued => (
            text!(
                "{call} uses a tensor that is still queued in {queue}.",
                "{call} 使用了仍在 {queue} 队列中的张量。"
            ),
            Text::new(
                "Call DeQue first: that is where the wait happens.",
                "请先调用 DeQue：同步等待发生在 DeQue 处。",
            ),
        ),
        _ => (
            text!(
                "{call} uses a tensor of {queue} after its FreeTensor.",
                "{call} 使用了 {queue} 中已经 FreeTensor 的张量。"
            ),
            Text::new(
                "Free it after its last use: FreeTensor also lets the next copy overwrite it.",
                "请在最后一次使用之后再释放：FreeTensor 之后，下一次搬运就可以覆盖它。",
            ),
        ),
    };
    Finding::new(Code::TensorState, message, hint)
}

pub(super) fn matmul_order(call: &str, missing: &str) -> Finding {
    Finding::new(
        Code::QueueMisuse,
        text!("{call} comes before {missing}.", "在 {missing} 之前调用了 {call}。"),
        Text::new(
            "Set A and B, then call Iterate and GetTensorC in turn.",
            "请先设置 A 和 B，再交替调用 Iterate 与 GetTensorC。",
        ),
    )
}

pub(super) fn deadlock(waiting: &[(Instance, Wait)]) -> Finding {
    let waits = list(waiting.iter().take(2).map(|(instance, wait)| {
        let core = core(*instance);
        match wait {
            Wait::MatmulRequest => text!("{core} waits for a Matmul call", "{core}在等待 Matmul 调用"; core),
            Wait::BothVectorCores => text!("{core} waits for both vector cores to call GetTensorC", "{core}在等待两个 Vector 核都调用 GetTensorC"; core),
            Wait::AllCores => text!("{core} waits in SyncAll for a core that skips it, or that cannot start until this one ends", "{core} 在 SyncAll 中等待，而有的核跳过了它，或要等本核结束后才能启动"; core),
            Wait::NoBarrierHardware => text!("{core} waits in a SyncAll that needs __mix__(0, 1) and isAIVOnly in a vector kernel", "{core} 在 SyncAll 中等待；纯 Vector 核函数须声明为 __mix__(0, 1) 且 isAIVOnly 为 true"; core),
            Wait::CoreFlag { .. } | Wait::Word { .. } => text!("{core} waits for another core", "{core}在等待另一个核"; core),
            Wait::CubeCore => text!("{core} waits for its cube core", "{core} 在等待它的 Cube 核"; core),
        }
    }));
    let mut finding = Finding::new(
        Code::Deadlock,
        text!("No core can go on: {waits}.", "所有核都无法继续：{waits}。"; waits),
        SAME_CALLS,
    );
    finding.block = waiting.first().map(|(instance, _)| instance.block);
    finding
}
