//! The state of the cost model during a run, and the totals that it keeps.

use alloc::vec::Vec;

use super::{Bus, Demand, Direction, Rates, Recorder, ScalarUnit, Transfer};
use crate::chip::{Chip, Memory, Pipe, Role};
use crate::ranges::Span;
use crate::units::BLOCK_BYTES;

/// The on-chip memories, and GM.
const PLACES: usize = Memory::ALL.len() + 1;

/// What the launches so far would cost.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Estimate {
    /// When the last core ends.
    pub cycles: f64,
    /// The bytes that GM itself serves or takes, and those that go no further than L2.
    pub gm_bytes: u64,
    pub l2_hit_bytes: u64,
    /// Those of the latter that are stored, which takes a warm L2.
    pub l2_kept_bytes: u64,
    /// What the arithmetic would take at the units' peak rates, summed over the cores.
    pub cube_cycles: f64,
    pub vector_cycles: f64,
    /// Empty unless the kernel runs from source.
    pub lines: super::Ledger,
    /// Summed over the cube cores (0) and over the others (1).
    busy: [[f64; Pipe::ALL.len()]; 2],
    moved: [[u64; PLACES]; PLACES],
}

fn place(memory: Option<Memory>) -> usize {
    memory.map_or(PLACES - 1, |memory| memory as usize)
}

impl Estimate {
    /// The time in which `pipe` works, summed over all cores of this kind.
    pub fn busy(&self, role: Role, pipe: Pipe) -> f64 {
        self.busy[usize::from(role != Role::Cube)][pipe as usize]
    }

    /// The bytes copied from one memory to another. `None` is GM.
    pub fn moved(&self, from: Option<Memory>, to: Option<Memory>) -> u64 {
        self.moved[place(from)][place(to)]
    }

    /// Makes the sums over the cores those of `factor` times as many blocks.
    pub(crate) fn scale_totals(&mut self, factor: f64) {
        let bytes = [&mut self.gm_bytes, &mut self.l2_hit_bytes, &mut self.l2_kept_bytes];
        for bytes in bytes.into_iter().chain(self.moved.as_flattened_mut()) {
            *bytes = (*bytes as f64 * factor) as u64;
        }
        for cycles in
            [&mut self.cube_cycles, &mut self.vector_cycles].into_iter().chain(self.busy.as_flattened_mut())
        {
            *cycles *= factor;
        }
        self.lines.scale(factor);
    }

    #[inline]
    pub(crate) fn count_busy(&mut self, role: Role, pipe: Pipe, cycles: f64) {
        self.busy[usize::from(role != Role::Cube)][pipe as usize] += cycles;
    }

    #[inline]
    pub(crate) fn count_moved(&mut self, from: Option<Memory>, to: Option<Memory>, bytes: u64) {
        self.moved[place(from)][place(to)] += bytes;
    }
}

#[derive(Debug)]
pub(crate) struct Clock {
    pub rates: Rates,
    /// The time that every core has reached.
    pub now: f64,
    /// When the present launch began.
    pub origin: f64,
    pub estimate: Estimate,
    pub recorder: Option<Recorder>,
    pub what_if: Option<alloc::rc::Rc<dyn super::WhatIf>>,
    /// Each launch is timed as a repeat of itself, as in a profiler's loop.
    pub is_l2_warm: bool,
    /// By slot.
    pub(super) scalar_units: Vec<ScalarUnit>,
    bus: Bus,
}

impl Clock {
    pub fn new(chip: &Chip) -> Self {
        Self {
            rates: chip.rates(),
            now: 0.0,
            origin: 0.0,
            estimate: Estimate::default(),
            recorder: None,
            what_if: None,
            is_l2_warm: false,
            scalar_units: Vec::new(),
            bus: Bus::new(chip.l2_bytes),
        }
    }

    /// Starts a launch on so many `cores`, where the last one ended. `tensor_bytes` is the size of all that is in GM.
    pub fn begin_launch(&mut self, cores: usize, tensor_bytes: u64) {
        self.origin = self.estimate.cycles;
        self.scalar_units = alloc::vec![ScalarUnit::default(); cores];
        if self.is_l2_warm {
            self.bus.warm_up(tensor_bytes);
        }
    }

    /// Sends a copy along `path`, and puts it in line for the bandwidth that all cores share. `span` is its end in
    /// the GM `allocation`.
    pub fn cross_bus(
        &mut self,
        path: &Transfer,
        direction: Direction,
        allocation: u32,
        span: Span,
    ) -> Demand {
        let bytes = span.size();
        if bytes == 0 {
            return Demand { occupancy: path.spacing, ..Demand::default() };
        }
        let passage = self.bus.pass(self.now, &self.rates, path, allocation, span, direction);
        *if passage.is_hit { &mut self.estimate.l2_hit_bytes } else { &mut self.estimate.gm_bytes } += bytes;
        if passage.is_hit && direction == Direction::Store {
            self.estimate.l2_kept_bytes += bytes;
        }
        let is_aligned = span.rows == 1 || span.pitch.is_multiple_of(BLOCK_BYTES);
        let per_row = path.cycles_per_row + if is_aligned { 0.0 } else { path.cycles_per_unaligned_row };
        let occupancy = path.spacing.max(bytes as f64 / path.bytes_per_cycle + span.rows as f64 * per_row);
        let latency = match direction {
            Direction::Store => self.rates.store_latency,
            Direction::Load => self.rates.load_latency[usize::from(passage.is_hit)],
        };
        Demand { occupancy, latency, earliest_end: passage.earliest_end, bytes }
    }
}
