//! One physical core: its memories, its registers, and the instance of the kernel that it is running.

use core::ops::Range;

use super::Flags;
use super::core_flags::CoreFlags;
use super::polling::Poller;
use crate::check::{Hearsay, Order, PointerStores};
use crate::chip::{Chip, Memory};
use crate::dtype::DType;
use crate::fault::Wait;
use crate::memory::{Buffers, LocalMemory};
use crate::opcode::Call;
use crate::site::{Instance, Line, Site};

/// After this many scalar loads and stores in a row, a core's turn is longer by so many cycles while they go on. They use
/// nothing that cores share, and changing cores would take longer than making them.
const LONG_SCALAR_RUN: u64 = 16;
const SCALAR_LEAD: u64 = 1 << 16;

#[derive(Debug)]
pub(crate) struct CoreState {
    pub instance: Instance,
    pub tile: Option<u32>,
    pub line: Option<Line>,
    /// It outlasts the return from the kernel, which has no line.
    pub last_line: Option<Line>,
    /// Calls made by this instance.
    pub steps: u64,
    /// The step from which on it has made nothing but scalar loads and stores.
    pub accesses_since: u64,
    pub summary: CoreSummary,
    /// How far it has come, in cycles. The executor resumes the core that is furthest behind.
    pub clock: u64,
    pub waiting: Option<Wait>,
    pub finished: bool,
    pub buffers: Buffers,
    pub order: Order,
    pub hearsay: Hearsay,
    pub flags: Flags,
    pub core_flags: CoreFlags,
    pub poller: Poller,
    pub pointer_stores: PointerStores,
    /// The Matmul object that has computed and not had its `End`, by its number, and where it computed.
    pub unended_matmul: Option<(usize, Site)>,
    pub atomic: Option<AtomicMode>,
    pub registers: Registers,
    /// Whether halves saturate, once the kernel has said so in the control register.
    pub saturates: Option<bool>,
    /// Made by the first of the cube's instructions that a kernel issues by hand.
    pub cube: Option<alloc::boxed::Box<super::CubeState>>,
    /// By [`Memory`].
    pub memories: [LocalMemory; Memory::ALL.len()],
}

/// An atomic operation: fills its first slice from the other two.
pub(crate) type Combine = fn(DType, &mut [u8], &[u8], &[u8]);

/// How copies to GM combine with what is there, after `SetAtomicAdd` and its like.
#[derive(Clone, Copy, Debug)]
pub(crate) struct AtomicMode {
    pub dtype: DType,
    pub combine: Combine,
    /// The call that sets this mode, and its line unless a Matmul call has asked for the mode.
    pub call: Call,
    pub line: Option<Line>,
}

/// The vector unit's settings.
#[derive(Debug)]
pub(crate) struct Registers {
    pub mask: u128,
    pub is_counter: bool,
    pub deq_scale: Option<f32>,
    /// The bytes of each `isa::Special`, with where they come from if they were never written.
    pub special: [alloc::vec::Vec<(u8, Option<crate::fault::Origin>)>; 5],
    /// No register: the bytes that the latest `Not` read and wrote, and how many instructions the core had issued then.
    pub complements: Option<([Range<u64>; 2], u64)>,
}

impl Default for Registers {
    fn default() -> Self {
        Self {
            mask: u128::MAX,
            is_counter: false,
            deq_scale: None,
            special: Default::default(),
            complements: None,
        }
    }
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
    pub fn new(instance: Instance, chip: &Chip) -> Self {
        Self {
            instance,
            tile: None,
            line: None,
            last_line: None,
            steps: 0,
            accesses_since: 0,
            summary: CoreSummary::default(),
            clock: 0,
            waiting: None,
            finished: false,
            buffers: Buffers::default(),
            order: Order::new(instance.role),
            hearsay: Hearsay::default(),
            flags: Flags::default(),
            core_flags: CoreFlags::default(),
            poller: Poller::default(),
            pointer_stores: PointerStores::default(),
            unended_matmul: None,
            atomic: None,
            registers: Registers::default(),
            saturates: None,
            cube: None,
            memories: Memory::ALL.map(|memory| LocalMemory::new(chip.capacity(memory))),
        }
    }

    /// Moves on to a block of a later round, which inherits only the time and the memories' bytes.
    pub fn begin(&mut self, block: u32) {
        // Every field is named, so that a new one cannot be forgotten here.
        let Self {
            instance,
            tile,
            line,
            last_line,
            steps,
            accesses_since,
            summary,
            clock: _,
            waiting,
            finished,
            buffers,
            order,
            hearsay,
            flags,
            core_flags,
            poller,
            pointer_stores,
            unended_matmul,
            atomic,
            registers,
            saturates,
            cube,
            memories,
        } = self;
        instance.block = block;
        *tile = None;
        *line = None;
        *last_line = None;
        *steps = 0;
        *accesses_since = 0;
        *summary = CoreSummary::default();
        *waiting = None;
        *finished = false;
        *buffers = Buffers::default();
        *hearsay = Hearsay::default();
        *flags = Flags::default();
        *core_flags = CoreFlags::default();
        *poller = Poller::default();
        *pointer_stores = PointerStores::default();
        *unended_matmul = None;
        *atomic = None;
        *registers = Registers::default();
        *saturates = None;
        *cube = None;
        order.restart();
        memories.iter_mut().for_each(LocalMemory::restart);
    }

    /// Whether it has run past the end of a turn.
    #[inline]
    pub fn has_passed(&self, horizon: u64) -> bool {
        self.clock > self.end_of_turn(horizon)
    }

    #[inline]
    pub fn end_of_turn(&self, horizon: u64) -> u64 {
        let is_in_scalar_run = self.steps - self.accesses_since >= LONG_SCALAR_RUN;
        horizon + if is_in_scalar_run { SCALAR_LEAD } else { 0 }
    }

    #[inline]
    pub fn site(&self, call: Call) -> Site {
        Site { instance: self.instance, tile: self.tile, step: self.steps, call, line: self.line }
    }
}
