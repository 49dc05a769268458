//! The bookkeeping behind `TPipe` and `TQue`: where each buffer lies, and who holds it.

use alloc::{collections::VecDeque, vec::Vec};
use core::ops::Range;

use super::event_ids::{EventIds, Flag};
use crate::check::{Order, Signal};
use crate::chip::{HardEvent, Memory, Pipe, TPosition};
use crate::dtype::DType;
use crate::fault::{BufferGroup, BufferState, QueueFault};
use crate::site::{Line, Name, Site};

/// No memory comes near this size, and sums of such sizes cannot overflow.
pub(crate) const LARGEST_EXTENT: u64 = 1 << 48;
const MAX_BUFFERS: u32 = 64;
/// Later static tensors are bounded only by their memory.
const MAX_STATIC_TENSORS: usize = 256;
/// The buffers of all the `TPipe`s of one instance, if it has several at once.
const MAX_BUFFERS_OF_ALL_PIPES: usize = 1024;
/// Beyond this many buffers, new ones take the numbers of lapsed ones.
const MOST_KEPT_BUFFERS: usize = 128;

/// A `TPipe`, within its core. Each lays its buffers out from address 0, as if it were the only one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PipeId(pub u32);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct QueueStatus {
    /// `GetTensorCountInQue`; `HasTensorInQue` is whether it is above 0.
    pub queued: u32,
    /// `VacantInQue`.
    pub is_vacant: bool,
    /// `HasIdleBuffer`.
    pub has_idle_buffer: bool,
}

/// What a set of buffers is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Route {
    /// `EnQue` and `DeQue` order the consumer after the producer; `FreeTensor` and `AllocTensor` do the reverse.
    Queue {
        position: TPosition,
        producer: Pipe,
        consumer: Pipe,
    },
    Scratch(TPosition),
    Static,
}

impl Route {
    /// `TQueBind<VECIN, VECOUT>`.
    pub const IN_TO_OUT: Self =
        Self::Queue { position: TPosition::VecIn, producer: Pipe::Mte2, consumer: Pipe::Mte3 };

    fn position(self) -> Option<TPosition> {
        match self {
            Self::Queue { position, .. } | Self::Scratch(position) => Some(position),
            Self::Static => None,
        }
    }

    /// `TQue<position>` in UB.
    pub fn in_ub(position: TPosition) -> Self {
        let (producer, consumer) = match position {
            TPosition::VecIn => (Pipe::Mte2, Pipe::V),
            TPosition::VecOut => (Pipe::V, Pipe::Mte3),
            _ => (Pipe::Mte2, Pipe::Mte3),
        };
        Self::Queue { position, producer, consumer }
    }
}

/// How a core shares the top of L1 with the other vector core of its block.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TscmShare {
    pub l1_bytes: u64,
    pub sub_block: u64,
    pub sub_blocks: u64,
}

/// What keeps a buffer in its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tenure {
    Pipe(PipeId),
    /// A `TBufPool`, by the number of the `TBuf` that stands for it.
    Pool(u32),
    Static,
    /// Its pipe or pool has been reset. A tensor that is left over still reaches its bytes, as it does on a chip.
    Lapsed,
}

#[derive(Debug)]
struct Buffer {
    queue: usize,
    tenure: Tenure,
    memory: Memory,
    extent: Range<u64>,
    state: BufferState,
    /// The `AllocTensor` that last took it.
    holder: Option<Site>,
    /// What the next `DeQue` or `AllocTensor` of this buffer waits for.
    signal: Signal,
    /// The flag that carries that signal, which is raised until then.
    flag: Option<Flag>,
    /// What a source kernel last took its elements for.
    dtype: Option<DType>,
}

impl Buffer {
    fn new(queue: usize, tenure: Tenure, memory: Memory, extent: Range<u64>, state: BufferState) -> Self {
        Self {
            queue,
            tenure,
            memory,
            extent,
            state,
            holder: None,
            signal: Signal::default(),
            flag: None,
            dtype: None,
        }
    }

    fn meets(&self, memory: Memory, bytes: &Range<u64>) -> bool {
        self.memory == memory && self.extent.start < bytes.end && bytes.start < self.extent.end
    }

    /// A pool's buffers lie in the room that the pool has taken.
    fn takes_room_in(&self, memory: Memory) -> bool {
        self.memory == memory && matches!(self.tenure, Tenure::Pipe(_) | Tenure::Static)
    }
}

