//! Races in a local memory.
//!
//! Data effects apply in program order, so a racing kernel usually gives the right values here. The race is found
//! from the order that queues, flags and barriers guarantee, never from timing.

use alloc::vec::Vec;
use core::ops::Range;

use super::{Order, Stamp};
use crate::chip::Pipe;
use crate::fault::{AccessKind, Party};
use crate::ranges::Span;
use crate::site::Site;

#[derive(Debug)]
pub(crate) struct Access {
    pub span: Span,
    pub stamp: Stamp,
    pub party: Party,
}

impl Access {
    /// The bytes on which it races with `later`, an access by the core whose `order` this is.
    fn race_with(&self, later: &Self, order: &Order) -> Option<Range<u64>> {
        let may_race =
            later.party.kind.conflicts_with(self.party.kind) && !order.follows(later.party.pipe, self.stamp);
        may_race.then(|| self.span.first_overlap(&later.span))?
    }

    /// Whether everything that would race with it would race with `later` too, so that it can be forgotten. That
    /// keeps the history as small as the kernel's set of buffers.
    fn gives_way_to(&self, later: &Self) -> bool {
        let is_same_reader = self.party.kind == AccessKind::Read
            && (self.stamp.role, self.stamp.pipe) == (later.stamp.role, later.stamp.pipe);
        let is_within = later.span.start <= self.span.start && self.span.end() <= later.span.end();
        (later.party.kind == AccessKind::Write || is_same_reader)
            && is_within
            && (later.span.is_contiguous() || later.span == self.span)
    }

    /// Whether `next` is the following slice of a loop over one tile.
    fn is_continued_by(&self, next: &Self) -> bool {
        self.span.end() == next.span.start
            && (self.stamp, self.party.kind) == (next.stamp, next.party.kind)
            && Site { step: next.party.site.step, ..self.party.site } == next.party.site
            && self.span.is_contiguous()
            && next.span.is_contiguous()
    }
}

/// The accesses to one local memory that a later one could still race with.
#[derive(Debug, Default)]
pub(crate) struct LocalHistory {
    accesses: Vec<Access>,
    /// The first and last address of each, kept apart because every instruction scans them.
    hulls: Vec<Range<u32>>,
}

fn hull(span: Span) -> Range<u32> {
    span.start as u32..span.end() as u32
}

impl LocalHistory {
    /// How many accesses it holds, each of which the next one has to look at.
    pub fn len(&self) -> usize {
        self.hulls.len()
    }

    pub fn clear(&mut self) {
        self.accesses.clear();
        self.hulls.clear();
    }

    /// The accesses that `access` would race with, each with the first bytes that both touch.
    pub fn in_the_way(&self, access: &Access, order: &Order) -> impl Iterator<Item = (Party, Range<u64>)> {
        self.accesses.iter().filter_map(|earlier| Some((earlier.party, earlier.race_with(access, order)?)))
    }

    /// The spans of the accesses that `access` would race with.
    pub fn spans_in_the_way(&self, access: &Access, order: &Order) -> impl Iterator<Item = Span> {
        self.accesses.iter().filter(|earlier| earlier.race_with(access, order).is_some()).map(|it| it.span)
    }

    /// The part of `window` round `bytes` in which no scalar access of this `kind` has anything in its way.
    pub fn quiet_window(
        &self,
        mut window: Range<u64>,
        bytes: Range<u64>,
        kind: AccessKind,
        order: &Order,
    ) -> Option<Range<u64>> {
        for earlier in &self.accesses {
            let hull = earlier.span.start..earlier.span.end();
            let is_near = hull.start < window.end && window.start < hull.end;
            if !is_near || !kind.conflicts_with(earlier.party.kind) || order.follows(Pipe::S, earlier.stamp) {
                continue;
            }
            if hull.end <= bytes.start {
                window.start = hull.end;
            } else if hull.start >= bytes.end {
                window.end = hull.start;
            } else {
                return None;
            }
        }
        Some(window)
    }

    /// Records an access, and returns an earlier one that it races with.
    pub fn record(
        &mut self,
        mut access: Access,
        buffer_start: u64,
        order: &Order,
    ) -> Option<(Party, Range<u64>)> {
        let mut race = None;
        self.sweep(&access, |earlier| {
            race = race.take().or_else(|| Some((earlier.party, earlier.race_with(&access, order)?)));
        });
        // A loop over slices makes one record, under the loop's first call.
        if let Some(last) =
            self.accesses.pop_if(|last| last.is_continued_by(&access) && last.span.start >= buffer_start)
        {
            self.hulls.pop();
            access = Access { span: Span::run(last.span.start, access.span.end() - last.span.start), ..last };
            self.sweep(&access, |_| ());
        }
        self.hulls.push(hull(access.span));
        self.accesses.push(access);
        race
    }

    /// Shows `visit` the accesses near `later`, and forgets those that give way to it.
    #[inline]
    fn sweep(&mut self, later: &Access, mut visit: impl FnMut(&Access)) {
        let wanted = hull(later.span);
        let mut end = self.hulls.len();
        while let Some(found) =
            self.hulls[..end].iter().rposition(|hull| (hull.start < wanted.end) & (wanted.start < hull.end))
        {
            visit(&self.accesses[found]);
            if self.accesses[found].gives_way_to(later) {
                self.accesses.swap_remove(found);
                self.hulls.swap_remove(found);
            }
            end = found;
        }
    }
}
