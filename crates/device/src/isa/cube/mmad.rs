//! The matrix product.

use alloc::{rc::Rc, vec::Vec};

use super::{Accumulator, MAX_EXTENT, Spoiled, admit_type, is_inside};
use crate::check::Hole;
use crate::chip::{ACCUMULATOR_BYTES, Memory, Pipe};
use crate::clock::{Cost, Rates};
use crate::dtype::DType;
use crate::isa::{Issue, Issuer, Matrix};
use crate::machine::{Instruction, Machine};
use crate::math::{self, Block, Scratch};
use crate::memory::{Address, Checks, Operand, POISON};
use crate::opcode::Call;
use crate::ranges::{Span, clip};

const PRODUCTS_PER_WORK: u64 = 12;

/// Which way the stored rows of A or B run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OperandOrder {
    /// A plain A, or a transposed B.
    AlongK,
    /// A transposed A, or a plain B.
    AcrossK,
}

/// A in L0A, or B in L0B, with its rows packed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CubeOperand {
    pub operand: Address,
    pub order: OperandOrder,
}

/// What an Mmad adds its products to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Start {
    Zero,
    /// One element for each column, in the bias table.
    Bias {
        address: Address,
        dtype: DType,
    },
    /// What L0C holds.
    Accumulator,
}

/// `Mmad`: `c = start + a @ b`. With an extent of 0 it does nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mmad {
    /// The type of A and B.
    pub dtype: DType,
    pub c: Accumulator,
    pub a: CubeOperand,
    pub b: CubeOperand,
    /// `k`.
    pub depth: u64,
    pub start: Start,
}

/// Rows of an input, which stand for a copy of them in L1 or L0. They are all inside `bytes`.
#[derive(Debug)]
pub(crate) struct Forwarded {
    pub bytes: Rc<Vec<u8>>,
    pub span: Span,
}

/// The bytes that an Mmad touches.
struct Footprint {
    /// A, B, and what it starts from, if that is not zero.
    reads: [Operand; 3],
    c: Operand,
}

impl Issue for Mmad {
    type Output = ();

    fn call(&self) -> Call {
        Call::Mmad
    }

    fn admit(&mut self, issuer: &mut Issuer) -> Option<()> {
        self.c.admit(issuer)?;
        self.a.operand = issuer.admit_in(Memory::L0A, self.a.operand)?.into();
        self.b.operand = issuer.admit_in(Memory::L0B, self.b.operand)?.into();
        admit_type(issuer, self.dtype, &[DType::Float, DType::Half, DType::BFloat16, DType::Int8])?;
        if let Start::Bias { address, dtype } = &mut self.start {
            *address = issuer.admit_in(Memory::BiasTable, *address)?.into();
            admit_type(issuer, *dtype, &[self.dtype.accumulator()])?;
        }
        (self.depth > 0).then_some(())
    }

    fn execute(self, issuer: &mut Issuer) -> Option<()> {
        let site = issuer.site();
        let slot = issuer.slot;
        let footprint = |mmad: &Self| mmad.footprint(slot, Checks::All, [8 * mmad.dtype.size(); 2]);
        self.run(issuer, footprint, 1.0, |machine, footprint| {
            let holes = self.holes(machine, slot, footprint);
            machine.fill(site, &self.c.padded().operand(slot), &holes);
            if !machine.has_values {
                return;
            }
            if footprint.reads.iter().chain([&footprint.c]).all(|operand| is_inside(machine, operand)) {
                return self.multiply(machine, footprint, &[None, None]);
            }
            machine.write_to(&footprint.c, |_, l0c| {
                let block = clip(footprint.c.span.row(0), l0c.len());
                l0c[block].fill(POISON);
            });
        })
    }
}

impl Mmad {
    /// For the Matmul object, whose tiling has been checked against the memories.
    pub(crate) fn execute_in_matmul(&self, issuer: &mut Issuer) {
        let slot = issuer.slot;
        let footprint = |mmad: &Self| mmad.footprint(slot, Checks::Summarised, [8 * mmad.dtype.size(); 2]);
        self.run(issuer, footprint, 1.0, |machine, footprint| {
            if machine.has_values {
                self.multiply(machine, footprint, &[None, None]);
            }
        });
    }

    /// Its arithmetic alone, where A or B may not have been copied to L0.
    pub(crate) fn compute(&self, machine: &mut Machine, slot: usize, operands: &[Option<Forwarded>; 2]) {
        let footprint = self.footprint(slot, Checks::Summarised, [8 * self.dtype.size(); 2]);
        self.multiply(machine, &footprint, operands);
    }

    /// The same for operands that have `bits` to an element in L0, and that `decode` turns into elements of `dtype`.
    /// They take this `share` of the cycles of that type.
    pub(crate) fn execute_decoded(
        &self,
        issuer: &mut Issuer,
        bits: [u64; 2],
        share: f64,
        decode: impl Fn(usize, &[u8]) -> Vec<u8>,
    ) {
        let slot = issuer.slot;
        let footprint = |mmad: &Self| mmad.footprint(slot, Checks::Summarised, bits);
        self.run(issuer, footprint, share, |machine, footprint| {
            if !machine.has_values {
                return;
            }
            let mut scratch = core::mem::take(&mut machine.scratch);
            for (operand, stored) in footprint.reads[..2].iter().enumerate() {
                let decoded = decode(operand, &machine.source(stored)[stored.span.start as usize..]);
                self.load(&mut scratch, operand, &decoded, None);
            }
            self.accumulate(machine, footprint, scratch);
        });
    }

