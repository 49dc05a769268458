//! Spares the host the copies through L1 and L0, where nothing can look at their bytes.
//!
//! The copies are still issued, checked and timed. But where the source is an input that the host shares, a slot of L1
//! keeps a reference to those bytes in place of a copy, and the Mmad reads them there. A write to the input copies it
//! first, so a reference holds just what the slot would. With a trace on, the bytes move.

use alloc::{rc::Rc, vec::Vec};

use crate::isa::{Forwarded, Issuer, Matrix};
use crate::memory::{Address, Space};
use crate::ranges::Span;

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

/// Issues a copy, which leaves its bytes where they are if it `is_forwarded`.
pub(super) fn issue(issuer: &mut Issuer, is_forwarded: bool, copy: impl FnOnce(&mut Issuer)) {
    let has_values = issuer.machine.has_values;
    issuer.machine.has_values = has_values && !is_forwarded;
    copy(issuer);
    issuer.machine.has_values = has_values;
}
