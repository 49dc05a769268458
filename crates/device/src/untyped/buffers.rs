//! `TPipe`, queues, `TBuf`s, static tensors and event ids. A queue or a `TBuf` is a number within its core.

use super::Address;
use crate::api::EVENT_IDS;
use crate::fault::{Fault, FlagFault, QueueFault, Site};
use crate::machine::{Call, CoreState, Route};
use crate::{Core, HardEvent, Pipe, TPosition};

/// How many queues one instance may declare, in a loop for instance.
const MAX_DECLARED: usize = 1 << 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum QueueKind {
    /// `TQue<position>`; also `TQueBind<GM, VECIN>` and `TQueBind<VECOUT, GM>`.
    Queue(TPosition),
    /// `TQueBind` between `VECIN` and `VECOUT`, either way round.
    Bind,
    /// `TBuf`. The queue calls give its buffer or do nothing, as in the library.
    Scratch,
}

/// A whole buffer in UB. After a misuse, which stops the run, it is empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LocalBuffer {
    pub address: Address,
    pub bytes: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct QueueStatus {
    /// `GetTensorCountInQue`; `HasTensorInQue` is whether it is above 0.
    pub queued: u32,
    /// `VacantInQue`.
    pub is_vacant: bool,
    /// `HasIdleBuffer`.
    pub has_idle_buffer: bool,
}

fn buffer_of(tensor: Address) -> Option<u16> {
    if let Address::Ub { buffer, .. } = tensor { buffer } else { None }
}

#[doc(hidden)]
impl Core {
    /// `TPipe`'s constructor, or `Init`.
    pub fn open_pipe(&self) {
        let machine = &mut *self.machine();
        machine.cores[self.slot].atomic = None;
        machine.cores[self.slot].registers = Default::default();
        if core::mem::replace(&mut machine.cores[self.slot].buffers.has_pipe, true) {
            machine.report_queue(self.slot, Call::TPipe, "TPipe".into(), QueueFault::SecondOwner);
        } else {
            machine.check_layout(self.slot);
            machine.cores[self.slot].buffers.release();
            machine.cores[self.slot].flags.taken.clear();
        }
    }

    /// `TPipe`'s destructor, or `Destroy`. It may be called twice.
    pub fn close_pipe(&self) {
        if let Some(core) = self.machine().cores.get_mut(self.slot) {
            core.buffers.has_pipe = false;
            core.order.drain();
        }
    }

    /// `TPipe::Reset`.
    pub fn reset_pipe(&self) {
        self.close_pipe();
        self.open_pipe();
    }

    /// Declares a queue or a `TBuf`, and gives its number. This is no call. A `depth` of 0 sets no limit.
    pub fn declare_queue(&self, name: &str, kind: QueueKind, depth: u32) -> u32 {
        let route = match kind {
            QueueKind::Queue(position) => position.route(),
            QueueKind::Bind => Route::IN_TO_OUT,
            QueueKind::Scratch => Route::Scratch,
        };
        let machine = &mut *self.machine();
        let buffers = &mut machine.cores[self.slot].buffers;
        if buffers.declared() >= MAX_DECLARED {
            let fault = QueueFault::TooManyInKernel { count: MAX_DECLARED as u32 + 1 };
            machine.report_queue(self.slot, Call::InitBuffer, name.into(), fault);
            return u32::MAX;
        }
        buffers.declare(name, route, if depth == 0 { u32::MAX } else { depth }) as u32
    }

    /// `InitBuffer`. A `TBuf` has a `count` of 1.
    pub fn init_buffer(&self, queue: u32, count: u32, bytes: u64) {
        self.on_queue(queue, Call::InitBuffer, |core, queue, site| {
            core.buffers.place(queue, count, bytes, site)
        });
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

    /// `EnQue`. `EnQue<GM, VECIN>` has the `producer` MTE2, and `EnQue<VECOUT, GM>` has V.
    pub fn en_que(&self, queue: u32, tensor: Address, producer: Option<Pipe>) {
        if !self.is_scratch(queue) {
            self.on_queue(queue, Call::EnQue, |core, queue, _| {
                core.buffers.enqueue(queue, buffer_of(tensor), producer, &mut core.order)
            });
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

    /// `FreeTensor`.
    pub fn free_tensor(&self, queue: u32, tensor: Address) {
        if !self.is_scratch(queue) {
            self.on_queue(queue, Call::FreeTensor, |core, queue, _| {
                core.buffers.free(queue, buffer_of(tensor), &mut core.order)
            });
        }
    }

    /// `FreeAllEvent`.
    pub fn free_all_events(&self, queue: u32) {
        let core = &mut self.machine().cores[self.slot];
        if (queue as usize) < core.buffers.declared() {
            core.buffers.free_events(queue as usize, &mut core.order);
        }
    }

    pub fn queue_status(&self, queue: u32) -> QueueStatus {
        let (queued, is_vacant, has_idle_buffer) =
            self.machine().cores[self.slot].buffers.status(queue as usize).unwrap_or_default();
        QueueStatus { queued, is_vacant, has_idle_buffer }
    }

    /// `LocalTensor<T> name(position, address, count)`, and what `LocalMemAllocator::Alloc` comes down to.
    pub fn static_tensor(&self, name: &str, address: u64, bytes: u64) -> LocalBuffer {
        let placed = self.place_static(name, address, bytes);
        LocalBuffer { address: Address::Ub { offset: placed.offset, buffer: placed.buffer }, bytes }
    }

    /// `FetchEventID`: the lowest id that `AllocEventID` has not handed out.
    pub fn fetch_event_id(&self, event: HardEvent) -> u8 {
        let machine = &mut *self.machine();
        let free = (0..EVENT_IDS).find(|id| !machine.cores[self.slot].flags.taken.contains(&(event, *id)));
        free.unwrap_or_else(|| {
            machine.report(
                self.slot,
                Call::TPipe,
                Fault::Flag { event, id: EVENT_IDS, fault: FlagFault::NoSuchId },
            );
            EVENT_IDS
        })
    }

    /// `AllocEventID`.
    pub fn alloc_event_id(&self, event: HardEvent) -> u8 {
        let id = self.fetch_event_id(event);
        self.machine().cores[self.slot].flags.taken.extend((id < EVENT_IDS).then_some((event, id)));
        id
    }

    /// `ReleaseEventID`.
    pub fn release_event_id(&self, event: HardEvent, id: u8) {
        self.machine().cores[self.slot].flags.taken.retain(|taken| *taken != (event, id));
    }

    fn is_scratch(&self, queue: u32) -> bool {
        self.machine().cores[self.slot].buffers.is_scratch(queue as usize)
    }

    fn on_queue<R>(
        &self,
        queue: u32,
        call: Call,
        change: impl FnOnce(&mut CoreState, usize, Site) -> Result<R, QueueFault>,
    ) -> Option<R> {
        let (machine, queue) = (&mut *self.machine(), queue as usize);
        if queue >= machine.cores[self.slot].buffers.declared() {
            machine.refuse(
                self.slot,
                call,
                Fault::Queue { queue: "TQue".into(), fault: QueueFault::NotInitialised },
            );
            return None;
        }
        machine.queue_call(self.slot, queue, call, |core, site| change(core, queue, site))
    }

    fn local_buffer(&self, buffer: Option<u16>) -> LocalBuffer {
        let extent = buffer.map_or(0..0, |buffer| self.machine().cores[self.slot].buffers.extent(buffer));
        LocalBuffer {
            address: Address::Ub { offset: extent.start, buffer },
            bytes: extent.end - extent.start,
        }
    }
}
