//! `TPipe`, queues, `TBuf`s and static tensors. A queue or a `TBuf` is a number within its core.

use super::Issuer;
use crate::chip::{Arch, Feature, HardEvent, Memory, Pipe, TPosition};
use crate::fault::{Discouraged, Fault, QueueFault};
use crate::machine::{Core, CoreState, Machine, PipeFlag};
use crate::memory::{Address, Flag, LARGEST_EXTENT, PipeId, QueueStatus, Route, Tenure, TscmShare};
use crate::opcode::Call;
use crate::site::{Name, Site};
use crate::units::BLOCK_BYTES;

/// How many queues one instance may declare, in a loop for instance.
const MAX_DECLARED: usize = 1 << 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum QueueKind {
    /// `TQue<position>` in UB; also `TQueBind<GM, VECIN>` and `TQueBind<VECOUT, GM>`.
    Queue(TPosition),
    /// `TQueBind` between `VECIN` and `VECOUT`, either way round.
    Bind,
    /// `TBuf` in UB. The queue calls give its buffer or do nothing, as in the library.
    Scratch,
    /// Any `TQue` or `TQueBind`, with the `event` of its `EnQue`, or any `TBuf`, which has none.
    Anywhere { position: TPosition, memory: Memory, event: Option<HardEvent> },
}

/// A whole buffer. After a misuse, which stops the run, it is empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LocalBuffer {
    pub address: Address,
    pub bytes: u64,
}

#[doc(hidden)]
impl Core {
    /// `TPipe`'s constructor.
    pub fn open_pipe(&self) -> PipeId {
        let machine = &mut *self.machine();
        prepare_for_pipe(machine, self.slot);
        if !machine.cores[self.slot].buffers.open_pipe() {
            machine.report(self.slot, Call::TPipe, Fault::Discouraged(Discouraged::SecondPipe));
        }
        machine.cores[self.slot].buffers.latest_pipe
    }

    /// `GetTPipePtr`.
    pub fn latest_pipe(&self) -> PipeId {
        self.machine().cores[self.slot].buffers.latest_pipe
    }

    /// `TPipe`'s destructor, or `Destroy`. It may be called twice. On the 310P it also cleans the data cache.
    pub fn close_pipe(&self, pipe: PipeId) {
        let machine = &mut *self.machine();
        let Some(core) = machine.cores.get_mut(self.slot) else { return };
        core.buffers.close_pipe(pipe);
        core.flags.lower_those_of_pipe();
        core.order.drain();
        // As at the kernel's end, which this mostly is, no line is to blame for the wait.
        core.order.times.take_waits();
        if machine.chip.arch == Arch::Dav2002 {
            machine.clean_data_cache(self.slot);
        }
    }

    /// `TPipe::Reset`.
    pub fn reset_pipe(&self, pipe: PipeId) {
        let machine = &mut *self.machine();
        machine.cores[self.slot].order.drain();
        machine.charge_waits(self.slot);
        prepare_for_pipe(machine, self.slot);
        machine.cores[self.slot].buffers.reopen_pipe(pipe);
    }

    /// Declares a queue or a `TBuf`, and gives its number. This is no call. A `depth` of 0 sets no limit.
    pub fn declare_queue(&self, name: &str, kind: QueueKind, depth: u32) -> u32 {
        if self.machine().cores[self.slot].buffers.declared() >= MAX_DECLARED {
            let fault = QueueFault::TooManyInKernel { count: MAX_DECLARED as u32 + 1 };
            report_misuse(&mut self.machine(), self.slot, Call::InitBuffer, name.into(), fault);
            return u32::MAX;
        }
        self.declare_with_depth(name, kind, if depth == 0 { u32::MAX } else { depth })
    }

    pub(crate) fn declare_with_depth(&self, name: &str, kind: QueueKind, depth: u32) -> u32 {
        let route = match kind {
            QueueKind::Queue(position) => Route::in_ub(position),
            QueueKind::Bind => Route::IN_TO_OUT,
            QueueKind::Scratch => Route::Scratch(TPosition::VecCalc),
            QueueKind::Anywhere { position, event: None, .. } => Route::Scratch(position),
            QueueKind::Anywhere { position, event: Some(HardEvent(producer, consumer)), .. } => {
                Route::Queue { position, producer, consumer }
            }
        };
        let memory = if let QueueKind::Anywhere { memory, .. } = kind { memory } else { Memory::Ub };
        self.machine().cores[self.slot].buffers.declare(name, route, memory, depth) as u32
    }

