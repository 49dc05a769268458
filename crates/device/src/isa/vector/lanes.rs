//! Which lanes an instruction works on, and where they lie in UB.

use alloc::{vec, vec::Vec};
use core::ops::Range;

use super::generation::UnsetMask;
use super::unit::Unit;
use crate::chip::{Memory, REPEAT_BYTES};
use crate::dtype::DType;
use crate::fault::{Breach, Harm};
use crate::memory::{LocalAddr, Operand};
use crate::opcode::{Effect, Op, Scope};
use crate::ranges::Span;
use crate::units::BLOCK_BYTES;

const MAX_REPEATS: u64 = 255;
/// A region of more rectangles than this is checked as one stretch, from its first byte to its last.
const MAX_SPANS: usize = 32;

/// How much an instruction works on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    /// The first so many elements.
    Count(u32),
    /// The same under `isSetMask = false`, where most chips go by the mask register instead.
    CountWithoutMask(u32),
    /// The `strides` are those of the destination and of the first two sources.
    Repeats { mask: Mask, repeats: u32, strides: [Stride; 3] },
    /// A matrix whose rows have `columns` elements and start `pitch` elements apart.
    Rows { rows: u32, columns: u32, pitch: u32 },
}

/// The lanes of each repeat. After `SetMaskCount` its value is the number of elements in all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mask {
    /// The first so many.
    Lanes(u64),
    /// One bit for each, the lower word first.
    Bits([u64; 2]),
    /// `isSetMask = false`.
    Register,
}

/// From the start of one data block or repeat to the start of the next, in data blocks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stride {
    pub block: u16,
    pub repeat: u16,
}

impl Stride {
    pub const CONTIGUOUS: Self = Self { block: 1, repeat: 8 };
}

/// How long the unit works: so many repeats, of so many lanes each.
#[derive(Clone, Copy, Debug)]
pub(super) struct Passes {
    pub repeats: u64,
    pub per_repeat: u64,
}

#[derive(Clone, Debug)]
pub(super) struct Lanes {
    pub per_repeat: u64,
    pub repeats: u64,
    /// Neighbouring lanes of one repeat, in order. In the count form there is one, as long as the count.
    pub segments: Vec<(u64, Range<u64>)>,
    pub strides: [Stride; 3],
}

impl Lanes {
    pub fn first(count: u64, per_repeat: u64) -> Self {
        let repeats = count.div_ceil(per_repeat);
        let strides = [Stride::CONTIGUOUS; 3];
        Self { per_repeat, repeats, segments: vec![(0, 0..count)], strides }
    }

    /// Every lane of so many repeats.
    pub fn whole(repeats: u64, per_repeat: u64, strides: [Stride; 3]) -> Self {
        let segments = (0..repeats).map(|repeat| (repeat, 0..per_repeat)).collect();
        Self { per_repeat, repeats, segments, strides }
    }

    pub fn passes(&self) -> Passes {
        Passes { repeats: self.repeats, per_repeat: self.per_repeat }
    }

    pub fn count(&self) -> usize {
        self.segments.iter().map(|(_, lanes)| (lanes.end - lanes.start) as usize).sum()
    }

    /// The same lanes, with the one long segment of a count form cut at the end of each repeat.
    pub fn cut_into_repeats(&self) -> Self {
        match &self.segments[..] {
            [(0, lanes)] if lanes.start == 0 => Self::counted(lanes.end, self.per_repeat, self.strides),
            _ => self.clone(),
        }
    }

    /// `count` lanes in full repeats and a last, partial one.
    fn counted(count: u64, per_repeat: u64, strides: [Stride; 3]) -> Self {
        let repeats = count.div_ceil(per_repeat);
        let segments = (0..repeats).map(|repeat| (repeat, 0..per_repeat.min(count - repeat * per_repeat)));
        Self { per_repeat, repeats, segments: segments.collect(), strides }
    }

    /// Each repeat that has any lanes, with its number.
    pub fn by_repeat(&self) -> impl Iterator<Item = (u64, Self)> {
        let parts = self.segments.chunk_by(|a, b| a.0 == b.0);
        parts.map(|segments| (segments[0].0, Self { segments: segments.to_vec(), ..*self }))
    }

    /// Each lane's number, counted through the repeats.
    pub fn numbers(&self) -> impl Iterator<Item = u64> {
        self.segments
            .iter()
            .flat_map(move |(repeat, lanes)| lanes.clone().map(move |lane| repeat * self.per_repeat + lane))
    }

