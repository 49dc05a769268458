//! What the thread's memory may come to hold: the parts that could change, over the memory as it is now.

use alloc::{collections::BTreeMap, vec::Vec};
use core::ops::Range;

use cxx_base::Scalar;

use super::fact::Fact;
use crate::memory::Memory;
use crate::pointer::Pointer;

/// All bytes are numbered: the stack's from 0, and those of the heap's block `n` from `n + 1` times this.
const BLOCK_BYTES: u64 = 1 << 40;
/// Of a longer copy nothing is known.
const LONGEST_COPY: u64 = 256;

#[derive(Clone, Copy, PartialEq)]
struct Cell {
    len: u64,
    /// With 1, 2, 4 or 8 bytes, a value whose low bytes they are. With any other number, zero or anything.
    fact: Fact,
}

/// By first byte. No two overlap.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Cells(BTreeMap<u64, Cell>);

/// The bytes that an access can touch.
enum Target {
    Exactly(Range<u64>),
    SomeOf(Range<u64>),
}

/// `None` if the object is not known, or the access can only trap.
fn target(address: Fact, len: u64) -> Option<Target> {
    let span = address.span();
    span.object()?;
    let (start, size, low) = match Pointer::from_bits(span.low as u64) {
        Pointer::Stack { base, size, offset } => (base.into(), size.into(), offset),
        Pointer::Heap { block, offset } => ((u64::from(block) + 1) * BLOCK_BYTES, BLOCK_BYTES, offset),
        _ => return None,
    };
    let end = u64::try_from(low + (span.high - span.low)).ok()?.saturating_add(len);
    let bytes = start + low.max(0) as u64..start + end.min(size);
    match span.low == span.high && end <= size {
        _ if bytes.is_empty() => None,
        true => Some(Target::Exactly(bytes)),
        false => Some(Target::SomeOf(bytes)),
    }
}

fn unsigned(len: u64) -> Option<Scalar> {
    [Scalar::U8, Scalar::U16, Scalar::U32, Scalar::U64].into_iter().find(|scalar| scalar.size() as u64 == len)
}

/// What some bytes hold now.
fn present(bytes: &Range<u64>, memory: &Memory) -> Option<Fact> {
    let scalar = unsigned(bytes.end - bytes.start)?;
    let offset = bytes.start % BLOCK_BYTES;
    let value = match (bytes.start / BLOCK_BYTES).checked_sub(1) {
        Some(block) => {
            memory.load(Pointer::Heap { block: block as u32, offset: offset as i64 }.bits(), scalar).ok()?
        }
        None if bytes.end <= memory.top as u64 => memory.stack.load(offset as usize, scalar),
        None => return None,
    };
    Some(Fact::of(value))
}

impl Cells {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// The last cell that has any of `bytes`.
    fn last_in(&self, bytes: &Range<u64>) -> Option<(u64, Cell)> {
        let (start, cell) = self.0.range(..bytes.end).next_back()?;
        (start + cell.len > bytes.start).then_some((*start, *cell))
    }

    /// As [`Cell::fact`] has it.
    fn read(&self, bytes: &Range<u64>, memory: &Memory) -> Fact {
        match self.last_in(bytes) {
            None => present(bytes, memory).unwrap_or(Fact::ANY),
            Some((start, cell)) if start > bytes.start || start + cell.len < bytes.end => Fact::ANY,
            Some((start, cell)) if start == bytes.start && unsigned(bytes.end - start).is_some() => cell.fact,
            Some((start, cell)) => match cell.fact.bits() {
                Some(0) => cell.fact,
                Some(bits) if unsigned(bytes.end - bytes.start).is_some() => {
                    Fact::known(bits >> (8 * (bytes.start - start)))
                }
                _ => Fact::ANY,
            },
        }
    }

    fn write(&mut self, bytes: Range<u64>, fact: Fact) {
        let mut rests = Vec::new();
        while let Some((start, cell)) = self.last_in(&bytes) {
            self.0.remove(&start);
            let fact = if cell.fact.bits() == Some(0) { cell.fact } else { Fact::ANY };
            let ends =
                [start..bytes.start, bytes.end..start + cell.len].into_iter().filter(|it| !it.is_empty());
            rests.extend(ends.map(|rest| (rest.start, Cell { len: rest.end - rest.start, fact })));
        }
        self.0.extend(rests);
        self.0.insert(bytes.start, Cell { len: bytes.end - bytes.start, fact });
    }

