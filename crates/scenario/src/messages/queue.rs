//! Calls in the wrong order, and cores that wait for ever.

use ascend_device::record::{Instance, QueueFault, Wait};

use super::{core, list, place};
use crate::text::{Text, text};
use crate::{Code, Finding};

pub(super) fn misuse(call: &str, queue: &str, fault: &QueueFault) -> Finding {
    let in_order = Text::new(
        "Each tensor goes once through AllocTensor, EnQue, DeQue and FreeTensor of one queue, in that order.",
        "每个张量应在同一个队列上依次经过 AllocTensor、EnQue、DeQue、FreeTensor 各一次。",
    );
    let fewer = Text::new(
        "Use fewer buffers: two for each queue are enough for double buffering.",
        "请减少缓冲个数：每个队列两块即可实现 DoubleBuffer。",
    );
    let (message, hint) = match fault {
        QueueFault::SecondPipe => (
            Text::new(
                "A second TPipe is created while the first is alive.",
                "第一个 TPipe 还未销毁，又创建了第二个。",
            ),
            Text::new("Create one TPipe and pass it by pointer.", "只创建一个 TPipe，并通过指针传递。"),
        ),
        QueueFault::BufferCount { count } => (
            text!(
                "InitBuffer gives {queue} {count} buffers; it takes from 1 to 64.",
                "InitBuffer 为 {queue} 申请了 {count} 块缓冲，而取值范围是 1 到 64。"
            ),
            Text::new("Use 1, or 2 for double buffering.", "请取 1，或取 2 开启 DoubleBuffer。"),
        ),
        QueueFault::ZeroLength => (
            text!(
                "InitBuffer gives {queue} buffers of 0 bytes.",
                "InitBuffer 为 {queue} 申请的缓冲长度为 0。"
            ),
            Text::new(
                "Let a core that has no elements return before InitBuffer.",
                "没有分到元素的核应在 InitBuffer 之前返回。",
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
        QueueFault::TooManyInKernel { count } => (
            text!(
                "With {queue} the kernel has {count} buffers; the limit is 64.",
                "加上 {queue} 后核函数共有 {count} 块缓冲，上限为 64。"
            ),
            fewer,
        ),
        QueueFault::TooManyAtPosition { position, count } => {
            let position = position.name();
            let message = text!(
                "With {queue}, the {position} queues have {count} buffers together; a position has event ids for 8.",
                "加上 {queue} 后，{position} 队列共有 {count} 块缓冲，而每个位置的事件 ID 只够 8 块使用。"
            );
            (message, fewer)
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
    Finding::new(Code::QueueMisuse, message, hint)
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
    let waits = list(waiting.iter().take(3).map(|(instance, wait)| {
        let core = core(*instance);
        match wait {
            Wait::MatmulRequest => text!("{core} waits for a Matmul call", "{core}在等待 Matmul 调用"; core),
            Wait::BothVectorCores => text!("{core} waits for both vector cores to call GetTensorC", "{core}在等待两个 Vector 核都调用 GetTensorC"; core),
            Wait::CubeCore => text!("{core} waits for its cube core", "{core} 在等待它的 Cube 核"; core),
        }
    }));
    let mut finding = Finding::new(
        Code::Deadlock,
        text!("No core can go on: {waits}.", "所有核都无法继续：{waits}。"; waits),
        Text::new(
            "Every core that takes part must make the same synchronising calls, equally often.",
            "参与同步的每个核都必须以相同的次数调用同步接口。",
        ),
    );
    finding.block = waiting.first().map(|(instance, _)| instance.block);
    finding
}
