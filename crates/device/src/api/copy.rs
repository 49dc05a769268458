//! `DataCopy` and `DataCopyPad`.

use alloc::vec::Vec;

use super::tensor::{Place, UbAddr};
use crate::check::{Hole, Origin};
use crate::fault::Fault;
use crate::machine::{Call, Instruction, Machine, Operand, Space, clip};
use crate::memory::{POISON, Span};
use crate::{
    BLOCK_BYTES, Bytes, Core, DType, DataBlocks, Element, Feature, GlobalTensor, GmAddr, LocalTensor, Memory,
    Pipe, Tensor,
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

/// The two ends of a `DataCopy`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ends {
    pub to: Place,
    pub from: Place,
    pub dtype: DType,
}

impl Ends {
    fn new<T: Element>(to: impl Tensor<T>, from: impl Tensor<T>) -> Self {
        Self { to: to.address(0).0, from: from.address(0).0, dtype: T::DTYPE }
    }
}

impl Core {
    /// `DataCopy(dst, src, count)`. The chip rounds the length down to whole data blocks.
    pub fn data_copy<T: Element>(
        &self,
        dst: impl Tensor<T>,
        src: impl Tensor<T>,
        count: u32,
    ) -> impl Future<Output = ()> {
        self.machine().data_copy(self.slot, Ends::new(dst, src), count);
        self.pause()
    }

    /// `DataCopy(dst, src, DataCopyParams)`.
    pub fn data_copy_bursts<T: Element>(
        &self,
        dst: impl Tensor<T>,
        src: impl Tensor<T>,
        params: DataCopyParams,
    ) -> impl Future<Output = ()> {
        self.machine().copy_bursts(self.slot, Ends::new(dst, src), params);
        self.pause()
    }

    /// `DataCopy` with `Nd2NzParams`, from GM to the start of L1: `rows` of `columns`, `pitch` elements apart. Only
    /// calibration kernels use it, since nothing but the Matmul object reads L1.
    #[doc(hidden)]
    pub fn data_copy_to_l1<T: Element>(
        &self,
        src: GlobalTensor<T>,
        [rows, columns, pitch]: [u32; 3],
    ) -> impl Future<Output = ()> {
        let stored = Span {
            start: 0,
            len: Bytes::of::<T>(columns).0,
            pitch: Bytes::of::<T>(pitch).0,
            rows: rows.into(),
        };
        let packed = Operand::local(self.slot, Memory::L1, Span { pitch: stored.len, ..stored });
        self.machine().copy(self.slot, Call::Nd2Nz, packed, src.address.operand(stored));
        self.pause()
    }

    /// `SetAtomicAdd<T>()`: from now on, copies into GM add to what is there.
    pub fn set_atomic_add<T: Element>(&self) {
        self.set_atomic(crate::untyped::Atomic::Add, T::DTYPE);
    }

