//! One memory inside a core. UB, L1, L0A, L0B, L0C and the bias table are all of this kind.

use alloc::vec::Vec;

use super::POISON;
use crate::check::{LocalHistory, Shadow};
use crate::dtype::DType;

#[derive(Debug)]
pub(crate) struct LocalMemory {
    pub capacity: u64,
    /// It grows to the highest address in use, and stays empty in a run without values.
    pub bytes: Vec<u8>,
    pub history: LocalHistory,
    pub unwritten: Shadow,
    /// The type of what a Matmul object keeps here, for traces. Buffers have types of their own.
    pub dtype: Option<DType>,
}

impl LocalMemory {
    pub fn new(capacity: u64) -> Self {
        Self {
            capacity,
            bytes: Vec::new(),
            history: LocalHistory::default(),
            unwritten: Shadow::default(),
            dtype: None,
        }
    }

    /// Moves on to another block. That finds the bytes of the one before, but may not count on them.
    pub fn restart(&mut self) {
        self.history.clear();
        self.unwritten.reset();
        self.dtype = None;
    }

    /// Its bytes, grown to at least `end` of them.
    #[inline]
    pub fn bytes_to(&mut self, end: u64) -> &mut Vec<u8> {
        if (self.bytes.len() as u64) < end {
            self.bytes.resize(end as usize, POISON);
        }
        &mut self.bytes
    }
}
