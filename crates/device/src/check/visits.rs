//! The part of GM's history that holds the loads and stores which go through the scalar unit's data cache.
//!
//! Scalar code makes a great many, in any order. So they are not kept one by one: all that one line of source does to one
//! page, between two signals to other cores, is one *visit*, with a bit for each place. They are all in the same order
//! with any other core's access, so that loses no race.

use alloc::vec::Vec;
use core::ops::Range;

use super::{CACHE_LINE, Order, Stamp};
use crate::chip::Pipe;
use crate::fault::{AccessKind, Party};
use crate::ranges::Span;

/// One word has a bit for each of its cache lines.
const PAGE: u64 = 64 * CACHE_LINE;
const PAGES_PER_CHUNK: usize = 256;
/// A visit is known by its first access. So many accesses are also kept singly, so that in a short kernel a race names
/// the very step.
const MOST_KEPT_SINGLY: usize = 256;
/// How far back among a page's visits an access looks for its own.
const MOST_LOOKED_BACK: usize = 1024;

#[derive(Clone, Debug)]
struct Visit {
    first: Party,
    epoch: u32,
    /// A bit stands for `1 << shift` bytes: those of a load, or the cache line of a store.
    shift: u32,
    first_word: u32,
    /// The cache lines of the page that it has touched.
    lines: u64,
}

#[derive(Clone, Debug, Default)]
struct Page {
    visits: Vec<Visit>,
    /// The cache lines that some visit has loaded from, and stored to.
    loaded: u64,
    stored: u64,
}

/// The bits of one visit that stand for one cache line.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct LineBits {
    word: u32,
    shift: u32,
}

#[derive(Debug, Default)]
pub(crate) struct Visits {
    /// The pages, in chunks that stay empty until they are touched.
    chunks: Vec<Vec<Page>>,
    len: usize,
    words: Vec<u64>,
    earliest: Vec<(Range<u64>, Party)>,
}

fn line_bit(offset: u64) -> u64 {
    1 << (offset % PAGE / CACHE_LINE)
}

fn word_in_page(offset: u64, shift: u32) -> u32 {
    ((offset % PAGE) >> shift) as u32 / u64::BITS
}

fn bit_in_word(offset: u64, shift: u32) -> u64 {
    1 << ((offset >> shift) % 64)
}

impl Visit {
    fn is_continued_by(&self, party: Party, shift: u32) -> bool {
        let own = self.first.site;
        own.instance == party.site.instance
            && own.line == party.site.line
            && own.call == party.site.call
            && self.first.kind == party.kind
            && self.shift == shift
    }

    fn stamp(&self) -> Stamp {
        Stamp { role: self.first.site.instance.role, pipe: Pipe::S, epoch: self.epoch }
    }
}

impl Visits {
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether each access has to come to [`Self::record`].
    pub fn keeps_accesses_singly(&self) -> bool {
        self.earliest.len() < MOST_KEPT_SINGLY
    }

    /// Records an access to `bytes`, which are a power of two, aligned, and within a cache line. `order` is its core's.
    pub fn record(&mut self, bytes: Range<u64>, party: Party, order: &Order) {
        if self.keeps_accesses_singly() {
            self.earliest.push((bytes.clone(), party));
        }
        let bits = self.open(bytes.clone(), party, order);
        self.mark(bits, bytes.start);
    }

    /// Records an access at `offset` that is like the one for which [`Self::open`] has given `bits`, in the same line.
    #[inline]
    pub fn mark(&mut self, bits: LineBits, offset: u64) {
        self.words[bits.word as usize] |= bit_in_word(offset, bits.shift);
    }

