//! Races in GM: between the pipes of a core, and between cores.
//!
//! A barrier among all cores empties the history, and so does the end of a launch. It is searched only when an access
//! touches elements that a conflicting one has touched, or scalar code is at work in a tensor that is written. A kernel
//! that copies its inputs in and its outputs out once never searches.

use alloc::vec::Vec;
use core::ops::Range;

use super::data_cache::whole_lines;
use super::gm_log::Log;
use super::{CACHE_LINE, Order, PipeSet, Stamp, Visits};
use crate::chip::Pipe;
use crate::dtype::DType;
use crate::fault::{AccessKind, Party};
use crate::opcode::Call;
use crate::ranges::{ElementSet, Span};

/// The most records of one kind, and the most visits, for one tensor between two barriers. There is no limit for a tensor
/// that is only read.
pub const MAX_GM_RECORDS: usize = 1 << 20;
/// A write that has had to look at more than this makes room.
const CROWDED: u64 = 64;

type SearchVisits =
    fn(&Visits, Span, Party, &dyn Fn(u32, Stamp) -> bool, &mut u64) -> Option<(Party, Range<u64>)>;

/// The accesses to one allocation since the last barrier among all cores.
#[derive(Debug, Default)]
pub(crate) struct GmHistory {
    /// By [`AccessKind`].
    logs: [Log; 3],
    pub visits: Visits,
    /// Set by the first visit, so that a program whose kernels make none leaves the search out.
    search_visits: Option<SearchVisits>,
    /// The elements that the log's reads have touched. It is kept only once the tensor has been written too.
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

    /// Whether the history keeps it among its [`Visits`]: a load of an aligned element through the data cache, or a store
    /// to one line of it.
    pub fn is_visit(&self) -> bool {
        let Span { start, len, .. } = self.span;
        self.party.is_cached()
            && self.party.site.call != Call::CopyTiling
            && len <= CACHE_LINE
            && len.is_power_of_two()
            && start.is_multiple_of(len)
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
        if !access.is_visit() {
            access.elements().for_each(|run| read.insert(run));
        }
        self.has_cache_lines || access.elements().any(|run| written.meets(run))
    }

    /// Says whether a write needs a search, even if it lands on nothing that was written before.
    pub fn note_write(&mut self, access: &GmAccess) -> bool {
        self.has_cache_lines |= access.dirties_a_line();
        let reads = &self.logs[AccessKind::Read as usize];
        let read = self.read.get_or_insert_with(|| {
            let mut read = ElementSet::default();
            reads
                .spans()
                .flat_map(|span| span.element_runs(access.shift, access.size))
                .for_each(|run| read.insert(run));
            read
        });
        self.has_cache_lines
            || self.search_visits.is_some()
            || (!read.is_empty() && access.elements().any(|run| read.meets(run)))
    }

    /// Records an access by the physical core `slot`. Returns whether the history is still within its limit.
    pub fn record(&mut self, slot: usize, access: &GmAccess, epoch: u32) -> bool {
        let GmAccess { span, party, size, .. } = *access;
        let log = &mut self.logs[party.kind as usize];
        log.record(slot, span, epoch, party, size);
        if log.len() > MAX_GM_RECORDS && self.read.is_none() {
            *log = Log::default();
            self.has_dropped_reads = true;
        }
        log.len() <= MAX_GM_RECORDS && self.can_judge(party.kind)
    }

    /// The same for an access that [`GmAccess::is_visit`], by the core whose `order` this is.
    pub fn record_visit(&mut self, access: &GmAccess, order: &Order) -> bool {
        self.search_visits = Some(Visits::race_with);
        self.visits.record(access.span.row(0), access.party, order);
        if self.visits.len() > MAX_GM_RECORDS && self.read.is_none() {
            self.visits = Visits::default();
            self.has_dropped_reads = true;
        }
        self.visits.len() <= MAX_GM_RECORDS && self.can_judge(access.party.kind)
    }

    fn can_judge(&self, kind: AccessKind) -> bool {
        kind == AccessKind::Read || !self.has_dropped_reads
    }

    /// Whether scalar accesses like `line`, which takes in a whole cache line, race with nothing anywhere in it, and need
    /// no more than a mark in their visit. Adds to `work`.
    pub fn is_line_quiet(
        &mut self,
        line: &GmAccess,
        follows: &dyn Fn(u32, Stamp) -> bool,
        work: &mut u64,
    ) -> bool {
        let kind = line.party.kind;
        if self.visits.keeps_accesses_singly() || self.visits.len() >= MAX_GM_RECORDS || !self.can_judge(kind)
        {
            return false;
        }
        if kind == AccessKind::Write {
            self.note_write(line);
        } else if self.read.is_none() {
            return true;
        }
        let found = self.search(line, follows);
        *work += found.visited;
        found.within_core.is_none() && found.between_cores.is_none()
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
                let near = record.near(&line);
                let unordered =
                    near.take_while(|(_, stamp, party)| !follows(party.site.instance.block, *stamp));
                writes.extend(unordered.map(|(span, _, party)| GmAccess { span, party, ..*access }));
            }
        }
        let load = Party { kind: AccessKind::Read, ..access.party };
        let store = self.visits.race_with(whole_lines(access.span), load, follows, &mut 0);
        writes.extend(store.map(|(party, _)| GmAccess { span: whole_lines(access.span), party, ..*access }));
        writes
    }

    /// Looks for what `access` races with. `follows` says whether it comes after an access in some block.
    pub fn search(&mut self, access: &GmAccess, follows: &dyn Fn(u32, Stamp) -> bool) -> Conflicts {
        let GmAccess { span, party, size, .. } = *access;
        let own = party.site.instance;
        let hull = span.start..span.end().min(size);
        let mut found = Conflicts::default();
        let logs = self
            .logs
            .iter_mut()
            .zip(AccessKind::ALL)
            .filter(|(log, kind)| !log.is_empty() && party.kind.conflicts_with(*kind));
        for record in logs.flat_map(|(log, _)| log.search(hull.clone(), size)) {
            // The latest accesses come first: once one is ordered, so are those before it.
            let candidates = record.near(&hull).inspect(|_| found.visited += 1);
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
        if found.visited > CROWDED && party.kind == AccessKind::Write && span.is_contiguous() {
            self.logs.iter_mut().for_each(|log| log.forget_beneath(&hull, size, follows));
        }
        if let Some(search) = self.search_visits.filter(|_| found.between_cores.is_none()) {
            let race = search(&self.visits, span, party, follows, &mut found.visited);
            found.between_cores = race
                .filter(|(_, bytes)| bytes.start < size)
                .map(|(earlier, bytes)| (earlier, bytes.start..bytes.end.min(size)));
        }
        found
    }
}