    /// `InitBuffer`. A `TBuf` has a `count` of 1.
    pub fn init_buffer(&self, pipe: PipeId, queue: u32, count: u32, bytes: u64) {
        if bytes == 0 {
            self.machine().report(self.slot, Call::InitBuffer, Fault::Discouraged(Discouraged::EmptyBuffer));
        }
        let count = self.buffer_count(queue, count);
        let share = TscmShare {
            l1_bytes: self.chip().capacity(Memory::L1),
            sub_block: self.get_sub_block_idx().into(),
            sub_blocks: self.get_task_ratio().into(),
        };
        self.on_queue(queue, Call::InitBuffer, |core, queue, site| {
            let bytes = bytes.min(LARGEST_EXTENT).next_multiple_of(BLOCK_BYTES);
            let start = core.buffers.next_start(pipe, queue, u64::from(count.min(256)) * bytes, share);
            // Fixpipe has further tables behind that of its scales, and CATLASS takes them all as one buffer.
            let is_of_fixpipe = core.buffers.memory_of_queue(queue) == Memory::FixBuffer && count == 1;
            let room = core.memories[Memory::FixBuffer as usize].capacity.saturating_sub(start);
            let bytes = if is_of_fixpipe { bytes.min(room) } else { bytes };
            core.buffers.place(Tenure::Pipe(pipe), queue, count, start..start + bytes, site)
        });
    }

    /// The buffers that `queue` gets when the kernel has `asked` for so many: the same, except in a trial.
    fn buffer_count(&self, queue: u32, asked: u32) -> u32 {
        let machine = &mut *self.machine();
        let core = &machine.cores[self.slot];
        if queue as usize >= core.buffers.declared() || core.buffers.is_scratch(queue as usize) {
            return asked;
        }
        if let Some(what_if) = &machine.clock.what_if {
            let name = core.buffers.name(queue as usize);
            return what_if.buffer_count(core.site(Call::InitBuffer), queue, &name, asked);
        }
        if let Some(account) = machine.account(self.slot) {
            account.has_single_buffer |= asked == 1;
        }
        asked
    }

    /// `TBufPool::InitBuffer`, from the address `start` on. `pool` is the number of a `TBuf` that stands for the pool.
    pub fn init_pooled_buffer(&self, pool: u32, queue: u32, count: u32, bytes: u32, start: u32) {
        let first = u64::from(start)..u64::from(start) + u64::from(bytes).next_multiple_of(BLOCK_BYTES);
        self.on_queue(queue, Call::InitBuffer, |core, queue, site| {
            core.buffers.place(Tenure::Pool(pool), queue, count, first, site)
        });
    }

    pub fn pipe_end(&self, pipe: PipeId, memory: Memory) -> u64 {
        self.machine().cores[self.slot].buffers.pipe_end(pipe, memory)
    }

    pub fn reset_pool(&self, pool: u32) {
        let machine = &mut *self.machine();
        let core = &mut machine.cores[self.slot];
        core.buffers.reset_pool(pool, &mut core.order);
        machine.charge_waits(self.slot);
    }

    /// Reports that a pool of `bytes` has given out `used`.
    pub fn report_pool_overflow(&self, pool: &str, used: u64, bytes: u64) {
        let fault = Fault::Discouraged(Discouraged::PoolOverflow { pool: pool.into(), used, bytes });
        self.machine().report(self.slot, Call::InitBuffer, fault);
    }

    /// The position of the queue or the `TBuf` that `tensor` came from.
    pub fn position_of(&self, tensor: Address) -> Option<TPosition> {
        self.machine().cores[self.slot].buffers.position(tensor.buffer()?)
    }

    /// On a core with a cube, a `TPipe` keeps three flags of `M_MTE1` raised for Matmul (Huawei's `TPipe::Init`).
    pub fn reserve_matmul_flags(&self) {
        let machine = &mut *self.machine();
        let core = &mut machine.cores[self.slot];
        if core.instance.role.has_pipe(Pipe::M) && !matches!(machine.chip.arch, Arch::Dav1001 | Arch::Dav2002)
        {
            core.flags.of_pipe = [PipeFlag::Raised; 3];
            for _ in core.flags.of_pipe {
                core.buffers.event_ids.take(HardEvent(Pipe::M, Pipe::Mte1));
            }
        }
    }

