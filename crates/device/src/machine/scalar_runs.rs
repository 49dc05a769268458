//! The short path for runs of scalar loads and stores.
//!
//! The first access to a window checks all of that window, and gets a permit if nothing there can be a fault. An access
//! with a permit only keeps the records and takes its time. Any other goes through [`Machine::execute`], so all faults
//! are found and worded there. Both paths leave the same state behind.

use core::ops::Range;

use super::Machine;
use super::between::follows;
use super::permits::{Contents, Holder, Terms};
use super::polling::Replaced;
use crate::check::{Access, CACHE_LINE, GmAccess};
use crate::chip::{Memory, Pipe};
use crate::clock::Direction;
use crate::fault::{AccessKind, BufferState, Party};
use crate::memory::{Address, GmAddr, Operand};
use crate::opcode::Call;
use crate::ranges::Span;
use crate::site::Line;

pub(super) const WORK_PER_ACCESS: u64 = 16;
const WORK_PER_PERMIT: u64 = 48;
/// The largest window in UB. One in GM is a cache line.
const UB_REGION: u64 = 4096;
/// A [`Holder`] has room for the number of an allocation below this.
const MOST_ALLOCATIONS: u32 = 1 << 24;

/// A load or a store of one element, in UB or through the data cache.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ElementAccess {
    pub call: Call,
    pub address: Address,
    pub size: u64,
}

/// What the permit for an access to UB at `offset` allows.
pub(super) struct Window {
    pub offset: u64,
    pub starts: Range<u64>,
    pub is_all_written: bool,
}

impl ElementAccess {
    /// Whether it is one that a permit can be for.
    #[inline(always)]
    fn is_plain(self, offset: u64) -> bool {
        matches!(self.size, 1 | 2 | 4 | 8) && offset & (self.size - 1) == 0
    }

    #[inline(always)]
    fn holder_in_ub(self, kind: AccessKind, buffer: Option<u16>) -> Holder {
        let buffer = buffer.map_or(0, |buffer| u64::from(buffer) + 1);
        Holder(buffer << 8 | self.size << 4 | u64::from(kind == AccessKind::Read))
    }

    /// GM's history tells apart calls and lines of source too.
    #[inline(always)]
    fn holder_in_gm(self, kind: AccessKind, allocation: u32, line: Option<Line>) -> Holder {
        let call = match self.call {
            Call::Dereference => 1,
            Call::Subscript => 2,
            _ => 3,
        };
        let place = u64::from(allocation) << 32 | u64::from(line.map_or(0, Line::bits));
        Holder(place << 8 | self.size << 4 | call << 1 | u64::from(kind == AccessKind::Read))
    }

    /// The addresses at which it can begin, to stay within `window`.
    fn starts_in(self, window: &Range<u64>) -> Range<u64> {
        window.start..window.end + 1 - self.size
    }
}

#[inline(always)]
pub(super) fn read_bits(bytes: &[u8], offset: u64, size: u64) -> u64 {
    let bytes = &bytes[offset as usize..];
    match bytes.first_chunk() {
        Some(word) => u64::from_le_bytes(*word) & u64::MAX >> (64 - 8 * size),
        None => bytes[..size as usize].iter().rfold(0, |bits, byte| bits << 8 | u64::from(*byte)),
    }
}

#[inline(always)]
pub(super) fn write_bits(bytes: &mut [u8], offset: u64, size: u64, bits: u64) {
    let bytes = &mut bytes[offset as usize..];
    match size {
        4 => bytes[..4].copy_from_slice(&(bits as u32).to_le_bytes()),
        2 => bytes[..2].copy_from_slice(&(bits as u16).to_le_bytes()),
        8 => bytes[..8].copy_from_slice(&bits.to_le_bytes()),
        _ => bytes[0] = bits as u8,
    }
}

impl Machine {
    /// Makes a load of written bytes, and gives its bits if the run knows them. `None` leaves it to the long path.
    #[inline(always)]
    pub fn load_by_permit(&mut self, slot: usize, access: ElementAccess) -> Option<Option<u64>> {
        match access.address {
            Address::Local { memory: Memory::Ub, offset, buffer } => {
                let terms = self.permit_in_ub(slot, access, AccessKind::Read, offset, buffer)?;
                let ub = self.local(slot, Memory::Ub);
                if terms.contents != Contents::Written && !ub.unwritten.has_element(offset, access.size) {
                    return None;
                }
                let bits = terms.has_values.then(|| read_bits(&ub.bytes, offset, access.size));
                let cycles = self.clock.ub_access(slot, Direction::Load);
                self.end_access(slot, access.call, cycles);
                Some(bits)
            }
            Address::Gm { allocation, offset } => {
                self.load_from_gm(slot, access, GmAddr { allocation, offset })
            }
            Address::Local { .. } => None,
        }
    }

