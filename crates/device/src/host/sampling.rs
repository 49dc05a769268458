//! Runs a few blocks of a launch, one at a time, and estimates the time of the whole from them.
//!
//! Each block gets its share of the bandwidth, on average over its whole run, and its share of L2. GM's history goes on
//! from block to block, so races between those that run are found.

use alloc::{boxed::Box, rc::Rc, vec::Vec};
use core::cell::RefCell;

use super::Device;
use crate::chip::{Chip, Pipe};
use crate::clock::Clock;
use crate::dtype::DType;
use crate::executor::Sampler;
use crate::launch::Launch;
use crate::machine::Machine;
use crate::memory::{Allocation, GmAddr, InitialBytes, Pages};

/// More than a whole run may have, since nothing cheaper can be tried after a sample.
const MAX_SAMPLED_INSTRUCTIONS: u64 = 600_000_000;
/// A tensor of generated values that is no larger than this is held whole.
const MOST_HELD_WHOLE: u64 = 1 << 24;
/// An idle block may read as much.
const TILING_BYTES: u64 = 4096;
/// Once the first and the last block that have work have run, others do only while the sample has taken less work than this.
const WORK_FOR_OTHERS: u64 = 1 << 29;

/// What a run of a few blocks has found out, so far.
#[derive(Clone, Debug, Default)]
pub struct Sample {
    /// In the order in which they began.
    pub blocks: Vec<u32>,
    /// The work that the costliest of them took to simulate.
    pub most_work: u64,
    /// The instructions of the whole launch, by extrapolation; if a block has been stopped, those so far.
    pub instructions: u64,
    /// A block waits for others, so it cannot be judged alone.
    pub needs_other_blocks: bool,
    /// How long the latest block had run when it ended or was stopped.
    pub latest_cycles: f64,
}

/// A block that has run to its end.
struct Timed {
    block: u32,
    cycles: f64,
    has_work: bool,
}

struct Plan {
    launch: Launch,
    found: Rc<RefCell<Sample>>,
    timed: Vec<Timed>,
    /// The block that is running, and the machine's work when it began.
    block: u32,
    work_before: u64,
    /// No block from this one on seems to have any work.
    idle_from: u32,
}

impl Plan {
    fn at_once(&self, chip: &Chip) -> u32 {
        self.idle_from.min(self.launch.kind.blocks_per_round(chip)).max(1)
    }

    fn begin(&mut self, machine: &mut Machine, block: u32) -> u32 {
        let whole = machine.chip.rates();
        let sharers = f64::from(self.at_once(&machine.chip));
        machine.clock.rates.gm_bytes_per_cycle = whole.gm_bytes_per_cycle / sharers;
        machine.clock.rates.l2_bytes_per_cycle = whole.l2_bytes_per_cycle / sharers;
        self.block = block;
        self.work_before = machine.work;
        self.found.borrow_mut().blocks.push(block);
        block
    }

    /// The last block has the tail, unless it is idle. The first has a full share, the one in the middle is typical, and the
    /// second is the first's neighbour.
    fn choose(&self, work: u64) -> Option<u32> {
        if self.timed.iter().all(|timed| !timed.has_work) && self.block > 0 {
            let idle = self.launch.num_blocks - self.block;
            return Some(self.block.saturating_sub(idle));
        }
        let middle = self.idle_from / 2;
        let can_afford = work < WORK_FOR_OTHERS;
        let wanted = [(0, true), (middle, can_afford || self.are_ends_unlike()), (1, can_afford)];
        let is_new =
            |block: u32| block < self.idle_from && self.timed.iter().all(|timed| timed.block != block);
        wanted.into_iter().find(|(block, is_wanted)| *is_wanted && is_new(*block)).map(|(block, _)| block)
    }

    fn last_with_work(&self) -> Option<&Timed> {
        self.timed.iter().filter(|timed| timed.has_work).max_by_key(|timed| timed.block)
    }

    /// Whether neither the first block nor the last can be taken to stand for those between them.
    fn are_ends_unlike(&self) -> bool {
        let first = self.timed.iter().find(|timed| timed.block == 0);
        first
            .zip(self.last_with_work())
            .is_some_and(|(first, last)| first.cycles > 2.0 * last.cycles || last.cycles > 2.0 * first.cycles)
    }

    /// The cycles of a block that has not run: those of the one nearest to the middle, since the ends may have duties
    /// of their own.
    fn typical_cycles(&self) -> f64 {
        let last = self.last_with_work().map_or(0, |timed| timed.block);
        let before_last = self.timed.iter().filter(|timed| timed.block < last.max(1));
        before_last
            .min_by_key(|timed| timed.block.abs_diff(self.idle_from / 2))
            .map_or(0.0, |timed| timed.cycles)
    }

