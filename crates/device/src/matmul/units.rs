//! The cube's own instructions: Mmad and Fixpipe.

use alloc::vec::Vec;
use core::ops::Range;

use super::{ACCUMULATOR_BYTES, FRACTAL};
use crate::check::{Hole, Origin};
use crate::machine::{Call, Combine, Instruction, Machine, Operand, Space, clip};
use crate::math::{self, Block};
use crate::memory::{POISON, Span};
use crate::{DType, Memory, Pipe};

const MAX_MMAD_EXTENT: u64 = 4095;
const PRODUCTS_PER_WORK: u64 = 12;

/// A block of C in L0C. It lies row by row, padded to whole fractals; the chip's NZ order counts only in its size.
#[derive(Clone, Copy, Debug)]
pub(super) struct Accumulator {
    pub address: u64,
    pub rows: u64,
    pub columns: u64,
}

impl Accumulator {
    fn pitch(&self) -> u64 {
        self.columns.next_multiple_of(FRACTAL) * ACCUMULATOR_BYTES
    }

    fn operand(&self, slot: usize) -> Operand {
        Operand::local(
            slot,
            Memory::L0C,
            Span::run(self.address, self.rows.next_multiple_of(FRACTAL) * self.pitch()),
        )
    }
}

/// What an Mmad adds its products to.
#[derive(Clone, Copy, Debug)]
pub(super) enum Start {
    Zero,
    Bias(Operand, DType),
    Accumulator,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Mmad {
    pub c: Accumulator,
    pub depth: u64,
    pub dtype: DType,
    /// Each operand, and whether its depth is contiguous.
    pub a: (Operand, bool),
    pub b: (Operand, bool),
    pub start: Start,
}

/// Where some rows of an accumulator go. The span may have more rows, or longer ones, than there is data for; the
/// rest is junk.
#[derive(Clone, Copy, Debug)]
pub(super) struct Delivery {
    pub to: Operand,
    pub first_row: u64,
}

/// The rows (0) and the columns (1) of a block of C that never-written bytes of A, B or the bias have gone into.
#[derive(Debug, Default)]
pub(super) struct Spoiled(pub [Vec<(Range<u64>, Origin)>; 2]);

impl Spoiled {
    fn holes(&self, c: Accumulator, dtype: DType, delivery: &Delivery) -> Vec<Hole> {
        let ([rows, columns], span, size) = (&self.0, delivery.to.span, dtype.size());
        let (real_rows, real_bytes) = (c.rows.saturating_sub(delivery.first_row), c.columns * size);
        let is_whole =
            rows.is_empty() && columns.is_empty() && real_rows >= span.rows && real_bytes >= span.len;
        let mut holes = Vec::new();
        for row in 0..if is_whole { 0 } else { span.rows } {
            holes.extend(
                columns
                    .iter()
                    .map(|(columns, origin)| (row, columns.start * size..columns.end * size, origin.clone())),
            );
            let spoiled = rows.iter().find(|(rows, _)| rows.contains(&(delivery.first_row + row)));
            holes.extend(spoiled.map(|(_, origin)| (row, 0..real_bytes, origin.clone())));
            holes.push((row, if row < real_rows { real_bytes } else { 0 }..span.len, Origin::Padding));
        }
        holes
    }
}

impl Machine {
    pub(super) fn mmad(&mut self, slot: usize, mmad: &Mmad) {
        let Mmad { c, depth, a, b, start, .. } = *mmad;
        let extent = c.rows.max(c.columns).max(depth);
        let accumulator = c.operand(slot);
        let reads = match start {
            Start::Zero => &[a.0, b.0][..],
            Start::Bias(bias, _) => &[a.0, b.0, bias],
            Start::Accumulator => &[a.0, b.0, accumulator],
        };
        if self.require_at_most(slot, Call::Mmad, "m, n, k", extent, MAX_MMAD_EXTENT) {
            let (writes, peak_cycles) =
                ([accumulator], self.clock.rates.cube_cycles(mmad.dtype, [c.rows, c.columns, depth]));
            let instruction =
                Instruction { peak_cycles, ..Instruction::new(Call::Mmad, Pipe::M, reads, &writes) };
            self.execute(slot, &instruction, |machine| {
                if machine.has_values {
                    machine.multiply(mmad, accumulator);
                }
            });
        }
    }