    /// `TBuf::Get`.
    pub fn get_buffer(&self, queue: u32) -> LocalBuffer {
        self.local_buffer(self.on_queue(queue, Call::Get, |core, queue, _| core.buffers.scratch(queue)))
    }

    /// `AllocTensor`.
    pub fn alloc_tensor(&self, queue: u32) -> LocalBuffer {
        if self.is_scratch(queue) {
            return self.get_buffer(queue);
        }
        self.local_buffer(self.on_queue(queue, Call::AllocTensor, |core, queue, site| {
            core.buffers.allocate(queue, site, &mut core.order)
        }))
    }

    /// `EnQue`. The positions in its template arguments can give it another `event` than the queue's.
    pub fn en_que(&self, queue: u32, tensor: Address, event: Option<HardEvent>) {
        if self.is_scratch(queue) {
            return;
        }
        let ids = self.machine().chip.arch.event_ids();
        let crowd = self.on_queue(queue, Call::EnQue, |core, queue, _| {
            let is_first_use = !core.buffers.is_in_use(queue);
            let flag = core.buffers.enqueue(queue, tensor.buffer(), event, &mut core.order)?;
            check_flag(core, queue, flag, ids)?;
            Ok(is_first_use.then(|| core.buffers.crowd_beside(queue)))
        });
        if let Some((position, count)) = crowd.flatten().filter(|(_, count)| *count > ids.into()) {
            let fault = Fault::Discouraged(Discouraged::ManyBuffers { position, count, ids });
            self.machine().report(self.slot, Call::EnQue, fault);
        }
    }

    /// `DeQue`. `DeQue<GM, VECIN>` has the `consumer` V, and `DeQue<VECOUT, GM>` has MTE3.
    pub fn de_que(&self, queue: u32, consumer: Option<Pipe>) -> LocalBuffer {
        if self.is_scratch(queue) {
            return self.get_buffer(queue);
        }
        self.local_buffer(self.on_queue(queue, Call::DeQue, |core, queue, _| {
            core.buffers.dequeue(queue, consumer, &mut core.order)
        }))
    }

    /// `DeQue` for the second time, which Huawei's own operators do. `None` unless the library would get away with it.
    pub fn de_que_again(&self, queue: u32) -> Option<LocalBuffer> {
        let buffer = self.machine().cores[self.slot].buffers.remembered(queue as usize)?;
        let name = self.machine().cores[self.slot].buffers.name(queue as usize);
        self.machine().report(
            self.slot,
            Call::DeQue,
            Fault::Discouraged(Discouraged::DequeuedAgain { queue: name }),
        );
        Some(self.local_buffer(self.on_queue(queue, Call::DeQue, |_, _, _| Ok(buffer))))
    }

    /// `DeQue(tensor)` of a queue of depth 0.
    pub fn de_que_in_place(&self, queue: u32, tensor: Address) {
        self.on_queue(queue, Call::DeQue, |core, queue, _| {
            core.buffers.bring_forward(queue, tensor.buffer())?;
            core.buffers.dequeue(queue, None, &mut core.order)
        });
    }

    /// `FreeTensor`.
    pub fn free_tensor(&self, queue: u32, tensor: Address) {
        if !self.is_scratch(queue) {
            let ids = self.machine().chip.arch.event_ids();
            self.on_queue(queue, Call::FreeTensor, |core, queue, _| {
                let flag = core.buffers.free(queue, tensor.buffer(), &mut core.order)?;
                check_flag(core, queue, flag, ids)
            });
        }
    }

    /// `FreeAllEvent`.
    pub fn free_all_events(&self, queue: u32) {
        let machine = &mut *self.machine();
        let core = &mut machine.cores[self.slot];
        if (queue as usize) < core.buffers.declared() {
            core.buffers.free_events(queue as usize, &mut core.order);
            machine.charge_waits(self.slot);
        }
    }

    pub fn queue_status(&self, queue: u32) -> QueueStatus {
        self.machine().cores[self.slot].buffers.status(queue as usize).unwrap_or_default()
    }

