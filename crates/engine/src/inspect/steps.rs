//! A block's calls, one by one, in words and numbers.

use alloc::{format, string::String, vec::Vec};

use ascend_device::record::{self, BufferView, Call, Diagnostic, Event, Fault, Role, Touch, TraceRequest};
use ascend_device::{DType, KernelKind, Memory};
use ascend_reference::Data;
use ascend_report::messages;
use ascend_report::view::{Answer, BufferNow, BufferState, Step, Steps, StepsFrom, Touched, Unit};
use ascend_spec::Kernel;
use ascend_spec::text::{Grouped, Text, text};

use super::elements::show;
use super::replay::Replays;
use crate::run::Run;

const WINDOW: usize = 128;
const PREVIEWED_VALUES: u64 = 8;

pub(super) fn steps(
    run: &Run,
    data: Option<&Data>,
    replays: &mut Replays,
    block: u32,
    from: StepsFrom,
) -> Answer {
    let launch = run.workload.launch();
    if !run.has_launched || block >= launch.num_blocks {
        return Answer::Steps(Steps { block, total: Some(0), steps: Vec::new() });
    }
    let (from_step, from_tile) = match from {
        StepsFrom::Step(step) => (step, None),
        StepsFrom::Tile(tile) => (0, Some(tile)),
    };
    let request = TraceRequest {
        block,
        runs_all_blocks: run.scenario.kernel() == Kernel::Source,
        from_step,
        from_tile,
        most_events: WINDOW,
        is_brief: false,
    };
    let Some(trace) = replays.trace(run, data, request) else { return Answer::Pending };
    let members = launch.kind.roles(&run.chip).len();
    let counted: Option<u64> = run.outcome.as_ref().map(|outcome| {
        outcome.summaries.iter().skip(block as usize * members).take(members).map(|core| core.calls).sum()
    });
    // The summaries are of one launch, and a `main` may make several.
    let total = counted.filter(|counted| *counted >= trace.steps).or((!trace.is_full).then_some(trace.steps));
    Answer::Steps(Steps { block, total, steps: trace.events.iter().map(|event| step(run, event)).collect() })
}

pub fn unit(role: Role) -> Unit {
    match role {
        Role::Cube => Unit::Cube,
        Role::Vector(sub_block) => Unit::Vector(sub_block),
        Role::Coupled => Unit::Vector(0),
    }
}

fn values(dtype: DType, bytes: &[u8]) -> Vec<String> {
    (0..PREVIEWED_VALUES).map_while(|index| dtype.get(bytes, index)).map(|value| show(dtype, value)).collect()
}

/// On-chip memory has no types, so they follow from the problem and the call.
pub fn dtype(run: &Run, event: &Event, touch: &Touch) -> DType {
    let is_bias =
        |touch: &Touch| &*touch.tensor == "bias" || matches!(touch.home, Some((_, Memory::BiasTable)));
    match touch.home {
        _ if touch.dtype.is_some() => touch.dtype.unwrap_or(run.problem.output),
        None | Some((_, Memory::Ub)) => run.problem.output,
        Some((_, Memory::L0A | Memory::L0B)) => run.problem.input,
        Some((_, Memory::L1)) if !event.reads.iter().chain(&event.writes).any(is_bias) => run.problem.input,
        Some(_) => run.problem.accumulator(),
    }
}

/// `x`, `inQueueX#1` or `L0A`.
pub fn name(touch: &Touch) -> String {
    touch.buffer.map_or_else(|| (*touch.tensor).into(), |buffer| format!("{}#{buffer}", touch.tensor))
}

/// `[125, 237)`, or `32 × 64 from [128]`.
pub fn part(touch: &Touch, dtype: DType) -> String {
    let first = touch.span.start / dtype.size();
    let len = touch.span.len / dtype.size();
    match touch.span.rows {
        0 | 1 => format!("[{first}, {})", first + len),
        rows if first == 0 => format!("{rows} × {len}"),
        rows => format!("{rows} × {len} @ {first}"),
    }
}

