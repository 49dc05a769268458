//! The state of the device while kernels run.

mod buffers;
mod execute;
mod instruction;
mod order;
mod trace;
mod transfer;

use alloc::{collections::BinaryHeap, vec::Vec};
use core::cmp::Reverse;

pub use self::buffers::BufferState;
pub(crate) use self::buffers::{Buffers, Route};
pub use self::execute::MAX_INSTRUCTIONS;
pub(crate) use self::instruction::Instruction;
pub use self::instruction::{Call, Operand, Space};
pub use self::order::Pipe;
pub(crate) use self::order::{Order, Signal, Stamp};
pub use self::trace::{BufferView, Event, Touch, Trace, TraceRequest};
pub(crate) use self::transfer::{Combine, clip};
use crate::api::{Barrier, Flags};
use crate::check::{GmHistory, Shadow, UbHistory};
use crate::clock::Clock;
use crate::fault::{Fault, FaultLog, Line, Site, Wait};
use crate::launch::{Instance, Role};
use crate::matmul::Channel;
use crate::memory::{Allocation, BufferGroup, POISON};
use crate::vector::Registers;
use crate::{Chip, DType, Feature, KernelKind, Launch, Memory};

/// A physical core, and the instance of the kernel that it is running.
#[derive(Debug)]
pub(crate) struct CoreState {
    pub instance: Instance,
    pub tile: Option<u32>,
    pub line: Option<Line>,
    /// Calls made by this instance.
    pub steps: u64,
    pub summary: CoreSummary,
    /// How far it has come, in cycles. The executor resumes the core that is furthest behind.
    pub clock: u64,
    pub waiting: Option<Wait>,
    pub finished: bool,
    pub buffers: Buffers,
    pub order: Order,
    pub flags: Flags,
    pub ub_history: UbHistory,
    pub shadow: Shadow,
    /// How copies to GM combine with what is there, after `SetAtomicAdd` and its like.
    pub atomic: Option<(DType, Combine)>,
    pub registers: Registers,
    /// The type of A and B in a Matmul object that the core drives.
    pub cube_input: Option<DType>,
    /// Each grows to its highest address in use, and keeps its bytes from one block to the next.
    pub memories: [Vec<u8>; Memory::ALL.len()],
}

/// What one instance did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CoreSummary {
    pub calls: u64,
    pub instructions: u64,
    pub gm_bytes_read: u64,
    pub gm_bytes_written: u64,
}

impl CoreState {
    pub fn new(instance: Instance) -> Self {
        Self {
            instance,
            tile: None,
            line: None,
            steps: 0,
            summary: CoreSummary::default(),
            clock: 0,
            waiting: None,
            finished: false,
            buffers: Buffers::default(),
            order: Order::new(instance.role),
            flags: Flags::default(),
            ub_history: UbHistory::default(),
            shadow: Shadow::default(),
            atomic: None,
            cube_input: None,
            registers: Registers::default(),
            memories: Default::default(),
        }
    }

    /// Moves on to a block of a later round.
    pub fn begin(&mut self, block: u32) {
        let memories = core::mem::take(&mut self.memories);
        let mut next = Self { clock: self.clock, memories, ..Self::new(Instance { block, ..self.instance }) };
        core::mem::swap(&mut next.order, &mut self.order);
        next.order.restart();
        *self = next;
    }

    pub fn site(&self, call: Call) -> Site {
        Site { instance: self.instance, tile: self.tile, step: self.steps, call, line: self.line }
    }
}

