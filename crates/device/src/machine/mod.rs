//! The state of the device while kernels run, and [`Machine::execute`], which every instruction passes through.
//!
//! It knows an instruction only by its operands and its cost. What each one means is in `isa`.

mod between;
mod bounds;
mod channel;
mod core_flags;
mod core_state;
mod cube_state;
mod data_cache;
mod deadlock;
mod execute;
mod handle;
mod instruction;
mod lanes;
mod movement;
mod permits;
mod polling;
mod races;
mod scalar_runs;
mod schedule;
mod sparse;
mod sync;
mod trace;
mod transfer;
mod unwritten;
mod words;

use alloc::{collections::BinaryHeap, rc::Rc, vec::Vec};
use core::cmp::Reverse;

pub(crate) use self::channel::{Channel, MatmulRequest, MatmulSetting, OutputLayout};
pub use self::core_flags::FlagMode;
pub use self::core_state::CoreSummary;
pub(crate) use self::core_state::{AtomicMode, Combine, CoreState};
pub(crate) use self::cube_state::{CubeState, Fractals, Product, Staged};
pub use self::execute::MAX_INSTRUCTIONS;
pub use self::handle::Core;
pub(crate) use self::instruction::Instruction;
pub use self::lanes::Pointed;
pub(crate) use self::lanes::{Lane, Lanes};
pub use self::movement::{Movement, Picture};
pub(crate) use self::scalar_runs::ElementAccess;
pub(crate) use self::sync::{Barrier, BarrierForm, Flags, Mutex, PipeFlag};
use self::trace::Heard;
pub use self::trace::{BufferView, Event, Touch, Trace, TraceRequest, tape};
pub(crate) use self::words::Word;
use crate::check::GmHistory;
use crate::chip::{Chip, Memory, Role};
use crate::clock::Clock;
use crate::dtype::DType;
use crate::fault::{BufferGroup, Fault, FaultLog, StackUse};
use crate::launch::{KernelKind, Launch};
use crate::math::Scratch;
use crate::memory::{Address, Allocation, GmAddr, LocalMemory};
use crate::opcode::Call;
use crate::site::Site;

#[derive(Debug)]
pub(crate) struct Machine {
    pub chip: Chip,
    /// Whether tensors hold bytes.
    pub has_values: bool,
    pub gm: Vec<Allocation>,
    /// The allocations that hold constants of the kernels, by their bytes.
    pub tables: Vec<(Rc<Vec<u8>>, GmAddr)>,
    pub launch: Launch,
    /// The physical cores in use, block by block. A core's index here is its *slot*.
    pub cores: Vec<CoreState>,
    /// One for each group of a mix kernel.
    pub channels: Vec<Channel>,
    /// Cores that can go on, by their clocks.
    pub ready: BinaryHeap<Reverse<(u64, usize)>>,
    /// By [`BarrierForm`].
    pub barriers: [Barrier; 3],
    pub clock: Clock,
    pub faults: FaultLog,
    pub trace: Option<Trace>,
    /// For each memory, the buffers of the core that has filled it most.
    pub fullest: [Vec<BufferGroup>; Memory::ALL.len()],
    pub stack_use: Option<StackUse>,
    pub words: words::Words,
    pub permits: permits::Permits,
    polling: polling::Polling,
    rewrite: Option<races::Rewrite>,
    standstill: Option<deadlock::Standstill>,
    deadlock_report: Option<deadlock::DeadlockReport>,
    cache_check: Option<data_cache::CacheCheck>,
    pub instructions: u64,
    pub most_instructions: u64,
    pub work: u64,
    /// The running core pauses when `work` reaches this, or when its clock passes `horizon`.
    pub pause_at_work: u64,
    pub horizon: u64,
    /// Working space for arithmetic.
    pub scratch: Scratch,
}

impl Machine {
    pub fn new(chip: Chip) -> Self {
        Self {
            chip,
            has_values: true,
            gm: Vec::new(),
            tables: Vec::new(),
            launch: Launch::new(KernelKind::Vector, 0),
            cores: Vec::new(),
            channels: Vec::new(),
            ready: BinaryHeap::new(),
            barriers: Default::default(),
            clock: Clock::new(&chip),
            faults: FaultLog::default(),
            trace: None,
            words: Default::default(),
            permits: Default::default(),
            polling: Default::default(),
            rewrite: None,
            standstill: None,
            deadlock_report: None,
            cache_check: None,
            fullest: Default::default(),
            stack_use: None,
            instructions: 0,
            most_instructions: MAX_INSTRUCTIONS,
            work: 0,
            pause_at_work: 0,
            horizon: 0,
            scratch: Scratch::default(),
        }
    }

    pub fn report(&mut self, slot: usize, call: Call, fault: Fault) {
        self.report_at(self.cores[slot].site(call), fault);
    }

    pub fn report_at(&mut self, site: Site, mut fault: Fault) {
        self.add_syncs(&mut fault);
        if let Some(trace) = self.trace.as_mut().filter(|_| !self.faults.stopped) {
            trace.faults.push(fault.clone());
        }
        self.faults.report(fault, Some(site));
    }

    /// Whether the running core should let another run, or let the host have its turn.
    #[inline]
    pub fn turn_is_over(&self, slot: usize) -> bool {
        self.work >= self.pause_at_work || self.cores[slot].has_passed(self.horizon)
    }

    /// Names and types an allocation that the host has made without either.
    pub fn adopt(&mut self, allocation: u32, name: &str, dtype: DType) {
        if let Some(allocation) = self.gm.get_mut(allocation as usize) {
            allocation.adopt(name, dtype);
        }
    }

    /// Forgets how the cores of the last launch have synchronised.
    pub fn begin_launch(&mut self, launch: Launch) {
        self.launch = launch;
        self.barriers = Default::default();
        self.words.clear();
        self.polling = Default::default();
        self.forget_gm_accesses();
        self.forget_data_caches();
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

    /// The slot of the core that has `role` in the same block as `slot`.
    pub fn member(&self, slot: usize, role: Role) -> Option<usize> {
        self.group(slot).find(|member| self.cores[*member].instance.role == role)
    }

    /// The core whose bytes an `address` of the core `slot` names, and the address as that core sees it. A vector core
    /// reaches the L1 of its block's cube core, which knows nothing of its buffers.
    pub fn home(&self, slot: usize, address: Address) -> (usize, Address) {
        match (address, self.member(slot, Role::Cube)) {
            (Address::Local { memory: Memory::L1, offset, .. }, Some(cube)) if cube != slot => {
                (cube, Address::local(Memory::L1, offset))
            }
            _ => (slot, address),
        }
    }

    /// A local memory of the core `slot`.
    #[inline]
    pub fn local(&self, slot: impl Into<usize>, memory: Memory) -> &LocalMemory {
        &self.cores[slot.into()].memories[memory as usize]
    }

    #[inline]
    pub fn local_mut(&mut self, slot: impl Into<usize>, memory: Memory) -> &mut LocalMemory {
        &mut self.cores[slot.into()].memories[memory as usize]
    }
}