    /// `share` is that of the cycles which products of `dtype` take.
    fn run(
        &self,
        issuer: &mut Issuer,
        footprint: impl FnOnce(&Self) -> Footprint,
        share: f64,
        effect: impl FnOnce(&mut Machine, &Footprint),
    ) -> Option<()> {
        let Self { c, depth, .. } = *self;
        issuer.at_most("m, n, k", c.rows.max(c.columns).max(depth), MAX_EXTENT)?;
        let footprint = footprint(self);
        let reads = &footprint.reads[..if self.start == Start::Zero { 2 } else { 3 }];
        let writes = core::slice::from_ref(&footprint.c);
        let instruction =
            Instruction::new(issuer.call, Pipe::M, reads, writes, self.cost(issuer.rates(), share));
        issuer.machine.execute(issuer.slot, &instruction, |machine| effect(machine, &footprint));
        Some(())
    }

    fn footprint(&self, slot: usize, checks: Checks, bits: [u64; 2]) -> Footprint {
        let stored = |input: CubeOperand, lanes: u64, bits: u64| {
            let [rows, columns] = match input.order {
                OperandOrder::AlongK => [lanes, self.depth],
                OperandOrder::AcrossK => [self.depth, lanes],
            };
            Matrix::packed(input.operand, rows, columns * bits / 8).operand(slot).with(checks)
        };
        let c = self.c.operand(slot).with(checks);
        let start = match self.start {
            Start::Bias { address, dtype } => {
                address.operand(slot, Span::run(0, self.c.columns * dtype.size())).with(checks)
            }
            Start::Zero | Start::Accumulator => c,
        };
        Footprint {
            reads: [stored(self.a, self.c.rows, bits[0]), stored(self.b, self.c.columns, bits[1]), start],
            c,
        }
    }

    fn cost(&self, rates: &Rates, share: f64) -> Cost {
        let at_peak = share * rates.cube_cycles(self.dtype, [self.c.rows, self.c.columns, self.depth]);
        Cost::Arithmetic { occupancy: at_peak + rates.mmad_startup, latency: rates.mmad_latency, at_peak }
    }

    /// The never-written bytes of the result, by the rows of the padded block.
    fn holes(&self, machine: &Machine, slot: usize, footprint: &Footprint) -> Vec<Hole> {
        let [a, b, start] = &footprint.reads;
        let mut spoiled = Spoiled::default();
        spoiled.rows.add(machine.holes(a), self.a.order, self.dtype);
        spoiled.columns.add(machine.holes(b), self.b.order, self.dtype);
        if let Start::Bias { dtype, .. } = self.start {
            spoiled.columns.add(machine.holes(start), OperandOrder::AcrossK, dtype);
        }
        let mut holes = spoiled.holes(&self.c, 0, ACCUMULATOR_BYTES, &self.c.padded());
        if self.start == Start::Accumulator {
            holes.append(&mut self.c.holes(machine, slot));
        }
        holes
    }

    /// Every operand has to be inside its tensor.
    fn multiply(&self, machine: &mut Machine, footprint: &Footprint, forwarded: &[Option<Forwarded>; 2]) {
        let mut scratch = core::mem::take(&mut machine.scratch);
        for (operand, stored) in footprint.reads[..2].iter().enumerate() {
            let (bytes, span) = match &forwarded[operand] {
                Some(Forwarded { bytes, span }) => (&bytes[..], span),
                None => (machine.source(stored), &stored.span),
            };
            let pitch = forwarded[operand].as_ref().map(|_| span.pitch);
            self.load(&mut scratch, operand, &bytes[span.start as usize..], pitch);
        }
        self.accumulate(machine, footprint, scratch);
    }

    /// Lays A (0) or B (1) out for the arithmetic. Without a `pitch` its rows are packed.
    fn load(&self, scratch: &mut Scratch, operand: usize, bytes: &[u8], pitch: Option<u64>) {
        let (input, lanes) = [(self.a, self.c.rows), (self.b, self.c.columns)][operand];
        let depth_is_contiguous = input.order == OperandOrder::AlongK;
        let row_length = if depth_is_contiguous { self.depth } else { lanes };
        let block = Block {
            bytes,
            dtype: self.dtype.into(),
            lanes: lanes as usize,
            depth: self.depth as usize,
            depth_is_contiguous,
            pitch: pitch.unwrap_or(row_length * self.dtype.size()) as usize,
        };
        match operand {
            _ if self.dtype.is_integer() => scratch.integer_panels.load(operand, block),
            0 => scratch.panels.load_a(block),
            _ => scratch.panels.load_b(block),
        }
    }

    /// Adds the product of the loaded operands to its start, and gives the machine its `scratch` back.
    fn accumulate(&self, machine: &mut Machine, footprint: &Footprint, scratch: Scratch) {
        let Self { c, depth, .. } = *self;
        let [.., start] = &footprint.reads;
        machine.work += c.rows * c.columns * depth / PRODUCTS_PER_WORK;
        machine.write_to(&footprint.c, |machine, l0c| {
            let sums = &mut l0c[footprint.c.span.start as usize..];
            let pitch = c.pitch() as usize;
            match self.start {
                Start::Zero => sums.fill(0),
                Start::Bias { dtype, .. } => {
                    // That leaves the bits of a 4-byte type as they are.
                    let mut widened = alloc::vec![0.0; c.columns as usize];
                    math::widen(dtype, &mut widened, &machine.source(start)[start.span.start as usize..]);
                    let bias: &[u8] = bytemuck::cast_slice(&widened);
                    sums.chunks_exact_mut(pitch).for_each(|row| row[..bias.len()].copy_from_slice(bias));
                }
                Start::Accumulator => {}
            }
            if self.dtype.is_integer() {
                scratch.integer_panels.accumulate(sums, pitch);
            } else {
                scratch.panels.accumulate(sums, pitch);
            }
        });
        machine.scratch = scratch;
    }
}
