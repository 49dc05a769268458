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
    hull: Range<u64>,
    stamp: Stamp,
    party: Party,
}

/// The accesses to one UB that a later one could still race with.
#[derive(Debug, Default)]
pub(crate) struct UbHistory(Vec<Access>);

impl UbHistory {
    /// The earlier accesses that conflict with this one and are not ordered before it.
    fn unordered(
        &self,
        order: &Order,
        span: Span,
        party: Party,
    ) -> impl Iterator<Item = (&Access, Range<u64>)> {
        let hull = span.start..span.end();
        self.0.iter().filter_map(move |earlier| {
            let may_race = earlier.hull.start < hull.end
                && hull.start < earlier.hull.end
                && party.kind.conflicts_with(earlier.party.kind)
                && !order.follows(party.pipe, earlier.stamp);
            Some((earlier, may_race.then(|| earlier.span.first_overlap(&span))??))
        })
    }

    /// Whatever would race with an access that the new one covers would race with the new one too, so the old one
    /// is dropped. That keeps the history as small as the kernel's set of buffers.
    fn record(&mut self, span: Span, buffer_start: u64, stamp: Stamp, party: Party) {
        let (hull, is_solid) = (span.start..span.end(), span.is_contiguous());
        self.0.retain(|earlier| {
            let is_covered = if is_solid {
                hull.start <= earlier.hull.start && earlier.hull.end <= hull.end
            } else {
                earlier.span == span
            };
            let is_same_reader = earlier.party.kind == AccessKind::Read
                && (earlier.stamp.role, earlier.stamp.pipe) == (stamp.role, stamp.pipe);
            !(is_covered && (party.kind == AccessKind::Write || is_same_reader))
        });
        match self.0.last_mut() {
            // A loop over the slices of one tile makes one record, under the loop's first call.
            Some(last)
                if last.hull.end == hull.start
                    && last.hull.start >= buffer_start
                    && (last.stamp, last.party.kind) == (stamp, party.kind)
                    && Site { step: party.site.step, ..last.party.site } == party.site
                    && is_solid
                    && last.span.is_contiguous() =>
            {
                last.hull.end = hull.end;
                last.span = Span::run(last.hull.start, hull.end - last.hull.start);
            }
            _ => self.0.push(Access { span, hull, stamp, party }),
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
        if party.pipe == Pipe::S {
            return self.order_scalar_access(slot, span, party);
        }
        self.work += self.cores[owner].ub_history.0.len() as u64;
        let order = &self.cores[slot].order;
        let stamp = order.stamp(party.pipe);
        let race =
            self.cores[owner].ub_history.unordered(order, span, party).next().map(|(earlier, bytes)| Race {
                tensor: self.tensor_name(operand),
                memory: Some(Memory::Ub),
                bytes: bytes.start.saturating_sub(bounds.start)..bytes.end.saturating_sub(bounds.start),
                element_size: None,
                parties: [earlier.party, party],
                written_twice: 0,
            });
        if let Some(race) = race {
            self.report(slot, party.site.call, Fault::PipeRace(race.into()));
        }
        self.cores[owner].ub_history.record(span, bounds.start, stamp, party);
    }

    /// The compiler makes `GetValue` and `SetValue` wait for the instructions that they depend on.
    fn order_scalar_access(&mut self, slot: usize, span: Span, party: Party) {
        let core = &mut self.cores[slot];
        let mut awaited = [false; Pipe::ALL.len()];
        core.ub_history
            .unordered(&core.order, span, party)
            .for_each(|(earlier, _)| awaited[earlier.stamp.pipe as usize] = true);
        for pipe in Pipe::ALL.into_iter().filter(|pipe| awaited[*pipe as usize]) {
            self.pass_signal(slot, pipe, Pipe::S);
        }
    }
}