    /// `DisableDmaAtomic()`, which older code calls `SetAtomicNone()`.
    pub fn disable_dma_atomic(&self) {
        let machine = &mut *self.machine();
        machine.cores[self.slot].atomic = None;
        machine.end_call(self.slot, Call::DisableDmaAtomic, None);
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
    pub(crate) fn copy_bursts(&mut self, slot: usize, ends: Ends, params: DataCopyParams) {
        let (len, rows) = (params.block_len.bytes(), params.block_count.into());
        let side = |gap: DataBlocks| Span { start: 0, len, pitch: len + gap.bytes(), rows };
        if self.require_at_most(slot, Call::DataCopy, "blockCount", rows, MAX_BURSTS) {
            self.copy_blocks(slot, ends, side(params.dst_gap), side(params.src_gap));
        }
    }

    pub(crate) fn data_copy(&mut self, slot: usize, ends: Ends, count: u32) {
        let asked = u64::from(count) * ends.dtype.size();
        let moved = Span::run(0, asked - asked % BLOCK_BYTES);
        if moved.len < asked && self.has_vector_unit(slot) {
            self.check_layout(slot);
            if self.require(slot, Call::DataCopy, Feature::DataCopy(ends.dtype)) {
                let to = ends.to.operand(slot, moved);
                let (tensor, start) =
                    (self.tensor_name(&to), to.span.start.saturating_sub(self.bounds(&to).start));
                let dropped = start + moved.len..start + asked;
                self.report(
                    slot,
                    Call::DataCopy,
                    Fault::CopyTruncated { dtype: ends.dtype, count, tensor, dropped },
                );
            }
            if let Place::Gm(to) = ends.to {
                let allocation = &mut self.gm[to.allocation as usize];
                let dropped = Span::run(to.offset + moved.len, asked - moved.len);
                let dropped = dropped.element_runs(allocation.dtype.size().trailing_zeros(), allocation.size);
                dropped.for_each(|run| allocation.writes.dropped.insert(run));
            }
        }
        self.copy_blocks(slot, ends, moved, moved);
    }

    fn copy_blocks(&mut self, slot: usize, ends: Ends, to: Span, from: Span) {
        let feature = match (ends.to, ends.from) {
            _ if !self.has_vector_unit(slot) => return,
            (Place::Gm(_), Place::Gm(_)) => Feature::GmToGmCopy,
            (Place::Ub(_), Place::Ub(_)) => Feature::UbToUbCopy,
            _ => Feature::DataCopy(ends.dtype),
        };
        if self.require(slot, Call::DataCopy, feature)
            && self.require(slot, Call::DataCopy, Feature::DataCopy(ends.dtype))
        {
            self.copy(slot, Call::DataCopy, ends.to.operand(slot, to), ends.from.operand(slot, from));
        }
    }

    /// Issues a copy between rectangles of one shape.
    pub(crate) fn copy(&mut self, slot: usize, call: Call, to: Operand, from: Operand) {
        let (pipe, is_tracked) = match (to.space, from.space) {
            (Space::Gm(_), _) => (Pipe::Mte3, true),
            (Space::Local { memory, .. }, Space::Gm(_)) => (Pipe::Mte2, memory == Memory::Ub),
            (Space::Local { memory: Memory::Ub, .. }, _) => (Pipe::V, true),
            _ => (Pipe::Mte1, false),
        };
        let (site, atomic) =
            (self.cores[slot].site(call), self.cores[slot].atomic.filter(|_| pipe == Pipe::Mte3));
        // A sum is never-written if what GM held is, and that has to be seen before the write is recorded.
        let mut holes = if atomic.is_some() { self.settled_holes(&to) } else { Vec::new() };
        let (reads, writes) = ([from], [to]);
        let instruction =
            Instruction { is_atomic: atomic.is_some(), ..Instruction::new(call, pipe, &reads, &writes) };
        self.execute(slot, &instruction, |machine| {
            // The Matmul object follows never-written bytes by row and column itself.
            if is_tracked {
                holes.append(&mut machine.holes(&from));
                machine.locate_rows(&to, &from, &mut holes);
                machine.fill(site, &to, &holes);
            }
            match atomic {
                _ if !machine.has_values => {}
                Some(atomic) => machine.combine_bytes(&to, &from, atomic),
                None => machine.copy_bytes(&to, &from),
            }
        });
    }

    pub(crate) fn settled_holes(&mut self, operand: &Operand) -> Vec<Hole> {
        if let Space::Gm(number) = operand.space {
            self.gm[number as usize].settle();
        }
        self.holes(operand)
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

    pub(crate) fn copy_pad_out(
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

    pub(crate) fn copy_pad_in(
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
        let data = Span { start: whole.span.start + left * size, len, ..whole.span };
        let site = self.cores[slot].site(call);
        self.execute(slot, &Instruction::new(call, Pipe::Mte2, &[from], &[whole]), |machine| {
            let holes = padded_holes(machine.holes(&from), whole.span, data, padding);
            machine.fill(site, &whole, &holes);
            if machine.has_values {
                machine.copy_bytes(&Operand { span: data, ..whole }, &from);
                if padded > len {
                    machine
                        .write_to(&whole, |_, ub| fill_padding(ub, whole.span, data, size as usize, padding));
                }
            }
        });
    }
}

/// Moves the source's holes to where `data` lies in each row of `whole`, and adds padding that holds no set value.
fn padded_holes(mut holes: Vec<Hole>, whole: Span, data: Span, padding: DataCopyPadExtParams) -> Vec<Hole> {
    let left = data.start - whole.start;
    let (filler, repeats_first) =
        (left + data.len..whole.len, padding.left_padding == 0 && padding.right_padding == 0);
    for number in 0..holes.len() {
        let (row, bytes, origin) = holes[number].clone();
        holes[number].1 = bytes.start + left..bytes.end + left;
        if repeats_first && bytes.start == 0 {
            holes.push((row, filler.clone(), origin));
        }
    }
    if !repeats_first && !padding.is_pad {
        holes.extend(
            (0..whole.rows)
                .flat_map(|row| [0..left, filler.clone()].map(|bytes| (row, bytes, Origin::Padding))),
        );
    }
    holes
}

/// Fills what lies in each row of `whole` around that row of `data`.
fn fill_padding(ub: &mut [u8], whole: Span, data: Span, size: usize, padding: DataCopyPadExtParams) {
    for row in 0..whole.rows {
        let (whole, data) = (clip(whole.row(row), ub.len()), clip(data.row(row), ub.len()));
        let mut filler =
            if padding.is_pad { u64::from(padding.padding_bits).to_le_bytes() } else { [POISON; 8] };
        // With no padding asked for, the chip repeats the burst's first element, whatever `isPad` says.
        if padding.left_padding == 0 && padding.right_padding == 0 && data.len() >= size {
            filler[..size].copy_from_slice(&ub[data.start..][..size]);
        }
        for side in [whole.start..data.start, data.end..whole.end] {
            ub[side]
                .iter_mut()
                .enumerate()
                .for_each(|(offset, byte)| *byte = filler[offset & (size - 1) & 7]);
        }
    }
}
