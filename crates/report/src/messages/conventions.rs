//! Breaches of the library's conventions: the data cache, event ids, the order of Matmul's calls, and the workspace.

use ascend_device::TPosition;
use ascend_device::record::{AccessKind, CacheHazard, Call, Discouraged, Overrun, Race, WorkspaceFault};
use ascend_finding::text::{Grouped, Text, text};
use ascend_finding::{Code, Finding, Severity};

use super::hazards::{action, contested};
use super::{event_name, place};

/// An error if `is_certain`, and else a warning.
fn graded(mut finding: Finding, is_certain: bool) -> Finding {
    finding.severity = if is_certain { Severity::Error } else { Severity::Warning };
    finding
}

pub(super) fn data_cache(hazard: CacheHazard, race: &Race, is_certain: bool) -> Finding {
    let [earlier, later] = &race.parties;
    let first = earlier.site.call.name();
    let before = place(&earlier.site);
    let second = action(later);
    let what = contested(race);
    let message = match (hazard, later.kind) {
        (CacheHazard::Unflushed, AccessKind::Read) => text!(
            "{second} {what}, but what {first} stored there ({before}) may still be in that core's data cache and not in GM.",
            "{second} {what}，但 {first}（{before}）写入的值可能还留在那个核的 Data Cache 中，尚未写回 GM。"; second, what, before
        ),
        (CacheHazard::Unflushed, _) => text!(
            "{second} the 64-byte cache line of {what}, which {first} has dirtied ({before}). Writing that line back can undo it.",
            "{second} {what}所在的 64 字节 Cache Line，而 {first}（{before}）已改写过这一行，它写回时可能覆盖本次写入。"; second, what, before
        ),
        (CacheHazard::Stale, _) => text!(
            "{second} a cache line that this core loaded before {first} changed {what} ({before}), so it may hold the old values.",
            "{second}的 Cache Line 是本核在 {first}（{before}）改写 {what}之前加载的，其中可能仍是旧值。"; second, what, before
        ),
        (CacheHazard::UnorderedStore, _) => text!(
            "{second} the 64-byte cache line of {what}, with nothing to make it wait for {first} ({before}). The compiler adds no wait for this store.",
            "{second} {what}所在的 64 字节 Cache Line 时，没有任何同步保证 {first}（{before}）已经完成；编译器不会为这种写入自动插入同步。"; second, what, before
        ),
    };
    let pipe = earlier.pipe.name();
    let hint = match hazard {
        CacheHazard::Unflushed => Text::new(
            "Call DataCacheCleanAndInvalid after the stores, and before any SyncAll: a barrier writes nothing back. Or write with DataCopyPad.",
            "请在写入之后、SyncAll 之前调用 DataCacheCleanAndInvalid：同步不会写回缓存。也可改用 DataCopyPad 写出。",
        ),
        CacheHazard::Stale => Text::new(
            "Call DataCacheCleanAndInvalid after the change and before this access, or bring the data in with DataCopy.",
            "请在数据改写之后、本次访问之前调用 DataCacheCleanAndInvalid，或改用 DataCopy 搬入。",
        ),
        CacheHazard::UnorderedStore => text!(
            "Put SetFlag and WaitFlag on {pipe}_S between the two, or write it all with DataCopyPad.",
            "请在两者之间插入 {pipe}_S 事件的 SetFlag 与 WaitFlag，或全部改用 DataCopyPad 写出。"
        ),
    };
    graded(Finding::new(Code::DataCache, message, hint), is_certain)
}

/// The one of [`discouraged`] that a built-in kernel can have.
pub(super) fn many_buffers(position: TPosition, count: u32, ids: u8) -> Finding {
    let position = position.name();
    Finding::new(
        Code::EventId,
        text!(
            "The {position} queues have {count} buffers together, and a position has event ids for {ids}. With more tiles they would run out.",
            "{position} 队列共有 {count} 块缓冲，而每个位置的事件 ID 只够 {ids} 块使用；Tiling 块再多一些就会耗尽。"
        ),
        super::queue::FEWER_BUFFERS,
    )
}

