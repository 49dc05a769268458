//! Instructions that move elements about and leave them as they are.

use alloc::vec::Vec;

use super::lanes::{Lanes, Passes, Region};
use super::special::Special;
use super::unit::{Pack, Unit};
use super::{Extent, Mask, Mode, Source, VectorCall};
use crate::chip::REPEAT_BYTES;
use crate::dtype::DType;
use crate::fault::{Breach, Fault, Harm, Use};
use crate::units::BLOCK_BYTES;

impl Unit<'_> {
    /// Issues an instruction whose results are the elements of its first source at `indices`.
    pub fn permute(
        &mut self,
        reads: &[Region],
        written: Region,
        indices: &[usize],
        passes: Passes,
    ) -> Option<()> {
        let size = self.call.dtype.size() as usize;
        let written = [written];
        self.machine.work += indices.len() as u64;
        self.issue([reads, &written], passes, 1, &mut |unit| {
            let result = unit.fetch(&reads[0]).take(size, indices);
            unit.store(&written[0], &result);
            unit.note(&written[0], |unit| unit.permutation(&reads[..1], indices));
        })
    }

    /// `Brcb`: each of a repeat's eight elements fills one data block.
    pub fn fill_blocks(&mut self) -> Option<()> {
        let VectorCall { dtype, extent: Extent::Repeats { repeats, strides, .. }, .. } = *self.call else {
            return self.refuse(&["count"], "repeatTime");
        };
        let repeats = self.at_most("repeatTime", repeats.into(), 255)?;
        let lanes = Lanes::whole(repeats, 8 * dtype.per_block(), strides);
        let written = lanes.region(self.dst()?, dtype, 0);
        let read = Region::first(self.tensor(0)?, dtype, 8 * repeats);
        if strides[0].block == 0 && repeats > 0 {
            // Its page calls the outcome undefined.
            let allowed = 1..u64::from(u16::MAX) + 1;
            self.breach(Breach::Parameter { name: "dstBlkStride", value: 0, allowed }, Harm::Unproven)?;
        }
        self.forbid_overlap([&read, &written], &lanes, &|repeat, part| {
            let mut eight = Region::empty(read.tensor, dtype);
            eight.push(repeat * 8 * dtype.size(), 8 * dtype.size());
            [eight, part.region(written.tensor, dtype, 0)]
        })?;
        let indices: Vec<_> = lanes.numbers().map(|lane| (lane / dtype.per_block()) as usize).collect();
        self.permute(&[read], written, &indices, lanes.passes())
    }

    pub fn transpose(&mut self) -> Option<()> {
        let [written, read] =
            [self.dst()?, self.tensor(0)?].map(|tensor| Region::first(tensor, self.call.dtype, 256));
        let indices: Vec<_> = (0..256).map(|index| index % 16 * 16 + index / 16).collect();
        self.permute(&[read], written, &indices, self.passes_for(256))
    }

    /// Gives how many elements it kept.
    pub fn gather_mask(&mut self) -> Option<u64> {
        let VectorCall { dtype, mode, extent: Extent::Repeats { mask, repeats, strides }, .. } = *self.call
        else {
            return self.refuse(&["count"], "GatherMaskParams");
        };
        let registers = &self.machine.cores[self.slot].registers;
        let per_repeat = match mask {
            Mask::Lanes(count) => count,
            Mask::Register if registers.is_counter => registers.mask as u64,
            _ => REPEAT_BYTES / dtype.size(),
        };
        let per_repeat = self.at_most("mask", per_repeat, self.most_elements())?;
        let repeats =
            self.at_most("repeatTimes", repeats.into(), self.most_elements() / per_repeat.max(1))?;
        let lanes = Lanes::whole(repeats, per_repeat, strides);
        let dst = self.dst()?;
        let mut reads = alloc::vec![lanes.region(self.tensor(0)?, dtype, 1)];
        let mut kept = Vec::new();
        let per_repeat = per_repeat as usize;
        if let Source::Tensor(_) | Source::Null = self.call.sources[1] {
            let pattern = self.tensor(1)?;
            if !self.machine.has_values {
                return self.stop(Fault::NeedsValues);
            }
            let row = per_repeat.div_ceil(8);
            reads.push(Region::rows(
                pattern,
                DType::UInt8,
                [repeats, row as u64, u64::from(strides[2].repeat) * BLOCK_BYTES],
            ));
            let pattern = self.fetch(&reads[1]);
            let mut steering = None;
            kept.extend((0..lanes.count()).filter(|index| {
                let byte = index / per_repeat * row + index % per_repeat / 8;
                let bit = 1 << (index % per_repeat % 8);
                let mark = pattern.mark(byte, 1);
                steering = steering.or((self.unwritten_bits(mark) & bit != 0).then_some(mark));
                pattern.bytes[byte] & bit != 0
            }));
            if let Some(mark) = steering {
                self.report(Fault::Uninitialized { origin: self.origin(mark), reaches: Use::Address });
            }
        } else {
            // The built-in patterns keep one element of every two or every four, or all of them.
            let mode = if let Mode::Pattern(number) = mode { number } else { 0 };
            let (period, phase) = match mode {
                1 | 2 => (2, mode - 1),
                3..=6 => (4, mode - 3),
                7 => (1, 0),
                _ => {
                    return self.stop(Fault::Parameter {
                        name: "src1Pattern",
                        value: mode.into(),
                        allowed: 1..8,
                        multiple_of: 1,
                    });
                }
            };
            kept.extend((0..lanes.count()).filter(|index| index % per_repeat % period == phase as usize));
        }
        let written = Region::first(dst, dtype, kept.len() as u64);
        self.permute(&reads, written, &kept, self.passes_for(lanes.count() as u64))?;
        let count = kept.len() as u64;
        self.latch(Special::Kept, &Pack { bytes: count.to_le_bytes().into(), marks: Vec::new() }, 8);
        Some(count)
    }
}