fn step(run: &Run, event: &Event) -> Step {
    let touched = |touch: &Touch| {
        let dtype = dtype(run, event, touch);
        Touched {
            memory: touch.home.map_or("GM", |(_, memory)| memory.name()).into(),
            unit: touch.home.map(|(role, _)| unit(role)),
            tensor: (*touch.tensor).into(),
            buffer: touch.buffer,
            part: part(touch, dtype),
            bytes: touch.span.size(),
            values: values(dtype, &touch.preview),
        }
    };
    let buffer = |view: &BufferView| BufferNow {
        unit: unit(view.role),
        queue: (*view.queue).into(),
        index: view.index,
        state: match view.state {
            record::BufferState::Free => BufferState::Free,
            record::BufferState::Allocated => BufferState::Filling,
            record::BufferState::Queued => BufferState::Queued,
            record::BufferState::Dequeued | record::BufferState::Unmanaged => BufferState::InUse,
        },
        address: view.addresses.start,
        bytes: view.addresses.end - view.addresses.start,
        written_bytes: view.written_bytes,
        values: if view.written_bytes == 0 {
            Vec::new()
        } else {
            values(view.dtype.unwrap_or(run.problem.output), &view.preview)
        },
    };
    let fault = |fault: &Fault| {
        let finding = messages::describe(
            &Diagnostic { fault: fault.clone(), site: Some(event.site), count: 1 },
            &run.chip,
        );
        (finding.code, finding.message.clone())
    };
    let mut note = note(event, run.workload.launch().kind == KernelKind::Mix1To2);
    if cfg!(feature = "source") {
        note = note.then(&survey(event));
    }
    Step {
        number: event.number,
        unit: unit(event.site.instance.role),
        tile: event.site.tile,
        call: call(run, event),
        pipe: event.pipe.map(|pipe| pipe.name().into()),
        note,
        reads: event.reads.iter().map(touched).collect(),
        writes: event.writes.iter().map(touched).collect(),
        buffers: event.buffers.iter().map(buffer).collect(),
        faults: event.faults.iter().map(fault).collect(),
        line: event.site.line.map(Into::into),
    }
}

/// The range of a vector call's results, and those that are no numbers. A buffer shows only its first few.
fn survey(event: &Event) -> Text {
    let Some(to @ &Touch { dtype: Some(dtype), .. }) = event.writes.first() else {
        return Text::default();
    };
    let size = dtype.size();
    let bytes: Vec<u8> = to.results.iter().map(|(byte, _)| *byte).collect();
    let lanes = (0..).zip(to.results.chunks_exact(size as usize));
    let written = lanes.filter(|(_, lane)| lane.iter().all(|(_, is_written)| *is_written));
    let values = written.filter_map(|(lane, _)| Some((lane, dtype.get(&bytes, lane)?)));
    let finite = values.clone().map(|(_, value)| value).filter(|value| value.is_finite());
    let range = finite.clone().reduce(f64::min).zip(finite.reduce(f64::max)).map(|(least, most)| {
        let [least, most] = [least, most].map(|value| show(dtype, value));
        if least == most {
            text!("Its results are {least}.", "结果为 {least}。")
        } else {
            text!("Its results run from {least} to {most}.", "结果的范围是 {least} 到 {most}。")
        }
    });
    let mut others = values.filter(|(_, value)| !value.is_finite());
    let exceptions = others.next().map(|(lane, value)| {
        let count = Grouped(1 + others.count() as u64);
        let index = (to.span.row(lane * size / to.span.len).start + lane * size % to.span.len) / size;
        let name = name(to);
        text!(
            "Results that are NaN or infinite: {count}, starting with {name}[{index}] = {value}.",
            "有 {count} 个结果是 NaN 或无穷大，第一个是 {name}[{index}] = {value}。"
        )
    });
    range.unwrap_or_default().then(&exceptions.unwrap_or_default())
}

/// The length that a `DataCopy` was given, if it moved less.
pub fn truncated_count(event: &Event) -> Option<u64> {
    event.faults.iter().find_map(|fault| {
        if let Fault::CopyTruncated { count, .. } = fault { Some((*count).into()) } else { None }
    })
}