    /// `LocalTensor<T> name(position, address, count)`, and what `LocalMemAllocator::Alloc` comes down to.
    pub fn static_tensor(&self, name: &str, memory: Memory, address: u64, bytes: u64) -> LocalBuffer {
        let machine = &mut *self.machine();
        let call = Call::StaticTensor;
        let site = machine.cores[self.slot].site(call);
        let offset = address.min(LARGEST_EXTENT);
        let extent = offset..offset + bytes.min(LARGEST_EXTENT);
        let buffer = machine.cores[self.slot]
            .buffers
            .place_static(name, memory, extent, site)
            .unwrap_or_else(|fault| {
                report_misuse(machine, self.slot, call, name.into(), fault);
                None
            });
        machine.end_call(self.slot, call, None);
        LocalBuffer { address: Address::Local { memory, offset, buffer }, bytes }
    }

    /// `LocalMemAllocator`'s constructor. A kernel may have one.
    pub(crate) fn open_allocator(&self) {
        let machine = &mut *self.machine();
        let call = Call::StaticTensor;
        Issuer::new(machine, self.slot, call).require(Feature::LocalMemAllocator);
        if core::mem::replace(&mut machine.cores[self.slot].buffers.has_allocator, true) {
            report_misuse(machine, self.slot, call, "LocalMemAllocator".into(), QueueFault::SecondOwner);
        }
    }

    fn is_scratch(&self, queue: u32) -> bool {
        self.machine().cores[self.slot].buffers.is_scratch(queue as usize)
    }

    /// Makes one call on a queue or a `TBuf`. A misuse stops the run and gives `None`.
    #[inline]
    fn on_queue<R>(
        &self,
        queue: u32,
        call: Call,
        change: impl FnOnce(&mut CoreState, usize, Site) -> Result<R, QueueFault>,
    ) -> Option<R> {
        let machine = &mut *self.machine();
        let core = &mut machine.cores[self.slot];
        let queue = queue as usize;
        if queue >= core.buffers.declared() {
            refuse_undeclared(Issuer::new(machine, self.slot, call));
            return None;
        }
        let site = core.site(call);
        if let Some(what_if) = machine.clock.what_if.as_ref().filter(|_| call == Call::AllocTensor) {
            what_if.note_allocation(site, queue as u32);
        }
        let result = change(core, queue, site).map_err(|fault| {
            let name = machine.cores[self.slot].buffers.name(queue);
            report_misuse(machine, self.slot, call, name, fault);
        });
        machine.end_call(self.slot, call, Some(queue));
        result.ok()
    }

    fn local_buffer(&self, buffer: Option<u16>) -> LocalBuffer {
        let buffers = &self.machine().cores[self.slot].buffers;
        let extent = buffer.map_or(0..0, |buffer| buffers.extent(buffer));
        let memory = buffer.and_then(|buffer| buffers.memory(buffer)).unwrap_or(Memory::Ub);
        LocalBuffer {
            address: Address::Local { memory, offset: extent.start, buffer },
            bytes: extent.end - extent.start,
        }
    }
}

/// A new `TPipe` resets the core's modes, and may give up a layout that has not been checked yet.
fn prepare_for_pipe(machine: &mut Machine, slot: usize) {
    machine.cores[slot].atomic = None;
    machine.cores[slot].registers = Default::default();
    machine.check_layout(slot);
}

/// The flag that a queue has raised must be one of the chip's `ids`, and must not be raised already. Queues that only
/// lend their buffers, and enqueue nothing, are on record as surviving a lack of ids.
#[inline]
fn check_flag(core: &CoreState, queue: usize, flag: Flag, ids: u8) -> Result<(), QueueFault> {
    let Flag { event, id } = flag;
    if id >= ids && core.buffers.is_in_use(queue) {
        let (position, count) = core.buffers.crowd_beside(queue);
        return Err(QueueFault::NoEventId { event, ids, position, count });
    }
    match core.flags.raised.iter().find(|(raised, ..)| *raised == flag) {
        Some(&(_, _, raised_at)) => Err(QueueFault::FlagInUse { event, id, raised_at }),
        None => Ok(()),
    }
}

#[cold]
fn report_misuse(machine: &mut Machine, slot: usize, call: Call, queue: Name, fault: QueueFault) {
    machine.report(slot, call, Fault::Queue { queue, fault });
}

#[cold]
fn refuse_undeclared(mut issuer: Issuer) {
    issuer.refuse(Fault::Queue { queue: "TQue".into(), fault: QueueFault::NotInitialised });
}
