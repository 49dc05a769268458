//! The rules for a destination that overlaps a source of a basic instruction (通用说明和约束.md): within a repeat the two
//! coincide or are apart, and no repeat reads what an earlier one has written.

use super::lanes::{Lanes, Region};
use super::unit::{Unit, VectorInput};
use super::{Extent, VectorCall};
use crate::dtype::DType;
use crate::fault::{Breach, Fault, Harm};
use crate::library::{InPlace, in_place};
use crate::opcode::Quirk;
use crate::ranges::{ElementSet, Span};

pub(super) fn overlap(a: &Region, b: &Region) -> bool {
    // Walk the shorter list, and look into the longer only for runs inside its hull.
    let (few, many) = if a.runs.len() <= b.runs.len() { (a, b) } else { (b, a) };
    let hull = many.hull();
    few.runs.iter().any(|run| run.start < hull.end && hull.start < run.end && many.meets(run))
}

/// Whether, in a count form, a repeat reads what an earlier one has written.
fn is_overtaken(read: &Region, written: &Region, per_repeat: u64) -> bool {
    let from = read.hull();
    let to = written.hull();
    let step = per_repeat * written.dtype.size();
    let own_step = per_repeat * read.dtype.size();
    let meets = |repeat: u64| {
        let start = from.start + repeat * own_step;
        start < to.start + repeat * step && to.start < from.end.min(start + own_step)
    };
    from.start < to.end && to.start < from.end && (1..(from.end - from.start).div_ceil(own_step)).any(meets)
}

/// Whether a destination starts inside a source, and so runs ahead of it.
fn starts_within(written: &Region, read: &Region) -> bool {
    let from = read.hull();
    (from.start + 1..from.end).contains(&written.hull().start)
}

impl Unit<'_> {
    /// Whether an operand leaves its buffer. That is then the fault, and not the neighbour that it runs into.
    pub fn overruns(&self, region: &Region) -> bool {
        region.hull().end > self.machine.bounds(&region.operand(self.slot, Span::default())).end
    }

    /// For a call that allows no overlap at all. `in_repeat` gives the parts of `read` and `written` that one of the
    /// `lanes`' repeats has. Published kernels get away with an overlap in which no repeat overtakes another.
    pub fn forbid_overlap(
        &mut self,
        [read, written]: [&Region; 2],
        lanes: &Lanes,
        in_repeat: &dyn Fn(u64, &Lanes) -> [Region; 2],
    ) -> Option<()> {
        if !overlap(read, written) || self.overruns(read) || self.overruns(written) {
            return Some(());
        }
        let harm = Harm::certain_if(self.overtakes(lanes, in_repeat));
        self.breach(Breach::Overlap(self.name_of(read)), harm)
    }

    /// Whether a repeat reads what an earlier one has written.
    fn overtakes(&mut self, lanes: &Lanes, in_repeat: &dyn Fn(u64, &Lanes) -> [Region; 2]) -> bool {
        self.machine.work += 64 * lanes.repeats;
        let mut earlier = ElementSet::default();
        lanes.by_repeat().any(|(repeat, part)| {
            let [read, written] = in_repeat(repeat, &part);
            let is_overtaken = read.runs.into_iter().any(|run| earlier.meets(run));
            written.runs.into_iter().for_each(|run| earlier.insert(run));
            is_overtaken
        })
    }

    /// For a call whose result has a lane for each lane of its `inputs`, which lie at `reads`.
    pub fn check_operands(
        &mut self,
        inputs: &[VectorInput],
        lanes: &Lanes,
        reads: &[Region],
        written: &Region,
    ) -> Option<()> {
        let &VectorCall { op, dtype, dst_dtype, extent, .. } = self.call;
        if op.is_library() && in_place(&self.usage()) != InPlace::Allowed {
            // It has a stricter rule of its own.
            return Some(());
        }
        if reads.iter().chain([written]).any(|region| self.overruns(region)) {
            return Some(());
        }
        if self.row.quirks.contains(Quirk::Widens) && dtype != dst_dtype {
            let lanes = &mut lanes.cut_into_repeats();
            if let Extent::Count(_) = extent {
                // The halves of a repeat take half as many data blocks as its floats.
                lanes.strides[1..].iter_mut().for_each(|stride| stride.repeat /= 2);
            }
            return (1..).zip(reads).try_for_each(|(number, read)| {
                self.forbid_overlap([read, written], lanes, &|_, part| {
                    [part.region(read.tensor, dtype, number), part.region(written.tensor, dst_dtype, 0)]
                })
            });
        }
        if let Extent::Repeats { .. } = extent {
            self.check_repeats(inputs, lanes, written, &|_, repeat| {
                repeat.region(written.tensor, dst_dtype, 0)
            });
            self.check_first_repeat(inputs, lanes, written)?;
        } else if let Some(read) = reads.iter().find(|read| is_overtaken(read, written, lanes.per_repeat)) {
            self.report(Fault::OperandOverlap(self.name_of(read)));
        } else if let Some(read) = reads.iter().find(|read| starts_within(written, read)) {
            // The page has this rule only for the mask forms, which the count forms come down to.
            self.breach(Breach::PartialOverlap(self.name_of(read)), Harm::Unproven)?;
        }
        Some(())
    }

    /// Reports a repeat of a mask form that reads what an earlier one has written. `result_of` gives the part of
    /// `written` that one repeat writes.
    pub fn check_repeats(
        &mut self,
        inputs: &[VectorInput],
        lanes: &Lanes,
        written: &Region,
        result_of: &dyn Fn(u64, &Lanes) -> Region,
    ) {
        let dtype = self.call.dtype;
        for (number, input) in (1..).zip(inputs).filter(|_| lanes.repeats > 1) {
            let VectorInput::Tensor(tensor) = *input else { continue };
            let read = lanes.region(tensor, dtype, number);
            let is_plainly_in_place =
                read.runs == written.runs && written.runs.is_sorted_by(|a, b| a.end <= b.start);
            if !read.meets(&written.hull()) || is_plainly_in_place || self.accumulates_in(number, lanes) {
                continue;
            }
            if self.overtakes(lanes, &|repeat, part| {
                [part.region(tensor, dtype, number), result_of(repeat, part)]
            }) {
                return self.report(Fault::OperandOverlap(self.name_of(&read)));
            }
        }
    }

    /// The one exception: the unit hands a result on to the second source of the next repeat.
    fn accumulates_in(&self, source: usize, lanes: &Lanes) -> bool {
        source == 2
            && self.row.quirks.contains(Quirk::Accumulates)
            && matches!(self.call.dtype, DType::Half | DType::Float | DType::Int32)
            && (lanes.strides[0].repeat == 0 || lanes.strides[2].repeat == 0)
    }

    /// A cast to a narrower type may trail its source. Otherwise only a destination that runs ahead of its source can
    /// destroy lanes before they are read.
    fn check_first_repeat(&mut self, inputs: &[VectorInput], lanes: &Lanes, written: &Region) -> Option<()> {
        let &VectorCall { dtype, dst_dtype, .. } = self.call;
        let Some((_, first)) = lanes.by_repeat().next() else { return Some(()) };
        let written = first.region(written.tensor, dst_dtype, 0);
        for read in self.regions(inputs, &first) {
            let is_ahead = written.hull().start > read.hull().start;
            let trails = dst_dtype.size() < dtype.size() && !is_ahead;
            if read.runs != written.runs && !trails && overlap(&read, &written) {
                return self.breach(Breach::PartialOverlap(self.name_of(&read)), Harm::certain_if(is_ahead));
            }
        }
        Some(())
    }
}
