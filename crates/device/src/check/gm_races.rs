//! Races in GM: between the pipes of a core, and between cores.
//!
//! Different blocks are ordered only by `SyncAll` and by the end of a launch, and both empty the history. Regular
//! repeats of an access make one record, and records are searched only when an access touches elements that a
//! conflicting one has touched. A kernel that reads its inputs and writes its outputs once never searches.

use alloc::vec::Vec;
use core::ops::Range;

use super::{AccessKind, Party, Race};
use crate::Pipe;
use crate::fault::{Fault, Gap, Limit, Site};
use crate::machine::{Machine, Stamp};
use crate::memory::{ElementSet, Span};

/// `SetValue` dirties a line of the scalar unit's cache, and the whole line is written back.
const CACHE_LINE: u64 = 64;
/// The most irregular accesses to one tensor between two barriers.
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
        let (first, next) =
            (counters(self.first, self.epoch, self.party.site), counters(span, epoch, party.site));
        let strides = if self.count == 1 {
            core::array::from_fn(|n| next[n].saturating_sub(first[n]))
        } else {
            self.strides
        };
        let (site, own) = (party.site, self.party.site);
        let continues = (0..4).all(|n| first[n] + self.count * strides[n] == next[n])
            && span == Span { start: span.start, ..self.first }
            && (site.instance, site.call, site.line, party.pipe)
                == (own.instance, own.call, own.line, self.party.pipe);
        if continues {
            (self.strides, self.count) = (strides, self.count + 1);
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
        let (log, wanted) = (&*self, if self.records.is_empty() { 0..0 } else { buckets(hull, size) });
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
}

impl GmHistory {
    /// Whether a write of `span` touches anything that was read.
    fn was_read(&mut self, span: Span, shift: u32, size: u64) -> bool {
        let reads = &self.logs[AccessKind::Read as usize].records;
        let read = self.read.get_or_insert_with(|| {
            let mut read = ElementSet::default();
            let spans = reads.iter().flat_map(|record| (0..record.count).map(|n| record.nth(n).0));
            spans.flat_map(|span| span.element_runs(shift, size)).for_each(|run| read.insert(run));
            read
        });
        !read.is_empty() && span.element_runs(shift, size).any(|run| read.meets(run))
    }
}

impl Machine {
    /// Checks and records an access to GM. `rewrites` says whether a write lands on elements that were written
    /// before. Returns whether it races with another core.
    pub(crate) fn check_gm_races(
        &mut self,
        slot: usize,
        number: u32,
        mut span: Span,
        party: Party,
        rewrites: bool,
    ) -> bool {
        let allocation = &mut self.gm[number as usize];
        let (size, shift) = (allocation.size, allocation.dtype.size().trailing_zeros());
        if span.start >= size {
            return false;
        }
        let history = &mut allocation.history;
        if party.pipe == Pipe::S && party.kind == AccessKind::Write {
            history.has_cache_lines = true;
            span = Span::run(span.start / CACHE_LINE * CACHE_LINE, CACHE_LINE);
        }
        let may_conflict = match party.kind {
            AccessKind::Read => {
                let Some(read) = &mut history.read else {
                    return self.log_gm_access(slot, number, span, party);
                };
                span.element_runs(shift, size).for_each(|run| read.insert(run));
                span.element_runs(shift, size).any(|run| allocation.writes.written.meets(run))
            }
            AccessKind::Write | AccessKind::AtomicAdd => history.was_read(span, shift, size) || rewrites,
        };
        let races_another_core =
            (may_conflict || history.has_cache_lines) && self.search_gm(slot, number, span, party);
        self.log_gm_access(slot, number, span, party);
        races_another_core
    }

    /// Returns false, as [`Self::check_gm_races`] does for an access with no race.
    fn log_gm_access(&mut self, slot: usize, number: u32, span: Span, party: Party) -> bool {
        let (allocation, epoch) =
            (&mut self.gm[number as usize], self.cores[slot].order.stamp(party.pipe).epoch);
        let log = &mut allocation.history.logs[party.kind as usize];
        // A line that this core has just dirtied needs no second record.
        let latest =
            log.open.get(slot).and_then(|open| log.records.get(open[0])).filter(|_| party.pipe == Pipe::S);
        if !latest.is_some_and(|record| {
            record.party.site.instance == party.site.instance
                && record.party.pipe == Pipe::S
                && record.nth(record.count - 1).0 == span
        }) {
            log.record(slot, span, epoch, party, allocation.size);
        }
        if log.records.len() > MAX_RECORDS
            || (party.pipe == Pipe::S && allocation.writes.runs.len() > MAX_RECORDS)
        {
            self.report(slot, party.site.call, Fault::OverBudget(Limit::IrregularAccesses));
        }
        false
    }

    fn search_gm(&mut self, slot: usize, number: u32, span: Span, party: Party) -> bool {
        let (allocation, order) = (&mut self.gm[number as usize], &self.cores[slot].order);
        let (size, own) = (allocation.size, party.site.instance);
        let hull = span.start..span.end().min(size);
        let (mut within_core, mut between_cores, mut awaited) = (None, None, [false; Pipe::ALL.len()]);
        let logs = allocation
            .history
            .logs
            .iter_mut()
            .zip(AccessKind::ALL)
            .filter(|(_, kind)| party.kind.conflicts_with(*kind));
        for record in logs.flat_map(|(log, _)| log.search(hull.clone(), size)) {
            // The latest accesses come first: once one is ordered, so are those before it.
            let candidates =
                record.hulls().rows_in(&hull).rev().map(|n| record.nth(n)).inspect(|_| self.work += 8);
            let mut unordered = candidates.take_while(|(_, stamp, earlier)| {
                earlier.site.instance.block != own.block || !order.follows(party.pipe, *stamp)
            });
            let race = unordered.find_map(|(earlier_span, _, earlier)| {
                let bytes = earlier_span.first_overlap(&span).filter(|bytes| bytes.start < size)?;
                Some((earlier, bytes.start..bytes.end.min(size)))
            });
            self.work += 8;
            match race {
                Some((earlier, _)) if earlier.site.instance != own => {
                    between_cores = race;
                    break;
                }
                // The compiler makes a scalar accessor wait for this core's own copies.
                Some((earlier, _)) if party.pipe == Pipe::S => awaited[earlier.pipe as usize] = true,
                _ => within_core = within_core.or(race),
            }
        }

        let (tensor, element_size) = (allocation.name.clone(), Some(allocation.dtype.size()));
        let race = |parties, bytes| {
            Race { tensor: tensor.clone(), memory: None, bytes, element_size, parties, written_twice: 0 }
                .into()
        };
        for pipe in Pipe::ALL.into_iter().filter(|pipe| awaited[*pipe as usize]) {
            self.pass_signal(slot, pipe, Pipe::S);
        }
        if let Some((earlier, bytes)) = within_core {
            self.report(slot, party.site.call, Fault::PipeRace(race([earlier, party], bytes)));
        }
        let Some((earlier, bytes)) = between_cores else { return false };
        if self.has_cleaned_cache
            && (earlier.pipe, party.pipe) == (Pipe::S, Pipe::S)
            && earlier.kind != party.kind
        {
            self.report(slot, party.site.call, Fault::NotModelled(Gap::FlagsInGm));
        }
        let parties = if earlier.site.instance < own { [earlier, party] } else { [party, earlier] };
        self.report_at(parties[0].site, Fault::CoreOverlap(race(parties, bytes)));
        true
    }
}
