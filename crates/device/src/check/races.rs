//! Races in UB, and the report of a race anywhere.
//!
//! Data effects apply in program order, so a racing kernel usually gives the right values here. The race is found
//! from the order that queues, flags and barriers guarantee, never from timing.

use alloc::vec::Vec;
use core::ops::Range;

use crate::fault::{Fault, Name, Site};
use crate::machine::{Machine, Operand, Order, Space, Stamp};
use crate::memory::Span;
use crate::{Memory, Pipe};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AccessKind {
    Read,
    Write,
    AtomicAdd,
}

impl AccessKind {
    pub(super) const ALL: [Self; 3] = [Self::Read, Self::Write, Self::AtomicAdd];

    pub(super) fn conflicts_with(self, other: Self) -> bool {
        self != other || self == Self::Write
    }
}

/// One of the two accesses of a race.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Party {
    pub site: Site,
    pub pipe: Pipe,
    pub kind: AccessKind,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Race {
    pub tensor: Name,
    /// `None` for GM.
    pub memory: Option<Memory>,
    /// The first stretch that both touch, in bytes from the tensor's start.
    pub bytes: Range<u64>,
    /// The size of the tensor's elements, where the device knows it.
    pub element_size: Option<u64>,
    /// In the order in which they were simulated; in GM between cores, the lower core first.
    pub parties: [Party; 2],
    /// How many of the tensor's elements were written again by a write that races with another core.
    pub written_twice: u64,
}

#[derive(Debug)]
struct Access {
    span: Span,
    stamp: Stamp,
    party: Party,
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

/// The accesses to one UB that a later one could still race with.
#[derive(Debug, Default)]
pub(crate) struct UbHistory {
    accesses: Vec<Access>,
    /// The first and last address of each, kept apart because every instruction scans them.
    hulls: Vec<Range<u32>>,
}

fn hull(span: Span) -> Range<u32> {
    span.start as u32..span.end() as u32
}

impl UbHistory {
    /// Records an access, and returns an earlier one that it races with.
    fn record(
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
        let (wanted, mut end) = (hull(later.span), self.hulls.len());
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

impl Machine {
    /// Checks one operand of an instruction that the core `slot` issues. The buffers in L1 and L0 belong to the
    /// Matmul object, which orders them itself.
    pub(crate) fn check_races(&mut self, slot: usize, operand: &Operand, party: Party) {
        let Space::Local { slot: owner, memory: Memory::Ub } = operand.space else { return };
        let (owner, span, bounds) = (usize::from(owner), operand.span, self.bounds(operand));
        // What lies past the tensor's end is clipped, and has a finding of its own.
        let span = if span.end() <= bounds.end { span } else { span.clipped(bounds.end) };
        if span.is_empty() {
            return;
        }
        let access = Access { span, stamp: self.cores[slot].order.stamp(party.pipe), party };
        if party.pipe == Pipe::S {
            return self.order_scalar_access(slot, &access);
        }
        let mut history = core::mem::take(&mut self.cores[owner].ub_history);
        self.work += history.hulls.len() as u64;
        let race = history.record(access, bounds.start, &self.cores[slot].order);
        self.cores[owner].ub_history = history;
        if let Some((earlier, bytes)) = race {
            let race = Race {
                tensor: self.tensor_name(operand),
                memory: Some(Memory::Ub),
                bytes: bytes.start.saturating_sub(bounds.start)..bytes.end.saturating_sub(bounds.start),
                element_size: None,
                parties: [earlier, party],
                written_twice: 0,
            };
            self.report(slot, party.site.call, Fault::PipeRace(race.into()));
        }
    }

    /// The compiler makes `GetValue` and `SetValue` wait for the instructions that they depend on.
    fn order_scalar_access(&mut self, slot: usize, access: &Access) {
        let (core, mut awaited) = (&self.cores[slot], [false; Pipe::ALL.len()]);
        for earlier in
            core.ub_history.accesses.iter().filter(|earlier| earlier.race_with(access, &core.order).is_some())
        {
            awaited[earlier.stamp.pipe as usize] = true;
        }
        for pipe in Pipe::ALL.into_iter().filter(|pipe| awaited[*pipe as usize]) {
            self.pass_signal(slot, pipe, Pipe::S);
        }
    }
}
