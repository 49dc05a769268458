//! Faults of synchronisation between cores, and of mutexes.

use ascend_device::Pipe;
use ascend_device::record::{Call, Line, Peer, Site, Stray, Stuck, SyncFault, Wait};
use ascend_finding::text::{Text, text};
use ascend_finding::{Code, Finding};

use super::core;

const IN_PAIRS: Text = Text::new(
    "Follow each Lock by one Unlock of the same id on the same pipe, before the id is locked again.",
    "每次 Lock 之后都应在同一条流水上对同一个 ID 调用一次 Unlock，然后才能再次 Lock。",
);

pub(super) fn describe(site: Option<Site>, fault: &SyncFault) -> Finding {
    let call = site.map_or("", |site| site.call.name());
    let (code, message, hint) = match fault {
        SyncFault::Stuck(stuck) => {
            return site.map_or_else(|| super::unworded(call), |site| deadlock(site, stuck));
        }
        SyncFault::CounterOverflow { id, .. } => (
            Code::CrossCoreFlag,
            text!(
                "Nothing keeps CrossCoreSetFlag from setting flag {id} 16 times before the other core takes one. Its counter holds 15, and an overflow stops or hangs the kernel.",
                "没有任何同步能阻止 CrossCoreSetFlag 在对方取走之前连续 16 次置位标志 {id}。它的计数器最大为 15，溢出会使核函数异常中止或卡死。"
            ),
            Text::new(
                "Let the waiting core answer with another flag, and wait for that at least once in 15 sets.",
                "请让等待的一方用另一个标志回应，并且每置位 15 次至少等待一次这个回应。",
            ),
        ),
        SyncFault::MixedModes { mode, other } => {
            let Stray { id, mode: earlier, site } = other;
            let line = line(site);
            (
                Code::CrossCoreFlag,
                text!(
                    "Flag {id} is set in mode {mode}, and its set in mode {earlier} in line {line} may not have been taken yet. Both go to one counter, so either wait may take either.",
                    "标志 {id} 以模式 {mode} 置位时，第 {line} 行以模式 {earlier} 的置位可能还没有被取走。两者共用一个计数器，等待可能取到错误的那一次。"
                ),
                Text::new("Give each mode ids of its own.", "请为每种模式使用各自的 ID。"),
            )
        }
        SyncFault::DirtyWorkspace { tensor, value } => (
            Code::IllegalParameter,
            text!(
                "{call} needs its workspace in GM to start as zeros, and its word of {tensor} holds {value}.",
                "{call} 要求 GM 上的工作空间初值为 0，而 {tensor} 中它所用的字为 {value}。"
            ),
            Text::new("Clear the workspace before the launch.", "请在启动前把工作空间清零。"),
        ),
        SyncFault::FlagLeft { id } => (
            Code::LeftoverState,
            text!(
                "The kernel ends, and no CrossCoreWaitFlag has taken flag {id} that is set here.",
                "核函数结束时，此处置位的标志 {id} 仍没有被 CrossCoreWaitFlag 取走。"
            ),
            Text::new(
                "Wait for a flag as often as it is set. In mode 2 both vector cores wait for their cube core, and both set what it waits for.",
                "每个标志的等待次数应与置位次数相同。模式 2 下，两个 Vector 核都要等待 Cube 核，也都要置位 Cube 核所等待的标志。",
            ),
        ),
        SyncFault::SyncAllsId { id, sync_all } => {
            let line = line(sync_all);
            (
                Code::CrossCoreFlag,
                text!(
                    "Flag {id} is still set when SyncAll in line {line} waits for the same id, so the barrier may open too early.",
                    "第 {line} 行的 SyncAll 也要等待 ID {id}，而此时该标志仍处于置位状态，全核同步可能提前放行。"
                ),
                Text::new("Leave the ids 11 to 14 to SyncAll.", "请把 11 到 14 的 ID 留给 SyncAll。"),
            )
        }
        SyncFault::MatmulsId { id, objects } => {
            let free = 2 * u32::from(*objects);
            let last = free - 1;
            (
                Code::CrossCoreFlag,
                text!(
                    "CrossCoreSetFlag uses id {id}, and this kernel's Matmul objects use the ids 0 to {last}. Either may take the other's flag.",
                    "CrossCoreSetFlag 使用了 ID {id}，而本核函数的 Matmul 对象占用 0 到 {last} 的 ID，双方可能误取对方的标志。"
                ),
                text!("Use an id from {free} to 10.", "请使用 {free} 到 10 的 ID。"),
            )
        }
        SyncFault::NoScheduler { qualifier } => (
            Code::ForbiddenUse,
            text!(
                "{call} is called in a {qualifier} kernel. The documents say that it cannot work there, though some of Huawei's samples do it.",
                "在 {qualifier} 核函数中调用了 {call}。文档称此时无法正常同步，尽管部分官方样例也这样使用。"
            ),
            Text::new(
                "Declare the kernel __mix__(0, 1) for vector cores, or __mix__(1, 0) for cube cores.",
                "请把核函数声明为 __mix__(0, 1)（Vector 核）或 __mix__(1, 0)（Cube 核）。",
            ),
        ),
        SyncFault::FlagPipe(pipe) => {
            let pipe = pipe.map_or("ALL", Pipe::name);
            (
                Code::ForbiddenUse,
                text!(
                    "CrossCoreSetFlag does not take PIPE_{pipe} on this core.",
                    "在这种核上，CrossCoreSetFlag 不支持 PIPE_{pipe}。"
                ),
                Text::new(
                    "Name the pipe whose work the other core needs: PIPE_MTE3 after a copy out, PIPE_FIX after Fixpipe.",
                    "请指定对方所依赖的那条流水：搬出之后用 PIPE_MTE3，Fixpipe 之后用 PIPE_FIX。",
                ),
            )
        }
        SyncFault::Relocked { id, locked_at } => {
            let line = line(locked_at);
            let message = text!(
                "Mutex {id} is locked again, and has had no Unlock since its Lock in line {line}.",
                "Mutex {id} 在第 {line} 行 Lock 之后还没有 Unlock，就再次被 Lock。"
            );
            (Code::QueueMisuse, message, IN_PAIRS)
        }
        SyncFault::NotLocked { id, pipe } => {
            let pipe = pipe.name();
            let message = text!(
                "PIPE_{pipe} unlocks mutex {id}, which it has not locked.",
                "PIPE_{pipe} 并未锁定 Mutex {id}，却调用了 Unlock。"
            );
            (Code::QueueMisuse, message, IN_PAIRS)
        }
        SyncFault::LeftLocked { id } => (
            Code::LeftoverState,
            text!(
                "The kernel ends with mutex {id} still locked.",
                "核函数结束时 Mutex {id} 仍处于锁定状态。"
            ),
            IN_PAIRS,
        ),
    };
    Finding::new(code, message, hint)
}

