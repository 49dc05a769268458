//! The paths between UB and L0C on the 310P and the first 910, which have no Fixpipe. The vector unit makes them.

use super::ElementType;
use super::place::{Tensor, refuse_route};
use super::transfer::{Conversion, Matrix, Transfer};
use crate::chip::Memory;
use crate::dtype::DType;
use crate::isa::{DataCopyParams, Issue, Issuer};
use crate::layout::{BLOCK_BITS, Layout, Side, times};
use crate::math::{self, quant};
use crate::memory::Address;
use crate::opcode::Call;

/// What one unit of `blockLen` is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BlockMode {
    /// A fractal of 16 x 16.
    Matrix,
    /// One row of it.
    Vector,
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DeqScale {
    None,
    /// By the half in the lowest bits of `deqValue`.
    Deq,
    /// By the float there, to half.
    Deq16,
    Other,
}

/// `DataCopy` with `DataCopyEnhancedParams`, from L0C to UB or back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CopyFractals {
    pub to: Address,
    pub to_type: DType,
    pub from: Address,
    pub from_type: DType,
    /// A gap counts fractals in L0C, and data blocks in UB.
    pub bursts: DataCopyParams,
    pub block_mode: BlockMode,
    pub deq_scale: DeqScale,
    pub deq_value: u64,
    pub has_relu: bool,
}

impl Issue for CopyFractals {
    type Output = ();

    fn call(&self) -> Call {
        Call::DataCopy
    }

    fn execute(self, issuer: &mut Issuer) -> Option<()> {
        use DType::{Float, Half, Int32, UInt32};
        issuer.on_cube_unit()?;
        let ends = [self.from.memory(), self.to.memory()];
        if issuer.arch().is_split()
            || !(ends.contains(&Some(Memory::Ub)) && ends.contains(&Some(Memory::L0C)))
        {
            return refuse_route(issuer, self.to, self.from, "Fixpipe");
        }
        if issuer.arch().has_fixpipe() {
            return issuer.lacks("DataCopyEnhancedParams");
        }
        let scale = match (self.from_type, self.to_type, self.deq_scale) {
            _ if self.block_mode == BlockMode::Other => return issuer.lacks("blockMode"),
            (Float, Float | Half, DeqScale::None)
            | (Int32, Int32, DeqScale::None)
            | (UInt32, UInt32, DeqScale::None) => None,
            (Int32, Half, DeqScale::Deq) => {
                Some(half::f16::from_bits(self.deq_value as u16).to_f32().to_bits().into())
            }
            (Int32, Half, DeqScale::Deq16) => Some(self.deq_value),
            (from, to, _) => {
                return issuer.lacks(&alloc::format!("{} → {}, deqScale", from.cpp_name(), to.cpp_name()));
            }
        };
        issuer.at_most("blockCount", self.bursts.block_count.into(), 4095)?;
        let to = self.matrix(issuer, self.to, self.to_type, self.bursts.dst_gap.0)?;
        let from = self.matrix(issuer, self.from, self.from_type, self.bursts.src_gap.0)?;
        Conversion::between(to, from, "dstStride").execute(issuer, |row, sums, _| {
            if self.has_relu {
                quant::rectify(self.from_type, sums);
            }
            match scale {
                Some(scale) => quant::quantise(Int32, Half, row, sums, |_| scale),
                None => math::narrow(self.to_type, row, sums),
            }
        })
    }
}

impl CopyFractals {
    /// One end, with a column of fractals for each burst.
    fn matrix(&self, issuer: &mut Issuer, address: Address, dtype: DType, gap: u16) -> Option<Matrix> {
        let tensor = Tensor::admit(issuer, address, ElementType::Plain(dtype))?;
        let row = 16 * tensor.bits();
        let len = u64::from(self.bursts.block_len.0);
        let is_in_l0c = address.memory() == Some(Memory::L0C);
        let rows = match self.block_mode {
            BlockMode::Matrix => Side::of_rows(16 * len, row, 16 * row),
            // Each row is the first of a fractal, as a product with one row leaves it.
            _ => Side::plain(len, if is_in_l0c { 16 * row } else { row }),
        };
        let leap =
            times(rows.tiles(), rows.leap) + times(gap.into(), if is_in_l0c { 16 * row } else { BLOCK_BITS });
        let columns =
            Side { extent: 16 * u64::from(self.bursts.block_count), tile: 16, step: tensor.bits(), leap };
        Some(Matrix { tensor, layout: Layout::new(tensor.start(), tensor.bits(), rows, columns) })
    }
}

/// `BroadCastVecToMM`: each 16 elements in UB become every row of a fractal in L0C.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BroadcastToL0c {
    pub dtype: DType,
    pub to: Address,
    pub from: Address,
    pub bursts: u32,
    /// In fractals.
    pub len: u8,
    /// In data blocks.
    pub src_gap: u8,
    /// In fractals.
    pub dst_gap: u8,
}

impl Issue for BroadcastToL0c {
    type Output = ();

    fn call(&self) -> Call {
        Call::BroadcastToL0c
    }

    fn execute(self, issuer: &mut Issuer) -> Option<()> {
        if issuer.arch().has_fixpipe() {
            return issuer.refuse_form("UB → L0C", "Mmad(bias)");
        }
        issuer.within("blockCount", self.bursts.into(), 1..=255)?;
        let element = ElementType::Plain(self.dtype);
        let to = Tensor::admit_in(issuer, Memory::L0C, self.to, element)?;
        let from = Tensor::admit_in(issuer, Memory::Ub, self.from, element)?;
        let bits = element.bits();
        to.align(issuer, 32 * bits as u64)?;
        let shape = [16, 16 * u64::from(self.len)];
        let layout = Layout::in_squares(to.start(), bits, shape, 256 * bits)
            .repeated(self.bursts.into(), (i64::from(self.len) + i64::from(self.dst_gap)) * 256 * bits);
        let source = Layout::by_rows(from.start(), bits, shape, 0)
            .repeated(self.bursts.into(), times(shape[1], bits) + times(self.src_gap.into(), BLOCK_BITS));
        Transfer::between(Matrix { tensor: to, layout }, Matrix { tensor: from, layout: source }, "dstGap")
            .execute(issuer)
    }
}
