//! All that one instruction moves: which bits go where, and which it fills with a value or leaves open.

use alloc::vec::Vec;
use core::ops::Range;

use super::footprint::{bytes_of, rectangles, union};
use super::nest::{End, Inner, Nest};
use super::{Layout, Part, nests};
use crate::ranges::{Span, clip};

/// What arrives from outside a tensor, and in padding that has no set value.
const JUNK: u8 = 0xff;

/// Until its [hulls](Self::hull) and its [volume](Self::volume) have been found sound, nothing else may be asked of it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Mapping {
    copies: Vec<Nest>,
    /// Of these two, only the destinations count.
    fills: Vec<Nest>,
    junk: Vec<Nest>,
    /// The bytes that the fills repeat, from any address that is a multiple of 8.
    filler: [u8; 8],
}

impl Mapping {
    /// One whose fills will have this `filler`, and not zeros.
    pub fn filled_with(filler: [u8; 8]) -> Self {
        Self { filler, ..Self::default() }
    }

    /// The copy of whole matrices.
    pub fn between(to: &Layout, from: &Layout) -> Self {
        Self { copies: nests(to, from, from.whole()), ..Self::default() }
    }

    pub fn copy(&mut self, to: &Layout, from: &Layout, part: Part) {
        self.copies.extend(nests(to, from, part));
    }

    pub fn fill(&mut self, to: &Layout, part: Part) {
        self.fills.extend(nests(to, to, part));
    }

    /// Writes `part` with nothing in particular.
    pub fn leave_open(&mut self, to: &Layout, part: Part) {
        self.junk.extend(nests(to, to, part));
    }

    pub fn copy_loops(&mut self, nest: Option<Nest>) {
        self.copies.extend(nest);
    }

    pub fn fill_loops(&mut self, nest: Option<Nest>) {
        self.fills.extend(nest);
    }

    fn nests(&self, end: End) -> impl Iterator<Item = &Nest> {
        self.copies.iter().chain(self.fills.iter().chain(&self.junk).filter(move |_| end == End::To))
    }

    /// From the lowest bit that it touches at one end to the highest.
    pub fn hull(&self, end: End) -> Option<Range<i64>> {
        let hulls = self.nests(end).map(|nest| nest.all().hull(end));
        hulls.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end))
    }

    /// How many bits it writes, counting those twice that it writes twice.
    pub fn volume(&self) -> i64 {
        self.nests(End::To).fold(0, |bits, nest| bits.saturating_add(nest.volume()))
    }

    /// The bytes that it touches at one end.
    pub fn footprint(&self, end: End) -> Vec<Span> {
        union(self.nests(end).flat_map(|nest| rectangles(nest.all(), end)).collect())
    }

    /// The bytes that it writes with no set value.
    pub fn left_open(&self) -> Vec<Span> {
        union(self.junk.iter().flat_map(|nest| rectangles(nest.all(), End::To)).collect())
    }

    /// Both memories are given from address 0, and may be cut short.
    pub fn apply(&self, to: &mut [u8], from: &[u8]) {
        // These come first, as they may share a byte with a copied element of 4 bits.
        for (nests, filler) in [(&self.junk, [JUNK; 8]), (&self.fills, self.filler)] {
            for nest in nests {
                nest.all().each_run(&mut |at, _| {
                    let bytes = clip(bytes_of(&(at..at + nest.len)), to.len());
                    to[bytes.clone()].iter_mut().zip(bytes).for_each(|(byte, at)| *byte = filler[at % 8]);
                });
            }
        }
        for nest in self.copies.iter().map(Nest::all) {
            let fits = |end, memory: &[u8]| nest.hull(end).end as u64 <= 8 * memory.len() as u64;
            match nest.len / 8 {
                _ if !nest.is_bytewise() => copy_halves(nest, to, from),
                _ if !fits(End::To, to) || !fits(End::From, from) => copy_clipped(nest, to, from),
                1 => copy_runs::<1>(nest, to, from),
                2 => copy_runs::<2>(nest, to, from),
                4 => copy_runs::<4>(nest, to, from),
                32 => copy_runs::<32>(nest, to, from),
                64 => copy_runs::<64>(nest, to, from),
                _ => copy_clipped(nest, to, from),
            }
        }
    }

    /// Shows `combine` each run's place in `to`, and what arrives there.
    pub fn combine(&self, to: &mut [u8], from: &[u8], mut combine: impl FnMut(&mut [u8], &[u8])) {
        for nest in &self.copies {
            nest.all().each_run(&mut |at, origin| {
                let target = clip(bytes_of(&(at..at + nest.len)), to.len());
                combine(&mut to[target], &from[clip(bytes_of(&(origin..origin + nest.len)), from.len())]);
            });
        }
    }

    /// Where some bits of the source arrive, each with its label. Both lists are in order, without overlaps in `marked`.
    pub fn images<T: Clone + PartialEq>(&self, marked: &[(Range<i64>, T)]) -> Vec<(Range<i64>, T)> {
        let mut found = Vec::new();
        self.copies.iter().for_each(|nest| follow(nest.all(), marked, &mut found));
        found.sort_unstable_by_key(|(bits, _)| bits.start);
        found.dedup_by(|(next, label), (bits, known)| {
            let touches = next.start <= bits.end && label == known;
            if touches {
                bits.end = bits.end.max(next.end);
            }
            touches
        });
        found.into_iter().map(|(bits, label)| (bits, label.clone())).collect()
    }

    /// The copy back.
    pub fn reversed(&self) -> Self {
        Self { copies: self.copies.iter().filter_map(Nest::reversed).collect(), ..Self::default() }
    }

    /// The first place that a bit of the source goes to.
    pub fn destination_of(&self, bit: i64) -> Option<i64> {
        self.images(&[(bit..bit + 1, ())]).first().map(|(bits, ())| bits.start)
    }

    pub fn source_of(&self, bit: i64) -> Option<i64> {
        self.reversed().destination_of(bit)
    }
}

