//! The shortest path of all, for the accesses to UB in an interpreter's inner loop.
//!
//! A *lane* is a permit as one place in the source uses it, found by the interpreter's own pointer. An access in a lane
//! moves its bytes and adds up its cycles. All else waits until the lanes are settled, which has to come before any other
//! use of the machine.

use super::scalar_runs::{WORK_PER_ACCESS, read_bits, write_bits};
use super::{ElementAccess, Machine};
use crate::chip::Memory;
use crate::clock::Direction;
use crate::fault::AccessKind;
use crate::opcode::Call;
use crate::site::Line;

const MOST_LANES: usize = 8;

/// An access, as an interpreter knows it before it has worked out the address.
#[derive(Clone, Copy, Debug)]
pub struct Pointed {
    /// Within one tensor it goes up with the address, and it tells apart all else of an access but its size.
    pub pointer: u64,
    /// It tells apart the lines of source, in 56 bits.
    pub place: u64,
    pub size: u8,
}

impl Pointed {
    #[inline(always)]
    fn key(self, kind: AccessKind) -> u64 {
        self.place << 8 | u64::from(self.size) << 1 | u64::from(kind == AccessKind::Read)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Lane {
    key: u64,
    /// The first pointer at which an access may start, how many there are, and the address of the first.
    first: u64,
    starts: u64,
    offset: u64,
    is_all_written: bool,
    call: Call,
    line: Option<Line>,
    /// Not yet spent.
    cycles: f64,
}

/// What one core may still do in its lanes, and what it has done there.
#[derive(Debug, Default)]
pub(crate) struct Lanes {
    accesses_allowed: u64,
    accesses_left: u64,
    cycles_left: f64,
}

impl Machine {
    /// Finds the lane of an access, and gives its number and the address.
    #[inline(always)]
    fn find_lane(&self, lanes: &Lanes, access: Pointed, kind: AccessKind) -> Option<(usize, u64)> {
        let key = access.key(kind);
        let is_its = |lane: &Lane| lane.key == key && access.pointer.wrapping_sub(lane.first) < lane.starts;
        let number = self.permits.lanes.iter().position(is_its)?;
        let lane = &self.permits.lanes[number];
        let offset = lane.offset + access.pointer.wrapping_sub(lane.first);
        let may_go_on = lanes.accesses_left > 0 && lanes.cycles_left > 0.0;
        (may_go_on && offset & (u64::from(access.size) - 1) == 0).then_some((number, offset))
    }

    #[inline(always)]
    fn count_in_lane(&mut self, lanes: &mut Lanes, number: usize, cycles: f64) {
        self.permits.lanes[number].cycles += cycles;
        lanes.cycles_left -= cycles;
        lanes.accesses_left -= 1;
    }

    /// As [`Self::load_by_permit`].
    #[inline(always)]
    pub fn load_in_lane(
        &mut self,
        slot: usize,
        lanes: &mut Lanes,
        access: Pointed,
        has_jumped: bool,
    ) -> Option<Option<u64>> {
        let (number, offset) = self.find_lane(lanes, access, AccessKind::Read)?;
        let size = access.size.into();
        let ub = self.local(slot, Memory::Ub);
        if !self.permits.lanes[number].is_all_written && !ub.unwritten.has_element(offset, size) {
            return None;
        }
        let bits = if self.has_values { Some(read_bits(&ub.bytes, offset, size)) } else { None };
        if has_jumped {
            self.clock.note_jump(slot);
        }
        let cycles = self.clock.ub_access(slot, Direction::Load);
        self.count_in_lane(lanes, number, cycles);
        Some(bits)
    }

    /// As [`Self::store_by_permit`].
    #[inline(always)]
    pub fn store_in_lane(
        &mut self,
        slot: usize,
        lanes: &mut Lanes,
        access: Pointed,
        bits: Option<u64>,
    ) -> Option<()> {
        let (number, offset) = self.find_lane(lanes, access, AccessKind::Write)?;
        let size = access.size.into();
        let core = &mut self.cores[slot];
        core.pointer_stores.is_empty().then_some(())?;
        let ub = &mut core.memories[Memory::Ub as usize];
        if self.has_values {
            write_bits(&mut ub.bytes, offset, size, bits?);
        }
        if !self.permits.lanes[number].is_all_written {
            ub.unwritten.note_element(offset, size);
        }
        let cycles = self.clock.ub_access(slot, Direction::Store);
        self.count_in_lane(lanes, number, cycles);
        Some(())
    }

    /// Enters in the machine's books what has been done in the lanes.
    #[inline]
    pub fn settle_lanes(&mut self, slot: usize, lanes: &mut Lanes) {
        let made = lanes.accesses_allowed - lanes.accesses_left;
        *lanes = Lanes::default();
        if made == 0 {
            return;
        }
        for number in 0..self.permits.lanes.len() {
            let Lane { call, line, cycles, .. } = self.permits.lanes[number];
            if cycles > 0.0 {
                self.permits.lanes[number].cycles = 0.0;
                self.spend_on(slot, call, line, cycles);
            }
        }
        self.count_accesses(slot, made);
    }

    /// Follows an `access` that has been made by permit with the lanes settled: gives it a lane if it can have one, and
    /// allows as much in the lanes as leaves the turn and the run within their limits.
    #[inline]
    pub fn reopen_lanes(
        &mut self,
        slot: usize,
        access: ElementAccess,
        kind: AccessKind,
        pointed: Pointed,
    ) -> Lanes {
        // A pointer's stores are each recorded, and so is every access of a timeline.
        let is_recorded = access.call == Call::Dereference && kind == AccessKind::Write;
        if !is_recorded
            && let Some(window) = self.window_in_ub(access, kind)
            && self.clock.recorder.is_none()
        {
            let lane = Lane {
                key: pointed.key(kind),
                first: pointed.pointer.wrapping_sub(window.offset - window.starts.start),
                starts: window.starts.end - window.starts.start,
                offset: window.starts.start,
                is_all_written: window.is_all_written,
                call: access.call,
                line: self.cores[slot].line,
                cycles: 0.0,
            };
            let lanes = &mut self.permits.lanes;
            if lanes.len() == MOST_LANES {
                lanes.pop();
            }
            lanes.insert(0, lane);
        }
        if self.permits.lanes.is_empty() {
            return Lanes::default();
        }
        let core = &self.cores[slot];
        let accesses = (self.pause_at_work.saturating_sub(self.work) / WORK_PER_ACCESS)
            .min(self.most_instructions.saturating_sub(self.instructions));
        let cycles = core.end_of_turn(self.horizon).saturating_sub(core.clock + 1);
        Lanes { accesses_allowed: accesses, accesses_left: accesses, cycles_left: cycles as f64 }
    }
}
