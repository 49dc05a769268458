//! Which base blocks of an operand the Norm template keeps in L1.
//!
//! It loads one base block at a time. The first blocks that a loop needs stay for reuse, and the rest stream
//! through at most two slots. `stepKa` and `stepKb` play no part.

use alloc::vec::Vec;

#[derive(Debug, Default)]
pub(super) struct L1Cache {
    /// For each slot that keeps its block, the pass of the loops in which it was filled.
    kept: Vec<Option<(u64, u64)>>,
    streaming_slots: u64,
    streamed: u64,
}

impl L1Cache {
    /// An empty cache of `depth` slots, for an operand with this `step` along M or N.
    pub fn new(depth: u64, step: u64, k_blocks: u64) -> Self {
        let kept = match depth {
            _ if depth < step * k_blocks => depth.saturating_sub(2),
            2 if k_blocks == 1 => 0,
            _ => depth,
        };
        Self { kept: alloc::vec![None; kept as usize], streaming_slots: depth - kept, streamed: 0 }
    }

    /// The slot for block number `index` of this `pass`, and whether it has to be loaded from GM.
    pub fn slot(&mut self, pass: (u64, u64), index: u64) -> (u64, bool) {
        if index < self.kept.len() as u64 {
            return (index, self.kept[index as usize].replace(pass) != Some(pass));
        }
        self.streamed += 1;
        (self.kept.len() as u64 + (self.streamed - 1) % self.streaming_slots, true)
    }
}
