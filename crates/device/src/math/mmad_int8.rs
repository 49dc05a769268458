//! The cube's multiply-accumulate on int8. It is exact, so its order does not matter.

use alloc::vec::Vec;

use super::Block;

/// Both operands widened, each lane's elements together.
#[derive(Debug, Default)]
pub(crate) struct IntegerPanels {
    lanes: [Vec<i16>; 2],
    depth: usize,
}

impl IntegerPanels {
    /// Takes A (0) or B (1).
    pub fn load(&mut self, operand: usize, block: Block) {
        let (lane_step, depth_step) =
            if block.depth_is_contiguous { (block.depth, 1) } else { (1, block.lanes) };
        self.depth = block.depth;
        self.lanes[operand].clear();
        for lane in 0..block.lanes {
            let elements = block.bytes[lane * lane_step..].iter().step_by(depth_step).take(block.depth);
            self.lanes[operand].extend(elements.map(|byte| i16::from(*byte as i8)));
        }
    }

    /// `c += a @ b`, wrapping. The rows of `c` are `pitch` bytes apart.
    pub fn accumulate(&self, c: &mut [u8], pitch: usize) {
        for (row, a) in c.chunks_mut(pitch).zip(self.lanes[0].chunks_exact(self.depth)) {
            for (sum, b) in row.as_chunks_mut().0.iter_mut().zip(self.lanes[1].chunks_exact(self.depth)) {
                let products = a.iter().zip(b).map(|(a, b)| i32::from(*a).wrapping_mul(i32::from(*b)));
                *sum = products.fold(i32::from_le_bytes(*sum), i32::wrapping_add).to_le_bytes();
            }
        }
    }
}
