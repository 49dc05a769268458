//! `DataCopyPad`, which moves bursts of any length. In UB each burst takes whole data blocks.

use alloc::vec::Vec;

use super::{MAX_BURSTS, RowCopy, admit_ends, on_its_unit};
use crate::check::Hole;
use crate::chip::{Arch, ByArch, Feature, Memory, Pipe};
use crate::clock::Cost;
use crate::dtype::DType;
use crate::fault::{Breach, Fault, Harm, Origin, VectorFault};
use crate::isa::{Issue, Issuer};
use crate::machine::Instruction;
use crate::memory::{Address, Operand, POISON};
use crate::opcode::Call;
use crate::ranges::{Span, clip};
use crate::units::{BLOCK_BYTES, Bytes};

/// The largest `blockLen`.
const MAX_BURST_BYTES: u64 = 2_097_151;
/// The largest gaps, in GM and in UB.
const MAX_STRIDES: ByArch<[u64; 2]> = {
    let narrow = [u32::MAX as u64; 2];
    ByArch { v100: narrow, v200: narrow, a2: narrow, v300: narrow, a5: [(1 << 40) - 1, u16::MAX as u64] }
};

/// The bursts of a `DataCopyPad`. Its strides are gaps: bytes on the GM side, and data blocks on the UB side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DataCopyExtParams {
    /// The number of bursts.
    pub block_count: u16,
    /// The length of each. In UB a burst takes whole data blocks.
    pub block_len: Bytes,
    /// The gap in the source. From GM on the 950 it may be negative, in two's complement, down to `-block_len`.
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

/// `DataCopyPad`, from GM into UB or the other way, and on the 950 into L1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DataCopyPad {
    pub dtype: DType,
    pub to: Address,
    pub from: Address,
    pub params: DataCopyExtParams,
    /// Only a copy into UB has any.
    pub padding: DataCopyPadExtParams,
    /// The 950's `PaddingMode::Compact`: in UB the bursts follow each other with no gap, and only the last is padded.
    pub is_compact: bool,
}

impl Issue for DataCopyPad {
    type Output = ();

    fn call(&self) -> Call {
        Call::DataCopyPad
    }

    fn admit(&mut self, issuer: &mut Issuer) -> Option<()> {
        const ROUTES: &str = "GM → UB, UB → GM";
        admit_ends(issuer, self.dtype, &mut self.to, &mut self.from)?;
        if self.dtype.size() == 8 && issuer.arch() == Arch::Dav3002 {
            return issuer.refuse_form(self.dtype.cpp_name(), "sizeof(T) ≤ 4");
        }
        match (self.from.memory(), self.to.memory()) {
            (None, Some(Memory::Ub)) | (Some(Memory::Ub), None) => Some(()),
            (None, Some(Memory::L1)) if issuer.arch() == Arch::Dav3510 => Some(()),
            (from, to) => {
                let [from, to] = [from, to].map(|memory| memory.map_or("GM", Memory::name));
                issuer.refuse_form(&alloc::format!("{from} → {to}"), ROUTES)
            }
        }
    }

    fn execute(mut self, issuer: &mut Issuer) -> Option<()> {
        if self.is_compact {
            self.padding.left_padding = 0;
            self.padding.right_padding = 0;
        }
        on_its_unit(issuer, self.to, self.from)?;
        self.check_bursts(issuer)?;
        if self.to.memory().is_some() {
            self.check_padding(issuer)?;
            self.copy_in(issuer);
        } else {
            self.copy_out(issuer);
        }
        Some(())
    }
}

impl DataCopyPad {
    fn check_bursts(&self, issuer: &mut Issuer) -> Option<()> {
        let DataCopyExtParams { block_count, block_len: Bytes(len), src_stride, dst_stride } = self.params;
        issuer.require(Feature::DataCopyPad)?;
        issuer.machine.check_layout(issuer.slot);
        let multiple_of = self.dtype.size();
        if len > MAX_BURST_BYTES || !len.is_multiple_of(multiple_of) {
            let allowed = 0..MAX_BURST_BYTES + 1;
            issuer.report(Fault::Parameter { name: "blockLen", value: len, allowed, multiple_of });
            return None;
        }
        issuer.at_most("blockCount", block_count.into(), MAX_BURSTS)?;
        let [in_gm, in_ub] = MAX_STRIDES.on(issuer.arch());
        let in_ub = if self.is_compact { u64::MAX } else { in_ub };
        if self.to.memory().is_none() {
            issuer.at_most("srcStride", src_stride, in_ub)?;
            return issuer.at_most("dstStride", dst_stride, in_gm);
        }
        // On the 950 a burst may start as far back as the one before it did.
        if issuer.arch() == Arch::Dav3510 && src_stride.cast_signed() < 0 {
            issuer.at_most("-srcStride", src_stride.wrapping_neg(), len)?;
        } else {
            issuer.at_most("srcStride", src_stride, in_gm)?;
        }
        issuer.at_most("dstStride", dst_stride, in_ub)
    }

