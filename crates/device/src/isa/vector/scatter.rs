//! `Gather`, `Gatherb` and `Scatter`, which move elements by a tensor of byte offsets.

use alloc::vec::Vec;

use super::lanes::{Lanes, Passes, Region};
use super::unit::{Mark, Unit};
use super::{Extent, Source, VectorCall};
use crate::dtype::DType;
use crate::fault::{Breach, Fault, Harm, Use};
use crate::isa::Issue;
use crate::machine::tape::Flow;
use crate::math::integers;
use crate::memory::LocalAddr;
use crate::opcode::Op;
use crate::units::BLOCK_BYTES;

/// The second source of a call, with the third added to each element.
struct Offsets {
    region: Region,
    /// One that was never written is 0 here.
    values: Vec<u64>,
    base: u32,
    marks: Vec<Mark>,
}

impl Offsets {
    /// The `len` bytes of `tensor` at each of these offsets.
    fn lead_to(&self, tensor: LocalAddr, dtype: DType, len: u64, used: impl Iterator<Item = u64>) -> Region {
        let mut region = Region::empty(tensor, dtype);
        used.for_each(|number| region.push(self.values[number as usize], len));
        region
    }
}

impl Unit<'_> {
    /// Reads the offsets, of which those that are `used` have to be multiples of `alignment`.
    fn offsets(&mut self, name: &'static str, used: &[u64], alignment: u64) -> Option<Offsets> {
        let count = used.last().map_or(0, |last| last + 1);
        let region = Region::first(self.tensor(1)?, DType::UInt32, count);
        let base = if let Source::Scalar(base) = &self.call.sources[2] { base.bits } else { Some(0) };
        let Some(base) = base.filter(|_| self.machine.has_values) else {
            return self.stop(Fault::NeedsValues);
        };
        let pack = self.fetch(&region);
        let marks: Vec<_> = (0..count as usize).map(|number| pack.mark(number, 4)).collect();
        let values = integers(DType::UInt32, &pack.bytes).into_iter().zip(&marks);
        let sum = |offset: i128| u64::from((base as u32).wrapping_add(offset as u32));
        let values: Vec<_> = values.map(|(offset, mark)| if *mark == 0 { sum(offset) } else { 0 }).collect();
        let mut offsets = used.iter().map(|number| values[*number as usize]);
        if let Some(value) = offsets.find(|offset| !offset.is_multiple_of(alignment)) {
            let allowed = 0..self.most_elements() + 1 - alignment;
            return self.stop(Fault::Parameter { name, value, allowed, multiple_of: alignment });
        }
        if let Some(mark) = used.iter().map(|number| marks[*number as usize]).find(|mark| *mark != 0) {
            self.report(Fault::Uninitialized { origin: self.origin(mark), reaches: Use::Address });
        }
        Some(Offsets { region, values, base: base as u32, marks })
    }

    /// Moves pieces of `len` bytes. One whose offset was never written counts as never-written.
    fn move_by(&mut self, offsets: &Offsets, used: &[u64], len: u64, ends: [Region; 2]) -> Option<()> {
        let [read, written] = ends;
        let site = self.machine.cores[self.slot].site(self.call.call());
        let indexed = self.name_of(if self.call.op == Op::Scatter { &written } else { &read });
        let reads = [read, offsets.region.clone()];
        let written = [written];
        self.issue(
            [&reads, &written],
            Passes { repeats: used.len() as u64, per_repeat: 1 },
            1,
            &mut |unit| {
                let mut result = unit.fetch(&reads[0]);
                let marks = used.iter().map(|number| offsets.marks[*number as usize]).enumerate();
                for (index, mark) in marks.filter(|(_, mark)| *mark != 0) {
                    result.marks.resize(result.bytes.len(), 0);
                    result.marks[index * len as usize..][..len as usize].fill(mark);
                }
                unit.store(&written[0], &result);
                unit.note(&written[0], |unit| Flow::Copy(unit.place_of(&reads[0])));
            },
        )?;
        self.machine.note_base(site, &indexed, offsets.base.into());
        Some(())
    }

    pub fn gather(&mut self) -> Option<()> {
        let dtype = self.call.dtype;
        let size = dtype.size();
        let lanes = self.lanes(dtype)?;
        let dst = self.dst()?;
        let src = self.tensor(0)?;
        let used: Vec<_> = lanes.numbers().collect();
        let offsets = self.offsets("srcOffset", &used, size)?;
        let ends =
            |lanes: &Lanes| [offsets.lead_to(src, dtype, size, lanes.numbers()), lanes.region(dst, dtype, 0)];
        let all = ends(&lanes);
        self.forbid_overlap(all.each_ref(), &lanes.cut_into_repeats(), &|_, part| ends(part))?;
        self.move_by(&offsets, &used, size, all)
    }

    /// `Gatherb`: each offset fetches a data block.
    pub fn gather_blocks(&mut self) -> Option<()> {
        let VectorCall { dtype, extent: Extent::Repeats { repeats, mut strides, .. }, .. } = *self.call
        else {
            return self.refuse(&["count"], "repeatTime");
        };
        strides[0].block = strides[0].block.max(1);
        let repeats = self.at_most("repeatTime", repeats.into(), 255)?;
        let lanes = Lanes::whole(repeats, 8 * dtype.per_block(), strides);
        let dst = self.dst()?;
        let src = self.tensor(0)?;
        let used: Vec<_> = (0..8 * repeats).collect();
        let offsets = self.offsets("offset", &used, BLOCK_BYTES)?;
        let all = [offsets.lead_to(src, dtype, BLOCK_BYTES, 0..8 * repeats), lanes.region(dst, dtype, 0)];
        self.forbid_overlap(all.each_ref(), &lanes, &|repeat, part| {
            [offsets.lead_to(src, dtype, BLOCK_BYTES, 8 * repeat..8 * repeat + 8), part.region(dst, dtype, 0)]
        })?;
        self.move_by(&offsets, &used, BLOCK_BYTES, all)
    }

    pub fn scatter(&mut self) -> Option<()> {
        let dtype = self.call.dtype;
        let size = dtype.size();
        let lanes = self.lanes(dtype)?;
        let dst = self.dst()?;
        let src = self.tensor(0)?;
        let used: Vec<_> = lanes.numbers().collect();
        let offsets = self.offsets("dstOffset", &used, size)?;
        let known = used.iter().map(|lane| *lane as usize).filter(|lane| offsets.marks[*lane] == 0);
        let mut targets: Vec<_> = known.map(|lane| offsets.values[lane]).collect();
        targets.sort_unstable();
        if let Some(pair) = targets.windows(2).find(|pair| pair[0] == pair[1]) {
            self.breach(Breach::RepeatedOffset(pair[0]), Harm::Unproven)?;
        }
        let ends =
            |lanes: &Lanes| [lanes.region(src, dtype, 1), offsets.lead_to(dst, dtype, size, lanes.numbers())];
        let all = ends(&lanes);
        self.forbid_overlap(all.each_ref(), &lanes.cut_into_repeats(), &|_, part| ends(part))?;
        self.move_by(&offsets, &used, size, all)
    }
}
