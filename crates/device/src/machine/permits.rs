//! Permits, which let a scalar load or store leave out the checks that one like it has just passed.
//!
//! A permit is for a window of one tensor in which no such access can be a fault. That holds until the running core makes
//! a call of another kind, or is suspended.

use alloc::vec::Vec;
use core::ops::Range;

use super::Lane;
use crate::check::LineBits;

/// The base-2 logarithm of the table's length.
const PLACE_BITS: u32 = 8;

/// The accesses that a permit is for, in one word: their tensor, size, kind and call, and in GM their line of source.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Holder(pub u64);

/// What is known of the bytes in a window.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Contents {
    Written,
    /// Some may never have been written. In GM, the others were then all written by kernels.
    #[default]
    PartlyWritten,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Terms {
    pub contents: Contents,
    /// The run knows the window's bytes.
    pub has_values: bool,
    /// In GM, where the history keeps the accesses.
    pub bits: LineBits,
}

#[derive(Clone, Copy, Debug, Default)]
struct Permit {
    holder: Holder,
    era: u64,
    /// The first address at which an access may start, and how many there are.
    start: u64,
    starts: u64,
    terms: Terms,
}

#[derive(Debug, Default)]
pub(crate) struct Permits {
    /// Those of an earlier one have lapsed.
    era: u64,
    /// Empty until the first is granted.
    table: Vec<Permit>,
    /// Those of the port that is open, the latest first.
    pub lanes: Vec<Lane>,
}

#[inline(always)]
fn place(holder: Holder, region: u64) -> usize {
    (holder.0.wrapping_add(region << 20).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (u64::BITS - PLACE_BITS))
        as usize
}

impl Permits {
    #[inline]
    pub fn revoke_all(&mut self) {
        self.era += 1;
    }

    /// The terms for an access at `offset`. A `region` has room for one window of each holder.
    #[inline(always)]
    pub(super) fn find(&self, holder: Holder, region: u64, offset: u64) -> Option<Terms> {
        let permit = self.table.get(place(holder, region))?;
        let is_valid = permit.era == self.era && permit.holder == holder;
        (is_valid && offset.wrapping_sub(permit.start) < permit.starts).then_some(permit.terms)
    }

    /// The addresses at which accesses may begin, by a permit that has been found.
    pub(super) fn starts(&self, holder: Holder, region: u64) -> Range<u64> {
        let permit = &self.table[place(holder, region)];
        permit.start..permit.start + permit.starts
    }

    /// Permits accesses that begin at the addresses `starts`.
    pub(super) fn grant(&mut self, holder: Holder, region: u64, starts: Range<u64>, terms: Terms) {
        self.table.resize(1 << PLACE_BITS, Permit::default());
        self.table[place(holder, region)] =
            Permit { holder, era: self.era, start: starts.start, starts: starts.end - starts.start, terms };
    }
}