#[derive(Debug)]
struct Queue {
    name: Name,
    route: Route,
    memory: Memory,
    depth: u32,
    buffers: Range<usize>,
    /// Where the search for a free buffer starts.
    cursor: usize,
    queued: VecDeque<u16>,
    last_dequeued: Option<u16>,
    /// The line of its `InitBuffer`.
    sized_in: Option<Line>,
    /// Something has been enqueued since `InitBuffer` or `FreeAllEvent`.
    is_in_use: bool,
}

/// The queues and buffers of one instance of a kernel.
#[derive(Debug, Default)]
pub(crate) struct Buffers {
    /// Those that are alive, the latest last.
    pipes: Vec<PipeId>,
    /// What `GetTPipePtr` gives.
    pub latest_pipe: PipeId,
    pub event_ids: EventIds,
    pub has_allocator: bool,
    queues: Vec<Queue>,
    buffers: Vec<Buffer>,
    /// The latest call that placed buffers, until the layout is checked against the memories.
    pub unchecked: Option<Site>,
    /// What was still held when an earlier `TPipe` ended.
    leaked: Vec<(Name, Site)>,
    /// What the queues at `TSCM` have taken, from the top of L1 downwards.
    pub tscm_bytes: u64,
    /// What the Matmul objects have taken from the `TPipe`, by memory. They share it.
    pub matmul_room: [Range<u64>; Memory::ALL.len()],
    static_tensors: usize,
}

impl Buffers {
    pub fn declare(&mut self, name: &str, route: Route, memory: Memory, depth: u32) -> usize {
        self.queues.push(Queue {
            name: name.into(),
            route,
            memory,
            depth,
            buffers: 0..0,
            cursor: 0,
            queued: VecDeque::new(),
            last_dequeued: None,
            sized_in: None,
            is_in_use: false,
        });
        self.queues.len() - 1
    }

    pub fn declared(&self) -> usize {
        self.queues.len()
    }

    pub fn is_scratch(&self, queue: usize) -> bool {
        self.queues.get(queue).is_some_and(|queue| !matches!(queue.route, Route::Queue { .. }))
    }

    pub fn status(&self, queue: usize) -> Option<QueueStatus> {
        let Queue { queued, depth, buffers, .. } = self.queues.get(queue)?;
        Some(QueueStatus {
            queued: queued.len() as u32,
            is_vacant: queued.len() < *depth as usize,
            has_idle_buffer: self.buffers[buffers.clone()]
                .iter()
                .any(|buffer| buffer.state == BufferState::Free),
        })
    }

    /// `FreeAllEvent`.
    pub fn free_events(&mut self, queue: usize, order: &mut Order) {
        self.queues[queue].is_in_use = false;
        let producer = self.ends(queue).0;
        for number in self.queues[queue].buffers.clone() {
            if self.buffers[number].state == BufferState::Free {
                self.await_buffer(number, producer, order);
            }
        }
    }

    /// Raises a buffer's flag behind the work on the event's first pipe.
    fn signal_buffer(&mut self, number: u16, event: HardEvent, order: &mut Order) -> Flag {
        let flag = self.event_ids.take(event);
        let buffer = &mut self.buffers[usize::from(number)];
        buffer.signal = order.signal(event.0);
        // A buffer that is freed while it is queued gives its first flag up.
        buffer.flag.replace(flag).into_iter().for_each(|earlier| self.event_ids.release(earlier));
        flag
    }

    /// Makes `pipe` wait for a buffer's flag, and gives the id back.
    fn await_buffer(&mut self, number: usize, pipe: Pipe, order: &mut Order) {
        let buffer = &mut self.buffers[number];
        order.wait(pipe, &buffer.signal);
        buffer.flag.take().into_iter().for_each(|flag| self.event_ids.release(flag));
    }

    /// The queue that holds `flag` raised.
    pub fn raiser_of(&self, flag: Flag) -> Option<Name> {
        self.buffers.iter().find(|buffer| buffer.flag == Some(flag)).map(|buffer| self.name(buffer.queue))
    }

    pub fn is_in_use(&self, queue: usize) -> bool {
        self.queues[queue].is_in_use
    }

    /// A queue's position, and how many buffers the queues in use have there.
    pub fn crowd_beside(&self, queue: usize) -> (TPosition, u32) {
        let position = self.queues[queue].route.position();
        let beside = self.queues.iter().filter(|other| other.is_in_use && other.route.position() == position);
        (position.unwrap_or(TPosition::VecCalc), beside.map(|other| other.buffers.len() as u32).sum())
    }

