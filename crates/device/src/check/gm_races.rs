//! Races in GM: between the pipes of a core, and between cores.
//!
//! A barrier among all cores empties the history, and so does the end of a launch. Regular
//! repeats of an access make one record, and records are searched only when an access touches elements that a
//! conflicting one has touched. A kernel that reads its inputs and writes its outputs once never searches.

use alloc::vec::Vec;
use core::ops::Range;

use super::data_cache::whole_lines;
use super::{PipeSet, Stamp};
use crate::chip::Pipe;
use crate::dtype::DType;
use crate::fault::{AccessKind, Party};
use crate::ranges::{ElementSet, Span};
use crate::site::Site;

/// The most irregular accesses to one tensor between two barriers, unless all of them are reads.
pub(crate) const MAX_RECORDS: usize = 1 << 20;
const BUCKETS: u64 = 1 << 14;
/// A record that spans more buckets than this is kept in a list that every search reads.
const MOST_BUCKETS_PER_RECORD: u64 = 512;

/// The parts of an access that change at a steady rate in a regular loop: address, epoch, step and tile.
type Counters = [u64; 4];

/// `count` accesses of one shape by one call on one pipe.
#[derive(Debug)]
struct Record {
    first: Span,
    party: Party,
    epoch: u32,
    strides: Counters,
    count: u64,
    /// The buckets that list it; all of them once it is in the list of wide records.
    listed: Range<u64>,
}

fn counters(span: Span, epoch: u32, site: Site) -> Counters {
    [span.start, epoch.into(), site.step, site.tile.unwrap_or(0).into()]
}

impl Record {
    fn extend(&mut self, span: Span, epoch: u32, party: Party) -> bool {
        let first = counters(self.first, self.epoch, self.party.site);
        let next = counters(span, epoch, party.site);
        let strides = if self.count == 1 {
            core::array::from_fn(|n| next[n].saturating_sub(first[n]))
        } else {
            self.strides
        };
        let site = party.site;
        let own = self.party.site;
        let continues = (0..4).all(|n| first[n] + self.count * strides[n] == next[n])
            && span == Span { start: span.start, ..self.first }
            && (site.instance, site.call, site.line, party.pipe)
                == (own.instance, own.call, own.line, self.party.pipe);
        if continues {
            self.strides = strides;
            self.count += 1;
        }
        continues
    }

    fn nth(&self, n: u64) -> (Span, Stamp, Party) {
        let [start, epoch, step, tile] = self.strides.map(|stride| n * stride);
        let Party { site, pipe, .. } = self.party;
        let site = Site { step: site.step + step, tile: site.tile.map(|first| first + tile as u32), ..site };
        let stamp = Stamp { role: site.instance.role, pipe, epoch: self.epoch + epoch as u32 };
        (Span { start: self.first.start + start, ..self.first }, stamp, Party { site, ..self.party })
    }

    /// Each access as one row, from its first byte to its last.
    fn hulls(&self) -> Span {
        Span {
            start: self.first.start,
            len: self.first.end() - self.first.start,
            pitch: self.strides[0],
            rows: self.count,
        }
    }
}

/// The accesses of one kind to one tensor.
#[derive(Debug, Default)]
struct Log {
    records: Vec<Record>,
    /// For each physical core, its two latest records: a loop often makes two accesses to a tensor in turn.
    open: Vec<[usize; 2]>,
    /// Record numbers by address. It is built at the first search.
    buckets: Vec<Vec<u32>>,
    wide: Vec<u32>,
}

impl Log {
    fn record(&mut self, slot: usize, span: Span, epoch: u32, party: Party, size: u64) {
        if self.open.len() <= slot {
            self.open.resize(slot + 1, [usize::MAX; 2]);
        }
        let [latest, before] = self.open[slot];
        let mut extends = |number: usize, least: u64| {
            self.records
                .get_mut(number)
                .is_some_and(|record| record.count >= least && record.extend(span, epoch, party))
        };
        let extended = [(latest, 2), (before, 2), (before, 1), (latest, 1)]
            .into_iter()
            .find(|(number, least)| extends(*number, *least));
        let number = extended.map_or(self.records.len(), |(number, _)| number);
        if extended.is_none() {
            self.records.push(Record { first: span, party, epoch, strides: [0; 4], count: 1, listed: 0..0 });
        }
        self.open[slot] = [number, if number == latest { before } else { latest }];
        if !self.buckets.is_empty() {
            self.list(number, size);
        }
    }

