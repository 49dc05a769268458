//! The bookkeeping behind `TPipe` and `TQue`: where each buffer lies in UB, and who holds it.

use alloc::{collections::VecDeque, vec::Vec};
use core::ops::Range;

use super::{Call, Machine};
use crate::fault::{Fault, Name, QueueFault, Site};
use crate::memory::BufferGroup;
use crate::{BLOCK_BYTES, Memory, TPosition};

const MAX_BUFFERS: u32 = 64;
/// A freed buffer holds one of its position's eight event ids until it is allocated again.
const MAX_BUFFERS_PER_POSITION: u32 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum State {
    Free,
    Allocated,
    Queued,
    Dequeued,
}

#[derive(Debug)]
struct Buffer {
    queue: usize,
    extent: Range<u64>,
    state: State,
    /// The `AllocTensor` that last took it.
    holder: Option<Site>,
}

#[derive(Debug)]
pub(crate) struct Queue {
    name: Name,
    position: TPosition,
    depth: u32,
    buffers: Range<usize>,
    /// Where the search for a free buffer starts.
    cursor: usize,
    queued: VecDeque<u16>,
}

impl Queue {
    pub fn new(name: Name, position: TPosition, depth: u32) -> Self {
        Self { name, position, depth, buffers: 0..0, cursor: 0, queued: VecDeque::new() }
    }
}

/// The queues and buffers of one instance of a kernel.
#[derive(Debug, Default)]
pub(crate) struct Buffers {
    pub has_pipe: bool,
    queues: Vec<Queue>,
    buffers: Vec<Buffer>,
    /// Buffers have been placed since the layout was last checked against UB.
    unchecked: bool,
}

impl Buffers {
    pub fn declare(&mut self, queue: Queue) -> usize {
        self.queues.push(queue);
        self.queues.len() - 1
    }

    pub fn extent(&self, buffer: u16) -> Range<u64> {
        self.buffers.get(usize::from(buffer)).map_or(0..0, |buffer| buffer.extent.clone())
    }

    pub fn owner(&self, buffer: u16) -> Name {
        self.buffers.get(usize::from(buffer)).map_or_else(|| "UB".into(), |buffer| self.name(buffer.queue))
    }

    pub fn name(&self, queue: usize) -> Name {
        self.queues[queue].name.clone()
    }

    fn top(&self) -> u64 {
        self.buffers.last().map_or(0, |buffer| buffer.extent.end)
    }

    /// `InitBuffer`: places the buffers one after another, above all earlier ones.
    pub fn place(&mut self, queue: usize, count: u32, bytes: u64) -> Result<(), QueueFault> {
        let position = self.queues[queue].position;
        let at_position = self.queues.iter().filter(|other| other.position == position);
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
        } else if at_position > MAX_BUFFERS_PER_POSITION {
            return Err(QueueFault::TooManyAtPosition { position, count: at_position });
        }
        // No memory comes near this size, and sums of such sizes cannot overflow.
        let bytes = bytes.min(1 << 48).next_multiple_of(BLOCK_BYTES);
        self.queues[queue].buffers = self.buffers.len()..in_kernel as usize;
        for _ in 0..count {
            let extent = self.top()..self.top() + bytes;
            self.buffers.push(Buffer { queue, extent, state: State::Free, holder: None });
        }
        self.unchecked = true;
        Ok(())
    }

    /// `AllocTensor`: the next free buffer, round robin.
    pub fn allocate(&mut self, queue: usize, site: Site) -> Result<u16, QueueFault> {
        let Queue { buffers: own, cursor, .. } = &mut self.queues[queue];
        let buffers = &mut self.buffers[own.clone()];
        if buffers.is_empty() {
            return Err(QueueFault::NotInitialised);
        }
        let Some(found) =
            (*cursor..buffers.len()).chain(0..*cursor).find(|n| buffers[*n].state == State::Free)
        else {
            return Err(QueueFault::NoFreeBuffer {
                holders: buffers.iter().filter_map(|buffer| buffer.holder).collect(),
            });
        };
        *cursor = found + 1;
        (buffers[found].state, buffers[found].holder) = (State::Allocated, Some(site));
        Ok((own.start + found) as u16)
    }

    pub fn enqueue(&mut self, queue: usize, buffer: Option<u16>) -> Result<u16, QueueFault> {
        let (number, state) = self.own_buffer(queue, buffer)?;
        let Queue { depth, queued, .. } = &mut self.queues[queue];
        match state {
            State::Free => return Err(QueueFault::AlreadyFree),
            State::Queued => return Err(QueueFault::AlreadyQueued),
            _ if queued.len() >= *depth as usize => return Err(QueueFault::Full { depth: *depth }),
            _ => queued.push_back(number),
        }
        self.buffers[usize::from(number)].state = State::Queued;
        Ok(number)
    }

    pub fn dequeue(&mut self, queue: usize) -> Result<u16, QueueFault> {
        let number = self.queues[queue].queued.pop_front().ok_or(QueueFault::Empty)?;
        self.buffers[usize::from(number)].state = State::Dequeued;
        Ok(number)
    }

    pub fn free(&mut self, queue: usize, buffer: Option<u16>) -> Result<u16, QueueFault> {
        let (number, state) = self.own_buffer(queue, buffer)?;
        if state == State::Free {
            return Err(QueueFault::AlreadyFree);
        }
        self.buffers[usize::from(number)].state = State::Free;
        Ok(number)
    }

    fn own_buffer(&self, queue: usize, buffer: Option<u16>) -> Result<(u16, State), QueueFault> {
        let number = buffer.filter(|number| self.queues[queue].buffers.contains(&usize::from(*number)));
        number
            .map(|number| (number, self.buffers[usize::from(number)].state))
            .ok_or(QueueFault::ForeignTensor)
    }

    fn groups(&self) -> Vec<BufferGroup> {
        let groups = self.buffers.chunk_by(|a, b| a.queue == b.queue).map(|group| BufferGroup {
            name: self.name(group[0].queue),
            count: group.len() as u64,
            bytes: group[0].extent.end - group[0].extent.start,
        });
        groups.collect()
    }
}

impl Machine {
    /// Checks the buffers against UB. It waits for the first use after a run of `InitBuffer` calls, so that an
    /// overflow is itemised in full.
    pub fn check_layout(&mut self, slot: usize) {
        let buffers = &mut self.cores[slot].buffers;
        if !core::mem::take(&mut buffers.unchecked) {
            return;
        }
        let (used, usable, capacity) = (buffers.top(), self.chip.usable_ub(), self.chip.capacity(Memory::Ub));
        if used > capacity {
            let fault = Fault::Capacity { memory: Memory::Ub, capacity, buffers: buffers.groups() };
            self.report(slot, Call::InitBuffer, fault);
        } else if used > usable {
            self.report(slot, Call::InitBuffer, Fault::ReservedUb { used, usable });
        }
    }
}
