//! The way of A or B from GM into L1.
//!
//! Blocks keep their stored orientation, packed row by row. Fractal layouts count only in sizes.

use core::ops::Range;

use super::l1_cache::L1Cache;
use super::traversal::Position;
use super::{MatmulConfig, MatmulTemplate, TCubeTiling};
use crate::chip::{Memory, Pipe};
use crate::clock::Moment;
use crate::isa::{Issuer, Matrix, Nd2Nz, OperandOrder};
use crate::machine::Machine;
use crate::memory::{Address, Checks, GmAddr};
use crate::opcode::Call;
use crate::ranges::Span;

/// Part of an operand: its *lanes*, which are A's rows or B's columns, and its stretch of K.
pub(super) type Part = [Range<u64>; 2];

/// A or B, and its room in L1.
#[derive(Debug)]
pub(super) struct Feed {
    pub address: Option<GmAddr>,
    pub order: OperandOrder,
    element_size: u64,
    /// Along the lanes and along K: the stored extents, the base block, and the steps.
    pub stored: [u64; 2],
    base: [u64; 2],
    steps: [u64; 2],
    template: MatmulTemplate,
    /// Whether the inner loop of the traversal steps through this operand.
    is_inner: bool,
    l1_address: u64,
    slot_bytes: u64,
    cache: L1Cache,
    /// The slot that is being read.
    slot: usize,
}

impl Feed {
    /// A and then B, one after the other in L1. `tiling` must have passed its check.
    pub fn pair(config: &MatmulConfig, tiling: &TCubeTiling) -> [Self; 2] {
        let block_bytes = tiling.l1_block_bytes(config);
        let t = tiling;
        let fields = [
            [t.m, t.ka, t.base_m, t.step_m, t.step_ka, t.depth_a1],
            [t.n, t.kb, t.base_n, t.step_n, t.step_kb, t.depth_b1],
        ];
        core::array::from_fn(|operand| {
            let [lanes, k, base, step, step_k, depth] = fields[operand].map(u64::from);
            let blocks_per_slot = if config.template == MatmulTemplate::Mdl { step * step_k } else { 1 };
            Self {
                address: None,
                order: OperandOrder::AcrossK,
                element_size: config.input.size(),
                stored: [lanes, k],
                base: [base, t.base_k.into()],
                steps: [step, step_k],
                template: config.template,
                is_inner: (operand == 1) == (t.iterate_order == 0),
                l1_address: operand as u64 * block_bytes[0] * u64::from(t.depth_a1),
                slot_bytes: blocks_per_slot * block_bytes[operand],
                cache: L1Cache::new(depth / blocks_per_slot),
                slot: 0,
            }
        })
    }

    /// Just past its room in L1.
    pub fn l1_end(&self) -> u64 {
        self.l1_address + self.slot_bytes * self.cache.slots.len() as u64
    }

    /// Empties its room in L1, for a computation that sums `k`.
    pub fn restart(&mut self, k: u64) {
        self.cache.restart(
            (self.template == MatmulTemplate::Norm).then(|| (self.steps[0], k.div_ceil(self.base[1]))),
        );
    }

    /// Where `part` lies in a matrix of these `extents`.
    fn span(&self, part: &Part, extents: [u64; 2]) -> Span {
        let [across, along] = if self.order == OperandOrder::AlongK { [0, 1] } else { [1, 0] };
        let rows = &part[across];
        let columns = &part[along];
        let size = self.element_size;
        let pitch = extents[along] * size;
        Span {
            start: rows.start * pitch + columns.start * size,
            len: (columns.end - columns.start) * size,
            pitch,
            rows: rows.end - rows.start,
        }
    }

    pub fn in_gm(&self, part: &Part) -> Option<Matrix> {
        Some(Matrix::within(self.address?.into(), self.span(part, self.stored)))
    }

    /// Finds the base block `block` in L1, loading it or its chunk if need be. `extents` are the core's lanes and K.
    /// Gives its bytes, and when they will have arrived.
    pub fn fetch(
        &mut self,
        machine: &mut Machine,
        core: usize,
        at: Position,
        block: [u64; 2],
        extents: [u64; 2],
    ) -> Option<(Matrix, Moment)> {
        let is_mdl = self.template == MatmulTemplate::Mdl;
        let steps = if is_mdl { self.steps } else { [1; 2] };
        let cut = |axis: usize, first: u64, blocks: u64| {
            first * self.base[axis]..extents[axis].min((first + blocks) * self.base[axis])
        };
        let chunk: Part =
            core::array::from_fn(|axis| cut(axis, block[axis] / steps[axis] * steps[axis], steps[axis]));
        let own: Part = core::array::from_fn(|axis| cut(axis, block[axis], 1));
        let is_missing;
        (self.slot, is_missing) = if is_mdl {
            self.cache.chunk((chunk[0].start, chunk[1].start))
        } else if self.is_inner {
            // It is kept for a whole strip, and the other operand for one pass across the strip.
            self.cache.block((at.outer, 0), at.inner * extents[1].div_ceil(self.base[1]) + block[1])
        } else {
            self.cache.block((at.outer, at.middle), block[1])
        };

        let in_l1 = Address::local(Memory::L1, self.l1_address + self.slot as u64 * self.slot_bytes);
        if is_missing {
            let load = Nd2Nz { to: in_l1, from: self.in_gm(&chunk)? };
            machine.cores[core].order.times.hold(Pipe::Mte2, self.cache.slots[self.slot].released);
            load.execute_in_matmul(&mut Issuer::new(machine, core, Call::Nd2Nz), Checks::Summarised);
            self.cache.slots[self.slot].filled = machine.cores[core].order.times.moment(Pipe::Mte2);
        }
        let within: Part = core::array::from_fn(|axis| {
            own[axis].start - chunk[axis].start..own[axis].end - chunk[axis].start
        });
        Some((
            Matrix::within(in_l1, self.span(&within, chunk.map(|range| range.end - range.start))),
            self.cache.slots[self.slot].filled,
        ))
    }

    /// Says when the block that was fetched last has been read.
    pub fn release(&mut self, moment: Moment) {
        self.cache.slots[self.slot].released = moment;
    }
}