    fn list(&mut self, number: usize, size: u64) {
        let record = &mut self.records[number];
        let wanted = buckets(record.first.start..record.hulls().end(), size);
        if wanted.end <= record.listed.end {
            return;
        }
        if wanted.end - wanted.start > MOST_BUCKETS_PER_RECORD {
            record.listed = 0..u64::MAX;
            return self.wide.push(number as u32);
        }
        (wanted.start.max(record.listed.end)..wanted.end)
            .for_each(|bucket| self.buckets[bucket as usize].push(number as u32));
        record.listed = wanted;
    }

    /// The records that may touch `hull`, each once.
    fn search(&mut self, hull: Range<u64>, size: u64) -> impl Iterator<Item = &Record> {
        if self.buckets.is_empty() && !self.records.is_empty() {
            self.buckets.resize(BUCKETS as usize, Vec::new());
            (0..self.records.len()).for_each(|number| self.list(number, size));
        }
        let log = &*self;
        let wanted = if self.records.is_empty() { 0..0 } else { buckets(hull, size) };
        let first = wanted.start;
        let narrow = wanted.flat_map(move |bucket| {
            let listed = log.buckets[bucket as usize].iter().map(|number| &log.records[*number as usize]);
            listed.filter(move |record| {
                record.listed.end != u64::MAX && bucket == record.listed.start.max(first)
            })
        });
        narrow.chain(log.wide.iter().map(|number| &log.records[*number as usize]))
    }
}

fn buckets(bytes: Range<u64>, size: u64) -> Range<u64> {
    let width = size.div_ceil(BUCKETS).max(1);
    (bytes.start / width).min(BUCKETS - 1)..bytes.end.div_ceil(width).min(BUCKETS)
}

/// The accesses to one allocation since the last barrier among all cores.
#[derive(Debug, Default)]
pub(crate) struct GmHistory {
    /// By [`AccessKind`].
    logs: [Log; 3],
    /// The elements that were read. It is kept only once the tensor has been written too.
    read: Option<ElementSet>,
    /// Cache lines are wider than what was written, so only a search tells whether one is in the way.
    has_cache_lines: bool,
    /// More irregular reads were made than can be kept, while nothing was written. A write can then not be judged.
    has_dropped_reads: bool,
}

/// An access to one allocation.
#[derive(Clone, Copy, Debug)]
pub(crate) struct GmAccess {
    pub span: Span,
    pub party: Party,
    /// The allocation's bytes, and the base-2 logarithm of those of an element.
    size: u64,
    shift: u32,
}

impl GmAccess {
    /// An access to the bytes `span` of an allocation of `size` bytes. A scalar write takes in its whole cache line.
    pub fn new(span: Span, party: Party, size: u64, dtype: DType) -> Self {
        let mut access = Self { span, party, size, shift: dtype.size().trailing_zeros() };
        if access.dirties_a_line() {
            access.span = whole_lines(span);
        }
        access
    }

    fn dirties_a_line(&self) -> bool {
        self.party.is_cached() && self.party.kind == AccessKind::Write
    }

    pub(super) fn elements(&self) -> impl Iterator<Item = Range<u64>> {
        self.span.element_runs(self.shift, self.size)
    }

    /// The elements that some `bytes` of the same allocation touch.
    pub(super) fn elements_of(&self, bytes: Range<u64>) -> Range<u64> {
        bytes.start >> self.shift..bytes.end.div_ceil(1 << self.shift)
    }
}

/// The earlier accesses that one is not ordered after, each with the first bytes that both touch.
#[derive(Debug, Default)]
pub(crate) struct Conflicts {
    pub within_core: Option<(Party, Range<u64>)>,
    pub between_cores: Option<(Party, Range<u64>)>,
    /// For a scalar access, the core's own pipes that it races with unless the compiler makes it wait.
    pub awaited: PipeSet,
    /// How many records and accesses the search looked at.
    pub visited: u64,
}

impl GmHistory {
    /// Notes the elements of a read, and says whether it needs a search. `written` are the elements that kernels
    /// have written.
    pub fn note_read(&mut self, access: &GmAccess, written: &ElementSet) -> bool {
        let Some(read) = &mut self.read else { return false };
        access.elements().for_each(|run| read.insert(run));
        self.has_cache_lines || access.elements().any(|run| written.meets(run))
    }

