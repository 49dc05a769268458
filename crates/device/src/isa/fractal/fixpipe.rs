//! The way out of L0C: `Fixpipe`, and `DataCopy` with `DataCopyCO12DstParams`.

use alloc::{vec, vec::Vec};

use super::place::{Place, Tensor, check_soundness, refuse_route};
use super::transfer::{Conversion, Matrix};
use super::{ElementType, QuantMode, unit_flag};
use crate::chip::{Arch, Memory};
use crate::dtype::DType;
use crate::fault::{AccessKind, CubeFault, Fault};
use crate::isa::{Issue, Issuer};
use crate::layout::{BLOCK_BITS, End, Layout, Mapping, Part, Side, times};
use crate::math::{self, quant};
use crate::memory::Address;
use crate::opcode::Call;
use crate::ranges::Span;

/// One row of a fractal in L0C.
const ROW_BITS: i64 = 16 * 32;

/// Several matrices in one call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Batch {
    pub count: u16,
    /// In fractals, or on the 950 in their rows.
    pub src_stride: u16,
    /// In elements.
    pub dst_stride: u32,
}

/// The order in which the result arrives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arrangement {
    Nz {
        /// `dstStride` counts data blocks, and not elements.
        counts_blocks: bool,
        /// The fractals of floats are 8 wide.
        splits_channels: bool,
    },
    /// `None` if `SetFixpipeNz2ndFlag` was to give the batch and has not.
    Nd(Option<Batch>),
    /// With `srcNzC0Stride`.
    Dn(Batch, u16),
}

/// What a mode that scales is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scales {
    /// `None` if `SetFixpipePreQuantFlag` was to give it and has not.
    pub scalar: Option<u64>,
    /// In L1, or in Fixpipe's own buffer.
    pub tensor: Option<Address>,
}

/// Whose UB the result goes to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Receivers {
    /// The call has said that it goes to L1.
    Nobody,
    One(u8),
    /// Each vector core takes half of the rows, or of the columns.
    ByRows,
    ByColumns,
}

/// With an extent of 0 it does nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fixpipe {
    pub to: Address,
    pub to_type: ElementType,
    /// `None` for a tensor that was never given an address.
    pub from: Option<Address>,
    pub sum_type: DType,
    pub m_size: u16,
    pub n_size: u16,
    /// The rows from one column of fractals to the next.
    pub src_stride: u16,
    pub dst_stride: u32,
    pub arrangement: Arrangement,
    pub mode: QuantMode,
    pub scales: Scales,
    pub has_relu: bool,
    pub unit_flag: u8,
    pub receivers: Receivers,
}

impl Issue for Fixpipe {
    type Output = ();

    fn call(&self) -> Call {
        Call::Fixpipe
    }

    fn execute(self, issuer: &mut Issuer) -> Option<()> {
        issuer.on_cube_unit()?;
        self.check_route(issuer)?;
        let dtype = self.check_mode(issuer)?;
        let from = Tensor::admit_sums(issuer, self.from, self.sum_type)?;
        let to = Tensor::admit(issuer, self.to, self.to_type)?;
        let from = Matrix { tensor: from, layout: self.source(issuer, from)? };
        let targets = self.targets(issuer, to, &from.layout)?;
        let parameters = self.parameters(issuer)?;
        let read = Mapping::between(&from.layout, &from.layout);
        check_soundness(issuer, from.tensor, &read, End::From)?;
        let runs = read.footprint(End::From).into_iter().flat_map(Span::runs);
        let wait = unit_flag::await_full(issuer, self.unit_flag, runs)?;
        self.check_source_stride(issuer, from.tensor);

        let mask = if issuer.arch() == Arch::Dav3510 { !quant::SHIFTS } else { u64::MAX };
        let scalar = self.scales.scalar.unwrap_or(0);
        if self.mode.scales()
            && !self.mode.scales_by_column()
            && let Some(fault) = CubeFault::of_scale(scalar)
        {
            issuer.report(Fault::Cube(fault));
        }
        let convert = |row: &mut [u8], sums: &mut [u8], parameters: &[u8]| {
            if self.has_relu {
                quant::rectify(self.sum_type, sums);
            }
            if !self.mode.scales() {
                return math::narrow(dtype, row, sums);
            }
            let parameters = parameters.as_chunks().0;
            let parameter =
                |column| parameters.get(column).map_or(scalar, |bytes| u64::from_le_bytes(*bytes)) & mask;
            quant::quantise(self.sum_type, dtype, row, sums, parameter);
        };
        Conversion { from, targets, strides: "dstStride, dstNdStride", parameters }
            .execute(issuer, convert)?;
        wait.end(issuer);
        Some(())
    }
}