    fn multiply(&mut self, mmad: &Mmad, accumulator: Operand) {
        let Mmad { c, depth, a, b, start, .. } = *mmad;
        self.work += c.rows * c.columns * depth / PRODUCTS_PER_WORK;

        fn block<'a>(
            machine: &'a mut Machine,
            operand: (Operand, bool),
            lanes: u64,
            mmad: &Mmad,
        ) -> Block<'a> {
            let bytes = &machine.source(&operand.0)[operand.0.span.start as usize..];
            let (lanes, depth) = (lanes as usize, mmad.depth as usize);
            Block { bytes, dtype: mmad.dtype, lanes, depth, depth_is_contiguous: operand.1 }
        }
        let mut scratch = core::mem::take(&mut self.scratch);
        if mmad.dtype.is_integer() {
            scratch.integer_panels.load(0, block(self, a, c.rows, mmad));
            scratch.integer_panels.load(1, block(self, b, c.columns, mmad));
        } else {
            scratch.panels.load_a(block(self, a, c.rows, mmad));
            scratch.panels.load_b(block(self, b, c.columns, mmad));
        }
        self.write_to(&accumulator, |machine, l0c| {
            let (sums, pitch) = (&mut l0c[c.address as usize..], c.pitch() as usize);
            match start {
                Start::Zero => sums.fill(0),
                Start::Bias(bias, dtype) => {
                    // That leaves the bits of a 4-byte type as they are.
                    let mut widened = alloc::vec![0.0; c.columns as usize];
                    math::widen(dtype, &mut widened, &machine.source(&bias)[bias.span.start as usize..]);
                    let bias: &[u8] = bytemuck::cast_slice(&widened);
                    sums.chunks_exact_mut(pitch).for_each(|row| row[..bias.len()].copy_from_slice(bias));
                }
                Start::Accumulator => {}
            }
            if mmad.dtype.is_integer() {
                scratch.integer_panels.accumulate(sums, pitch);
            } else {
                scratch.panels.accumulate(sums, pitch);
            }
        });
        self.scratch = scratch;
    }

    /// Moves a finished block out of L0C as `dtype`, to one place or to two.
    pub(super) fn fixpipe<const N: usize>(
        &mut self,
        slot: usize,
        c: Accumulator,
        spoiled: &Spoiled,
        dtype: DType,
        deliveries: [Delivery; N],
    ) {
        let (accumulator, writes) = (c.operand(slot), deliveries.map(|delivery| delivery.to));
        let site = self.cores[slot].site(Call::Fixpipe);
        let atomic = self.cores[slot].atomic.filter(|_| matches!(writes[0].space, Space::Gm(_)));
        let mut held = if atomic.is_some() { self.settled_holes(&writes[0]) } else { Vec::new() };
        let reads = [accumulator];
        let instruction = Instruction {
            is_atomic: atomic.is_some(),
            ..Instruction::new(Call::Fixpipe, Pipe::Fix, &reads, &writes)
        };
        self.execute(slot, &instruction, |machine| {
            for delivery in deliveries {
                let mut holes = spoiled.holes(c, dtype, &delivery);
                holes.append(&mut held);
                machine.fill(site, &delivery.to, &holes);
                if machine.has_values {
                    machine.deliver(c, accumulator, dtype, delivery, atomic);
                }
            }
        });
    }

    fn deliver(
        &mut self,
        c: Accumulator,
        accumulator: Operand,
        dtype: DType,
        Delivery { to, first_row }: Delivery,
        atomic: Option<(DType, Combine)>,
    ) {
        self.write_to(&to, |machine, bytes| {
            let sums = machine.source(&accumulator)[c.address as usize..].chunks_exact(c.pitch() as usize);
            let mut sums = sums.take(c.rows as usize).skip(first_row as usize);
            for row in 0..to.span.rows {
                let (target, sums) = (clip(to.span.row(row), bytes.len()), sums.next().unwrap_or_default());
                let real =
                    if sums.is_empty() { 0 } else { target.len().min((c.columns * dtype.size()) as usize) };
                let (data, junk) = bytes[target].split_at_mut(real);
                let held = atomic.map(|atomic| (atomic, data.to_vec()));
                math::narrow(dtype, data, sums);
                if let Some(((dtype, combine), held)) = held {
                    let new = data.to_vec();
                    combine(dtype, data, &held, &new);
                }
                junk.fill(POISON);
            }
        });
    }
}