pub(super) fn discouraged(call: &str, what: &Discouraged) -> Finding {
    let (code, message, hint) = match what {
        Discouraged::ManyBuffers { position, count, ids } => return many_buffers(*position, *count, *ids),
        Discouraged::SurplusGroups { asked, groups } => (
            Code::SurplusGroups,
            text!(
                "This mix kernel is launched on {asked} blocks, and the chip has {groups} groups of cores. The documents forbid that, though the surplus has been seen to run in later rounds.",
                "该 Mix 核函数启动了 {asked} 个 Block，而芯片只有 {groups} 组核。文档不允许这样做，尽管已有多出的 Block 在后续轮次正常运行的记录。"
            ),
            text!(
                "A block of a mix kernel takes a cube core with its vector cores. Launch at most GetCoreNumAic(), here {groups}.",
                "Mix 核函数的一个 Block 会占用一个 Cube 核及其 Vector 核。Block 数请不要超过 GetCoreNumAic()，即 {groups}。"
            ),
        ),
        Discouraged::SecondPipe => (
            Code::SecondPipe,
            Text::new(
                "A second TPipe is made while the first is alive. Each places its buffers from address 0, over the other's.",
                "第一个 TPipe 还未销毁，又创建了第二个。两者都从地址 0 开始分配缓冲，会互相重叠。",
            ),
            Text::new("Make one TPipe, and pass it by pointer.", "只创建一个 TPipe，并通过指针传递。"),
        ),
        Discouraged::QueuesFlag { event, id, queue } => {
            let event = event_name(*event);
            let message = text!(
                "SetFlag<{event}>({id}) raises a flag that {queue} holds raised, so its WaitFlag may be satisfied too early.",
                "SetFlag<{event}>({id}) 置位的标志正被 {queue} 占用，对应的 WaitFlag 可能提前放行。"
            );
            let hint = Text::new(
                "Beside queues, take the id from FetchEventID just before the SetFlag, or from AllocEventID.",
                "与队列同时使用时，请紧挨着 SetFlag 调用 FetchEventID 获取 ID，或使用 AllocEventID。",
            );
            (Code::EventId, message, hint)
        }
        Discouraged::PipesFlag { id } => (
            Code::EventId,
            text!(
                "SetFlag<M_MTE1>({id}) raises a flag that the TPipe has raised for Matmul, so its WaitFlag may be satisfied too early.",
                "SetFlag<M_MTE1>({id}) 置位的标志已被 TPipe 为 Matmul 预先置位，对应的 WaitFlag 可能提前通过。"
            ),
            Text::new(
                "A TPipe holds the ids 0 to 2 of M_MTE1 until it ends. Take the id from AllocEventID, or call Destroy first.",
                "TPipe 在销毁之前一直占用 M_MTE1 的 0 到 2 号 ID。请用 AllocEventID 获取 ID，或先调用 Destroy。",
            ),
        ),
        Discouraged::EmptyBuffer => (
            Code::ForbiddenUse,
            Text::new(
                "InitBuffer is given a length of 0. That does no harm while the buffer is not used, but a debug build aborts.",
                "InitBuffer 的长度为 0。只要不使用这块缓冲就没有影响，但调试版本会直接中止。",
            ),
            Text::new(
                "Let a core that has no elements return before InitBuffer.",
                "没有分到元素的核应在 InitBuffer 之前返回。",
            ),
        ),
        Discouraged::MixedLayouts(memory) => {
            let memory = memory.name();
            let message = text!(
                "{memory} has both static tensors and TPipe buffers. They do not overlap here, but know nothing of each other.",
                "{memory} 中同时存在静态 Tensor 和 TPipe 缓冲。这次它们没有重叠，但两者互不感知。"
            );
            let hint = Text::new(
                "Use one way of placing buffers for the whole kernel.",
                "整个核函数请只用一种方式分配缓冲。",
            );
            (Code::ForbiddenUse, message, hint)
        }
        Discouraged::UnusedQuotient => (
            Code::ForbiddenUse,
            Text::new(
                "An integer is divided by zero, though the result is not used.",
                "整数除以零，不过其结果没有被使用。",
            ),
            Text::new("Divide only where the divisor is not 0.", "请只在除数不为 0 时才做除法。"),
        ),
        Discouraged::DequeuedAgain { queue } => (
            Code::ForbiddenUse,
            text!(
                "DeQue on {queue}, which is empty. With a depth of 1 the library gives the last tensor again, and waits for nothing.",
                "对空队列 {queue} 调用了 DeQue。深度为 1 时，库会再次返回上一个张量，且不做任何同步。"
            ),
            Text::new("Call EnQue before each DeQue.", "每次 DeQue 之前都应先调用 EnQue。"),
        ),
        Discouraged::SameBytes { tensor } => (
            Code::ForbiddenUse,
            text!(
                "Several cores write the same part of {tensor} in no fixed order. With these inputs they write the same bytes, so it does no harm.",
                "多个核无序地写入 {tensor} 的同一区域。在这组输入下它们写入的内容相同，因此没有影响。"
            ),
            Text::new("Let each core write a part of its own.", "请让每个核只写属于自己的部分。"),
        ),
        Discouraged::PoolOverflow { pool, used, bytes } => (
            Code::ForbiddenUse,
            text!(
                "The buffers of {pool} take {used} B, and InitBufPool has given it {bytes} B. The rest lies over whatever follows the pool.",
                "{pool} 中的缓冲共需 {used} B，而 InitBufPool 只分给它 {bytes} B，超出的部分会覆盖内存池之后的空间。"
            ),
            Text::new(
                "Make the pool larger. After Reset it has no room until the next InitBufPool.",
                "请增大内存池。注意 Reset 之后，须再次调用 InitBufPool 它才有空间。",
            ),
        ),
        Discouraged::ReservedEventId { id } => (
            Code::EventId,
            text!(
                "SetFlag uses event id {id}. With static tensors, 6 and 7 are kept for the system and the compiler.",
                "SetFlag 使用了事件 ID {id}。使用静态 Tensor 时，6 和 7 是留给系统和编译器的。"
            ),
            Text::new("Use the ids 0 to 5.", "请使用 0 到 5 的 ID。"),
        ),
        Discouraged::BufferBeforeRegistration => (
            Code::MatmulOrder,
            Text::new(
                "REGIST_MATMUL_OBJ comes after an InitBuffer. Where cube and vector cores are apart, it has to come first.",
                "REGIST_MATMUL_OBJ 出现在 InitBuffer 之后。在分离模式下，它必须先于 InitBuffer 调用。",
            ),
            Text::new("Move it before the first InitBuffer.", "请把它移到第一次 InitBuffer 之前。"),
        ),
        Discouraged::LateOrgShape { after } => {
            let first =
                if after.call == Call::SetTail { "SetSingleShape / SetTail" } else { after.call.name() };
            (
                Code::MatmulOrder,
                text!("SetOrgShape comes after {first}.", "SetOrgShape 出现在 {first} 之后。"),
                Text::new(
                    "Call it before SetTensorA, SetTensorB, SetBias and SetSingleShape.",
                    "请在 SetTensorA、SetTensorB、SetBias 和 SetSingleShape 之前调用它。",
                ),
            )
        }
        Discouraged::MissingEnd { other } => {
            let other = place(other);
            let message = text!(
                "{call} starts a Matmul object, while another that has computed ({other}) has not had its End.",
                "{call} 启动了一个 Matmul 对象，而另一个已做过计算的对象（{other}）还没有调用 End。"; other
            );
            let hint = Text::new(
                "Call End on each object before the next one computes: they share the cube's buffers.",
                "请在切换到下一个对象之前调用 End：各对象共用 Cube 的缓冲。",
            );
            (Code::MatmulOrder, message, hint)
        }
        Discouraged::UnawaitedSignal => (
            Code::MatmulOrder,
            Text::new(
                "The kernel ends with a signal of IterateAll that nothing has waited for. Until then each wait returns one call too early.",
                "核函数结束时仍有 IterateAll 的完成信号无人等待；在此之前，每次等待都会提前一次调用返回。",
            ),
            Text::new(
                "Call WaitIterateAll once for each IterateAll that has waitIterateAll = true.",
                "每次 waitIterateAll = true 的 IterateAll，都要对应调用一次 WaitIterateAll。",
            ),
        ),
        Discouraged::UnplannedBias => (
            Code::MatmulOrder,
            Text::new(
                "SetBias is called, but the tiling's isBias is 0, so no bias is added.",
                "调用了 SetBias，但 Tiling 的 isBias 为 0，因此不会加上 Bias。",
            ),
            Text::new(
                "Call EnableBias(true) on the tiling object, or leave SetBias out.",
                "请对 Tiling 对象调用 EnableBias(true)，或去掉 SetBias。",
            ),
        ),
    };
    Finding::new(code, message, hint)
}

