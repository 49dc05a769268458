//! Follows never-written bytes through copies and arithmetic.
//!
//! Moving them about is no fault: correct kernels do it with every padded tail. They count only when they reach the
//! host, a branch or an address. The ranges are kept apart from the bytes, so this works without values too.

use alloc::{collections::BTreeMap, vec, vec::Vec};
use core::ops::Range;

use crate::fault::Origin;
use crate::ranges::ElementSet;
use crate::ranges::bits;
use crate::site::Site;

/// Enough places to name the write behind the first bad element of an output.
const MAX_SITES: usize = 256;

/// Never-written bytes of an operand: the row, the bytes from the row's start, and where they came from.
pub(crate) type Hole = (u64, Range<u64>, Origin);

/// The never-written bytes of one local memory.
#[derive(Debug)]
pub(crate) struct Shadow {
    /// In order. Those that nothing has touched have no origin yet.
    ranges: Vec<(Range<u64>, Option<Origin>)>,
    /// A bit for each byte, set where a scalar store has written it since. Such stores would cut the ranges to shreds.
    stored: Vec<u64>,
}

impl Default for Shadow {
    fn default() -> Self {
        Self { ranges: vec![(0..u64::MAX, None)], stored: Vec::new() }
    }
}

/// The word and the bits that stand for an element of up to 8 bytes, which is aligned to its size.
#[inline]
fn element_bits(offset: u64, size: u64) -> (usize, u64) {
    ((offset / 64) as usize, ((1 << size) - 1) << (offset % 64))
}

impl Shadow {
    fn overlapping(&self, range: &Range<u64>) -> Range<usize> {
        let first = self.ranges.partition_point(|(held, _)| held.end <= range.start);
        first..first + self.ranges[first..].iter().take_while(|(held, _)| held.start < range.end).count()
    }

    /// Makes all of it never-written again.
    pub fn reset(&mut self) {
        self.ranges.clear();
        self.ranges.push((0..u64::MAX, None));
        self.stored.clear();
    }

    /// Whether any byte of `range` is never-written.
    #[inline]
    pub fn meets(&self, range: &Range<u64>) -> bool {
        self.may_meet(range) && (self.stored.is_empty() || self.within(range.clone()).next().is_some())
    }

    /// The same, but for scalar stores.
    #[inline]
    pub fn may_meet(&self, range: &Range<u64>) -> bool {
        !self.overlapping(range).is_empty()
    }

    /// Whether an aligned element is known at a glance to be written.
    #[inline]
    pub fn has_element(&self, offset: u64, size: u64) -> bool {
        let (word, bits) = element_bits(offset, size);
        self.stored.get(word).is_some_and(|word| word & bits == bits)
            || !self.may_meet(&(offset..offset + size))
    }

    /// Notes a scalar store of an aligned element.
    #[inline(always)]
    pub fn note_element(&mut self, offset: u64, size: u64) {
        let (word, bits) = element_bits(offset, size);
        if self.stored.len() <= word {
            self.stored.resize(word + 1, 0);
        }
        self.stored[word] |= bits;
    }

    pub fn within(&self, range: Range<u64>) -> impl Iterator<Item = (Range<u64>, &Option<Origin>)> {
        let mut left = &self.ranges[self.overlapping(&range)];
        let mut from = range.start;
        core::iter::from_fn(move || {
            loop {
                let (held, origin) = left.first()?;
                let end = held.end.min(range.end);
                let start = bits::skip(&self.stored, from.max(held.start)..end, u64::MAX);
                if start < end {
                    from = bits::skip(&self.stored, start..end, 0);
                    return Some((start..from, origin));
                }
                left = &left[1..];
            }
        })
    }

    pub fn clear(&mut self, range: Range<u64>) {
        let found = self.overlapping(&range);
        if found.is_empty() || range.is_empty() {
            return;
        }
        let first = &self.ranges[found.start];
        let last = &self.ranges[found.end - 1];
        let kept = [(first.0.start..range.start, first.1.clone()), (range.end..last.0.end, last.1.clone())];
        self.ranges.splice(found, kept.into_iter().filter(|(kept, _)| !kept.is_empty()));
    }

    pub fn mark(&mut self, range: Range<u64>, origin: &Origin) {
        if range.is_empty() {
            return;
        }
        bits::words_in(&mut self.stored, range.clone()).for_each(|(word, mask)| *word &= !mask);
        self.clear(range.clone());
        let place = self.overlapping(&range).start;
        self.ranges.insert(place, (range, Some(origin.clone())));
    }
}

/// The elements of a GM tensor that a kernel wrote with never-written bytes.
#[derive(Debug, Default)]
pub(crate) struct GmShadow {
    pub elements: ElementSet,
    /// Those of them that are the padding of a C in `ND_ALIGN` or NZ. It is part of the format, so the host may fetch it.
    padding: ElementSet,
    /// The lowest such writes that still stand in part, by their first element, each with its end.
    sites: BTreeMap<u64, (u64, Site, Origin)>,
    /// For an element whose own write is no longer among `sites`.
    latest: Option<(Site, Origin)>,
}

impl GmShadow {
    pub fn mark(&mut self, run: Range<u64>, site: Site, origin: &Origin) {
        if site.call == crate::opcode::Call::Fixpipe && *origin == Origin::Padding {
            self.padding.insert(run.clone());
            return self.elements.insert(run);
        }
        self.sites.insert(run.start, (run.end, site, origin.clone()));
        self.elements.insert(run);
        self.latest = Some((site, origin.clone()));
        if self.sites.len() > MAX_SITES {
            self.sites.pop_last();
        }
    }

    pub fn clear(&mut self, run: Range<u64>) {
        while let Some((&start, _)) = self.sites.range(run.clone()).find(|(_, (end, ..))| *end <= run.end) {
            self.sites.remove(&start);
        }
        self.padding.remove(run.clone());
        self.elements.remove(run);
    }

    /// The first of the `elements` that the host must not read, and how many there are.
    pub fn unfit_in(&self, elements: Range<u64>) -> Option<(u64, u64)> {
        let past_padding = |run: Range<u64>| {
            let padding =
                self.padding.runs_in(run.clone()).next().filter(|padding| padding.start == run.start);
            Some(padding.map_or(run.start, |padding| padding.end)).filter(|first| *first < run.end)
        };
        let first = self.elements.runs_in(elements.clone()).find_map(past_padding)?;
        Some((first, self.elements.count_in(elements.clone()) - self.padding.count_in(elements)))
    }

    /// Where the bytes come from that a kernel has written to `element`. A mark in GM is for a whole element.
    pub fn origin_of(&self, element: u64) -> Option<Origin> {
        let (_, (_, _, origin)) =
            self.sites.range(..=element).next_back().filter(|(_, (end, ..))| *end > element)?;
        Some(if let Origin::SomeBits(_, whole) = origin { (**whole).clone() } else { origin.clone() })
    }

    /// The write behind `element`, or `None` if nothing was marked since the last call.
    pub fn take_site(&mut self, element: u64) -> Option<(Site, Origin)> {
        let latest = self.latest.take()?;
        let own = self.sites.range(..=element).rev().find(|(_, (end, ..))| *end > element);
        Some(own.map_or(latest, |(_, (_, site, origin))| (*site, origin.clone())))
    }
}