    pub fn has_static_tensors(&self) -> bool {
        self.static_tensors > 0
    }

    /// Whether an `InitBuffer` has placed something in `memory`.
    pub fn has_pipe_buffers(&self, memory: Memory) -> bool {
        self.buffers.iter().any(|buffer| matches!(buffer.tenure, Tenure::Pipe(_)) && buffer.memory == memory)
    }

    /// The numbers of the buffers that have not lapsed.
    pub fn numbers(&self) -> impl Iterator<Item = u16> {
        (0..)
            .zip(&self.buffers)
            .filter(|(_, buffer)| buffer.tenure != Tenure::Lapsed)
            .map(|(number, _)| number)
    }

    pub fn state(&self, buffer: u16) -> BufferState {
        self.buffers.get(usize::from(buffer)).map_or(BufferState::Unmanaged, |buffer| buffer.state)
    }

    pub fn dtype(&self, buffer: u16) -> Option<DType> {
        self.buffers.get(usize::from(buffer))?.dtype
    }

    pub fn set_dtype(&mut self, buffer: Option<u16>, dtype: DType) {
        if let Some(buffer) = buffer.and_then(|buffer| self.buffers.get_mut(usize::from(buffer))) {
            buffer.dtype = Some(dtype);
        }
    }

    pub fn index_in_queue(&self, buffer: u16) -> u32 {
        let first =
            self.buffers.get(usize::from(buffer)).map_or(0, |buffer| self.queues[buffer.queue].buffers.start);
        usize::from(buffer).saturating_sub(first) as u32
    }

    /// The producer and the consumer.
    fn ends(&self, queue: usize) -> (Pipe, Pipe) {
        match self.queues[queue].route {
            Route::Queue { producer, consumer, .. } => (producer, consumer),
            Route::Scratch(_) | Route::Static => (Pipe::S, Pipe::S),
        }
    }

    pub fn extent(&self, buffer: u16) -> Range<u64> {
        self.buffers.get(usize::from(buffer)).map_or(0..0, |buffer| buffer.extent.clone())
    }

    /// `None` if there is no such buffer.
    pub fn memory(&self, buffer: u16) -> Option<Memory> {
        self.buffers.get(usize::from(buffer)).map(|buffer| buffer.memory)
    }

    pub fn position(&self, buffer: u16) -> Option<TPosition> {
        self.queues[self.buffers.get(usize::from(buffer))?.queue].route.position()
    }

    pub fn sized_in(&self, buffer: u16) -> Option<Line> {
        self.queues[self.buffers.get(usize::from(buffer))?.queue].sized_in
    }

    pub fn owner(&self, buffer: u16) -> Name {
        self.buffers.get(usize::from(buffer)).map_or_else(|| "UB".into(), |buffer| self.name(buffer.queue))
    }

    pub fn memory_of_queue(&self, queue: usize) -> Memory {
        self.queues[queue].memory
    }

    pub fn name(&self, queue: usize) -> Name {
        self.queues[queue].name.clone()
    }

    /// The buffers that are laid out upwards from address 0 of `memory`.
    fn laid_upwards(&self, memory: Memory) -> impl Iterator<Item = &Buffer> {
        let is_tscm = |buffer: &Buffer| self.queues[buffer.queue].route.position() == Some(TPosition::Tscm);
        self.buffers.iter().filter(move |buffer| buffer.takes_room_in(memory) && !is_tscm(buffer))
    }

    /// How much of `memory` the layout takes.
    pub fn top(&self, memory: Memory) -> u64 {
        let top = self.laid_upwards(memory).map(|buffer| buffer.extent.end).max().unwrap_or(0);
        let top = top.max(self.matmul_room[memory as usize].end);
        top + if memory == Memory::L1 { self.tscm_bytes } else { 0 }
    }

    /// Just past the buffers that `pipe` has placed in `memory`. It knows nothing of static tensors.
    pub fn pipe_end(&self, pipe: PipeId, memory: Memory) -> u64 {
        let placed = self.laid_upwards(memory).filter(|buffer| buffer.tenure == Tenure::Pipe(pipe));
        placed.map(|buffer| buffer.extent.end).fold(self.matmul_room[memory as usize].end, u64::max)
    }

