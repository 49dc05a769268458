//! `DataCopy` and `DataCopyPad`.

use super::tensor::UbAddr;
use crate::fault::Fault;
use crate::machine::{Call, Instruction, Machine, Operand, clip};
use crate::memory::{POISON, Span};
use crate::{
    BLOCK_BYTES, Bytes, Core, DType, DataBlocks, Element, Feature, GlobalTensor, GmAddr, LocalTensor,
};

const MAX_BURSTS: u64 = 4095;
const MAX_BURST_BYTES: u64 = 2_097_151;

/// The bursts of a strided `DataCopy`. A gap runs from the end of one burst to the start of the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DataCopyParams {
    /// The number of bursts.
    pub block_count: u16,
    /// The length of each.
    pub block_len: DataBlocks,
    /// The gap in the source.
    pub src_gap: DataBlocks,
    /// The gap in the destination.
    pub dst_gap: DataBlocks,
}

/// The bursts of a `DataCopyPad`. Its strides are gaps: bytes on the GM side, and data blocks on the UB side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DataCopyExtParams {
    /// The number of bursts.
    pub block_count: u16,
    /// The length of each. In UB a burst takes whole data blocks.
    pub block_len: Bytes,
    /// The gap in the source.
    pub src_stride: u64,
    /// The gap in the destination.
    pub dst_stride: u64,
}

impl DataCopyExtParams {
    /// `{1, len, 0, 0, 0}`.
    pub fn one_burst(len: Bytes) -> Self {
        Self { block_count: 1, block_len: len, src_stride: 0, dst_stride: 0 }
    }
}

/// The padding around each burst of a `DataCopyPad` into UB. The default adds none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct DataCopyPadExtParams {
    /// Whether the padding holds `padding_bits`; otherwise it is arbitrary.
    pub is_pad: bool,
    /// Elements before the data, at most 32 bytes of them.
    pub left_padding: u8,
    /// Elements after the data, at most 32 bytes of them.
    pub right_padding: u8,
    /// The bit pattern of `paddingValue`.
    pub padding_bits: u32,
}

#[derive(Clone, Copy, Debug)]
enum End {
    Gm(GmAddr),
    Ub(UbAddr),
}

impl End {
    fn operand(self, slot: usize, span: Span) -> Operand {
        match self {
            Self::Gm(address) => address.operand(span),
            Self::Ub(address) => address.operand(slot, span),
        }
    }
}

/// A destination and a source that a copy can join: GM to UB, UB to GM, or UB to UB.
#[derive(Clone, Copy, Debug)]
pub struct Route {
    to: End,
    from: End,
    dtype: DType,
}

macro_rules! routes {
    ($($to:ident $to_end:ident <- $from:ident $from_end:ident),*) => {
        $(impl<T: Element> From<($to<T>, $from<T>)> for Route {
            fn from((to, from): ($to<T>, $from<T>)) -> Self {
                Self { to: End::$to_end(to.address), from: End::$from_end(from.address), dtype: T::DTYPE }
            }
        })*
    };
}

routes!(LocalTensor Ub <- GlobalTensor Gm, GlobalTensor Gm <- LocalTensor Ub, LocalTensor Ub <- LocalTensor Ub);

impl Core {
    /// `DataCopy(dst, src, count)`. The chip rounds the length down to whole data blocks.
    pub fn data_copy<D, S>(&self, dst: D, src: S, count: u32) -> impl Future<Output = ()>
    where
        Route: From<(D, S)>,
    {
        self.machine().data_copy(self.slot, (dst, src).into(), count);
        self.pause()
    }

    /// `DataCopy(dst, src, DataCopyParams)`.
    pub fn data_copy_bursts<D, S>(&self, dst: D, src: S, params: DataCopyParams) -> impl Future<Output = ()>
    where
        Route: From<(D, S)>,
    {
        let (machine, len, rows) =
            (&mut *self.machine(), params.block_len.bytes(), params.block_count.into());
        let side = |gap: DataBlocks| Span { start: 0, len, pitch: len + gap.bytes(), rows };
        if machine.require_at_most(self.slot, Call::DataCopy, "blockCount", rows, MAX_BURSTS) {
            machine.copy_blocks(self.slot, (dst, src).into(), side(params.dst_gap), side(params.src_gap));
        }
        self.pause()
    }

    /// `DataCopyPad` from GM into UB.
    pub fn data_copy_pad_in<T: Element>(
        &self,
        dst: LocalTensor<T>,
        src: GlobalTensor<T>,
        params: DataCopyExtParams,
        padding: DataCopyPadExtParams,
    ) -> impl Future<Output = ()> {
        self.machine().copy_pad_in(self.slot, dst.address, src.address, T::DTYPE, params, padding);
        self.pause()
    }

    /// `DataCopyPad` from UB out to GM. It writes exactly `block_len` bytes of each burst.
    pub fn data_copy_pad_out<T: Element>(
        &self,
        dst: GlobalTensor<T>,
        src: LocalTensor<T>,
        params: DataCopyExtParams,
    ) -> impl Future<Output = ()> {
        self.machine().copy_pad_out(self.slot, dst.address, src.address, T::DTYPE, params);
        self.pause()
    }
}

