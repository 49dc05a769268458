//! Sets of addresses, kept as shapes and runs so that work on them does not grow with the number of elements.

pub(crate) mod bits;
mod element_set;
mod page;
mod span;

use core::ops::Range;

pub use self::element_set::ElementSet;
pub(crate) use self::page::Glance;
pub use self::span::Span;

/// The part of `range` below `limit`, as indices.
pub(crate) fn clip(range: Range<u64>, limit: usize) -> Range<usize> {
    let limit = limit as u64;
    range.start.min(limit) as usize..range.end.min(limit) as usize
}
