//! Shows each access to the history of its memory, and reports the races that turn up.

use alloc::{boxed::Box, vec::Vec};
use core::ops::Range;

use super::Machine;
use super::between::follows;
use crate::check::{Access, GmAccess, PipeSet};
use crate::chip::{Memory, Pipe};
use crate::fault::{AccessKind, CacheHazard, CubeFault, Discouraged, Fault, Limit, Party, Race};
use crate::memory::{GmAddr, Operand, Space};
use crate::opcode::Call;
use crate::ranges::{Span, clip};
use crate::site::Site;

const WORK_PER_RECORD: u64 = 8;

/// A copy to a workspace or to L1 that races with another core's. How bad that is depends on whether it changes a byte.
#[derive(Debug)]
pub(super) struct Rewrite {
    site: Site,
    /// The bytes in question, each part with what it held before.
    parts: Vec<(Operand, Vec<u8>)>,
    if_same: Fault,
    if_changed: Fault,
}

impl Machine {
    /// Checks and records an access by the core `slot` to a `memory` of the core `owner`.
    pub(super) fn check_local_races(
        &mut self,
        slot: usize,
        owner: usize,
        memory: Memory,
        operand: &Operand,
        party: Party,
    ) {
        let bounds = self.bounds(operand);
        // What lies past the tensor's end is clipped, and has a finding of its own.
        let span =
            if operand.span.end() <= bounds.end { operand.span } else { operand.span.clipped(bounds.end) };
        if span.is_empty() {
            return;
        }
        let access = Access { span, stamp: self.cores[slot].order.stamp(party.pipe), party };
        let is_from_vector_core = memory == Memory::L1 && owner != slot && self.has_values;
        let in_the_way: Vec<Span> = if is_from_vector_core {
            self.local(owner, memory).history.spans_in_the_way(&access, &self.cores[slot].order).collect()
        } else {
            Vec::new()
        };
        let race = if party.pipe == Pipe::S {
            self.check_scalar_access(slot, memory, &access, operand.buffer)
        } else {
            let core = &self.cores[slot];
            let has_stores = !core.pointer_stores.is_empty() && owner == slot && memory == Memory::Ub;
            let store = has_stores.then(|| core.pointer_stores.race_with(&access, &core.order)).flatten();
            let mut history = core::mem::take(&mut self.local_mut(owner, memory).history);
            self.work += history.len() as u64;
            let race = history.record(access, bounds.start, &self.cores[slot].order);
            self.local_mut(owner, memory).history = history;
            race.or(store)
        };
        if let Some((earlier, bytes)) = race {
            // Huawei's sample of the copy from UB to L1 has both vector cores bring the same data.
            let is_twin = earlier.site.instance != party.site.instance
                && earlier.site.line == party.site.line
                && [earlier, party].iter().all(|it| it.pipe == Pipe::Mte3 && it.kind == AccessKind::Write);
            let if_same = Fault::Cube(CubeFault::BothVectorCores { bytes: bytes.end - bytes.start });
            let race = Race {
                tensor: self.tensor_name(operand),
                memory: Some(memory),
                bytes: bytes.start.saturating_sub(bounds.start)..bytes.end.saturating_sub(bounds.start),
                element_size: None,
                parties: [earlier, party],
                written_twice: 0,
                syncs: Vec::new(),
            };
            let fault = Fault::PipeRace(race.into());
            if !is_twin || memory != Memory::L1 {
                self.report_at(party.site, fault);
            } else if self.has_values {
                let mut rewrite = self.rewrite.take().unwrap_or(Rewrite {
                    site: party.site,
                    parts: Vec::new(),
                    if_same,
                    if_changed: fault,
                });
                for span in in_the_way.iter().flat_map(|earlier| earlier.common_runs(span)) {
                    let part = Operand { span, ..*operand };
                    rewrite.parts.push((part, self.bytes_of(&part)));
                }
                self.rewrite = Some(rewrite);
            } else {
                self.report_at(party.site, if_same);
            }
        }
    }

    /// The compiler makes a `LocalTensor`'s accessors wait for the instructions that they depend on. A plain pointer
    /// races with them, and is then taken to have waited, so that one fault is told once.
    fn check_scalar_access(
        &mut self,
        slot: usize,
        memory: Memory,
        access: &Access,
        buffer: Option<u16>,
    ) -> Option<(Party, Range<u64>)> {
        let is_plain = access.party.site.call == Call::Dereference;
        let mut awaited = PipeSet::default();
        let mut race = None;
        for (earlier, bytes) in self.local(slot, memory).history.in_the_way(access, &self.cores[slot].order) {
            awaited[earlier.pipe as usize] = true;
            race = race.or(is_plain.then_some((earlier, bytes)));
        }
        let core = &mut self.cores[slot];
        core.order.await_pipes(awaited);
        match access.party.kind {
            AccessKind::Read => {}
            _ if is_plain => core.pointer_stores.record(access, buffer),
            _ => core.pointer_stores.forget(buffer),
        }
        race
    }

    /// Checks and records an access to the allocation `number`. `rewritten` are the elements of a write that had been
    /// written before. Returns whether it races with another core.
    pub(super) fn check_gm_access(
        &mut self,
        slot: usize,
        number: u32,
        span: Span,
        party: Party,
        rewritten: &[Range<u64>],
    ) -> bool {
        let is_raced = self.check_gm_races(slot, number, span, party, rewritten);
        // A race says it all, whatever the caches then do.
        if let Some(fault) = self.check_data_cache(slot, number, span, party).filter(|_| !is_raced) {
            self.report(slot, party.site.call, fault);
        }
        is_raced
    }