pub(super) fn workspace(call: &str, fault: &WorkspaceFault, is_certain: bool) -> Finding {
    let (message, hint) = match fault {
        WorkspaceFault::TooSmall { bytes, wanted } => {
            let bytes = Grouped(*bytes);
            let wanted = Grouped(*wanted);
            let message = text!(
                "REGIST_MATMUL_OBJ is given {bytes} B of system workspace, of the {wanted} B through which Matmul passes its messages.",
                "REGIST_MATMUL_OBJ 得到的系统 workspace 只有 {bytes} B，而 Matmul 传递消息需要 {wanted} B。"
            );
            let hint = Text::new(
                "Give the kernel a workspace of GetLibApiWorkSpaceSize() bytes more than it needs itself, and pass GetSysWorkSpacePtr().",
                "请为核函数申请 workspace，大小为 GetLibApiWorkSpaceSize() 加上自身所需的字节数，并传入 GetSysWorkSpacePtr()。",
            );
            (message, hint)
        }
        WorkspaceFault::Overwritten { tensor, offset, reserved } => {
            let offset = Grouped(*offset);
            let reserved = Grouped(*reserved);
            let message = text!(
                "{call} writes at byte {offset} of {tensor}, whose first {reserved} B are the system's: Matmul passes its messages there.",
                "{call} 写入了 {tensor} 的第 {offset} 字节，而其前 {reserved} B 是系统 workspace：Matmul 在那里传递消息。"
            );
            let hint = Text::new(
                "Keep the kernel's own data at GetUserWorkspace(workspace).",
                "核函数自己的数据请放在 GetUserWorkspace(workspace) 处。",
            );
            (message, hint)
        }
    };
    graded(Finding::new(Code::SystemWorkspace, message, hint), is_certain)
}