fn copy_runs<const LEN: usize>(nest: Inner, to: &mut [u8], from: &[u8]) {
    nest.each_run(&mut |at, origin| {
        let [at, origin] = [at, origin].map(|bit| (bit >> 3) as usize);
        to[at..at + LEN].copy_from_slice(&from[origin..origin + LEN]);
    });
}

fn copy_clipped(nest: Inner, to: &mut [u8], from: &[u8]) {
    nest.each_run(&mut |at, origin| {
        let target = clip(bytes_of(&(at..at + nest.len)), to.len());
        let source = &from[clip(bytes_of(&(origin..origin + nest.len)), from.len())];
        let (moved, missing) = to[target.clone()].split_at_mut(source.len().min(target.len()));
        moved.copy_from_slice(&source[..moved.len()]);
        missing.fill(JUNK);
    });
}

fn copy_halves(nest: Inner, to: &mut [u8], from: &[u8]) {
    let index = |bit: i64| usize::try_from(bit / 8).unwrap_or(usize::MAX);
    nest.each_run(&mut |at, origin| {
        for (at, origin) in (at..at + nest.len).zip(origin..).step_by(4) {
            let half = from.get(index(origin)).unwrap_or(&JUNK) >> (origin % 8) & 15;
            if let Some(byte) = to.get_mut(index(at)) {
                *byte = *byte & !(15 << (at % 8)) | half << (at % 8);
            }
        }
    });
}

/// Descends only into the loops that meet some of `marked`.
fn follow<'a, T>(nest: Inner, marked: &'a [(Range<i64>, T)], found: &mut Vec<(Range<i64>, &'a T)>) {
    let hull = nest.hull(End::From);
    let marked = &marked[marked.partition_point(|(bits, _)| bits.end <= hull.start)..];
    let marked = &marked[..marked.partition_point(|(bits, _)| bits.start < hull.end)];
    match marked {
        [] => {}
        _ if nest.loops.is_empty() => found.extend(marked.iter().map(|(bits, label)| {
            let shift = nest.to - nest.from;
            (bits.start.max(hull.start) + shift..bits.end.min(hull.end) + shift, label)
        })),
        [(bits, label)] if bits.start <= hull.start && hull.end <= bits.end => {
            nest.each_run(&mut |at, _| found.push((at..at + nest.len, label)));
        }
        _ => nest.turns().for_each(|inner| follow(inner, marked, found)),
    }
}