    /// Where `InitBuffer` of `pipe` puts `bytes` for a queue: above all its earlier buffers, or for `TSCM` below them.
    pub fn next_start(&mut self, pipe: PipeId, queue: usize, bytes: u64, share: TscmShare) -> u64 {
        let Queue { route, memory, .. } = self.queues[queue];
        if route.position() != Some(TPosition::Tscm) {
            return self.pipe_end(pipe, memory);
        }
        self.tscm_bytes += share.sub_blocks * bytes;
        share.l1_bytes.saturating_sub(self.tscm_bytes) + share.sub_block * bytes
    }

    /// `InitBuffer`: places `count` buffers one after another, the first at `first`.
    pub fn place(
        &mut self,
        tenure: Tenure,
        queue: usize,
        count: u32,
        first: Range<u64>,
        site: Site,
    ) -> Result<(), QueueFault> {
        let memory = self.queues[queue].memory;
        let bytes = first.end - first.start;
        let of_owner = self.buffers.iter().filter(|buffer| buffer.tenure == tenure);
        let in_owner = (of_owner.count() as u32).saturating_add(count);
        if !(1..=MAX_BUFFERS).contains(&count) {
            return Err(QueueFault::BufferCount { count });
        } else if !self.queues[queue].buffers.is_empty() {
            return Err(QueueFault::InitialisedTwice);
        } else if in_owner > MAX_BUFFERS {
            return Err(QueueFault::TooManyInKernel { count: in_owner });
        }
        let extent = first.start..first.start + u64::from(count) * bytes;
        if self.buffers.iter().any(|buffer| buffer.tenure == Tenure::Static && buffer.meets(memory, &extent))
        {
            return Err(QueueFault::StaticBesidePipe);
        }
        let numbers = self.free_numbers(queue, count as usize)?;
        let state = if self.is_scratch(queue) { BufferState::Unmanaged } else { BufferState::Free };
        let starts = (0..u64::from(count)).map(|index| first.start + index * bytes);
        let placed = starts.map(|start| Buffer::new(queue, tenure, memory, start..start + bytes, state));
        self.buffers.splice(numbers.start..numbers.end.min(self.buffers.len()), placed);
        self.queues[queue].buffers = numbers;
        self.queues[queue].sized_in = site.line;
        self.unchecked = Some(site);
        Ok(())
    }

    /// `count` numbers in a row: those that the queue had before if they fit, and else new ones while there are few.
    fn free_numbers(&self, queue: usize, count: usize) -> Result<Range<usize>, QueueFault> {
        let len = self.buffers.len();
        let is_free =
            |it: &Buffer| it.tenure == Tenure::Lapsed && (it.queue == queue || len >= MOST_KEPT_BUFFERS);
        match self.buffers.windows(count).position(|run| run.iter().all(is_free)) {
            Some(first) => Ok(first..first + count),
            None if len < MAX_BUFFERS_OF_ALL_PIPES => Ok(len..len + count),
            None => Err(QueueFault::TooManyInKernel { count: (len + count) as u32 }),
        }
    }

    /// Declares a static tensor. Declaring the same one again, as a loop does, adds nothing.
    pub fn place_static(
        &mut self,
        name: &str,
        memory: Memory,
        extent: Range<u64>,
        site: Site,
    ) -> Result<Option<u16>, QueueFault> {
        if self.of_live_pipes().any(|buffer| buffer.meets(memory, &extent)) {
            return Err(QueueFault::StaticBesidePipe);
        }
        let known = self.buffers.iter().position(|buffer| {
            buffer.tenure == Tenure::Static
                && buffer.memory == memory
                && buffer.extent == extent
                && *self.queues[buffer.queue].name == *name
        });
        if known.is_some() || self.static_tensors >= MAX_STATIC_TENSORS {
            return Ok(known.map(|number| number as u16));
        }
        let queue = self.declare(name, Route::Static, memory, 0);
        let number = self.buffers.len();
        self.queues[queue].buffers = number..number + 1;
        self.buffers.push(Buffer::new(queue, Tenure::Static, memory, extent, BufferState::Unmanaged));
        self.static_tensors += 1;
        self.unchecked = Some(site);
        Ok(Some(number as u16))
    }

    /// A `TBuf`'s buffer.
    pub fn scratch(&self, queue: usize) -> Result<u16, QueueFault> {
        self.queues[queue]
            .buffers
            .clone()
            .next()
            .map(|number| number as u16)
            .ok_or(QueueFault::NotInitialised)
    }

