//! Units that Ascend C passes as bare integers, and that are easy to confuse with counts of elements.

/// The size of a data block, the unit in which UB is addressed and `DataCopy` moves data.
pub const BLOCK_BYTES: u64 = 32;

/// A size in bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Bytes(pub u64);

/// A size in 32-byte data blocks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct DataBlocks(pub u16);

impl DataBlocks {
    pub(crate) fn bytes(self) -> u64 {
        u64::from(self.0) * BLOCK_BYTES
    }
}
