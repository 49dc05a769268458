//! The part of GM's history that holds copies, and the scalar accesses that go past the data cache.
//!
//! Regular repeats of an access make one record. An index by address keeps a search to the records that are near.

use alloc::vec::Vec;
use core::cell::Cell;
use core::ops::Range;

use super::Stamp;
use crate::fault::Party;
use crate::ranges::Span;
use crate::site::Site;

const BUCKETS: u64 = 1 << 14;
/// A record with an access that spans more buckets than this is kept in a list that every search reads.
const MOST_BUCKETS_PER_ACCESS: u64 = 512;
/// A record that has only one or two accesses by the time that so many later ones have begun is part of no loop.
const STRAY_AFTER: usize = 256;

/// The parts of an access that change at a steady rate in a regular loop: address, epoch, step and tile.
type Counters = [u64; 4];

/// `count` accesses of one shape by one call on one pipe.
#[derive(Debug)]
pub(super) struct Record {
    first: Span,
    pub party: Party,
    epoch: u32,
    /// That of the address wraps round in a loop that counts down.
    strides: Counters,
    count: u64,
    /// How many of its accesses the index has.
    listed: u64,
    /// Part of it has left the index, so it takes no more accesses.
    is_closed: bool,
    /// The latest search that has found it.
    found_by: Cell<u64>,
}

/// Which accesses a record can take next.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Sequel {
    /// Those that keep to its strides.
    InStep,
    /// Also a second one, at the same address or a higher one.
    Upwards,
    /// Also a second one at a lower address.
    EitherWay,
}

fn counters(span: Span, epoch: u32, site: Site) -> Counters {
    [span.start, epoch.into(), site.step, site.tile.unwrap_or(0).into()]
}

impl Record {
    fn extend(&mut self, span: Span, epoch: u32, party: Party, sequel: Sequel) -> bool {
        let first = counters(self.first, self.epoch, self.party.site);
        let next = counters(span, epoch, party.site);
        let mut strides = self.strides;
        if self.count == 1 {
            if sequel == Sequel::InStep {
                return false;
            }
            strides = core::array::from_fn(|n| next[n].saturating_sub(first[n]));
            if sequel == Sequel::EitherWay {
                strides[0] = next[0].wrapping_sub(first[0]);
            }
        }
        let site = party.site;
        let own = self.party.site;
        let continues = (0..4).all(|n| first[n].wrapping_add(self.count.wrapping_mul(strides[n])) == next[n])
            && !self.is_closed
            && span == Span { start: span.start, ..self.first }
            && (site.instance, site.call, site.line, party.pipe)
                == (own.instance, own.call, own.line, self.party.pipe);
        if continues {
            self.strides = strides;
            self.count += 1;
        }
        continues
    }

    fn span(&self, n: u64) -> Span {
        Span { start: self.first.start.wrapping_add(n.wrapping_mul(self.strides[0])), ..self.first }
    }

    fn nth(&self, n: u64) -> (Span, Stamp, Party) {
        let [_, epoch, step, tile] = self.strides.map(|stride| n.wrapping_mul(stride));
        let Party { site, pipe, .. } = self.party;
        let site = Site { step: site.step + step, tile: site.tile.map(|first| first + tile as u32), ..site };
        let stamp = Stamp { role: site.instance.role, pipe, epoch: self.epoch + epoch as u32 };
        (self.span(n), stamp, Party { site, ..self.party })
    }

    /// The accesses whose first and last bytes enclose part of `bytes`, the latest first.
    pub fn near(&self, bytes: &Range<u64>) -> impl Iterator<Item = (Span, Stamp, Party)> + use<'_> {
        let stride = self.strides[0].cast_signed();
        let lowest = self.span(if stride < 0 { self.count - 1 } else { 0 });
        let len = lowest.end() - lowest.start;
        let hulls = Span { start: lowest.start, len, pitch: stride.unsigned_abs(), rows: self.count };
        let rows = hulls.rows_in(bytes);
        let numbers = if stride < 0 { self.count - rows.end..self.count - rows.start } else { rows };
        numbers.rev().map(|n| self.nth(n))
    }
}

/// The accesses of one kind to one tensor.
#[derive(Debug, Default)]
pub(super) struct Log {
    records: Vec<Record>,
    /// For each physical core, its two latest records: a loop often makes two accesses to a tensor in turn.
    open: Vec<[usize; 2]>,
    /// Record numbers by address. It is built at the first search.
    buckets: Vec<Vec<u32>>,
    wide: Vec<u32>,
    searches: u64,
}