    /// Makes a store of a value that has been written, with its bits if the run knows them. `None` leaves it to the long path.
    #[inline(always)]
    pub fn store_by_permit(&mut self, slot: usize, access: ElementAccess, bits: Option<u64>) -> Option<()> {
        let bits = if self.has_values { bits? } else { 0 };
        match access.address {
            Address::Local { memory: Memory::Ub, offset, buffer } => {
                let terms = self.permit_in_ub(slot, access, AccessKind::Write, offset, buffer)?;
                let core = &mut self.cores[slot];
                if access.call == Call::Dereference {
                    let party =
                        Party { site: core.site(access.call), pipe: Pipe::S, kind: AccessKind::Write };
                    let span = Span::run(offset, access.size);
                    core.pointer_stores
                        .record(&Access { span, stamp: core.order.stamp(Pipe::S), party }, buffer);
                } else if !core.pointer_stores.is_empty() {
                    core.pointer_stores.forget(buffer);
                }
                let ub = &mut core.memories[Memory::Ub as usize];
                if terms.contents != Contents::Written {
                    ub.unwritten.note_element(offset, access.size);
                }
                if terms.has_values {
                    write_bits(&mut ub.bytes, offset, access.size, bits);
                }
                let cycles = self.clock.ub_access(slot, Direction::Store);
                self.end_access(slot, access.call, cycles);
                Some(())
            }
            Address::Gm { allocation, offset } => {
                self.store_to_gm(slot, access, GmAddr { allocation, offset }, bits)
            }
            Address::Local { .. } => None,
        }
    }

    fn load_from_gm(&mut self, slot: usize, access: ElementAccess, from: GmAddr) -> Option<Option<u64>> {
        let terms = self.permit_in_gm(slot, access, AccessKind::Read, from)?;
        let allocation = &mut self.gm[from.allocation as usize];
        allocation.history.visits.mark(terms.bits, from.offset);
        let written = &allocation.writes.written;
        let mut elements = allocation.elements_of(from.offset..from.offset + access.size);
        if terms.contents != Contents::Written && !elements.all(|element| written.contains(element)) {
            return None;
        }
        let bits = terms.has_values.then(|| read_bits(allocation.bytes_at(from.offset), 0, access.size));
        let core = &mut self.cores[slot];
        core.poller.count_load(core.summary.instructions);
        core.summary.gm_bytes_read += access.size;
        let cycles = self.clock.gm_access(slot, from.allocation, from.offset, Direction::Load);
        self.end_access(slot, access.call, cycles);
        Some(bits)
    }

    fn store_to_gm(&mut self, slot: usize, access: ElementAccess, to: GmAddr, bits: u64) -> Option<()> {
        let terms = self.permit_in_gm(slot, access, AccessKind::Write, to)?;
        let core = &mut self.cores[slot];
        let party = Party { site: core.site(access.call), pipe: Pipe::S, kind: AccessKind::Write };
        core.summary.gm_bytes_written += access.size;

        let allocation = &mut self.gm[to.allocation as usize];
        let elements = allocation.elements_of(to.offset..to.offset + access.size);
        allocation.history.visits.mark(terms.bits, to.offset);
        allocation.caches.mark_dirty(slot, elements.clone(), party);
        let was_written = allocation.writes.record_unraced_store(slot, party.site, elements);
        let mut replaced =
            Replaced { bits: None, was_written: was_written || terms.contents == Contents::Written };
        if terms.has_values {
            let bytes = allocation.bytes_at_mut(to.offset);
            replaced.bits = Some(read_bits(bytes, 0, access.size));
            write_bits(bytes, 0, access.size, bits);
        }
        self.note_store(slot, to, replaced);
        let cycles = self.clock.gm_access(slot, to.allocation, to.offset, Direction::Store);
        self.end_access(slot, access.call, cycles);
        Some(())
    }

    #[inline(always)]
    fn end_access(&mut self, slot: usize, call: Call, cycles: f64) {
        self.spend(slot, call, cycles);
        self.count_accesses(slot, 1);
    }

    #[inline(always)]
    pub(super) fn count_accesses(&mut self, slot: usize, count: u64) {
        let core = &mut self.cores[slot];
        core.steps += count;
        core.summary.instructions += count;
        self.instructions += count;
        self.work += count * WORK_PER_ACCESS;
        if self.instructions >= self.most_instructions {
            self.permits.revoke_all();
        }
    }

    #[inline(always)]
    pub(super) fn window_in_ub(&self, access: ElementAccess, kind: AccessKind) -> Option<Window> {
        let Address::Local { offset, buffer, .. } = access.address else { return None };
        let holder = access.holder_in_ub(kind, buffer);
        let terms = self.permits.find(holder, offset / UB_REGION, offset)?;
        let starts = self.permits.starts(holder, offset / UB_REGION);
        Some(Window { offset, starts, is_all_written: terms.contents == Contents::Written })
    }

    #[inline(always)]
    fn permit_in_ub(
        &mut self,
        slot: usize,
        access: ElementAccess,
        kind: AccessKind,
        offset: u64,
        buffer: Option<u16>,
    ) -> Option<Terms> {
        access.is_plain(offset).then_some(())?;
        match self.permits.find(access.holder_in_ub(kind, buffer), offset / UB_REGION, offset) {
            None => self.grant_in_ub(slot, access, kind, offset, buffer),
            found => found,
        }
    }

