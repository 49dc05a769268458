//! The state of the device while kernels run, and the path that every instruction takes through it.

mod bounds;
mod buffers;
mod instruction;
mod transfer;

use alloc::{collections::BinaryHeap, vec::Vec};
use core::cmp::Reverse;

pub(crate) use self::buffers::{Buffers, Queue};
pub use self::instruction::Call;
pub(crate) use self::instruction::Instruction;
pub use self::instruction::{Operand, Space};
pub(crate) use self::transfer::clip;
use crate::fault::{Fault, FaultLog, Limit, Site, Wait};
use crate::launch::{Instance, Role};
use crate::matmul::Channel;
use crate::memory::{Allocation, POISON};
use crate::{Chip, Feature, KernelKind, Launch, Memory};

/// The most instructions in one run. Queue calls are scalar bookkeeping and do not count.
pub const MAX_INSTRUCTIONS: u64 = 100_000_000;
/// The most work in one run. A unit of work takes roughly a nanosecond.
const MAX_WORK: u64 = 1 << 36;
const WORK_PER_CALL: u64 = 16;
const BYTES_PER_WORK: u64 = 8;

/// A physical core, and the instance of the kernel that it is running.
#[derive(Debug)]
pub(crate) struct CoreState {
    pub instance: Instance,
    pub tile: Option<u32>,
    /// Calls made by this instance.
    pub steps: u64,
    pub summary: CoreSummary,
    /// Orders the cores: the executor resumes the one that is furthest behind.
    pub clock: u64,
    pub waiting: Option<Wait>,
    pub finished: bool,
    pub buffers: Buffers,
    /// Each grows to its highest address in use, and keeps its bytes from one block to the next.
    memories: [Vec<u8>; Memory::ALL.len()],
}

/// What one instance did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CoreSummary {
    pub instructions: u64,
    pub gm_bytes_read: u64,
    pub gm_bytes_written: u64,
}

impl CoreState {
    pub fn new(instance: Instance) -> Self {
        Self {
            instance,
            tile: None,
            steps: 0,
            summary: CoreSummary::default(),
            clock: 0,
            waiting: None,
            finished: false,
            buffers: Buffers::default(),
            memories: Default::default(),
        }
    }

    /// Moves on to a block of a later round.
    pub fn begin(&mut self, block: u32) {
        let memories = core::mem::take(&mut self.memories);
        *self = Self { clock: self.clock, memories, ..Self::new(Instance { block, ..self.instance }) };
    }

    pub fn site(&self, call: Call) -> Site {
        Site { instance: self.instance, tile: self.tile, step: self.steps, call }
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
    pub faults: FaultLog,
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
            faults: FaultLog::default(),
            instructions: 0,
            work: 0,
            pause_at_work: 0,
            horizon: 0,
            scratch: crate::math::Scratch::default(),
        }
    }

    pub fn report(&mut self, slot: usize, call: Call, fault: Fault) {
        self.faults.report(fault, Some(self.cores[slot].site(call)));
    }

    /// Whether the chip has `feature`. If not, the run stops.
    pub fn require(&mut self, slot: usize, call: Call, feature: Feature) -> bool {
        let supported = self.chip.arch.supports(feature);
        if !supported {
            self.report(slot, call, Fault::Unsupported(feature));
        }
        supported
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

    /// Counts a call that issues no instruction.
    pub fn count_call(&mut self, slot: usize) {
        self.cores[slot].steps += 1;
        self.work += WORK_PER_CALL;
    }

    /// Checks and records an instruction. Returns whether its effect on the data should follow.
    pub fn issue(&mut self, slot: usize, instruction: &Instruction) -> bool {
        let Instruction { call, reads, writes } = *instruction;
        self.check_layout(slot);
        if self.instructions >= MAX_INSTRUCTIONS {
            self.report(slot, call, Fault::OverBudget(Limit::Instructions));
        } else if self.work >= MAX_WORK {
            self.report(slot, call, Fault::OverBudget(Limit::Work));
        }
        reads.iter().for_each(|operand| self.check_bounds(slot, call, operand, false));
        writes.iter().for_each(|operand| self.check_bounds(slot, call, operand, true));
        if self.faults.stopped {
            return false;
        }

        let core = &mut self.cores[slot];
        for operand in reads.iter().filter(|operand| matches!(operand.space, Space::Gm(_))) {
            core.summary.gm_bytes_read += operand.span.size();
        }
        for operand in writes.iter().filter(|operand| !operand.span.is_empty()) {
            if let Space::Gm(allocation) = operand.space {
                core.summary.gm_bytes_written += operand.span.size();
                self.gm[allocation as usize].record_write(
                    slot,
                    core.instance,
                    core.tile.unwrap_or(0),
                    operand.span,
                );
                self.work += operand.span.rows * WORK_PER_CALL;
            }
            if self.has_values {
                self.work += operand.span.size() / BYTES_PER_WORK;
            }
        }
        core.summary.instructions += 1;
        core.clock += 1;
        self.instructions += 1;
        self.count_call(slot);
        self.has_values
    }

    /// Lets the other cores of this core's block look again at what they are waiting for.
    pub fn wake_group(&mut self, slot: usize) {
        for slot in self.group(slot) {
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
