//! A window on one block's calls, for stepping and for tracing an element back. Nothing is kept unless it is asked
//! for: detail comes from running again.

pub mod tape;
mod taping;

use alloc::{boxed::Box, vec::Vec};
use core::ops::Range;

pub(crate) use self::taping::Heard;
use self::taping::Listener;
use super::{Instruction, Machine};
use crate::chip::{Memory, Pipe, Role};
use crate::dtype::DType;
use crate::fault::{BufferState, Fault};
use crate::memory::{Operand, Space};
use crate::opcode::Call;
use crate::ranges::{Span, clip};
use crate::site::{Name, Site};

/// How much of a buffer's contents an event keeps.
const PREVIEW_BYTES: u64 = 32;
const MOST_BUFFERS_SHOWN: usize = 64;

/// Which of a block's calls to keep.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TraceRequest {
    pub block: u32,
    /// Runs the other blocks too, for a kernel that waits for them or reads what they write.
    pub runs_all_blocks: bool,
    /// The calls are numbered over all the block's cores, in the order in which they run.
    pub from_step: u64,
    /// Start no earlier than this tile's first call.
    pub from_tile: Option<u32>,
    pub most_events: usize,
    /// Leaves out the loads and Mmads inside `Iterate`, and ends with the tile.
    pub is_brief: bool,
}

#[derive(Clone, Debug)]
pub struct Event {
    pub number: u64,
    pub site: Site,
    /// `None` for bookkeeping.
    pub pipe: Option<Pipe>,
    /// The queue that the call is made on.
    pub queue: Option<Name>,
    pub reads: Vec<Touch>,
    pub writes: Vec<Touch>,
    /// The UB buffers of the block's cores, after the call.
    pub buffers: Vec<BufferView>,
    pub faults: Vec<Fault>,
    /// The matrices that it read and wrote, for an instruction of the cube that the kernel issued by hand.
    pub movement: Option<alloc::rc::Rc<super::Movement>>,
}

/// An operand of a traced call.
#[derive(Clone, Debug)]
pub struct Touch {
    /// The core and its memory; `None` for GM.
    pub home: Option<(Role, Memory)>,
    pub tensor: Name,
    /// Which of its queue's buffers it is.
    pub buffer: Option<u32>,
    /// In bytes from the tensor's start.
    pub span: Span,
    /// Its first bytes after the call, if the run has values.
    pub preview: Vec<u8>,
    /// For a result of a source kernel's vector call, every byte, and whether it was made of written ones.
    pub results: Vec<(u8, bool)>,
    /// The type of a GM tensor. On the chip, what the latest call of a source kernel took the elements for.
    pub dtype: Option<DType>,
}

#[derive(Clone, Debug)]
pub struct BufferView {
    pub role: Role,
    pub queue: Name,
    pub index: u32,
    pub state: BufferState,
    pub addresses: Range<u64>,
    pub written_bytes: u64,
    /// As in [`Touch`].
    pub dtype: Option<DType>,
    pub preview: Vec<u8>,
}

#[derive(Debug)]
pub struct Trace {
    pub request: TraceRequest,
    pub events: Vec<Event>,
    /// The block's calls so far.
    pub steps: u64,
    /// Nothing more will be kept, so the run need not go on.
    pub is_full: bool,
    /// Faults of the call in progress.
    pub(super) faults: Vec<Fault>,
    listener: Option<Box<dyn Listener>>,
}

impl Trace {
    pub(crate) fn new(request: TraceRequest) -> Self {
        Self { request, events: Vec::new(), steps: 0, is_full: false, faults: Vec::new(), listener: None }
    }
}