/// The next step for an access past the end of a workspace's user part.
pub(super) fn workspace_hint(overrun: &Overrun) -> Option<Text> {
    let system = Grouped(overrun.system_part);
    let own = Grouped(overrun.size.saturating_sub(overrun.system_part));
    (overrun.system_part > 0 && overrun.bytes.start >= overrun.system_part).then(|| {
        text!(
            "The first {system} B of a workspace are the system's, which leaves {own} B for the kernel. Ask for GetLibApiWorkSpaceSize() plus all that the kernel needs.",
            "workspace 的前 {system} B 归系统使用，留给核函数的只有 {own} B。申请的大小应为 GetLibApiWorkSpaceSize() 加上核函数所需的全部字节。"
        )
    })
}

pub(super) fn unsignalled_wait() -> Finding {
    Finding::new(
        Code::Deadlock,
        Text::new(
            "WaitIterateAll waits for a signal that the cube core will not send.",
            "WaitIterateAll 等待的信号，Cube 核永远不会发出。",
        ),
        Text::new(
            "Pair each with one IterateAll<false>(c, 0, false, true), whose last argument is waitIterateAll. After a synchronous IterateAll, leave it out.",
            "每次 WaitIterateAll 都要对应一次 IterateAll<false>(c, 0, false, true)，其最后一个参数是 waitIterateAll；同步的 IterateAll 之后不要调用它。",
        ),
    )
}

pub(super) fn no_staging() -> Finding {
    Finding::new(
        Code::BadAccess,
        Text::new(
            "Iterate<false> comes before SetWorkspace. On A2 and A3 the cube core stages its blocks there, so it would write to a null address.",
            "在 SetWorkspace 之前调用了 Iterate<false>。在 A2、A3 上 Cube 核要把结果暂存在那里，因此会写入空地址。",
        ),
        Text::new(
            "Give each core singleCoreM × singleCoreN elements of the user's workspace with SetWorkspace, or use Iterate<true>.",
            "请用 SetWorkspace 为每个核分配 singleCoreM × singleCoreN 个元素的用户 workspace，或改用 Iterate<true>。",
        ),
    )
}