    /// Says whether a write needs a search, even if it lands on nothing that was written before.
    pub fn note_write(&mut self, access: &GmAccess) -> bool {
        self.has_cache_lines |= access.dirties_a_line();
        let reads = &self.logs[AccessKind::Read as usize].records;
        let read = self.read.get_or_insert_with(|| {
            let mut read = ElementSet::default();
            let spans = reads.iter().flat_map(|record| (0..record.count).map(|n| record.nth(n).0));
            spans
                .flat_map(|span| span.element_runs(access.shift, access.size))
                .for_each(|run| read.insert(run));
            read
        });
        self.has_cache_lines || (!read.is_empty() && access.elements().any(|run| read.meets(run)))
    }

    /// Records an access by the physical core `slot`. Returns whether the history is still within its limit.
    pub fn record(&mut self, slot: usize, access: &GmAccess, epoch: u32) -> bool {
        let GmAccess { span, party, size, .. } = *access;
        let log = &mut self.logs[party.kind as usize];
        // A line that this core has just dirtied needs no second record.
        let latest =
            log.open.get(slot).and_then(|open| log.records.get(open[0])).filter(|_| party.pipe == Pipe::S);
        if !latest.is_some_and(|record| {
            record.party.site.instance == party.site.instance
                && record.party.pipe == Pipe::S
                && matches!(record.nth(record.count - 1), (last, stamp, _) if last == span && stamp.epoch == epoch)
        }) {
            log.record(slot, span, epoch, party, size);
        }
        if log.records.len() > MAX_RECORDS && self.read.is_none() {
            *log = Log::default();
            self.has_dropped_reads = true;
        }
        log.records.len() <= MAX_RECORDS && (party.kind == AccessKind::Read || !self.has_dropped_reads)
    }

    /// Other cores' writes to the cache line of the scalar `access` that it is not ordered after.
    pub fn writes_beside(
        &mut self,
        access: &GmAccess,
        follows: &dyn Fn(u32, Stamp) -> bool,
    ) -> Vec<GmAccess> {
        let line = whole_lines(access.span).row(0);
        let mut writes = Vec::new();
        for log in &mut self.logs[AccessKind::Write as usize..] {
            let records = log.search(line.clone(), access.size);
            for record in records.filter(|record| record.party.site.instance != access.party.site.instance) {
                let near = record.hulls().rows_in(&line).rev().map(|n| record.nth(n));
                let unordered =
                    near.take_while(|(_, stamp, party)| !follows(party.site.instance.block, *stamp));
                writes.extend(unordered.map(|(span, _, party)| GmAccess { span, party, ..*access }));
            }
        }
        writes
    }

    /// Looks for what `access` races with. `follows` says whether it comes after an access in some block.
    pub fn search(&mut self, access: &GmAccess, follows: &dyn Fn(u32, Stamp) -> bool) -> Conflicts {
        let GmAccess { span, party, size, .. } = *access;
        let own = party.site.instance;
        let hull = span.start..span.end().min(size);
        let mut found = Conflicts::default();
        let logs =
            self.logs.iter_mut().zip(AccessKind::ALL).filter(|(_, kind)| party.kind.conflicts_with(*kind));
        for record in logs.flat_map(|(log, _)| log.search(hull.clone(), size)) {
            // The latest accesses come first: once one is ordered, so are those before it.
            let candidates =
                record.hulls().rows_in(&hull).rev().map(|n| record.nth(n)).inspect(|_| found.visited += 1);
            let mut unordered =
                candidates.take_while(|(_, stamp, earlier)| !follows(earlier.site.instance.block, *stamp));
            let race = unordered.find_map(|(earlier_span, _, earlier)| {
                let bytes = earlier_span.first_overlap(&span).filter(|bytes| bytes.start < size)?;
                Some((earlier, bytes.start..bytes.end.min(size)))
            });
            found.visited += 1;
            match race {
                Some((earlier, _)) if earlier.site.instance != own => {
                    found.between_cores = race;
                    break;
                }
                Some((earlier, _)) => {
                    found.awaited[earlier.pipe as usize] |= party.pipe == Pipe::S;
                    found.within_core = found.within_core.or(race);
                }
                None => {}
            }
        }
        found
    }
}