    fn check_padding(&self, issuer: &mut Issuer) -> Option<()> {
        let DataCopyPadExtParams { is_pad, left_padding, right_padding, padding_bits } = self.padding;
        issuer.at_most("leftPadding", left_padding.into(), self.dtype.per_block())?;
        issuer.at_most("rightPadding", right_padding.into(), self.dtype.per_block())?;
        // The register that holds the value has 32 bits.
        if is_pad && self.dtype.size() == 8 && padding_bits != 0 {
            let breach =
                Breach::Parameter { name: "paddingValue", value: padding_bits.into(), allowed: 0..1 };
            let harm = Harm::certain_if(left_padding > 0 || right_padding > 0);
            issuer.report(Fault::Vector(VectorFault::Breach(breach, harm)));
        }
        Some(())
    }

    /// It writes exactly `block_len` bytes of each burst.
    fn copy_out(&self, issuer: &mut Issuer) {
        let DataCopyExtParams { block_count, block_len: Bytes(len), src_stride, dst_stride } = self.params;
        let bursts = |pitch| Span { start: 0, len, pitch, rows: block_count.into() };
        let to = self.to.operand(issuer.slot, bursts(len + dst_stride));
        let pitch =
            if self.is_compact { len } else { len.next_multiple_of(BLOCK_BYTES) + src_stride * BLOCK_BYTES };
        let from = self.from.operand(issuer.slot, bursts(pitch));
        RowCopy { pipe: Pipe::Mte3, cost: Cost::GmCopy(issuer.rates().ub_to_gm), to, from }.execute(issuer);
    }

    /// It writes whole data blocks: each burst, and the padding around it.
    fn copy_in(&self, issuer: &mut Issuer) {
        let DataCopyExtParams { block_count, block_len: Bytes(len), src_stride, dst_stride } = self.params;
        let padding = self.padding;
        let size = self.dtype.size();
        let [left, right] =
            [padding.left_padding, padding.right_padding].map(|count| u64::from(count) * size);
        let rows = if len == 0 { 0 } else { block_count.into() };
        // In compact mode all the bursts together are padded as one is.
        let (run, in_ub) = if self.is_compact {
            (rows * len, Span::run(0, (rows * len).next_multiple_of(BLOCK_BYTES)))
        } else {
            let padded = (left + len + right).next_multiple_of(BLOCK_BYTES);
            (len, Span { start: 0, len: padded, pitch: padded + dst_stride * BLOCK_BYTES, rows })
        };
        let whole = self.to.operand(issuer.slot, in_ub);
        let data = Span { start: whole.span.start + left, len: run, ..whole.span };
        let bursts = if self.is_compact { Span { len, pitch: len, rows, ..data } } else { data };
        let pitch = len.wrapping_add(src_stride);
        let from = self.from.operand(issuer.slot, Span { start: 0, len, pitch, rows });
        // The checks take rows that are apart, so bursts that overlap are one stretch to them.
        let stretch = Span::run(from.span.start, from.span.end() - from.span.start);
        let read = if pitch < len { Operand { span: stretch, ..from } } else { from };

        let site = issuer.site();
        let rates = issuer.rates();
        let cost =
            Cost::GmCopy(if whole.memory() == Some(Memory::L1) { rates.gm_to_l1 } else { rates.gm_to_ub });
        let call = issuer.call;
        issuer.machine.execute(
            issuer.slot,
            &Instruction::new(call, Pipe::Mte2, &[read], &[whole], cost),
            |machine| {
                let mut holes = machine.holes(&from);
                for (row, bytes, _) in holes.iter_mut().filter(|_| self.is_compact) {
                    *bytes = *row * len + bytes.start..*row * len + bytes.end;
                    *row = 0;
                }
                machine.fill(site, &whole, &padded_holes(holes, whole.span, data, padding));
                if machine.has_values {
                    machine.copy_bytes(&Operand { span: bursts, ..whole }, &from);
                    if whole.span.len > run {
                        machine.write_to(&whole, |_, ub| {
                            fill_padding(ub, whole.span, data, size as usize, padding)
                        });
                    }
                }
            },
        );
    }
}

/// Moves the source's holes to where `data` lies in each row of `whole`, and adds padding that holds no set value.
fn padded_holes(mut holes: Vec<Hole>, whole: Span, data: Span, padding: DataCopyPadExtParams) -> Vec<Hole> {
    let left = data.start - whole.start;
    let filler = left + data.len..whole.len;
    let repeats_first = padding.left_padding == 0 && padding.right_padding == 0;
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
        let whole = clip(whole.row(row), ub.len());
        let data = clip(data.row(row), ub.len());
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
