//! Checks that an access is aligned and stays inside its tensor, and that buffers fit their memories.

use core::ops::Range;

use super::Machine;
use crate::chip::{Memory, Role};
use crate::dtype::DType;
use crate::fault::{AccessKind, BufferGroup, Discouraged, Fault, Overrun, WorkspaceFault};
use crate::memory::{Checks, Operand, Space};
use crate::opcode::Call;
use crate::ranges::Span;
use crate::site::{Name, Site};
use crate::units::BLOCK_BYTES;

impl Machine {
    /// The addresses that `operand` may touch. Whatever lies outside is clipped.
    #[inline]
    pub fn bounds(&self, operand: &Operand) -> Range<u64> {
        match (operand.space, operand.buffer) {
            (Space::Gm(allocation), _) => 0..self.gm[allocation as usize].size,
            (Space::Local { slot, .. }, Some(buffer)) => self.cores[slot as usize].buffers.extent(buffer),
            (Space::Local { slot, memory }, None) => 0..self.local(slot, memory).capacity,
        }
    }

    pub fn tensor_name(&self, operand: &Operand) -> Name {
        match (operand.space, operand.buffer) {
            (Space::Gm(allocation), _) => self.gm[allocation as usize].name.clone(),
            (Space::Local { slot, .. }, Some(buffer)) => self.cores[slot as usize].buffers.owner(buffer),
            (Space::Local { memory, .. }, None) => memory.name().into(),
        }
    }

    /// Checks that a local operand starts on a data block.
    #[inline]
    pub fn check_alignment(&mut self, slot: usize, call: Call, operand: &Operand) {
        let applies = operand.memory().is_some() && operand.checks == Checks::All;
        if applies && !operand.span.start.is_multiple_of(BLOCK_BYTES) && !operand.span.is_empty() {
            self.report(slot, call, self.misaligned(operand));
        }
    }

    #[cold]
    pub fn misaligned(&self, operand: &Operand) -> Fault {
        let address = operand.span.start;
        let offset = address.saturating_sub(self.bounds(operand).start);
        Fault::Misaligned { tensor: self.tensor_name(operand), address, offset }
    }

    #[inline]
    pub fn check_bounds(&mut self, slot: usize, call: Call, operand: &Operand, kind: AccessKind) {
        if operand.span.end() > self.bounds(operand).end {
            self.report_overrun(slot, call, operand, kind);
        }
    }

    #[cold]
    fn report_overrun(&mut self, slot: usize, call: Call, operand: &Operand, kind: AccessKind) {
        if operand.span.is_empty() || operand.checks == Checks::Summary {
            return;
        }
        let bounds = self.bounds(operand);
        let offset = operand.span.start.saturating_sub(bounds.start);
        let end = operand.span.end();
        let (element_size, sized_in) = match (operand.space, operand.buffer) {
            (Space::Gm(number), _) => (Some(self.gm[number as usize].dtype.size()), None),
            (Space::Local { slot, .. }, Some(buffer)) => {
                let buffers = &self.cores[slot as usize].buffers;
                (buffers.dtype(buffer).map(DType::size), buffers.sized_in(buffer))
            }
            (Space::Local { .. }, None) => (None, None),
        };
        let overrun = Overrun {
            tensor: self.tensor_name(operand),
            memory: operand.memory(),
            is_write: kind != AccessKind::Read,
            bytes: offset..end - bounds.start,
            size: bounds.end - bounds.start,
            furthest: end - bounds.end,
            system_part: match operand.space {
                Space::Gm(number) => self.gm[number as usize].system_part,
                Space::Local { .. } => 0,
            },
            rows: Span { start: offset, ..operand.span },
            element_size,
            address: bounds.start,
            sized_in,
            base: None,
        };
        let in_padding =
            matches!(operand.space, Space::Gm(number) if end <= self.gm[number as usize].reserved_size);
        self.report(
            slot,
            call,
            if in_padding { Fault::Padding(overrun) } else { Fault::OutOfBounds(overrun) },
        );
    }

    /// Notes that the call at `site` has reached `tensor` by offsets, to each of which it has added `base`.
    pub fn note_base(&mut self, site: Site, tensor: &str, base: u64) {
        for overrun in self.faults.overruns_at(site).filter(|overrun| *overrun.tensor == *tensor) {
            overrun.base = Some(base);
        }
    }

    /// Checks that a write to the allocation `number` stays out of the part that Matmul is using.
    #[inline]
    pub(super) fn check_system_workspace(&mut self, slot: usize, number: u32, span: Span, call: Call) {
        let allocation = &self.gm[number as usize];
        if let Some(guard) = allocation.guard.filter(|_| span.start < allocation.system_part) {
            let fault = WorkspaceFault::Overwritten {
                tensor: allocation.name.clone(),
                offset: span.start,
                reserved: allocation.system_part,
            };
            self.report(slot, call, Fault::Workspace { fault, is_certain: span.start < guard.messages_end });
        }
    }

    /// Checks the buffers against their memories. It waits for the first use after a run of `InitBuffer` calls, so
    /// that an overflow is itemised in full.
    #[inline]
    pub fn check_layout(&mut self, slot: usize) {
        if let Some(site) = self.cores[slot].buffers.unchecked {
            self.cores[slot].buffers.unchecked = None;
            Memory::ALL.into_iter().for_each(|memory| self.check_room(slot, memory, site));
        }
    }

    #[inline(never)]
    fn check_room(&mut self, slot: usize, memory: Memory, site: Site) {
        let buffers = &self.cores[slot].buffers;
        let used = buffers.top(memory);
        let capacity = self.local(slot, memory).capacity;
        let usable = self.chip.usable(memory);
        if used > BufferGroup::total(&self.fullest[memory as usize]) {
            self.fullest[memory as usize] = buffers.groups(memory);
        }
        if buffers.mixes_layouts(memory) {
            self.report_at(site, Fault::Discouraged(Discouraged::MixedLayouts(memory)));
        }
        if used > capacity {
            let buffers = &self.cores[slot].buffers;
            let mut buffers = buffers.groups(memory);
            // Static tensors can leave gaps, which take room as well.
            let gaps = used.saturating_sub(BufferGroup::total(&buffers));
            buffers.extend((gaps > 0).then(|| BufferGroup { name: "…".into(), count: 1, bytes: gaps }));
            self.report_at(site, Fault::Capacity { memory, capacity, buffers });
        } else if used > usable && self.cores[slot].instance.role != Role::Cube {
            self.report_at(site, Fault::ReservedUb { used, usable });
        }
    }
}
