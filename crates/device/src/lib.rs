#![no_std]
mod chip;
mod dtype;
pub use chip::{Arch, Chip, Feature};
pub use dtype::{DType, Element};
pub const BLOCK_BYTES: u64 = 32;
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Memory {
    Ub,
    L1,
    L0A,
    L0B,
    L0C,
    BiasTable,
}
impl Memory {
    pub const ALL: [Self; 6] = [Self::Ub, Self::L1, Self::L0A, Self::L0B, Self::L0C, Self::BiasTable];
}