    /// The queues' buffers that are not free.
    pub fn held(&self) -> Vec<(Name, Site)> {
        let held = self.buffers.iter().filter(|buffer| buffer.state != BufferState::Free);
        let held = held.filter_map(|buffer| Some((self.name(buffer.queue), buffer.holder?)));
        self.leaked.iter().cloned().chain(held).take(MAX_BUFFERS as usize).collect()
    }

    /// Makes a `TPipe`, and returns whether it is the only one alive.
    pub fn open_pipe(&mut self) -> bool {
        self.latest_pipe.0 = self.latest_pipe.0.wrapping_add(1);
        self.reopen_pipe(self.latest_pipe);
        self.pipes.len() == 1
    }

    /// Starts the layout of `pipe` anew, and forgets the buffers of those that have ended. Their queues can be
    /// initialised again.
    pub fn reopen_pipe(&mut self, pipe: PipeId) {
        self.close_pipe(pipe);
        for number in 0..self.buffers.len() {
            match self.buffers[number].tenure {
                Tenure::Pipe(own) if !self.pipes.contains(&own) => self.lapse(number),
                Tenure::Pool(_) if self.pipes.is_empty() => self.lapse(number),
                _ => {}
            }
        }
        if self.pipes.is_empty() {
            self.event_ids = EventIds::default();
            self.tscm_bytes = 0;
            self.matmul_room = Default::default();
        }
        // A kernel that makes pipes without end has no use for the oldest.
        if self.pipes.len() == MAX_BUFFERS as usize {
            self.pipes.remove(0);
        }
        self.pipes.push(pipe);
    }

    /// `TBufPool::Reset`. The producer of each free buffer waits for its last consumer.
    pub fn reset_pool(&mut self, pool: u32, order: &mut Order) {
        for number in 0..self.buffers.len() {
            let Buffer { queue, tenure, state, .. } = self.buffers[number];
            if tenure == Tenure::Pool(pool) {
                if state == BufferState::Free {
                    self.await_buffer(number, self.ends(queue).0, order);
                }
                self.lapse(number);
            }
        }
    }

    /// Gives a buffer's place up. Its queue can be initialised again.
    fn lapse(&mut self, number: usize) {
        let buffer = &mut self.buffers[number];
        let queue = &mut self.queues[buffer.queue];
        if buffer.state != BufferState::Free && self.leaked.len() < MAX_BUFFERS as usize {
            self.leaked.extend(buffer.holder.map(|holder| (queue.name.clone(), holder)));
        }
        buffer.flag.take().into_iter().for_each(|flag| self.event_ids.release(flag));
        buffer.tenure = Tenure::Lapsed;
        buffer.state = BufferState::Unmanaged;
        buffer.holder = None;
        queue.buffers = 0..0;
        queue.cursor = 0;
        queue.is_in_use = false;
        queue.queued.clear();
        queue.last_dequeued = None;
    }

    fn of_live_pipes(&self) -> impl Iterator<Item = &Buffer> {
        self.buffers
            .iter()
            .filter(|buffer| matches!(buffer.tenure, Tenure::Pipe(own) if self.pipes.contains(&own)))
    }

    /// Whether `memory` has both static tensors and buffers of a `TPipe` that is alive.
    pub fn mixes_layouts(&self, memory: Memory) -> bool {
        self.buffers.iter().any(|buffer| buffer.tenure == Tenure::Static && buffer.memory == memory)
            && self.of_live_pipes().any(|buffer| buffer.memory == memory)
    }

    /// Ends `pipe`. Its buffers keep their places until another is opened.
    pub fn close_pipe(&mut self, pipe: PipeId) {
        self.pipes.retain(|alive| *alive != pipe);
    }

    /// `AllocTensor`: the next free buffer, round robin.
    pub fn allocate(&mut self, queue: usize, site: Site, order: &mut Order) -> Result<u16, QueueFault> {
        let (producer, _) = self.ends(queue);
        let Queue { buffers: own, cursor, .. } = &mut self.queues[queue];
        let buffers = &mut self.buffers[own.clone()];
        if buffers.is_empty() {
            return Err(QueueFault::NotInitialised);
        } else if buffers[0].extent.is_empty() {
            return Err(QueueFault::ZeroLength);
        }
        let Some(found) =
            (*cursor..buffers.len()).chain(0..*cursor).find(|n| buffers[*n].state == BufferState::Free)
        else {
            return Err(QueueFault::NoFreeBuffer {
                holders: buffers.iter().filter_map(|buffer| buffer.holder).collect(),
            });
        };
        *cursor = found + 1;
        buffers[found].state = BufferState::Allocated;
        buffers[found].holder = Some(site);
        let number = own.start + found;
        self.await_buffer(number, producer, order);
        Ok(number as u16)
    }

