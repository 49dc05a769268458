//! `DataCopy`, which moves whole data blocks.

use super::{MAX_BURSTS, RowCopy, admit_ends, on_its_unit};
use crate::chip::{Feature, Memory, Pipe, REPEAT_BYTES};
use crate::clock::Cost;
use crate::dtype::DType;
use crate::fault::{Fault, Gap};
use crate::isa::{Issue, Issuer};
use crate::memory::{Address, Space};
use crate::opcode::Call;
use crate::ranges::Span;
use crate::units::{BLOCK_BYTES, DataBlocks};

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

/// How much a [`DataCopy`] moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CopyLength {
    /// So many elements. The chip rounds that down to whole data blocks.
    Count(u32),
    Bursts(DataCopyParams),
}

/// `DataCopy(dst, src, count)` or `DataCopy(dst, src, DataCopyParams)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DataCopy {
    pub dtype: DType,
    pub to: Address,
    pub from: Address,
    pub length: CopyLength,
}

impl Issue for DataCopy {
    type Output = ();

    fn call(&self) -> Call {
        Call::DataCopy
    }

    fn admit(&mut self, issuer: &mut Issuer) -> Option<()> {
        admit_ends(issuer, self.dtype, &mut self.to, &mut self.from)
    }

    fn execute(self, issuer: &mut Issuer) -> Option<()> {
        on_its_unit(issuer, self.to, self.from)?;
        let [to, from] = self.spans(issuer)?;
        let (pipe, cost) = self.route(issuer, to.size())?;
        issuer.require(Feature::DataCopy(self.dtype))?;
        let to = self.to.operand(issuer.slot, to);
        let from = self.from.operand(issuer.slot, from);
        RowCopy { pipe, cost, to, from }.execute(issuer);
        Some(())
    }
}

impl DataCopy {
    /// The bytes that it writes and those that it reads.
    fn spans(&self, issuer: &mut Issuer) -> Option<[Span; 2]> {
        match self.length {
            CopyLength::Count(count) => {
                let asked = u64::from(count) * self.dtype.size();
                let moved = asked - asked % BLOCK_BYTES;
                if moved < asked {
                    self.report_truncation(issuer, count, moved..asked);
                }
                Some([Span::run(0, moved); 2])
            }
            CopyLength::Bursts(DataCopyParams { block_count, block_len, src_gap, dst_gap }) => {
                let len = block_len.bytes();
                let rows = block_count.into();
                issuer.at_most("blockCount", rows, MAX_BURSTS)?;
                Some([dst_gap, src_gap].map(|gap| Span { start: 0, len, pitch: len + gap.bytes(), rows }))
            }
        }
    }

    /// The pipe that moves `bytes` between its two memories, and what that costs.
    fn route(&self, issuer: &mut Issuer, bytes: u64) -> Option<(Pipe, Cost)> {
        match (self.from.memory(), self.to.memory()) {
            (None, Some(Memory::Ub)) => Some((Pipe::Mte2, Cost::GmCopy(issuer.rates().gm_to_ub))),
            (Some(Memory::Ub), None) => Some((Pipe::Mte3, Cost::GmCopy(issuer.rates().ub_to_gm))),
            (None, Some(Memory::L1)) => Some((Pipe::Mte2, Cost::GmCopy(issuer.rates().gm_to_l1))),
            (Some(Memory::Ub), Some(Memory::Ub)) => {
                issuer.require(Feature::UbToUbCopy)?;
                let repeats = bytes.div_ceil(REPEAT_BYTES) as f64;
                let occupancy = issuer.rates().vector_startup + repeats;
                Some((Pipe::V, Cost::LocalCopy { occupancy, at_peak: repeats }))
            }
            (None, None) => {
                issuer.report(Fault::Unsupported(Feature::GmToGmCopy));
                None
            }
            _ => {
                issuer.report(Fault::NotModelled(Gap::CopyRoute));
                None
            }
        }
    }

    /// Reports the bytes `lost` to rounding down, and notes them for the map of a tensor in GM.
    #[cold]
    pub(crate) fn report_truncation(&self, issuer: &mut Issuer, count: u32, lost: core::ops::Range<u64>) {
        let to = self.to.operand(issuer.slot, Span::run(lost.start, lost.end - lost.start));
        issuer.machine.check_layout(issuer.slot);
        if issuer.require(Feature::DataCopy(self.dtype)).is_some() {
            let tensor = issuer.machine.tensor_name(&to);
            let start = (to.span.start - lost.start).saturating_sub(issuer.machine.bounds(&to).start);
            let dropped = start + lost.start..start + lost.end;
            issuer.report(Fault::CopyTruncated { dtype: self.dtype, count, tensor, dropped });
        }
        if let Space::Gm(number) = to.space {
            let allocation = &mut issuer.machine.gm[number as usize];
            let dropped = to.span.element_runs(allocation.dtype.size().trailing_zeros(), allocation.size);
            dropped.for_each(|run| allocation.writes.dropped.insert(run));
        }
    }
}