impl Machine {
    fn data_copy(&mut self, slot: usize, route: Route, count: u32) {
        let asked = u64::from(count) * route.dtype.size();
        let moved = Span::run(0, asked - asked % BLOCK_BYTES);
        if moved.len < asked && self.has_vector_unit(slot) {
            self.check_layout(slot);
            if self.require(slot, Call::DataCopy, Feature::DataCopy(route.dtype)) {
                self.report(slot, Call::DataCopy, Fault::CopyTruncated { dtype: route.dtype, count });
            }
        }
        self.copy_blocks(slot, route, moved, moved);
    }

    fn copy_blocks(&mut self, slot: usize, route: Route, to: Span, from: Span) {
        let within_ub = matches!((route.to, route.from), (End::Ub(_), End::Ub(_)));
        if self.has_vector_unit(slot)
            && self.require(slot, Call::DataCopy, Feature::DataCopy(route.dtype))
            && (!within_ub || self.require(slot, Call::DataCopy, Feature::UbToUbCopy))
        {
            self.copy(slot, Call::DataCopy, route.to.operand(slot, to), route.from.operand(slot, from));
        }
    }

    /// Issues a copy between rectangles of one shape.
    pub(crate) fn copy(&mut self, slot: usize, call: Call, to: Operand, from: Operand) {
        if self.issue(slot, &Instruction { call, reads: &[from], writes: &[to] }) {
            self.copy_bytes(&to, &from);
        }
    }

    fn accepts_bursts(&mut self, slot: usize, dtype: DType, params: DataCopyExtParams) -> bool {
        let (call, len) = (Call::DataCopyPad, params.block_len.0);
        if !self.has_vector_unit(slot) || !self.require(slot, call, Feature::DataCopyPad) {
            return false;
        }
        self.check_layout(slot);
        if len > MAX_BURST_BYTES || !len.is_multiple_of(dtype.size()) {
            let (allowed, multiple_of) = (0..MAX_BURST_BYTES + 1, dtype.size());
            self.report(slot, call, Fault::Parameter { name: "blockLen", value: len, allowed, multiple_of });
            return false;
        }
        let most_stride =
            if self.chip.arch == crate::Arch::Dav3510 { (1 << 40) - 1 } else { u32::MAX.into() };
        self.require_at_most(slot, call, "blockCount", params.block_count.into(), MAX_BURSTS)
            && self.require_at_most(slot, call, "srcStride", params.src_stride, most_stride)
            && self.require_at_most(slot, call, "dstStride", params.dst_stride, most_stride)
    }

    fn copy_pad_out(
        &mut self,
        slot: usize,
        to: GmAddr,
        from: UbAddr,
        dtype: DType,
        params: DataCopyExtParams,
    ) {
        if self.accepts_bursts(slot, dtype, params) {
            let (len, rows) = (params.block_len.0, params.block_count.into());
            let ub_pitch = len.next_multiple_of(BLOCK_BYTES) + params.src_stride * BLOCK_BYTES;
            let to = to.operand(Span { start: 0, len, pitch: len + params.dst_stride, rows });
            self.copy(
                slot,
                Call::DataCopyPad,
                to,
                from.operand(slot, Span { start: 0, len, pitch: ub_pitch, rows }),
            );
        }
    }

    fn copy_pad_in(
        &mut self,
        slot: usize,
        to: UbAddr,
        from: GmAddr,
        dtype: DType,
        params: DataCopyExtParams,
        padding: DataCopyPadExtParams,
    ) {
        let (call, left, right) =
            (Call::DataCopyPad, padding.left_padding.into(), padding.right_padding.into());
        if !(self.accepts_bursts(slot, dtype, params)
            && self.require_at_most(slot, call, "leftPadding", left, dtype.per_block())
            && self.require_at_most(slot, call, "rightPadding", right, dtype.per_block()))
        {
            return;
        }
        let (len, size) = (params.block_len.0, dtype.size());
        let rows = if len == 0 { 0 } else { params.block_count.into() };
        let padded = (len + (left + right) * size).next_multiple_of(BLOCK_BYTES);
        let whole = to.operand(
            slot,
            Span { start: 0, len: padded, pitch: padded + params.dst_stride * BLOCK_BYTES, rows },
        );
        let from = from.operand(Span { start: 0, len, pitch: len + params.src_stride, rows });
        if !self.issue(slot, &Instruction { call, reads: &[from], writes: &[whole] }) {
            return;
        }
        let data = Span { start: whole.span.start + left * size, len, ..whole.span };
        self.copy_bytes(&Operand { span: data, ..whole }, &from);
        if padded > len {
            self.write_to(&whole, |_, ub| fill_padding(ub, whole.span, data, size as usize, padding));
        }
    }
}

/// Fills what lies in each row of `whole` around that row of `data`.
fn fill_padding(ub: &mut [u8], whole: Span, data: Span, size: usize, padding: DataCopyPadExtParams) {
    for row in 0..whole.rows {
        let (whole, data) = (clip(whole.row(row), ub.len()), clip(data.row(row), ub.len()));
        let mut filler = if padding.is_pad { padding.padding_bits.to_le_bytes() } else { [POISON; 4] };
        // With no padding asked for, the chip repeats the burst's first element, whatever `isPad` says.
        if padding.left_padding == 0 && padding.right_padding == 0 && data.len() >= size {
            filler[..size].copy_from_slice(&ub[data.start..][..size]);
        }
        for side in [whole.start..data.start, data.end..whole.end] {
            ub[side].iter_mut().zip(filler[..size].iter().cycle()).for_each(|(byte, filler)| *byte = *filler);
        }
    }
}