    /// `EnQue`. Its template arguments can name another `event` than the queue's. Gives the flag that it has raised.
    pub fn enqueue(
        &mut self,
        queue: usize,
        buffer: Option<u16>,
        event: Option<HardEvent>,
        order: &mut Order,
    ) -> Result<Flag, QueueFault> {
        let (number, state) = self.own_buffer(queue, buffer)?;
        let Queue { depth, queued, .. } = &mut self.queues[queue];
        match state {
            BufferState::Free => return Err(QueueFault::AlreadyFree),
            BufferState::Queued => return Err(QueueFault::AlreadyQueued),
            _ if queued.len() >= *depth as usize => return Err(QueueFault::Full { depth: *depth }),
            _ => queued.push_back(number),
        }
        self.buffers[usize::from(number)].state = BufferState::Queued;
        self.queues[queue].is_in_use = true;
        let (producer, consumer) = self.ends(queue);
        Ok(self.signal_buffer(number, event.unwrap_or(HardEvent(producer, consumer)), order))
    }

    /// The buffer that an empty queue of depth 1 still remembers, if the kernel still holds it.
    pub fn remembered(&self, queue: usize) -> Option<u16> {
        let queue = self.queues.get(queue).filter(|queue| queue.depth == 1 && queue.queued.is_empty())?;
        queue.last_dequeued.filter(|number| self.state(*number) == BufferState::Dequeued)
    }

    /// Makes `buffer` the next that `dequeue` gives, as a queue of depth 0 has no order.
    pub fn bring_forward(&mut self, queue: usize, buffer: Option<u16>) -> Result<(), QueueFault> {
        let (number, _) = self.own_buffer(queue, buffer)?;
        let queued = &mut self.queues[queue].queued;
        let place = queued.iter().position(|it| *it == number).ok_or(QueueFault::Empty)?;
        queued.swap(0, place);
        Ok(())
    }

    pub fn dequeue(
        &mut self,
        queue: usize,
        consumer: Option<Pipe>,
        order: &mut Order,
    ) -> Result<u16, QueueFault> {
        let number = self.queues[queue].queued.pop_front().ok_or(QueueFault::Empty)?;
        self.queues[queue].last_dequeued = Some(number);
        self.buffers[usize::from(number)].state = BufferState::Dequeued;
        self.await_buffer(number.into(), consumer.unwrap_or(self.ends(queue).1), order);
        Ok(number)
    }

    /// `FreeTensor`. Gives the flag that it has raised.
    pub fn free(&mut self, queue: usize, buffer: Option<u16>, order: &mut Order) -> Result<Flag, QueueFault> {
        let (number, state) = self.own_buffer(queue, buffer)?;
        if state == BufferState::Free {
            return Err(QueueFault::AlreadyFree);
        }
        self.buffers[usize::from(number)].state = BufferState::Free;
        let (producer, consumer) = self.ends(queue);
        Ok(self.signal_buffer(number, HardEvent(consumer, producer), order))
    }

    fn own_buffer(&self, queue: usize, buffer: Option<u16>) -> Result<(u16, BufferState), QueueFault> {
        let number = buffer.filter(|number| self.queues[queue].buffers.contains(&usize::from(*number)));
        number
            .map(|number| (number, self.buffers[usize::from(number)].state))
            .ok_or(QueueFault::ForeignTensor)
    }

    /// The buffers in `memory`, queue by queue.
    pub fn groups(&self, memory: Memory) -> Vec<BufferGroup> {
        let groups =
            self.buffers.chunk_by(|a, b| a.queue == b.queue).filter(|group| group[0].takes_room_in(memory));
        let groups = groups.map(|group| BufferGroup {
            name: self.name(group[0].queue),
            count: group.len() as u64,
            bytes: group[0].extent.end - group[0].extent.start,
        });
        let Range { start, end } = self.matmul_room[memory as usize];
        let matmul =
            (end > start).then(|| BufferGroup { name: "Matmul".into(), count: 1, bytes: end - start });
        groups.chain(matmul).collect()
    }
}
