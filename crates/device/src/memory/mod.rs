//! Global memory and the on-chip memories.

mod element_set;
mod gm;
mod span;
mod writes;

pub use self::element_set::ElementSet;
pub(crate) use self::gm::Allocation;
pub use self::span::Span;
pub use self::writes::{WriteRun, Writes};
use crate::fault::Name;

/// What memory holds before anything is written: NaN in every float type, and -1 in every integer type.
pub(crate) const POISON: u8 = 0xff;

/// A memory inside a core.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Memory {
    /// The Unified Buffer, which vector instructions work on.
    Ub,
    /// The cube's staging buffer.
    L1,
    /// The cube's left operand.
    L0A,
    /// The cube's right operand.
    L0B,
    /// The cube's accumulator.
    L0C,
    /// The bias that an accumulator starts from.
    BiasTable,
}

impl Memory {
    pub(crate) const ALL: [Self; 6] = [Self::Ub, Self::L1, Self::L0A, Self::L0B, Self::L0C, Self::BiasTable];

    /// The usual abbreviation.
    pub fn name(self) -> &'static str {
        match self {
            Self::Ub => "UB",
            Self::L1 => "L1",
            Self::L0A => "L0A",
            Self::L0B => "L0B",
            Self::L0C => "L0C",
            Self::BiasTable => "BT",
        }
    }
}

/// `count` equal buffers of `bytes` each.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BufferGroup {
    pub name: Name,
    pub count: u64,
    pub bytes: u64,
}

impl BufferGroup {
    /// The bytes that `groups` take together.
    pub fn total(groups: &[Self]) -> u64 {
        groups.iter().fold(0, |sum, group| sum.saturating_add(group.count.saturating_mul(group.bytes)))
    }
}
