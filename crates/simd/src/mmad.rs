//! The cube's multiply-accumulate.
//!
//! Each element of C takes its products in ascending order of k, and each product and sum is rounded to `f32`.
//! The chip's own order is not documented. This one makes the result independent of the tiling.

use alloc::vec::Vec;

use bytemuck::{bytes_of, pod_read_unaligned};
use wide::f32x4;

use crate::Number;
use crate::convert::widen;

/// The patch of C that stays in registers: 8 accumulators, which with their operands fit 16 vector registers.
const PATCH_ROWS: usize = 4;
const PATCH_COLUMNS: usize = 8;

/// One operand of an Mmad: `lanes` rows of A or columns of B, each `depth` long.
#[derive(Clone, Copy, Debug)]
pub struct Block<'a> {
    pub bytes: &'a [u8],
    pub dtype: Number,
    pub lanes: usize,
    pub depth: usize,
    /// Whether the elements of a lane lie together, as in a plain A or a transposed B.
    pub depth_is_contiguous: bool,
}

/// Both operands as floats, in the order in which the inner loop reads them.
#[derive(Debug, Default)]
pub struct Panels {
    floats: Vec<f32>,
    a: Vec<[f32; PATCH_ROWS]>,
    b: Vec<[f32; PATCH_COLUMNS]>,
    depth: usize,
}

impl Panels {
    pub fn load_a(&mut self, block: Block) {
        self.depth = block.depth;
        pack(&mut self.a, &mut self.floats, block);
    }

    pub fn load_b(&mut self, block: Block) {
        pack(&mut self.b, &mut self.floats, block);
    }

    /// `c += a @ b`. The rows of `c` are `pitch` bytes apart and padded, like the rows themselves, to whole fractals.
    #[inline(never)]
    pub fn accumulate(&self, c: &mut [u8], pitch: usize) {
        for (column, b) in self.b.chunks_exact(self.depth).enumerate() {
            for (band, a) in c.chunks_mut(PATCH_ROWS * pitch).zip(self.a.chunks_exact(self.depth)) {
                accumulate_patch(&mut band[column * PATCH_COLUMNS * 4..], pitch, a, b);
            }
        }
    }
}

/// Regroups a block into panels of `W` lanes, each panel step by step along the depth.
#[inline(never)]
fn pack<const W: usize>(panels: &mut Vec<[f32; W]>, floats: &mut Vec<f32>, block: Block) {
    let Block { lanes, depth, .. } = block;
    // The last panel's spare lanes read on into whatever follows, and reach only the padding of C.
    floats.resize(lanes.next_multiple_of(W) * depth + W, 0.0);
    widen(block.dtype, floats, block.bytes);
    panels.resize(lanes.div_ceil(W) * depth, [0.0; W]);
    for (number, panel) in panels.chunks_exact_mut(depth).enumerate() {
        if block.depth_is_contiguous {
            interleave(panel, &floats[number * W * depth..][..W * depth]);
        } else {
            panel
                .iter_mut()
                .enumerate()
                .for_each(|(k, step)| step.copy_from_slice(&floats[k * lanes + number * W..][..W]));
        }
    }
}

/// Transposes `W` lanes that lie one after another, in squares of four as far as they go.
#[inline(always)]
fn interleave<const W: usize>(panel: &mut [[f32; W]], lanes: &[f32]) {
    let depth = panel.len();
    let (squares, rest) = panel.as_chunks_mut::<4>();
    for first in (0..W).step_by(4) {
        let [a, b, c, d] = core::array::from_fn(|lane| lanes[(first + lane) * depth..].as_chunks().0);
        for ((((steps, a), b), c), d) in squares.iter_mut().zip(a).zip(b).zip(c).zip(d) {
            let square = f32x4::transpose([*a, *b, *c, *d].map(f32x4::from_array));
            for (step, four) in steps.iter_mut().zip(square) {
                step[first..first + 4].copy_from_slice(four.as_array());
            }
        }
    }
    for (k, step) in (depth / 4 * 4..).zip(rest) {
        *step = core::array::from_fn(|lane| lanes[lane * depth + k]);
    }
}

#[inline(always)]
fn accumulate_patch(c: &mut [u8], pitch: usize, a: &[[f32; PATCH_ROWS]], b: &[[f32; PATCH_COLUMNS]]) {
    let place = |row: usize| row * pitch..row * pitch + PATCH_COLUMNS * 4;
    let mut sums: [[f32x4; 2]; PATCH_ROWS] = core::array::from_fn(|row| pod_read_unaligned(&c[place(row)]));
    for (a, b) in a.iter().zip(b) {
        let b: [f32x4; 2] = bytemuck::cast(*b);
        for (sums, a) in sums.iter_mut().zip(a) {
            let a = f32x4::splat(*a);
            *sums = [sums[0] + a * b[0], sums[1] + a * b[1]];
        }
    }
    sums.iter().enumerate().for_each(|(row, sums)| c[place(row)].copy_from_slice(bytes_of(sums)));
}
