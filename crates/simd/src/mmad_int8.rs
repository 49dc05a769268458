//! The cube's multiply-accumulate on int8. It is exact, so its order does not matter.

use alloc::vec::Vec;

use wide::{i16x8, i32x4};

use crate::Block;

/// Both operands widened, each lane's elements together and padded with zeros to whole vectors.
#[derive(Debug, Default)]
pub struct IntegerPanels {
    lanes: [Vec<[i16; 8]>; 2],
    vectors_per_lane: usize,
}

impl IntegerPanels {
    /// Takes A (0) or B (1).
    pub fn load(&mut self, operand: usize, block: Block) {
        let (lane_step, depth_step) =
            if block.depth_is_contiguous { (block.pitch, 1) } else { (1, block.pitch) };
        self.vectors_per_lane = block.depth.div_ceil(8);
        self.lanes[operand].clear();
        self.lanes[operand].resize(block.lanes * self.vectors_per_lane, [0; 8]);
        for (number, lane) in self.lanes[operand].chunks_exact_mut(self.vectors_per_lane).enumerate() {
            let elements = block.bytes[number * lane_step..].iter().step_by(depth_step).take(block.depth);
            lane.as_flattened_mut()
                .iter_mut()
                .zip(elements)
                .for_each(|(to, byte)| *to = i16::from(*byte as i8));
        }
    }

    /// `c += a @ b`, wrapping. The rows of `c` are `pitch` bytes apart.
    #[inline(never)]
    pub fn accumulate(&self, c: &mut [u8], pitch: usize) {
        let [a, b] = self.lanes.each_ref().map(|lanes| lanes.chunks_exact(self.vectors_per_lane));
        for (row, a) in c.chunks_mut(pitch).zip(a) {
            for (sum, b) in row.as_chunks_mut().0.iter_mut().zip(b.clone()) {
                let mut products = i32x4::ZERO;
                for (a, b) in a.iter().zip(b) {
                    products += i16x8::from_array(*a).dot(i16x8::from_array(*b));
                }
                *sum = products
                    .to_array()
                    .into_iter()
                    .fold(i32::from_le_bytes(*sum), i32::wrapping_add)
                    .to_le_bytes();
            }
        }
    }
}
