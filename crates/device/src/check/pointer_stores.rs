//! Stores to UB through a plain pointer. The compiler puts a flag after `SetValue`, but not after these, so a later
//! instruction that touches their bytes has to wait for S itself.

use alloc::vec::Vec;
use core::ops::Range;

use super::{Access, Order, Stamp};
use crate::fault::Party;
use crate::ranges::ElementSet;

/// Older groups are forgotten.
const MOST_GROUPS: usize = 16;

/// The stores of one line of source to one buffer, between two signals from S.
#[derive(Debug)]
struct Group {
    stamp: Stamp,
    first: Party,
    buffer: Option<u16>,
    bytes: ElementSet,
}

#[derive(Debug, Default)]
pub(crate) struct PointerStores(Vec<Group>);

impl PointerStores {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn record(&mut self, store: &Access, buffer: Option<u16>) {
        let Access { span, stamp, party } = *store;
        let is_its = |group: &&mut Group| {
            group.stamp == stamp && group.first.site.line == party.site.line && group.buffer == buffer
        };
        if let Some(group) = self.0.iter_mut().find(is_its) {
            return group.bytes.insert(span.row(0));
        }
        if self.0.len() == MOST_GROUPS {
            self.0.remove(0);
        }
        self.0.push(Group { stamp, first: party, buffer, bytes: span.runs().collect() });
    }

    /// A `SetValue` on `buffer` gets a flag from the compiler, which the stores before it are behind as well.
    pub fn forget(&mut self, buffer: Option<u16>) {
        self.0.retain(|group| group.buffer != buffer);
    }

    /// A store that `later` has not waited for, with the first bytes that both touch.
    pub fn race_with(&self, later: &Access, order: &Order) -> Option<(Party, Range<u64>)> {
        let mut unordered =
            self.0.iter().filter(|group| !order.has_waited_for(later.party.pipe, group.stamp));
        unordered.find_map(|group| {
            let bytes = later.span.runs().find_map(|run| group.bytes.runs_in(run).next())?;
            Some((group.first, bytes))
        })
    }
}