impl Log {
    pub fn len(&self) -> usize {
        self.records.len()
    }

    pub fn is_empty(&self) -> bool {
        self.records.is_empty()
    }

    pub fn spans(&self) -> impl Iterator<Item = Span> {
        self.records.iter().flat_map(|record| (0..record.count).map(|n| record.span(n)))
    }

    /// Records an access by the physical core `slot` to a tensor of `size` bytes.
    pub fn record(&mut self, slot: usize, span: Span, epoch: u32, party: Party, size: u64) {
        if self.open.len() <= slot {
            self.open.resize(slot + 1, [usize::MAX; 2]);
        }
        let [latest, before] = self.open[slot];
        let tries = [
            (latest, Sequel::InStep),
            (before, Sequel::Upwards),
            (latest, Sequel::Upwards),
            (before, Sequel::EitherWay),
        ];
        let extended = tries.into_iter().find(|(number, sequel)| {
            self.records.get_mut(*number).is_some_and(|record| record.extend(span, epoch, party, *sequel))
        });
        let number = extended.map_or(self.records.len(), |(number, _)| number);
        if extended.is_none() {
            self.records.push(Record {
                first: span,
                party,
                epoch,
                strides: [0; 4],
                count: 1,
                listed: 0,
                is_closed: false,
                found_by: Cell::new(0),
            });
        }
        self.open[slot] = [number, if number == latest { before } else { latest }];
        if !self.buckets.is_empty() {
            self.list(number, size);
        }
    }

    /// Puts a record in the buckets of its new accesses, and in none of those between them.
    fn list(&mut self, number: usize, size: u64) {
        let record = &mut self.records[number];
        let buckets_of = |span: Span| buckets(span.start..span.end(), size);
        while record.listed < record.count {
            let wanted = buckets_of(record.span(record.listed));
            if wanted.end - wanted.start > MOST_BUCKETS_PER_ACCESS {
                record.listed = u64::MAX;
                return self.wide.push(number as u32);
            }
            let had = record.listed.checked_sub(1).map_or(0..0, |before| buckets_of(record.span(before)));
            for bucket in
                (wanted.start..wanted.end.min(had.start)).chain(wanted.start.max(had.end)..wanted.end)
            {
                self.buckets[bucket as usize].push(number as u32);
            }
            record.listed += 1;
        }
    }

    /// The records that may touch `hull`, each once.
    pub fn search(&mut self, hull: Range<u64>, size: u64) -> impl Iterator<Item = &Record> {
        if self.buckets.is_empty() && !self.records.is_empty() {
            self.buckets.resize(BUCKETS as usize, Vec::new());
            (0..self.records.len()).for_each(|number| self.list(number, size));
        }
        self.searches += 1;
        let log = &*self;
        let wanted = if self.records.is_empty() { 0..0 } else { buckets(hull, size) };
        let numbers = wanted.flat_map(|bucket| &log.buckets[bucket as usize]).chain(&log.wide);
        let records = numbers.map(|number| &log.records[*number as usize]);
        records.filter(|record| record.found_by.replace(log.searches) != log.searches)
    }

    /// Takes out of the index the stray accesses that a write of `bytes` covers and comes after. Whatever would race
    /// with them races with that write, and scattered writes to a few places would pile them up.
    pub fn forget_beneath(&mut self, bytes: &Range<u64>, size: u64, follows: &dyn Fn(u32, Stamp) -> bool) {
        if self.buckets.is_empty() {
            return;
        }
        let old = self.records.len().saturating_sub(STRAY_AFTER);
        let width = bucket_width(size);
        for bucket in buckets(bytes.clone(), size) {
            self.buckets[bucket as usize].retain(|number| {
                let record = &mut self.records[*number as usize];
                let gives_way = (*number as usize) < old
                    && record.count <= 2
                    && record.near(&(bucket * width..(bucket + 1) * width)).all(|(span, stamp, party)| {
                        let is_covered = bytes.start <= span.start && span.end() <= bytes.end;
                        is_covered && follows(party.site.instance.block, stamp)
                    });
                record.is_closed |= gives_way;
                !gives_way
            });
        }
    }
}

/// A power of two.
fn bucket_width(size: u64) -> u64 {
    size.div_ceil(BUCKETS).next_power_of_two()
}

fn buckets(bytes: Range<u64>, size: u64) -> Range<u64> {
    let shift = bucket_width(size).trailing_zeros();
    (bytes.start >> shift).min(BUCKETS - 1)..bytes.end.div_ceil(1 << shift).min(BUCKETS)
}