impl Machine {
    /// Keeps a call that has just taken effect, if it is in the window.
    #[cold]
    pub(super) fn trace_call(
        &mut self,
        slot: usize,
        site: Site,
        queue: Option<usize>,
        instruction: Option<&Instruction>,
    ) {
        let group = self.group(slot);
        let is_on_cube = site.instance.role == Role::Cube;
        let Some(trace) = self.trace.as_mut().filter(|trace| !trace.is_full) else { return };
        let request = trace.request;
        let number = trace.steps;
        let faults = core::mem::take(&mut trace.faults);
        trace.steps += 1;
        let has_begun =
            !trace.events.is_empty() || (number >= request.from_step && site.tile >= request.from_tile);
        if request.is_brief {
            let has_left =
                |member: usize| self.cores[member].finished || self.cores[member].tile > request.from_tile;
            trace.is_full = group.clone().all(has_left);
            let is_by_hand = instruction
                .and_then(|instruction| instruction.writes.first())
                .is_some_and(|to| to.checks == crate::memory::Checks::All);
            let is_inner = is_on_cube && !is_by_hand && !matches!(site.call, Call::Iterate | Call::Fixpipe);
            if is_inner || site.tile != request.from_tile {
                return;
            }
        }
        if !has_begun {
            return;
        }

        let mut touches = |operands: Option<&[Operand]>| {
            operands.unwrap_or_default().iter().map(|operand| self.touch(operand)).collect()
        };
        let reads = touches(instruction.map(|it| it.reads));
        let mut writes: Vec<Touch> = touches(instruction.map(|it| it.writes));
        let is_computed = matches!(site.call, Call::Vector(_) | Call::Add) && site.line.is_some();
        if let Some(instruction) = instruction.filter(|_| is_computed && self.has_values && !request.is_brief)
        {
            for (touch, operand) in writes.iter_mut().zip(instruction.writes) {
                touch.results = self.results(operand);
            }
        }
        let queue = queue.map(|queue| self.cores[slot].buffers.name(queue));
        let buffers = group.flat_map(|member| self.buffer_views(member)).collect();
        let pipe = instruction.map(|instruction| instruction.pipe);
        if let Some(trace) = &mut self.trace {
            let movement = None;
            trace.events.push(Event { number, site, pipe, queue, reads, writes, buffers, faults, movement });
            trace.is_full |= trace.events.len() >= request.most_events;
        }
    }

    fn preview(&mut self, operand: &Operand) -> Vec<u8> {
        if !self.has_values || operand.span.is_empty() {
            return Vec::new();
        }
        let first =
            Operand { span: Span::run(operand.span.start, operand.span.len.min(PREVIEW_BYTES)), ..*operand };
        let bytes = self.source(&first);
        bytes[clip(first.span.row(0), bytes.len())].to_vec()
    }

    fn results(&mut self, operand: &Operand) -> Vec<(u8, bool)> {
        let span = operand.span;
        let memory = self.source(operand);
        let mut results = Vec::new();
        for row in 0..span.rows {
            results.extend(memory[clip(span.row(row), memory.len())].iter().map(|byte| (*byte, true)));
        }
        for (row, bytes, _) in self.holes(operand) {
            let hole = clip(row * span.len + bytes.start..row * span.len + bytes.end, results.len());
            results[hole].iter_mut().for_each(|(_, is_written)| *is_written = false);
        }
        results
    }

    fn touch(&mut self, operand: &Operand) -> Touch {
        let (home, buffer, dtype) = match operand.space {
            Space::Gm(number) => (None, None, Some(self.gm[number as usize].dtype)),
            Space::Local { slot, memory } => {
                let core = &self.cores[usize::from(slot)];
                (
                    Some((core.instance.role, memory)),
                    operand.buffer.map(|buffer| core.buffers.index_in_queue(buffer)),
                    operand
                        .buffer
                        .map_or(self.local(slot, memory).dtype, |buffer| core.buffers.dtype(buffer)),
                )
            }
        };
        let span =
            Span { start: operand.span.start.saturating_sub(self.bounds(operand).start), ..operand.span };
        Touch {
            home,
            tensor: self.tensor_name(operand),
            buffer,
            span,
            preview: self.preview(operand),
            results: Vec::new(),
            dtype,
        }
    }

    fn buffer_views(&mut self, slot: usize) -> Vec<BufferView> {
        let buffers = &self.cores[slot].buffers;
        let in_ub = buffers.numbers().filter(|buffer| buffers.memory(*buffer) == Some(Memory::Ub));
        let shown: Vec<u16> = in_ub.take(MOST_BUFFERS_SHOWN).collect();
        let view = |buffer: u16| {
            let core = &self.cores[slot];
            let addresses = core.buffers.extent(buffer);
            let size = addresses.end - addresses.start;
            let unwritten: u64 = self
                .local(slot, Memory::Ub)
                .unwritten
                .within(addresses.clone())
                .map(|(hole, _)| hole.end - hole.start)
                .sum();
            let fits = addresses.end <= self.chip.capacity(Memory::Ub);
            BufferView {
                role: core.instance.role,
                queue: core.buffers.owner(buffer),
                index: core.buffers.index_in_queue(buffer),
                state: core.buffers.state(buffer),
                written_bytes: size - unwritten,
                dtype: core.buffers.dtype(buffer),
                preview: if fits {
                    self.preview(&Operand::local(slot, Memory::Ub, Span::run(addresses.start, size)))
                } else {
                    Vec::new()
                },
                addresses,
            }
        };
        shown.into_iter().map(view).collect()
    }
}