    /// Finds or begins the visit that an access belongs to.
    pub fn open(&mut self, bytes: Range<u64>, party: Party, order: &Order) -> LineBits {
        let offset = bytes.start;
        let shift = (bytes.end - bytes.start).trailing_zeros();
        let line = line_bit(offset);
        let word_of = |visit: &Visit| visit.first_word + word_in_page(offset, shift);
        let epoch = order.stamp(Pipe::S).epoch;

        let number = (offset / PAGE) as usize;
        self.chunks.resize(self.chunks.len().max(number / PAGES_PER_CHUNK + 1), Vec::new());
        let chunk = &mut self.chunks[number / PAGES_PER_CHUNK];
        if chunk.is_empty() {
            chunk.resize(PAGES_PER_CHUNK, Page::default());
        }
        let page = &mut chunk[number % PAGES_PER_CHUNK];
        *if party.kind == AccessKind::Read { &mut page.loaded } else { &mut page.stored } |= line;

        let mut recent = page.visits.iter_mut().rev().take(MOST_LOOKED_BACK);
        if let Some(visit) = recent.find(|visit| visit.is_continued_by(party, shift)) {
            let word = word_of(visit);
            let has_ended = order.may_others_know(visit.epoch);
            // Whatever would race with a visit to this one place alone races with the access too.
            let gives_way =
                has_ended && visit.lines == line && self.words[word as usize] == bit_in_word(offset, shift);
            if gives_way {
                visit.first = party;
                visit.epoch = epoch;
            }
            if !has_ended || gives_way {
                visit.lines |= line;
                return LineBits { word, shift };
            }
        }
        let visit = Visit { first: party, epoch, shift, first_word: self.words.len() as u32, lines: line };
        let word = word_of(&visit);
        self.words.resize(self.words.len() + (PAGE >> shift) as usize / 64, 0);
        // Most pages have one.
        page.visits.reserve_exact(usize::from(page.visits.is_empty()));
        page.visits.push(visit);
        self.len += 1;
        LineBits { word, shift }
    }

    /// Looks for another core's access that races with one by `party` to `span`, and gives it with the first bytes that
    /// both touch. Nothing of its own core can, since the scalar unit issues all that comes later. Adds to `visited`.
    pub fn race_with(
        &self,
        span: Span,
        party: Party,
        follows: &dyn Fn(u32, Stamp) -> bool,
        visited: &mut u64,
    ) -> Option<(Party, Range<u64>)> {
        let covered = (self.chunks.len() * PAGES_PER_CHUNK) as u64 * PAGE;
        for run in span.runs().take_while(|run| run.start < covered) {
            for number in run.start / PAGE..run.end.min(covered).div_ceil(PAGE) {
                let chunk = &self.chunks[number as usize / PAGES_PER_CHUNK];
                let Some(page) = chunk.get(number as usize % PAGES_PER_CHUNK) else { continue };
                let bytes = run.start.max(number * PAGE)..run.end.min((number + 1) * PAGE);
                let last_line = line_bit(bytes.end - 1);
                let lines = (last_line - line_bit(bytes.start)) | last_line;
                let loaded = if party.kind == AccessKind::Read { 0 } else { page.loaded };
                if (page.stored | loaded) & lines == 0 {
                    continue;
                }
                for visit in page.visits.iter().rev() {
                    *visited += 1;
                    let instance = visit.first.site.instance;
                    if visit.lines & lines != 0
                        && instance != party.site.instance
                        && party.kind.conflicts_with(visit.first.kind)
                        && !follows(instance.block, visit.stamp())
                        && let Some(place) = self.first_place(visit, &bytes)
                    {
                        let both = place.start.max(bytes.start)..place.end.min(bytes.end);
                        return Some((self.party_at(visit, &place), both));
                    }
                }
            }
        }
        None
    }

    /// The first place that `visit` has touched among `bytes`, which lie in its page.
    fn first_place(&self, visit: &Visit, bytes: &Range<u64>) -> Option<Range<u64>> {
        let size = 1 << visit.shift;
        let is_marked = |offset: &u64| {
            let word = visit.first_word + word_in_page(*offset, visit.shift);
            self.words[word as usize] & bit_in_word(*offset, visit.shift) != 0
        };
        let start = (bytes.start / size..bytes.end.div_ceil(size)).map(|n| n * size).find(is_marked)?;
        Some(start..start + size)
    }

    /// The access of `visit` that has touched `place`, or else its first.
    fn party_at(&self, visit: &Visit, place: &Range<u64>) -> Party {
        let is_it = |(bytes, party): &&(Range<u64>, Party)| {
            bytes == place
                && visit.is_continued_by(*party, visit.shift)
                && party.site.step >= visit.first.site.step
        };
        self.earliest.iter().find(is_it).map_or(visit.first, |(_, party)| *party)
    }
}
