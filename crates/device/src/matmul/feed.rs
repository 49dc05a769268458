//! The room of A or B in L1: which part of the operand lies where, and when.
//!
//! Blocks keep their stored orientation.

use core::ops::Range;

use super::l1_cache::{L1Cache, Slot};
use super::traversal::Position;
use super::{MatmulConfig, MatmulTemplate, TCubeTiling};
use crate::chip::Memory;
use crate::isa::{Matrix, OperandOrder};
use crate::memory::Address;
use crate::ranges::Span;

/// Part of an operand: its *lanes*, which are A's rows or B's columns, and its stretch of K.
pub(super) type Part = [Range<u64>; 2];

/// Where a base block is to be found in L1.
#[derive(Clone, Debug)]
pub(super) struct Located {
    pub in_l1: Address,
    /// What is loaded there at once: the block itself, or under MDL a chunk of blocks.
    pub chunk: Part,
    pub block: Part,
    /// Whether the chunk has yet to be loaded.
    pub is_missing: bool,
}

impl Located {
    /// The block, counted from the corner of its chunk.
    pub fn within_chunk(&self) -> Part {
        let Self { block, chunk, .. } = self;
        core::array::from_fn(|axis| {
            block[axis].start - chunk[axis].start..block[axis].end - chunk[axis].start
        })
    }

    pub fn chunk_extents(&self) -> [u64; 2] {
        self.chunk.each_ref().map(|range| range.end - range.start)
    }
}

/// A or B, and its room in L1.
#[derive(Debug)]
pub(super) struct Feed {
    pub order: OperandOrder,
    /// Of one element.
    pub bits: u64,
    /// Along the lanes and along K: the stored extents, the base block, and the steps.
    pub stored: [u64; 2],
    base: [u64; 2],
    steps: [u64; 2],
    template: MatmulTemplate,
    /// Whether the inner loop of the traversal steps through this operand.
    is_inner: bool,
    pub l1_address: u64,
    pub slot_bytes: u64,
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
                order: OperandOrder::AcrossK,
                bits: config.bits(operand),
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

    /// The axes of a [`Part`] that the stored rows count, and that they run along.
    pub fn stored_axes(&self) -> [usize; 2] {
        if self.order == OperandOrder::AlongK { [0, 1] } else { [1, 0] }
    }

    /// Where `part` lies in a matrix of these `extents` that is stored row by row.
    pub fn span(&self, part: &Part, extents: [u64; 2]) -> Span {
        let [across, along] = self.stored_axes();
        let rows = &part[across];
        let columns = &part[along];
        let pitch = extents[along] * self.bits / 8;
        Span {
            start: rows.start * pitch + columns.start * self.bits / 8,
            len: (columns.end - columns.start) * self.bits / 8,
            pitch,
            rows: rows.end - rows.start,
        }
    }

    /// The bytes of a block in a chunk whose rows are packed.
    pub fn packed_block(&self, located: &Located) -> Matrix {
        Matrix::within(located.in_l1, self.span(&located.within_chunk(), located.chunk_extents()))
    }

    /// Finds the base block `block` a place in L1. `extents` are the core's lanes and K.
    pub fn locate(&mut self, at: Position, block: [u64; 2], extents: [u64; 2]) -> Located {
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
        Located { in_l1, chunk, block: own, is_missing }
    }

    /// The slot of the block that was located last.
    pub fn slot(&mut self) -> &mut Slot {
        &mut self.cache.slots[self.slot]
    }
}