    #[inline(always)]
    fn permit_in_gm(
        &mut self,
        slot: usize,
        access: ElementAccess,
        kind: AccessKind,
        at: GmAddr,
    ) -> Option<Terms> {
        (access.is_plain(at.offset) && at.allocation < MOST_ALLOCATIONS).then_some(())?;
        let holder = access.holder_in_gm(kind, at.allocation, self.cores[slot].line);
        match self.permits.find(holder, at.offset / CACHE_LINE, at.offset) {
            None => self.grant_in_gm(slot, access, kind, at),
            found => found,
        }
    }

    /// Whether the checks that are the same for every instruction would pass.
    fn may_grant(&mut self, slot: usize) -> bool {
        self.work += WORK_PER_PERMIT;
        self.trace.is_none()
            && !self.faults.stopped
            && self.is_within_budget()
            && self.cores[slot].buffers.unchecked.is_none()
    }

    /// Grants a permit for the window round an access to UB in which none like it is a fault, or has to wait.
    #[inline(never)]
    fn grant_in_ub(
        &mut self,
        slot: usize,
        access: ElementAccess,
        kind: AccessKind,
        offset: u64,
        buffer: Option<u16>,
    ) -> Option<Terms> {
        self.may_grant(slot).then_some(())?;
        let core = &self.cores[slot];
        let is_usable = |buffer| {
            core.buffers.memory(buffer) == Some(Memory::Ub)
                && !matches!(core.buffers.state(buffer), BufferState::Free | BufferState::Queued)
        };
        let bounds = self.bounds(&Operand { buffer, ..Operand::local(slot, Memory::Ub, Span::default()) });
        let bytes = offset..offset.checked_add(access.size)?;
        if !buffer.is_none_or(is_usable) || bytes.start < bounds.start || bytes.end > bounds.end {
            return None;
        }
        let region = offset - offset % UB_REGION;
        let widest = bounds.start.max(region)..bounds.end.min(region + UB_REGION);
        let ub = self.local(slot, Memory::Ub);
        let window = ub.history.quiet_window(widest, bytes, kind, &core.order)?;
        let contents =
            if ub.unwritten.may_meet(&window) { Contents::PartlyWritten } else { Contents::Written };
        if self.has_values {
            self.local_mut(slot, Memory::Ub).bytes_to(window.end);
        }
        let terms = Terms { contents, has_values: self.has_values, bits: Default::default() };
        self.permits.grant(
            access.holder_in_ub(kind, buffer),
            offset / UB_REGION,
            access.starts_in(&window),
            terms,
        );
        Some(terms)
    }

    /// The same for a cache line of GM, which it then loads into the data cache.
    #[inline(never)]
    fn grant_in_gm(
        &mut self,
        slot: usize,
        access: ElementAccess,
        kind: AccessKind,
        at: GmAddr,
    ) -> Option<Terms> {
        self.may_grant(slot).then_some(())?;
        let group = self.group(slot);
        let core = &self.cores[slot];
        let allocation = self.gm.get_mut(at.allocation as usize)?;
        let bytes = at.offset..at.offset.checked_add(access.size).filter(|end| *end <= allocation.size)?;
        let start = at.offset - at.offset % CACHE_LINE;
        let window = start..allocation.size.min(start + CACHE_LINE);

        let is_legal = if kind == AccessKind::Read {
            // A load that fills a line may be polling.
            !core.poller.cleans_cache || allocation.caches.holds(slot, start)
        } else {
            let is_guarded = allocation.guard.is_some() && start < allocation.system_part;
            // Without values, a store to a tensor that has bytes changes which of them are known.
            let changes_known = !self.has_values && allocation.holds_bytes();
            !is_guarded && !changes_known && access.size >= allocation.dtype.size()
        };
        is_legal.then_some(())?;
        let has_values = self.has_values || allocation.knows(window.clone());
        (has_values || !allocation.knows_any(window.clone())).then_some(())?;
        let contents = if allocation.is_written(window.clone()) {
            Contents::Written
        } else {
            allocation.has_only_clean_writes(window.clone()).then_some(Contents::PartlyWritten)?
        };

        let party = Party { site: core.site(access.call), pipe: Pipe::S, kind };
        let line =
            GmAccess::new(Span::run(start, window.end - start), party, allocation.size, allocation.dtype);
        let cores = &self.cores;
        let follows = |block, stamp| follows(&cores[group.clone()], core, Pipe::S, block, stamp);
        allocation.history.is_line_quiet(&line, &follows, &mut self.work).then_some(())?;
        if self.chip.arch.has_data_cache() {
            allocation.caches.use_quiet_line(slot, &line, &follows).then_some(())?;
        }
        let place = if kind == AccessKind::Read { bytes } else { line.span.row(0) };
        let bits = allocation.history.visits.open(place, party, &core.order);
        if has_values {
            allocation.settle();
        }
        let terms = Terms { contents, has_values, bits };
        let holder = access.holder_in_gm(kind, at.allocation, core.line);
        self.permits.grant(holder, at.offset / CACHE_LINE, access.starts_in(&window), terms);
        Some(terms)
    }
}