    /// Where they lie in the operand that has the strides of this `number`.
    pub fn region(&self, tensor: LocalAddr, dtype: DType, number: usize) -> Region {
        let stride = self.strides.get(number).copied().unwrap_or(Stride::CONTIGUOUS);
        let mut region = Region::empty(tensor, dtype);
        for (repeat, lanes) in &self.segments {
            let start = repeat * u64::from(stride.repeat) * BLOCK_BYTES;
            let mut from = lanes.start * dtype.size();
            let end = lanes.end * dtype.size();
            while from < end {
                let block = from / BLOCK_BYTES;
                let len = if stride.block == 1 { end } else { end.min((block + 1) * BLOCK_BYTES) } - from;
                region.push(start + block * u64::from(stride.block) * BLOCK_BYTES + from % BLOCK_BYTES, len);
                from += len;
            }
        }
        region
    }
}

/// The bytes of one operand, in the order of its lanes.
#[derive(Clone, Debug)]
pub(super) struct Region {
    pub tensor: LocalAddr,
    pub dtype: DType,
    /// From the start of UB.
    pub runs: Vec<Range<u64>>,
}

impl Region {
    pub fn empty(tensor: LocalAddr, dtype: DType) -> Self {
        Self { tensor, dtype, runs: Vec::new() }
    }

    /// The tensor's first elements.
    pub fn first(tensor: LocalAddr, dtype: DType, count: u64) -> Self {
        Self::rows(tensor, dtype, [1, count, count])
    }

    pub fn rows(tensor: LocalAddr, dtype: DType, [rows, columns, pitch]: [u64; 3]) -> Self {
        let mut region = Self::empty(tensor, dtype);
        (0..rows).for_each(|row| region.push(row * pitch * dtype.size(), columns * dtype.size()));
        region
    }

    /// Appends bytes, counted from the tensor's start.
    pub fn push(&mut self, offset: u64, len: u64) {
        let start = self.tensor.offset + offset;
        match self.runs.last_mut() {
            _ if len == 0 => {}
            Some(last) if last.end == start => last.end += len,
            _ => self.runs.push(start..start + len),
        }
    }

    /// The same, so many bytes further on.
    pub fn shifted(&self, bytes: u64) -> Self {
        Self { runs: self.runs.iter().map(|run| run.start + bytes..run.end + bytes).collect(), ..*self }
    }

    pub fn bytes(&self) -> usize {
        self.runs.iter().map(|run| (run.end - run.start) as usize).sum()
    }

    pub fn hull(&self) -> Range<u64> {
        self.runs
            .iter()
            .cloned()
            .reduce(|all, run| all.start.min(run.start)..all.end.max(run.end))
            .unwrap_or(0..0)
    }

    /// Whether any of its bytes is in `bytes`.
    pub fn meets(&self, bytes: &Range<u64>) -> bool {
        !bytes.is_empty() && self.runs.iter().any(|run| run.start < bytes.end && bytes.start < run.end)
    }

    pub fn operand(&self, slot: usize, span: Span) -> Operand {
        Operand { buffer: self.tensor.buffer, ..Operand::local(slot, self.tensor.memory, span) }
    }

    /// The same bytes as a few rectangles, for the checks.
    pub fn spans(&self) -> Vec<Span> {
        let mut spans: Vec<Span> = Vec::new();
        for run in &self.runs {
            let len = run.end - run.start;
            match spans.last_mut() {
                Some(last) if last.row(last.rows - 1) == *run => {}
                Some(last) if last.len == len && last.rows == 1 && run.start > last.end() => {
                    last.pitch = run.start - last.start;
                    last.rows = 2;
                }
                Some(last) if last.row(last.rows) == *run => last.rows += 1,
                _ => spans.push(Span::run(run.start, len)),
            }
        }
        let hull = self.hull();
        if spans.len() > MAX_SPANS { vec![Span::run(hull.start, hull.end - hull.start)] } else { spans }
    }
}

