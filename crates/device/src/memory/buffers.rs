//! The bookkeeping behind `TPipe` and `TQue`: where each buffer lies, and who holds it.

use alloc::{collections::VecDeque, vec::Vec};
use core::ops::Range;

use crate::check::{Order, Signal};
use crate::chip::{Memory, Pipe, TPosition};
use crate::dtype::DType;
use crate::fault::{BufferGroup, BufferState, QueueFault};
use crate::site::{Name, Site};
use crate::units::BLOCK_BYTES;

/// No memory comes near this size, and sums of such sizes cannot overflow.
pub(crate) const LARGEST_EXTENT: u64 = 1 << 48;
const MAX_BUFFERS: u32 = 64;
/// Later static tensors are bounded only by their memory.
const MAX_STATIC_TENSORS: usize = 256;
/// A freed buffer holds one of its position's eight event ids until it is allocated again.
const MAX_BUFFERS_PER_POSITION: u32 = 8;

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
    Scratch,
    Static,
}

impl Route {
    /// `TQueBind<VECIN, VECOUT>`.
    pub const IN_TO_OUT: Self =
        Self::Queue { position: TPosition::VecIn, producer: Pipe::Mte2, consumer: Pipe::Mte3 };

    /// `TQue<position>`.
    pub fn at(position: TPosition) -> Self {
        let (producer, consumer) = match position {
            TPosition::VecIn => (Pipe::Mte2, Pipe::V),
            TPosition::VecOut => (Pipe::V, Pipe::Mte3),
            TPosition::VecCalc => (Pipe::Mte2, Pipe::Mte3),
        };
        Self::Queue { position, producer, consumer }
    }
}

#[derive(Debug)]
struct Buffer {
    queue: usize,
    memory: Memory,
    extent: Range<u64>,
    state: BufferState,
    /// The `AllocTensor` that last took it.
    holder: Option<Site>,
    /// What the next `DeQue` or `AllocTensor` of this buffer waits for.
    signal: Signal,
    /// What a source kernel last took its elements for.
    dtype: Option<DType>,
}

#[derive(Debug)]
struct Queue {
    name: Name,
    route: Route,
    depth: u32,
    buffers: Range<usize>,
    /// Where the search for a free buffer starts.
    cursor: usize,
    queued: VecDeque<u16>,
    /// `FreeAllEvent` has handed its event ids back.
    has_no_events: bool,
}

/// The queues and buffers of one instance of a kernel.
#[derive(Debug, Default)]
pub(crate) struct Buffers {
    pub has_pipe: bool,
    pub has_allocator: bool,
    queues: Vec<Queue>,
    buffers: Vec<Buffer>,
    /// The latest call that placed buffers, until the layout is checked against the memories.
    pub unchecked: Option<Site>,
    /// What was still held when an earlier `TPipe` ended.
    leaked: Vec<(Name, Site)>,
}