#[derive(Debug)]
pub(crate) struct Machine {
    pub chip: Chip,
    /// Whether tensors hold bytes.
    pub has_values: bool,
    pub gm: Vec<Allocation>,
    pub launch: Launch,
    /// The physical cores in use, block by block. A core's index here is its *slot*.
    pub cores: Vec<CoreState>,
    /// One for each group of a mix kernel.
    pub channels: Vec<Channel>,
    /// Cores that can go on, by their clocks.
    pub ready: BinaryHeap<Reverse<(u64, usize)>>,
    pub barrier: Barrier,
    pub clock: Clock,
    pub faults: FaultLog,
    pub trace: Option<Trace>,
    /// For each memory, the buffers of the core that has filled it most.
    pub fullest: [Vec<BufferGroup>; Memory::ALL.len()],
    /// Whether a kernel has called `DataCacheCleanAndInvalid`.
    pub has_cleaned_cache: bool,
    pub instructions: u64,
    pub work: u64,
    /// The running core pauses when `work` reaches this, or when its clock passes `horizon`.
    pub pause_at_work: u64,
    pub horizon: u64,
    /// Working space for arithmetic.
    pub scratch: crate::math::Scratch,
}

impl Machine {
    pub fn new(chip: Chip, has_values: bool) -> Self {
        Self {
            chip,
            has_values,
            gm: Vec::new(),
            launch: Launch::new(KernelKind::Vector, 0),
            cores: Vec::new(),
            channels: Vec::new(),
            ready: BinaryHeap::new(),
            barrier: Barrier::default(),
            clock: Clock::new(&chip),
            faults: FaultLog::default(),
            trace: None,
            has_cleaned_cache: false,
            fullest: Default::default(),
            instructions: 0,
            work: 0,
            pause_at_work: 0,
            horizon: 0,
            scratch: crate::math::Scratch::default(),
        }
    }

    pub fn report(&mut self, slot: usize, call: Call, fault: Fault) {
        self.report_at(self.cores[slot].site(call), fault);
    }

    pub fn report_at(&mut self, site: Site, fault: Fault) {
        if let Some(trace) = self.trace.as_mut().filter(|_| !self.faults.stopped) {
            trace.faults.push(fault.clone());
        }
        self.faults.report(fault, Some(site));
    }

    /// Whether the chip has `feature`. If not, the run stops.
    pub fn require(&mut self, slot: usize, call: Call, feature: Feature) -> bool {
        let supported = self.chip.arch.supports(feature);
        if !supported {
            self.report(slot, call, Fault::Unsupported(feature));
        }
        supported
    }

    /// Whether the running core should let another run, or let the host have its turn.
    pub fn turn_is_over(&self, slot: usize) -> bool {
        self.work >= self.pause_at_work || self.cores[slot].clock > self.horizon
    }

    /// Whether a parameter is in its documented range. If not, the run stops.
    pub fn require_at_most(
        &mut self,
        slot: usize,
        call: Call,
        name: &'static str,
        value: u64,
        most: u64,
    ) -> bool {
        if value > most {
            self.report(slot, call, Fault::Parameter { name, value, allowed: 0..most + 1, multiple_of: 1 });
        }
        value <= most
    }

    /// Whether the core has a vector unit. On a cube core, vector calls do nothing.
    pub fn has_vector_unit(&self, slot: usize) -> bool {
        self.cores[slot].instance.role != Role::Cube
    }

    /// Everything so far is ordered before everything to come.
    pub fn forget_gm_accesses(&mut self) {
        self.gm.iter_mut().for_each(|allocation| allocation.history = GmHistory::default());
    }

    /// Lets the other cores of this core's block look again at what they are waiting for.
    pub fn wake_group(&mut self, slot: usize) {
        self.wake(self.group(slot));
    }

    pub fn wake(&mut self, slots: core::ops::Range<usize>) {
        for slot in slots {
            if self.cores[slot].waiting.take().is_some() {
                self.ready.push(Reverse((self.cores[slot].clock, slot)));
            }
        }
    }

    /// The slots of the cores that run the same block as `slot`.
    pub fn group(&self, slot: usize) -> core::ops::Range<usize> {
        let size = self.launch.kind.roles(&self.chip).len();
        slot - slot % size..slot - slot % size + size
    }

    /// A local memory, grown to hold at least `end` bytes.
    pub fn local_bytes(&mut self, slot: usize, memory: Memory, end: u64) -> &mut Vec<u8> {
        let bytes = &mut self.cores[slot].memories[memory as usize];
        if (bytes.len() as u64) < end {
            bytes.resize(end as usize, POISON);
        }
        bytes
    }
}