impl Unit<'_> {
    /// The lanes of the call, whose widest operand is of `dtype`. It leaves the mask register as the chip does.
    pub fn lanes(&mut self, dtype: DType) -> Option<Lanes> {
        let per_repeat = REPEAT_BYTES / dtype.size();
        let most = self.most_elements();
        let (mask, repeats, strides) = match self.call.extent {
            Extent::CountWithoutMask(count) if self.unset_mask() != UnsetMask::ChangesNothing => {
                let ignores_count = self.unset_mask() == UnsetMask::IgnoresCount;
                let repeats = if ignores_count { 1 } else { count.div_ceil(per_repeat as u32) };
                (Mask::Register, repeats, [Stride::CONTIGUOUS; 3])
            }
            Extent::Count(count) | Extent::CountWithoutMask(count) => {
                if let Extent::Count(_) = self.call.extent {
                    let registers = &mut self.machine.cores[self.slot].registers;
                    registers.mask = u128::MAX;
                    registers.is_counter = false;
                }
                return self
                    .at_most("count", count.into(), most)
                    .map(|count| Lanes::first(count, per_repeat));
            }
            Extent::Repeats { mask, repeats, strides } if self.has_mask_form(dtype) => {
                (mask, repeats, strides)
            }
            Extent::Repeats { .. } => return self.refuse(&[dtype.cpp_name(), "mask"], "count"),
            Extent::Rows { .. } => return self.refuse(&["shape"], "count, mask"),
        };
        self.check_mask(mask, per_repeat)?;
        let registers = &mut self.machine.cores[self.slot].registers;
        registers.mask = match mask {
            Mask::Lanes(count) if registers.is_counter => count.into(),
            Mask::Lanes(count) => {
                u128::MAX.checked_shl(count.min(128) as u32).map_or(u128::MAX, |rest| !rest)
            }
            Mask::Bits([low, high]) => u128::from(high) << 64 | u128::from(low),
            Mask::Register => registers.mask,
        };
        let mask = registers.mask;
        if registers.is_counter && self.call.op == Op::Copy {
            // Its page sets it apart: the mask is the length of each repeat, and the repeats still count.
            let length = self.at_most("mask", mask as u64, most / dtype.size())?;
            let rows = self.at_most("repeatTime", repeats.into(), MAX_REPEATS)?;
            let segments = (0..rows).map(|row| (row, 0..length)).collect();
            return Some(Lanes {
                per_repeat,
                repeats: rows * length.div_ceil(per_repeat),
                segments,
                strides,
            });
        } else if registers.is_counter {
            let count = self.at_most("mask", mask as u64, most)?;
            return Some(Lanes::counted(count, per_repeat, strides));
        }
        // The reductions to one result loop over their repeats, and so take as many as UB has data blocks.
        let loops = matches!(self.row.effect, Effect::Reduce(_, Scope::All));
        let repeats =
            self.at_most("repeatTime", repeats.into(), if loops { most / BLOCK_BYTES } else { MAX_REPEATS })?;
        let mut runs = Vec::new();
        let mut lane = 0;
        while lane < per_repeat && mask >> lane != 0 {
            let start = lane + u64::from((mask >> lane).trailing_zeros());
            lane = start + u64::from((mask >> start).trailing_ones());
            runs.extend((start < per_repeat).then(|| start..lane.min(per_repeat)));
        }
        let segments = (0..repeats).flat_map(|repeat| runs.iter().map(move |run| (repeat, run.clone())));
        Some(Lanes { per_repeat, repeats, segments: segments.collect(), strides })
    }

    /// The pages allow a contiguous mask no more than a repeat's lanes, and so does Huawei's `CheckMaskValue`. Their
    /// `SetMask` turns a longer one into bits that no lane has, so the call works on whole repeats.
    fn check_mask(&mut self, mask: Mask, per_repeat: u64) -> Option<()> {
        match mask {
            Mask::Lanes(value)
                if value > per_repeat && !self.machine.cores[self.slot].registers.is_counter =>
            {
                let allowed = 0..per_repeat + 1;
                self.breach(Breach::Parameter { name: "mask", value, allowed }, Harm::Unproven)
            }
            _ => Some(()),
        }
    }

    /// `ReduceSum` heeds `isSetMask` only where it adds its repeats up in the unit.
    fn unset_mask(&self) -> UnsetMask {
        let is_ignored = self.call.op == Op::ReduceSum && !self.generation.accumulates_sums;
        if is_ignored { UnsetMask::ChangesNothing } else { self.generation.unset_mask }
    }

    /// Integers of 8 bits go only by count, and so do those of 64 bits unless they are just moved or cast.
    fn has_mask_form(&self, dtype: DType) -> bool {
        match dtype.size() {
            1 => false,
            8 => matches!(self.call.op, Op::Cast | Op::Copy | Op::Gather | Op::Scatter),
            _ => true,
        }
    }

    /// The rows, the columns and the pitch of a call on a matrix.
    pub fn matrix(&mut self) -> Option<[u64; 3]> {
        let Extent::Rows { rows, columns, pitch } = self.call.extent else {
            return self.refuse(&["count"], "shape");
        };
        let pitch = self.at_most("columns", pitch.into(), self.most_elements())?;
        let rows = self.at_most("rows", rows.into(), self.most_elements() / pitch.max(1))?;
        Some([rows, self.at_most("columns", columns.into(), pitch)?, pitch])
    }

    /// No tensor of any type has more elements than UB has bytes.
    pub fn most_elements(&self) -> u64 {
        self.machine.chip.capacity(Memory::Ub)
    }
}
