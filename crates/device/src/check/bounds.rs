//! Checks that an access is aligned and stays inside its tensor.

use core::ops::Range;

use crate::fault::{Fault, Name, Overrun};
use crate::machine::{Call, Machine, Operand, Space};
use crate::{BLOCK_BYTES, Memory};

impl Machine {
    /// The addresses that `operand` may touch. Whatever lies outside is clipped.
    #[inline]
    pub fn bounds(&self, operand: &Operand) -> Range<u64> {
        match (operand.space, operand.buffer) {
            (Space::Gm(allocation), _) => 0..self.gm[allocation as usize].size,
            (Space::Local { slot, .. }, Some(buffer)) => self.cores[slot as usize].buffers.extent(buffer),
            (Space::Local { memory, .. }, None) => 0..self.chip.capacity(memory),
        }
    }

    pub fn tensor_name(&self, operand: &Operand) -> Name {
        match (operand.space, operand.buffer) {
            (Space::Gm(allocation), _) => self.gm[allocation as usize].name.clone(),
            (Space::Local { slot, .. }, Some(buffer)) => self.cores[slot as usize].buffers.owner(buffer),
            (Space::Local { memory, .. }, None) => memory.name().into(),
        }
    }

    #[inline]
    pub fn check_bounds(&mut self, slot: usize, call: Call, operand: &Operand, is_write: bool) {
        let is_aligned =
            matches!(operand.space, Space::Gm(_)) || operand.span.start.is_multiple_of(BLOCK_BYTES);
        if !is_aligned || operand.span.end() > self.bounds(operand).end {
            self.look_closer(slot, call, operand, is_write);
        }
    }

    #[cold]
    fn look_closer(&mut self, slot: usize, call: Call, operand: &Operand, is_write: bool) {
        let (span, bounds) = (operand.span, self.bounds(operand));
        // `Iterate` only sums up loads that are checked one by one.
        if span.is_empty() || call == Call::Iterate {
            return;
        }
        let memory = if let Space::Local { memory, .. } = operand.space { Some(memory) } else { None };
        let offset = span.start.saturating_sub(bounds.start);
        // A mask can start anywhere, so a vector instruction checks its tensors' alignment itself.
        let is_exempt = matches!(call, Call::GetValue | Call::SetValue | Call::CopyTiling | Call::Vector(_));
        if memory == Some(Memory::Ub) && !is_exempt && !span.start.is_multiple_of(BLOCK_BYTES) {
            let fault = Fault::Misaligned { tensor: self.tensor_name(operand), address: span.start, offset };
            return self.report(slot, call, fault);
        }
        let end = span.end();
        if end <= bounds.end {
            return;
        }
        let overrun = Overrun {
            tensor: self.tensor_name(operand),
            memory,
            is_write,
            bytes: offset..end - bounds.start,
            size: bounds.end - bounds.start,
            furthest: end - bounds.end,
        };
        let in_padding =
            matches!(operand.space, Space::Gm(number) if end <= self.gm[number as usize].reserved_size);
        self.report(
            slot,
            call,
            if in_padding { Fault::Padding(overrun) } else { Fault::OutOfBounds(overrun) },
        );
    }
}
