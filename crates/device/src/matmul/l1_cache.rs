//! Which parts of an operand the Matmul templates keep in L1.
//!
//! Norm loads one base block at a time. The first blocks that a loop needs stay for reuse, and the rest stream
//! through at most two slots; `stepKa` and `stepKb` play no part. MDL loads a chunk of blocks at a time and keeps only
//! the latest, so a second slot lets the next chunk load early but adds no reuse.

use alloc::vec::Vec;

use crate::clock::Moment;

/// Says which load a slot holds: for Norm a pass of the loops, for MDL a chunk's place in the operand.
pub(super) type Tag = (u64, u64);

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Slot {
    tag: Option<Tag>,
    /// When its load arrives, and when its last reader has finished.
    pub filled: Moment,
    pub released: Moment,
}

#[derive(Debug)]
pub(super) struct L1Cache {
    pub slots: Vec<Slot>,
    /// The slots below this keep their blocks, and the others stream.
    kept: usize,
    /// The streaming slot that was loaded last.
    latest: usize,
}

impl L1Cache {
    pub fn new(slots: u64) -> Self {
        Self { slots: alloc::vec![Slot::default(); slots as usize], kept: 0, latest: usize::MAX }
    }

    /// Forgets the contents. Under Norm, `blocks` gives the operand's step along M or N and its blocks along K.
    pub fn restart(&mut self, blocks: Option<(u64, u64)>) {
        let depth = self.slots.len();
        self.slots.iter_mut().for_each(|slot| slot.tag = None);
        self.kept = match blocks {
            Some((step, k_blocks)) if (depth as u64) < step * k_blocks => depth.saturating_sub(2),
            Some((_, k_blocks)) if (depth, k_blocks) != (2, 1) => depth,
            _ => 0,
        };
    }

    /// Norm: the slot for block number `index` of this pass, and whether it has to be loaded from GM.
    pub fn block(&mut self, pass: Tag, index: u64) -> (usize, bool) {
        if index < self.kept as u64 {
            return (index as usize, self.slots[index as usize].tag.replace(pass) != Some(pass));
        }
        (self.stream(), true)
    }

    /// MDL: the same for a chunk.
    pub fn chunk(&mut self, chunk: Tag) -> (usize, bool) {
        if self.slots.get(self.latest).is_some_and(|slot| slot.tag == Some(chunk)) {
            return (self.latest, false);
        }
        let slot = self.stream();
        self.slots[slot].tag = Some(chunk);
        (slot, true)
    }

    fn stream(&mut self) -> usize {
        let next = self.latest.wrapping_add(1);
        self.latest = if (self.kept..self.slots.len()).contains(&next) { next } else { self.kept };
        self.latest
    }
}
