//! The scalar unit's data cache, which lies between `GetValue` and `SetValue` on GM and the memory that copies and
//! other cores see (Huawei's pages on `DataCacheCleanAndInvalid` and on scalar reads and writes).
//!
//! It holds no bytes: values go straight to GM, as they do in a race. It only knows which elements a core has stored and
//! not written back, and which have changed in GM since the core loaded their line. A chip also evicts lines, but a
//! kernel cannot count on that, so here they stay until they are cleaned.

use alloc::vec::Vec;
use core::ops::Range;

use super::{GmAccess, Stamp};
use crate::fault::{AccessKind, CacheHazard, Party};
use crate::ranges::{ElementSet, Span};
use crate::site::Instance;

/// A store dirties a whole line, and the whole line is written back.
pub(crate) const CACHE_LINE: u64 = 64;
/// A core that has loaded more lines of one tensor than this, 16 KiB, may well have evicted any one of them.
const SURELY_KEPT_LINES: u64 = 256;
/// A core remembers so many of its late cleanings.
const MOST_LATE_CLEANINGS: usize = 8;

/// Some elements, and the latest access that has added to them.
#[derive(Clone, Debug, Default)]
struct Marked {
    elements: ElementSet,
    by: Option<Party>,
}

impl Marked {
    #[inline]
    fn add(&mut self, elements: Range<u64>, by: Party) {
        self.elements.insert_short(elements);
        self.by = Some(by);
    }

    /// The first of them among `runs`.
    fn meets(&self, mut runs: impl Iterator<Item = Range<u64>>) -> Option<(Party, Range<u64>)> {
        let by = self.by?;
        runs.find_map(|run| self.elements.runs_in(run).next()).map(|elements| (by, elements))
    }
}

/// What one core's cache holds of one allocation.
#[derive(Debug)]
struct Lines {
    instance: Instance,
    /// By the lines' numbers.
    loaded: ElementSet,
    dirty: Marked,
    stale: Marked,
}

impl Lines {
    /// Notes that `write` has changed GM behind the cache's back.
    fn outdate(&mut self, write: &GmAccess) {
        for run in write.span.runs() {
            for lines in self.loaded.runs_in(lines_of(&run)) {
                let bytes = run.start.max(lines.start * CACHE_LINE)..run.end.min(lines.end * CACHE_LINE);
                self.stale.add(write.elements_of(bytes), write.party);
            }
        }
    }
}

fn lines_of(bytes: &Range<u64>) -> Range<u64> {
    bytes.start / CACHE_LINE..bytes.end.div_ceil(CACHE_LINE)
}

/// An access that the cache gets in the way of.
#[derive(Debug)]
pub(crate) struct CacheConflict {
    pub hazard: CacheHazard,
    pub earlier: Party,
    pub elements: Range<u64>,
    /// No eviction is likely to have hidden it.
    pub is_lasting: bool,
}

/// What one core had not written back when it signalled to others.
#[derive(Debug, Default)]
struct Unflushed {
    /// At its latest signal. A later cleaning races with the others' accesses.
    latest: Marked,
    is_cleaned_since: bool,
    /// At earlier ones, each with the next signal, which is the first to come after a cleaning.
    cleaned_late: Vec<(Marked, Stamp)>,
}

/// What all cores' caches hold of one allocation, in one launch.
#[derive(Debug, Default)]
pub(crate) struct DataCaches {
    /// By slot.
    cores: Vec<Option<Lines>>,
    /// By slot.
    unflushed: Vec<Unflushed>,
    /// The lines that some core has loaded, and those that have been loaded more than once.
    loaded: ElementSet,
    reloaded: ElementSet,
}

impl DataCaches {
    /// Whether no scalar unit has touched the allocation.
    pub fn is_empty(&self) -> bool {
        self.cores.is_empty()
    }

    /// Whether the core `slot` has the line at `offset` in its cache.
    pub fn holds(&self, slot: usize, offset: u64) -> bool {
        self.cores
            .get(slot)
            .and_then(Option::as_ref)
            .is_some_and(|own| own.loaded.contains(offset / CACHE_LINE))
    }