    fn check_gm_races(
        &mut self,
        slot: usize,
        number: u32,
        span: Span,
        party: Party,
        rewritten: &[Range<u64>],
    ) -> bool {
        let allocation = &mut self.gm[number as usize];
        if span.start >= allocation.size {
            return false;
        }
        let access = GmAccess::new(span, party, allocation.size, allocation.dtype);
        let may_conflict = match party.kind {
            AccessKind::Read => allocation.history.note_read(&access, &allocation.writes.written),
            AccessKind::Write | AccessKind::AtomicAdd => {
                allocation.history.note_write(&access) || !rewritten.is_empty()
            }
        };
        let races_another_core = may_conflict && self.search_gm(slot, number, &access);

        let allocation = &mut self.gm[number as usize];
        let epoch = self.cores[slot].order.stamp(party.pipe).epoch;
        if !access.is_visit() && !allocation.history.record(slot, &access, epoch) {
            self.report(slot, party.site.call, Fault::OverBudget(Limit::IrregularAccesses));
        }
        races_another_core
    }

    /// Records a scalar access that has been checked, if GM's history keeps it among its visits. A program whose kernels
    /// have no loads and stores leaves this out.
    pub fn record_visit(&mut self, slot: usize, call: Call, operand: &Operand, kind: AccessKind) {
        let Space::Gm(number) = operand.space else { return };
        let core = &self.cores[slot];
        let allocation = &mut self.gm[number as usize];
        let party = Party { site: core.site(call), pipe: Pipe::S, kind };
        let access = GmAccess::new(operand.span, party, allocation.size, allocation.dtype);
        let is_kept = operand.span.start < allocation.size && access.is_visit();
        if is_kept && !allocation.history.record_visit(&access, &core.order) {
            self.report(slot, call, Fault::OverBudget(Limit::IrregularAccesses));
        }
    }

    fn search_gm(&mut self, slot: usize, number: u32, access: &GmAccess) -> bool {
        let party = access.party;
        let group = &self.cores[self.group(slot)];
        let follows = |block, stamp| follows(group, &self.cores[slot], party.pipe, block, stamp);
        let conflicts = self.gm[number as usize].history.search(access, &follows);
        self.work += conflicts.visited * WORK_PER_RECORD;
        self.cores[slot].order.await_pipes(conflicts.awaited);

        // Huawei's page on automatic synchronisation lists the calls that the compiler makes wait.
        let is_made_to_wait = matches!(party.site.call, Call::GetValue | Call::Subscript | Call::CopyTiling);
        if let Some((earlier, bytes)) = conflicts.within_core.filter(|_| !is_made_to_wait) {
            let race = self.race_in_gm(number, [earlier, party], bytes);
            let fault = if party.is_cached() && party.kind == AccessKind::Write {
                Fault::DataCache { hazard: CacheHazard::UnorderedStore, race, is_certain: false }
            } else {
                Fault::PipeRace(race)
            };
            self.report(slot, party.site.call, fault);
        }
        let Some((earlier, bytes)) = conflicts.between_cores else { return false };
        let parties =
            if earlier.site.instance < party.site.instance { [earlier, party] } else { [party, earlier] };
        let Some(race) = self.unless_polling(self.race_in_gm(number, parties, bytes)) else { return true };
        let are_copies = parties.iter().all(|it| it.kind == AccessKind::Write && it.pipe != Pipe::S);
        let is_workspace = self.gm[number as usize].system_part > 0;
        if are_copies && is_workspace && self.has_values && self.rewrite.is_none() {
            let operand = GmAddr { allocation: number, offset: 0 }.operand(access.span);
            self.rewrite = Some(Rewrite {
                site: parties[0].site,
                parts: [(operand, self.bytes_of(&operand))].into(),
                if_same: Fault::Discouraged(Discouraged::SameBytes { tensor: race.tensor.clone() }),
                if_changed: Fault::CoreOverlap(race),
            });
        } else {
            self.report_at(parties[0].site, Fault::CoreOverlap(race));
        }
        true
    }

    /// Call it after the effect. Huawei's operators clear a workspace from all cores at once, and that does no harm.
    #[cold]
    pub(super) fn judge_rewrite(&mut self) {
        let Some(Rewrite { site, parts, if_same, if_changed }) = self.rewrite.take() else { return };
        let is_same = parts.iter().all(|(part, before)| self.bytes_of(part) == *before);
        self.report_at(site, if is_same { if_same } else { if_changed });
    }

    fn bytes_of(&mut self, operand: &Operand) -> Vec<u8> {
        let memory = self.source(operand);
        operand.span.runs().flat_map(|run| &memory[clip(run, memory.len())]).copied().collect()
    }

    fn race_in_gm(&self, number: u32, parties: [Party; 2], bytes: Range<u64>) -> Box<Race> {
        let allocation = &self.gm[number as usize];
        let element_size = Some(allocation.dtype.size());
        let tensor = allocation.name.clone();
        let syncs = Vec::new();
        Race { tensor, memory: None, bytes, element_size, parties, written_twice: 0, syncs }.into()
    }
}
