//! Moves the bytes of an instruction that has been issued.

use alloc::{borrow::ToOwned, vec::Vec};

use super::{AtomicMode, Heard, Machine};
use crate::memory::{Loaded, Operand, POISON, Space};
use crate::ranges::{Span, clip};

impl Machine {
    /// Fills `bytes` from the one row of `operand`, with no checks. The result's `bits` are 0 if the run knows them.
    pub fn read_into(&mut self, operand: &Operand, bytes: &mut [u8]) -> Loaded {
        let origin = self.holes(operand).pop().map(|(_, _, origin)| origin);
        if !self.knows_bytes(operand) {
            return Loaded { bits: None, origin };
        }
        if let Some(number) = self.sparse(operand) {
            self.gm[number].read_sparse(operand.span.start, bytes);
            return Loaded { bits: Some(0), origin };
        }
        let source = self.source(operand);
        let held = &source[clip(operand.span.row(0), source.len())];
        bytes[..held.len()].copy_from_slice(held);
        bytes[held.len()..].fill(POISON);
        Loaded { bits: Some(0), origin }
    }

    /// What an `operand` of up to 8 bytes holds.
    pub fn peek(&mut self, operand: &Operand) -> Loaded {
        let mut bytes = [0; 8];
        let loaded = self.read_into(operand, &mut bytes[..operand.span.len as usize]);
        Loaded { bits: loaded.bits.map(|_| u64::from_le_bytes(bytes)), ..loaded }
    }

    /// How many bytes of its memory an operand can reach.
    fn reach(&self, operand: &Operand) -> u64 {
        self.bounds(operand).end.min(operand.span.end())
    }

    /// Whether the operand's memory has contents in this run.
    pub fn holds_bytes(&self, operand: &Operand) -> bool {
        match operand.space {
            Space::Gm(allocation) => self.gm[allocation as usize].holds_bytes(),
            Space::Local { .. } => self.has_values,
        }
    }

    /// Whether a run of it holds the right contents. Without values, only parts of GM do.
    pub fn knows_bytes(&self, operand: &Operand) -> bool {
        self.has_values
            || matches!(operand.space, Space::Gm(number) if self.gm[number as usize].knows(operand.span.row(0)))
    }

    /// The operand's memory from address 0, cut off where the operand would leave its tensor.
    pub fn source(&mut self, operand: &Operand) -> &[u8] {
        let reach = self.reach(operand);
        let bytes = match operand.space {
            Space::Gm(allocation) => self.gm[allocation as usize].bytes().map_or(&[][..], |bytes| bytes),
            Space::Local { slot, memory } => self.local_mut(slot, memory).bytes_to(reach),
        };
        &bytes[clip(0..reach, bytes.len())]
    }

    /// Lends out the operand's memory for writing, cut off in the same way.
    pub fn write_to(&mut self, operand: &Operand, write: impl FnOnce(&mut Self, &mut [u8])) {
        let reach = self.reach(operand);
        let mut bytes = match operand.space {
            Space::Gm(allocation) => self.gm[allocation as usize].take_bytes().unwrap_or_default(),
            Space::Local { slot, memory } => core::mem::take(self.local_mut(slot, memory).bytes_to(reach)),
        };
        let reachable = clip(0..reach, bytes.len());
        write(self, &mut bytes[reachable]);
        match operand.space {
            Space::Gm(allocation) => self.gm[allocation as usize].put_bytes(bytes),
            Space::Local { slot, memory } => self.local_mut(slot, memory).bytes = bytes,
        }
    }

    /// Copies row by row. `to` and `from` have rows of one length; bytes from outside a tensor arrive as poison.
    pub fn copy_bytes(&mut self, to: &Operand, from: &Operand) {
        self.tell_listener(Heard::Copy { to, from, atomic: None });
        if self.copy_sparse(to, from) {
            return;
        }
        if to.space != from.space {
            return self
                .write_to(to, |machine, bytes| copy_rows(bytes, to.span, machine.source(from), from.span));
        }
        let packed = Span { start: 0, pitch: from.span.len, ..from.span };
        let mut staged: Vec<u8> = core::mem::take(&mut self.scratch.bytes);
        let reachable = packed.size().min(self.bounds(from).end);
        staged.resize(reachable as usize, POISON);
        copy_rows(&mut staged, packed, self.source(from), from.span);
        self.write_to(to, |_, bytes| copy_rows(bytes, to.span, &staged, packed));
        self.scratch.bytes = staged;
    }

    /// Combines the rows of `from` with those of `to`, which is in GM.
    pub fn combine_bytes(&mut self, to: &Operand, from: &Operand, atomic: AtomicMode) {
        self.tell_listener(Heard::Copy { to, from, atomic: Some(atomic) });
        let AtomicMode { dtype, combine, .. } = atomic;
        let mut held = core::mem::take(&mut self.scratch.bytes);
        self.write_to(to, |machine, bytes| {
            let source = machine.source(from);
            for row in 0..to.span.rows {
                let target = clip(to.span.row(row), bytes.len());
                bytes[target.clone()].clone_into(&mut held);
                combine(dtype, &mut bytes[target], &held, &source[clip(from.span.row(row), source.len())]);
            }
        });
        self.scratch.bytes = held;
    }
}

fn copy_rows(to: &mut [u8], mut to_span: Span, from: &[u8], mut from_span: Span) {
    if to_span.is_contiguous() && from_span.is_contiguous() {
        to_span = Span::run(to_span.start, to_span.size());
        from_span = Span::run(from_span.start, from_span.size());
    }
    for row in 0..to_span.rows {
        let target = clip(to_span.row(row), to.len());
        let source = &from[clip(from_span.row(row), from.len())];
        let (moved, missing) = to[target.clone()].split_at_mut(source.len().min(target.len()));
        moved.copy_from_slice(&source[..moved.len()]);
        if !missing.is_empty() {
            missing.fill(POISON);
        }
    }
}