    /// Follows a load or a store of the `bytes` through the cache of the core `slot`. If it fills a line, that may come
    /// before the `unordered` writes.
    pub fn use_line(
        &mut self,
        slot: usize,
        access: &GmAccess,
        bytes: Range<u64>,
        unordered: &[GmAccess],
        follows: &dyn Fn(u32, Stamp) -> bool,
    ) -> Option<CacheConflict> {
        let party = access.party;
        if party.kind == AccessKind::Write && self.may_be_shared(slot, &bytes) {
            let others =
                self.cores.iter_mut().flatten().filter(|lines| lines.instance != party.site.instance);
            others.for_each(|lines| lines.outdate(access));
        }
        let own = self.fill(slot, party.site.instance, &bytes, unordered);
        if party.kind == AccessKind::Write {
            // What the store replaces is not stale any more. The rest of its line will be written back with it.
            own.stale.elements.remove(access.elements_of(bytes.clone()));
            own.dirty.add(access.elements_of(bytes), party);
        }
        let stale = own.stale.meets(access.elements()).map(|(earlier, elements)| CacheConflict {
            hazard: CacheHazard::Stale,
            earlier,
            elements,
            is_lasting: own.loaded.len() <= SURELY_KEPT_LINES,
        });
        stale.or_else(|| self.left_by_another_core(access, follows))
    }

    /// Loads the line of an access that takes in all of it, unless that could meet a hazard or make another core's line
    /// stale. Stores to it then need only [`Self::mark_dirty`].
    pub fn use_quiet_line(
        &mut self,
        slot: usize,
        line: &GmAccess,
        follows: &dyn Fn(u32, Stamp) -> bool,
    ) -> bool {
        let instance = line.party.site.instance;
        let bytes = line.span.row(0);
        let own = self.cores.get(slot).and_then(Option::as_ref);
        let is_stale = own.is_some_and(|own| own.stale.meets(line.elements()).is_some());
        let is_held_by_another =
            |lines: &Lines| lines.instance != instance && lines.loaded.contains(bytes.start / CACHE_LINE);
        let outdates = line.party.kind == AccessKind::Write
            && self.may_be_shared(slot, &bytes)
            && self.cores.iter().flatten().any(is_held_by_another);
        let is_quiet = !is_stale && !outdates && self.left_by_another_core(line, follows).is_none();
        if is_quiet {
            self.fill(slot, instance, &bytes, &[]);
        }
        is_quiet
    }

    #[inline]
    pub fn mark_dirty(&mut self, slot: usize, elements: Range<u64>, by: Party) {
        if let Some(Some(own)) = self.cores.get_mut(slot) {
            own.dirty.add(elements, by);
        }
    }

    /// Whether another core than `slot` may hold a line of `bytes`.
    fn may_be_shared(&self, slot: usize, bytes: &Range<u64>) -> bool {
        let elsewhere = if self.holds(slot, bytes.start) { &self.reloaded } else { &self.loaded };
        elsewhere.meets(lines_of(bytes))
    }

    /// Brings the lines of `bytes` into the cache of the core `slot`, perhaps before the `unordered` writes.
    fn fill(
        &mut self,
        slot: usize,
        instance: Instance,
        bytes: &Range<u64>,
        unordered: &[GmAccess],
    ) -> &mut Lines {
        if self.cores.len() <= slot {
            self.cores.resize_with(slot + 1, || None);
        }
        self.cores[slot].take_if(|lines| lines.instance != instance);
        let own = self.cores[slot].get_or_insert_with(|| Lines {
            instance,
            loaded: ElementSet::default(),
            dirty: Marked::default(),
            stale: Marked::default(),
        });
        if !lines_of(bytes).all(|line| own.loaded.contains(line)) {
            own.loaded.insert_short(lines_of(bytes));
            self.loaded.insert_noting(lines_of(bytes), |lines| self.reloaded.insert(lines));
            unordered.iter().for_each(|write| own.outdate(write));
        }
        own
    }

