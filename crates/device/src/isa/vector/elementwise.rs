//! Instructions whose lanes are independent of each other.

use alloc::vec::Vec;

use super::lanes::{Lanes, Region};
use super::unit::{Pack, Unit, VectorInput, marks};
use super::{Add, Extent, VectorCall};
use crate::fault::{Breach, Harm};
use crate::isa::{Issue, Issuer};
use crate::machine::tape::Flow;
use crate::math::{floats, from_floats, from_integers, integers};
use crate::opcode::{Effect, Op};

impl Unit<'_> {
    pub fn elementwise(&mut self) -> Option<()> {
        let VectorCall { op, dtype, dst_dtype, extent, .. } = *self.call;
        let (sources, reads_dst) = match self.row.effect {
            Effect::Map { sources, reads_dst, .. } => (sources, reads_dst),
            Effect::Bitwise { sources, .. } => (sources, false),
            Effect::Cast => self.check_cast().map(|()| (1, false))?,
            Effect::Narrowing(_) => self.check_narrowing().map(|()| (2, false))?,
            _ => (1, false),
        };
        let lanes = self.lanes(if dst_dtype.size() > dtype.size() { dst_dtype } else { dtype })?;
        let dst = self.dst()?;
        let inputs = (0..sources).map(|number| self.input(number)).collect::<Option<Vec<_>>>()?;
        let mut reads = self.regions(&inputs, &lanes);
        let written = lanes.region(dst, dst_dtype, 0);
        self.check_copy()?;
        self.check_operands(&inputs, &lanes, &reads, &written)?;
        self.note_estimate();
        if let (Op::Add, Extent::Count(count), &[VectorInput::Tensor(a), VectorInput::Tensor(b)]) =
            (op, extent, &inputs[..])
            && !self.saturates()
            && !self.machine.keeps_tape()
        {
            let buffers = &mut self.machine.cores[self.slot].buffers;
            [dst, a, b].iter().for_each(|tensor| buffers.set_dtype(tensor.buffer, dtype));
            let add = Add { dtype, dst, sources: [a, b], count };
            return add.execute(&mut Issuer::new(self.machine, self.slot, add.call()));
        }
        // Where a repeat can see what an earlier one wrote, they are applied one by one.
        let hull = written.hull();
        let is_in_order = written.runs.is_sorted_by(|a, b| a.end <= b.start);
        let meets = |read: &Region| read.hull().start < hull.end && hull.start < read.hull().end;
        let is_chained = !is_in_order || reads.iter().any(|read| read.runs != written.runs && meets(read));
        let parallel = reads.len();
        let is_constant = self.ignores_its_source(&inputs, &reads, &written);
        reads.extend(reads_dst.then(|| written.clone()));
        self.issue([&reads, &[written]], lanes.passes(), parallel, &mut |unit| {
            for segments in lanes.segments.chunk_by(|a, b| !is_chained || a.0 == b.0) {
                let part = Lanes { segments: segments.to_vec(), ..lanes };
                let written = part.region(dst, dst_dtype, 0);
                let mut packs: [Pack; 3] = Default::default();
                for (number, input) in inputs.iter().enumerate() {
                    packs[number] = unit.fetch_input(*input, &part, number);
                }
                if reads_dst {
                    packs[2] = unit.fetch(&written);
                }
                let mut result = unit.combine(packs, part.count());
                if is_constant {
                    result.marks.clear();
                }
                unit.store(&written, &result);
                unit.note(&written, |unit| unit.lanewise_flow(&inputs, &part, reads_dst.then_some(&written)));
            }
        })
    }

    /// Whether this is one of the ways to clear integers whatever they held: `x - x`, `x ^ x`, `x * 0`, or `x & ~x`
    /// straight after the `Not`. With floats none of them works, since `x` may be NaN.
    fn ignores_its_source(&mut self, inputs: &[VectorInput], reads: &[Region], written: &Region) -> bool {
        let core = &mut self.machine.cores[self.slot];
        let size = self.call.dtype.size();
        let issued = core.summary.instructions;
        let is_constant = match (self.call.op, reads, inputs) {
            (Op::Not, [read], _) if read.runs.len() == 1 && written.runs.len() == 1 => {
                let from = read.hull();
                let to = written.hull();
                let are_apart = from.end <= to.start || to.end <= from.start;
                core.registers.complements = are_apart.then_some(([from, to], issued + 1));
                false
            }
            (Op::And | Op::Or, [a, b], _) => {
                core.registers.complements.as_ref().is_some_and(|(pair, then)| {
                    *then == issued
                        && pair.iter().all(|bytes| [a, b].iter().any(|read| read.runs == [bytes.clone()]))
                })
            }
            (Op::Sub | Op::Xor, [a, b], _) => a.runs == b.runs,
            (Op::Muls | Op::Ands, _, [_, VectorInput::Scalar(scalar)]) => {
                scalar.origin.is_none() && scalar.bits.is_some_and(|bits| bits << (64 - 8 * size) == 0)
            }
            _ => false,
        };
        is_constant && self.call.dtype.is_integer()
    }

    /// `Copy` has a count form only on the 950, and its repeat strides are narrower than their type.
    fn check_copy(&mut self) -> Option<()> {
        const MAX_REPEAT_STRIDE: u64 = 4095;
        match self.call.extent {
            _ if self.call.op != Op::Copy => {}
            Extent::Repeats { repeats, strides, .. } => {
                for (name, stride) in ["dstRepeatSize", "srcRepeatSize"].into_iter().zip(strides) {
                    let value = stride.repeat.into();
                    if value > MAX_REPEAT_STRIDE {
                        let breach = Breach::Parameter { name, value, allowed: 0..MAX_REPEAT_STRIDE + 1 };
                        self.breach(breach, Harm::certain_if(repeats > 1))?;
                    }
                }
            }
            _ if self.generation.copies_by_count => {}
            _ => self.refuse(&["dst, src, count"], "Copy(dst, src, mask, repeatTime, params), DataCopy")?,
        }
        Some(())
    }

    /// The result of `count` lanes of two sources, and of a third or the destination.
    fn combine(&mut self, packs: [Pack; 3], count: usize) -> Pack {
        let &VectorCall { dtype, dst_dtype, .. } = self.call;
        let [a, b, old] = &packs;
        let [size, dst_size] = [dtype, dst_dtype].map(|dtype| dtype.size() as usize);
        let is_marked = packs.iter().any(|pack| !pack.marks.is_empty());
        let bytes = match self.row.effect {
            Effect::Move => return packs.into_iter().next().unwrap_or_default(),
            Effect::Bitwise { byte, .. } => {
                let others = b.bytes.iter().chain(core::iter::repeat(&0));
                let bytes = a.bytes.iter().zip(others).map(|(a, b)| byte(*a, *b)).collect();
                let marks = marks(is_marked, count * size, 1, &mut |index| {
                    let [a, b] = [a, b].map(|pack| pack.mark(index, 1));
                    self.mark_bits(self.unwritten_bits(a) | self.unwritten_bits(b), a.max(b))
                });
                return Pack { bytes, marks };
            }
            _ if !self.machine.has_values => Vec::new(),
            Effect::Map { integer, .. } if dtype.is_integer() => {
                let [a, b, old] = packs.each_ref().map(|pack| integers(dtype, &pack.bytes));
                let at = |lanes: &[i128], index: usize| lanes.get(index).copied().unwrap_or(0);
                from_integers(
                    dtype,
                    (0..count).map(|index| integer(a[index], at(&b, index), at(&old, index))),
                )
            }
            Effect::Map { float, .. } => self.map_floats(float, &packs, count),
            Effect::Narrowing(lane) => self.narrow(lane, [&a.bytes, &b.bytes]),
            _ => self.cast(&a.bytes),
        };
        let marks = marks(is_marked, count, dst_size, &mut |index| {
            let mark = [a.mark(index, size), b.mark(index, size), old.mark(index, dst_size)]
                .into_iter()
                .find(|mark| *mark != 0);
            mark.map_or(0, |mark| self.mark_bits(0xff, mark))
        });
        let mut result = Pack { bytes, marks };
        self.saturate(&mut result);
        result
    }

    /// `CreateVecIndex`.
    pub fn count_up(&mut self) -> Option<()> {
        let dtype = self.call.dtype;
        let lanes = self.lanes(dtype)?;
        let dst = self.dst()?;
        let first = self.input(0)?;
        let reads = self.regions(&[first], &lanes);
        let written = [lanes.region(dst, dtype, 0)];
        self.issue([&reads, &written], lanes.passes(), 0, &mut |unit| {
            let Pack { bytes, marks } = unit.fetch_input(first, &lanes, 0);
            let bytes = if dtype.is_integer() {
                let firsts = integers(dtype, &bytes).into_iter();
                from_integers(
                    dtype,
                    firsts.zip(lanes.numbers()).map(|(first, lane)| first + i128::from(lane)),
                )
            } else {
                let firsts = floats(dtype, &bytes).into_iter();
                from_floats(
                    dtype,
                    &firsts.zip(lanes.numbers()).map(|(first, lane)| first + lane as f32).collect::<Vec<_>>(),
                )
            };
            unit.store(&written[0], &Pack { bytes, marks });
            unit.note(&written[0], |_| Flow::Counted);
        })
    }
}
