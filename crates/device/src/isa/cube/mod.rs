//! The cube's own instructions: from L1 into L0, the product, and out of L0C.
//!
//! Blocks lie row by row in these memories. The chip's fractal orders count only in sizes.

mod fixpipe;
mod load_data;
mod mmad;
mod spoiled;

pub use self::fixpipe::{Delivery, Fixpipe};
pub use self::load_data::LoadData;
pub(crate) use self::mmad::Forwarded;
pub use self::mmad::{CubeOperand, Mmad, OperandOrder, Start};
pub(crate) use self::spoiled::Spoiled;
use crate::check::Hole;
use crate::chip::{ACCUMULATOR_BYTES, FRACTAL, Memory};
use crate::dtype::DType;
use crate::isa::{Issuer, Matrix};
use crate::machine::Machine;
use crate::memory::{Address, Operand};
use crate::ranges::Span;

/// The largest `m`, `n` and `k` of an Mmad.
const MAX_EXTENT: u64 = 4095;

/// A block of C in L0C. It lies row by row, padded to whole fractals.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Accumulator {
    pub address: Address,
    pub rows: u64,
    pub columns: u64,
}

impl Accumulator {
    fn pitch(&self) -> u64 {
        self.columns.next_multiple_of(FRACTAL) * ACCUMULATOR_BYTES
    }

    /// All of it, with the padding.
    fn padded(&self) -> Matrix {
        Matrix::packed(self.address, self.rows.next_multiple_of(FRACTAL), self.pitch())
    }

    /// The same as one run of bytes.
    fn operand(&self, slot: usize) -> Operand {
        self.address.operand(slot, Span::run(0, self.rows.next_multiple_of(FRACTAL) * self.pitch()))
    }

    /// The never-written bytes of its real rows and columns.
    fn holes(&self, machine: &Machine, slot: usize) -> alloc::vec::Vec<Hole> {
        let real = Matrix { rows: self.rows, row_bytes: self.columns * ACCUMULATOR_BYTES, ..self.padded() };
        machine.holes(&real.operand(slot))
    }

    /// With no rows or no columns, an instruction on it does nothing.
    fn admit(&mut self, issuer: &mut Issuer) -> Option<()> {
        issuer.on_cube_unit()?;
        self.address = issuer.admit_in(Memory::L0C, self.address)?.into();
        issuer.at_most("m, n", self.rows.max(self.columns), MAX_EXTENT)?;
        (self.rows > 0 && self.columns > 0).then_some(())
    }
}

/// The instruction has to be on one of `types`.
fn admit_type(issuer: &mut Issuer, dtype: DType, types: &[DType]) -> Option<()> {
    if types.contains(&dtype) {
        return Some(());
    }
    let allowed: alloc::vec::Vec<_> = types.iter().map(|dtype| dtype.cpp_name()).collect();
    issuer.refuse_form(dtype.cpp_name(), &allowed.join(", "))
}

/// Whether an operand stays inside its tensor. One that does not has been reported, and gives poison.
fn is_inside(machine: &Machine, operand: &Operand) -> bool {
    operand.span.end() <= machine.bounds(operand).end
}
