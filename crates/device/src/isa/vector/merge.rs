//! `MrgSort` and `MrgSort4`, which merge up to four sorted lists of records.

use alloc::vec::Vec;

use super::lanes::{Passes, Region};
use super::overlap::overlap;
use super::records::{Record, keys};
use super::special::Special;
use super::unit::{Pack, Unit};
use super::{Extent, VectorCall};
use crate::dtype::DType;
use crate::fault::{Breach, Fault, Harm, Use, VectorFault};
use crate::isa::{Issue, Issuer};
use crate::memory::Address;
use crate::opcode::{Call, Op};
use crate::units::BLOCK_BYTES;

const MAX_LENGTH: u64 = 4095;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Merge {
    /// `MrgSort`, or `MrgSort4` for region proposals.
    pub op: Op,
    pub dtype: DType,
    pub dst: Address,
    /// `None` for a tensor that was never given a buffer.
    pub lists: [Option<Address>; 4],
    /// In records.
    pub lengths: [u16; 4],
    /// `validBit`: one for each list that takes part.
    pub valid: u16,
    /// `ifExhaustedSuspension`: it stops when one list has run out.
    pub stops_early: bool,
    pub repeats: u8,
}

impl Issue for Merge {
    type Output = ();

    fn call(&self) -> Call {
        Call::Vector(self.op)
    }

    fn execute(self, issuer: &mut Issuer) -> Option<()> {
        let call = VectorCall::new(self.op, self.dtype, self.dst, [], Extent::Count(0));
        let unit = &mut Unit::begin(issuer, &call)?;
        let record = if self.op == Op::MrgSort4 { Record::proposal(self.dtype) } else { Record::PAIR };
        let lists = self.lists(unit, record)?;
        let dst = unit.aligned(self.dst, if self.op == Op::MrgSort4 { record.bytes } else { BLOCK_BYTES })?;
        let step: u64 = lists.iter().map(|list| list.bytes() as u64).sum();
        let repeats = self.checked_repeats(unit, &lists)?;
        if self.stops_early && !unit.machine.has_values {
            return unit.stop(Fault::NeedsValues);
        }
        let reads: Vec<_> = (0..repeats)
            .flat_map(|repeat| lists.iter().map(move |list| list.shifted(repeat * step)))
            .collect();
        let merged: Vec<_> = reads.chunks(lists.len()).map(|lists| self.merge(unit, lists, record)).collect();
        let bytes = merged.iter().map(|merged| merged.bytes).sum::<u64>();
        let written = [Region::first(dst, self.dtype, bytes / self.dtype.size())];
        if let Some(read) = reads.iter().find(|read| overlap(read, &written[0])) {
            // A repeat writes its records as it reads them, so only the same repeat's last list is safe.
            let harm = Harm::certain_if(read.hull().start <= written[0].hull().start);
            unit.breach(Breach::Overlap(unit.name_of(read)), harm)?;
        }
        let passes = Passes { repeats: bytes / record.bytes, per_repeat: 1 };
        unit.issue([&reads, &written], passes, 1, &mut |unit| {
            let mut at = 0;
            for Merged { records, bytes, taken } in &merged {
                let mut part = Region::empty(dst, self.dtype);
                part.push(at, *bytes);
                unit.store(&part, records);
                at += bytes;
                let counts = taken.iter().flat_map(|count| count.to_le_bytes()).collect();
                unit.latch(Special::Merged, &Pack { bytes: counts, marks: Vec::new() }, 8);
            }
        })
    }
}

/// The result of one repeat.
struct Merged {
    records: Pack,
    bytes: u64,
    /// How many come from each list.
    taken: [u16; 4],
}

impl Merge {
    /// The lists of the first repeat.
    fn lists(&self, unit: &mut Unit, record: Record) -> Option<Vec<Region>> {
        // Huawei's operators also pass 1, for a single list.
        if !matches!(self.valid, 1 | 3 | 7 | 15) {
            return unit.refuse(&[&alloc::format!("validBit = {}", self.valid)], "3, 7, 15");
        }
        let list = |(start, length): (&Option<Address>, u16)| {
            if u64::from(length) > MAX_LENGTH {
                // The field of `MrgSort` has 16 bits, and the library's own `Sort` fills it with 4,096.
                let allowed = 0..MAX_LENGTH + 1;
                let breach = Breach::Parameter { name: "elementLengths", value: length.into(), allowed };
                unit.breach(breach, Harm::certain_if(self.op == Op::MrgSort4))?;
            }
            let start = match start {
                _ if length == 0 => self.dst,
                Some(start) => *start,
                None => return unit.stop(Fault::WildAddress(None)),
            };
            let elements = u64::from(length) * record.bytes / self.dtype.size();
            Some(Region::first(unit.aligned(start, record.bytes)?, self.dtype, elements))
        };
        self.lists.iter().zip(self.lengths).take(self.valid.count_ones() as usize).map(list).collect()
    }

    /// Repeats take effect only on four equal lists that follow each other.
    fn checked_repeats(&self, unit: &mut Unit, lists: &[Region]) -> Option<u64> {
        let follows = |pair: &[Region]| pair[0].hull().end == pair[1].hull().start;
        let are_regular = lists.len() == 4
            && !self.stops_early
            && self.lengths.iter().all(|length| *length == self.lengths[0])
            && lists.windows(2).all(follows);
        if self.repeats > 1 && !are_regular {
            unit.breach(Breach::IrregularMerge, Harm::Unproven)?;
        }
        Some(if self.stops_early { self.repeats.min(1) } else { self.repeats }.into())
    }

    /// Of equal scores, that of the earlier list comes first.
    fn merge(&self, unit: &mut Unit, lists: &[Region], record: Record) -> Merged {
        let size = record.bytes as usize;
        let mut all = Pack::default();
        let mut rests = Vec::new();
        let mut count = 0;
        for list in lists {
            all.append(count * size, unit.fetch(list), list.bytes());
            rests.push(count..count + list.bytes() / size);
            count += list.bytes() / size;
        }
        let scores = record.scores(&all, self.dtype, count);
        let keys = keys(self.dtype, &scores.bytes);
        let mut order = Vec::with_capacity(count);
        let mut taken = [0; 4];
        // A record that is never looked at does not matter.
        let mut mark = 0;
        let mut is_sorted = true;
        loop {
            let heads = rests.iter().enumerate().filter(|(_, rest)| !rest.is_empty());
            let size = self.dtype.size() as usize;
            mark = heads.clone().map(|(_, rest)| scores.mark(rest.start, size)).fold(mark, Ord::max);
            let Some((list, _)) = heads.min_by_key(|(_, rest)| keys.get(rest.start).map(|key| -key)) else {
                break;
            };
            let next = rests[list].next().unwrap_or_default();
            is_sorted &= taken[list] == 0 || keys.get(next - 1) >= keys.get(next);
            order.push(next);
            taken[list] += 1;
            if self.stops_early && rests[list].is_empty() {
                break;
            }
        }
        unit.machine.work += 16 * count as u64;
        let mut records = all.take(size, &order);
        if mark != 0 {
            records.marks.fill(mark);
            if self.stops_early {
                unit.report(Fault::Uninitialized { origin: unit.origin(mark), reaches: Use::Address });
            }
        } else if !is_sorted {
            unit.report(Fault::Vector(VectorFault::Breach(Breach::Unsorted, Harm::Unproven)));
        }
        Merged { records, bytes: (order.len() * size) as u64, taken }
    }
}