    /// Makes the estimate that of the whole launch.
    fn extrapolate(&self, machine: &mut Machine) {
        let rates = machine.clock.rates;
        let longest = self.timed.iter().map(|timed| timed.cycles).fold(0.0, f64::max);
        let typical = self.typical_cycles();

        let at_once = self.at_once(&machine.chip);
        let rounds = self.idle_from.div_ceil(at_once);
        let by_cores = rates.per_block * f64::from(at_once) + longest.max(typical * f64::from(rounds));
        let by_dispatch = rates.per_block * f64::from(self.launch.num_blocks) + self.timed[0].cycles;
        let sampled: f64 = self.timed.iter().map(|timed| timed.cycles).sum();
        let unsampled =
            self.idle_from as usize - self.timed.iter().filter(|it| it.block < self.idle_from).count();

        let factor = 1.0 + typical * unsampled as f64 / sampled.max(1.0);
        self.found.borrow_mut().instructions = (machine.instructions as f64 * factor) as u64;
        let estimate = &mut machine.clock.estimate;
        estimate.scale_totals(factor);
        estimate.cycles = rates.launch + by_cores.max(by_dispatch);
    }
}

impl Sampler for Plan {
    fn first_block(&mut self, machine: &mut Machine, wanted: Option<u32>) -> u32 {
        // A timeline shows the first block.
        let recorded = machine.clock.recorder.as_ref().map(|_| 0);
        self.begin(machine, wanted.or(recorded).unwrap_or(self.launch.num_blocks - 1))
    }

    fn next_block(&mut self, machine: &mut Machine, began: f64) -> Option<u32> {
        let cores = &machine.cores;
        let ended = cores.iter().map(|core| core.order.times.moment(Pipe::S).cycles).fold(began, f64::max);
        let has_work = self.block == 0
            || cores
                .iter()
                .any(|core| core.summary.gm_bytes_written > 0 || core.summary.gm_bytes_read > TILING_BYTES);
        let mut found = self.found.borrow_mut();
        found.most_work = found.most_work.max(machine.work - self.work_before);
        found.instructions = machine.instructions;
        found.latest_cycles = ended - began;
        found.needs_other_blocks |= cores.iter().any(|core| core.hearsay.after(1).is_some());
        if machine.faults.stopped || found.needs_other_blocks || machine.clock.recorder.is_some() {
            return None;
        }
        drop(found);

        self.timed.push(Timed { block: self.block, cycles: ended - began, has_work });
        if self.timed.iter().all(|timed| !timed.has_work || timed.block < self.block) {
            self.idle_from = self.block;
        }
        let next = self.choose(machine.work);
        if next.is_none() {
            self.extrapolate(machine);
        }
        next.map(|block| self.begin(machine, block))
    }
}

#[doc(hidden)]
impl Device {
    /// Makes the latest launch, which is the device's only one, run just a few of its blocks.
    pub fn sample_blocks(&mut self) {
        let Some(executor) = self.pending.back_mut() else { return };
        let machine = &mut *self.machine.borrow_mut();
        let launch = executor.launch;
        let plan = Plan {
            launch,
            found: self.sample.insert(Rc::default()).clone(),
            timed: Vec::new(),
            block: 0,
            work_before: 0,
            idle_from: launch.num_blocks,
        };
        if machine.tensor_bytes() > machine.chip.l2_bytes {
            let mut chip = machine.chip;
            chip.l2_bytes /= u64::from(plan.at_once(&chip));
            machine.clock = Clock::new(&chip);
        }
        machine.most_instructions = MAX_SAMPLED_INSTRUCTIONS;
        executor.sampler = Some(Box::new(plan));
    }

    /// `None` unless [`Self::sample_blocks`] has been called.
    pub fn sample(&self) -> Option<Sample> {
        Some(self.sample.as_ref()?.borrow().clone())
    }

    /// How much work the launches so far have taken to simulate, in units of roughly a nanosecond.
    pub fn work(&self) -> u64 {
        self.machine.borrow().work
    }

    /// Allocates a tensor of any size on a device with values. An input's come from `initial` as they are needed.
    pub fn malloc_lazily(
        &mut self,
        name: &str,
        dtype: DType,
        elements: u64,
        initial: Option<InitialBytes>,
    ) -> GmAddr {
        let size = elements * dtype.size();
        if size <= MOST_HELD_WHOLE {
            let address = self.malloc(name, dtype, elements);
            if let Some(initial) = initial {
                let mut bytes = alloc::vec![0; size as usize];
                initial(0, &mut bytes);
                self.memcpy_to_device(address, bytes.into());
            }
            return address;
        }
        let machine = &mut *self.machine.borrow_mut();
        let fill = self.gm_fill;
        let reserved = machine.chip.arch.allocation_size(size);
        let mut allocation = Allocation::new(name.into(), dtype, size, reserved, None, fill);
        allocation.mark_uploaded(if initial.is_some() { size } else { 0 });
        let initial = initial.unwrap_or_else(|| Rc::new(move |_: u64, bytes: &mut [u8]| bytes.fill(fill)));
        allocation.hold_sparsely(Box::new(Pages::new(size, initial)));
        machine.gm.push(allocation);
        GmAddr { allocation: machine.gm.len() as u32 - 1, offset: 0 }
    }

    /// Whether a kernel has needed more of a tensor from [`Self::malloc_lazily`] than it can hold. Its values, and
    /// what has followed from them, then mean nothing.
    pub fn has_lost_values(&self) -> bool {
        self.machine.borrow().gm.iter().any(Allocation::has_lost_values)
    }
}