    /// Follows an access that goes past the caches, such as a copy. `group` are the slots of its block.
    pub fn bypass(
        &mut self,
        group: Range<usize>,
        access: &GmAccess,
        follows: &dyn Fn(u32, Stamp) -> bool,
    ) -> Option<CacheConflict> {
        let mut conflict = self.left_by_another_core(access, follows);
        let hull = access.span.start..access.span.end();
        if access.party.kind != AccessKind::Read && self.loaded.meets(lines_of(&hull)) {
            self.cores.iter_mut().flatten().for_each(|lines| lines.outdate(access));
        }
        let block = access.party.site.instance.block;
        let of_block = self.cores.iter_mut().take(group.end).skip(group.start).flatten();
        for lines in of_block.filter(|lines| lines.instance.block == block) {
            let dirty = if access.party.kind == AccessKind::Read {
                lines.dirty.meets(access.elements())
            } else {
                // Writing the line back will undo the access, whichever of its bytes are dirty.
                let whole_lines = access.span.runs().map(|run| lines_of(&run));
                lines.dirty.meets(
                    whole_lines.map(|it| access.elements_of(it.start * CACHE_LINE..it.end * CACHE_LINE)),
                )
            };
            conflict = conflict.or(dirty.map(unflushed));
        }
        conflict
    }

    /// `follows` says whether `access` comes after an access in some block.
    fn left_by_another_core(
        &self,
        access: &GmAccess,
        follows: &dyn Fn(u32, Stamp) -> bool,
    ) -> Option<CacheConflict> {
        let block_of_another = |dirty: &Marked| {
            dirty
                .by
                .map(|by| by.site.instance)
                .filter(|by| *by != access.party.site.instance)
                .map(|by| by.block)
        };
        let mut left = self.unflushed.iter().flat_map(|core| {
            let late = core.cleaned_late.iter().filter(|(dirty, next_signal)| {
                block_of_another(dirty).is_some_and(|block| !follows(block, *next_signal))
            });
            let latest = Some(&core.latest).filter(|dirty| block_of_another(dirty).is_some());
            latest.into_iter().chain(late.map(|(dirty, _)| dirty))
        });
        left.find_map(|dirty| dirty.meets(access.elements())).map(unflushed)
    }

    fn note_cleaning(&mut self, slot: usize) {
        if let Some(unflushed) = self.unflushed.get_mut(slot) {
            unflushed.is_cleaned_since = true;
        }
    }

    /// `DataCacheCleanAndInvalid` of the line at `offset`. `shift` is the base-2 logarithm of an element's bytes.
    pub fn clean_line(&mut self, slot: usize, offset: u64, shift: u32) {
        self.note_cleaning(slot);
        if let Some(Some(own)) = self.cores.get_mut(slot) {
            let line = offset / CACHE_LINE;
            let elements = (line * CACHE_LINE) >> shift..((line + 1) * CACHE_LINE) >> shift;
            own.loaded.remove(line..line + 1);
            own.dirty.elements.remove(elements.clone());
            own.stale.elements.remove(elements);
        }
    }

    /// `DataCacheCleanAndInvalid` of the entire cache.
    pub fn clean_all(&mut self, slot: usize) {
        self.note_cleaning(slot);
        self.cores.get_mut(slot).and_then(Option::take);
    }

    /// The core `slot` gives a `signal` to others, which neither writes a line back nor reloads it.
    pub fn hand_over(&mut self, slot: usize, signal: Stamp) {
        let Some(own) = self.cores.get(slot) else { return };
        self.unflushed.resize_with(self.cores.len(), Unflushed::default);
        let unflushed = &mut self.unflushed[slot];
        let dirty = own.as_ref().map(|own| own.dirty.clone()).unwrap_or_default();
        let before = core::mem::replace(&mut unflushed.latest, dirty);
        if core::mem::take(&mut unflushed.is_cleaned_since) && !before.elements.is_empty() {
            if unflushed.cleaned_late.len() == MOST_LATE_CLEANINGS {
                unflushed.cleaned_late.remove(0);
            }
            unflushed.cleaned_late.push((before, signal));
        }
    }
}

fn unflushed((earlier, elements): (Party, Range<u64>)) -> CacheConflict {
    CacheConflict { hazard: CacheHazard::Unflushed, earlier, elements, is_lasting: true }
}

/// The lines that the bytes of `span` lie in, as one run.
pub(super) fn whole_lines(span: Span) -> Span {
    let lines = lines_of(&(span.start..span.end()));
    Span::run(lines.start * CACHE_LINE, (lines.end - lines.start) * CACHE_LINE)
}