impl Buffers {
    pub fn declare(&mut self, name: &str, route: Route, depth: u32) -> usize {
        self.queues.push(Queue {
            name: name.into(),
            route,
            depth,
            buffers: 0..0,
            cursor: 0,
            queued: VecDeque::new(),
            has_no_events: false,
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
        self.queues[queue].has_no_events = true;
        let buffers = self.buffers[self.queues[queue].buffers.clone()].iter();
        for buffer in buffers.filter(|buffer| buffer.state == BufferState::Free) {
            order.wait(self.pipes(queue).0, &buffer.signal);
        }
    }

    pub fn count(&self) -> u16 {
        self.buffers.len() as u16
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
        (usize::from(buffer) - first) as u32
    }

    /// The producer and the consumer.
    fn pipes(&self, queue: usize) -> (Pipe, Pipe) {
        match self.queues[queue].route {
            Route::Queue { producer, consumer, .. } => (producer, consumer),
            Route::Scratch | Route::Static => (Pipe::S, Pipe::S),
        }
    }

    pub fn extent(&self, buffer: u16) -> Range<u64> {
        self.buffers.get(usize::from(buffer)).map_or(0..0, |buffer| buffer.extent.clone())
    }

    /// `None` if there is no such buffer.
    pub fn memory(&self, buffer: u16) -> Option<Memory> {
        self.buffers.get(usize::from(buffer)).map(|buffer| buffer.memory)
    }

    pub fn owner(&self, buffer: u16) -> Name {
        self.buffers.get(usize::from(buffer)).map_or_else(|| "UB".into(), |buffer| self.name(buffer.queue))
    }

    pub fn name(&self, queue: usize) -> Name {
        self.queues[queue].name.clone()
    }

    /// Just past the highest buffer in `memory`.
    pub fn top(&self, memory: Memory) -> u64 {
        self.buffers
            .iter()
            .filter(|buffer| buffer.memory == memory)
            .map(|buffer| buffer.extent.end)
            .max()
            .unwrap_or(0)
    }

    /// Just past the buffers that the `TPipe` has placed in UB. It knows nothing of static tensors.
    pub fn pipe_end(&self) -> u64 {
        let placed = self.buffers.iter().filter(|buffer| self.queues[buffer.queue].route != Route::Static);
        placed.filter(|buffer| buffer.memory == Memory::Ub).map(|buffer| buffer.extent.end).max().unwrap_or(0)
    }

    /// `InitBuffer`: places the buffers one after another, above all earlier ones.
    pub fn place(&mut self, queue: usize, count: u32, bytes: u64, site: Site) -> Result<(), QueueFault> {
        let position_of = |queue: &Queue| {
            if let Route::Queue { position, .. } = queue.route { Some(position) } else { None }
        };
        let position = position_of(&self.queues[queue]);
        let at_position =
            self.queues.iter().filter(|other| position_of(other) == position && !other.has_no_events);
        let at_position =
            at_position.map(|other| other.buffers.len() as u32).sum::<u32>().saturating_add(count);
        let in_kernel = (self.buffers.len() as u32).saturating_add(count);
        if !(1..=MAX_BUFFERS).contains(&count) {
            return Err(QueueFault::BufferCount { count });
        } else if bytes == 0 {
            return Err(QueueFault::ZeroLength);
        } else if !self.queues[queue].buffers.is_empty() {
            return Err(QueueFault::InitialisedTwice);
        } else if in_kernel > MAX_BUFFERS {
            return Err(QueueFault::TooManyInKernel { count: in_kernel });
        } else if self.queues.iter().any(|queue| queue.route == Route::Static) {
            return Err(QueueFault::StaticBesidePipe);
        } else if let Some(position) = position.filter(|_| at_position > MAX_BUFFERS_PER_POSITION) {
            return Err(QueueFault::TooManyAtPosition { position, count: at_position });
        }
        let bytes = bytes.min(LARGEST_EXTENT).next_multiple_of(BLOCK_BYTES);
        self.queues[queue].buffers = self.buffers.len()..in_kernel as usize;
        let state = if position.is_some() { BufferState::Free } else { BufferState::Unmanaged };
        let memory = position.map_or(Memory::Ub, TPosition::memory);
        for _ in 0..count {
            let extent = self.top(memory)..self.top(memory) + bytes;
            self.buffers.push(Buffer {
                queue,
                memory,
                extent,
                state,
                holder: None,
                signal: Signal::default(),
                dtype: None,
            });
        }
        self.unchecked = Some(site);
        Ok(())
    }

    /// Declares a static tensor. Declaring the same one again, as a loop does, adds nothing.
    pub fn place_static(
        &mut self,
        name: &str,
        memory: Memory,
        extent: Range<u64>,
        site: Site,
    ) -> Result<Option<u16>, QueueFault> {
        if self.buffers.first().is_some_and(|buffer| self.queues[buffer.queue].route != Route::Static) {
            return Err(QueueFault::StaticBesidePipe);
        }
        let known = self.buffers.iter().position(|buffer| {
            buffer.memory == memory && buffer.extent == extent && *self.queues[buffer.queue].name == *name
        });
        if known.is_some() || self.buffers.len() >= MAX_STATIC_TENSORS {
            return Ok(known.map(|number| number as u16));
        }
        let queue = self.declare(name, Route::Static, 0);
        let number = self.buffers.len();
        self.queues[queue].buffers = number..number + 1;
        self.buffers.push(Buffer {
            queue,
            memory,
            extent,
            state: BufferState::Unmanaged,
            holder: None,
            signal: Signal::default(),
            dtype: None,
        });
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

    /// Forgets the buffers of a `TPipe` that has ended. Its queues can be initialised again.
    pub fn release(&mut self) {
        if self.queues.iter().all(|queue| queue.route != Route::Static) {
            self.leaked = self.held();
            for buffer in self.buffers.drain(..) {
                let queue = &mut self.queues[buffer.queue];
                queue.buffers = 0..0;
                queue.cursor = 0;
                queue.has_no_events = false;
                queue.queued.clear();
            }
        }
    }

    /// `AllocTensor`: the next free buffer, round robin.
    pub fn allocate(&mut self, queue: usize, site: Site, order: &mut Order) -> Result<u16, QueueFault> {
        let (producer, _) = self.pipes(queue);
        let Queue { buffers: own, cursor, .. } = &mut self.queues[queue];
        let buffers = &mut self.buffers[own.clone()];
        if buffers.is_empty() {
            return Err(QueueFault::NotInitialised);
        }
        let Some(found) =
            (*cursor..buffers.len()).chain(0..*cursor).find(|n| buffers[*n].state == BufferState::Free)
        else {
            return Err(QueueFault::NoFreeBuffer {
                holders: buffers.iter().filter_map(|buffer| buffer.holder).collect(),
            });
        };
        *cursor = found + 1;
        order.wait(producer, &buffers[found].signal);
        buffers[found].state = BufferState::Allocated;
        buffers[found].holder = Some(site);
        Ok((own.start + found) as u16)
    }

    /// `EnQue`. Its template arguments can name another `producer` than the queue's.
    pub fn enqueue(
        &mut self,
        queue: usize,
        buffer: Option<u16>,
        producer: Option<Pipe>,
        order: &mut Order,
    ) -> Result<u16, QueueFault> {
        let (number, state) = self.own_buffer(queue, buffer)?;
        let Queue { depth, queued, .. } = &mut self.queues[queue];
        match state {
            BufferState::Free => return Err(QueueFault::AlreadyFree),
            BufferState::Queued => return Err(QueueFault::AlreadyQueued),
            _ if queued.len() >= *depth as usize => return Err(QueueFault::Full { depth: *depth }),
            _ => queued.push_back(number),
        }
        self.buffers[usize::from(number)].state = BufferState::Queued;
        self.buffers[usize::from(number)].signal = order.signal(producer.unwrap_or(self.pipes(queue).0));
        Ok(number)
    }

    pub fn dequeue(
        &mut self,
        queue: usize,
        consumer: Option<Pipe>,
        order: &mut Order,
    ) -> Result<u16, QueueFault> {
        let number = self.queues[queue].queued.pop_front().ok_or(QueueFault::Empty)?;
        self.buffers[usize::from(number)].state = BufferState::Dequeued;
        order.wait(consumer.unwrap_or(self.pipes(queue).1), &self.buffers[usize::from(number)].signal);
        Ok(number)
    }

    pub fn free(&mut self, queue: usize, buffer: Option<u16>, order: &mut Order) -> Result<u16, QueueFault> {
        let (number, state) = self.own_buffer(queue, buffer)?;
        if state == BufferState::Free {
            return Err(QueueFault::AlreadyFree);
        }
        self.buffers[usize::from(number)].state = BufferState::Free;
        self.buffers[usize::from(number)].signal = order.signal(self.pipes(queue).1);
        Ok(number)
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
            self.buffers.chunk_by(|a, b| a.queue == b.queue).filter(|group| group[0].memory == memory);
        let groups = groups.map(|group| BufferGroup {
            name: self.name(group[0].queue),
            count: group.len() as u64,
            bytes: group[0].extent.end - group[0].extent.start,
        });
        groups.collect()
    }
}