fn call(run: &Run, event: &Event) -> String {
    let call = event.site.call.name();
    let argument = |touch: &Touch| match touch.home {
        None => format!("{}[{}]", touch.tensor, touch.span.start / dtype(run, event, touch).size()),
        Some((Role::Vector(half), _)) if event.site.call == Call::Fixpipe => {
            format!("V{half}.{}", name(touch))
        }
        Some(_) => name(touch),
    };
    let mut arguments: Vec<String> = event.writes.iter().chain(&event.reads).map(argument).collect();
    if let (Call::DataCopy | Call::Add, Some(to)) = (event.site.call, event.writes.first()) {
        arguments.push(format!(
            "{}",
            truncated_count(event).unwrap_or(to.span.size() / dtype(run, event, to).size())
        ));
    }
    match (event.site.call, &event.queue) {
        (Call::Return, _) => call.into(),
        (Call::InitBuffer, Some(queue)) => format!("pipe.{call}({queue})"),
        (_, Some(queue)) => format!("{queue}.{call}()"),
        (_, None) => format!("{call}({})", arguments.join(", ")),
    }
}

fn note(event: &Event, is_mix: bool) -> Text {
    let queue = event.queue.as_deref().unwrap_or_default();
    let memory = |touches: &[Touch]| {
        touches.first().and_then(|touch| touch.home).map_or("GM", |(_, memory)| memory.name())
    };
    let from = memory(&event.reads);
    let to = memory(&event.writes);
    let bytes =
        Grouped(event.reads.iter().chain(&event.writes).map(|touch| touch.span.size()).min().unwrap_or(0));
    let is_cube = event.site.instance.role == Role::Cube;
    let (en, zh) = match event.site.call {
        Call::InitBuffer => {
            return text!("Sets aside the buffers of {queue} in UB.", "在 UB 中为 {queue} 划分缓冲。");
        }
        Call::AllocTensor => {
            return text!(
                "Takes a free buffer of {queue}. Its producer waits until the last consumer is done with it.",
                "从 {queue} 取一块空闲缓冲；生产方流水会等上一个使用者用完。"
            );
        }
        Call::EnQue => {
            return text!(
                "Queues the buffer in {queue}, with a flag that rises once it is filled.",
                "把缓冲放入 {queue}；填充完成后会置位同步标志。"
            );
        }
        Call::DeQue => {
            return text!(
                "Takes the oldest buffer from {queue}. The consuming pipe waits for its flag.",
                "从 {queue} 取出最早入队的缓冲；消费方流水会等待它的同步标志。"
            );
        }
        Call::FreeTensor => {
            return text!("Returns the buffer to {queue} for reuse.", "把缓冲还给 {queue}，以便复用。");
        }
        Call::DataCopy | Call::DataCopyPad | Call::Nd2Nz | Call::LoadData => {
            return text!("Moves {bytes} B from {from} to {to}.", "把 {bytes} B 从 {from} 搬到 {to}。");
        }
        Call::Add => ("Adds the two inputs, element by element.", "把两个输入逐元素相加。"),
        Call::CopyTiling => ("Reads the tiling from GM.", "从 GM 读取 Tiling 参数。"),
        Call::RegistMatmul if !is_mix => (
            "Sets up the Matmul object, and divides L1 and L0 for it.",
            "初始化 Matmul 对象，并为它划分 L1 和 L0。",
        ),
        Call::RegistMatmul if is_cube => (
            "The cube core begins to serve its vector cores' Matmul calls.",
            "Cube 核开始响应 Vector 核的 Matmul 请求。",
        ),
        Call::RegistMatmul => {
            ("Joins the Matmul object to the cube core.", "把 Matmul 对象与 Cube 核关联起来。")
        }
        Call::SetTensorA | Call::SetTensorB | Call::SetBias => (
            "Points the Matmul object at this core's part of an operand.",
            "告诉 Matmul 对象本核操作数的起始地址。",
        ),
        Call::SetTail => (
            "Gives this tile's real extents, since the last tiles are short.",
            "末尾的分片较小，因此要设置本分片实际的行列数。",
        ),
        Call::Iterate if is_cube => (
            "Begins the next base block of C, from these strips of A and B.",
            "开始用 A、B 的这两条分片计算 C 的下一个基本块。",
        ),
        Call::Iterate => ("Asks the cube core for the next base block.", "请求 Cube 核计算下一个基本块。"),
        Call::GetTensorC => (
            "Offers a buffer, and waits for this core's half of the block.",
            "交出缓冲，等待属于本核的半个基本块。",
        ),
        Call::Mmad => (
            "Multiplies one block of A by one of B, and adds the product in L0C.",
            "把 A、B 各一个基本块相乘，累加到 L0C。",
        ),
        Call::Fixpipe if event.writes.len() == 2 => (
            "The finished block leaves L0C as two halves: the upper rows to V0, the lower to V1.",
            "算完的基本块分成两半离开 L0C：上半给 V0，下半给 V1。",
        ),
        Call::Fixpipe => ("The finished block leaves L0C.", "算完的基本块从 L0C 搬出。"),
        Call::End => ("Releases the Matmul object.", "释放 Matmul 对象。"),
        Call::Return => ("The kernel ends on this core.", "本核的核函数结束。"),
        _ if cfg!(not(feature = "source")) => ("", ""),
        Call::Vector(_) => {
            ("The vector unit computes on operands in UB.", "矢量单元对 UB 中的操作数进行计算。")
        }
        Call::LoadDataWithTranspose | Call::LoadDataWithSparse | Call::BroadcastToL0c => {
            return text!("Moves {bytes} B from {from} to {to}.", "把 {bytes} B 从 {from} 搬到 {to}。");
        }
        Call::Fill => {
            return text!("Fills {bytes} B of {to} with one value.", "用同一个值填充 {to} 中的 {bytes} B。");
        }
        Call::MmadWithSparse => (
            "Multiplies A by a B that keeps two elements of every four, and adds the product in L0C.",
            "把 A 与每四个元素保留两个的稀疏 B 相乘，累加到 L0C。",
        ),
        Call::SetFixPipeConfig => ("Clears all the unit flags of L0C.", "清除 L0C 的全部单元标志。"),
        Call::TPipe => ("Begins to manage this core's UB.", "开始管理本核的 UB。"),
        Call::Get | Call::StaticTensor => (
            "Names a part of UB. Nothing is cleared, and nothing waits.",
            "取得 UB 中的一段；既不清零，也不做同步。",
        ),
        Call::GetValue => ("The scalar unit reads one element.", "标量单元读取一个元素。"),
        Call::SetValue => ("The scalar unit writes one element.", "标量单元写入一个元素。"),
        Call::Subscript => ("The scalar unit reads or writes one element.", "标量单元读写一个元素。"),
        Call::Dereference => (
            "The scalar unit reads or writes through a plain pointer, and waits for no other pipe.",
            "标量单元通过裸指针读写，不会等待其他流水。",
        ),
        Call::UncachedRead | Call::UncachedWrite => {
            ("The scalar unit reaches GM past its data cache.", "标量单元绕过 Data Cache 直接访问 GM。")
        }
        Call::DataCacheCleanAndInvalid => (
            "Writes the data cache back to GM, and forgets what it held.",
            "把 Data Cache 写回 GM，并使其失效。",
        ),
        Call::WaitIterateAll => ("Waits until the cube core has written C.", "等待 Cube 核写完 C。"),
        Call::SetFlag => (
            "Raises a flag once its pipe has done its earlier work.",
            "所在流水完成之前的指令后置位同步标志。",
        ),
        Call::WaitFlag => ("Holds its pipe until the flag is raised.", "阻塞所在流水，直到同步标志被置位。"),
        Call::PipeBarrier => {
            ("Later work waits for the earlier work to end.", "后续指令等待之前的指令全部完成。")
        }
        Call::CrossCoreSetFlag | Call::IbSet | Call::NotifyNextBlock | Call::GroupArrive => {
            ("Tells other cores that its earlier work is done.", "通知其他核：之前的任务已经完成。")
        }
        Call::CrossCoreWaitFlag | Call::IbWait | Call::WaitPreBlock | Call::GroupWait => {
            ("Waits for word from other cores.", "等待其他核的通知。")
        }
        Call::Lock => ("Holds its pipe until the mutex is free.", "阻塞所在流水，直到 Mutex 被释放。"),
        Call::Unlock => {
            ("Frees the mutex after its pipe's earlier work.", "所在流水完成之前的指令后释放 Mutex。")
        }
        Call::SyncAll => ("Waits until every core has come this far.", "等待所有核都执行到这里。"),
        Call::SetAtomicAdd | Call::SetAtomicMax | Call::SetAtomicMin => {
            ("Later copies to GM combine with what is there.", "之后写往 GM 的搬运会与原有数据合并。")
        }
        Call::DisableDmaAtomic => {
            ("Later copies to GM overwrite again.", "之后写往 GM 的搬运恢复为直接覆盖。")
        }
        _ => ("", ""),
    };
    Text::new(en, zh)
}