    pub fn load(&self, address: Fact, scalar: Scalar, memory: &Memory) -> Fact {
        match target(address, scalar.size() as u64) {
            Some(Target::Exactly(bytes)) => self.read(&bytes, memory).truncated(scalar),
            _ => Fact::ANY.truncated(scalar),
        }
    }

    pub fn store(&mut self, address: Fact, scalar: Scalar, value: Fact) -> Option<()> {
        self.fill(address, scalar.size() as u64, value)
    }

    /// `contents` is as [`Cell::fact`] has it. `len` may be too large for the object, if it is not known.
    pub fn fill(&mut self, address: Fact, len: u64, contents: Fact) -> Option<()> {
        if len > 0 && !address.is_foreign() {
            match target(address, len)? {
                Target::Exactly(bytes) => self.write(bytes, contents),
                Target::SomeOf(bytes) => self.write(bytes, Fact::ANY),
            }
        }
        Some(())
    }

    pub fn copy(&mut self, to: Fact, from: Fact, len: u64, memory: &Memory) -> Option<()> {
        let (Some(Target::Exactly(to)), Some(Target::Exactly(from)), ..=LONGEST_COPY) =
            (target(to, len), target(from, len), len)
        else {
            return self.fill(to, len, Fact::ANY);
        };
        let mut parts = Vec::new();
        let mut start = from.start;
        while start < from.end {
            // A part is a whole cell where there is one, and else the longest scalar that stops short of the next.
            let next = self.0.range(start + 1..from.end).next().map_or(from.end, |(next, _)| *next);
            let room = self.0.get(&start).map_or(next - start, |cell| cell.len.min(next - start));
            let len = 1_u64 << room.min(8).ilog2();
            parts.push((to.start + (start - from.start), len, self.read(&(start..start + len), memory)));
            start += len;
        }
        parts.into_iter().for_each(|(start, len, fact)| self.write(start..start + len, fact));
        Some(())
    }

    /// The frames from `base` on have ended. Whatever is not below the thread's own top is unknown anyway.
    pub fn forget_stack_from(&mut self, base: usize) {
        self.write(base as u64..BLOCK_BYTES, Fact::ANY);
    }

    /// What either may hold, with `merge` given this one's value first.
    pub fn join(&self, other: &Self, memory: &Memory, merge: impl Fn(Fact, Fact) -> Fact) -> Self {
        let mut joined = self.clone();
        // This one's cells come last, so that its shape stays if the other adds nothing.
        for (start, cell) in other.0.iter().chain(&self.0) {
            let bytes = *start..start + cell.len;
            let facts = [self, other].map(|cells| cells.read(&bytes, memory));
            let is_covered = |(first, own): (u64, Cell)| {
                own.fact == Fact::ANY && first <= bytes.start && bytes.end <= first + own.len
            };
            if self.0.get(start) == other.0.get(start) || joined.last_in(&bytes).is_some_and(is_covered) {
                continue;
            }
            let fact = match unsigned(cell.len) {
                Some(scalar) => {
                    let [own, others] = facts.map(|fact| same_sign(fact, cell.fact, scalar));
                    merge(own, others)
                }
                None if facts[0] == facts[1] => facts[0],
                None => Fact::ANY,
            };
            joined.write(bytes, fact);
        }
        joined
    }
}

/// Memory has no signs. Reads `fact` with one if `like` needs that, so that -1 and 0 join to a short range.
fn same_sign(fact: Fact, like: Fact, unsigned: Scalar) -> Fact {
    let signed = match unsigned {
        Scalar::U8 => Scalar::I8,
        Scalar::U16 => Scalar::I16,
        Scalar::U32 => Scalar::I32,
        _ => return fact,
    };
    fact.bits().map_or(fact, |_| fact.truncated(if like.span().low < 0 { signed } else { unsigned }))
}
