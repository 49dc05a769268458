//! Stores to UB through a plain pointer. The compiler puts a flag after `SetValue`, but not after these, so a later
//! instruction that touches their bytes has to wait for S itself.

use alloc::vec::Vec;
use core::ops::Range;

use super::{Access, Order, Stamp};
use crate::fault::Party;
use crate::ranges::ElementSet;

/// Beyond this, the oldest two of one buffer are merged under the earlier stamp, which can hide a race but invents none.
const MOST_GROUPS: usize = 32;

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
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn record(&mut self, store: &Access, buffer: Option<u16>) {
        let Access { span, stamp, party } = *store;
        let is_its = |group: &&mut Group| {
            group.stamp == stamp && group.first.site.line == party.site.line && group.buffer == buffer
        };
        if let Some(group) = self.0.iter_mut().find(is_its) {
            return group.bytes.insert_short(span.row(0));
        }
        if self.0.len() >= MOST_GROUPS {
            self.merge_oldest();
        }
        self.0.push(Group { stamp, first: party, buffer, bytes: span.runs().collect() });
    }

    /// A core has few buffers, so the groups stay few even if no two are of the same.
    fn merge_oldest(&mut self) {
        let pair = (0..self.0.len()).find_map(|later| {
            Some((self.0[..later].iter().position(|group| group.buffer == self.0[later].buffer)?, later))
        });
        if let Some((earlier, later)) = pair {
            let merged = self.0.remove(later);
            merged.bytes.runs_in(0..u64::MAX).for_each(|run| self.0[earlier].bytes.insert(run));
        }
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
