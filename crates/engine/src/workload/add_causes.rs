//! How Add's tiling causes its findings, and what change would cure them.

use alloc::{vec, vec::Vec};

use ascend_device::record::ElementSet;
use ascend_kernels::add::{AddTiling, Scheme};
use ascend_report::{Code, Finding};
use ascend_spec::text::{Grouped, Text, text};
use ascend_spec::{Key, Value};

use super::Workload;
use super::add::Add;
use crate::edits::{Edits, set};

impl Add {
    /// The elements that a core's tiles span, where `tileNum` fixes their number.
    fn fixed_span(&self) -> Option<u64> {
        self.tiling
            .tile_num
            .map(|_| self.tiling.share(0).tile_count.saturating_mul(self.tiling.tile_length.into()))
    }

    /// Where the blocks' shares end.
    fn shared_out(&self) -> u64 {
        self.tiling.share(self.tiling.num_blocks).offset.min(self.tiling.total_length.into())
    }

    pub(super) fn explain_finding(&self, finding: &mut Finding) {
        let AddTiling { total_length, num_blocks, tail_length, tile_length, .. } = self.tiling;
        let total = Grouped(total_length.into());
        let share = Grouped(tail_length);
        let tiles = self.tiling.share(0).tile_count;
        let length = Grouped(tile_length.into());
        let span = self.fixed_span().map(Grouped);
        let left = u64::from(total_length) - self.shared_out();
        match finding.code {
            Code::UnwrittenOutput => {
                if left > 0 {
                    finding.message = finding.message.then(&text!(
                        "{total} / {num_blocks} rounds down to {share}, which leaves {left} to no core.",
                        "{total} / {num_blocks} 向下取整为 {share}，剩下的 {left} 个没有分给任何核。"
                    ));
                }
                if let Some(span) = span.filter(|span| span.0 < tail_length) {
                    finding.message = finding.message.then(&text!(
                        "{tiles} tiles of {length} cover only {span} of each core's {share} elements.",
                        "{tiles} 个长度为 {length} 的 Tiling 块只覆盖了单核 {share} 个元素中的 {span} 个。"
                    ));
                }
            }
            Code::OutOfBounds | Code::CoreOverlap | Code::AllocationPadding => {
                if let Some(span) = span.filter(|span| span.0 > tail_length) {
                    let cause = text!(
                        "{tiles} tiles of {length} make {span} elements, but a core's share is {share}.",
                        "{tiles} 个长度为 {length} 的 Tiling 块共 {span} 个元素，而每个核只分到 {share} 个。"
                    );
                    finding.message = cause.then(&finding.message);
                    finding.hint = text!(
                        "Drop tileNum, so that the last tile ends with the share, or keep tileNum × bufferNum × tileLength within {share}.",
                        "请去掉 tileNum，让尾块止于单核范围；或让 tileNum × bufferNum × tileLength 不超过 {share}。"
                    );
                }
            }
            _ => {}
        }
    }

    pub(super) fn unplanned_elements(&self) -> Vec<(ElementSet, Text)> {
        let AddTiling { total_length, num_blocks, tail_length: share, tile_length, .. } = self.tiling;
        let span = self.fixed_span().unwrap_or(share).min(share);
        let mut short: ElementSet =
            (0..u64::from(num_blocks)).map(|block| block * share + span..(block + 1) * share).collect();
        let is_rounding = share.checked_div(self.tiling.share(0).tile_count) == Some(tile_length.into());
        let mut divided = if is_rounding { core::mem::take(&mut short) } else { ElementSet::default() };
        divided.insert(self.shared_out()..total_length.into());
        vec![
            (divided, Text::new("lost to integer division", "因整除舍去余数而丢失")),
            (short, Text::new("beyond their core's last tile", "位于所在核的最后一个 Tiling 块之后")),
        ]
    }

    pub(super) fn remedies_for(&self, code: Code) -> Vec<Edits> {
        let fitting = Scheme::Balanced.max_tile_length(&self.chip, self.dtype, self.tiling.buffer_num) as u32;
        let unit = self.dtype.per_block() as u32;
        let tile_length = self.tiling.tile_length;
        let by_tile = set(Key::OffsetStep, Value::Word("tile"));
        let steps_wrongly = self.tiling.offset_step != Default::default();
        let mut remedies = match code {
            Code::CopyTruncated => vec![
                set(Key::Copy, Value::Word("pad")),
                set(Key::TileLength, (tile_length / unit * unit).max(unit)),
            ],
            Code::CapacityExceeded | Code::ReservedUb => vec![set(Key::TileLength, fitting)],
            Code::IllegalLaunch | Code::IdleCores => vec![set(Key::NumBlocks, self.chip.vector_cores)],
            Code::QueueMisuse => vec![set(Key::BufferNum, 2)],
            Code::UnsupportedOnChip => {
                let has_add = self.chip.arch.supports(ascend_device::Feature::Add(self.dtype));
                return if has_add {
                    vec![set(Key::Copy, Value::Word("plain"))]
                } else {
                    vec![set(Key::Chip, Value::Word("Ascend950PR_9589"))]
                };
            }
            _ if steps_wrongly => vec![by_tile],
            _ => Vec::new(),
        };
        // With tileNum the tiles are all of one length, so dropping it is the smaller change.
        remedies.extend(self.tiling.tile_num.map(|_| vec![(Key::TileNum, None)]));
        remedies.push(self.safe_scheme());
        remedies
    }
}