impl Fixpipe {
    fn check_route(&self, issuer: &mut Issuer) -> Option<()> {
        let arch = issuer.arch();
        let is_nz = matches!(self.arrangement, Arrangement::Nz { .. });
        let l0c = Address::local(Memory::L0C, 0);
        match (self.to.memory(), arch) {
            _ if !arch.has_fixpipe() => issuer.refuse_form("L0C", "DataCopy(DataCopyEnhancedParams)"),
            _ if matches!(self.arrangement, Arrangement::Dn(..)) && arch != Arch::Dav3510 => {
                issuer.refuse_form("CFG_COLUMN_MAJOR", "CFG_ROW_MAJOR, CFG_NZ")
            }
            (None, _) | (Some(Memory::L1), Arch::Dav3510) => Some(()),
            (Some(Memory::L1), _) if self.to_type.bits() == 32 => issuer.refuse_form(
                &alloc::format!("{} → L1", self.to_type.name()),
                "half, bfloat16_t, int8_t, uint8_t",
            ),
            (Some(Memory::L1), _) if is_nz => Some(()),
            (Some(Memory::L1), _) => issuer.refuse_form("L1, nz2ndEn", "NZ"),
            (Some(Memory::Ub), Arch::Dav3510) if self.receivers == Receivers::Nobody => {
                issuer.refuse_form("UB, isToUB = false", "FixpipeConfig{format, true}")
            }
            (Some(Memory::Ub), Arch::Dav3510 | Arch::Dav3002) => Some(()),
            (_, Arch::Dav2201) => refuse_route(issuer, self.to, l0c, "L0C → GM, L0C → L1"),
            _ => refuse_route(issuer, self.to, l0c, "L0C → GM, L0C → L1, L0C → UB"),
        }
    }

    /// The mode has to be the one for the two types, as it is never deduced. Gives the type of the result.
    fn check_mode(&self, issuer: &mut Issuer) -> Option<DType> {
        let modes = QuantMode::of(issuer.arch());
        let fitting = modes.iter().filter(|mode| mode.converts(self.sum_type, self.to_type));
        if !fitting.clone().any(|mode| *mode == self.mode) {
            let fitting: Vec<_> = fitting.map(|mode| mode.name()).collect();
            issuer.refuse(Fault::Cube(CubeFault::WrongMode {
                mode: self.mode.name(),
                from: self.sum_type.cpp_name(),
                to: self.to_type.name(),
                fitting: fitting.join(", ").into(),
            }))?;
        }
        if self.to_type.dtype().is_none() {
            issuer.lacks(self.mode.name())?;
        }
        self.to_type.dtype()
    }

    /// The scale of each column, for a mode that has them.
    fn parameters(&self, issuer: &mut Issuer) -> Option<Option<Place>> {
        let mode = self.mode.name();
        let fault = match (self.scales.tensor, self.mode.scales_by_column()) {
            (Some(address), true) => {
                let memory =
                    if address.memory() == Some(Memory::FixBuffer) { Memory::FixBuffer } else { Memory::L1 };
                let tensor = Tensor::admit_in(issuer, memory, address, ElementType::Plain(DType::UInt64))?;
                return Some(Some(Place::run(issuer, tensor, 8 * u64::from(self.n_size), AccessKind::Read)));
            }
            (None, true) => CubeFault::Scales { mode, wants_tensor: true },
            (Some(address), false) if address.memory() == Some(Memory::L1) => {
                CubeFault::Scales { mode, wants_tensor: false }
            }
            _ if self.mode.scales() && self.scales.scalar.is_none() => {
                CubeFault::Unset { setter: "SetFixpipePreQuantFlag" }
            }
            _ => return Some(None),
        };
        issuer.refuse(Fault::Cube(fault)).map(|()| None)
    }

    fn source(&self, issuer: &mut Issuer, from: Tensor) -> Option<Layout> {
        let is_950 = issuer.arch() == Arch::Dav3510;
        let [rows, mut columns] = [self.m_size, self.n_size].map(u64::from);
        issuer.at_most("nSize", columns, 4095)?;
        let mut row_step = 1;
        let batch = match self.arrangement {
            Arrangement::Nz { splits_channels, .. } => {
                let multiple_of = if splits_channels { 8 } else { 16 };
                if !columns.is_multiple_of(multiple_of) {
                    issuer.report(Fault::Cube(CubeFault::Ragged {
                        name: "nSize",
                        value: columns,
                        multiple_of,
                    }));
                    columns = columns.next_multiple_of(multiple_of);
                }
                Batch { count: 1, src_stride: 0, dst_stride: 0 }
            }
            Arrangement::Nd(None) => {
                issuer.refuse(Fault::Cube(CubeFault::Unset { setter: "SetFixpipeNz2ndFlag" }))?;
                return None;
            }
            Arrangement::Nd(Some(batch)) => {
                issuer.at_most("mSize", rows, if is_950 { 65535 } else { 8192 })?;
                batch
            }
            Arrangement::Dn(batch, step) => {
                issuer.within(
                    "srcNzC0Stride",
                    step.into(),
                    1..=if self.unit_flag == 0 { 65535 } else { 1 },
                )?;
                row_step = step.into();
                batch
            }
        };
        if batch.count > 1 && !is_950 {
            issuer.at_most("srcNdStride", batch.src_stride.into(), 512)?;
        }
        (rows * columns * u64::from(batch.count) > 0).then_some(())?;
        let mut layout =
            Layout::in_squares(from.start(), 32, [rows, columns], times(self.src_stride.into(), ROW_BITS));
        layout.rows = Side::of_rows(rows, row_step * ROW_BITS, 16 * row_step * ROW_BITS);
        let unit = if is_950 { ROW_BITS } else { 16 * ROW_BITS };
        Some(layout.repeated(batch.count.into(), times(batch.src_stride.into(), unit)))
    }

