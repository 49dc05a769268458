//! The copies into NZ and out of it.

use super::ElementType;
use super::bursts::await_vector_unit;
use super::place::{Tensor, on_its_core, refuse_route};
use super::transfer::{Matrix, Transfer};
use crate::chip::{Arch, Memory};
use crate::isa::{Issue, Issuer};
use crate::layout::{BLOCK_BITS, Layout, Part, Side, times};
use crate::machine::Staged;
use crate::memory::Address;
use crate::opcode::Call;

const MOST_MATRICES: u64 = 4095;
const MOST_ROWS: u64 = 16384;

/// How the source of a [`CopyToNz`] lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NzSource {
    Nd,
    Dn,
}

/// `DataCopy` with `Nd2NzParams` or `Dn2NzParams`. It pads each row to whole data blocks with zeros.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CopyToNz {
    pub element: ElementType,
    pub to: Address,
    pub from: Address,
    pub source: NzSource,
    /// `ndNum`, `nValue` and `dValue`.
    pub matrices: u64,
    pub rows: u64,
    pub columns: u64,
    /// In elements.
    pub src_matrix_stride: u64,
    pub src_d_value: u64,
    /// In data blocks.
    pub dst_c0_stride: u64,
    pub dst_n_stride: u64,
    /// In elements.
    pub dst_matrix_stride: u64,
    /// `enableSmallC0`: rows of at most four elements are padded only to four, and lie together.
    pub has_small_c0: bool,
}

impl Issue for CopyToNz {
    type Output = ();

    fn call(&self) -> Call {
        Call::Nd2Nz
    }

    fn execute(self, issuer: &mut Issuer) -> Option<()> {
        on_its_core(issuer, self.to, self.from)?;
        match (self.from.memory(), self.to.memory(), self.source) {
            (None, Some(Memory::L1), _) | (None, Some(Memory::Ub), NzSource::Nd) => {}
            (Some(Memory::Ub), Some(Memory::L1), NzSource::Nd) => {
                issuer.at_most("ndNum", self.matrices, 1)?
            }
            _ => return refuse_route(issuer, self.to, self.from, "GM → L1, GM → UB, UB → L1"),
        }
        self.check_ranges(issuer)?;
        let element = self.element.in_whole_bytes();
        let to = Tensor::admit(issuer, self.to, element)?;
        let from = Tensor::admit(issuer, self.from, element)?;
        let bits = element.bits();
        let source = match self.source {
            NzSource::Nd => Layout::by_rows(from.start(), bits, [self.rows, self.columns], self.src_d_value),
            NzSource::Dn => {
                Layout::by_rows(from.start(), bits, [self.columns, self.rows], self.src_d_value).transposed()
            }
        };
        let source = source.repeated(self.matrices, times(self.src_matrix_stride, bits));
        let layout = self.destination(to);
        let strides = "dstNzC0Stride, dstNzNStride, dstNzMatrixStride";
        let mut transfer = Transfer::between(
            Matrix { tensor: to, layout },
            Matrix { tensor: from, layout: source },
            strides,
        );
        let padding = Part { rows: 0..self.rows, columns: self.columns..layout.columns.padded().extent };
        transfer.mapping.fill(&layout, padding);
        await_vector_unit(issuer, from);
        let site = issuer.site();
        transfer.execute(issuer)?;
        let is_plain = self.matrices == 1 && self.dst_n_stride == 1 && layout.columns.tiles() > 1;
        if is_plain && self.to.memory() == Some(Memory::L1) && to.owner == issuer.slot {
            let height = layout.columns.leap;
            let bits = layout.start..layout.start.saturating_add(times(layout.columns.tiles(), height));
            issuer.core().cube.get_or_insert_default().staged.push(Staged { bits, height, site });
        }
        Some(())
    }
}

impl CopyToNz {
    /// With no rows, columns or matrices it does nothing. A stride counts only where there is a second of its kind.
    fn check_ranges(&self, issuer: &mut Issuer) -> Option<()> {
        issuer.at_most("ndNum", self.matrices, MOST_MATRICES)?;
        issuer.at_most("nValue", self.rows, MOST_ROWS)?;
        issuer.at_most("dValue", self.columns, (1 << 21) - 1)?;
        (self.matrices * self.rows * self.columns > 0).then_some(())?;
        if self.has_small_c0 {
            return issuer.at_most("dValue", self.columns, 4);
        }
        if self.columns > self.element.in_whole_bytes().per_block() {
            issuer.within("dstNzC0Stride", self.dst_c0_stride, 1..=MOST_ROWS)?;
        }
        if self.rows > 1 {
            issuer.within("dstNzNStride", self.dst_n_stride, 1..=MOST_ROWS)?;
        }
        Some(())
    }

    fn destination(&self, to: Tensor) -> Layout {
        let bits = to.bits();
        let (step, columns) = if self.has_small_c0 {
            (4 * bits, Side { extent: self.columns, tile: 4, step: bits, leap: 0 })
        } else {
            let columns = Side::of_blocks(self.columns, bits, times(self.dst_c0_stride, BLOCK_BITS));
            (times(self.dst_n_stride, BLOCK_BITS), columns)
        };
        let layout = Layout::new(to.start(), bits, Side::of_rows(self.rows, step, times(16, step)), columns);
        layout.repeated(self.matrices, times(self.dst_matrix_stride, bits))
    }
}

/// `DataCopy` with `Nz2NdParamsFull`, from UB to GM. Its fractals are 16 elements wide, whatever the type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CopyFromNz {
    pub element: ElementType,
    pub to: Address,
    pub from: Address,
    pub matrices: u16,
    pub rows: u16,
    pub columns: u16,
    /// In fractals.
    pub src_matrix_stride: u16,
    /// In rows of a fractal.
    pub src_n_stride: u16,
    /// These two count elements.
    pub dst_d_stride: u16,
    pub dst_matrix_stride: u16,
}

impl Issue for CopyFromNz {
    type Output = ();

    fn call(&self) -> Call {
        Call::DataCopy
    }

    fn execute(self, issuer: &mut Issuer) -> Option<()> {
        issuer.on_vector_unit()?;
        let element = self.element.in_whole_bytes();
        let bits = element.bits();
        if !matches!(bits, 16 | 32) && issuer.arch() != Arch::Dav3510 {
            let form = alloc::format!("{}, Nz2NdParamsFull", element.name());
            return issuer.refuse_form(&form, "half, float, int16_t, int32_t");
        }
        issuer.at_most("ndNum", self.matrices.into(), MOST_MATRICES)?;
        issuer.at_most("nValue", self.rows.into(), 8192)?;
        issuer.in_steps("dValue", self.columns.into(), 16, 8192)?;
        issuer.at_most("srcNStride", self.src_n_stride.into(), 4096)?;
        let from = Tensor::admit_in(issuer, Memory::Ub, self.from, element)?;
        let to = issuer.admit_gm(self.to)?.into();
        let to = Tensor::admit(issuer, to, element)?;
        let shape = [self.rows, self.columns].map(u64::from);
        let matrices = self.matrices.into();
        let source =
            Layout::in_squares(from.start(), bits, shape, times(self.src_n_stride.into(), 16 * bits))
                .repeated(matrices, times(self.src_matrix_stride.into(), 256 * bits));
        let layout = Layout::by_rows(to.start(), bits, shape, self.dst_d_stride.into())
            .repeated(matrices, times(self.dst_matrix_stride.into(), bits));
        let strides = "dstDStride, dstNdMatrixStride";
        Transfer::between(Matrix { tensor: to, layout }, Matrix { tensor: from, layout: source }, strides)
            .execute(issuer)
    }
}
