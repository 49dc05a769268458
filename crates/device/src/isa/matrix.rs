//! A strided operand of the cube's copies.

use super::Issuer;
use crate::memory::{Address, Operand};
use crate::ranges::Span;

// The chip counts rows and their elements in 16 bits. The limits also keep products of extents from overflowing.
const MOST_ROWS: u64 = u16::MAX as u64;
const MOST_ROW_BYTES: u64 = 8 * u16::MAX as u64;
const MOST_PITCH: u64 = u32::MAX as u64;

/// `rows` of `row_bytes` each, which start `pitch` bytes apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Matrix {
    pub address: Address,
    pub rows: u64,
    pub row_bytes: u64,
    pub pitch: u64,
}

impl Matrix {
    /// With no gaps between the rows.
    pub fn packed(address: Address, rows: u64, row_bytes: u64) -> Self {
        Self { address, rows, row_bytes, pitch: row_bytes }
    }

    /// The bytes `span`, counted from `base`.
    pub(crate) fn within(base: Address, span: Span) -> Self {
        Self { address: base.plus(span.start), rows: span.rows, row_bytes: span.len, pitch: span.pitch }
    }

    /// The same rows, packed at another address.
    pub(crate) fn packed_at(&self, address: Address) -> Self {
        Self::packed(address, self.rows, self.row_bytes)
    }

    pub(crate) fn operand(&self, slot: usize) -> Operand {
        self.address.operand(slot, Span { start: 0, len: self.row_bytes, pitch: self.pitch, rows: self.rows })
    }

    pub(super) fn admit_extents(&self, issuer: &mut Issuer) -> Option<()> {
        issuer.at_most("rows", self.rows, MOST_ROWS)?;
        issuer.at_most("rowBytes", self.row_bytes, MOST_ROW_BYTES)?;
        issuer.at_most("pitch", self.pitch, MOST_PITCH)
    }
}