    /// Where the result goes, or each half of it.
    fn targets(&self, issuer: &mut Issuer, to: Tensor, source: &Layout) -> Option<Vec<(Matrix, Mapping)>> {
        issuer.within("dstStride", self.dst_stride.into(), 1..=u32::MAX.into())?;
        if let Arrangement::Nz { splits_channels: true, .. } = self.arrangement
            && (self.mode != QuantMode::NoQuant || self.sum_type != DType::Float || self.unit_flag != 0)
        {
            issuer.refuse_form("isChannelSplit", "float → float, unitFlag = 0")?;
        }
        let result = source.packed(to.bits());
        let [rows, columns] = result.shape();
        let (shape, second) = match self.receivers {
            _ if to.address.memory() != Some(Memory::Ub) => return Some(vec![self.target(to, result)]),
            Receivers::Nobody => return None,
            Receivers::One(sub_block) => {
                return Some(vec![self.target(to.on_sub_block(issuer, sub_block)?, result)]);
            }
            Receivers::ByRows => {
                issuer.in_steps("mSize", rows, 2, 65535)?;
                ([rows / 2, columns], result.address(rows / 2, 0))
            }
            Receivers::ByColumns => {
                let is_nz = matches!(self.arrangement, Arrangement::Nz { .. });
                issuer.in_steps("nSize", columns, if is_nz { 32 } else { 2 }, 4095)?;
                ([rows, columns / 2], result.address(0, columns / 2))
            }
        };
        if self.mode != QuantMode::NoQuant || self.has_relu || matches!(self.arrangement, Arrangement::Dn(..))
        {
            issuer.refuse_form("dualDstCtl", "NoQuant, reluEn = false, NZ, ND")?;
        }
        let half = |start| Layout {
            start,
            rows: Side { extent: shape[0], ..result.rows },
            columns: Side { extent: shape[1], ..result.columns },
            ..result
        };
        let receivers = [to.on_sub_block(issuer, 0)?, to.on_sub_block(issuer, 1)?];
        Some(vec![self.target(receivers[0], half(0)), self.target(receivers[1], half(second))])
    }

    /// How `result`, which lies row by row, arrives in `to`.
    fn target(&self, to: Tensor, result: Layout) -> (Matrix, Mapping) {
        let [rows, columns] = result.shape();
        let bits = to.bits();
        let stride = u64::from(self.dst_stride);
        let batched = |layout: Layout, batch: Batch| {
            layout.repeated(result.count, times(batch.dst_stride.into(), bits))
        };
        let in_strips = |start, width: u64, leap| {
            let step = times(width, bits);
            let columns = Side { extent: columns, tile: width, step: bits, leap };
            Layout::new(start, bits, Side::of_rows(rows, step, 16 * step), columns)
        };
        let layout = match self.arrangement {
            Arrangement::Nd(batch) => {
                let layout = Layout::by_rows(to.start(), bits, [rows, columns], stride);
                batch.map_or(layout, |batch| batched(layout, batch))
            }
            Arrangement::Dn(batch, _) => {
                batched(Layout::by_rows(to.start(), bits, [columns, rows], stride).transposed(), batch)
            }
            Arrangement::Nz { counts_blocks, splits_channels } => {
                // Bytes have their channels merged, so that a row of a fractal is a data block.
                let width = if splits_channels { 8 } else { self.to_type.per_block().max(16) };
                in_strips(to.start(), width, times(stride, if counts_blocks { BLOCK_BITS } else { bits }))
            }
        };
        let mut mapping = Mapping::default();
        let merged = columns - columns % layout.columns.tile;
        mapping.copy(&layout, &result, Part { rows: 0..rows, columns: 0..merged });
        // The last 16 of an odd number stay as they are.
        let last = in_strips(layout.address(0, merged), 16, 0);
        mapping.copy(&last, &result, Part { rows: 0..rows, columns: merged..columns });
        (Matrix { tensor: to, layout }, mapping)
    }

    /// Reports a stride that cuts across the fractals of the block that it starts in.
    fn check_source_stride(&self, issuer: &mut Issuer, from: Tensor) {
        let start = from.start() as u64 / 8;
        let Some(product) = unit_flag::latest(issuer, &(start..start + 1)) else { return };
        let rows = product.shape[0].next_multiple_of(16);
        let given = u64::from(self.src_stride);
        if self.n_size > 16 && product.shape[1] > 16 && (given == 0 || !given.is_multiple_of(rows)) {
            issuer.report(Fault::Cube(CubeFault::SourceStride { given, rows, product: product.site }));
        }
    }
}