fn line(site: &Site) -> u32 {
    site.line.map_or(0, Line::number)
}

/// `core 0 (cube) waits in line 12 for flag 3`.
fn waiting(site: Site, wait: Wait) -> Text {
    let core = core(site.instance);
    let line = line(&site);
    if let Wait::CoreFlag { flag, .. } = wait {
        let id = flag.id;
        return text!("{core} waits in line {line} for flag {id}", "{core} 在第 {line} 行等待标志 {id}"; core);
    }
    let call = wait.call().name();
    text!("{core} waits in {call} in line {line}", "{core} 在第 {line} 行的 {call} 中等待"; core)
}

fn deadlock(site: Site, stuck: &Stuck) -> Finding {
    let first = waiting(site, stuck.wait);
    let second = match stuck.peer {
        Peer::Waits(site, wait) => waiting(site, wait),
        Peer::Ended(site) => {
            let core = core(site.instance);
            match site.line.map(Line::number) {
                Some(line) => {
                    text!("{core} has ended after line {line}", "{core} 已在第 {line} 行之后结束"; core)
                }
                None => text!("{core} has ended", "{core} 已经结束"; core),
            }
        }
        Peer::NotStarted { at_once } => text!(
            "the blocks from {at_once} on cannot start until others end",
            "从 {at_once} 起的 Block 要等其他 Block 结束后才能启动"
        ),
        Peer::Absent { qualifier } => text!(
            "this {qualifier} launch has no core that could answer",
            "这次 {qualifier} 启动中没有能够回应它的核"
        ),
    };
    let mut message = text!("No core can go on: {first}, and {second}.", "所有核都无法继续：{first}，而{second}。"; first, second);
    if let Some(Stray { id, mode, site }) = stuck.stray {
        let core = core(site.instance);
        let line = line(&site);
        message = message.then(&text!(
            "Flag {id}, which {core} has set in line {line} in mode {mode}, has not been taken.",
            "{core} 在第 {line} 行以模式 {mode} 置位的标志 {id} 还没有被取走。"; core
        ));
    }
    if !stuck.is_certain {
        let hint = Text::new(
            "On the 950 a wait on one pipe lets the core go on, which the simulator does not model. Set what the other core needs before the wait.",
            "在 950 上，只阻塞某一条流水的等待不妨碍本核继续执行，仿真器尚未对此建模。请在等待之前先置位对方需要的标志。",
        );
        return Finding::new(Code::NotModelled, message, hint);
    }
    let hint = match (stuck.peer, stuck.wait) {
        (Peer::NotStarted { at_once }, _) => {
            text!("Launch at most {at_once} blocks.", "Block 数请不要超过 {at_once}。")
        }
        (_, Wait::Word { call: Call::IbSet | Call::IbWait, .. }) => Text::new(
            "Pair each IBSet with one IBWait of the same workspace, blockIdx and eventID.",
            "每个 IBSet 都应对应一个 IBWait，且两者的工作空间、blockIdx 和 eventID 相同。",
        ),
        (_, Wait::CoreFlag { .. }) => Text::new(
            "Each CrossCoreWaitFlag needs an earlier CrossCoreSetFlag of the same id from every core of its mode: in mode 2 a cube core needs both its vector cores, even one with no work.",
            "每次 CrossCoreWaitFlag 都需要该模式下的所有核先以相同的 ID 调用 CrossCoreSetFlag：模式 2 下 Cube 核需要它的两个 Vector 核都置位，即使其中一个没有任务。",
        ),
        _ => super::queue::SAME_CALLS,
    };
    Finding::new(Code::Deadlock, message, hint)
}
