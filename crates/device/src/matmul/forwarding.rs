//! Spares the host the copies through L1 and L0, where nothing can look at their bytes.
//!
//! The copies are still issued, checked and timed. But where the source is an input that the host shares, a slot of L1
//! keeps a reference to those bytes in place of a copy, and the Mmad reads them there. A write to the input copies it
//! first, so a reference holds just what the slot would. With a trace on, the bytes move.
//!
//! Nor does anything look at L0C before a block is finished, so a few steps along K are computed as one. The sums keep
//! their order, and C passes through the host's cache less often.

use alloc::{rc::Rc, vec::Vec};

use crate::isa::{Forwarded, Issuer, Matrix, Mmad};
use crate::machine::Machine;
use crate::memory::{Address, Space};
use crate::ranges::Span;

/// How much of K is computed at once, unless one step has more.
const MOST_DEPTH: u64 = 256;

/// What the slots of L1 refer to, by their addresses.
#[derive(Debug, Default)]
pub(super) struct Forwarding(Vec<(Address, Option<Forwarded>)>);

impl Forwarding {
    /// Notes that the slot at `to` is to hold `from`. Returns whether it does so by reference.
    pub fn fetch(&mut self, issuer: &mut Issuer, to: Address, from: &Matrix) -> bool {
        let machine = &mut *issuer.machine;
        let from = from.operand(issuer.slot);
        let is_unseen = machine.has_values && machine.trace.is_none();
        let chunk = match from.space {
            Space::Gm(allocation) if is_unseen && from.span.end() <= machine.bounds(&from).end => {
                // Were they not shared already, each write to them would now cost a copy of them all.
                let is_shared = |bytes: &&Rc<Vec<u8>>| Rc::strong_count(bytes) > 1;
                let bytes = machine.gm[allocation as usize].bytes().filter(is_shared);
                let bytes = bytes.filter(|bytes| from.span.end() <= bytes.len() as u64);
                bytes.map(|bytes| Forwarded { bytes: Rc::clone(bytes), span: from.span })
            }
            _ => None,
        };
        let is_forwarded = chunk.is_some();
        match self.0.iter_mut().find(|(slot, _)| *slot == to) {
            Some((_, held)) => *held = chunk,
            None => self.0.push((to, chunk)),
        }
        is_forwarded
    }

    /// The bytes `block` of the chunk in the slot at `from`, if it holds that by reference.
    pub fn load(&self, from: Address, block: Span) -> Option<Forwarded> {
        let chunk = self.0.iter().find(|(slot, _)| *slot == from)?.1.as_ref()?;
        let span = Span { start: chunk.span.start + block.start, ..block };
        Some(Forwarded { bytes: Rc::clone(&chunk.bytes), span })
    }
}

/// Consecutive steps of one block of C that have been issued and not yet computed, as one Mmad.
#[derive(Debug, Default)]
pub(super) struct Postponed(Option<(Mmad, [Option<Forwarded>; 2])>);

impl Postponed {
    /// Issues the block's next step.
    pub fn multiply(&mut self, issuer: &mut Issuer, mmad: &Mmad, operands: [Option<Forwarded>; 2]) {
        let inputs = |operands: &[Option<Forwarded>; 2]| {
            Some([Rc::as_ptr(&operands[0].as_ref()?.bytes), Rc::as_ptr(&operands[1].as_ref()?.bytes)])
        };
        let is_forwarded = operands.iter().any(Option::is_some);
        match &mut self.0 {
            Some((earlier, from))
                if inputs(from) == inputs(&operands) && earlier.depth + mmad.depth <= MOST_DEPTH =>
            {
                earlier.depth += mmad.depth;
            }
            _ => {
                self.finish(issuer.machine, issuer.slot);
                // The next step overwrites an operand that is in L0.
                let can_wait = inputs(&operands).is_some();
                self.0 = is_forwarded.then_some((*mmad, operands));
                if !can_wait {
                    self.finish(issuer.machine, issuer.slot);
                }
            }
        }
        issue(issuer, is_forwarded, |issuer| mmad.execute_in_matmul(issuer));
    }

    pub fn finish(&mut self, machine: &mut Machine, slot: usize) {
        if let Some((mmad, operands)) = self.0.take() {
            mmad.compute(machine, slot, &operands);
        }
    }
}

/// Issues an instruction, which touches no bytes if it `is_forwarded`.
pub(super) fn issue(issuer: &mut Issuer, is_forwarded: bool, execute: impl FnOnce(&mut Issuer)) {
    let has_values = issuer.machine.has_values;
    issuer.machine.has_values = has_values && !is_forwarded;
    execute(issuer);
    issuer.machine.has_values = has_values;
}
