//! The cube's multiply-accumulate.
//!
//! Each element of C takes its products in ascending order of k, and each product and sum is rounded to `f32`.
//! The chip's own order is not documented. This one makes the result independent of the tiling, and of the host.

use alloc::vec::Vec;

use wide::f32x4;

use crate::{Level, Loop, Number, Vectors};

/// The patch of C that stays in registers has this many rows, each as long as the host's vectors allow.
const PATCH_ROWS: usize = 4;
const CACHE_LINE: usize = 64;

/// One operand of an Mmad: `lanes` rows of A or columns of B, each `depth` long.
#[derive(Clone, Copy, Debug)]
pub struct Block<'a> {
    pub bytes: &'a [u8],
    pub dtype: Number,
    pub lanes: usize,
    pub depth: usize,
    /// Whether the elements of a lane lie together, as in a plain A or a transposed B.
    pub depth_is_contiguous: bool,
    /// The bytes from one stored row to the next.
    pub pitch: usize,
}

/// Both operands as floats, in the order in which the inner loop reads them.
#[derive(Debug, Default)]
pub struct Panels {
    level: Level,
    floats: Vec<f32>,
    a: Packed,
    b: Packed,
    depth: usize,
    /// Two halves have 22 bits between them and stay far inside a float's range. Two bfloat16 can leave it.
    products_are_exact: bool,
}

/// Panels of some lanes each, and each panel step by step along the depth.
#[derive(Debug, Default)]
struct Packed {
    storage: Vec<f32>,
    /// Where they begin, which is at a cache line.
    start: usize,
    lanes: usize,
}

impl Panels {
    pub fn load_a(&mut self, block: Block) {
        self.depth = block.depth;
        self.products_are_exact = block.dtype == Number::Half;
        self.a.pack::<PATCH_ROWS>(self.level, &mut self.floats, block);
    }

    /// It comes after A, and has its depth.
    pub fn load_b(&mut self, block: Block) {
        self.products_are_exact &= block.dtype == Number::Half;
        self.level.run(LoadB { panels: self, block });
    }

    /// `c += a @ b`. The rows of `c` are `pitch` bytes apart, and what lies between them is left alone.
    pub fn accumulate(&self, c: &mut [u8], pitch: usize) {
        self.level.run(Accumulate { panels: self, c, pitch });
    }
}

struct LoadB<'a> {
    panels: &'a mut Panels,
    block: Block<'a>,
}

impl Loop for LoadB<'_> {
    #[inline(always)]
    fn run<const COLUMNS: usize>(self, _: impl Vectors<COLUMNS>) {
        let Panels { level, floats, b, .. } = self.panels;
        b.pack::<COLUMNS>(*level, floats, self.block);
    }
}

impl Packed {
    #[inline(always)]
    fn pack<const W: usize>(&mut self, level: Level, floats: &mut Vec<f32>, block: Block) {
        let Block { lanes, depth, dtype, pitch, .. } = block;
        let len = lanes.next_multiple_of(W) * depth;
        grow(&mut self.storage, len + CACHE_LINE / 4);
        self.start = self.storage.as_ptr().addr().wrapping_neg() % CACHE_LINE / 4;
        self.lanes = lanes;

        let steps = self.storage[self.start..][..len].as_chunks_mut::<W>().0;
        let read = |floats: &mut [f32], row: usize| {
            level.widen(dtype, floats, block.bytes.get(row * pitch..).unwrap_or_default())
        };

        // The last panel's spare lanes hold whatever `floats` did, and their sums are dropped.
        if block.depth_is_contiguous {
            grow(floats, W * depth);
            for (first, panel) in (0..).step_by(W).zip(steps.chunks_exact_mut(depth)) {
                for (lane, floats) in (first..lanes).zip(floats[..W * depth].chunks_exact_mut(depth)) {
                    read(floats, lane);
                }
                interleave(panel, floats);
            }
        } else {
            grow(floats, lanes + W);
            for k in 0..depth {
                read(&mut floats[..lanes], k);
                for (panel, step) in steps.chunks_exact_mut(depth).zip(floats.as_chunks().0) {
                    panel[k] = *step;
                }
            }
        }
    }

    #[inline(always)]
    fn panels<const W: usize>(&self, depth: usize) -> impl Iterator<Item = (usize, &[[f32; W]])> {
        (0..self.lanes).step_by(W).zip(self.storage[self.start..].as_chunks().0.chunks_exact(depth))
    }
}

#[inline(never)]
fn grow(floats: &mut Vec<f32>, len: usize) {
    if floats.len() < len {
        floats.resize(len, 0.0);
    }
}

/// Transposes `W` lanes that lie one after another, in squares of four as far as they go.
#[inline(always)]
fn interleave<const W: usize>(panel: &mut [[f32; W]], lanes: &[f32]) {
    let depth = panel.len();
    let (squares, rest) = panel.as_chunks_mut::<4>();
    for first in (0..W).step_by(4) {
        let [a, b, c, d] = core::array::from_fn(|lane| lanes[(first + lane) * depth..].as_chunks::<4>().0);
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

struct Accumulate<'a> {
    panels: &'a Panels,
    c: &'a mut [u8],
    pitch: usize,
}

impl Loop for Accumulate<'_> {
    #[inline(always)]
    fn run<const COLUMNS: usize>(self, vectors: impl Vectors<COLUMNS>) {
        let Self { panels, c, pitch } = self;
        let mut edge = [[[0_u8; 4]; COLUMNS]; PATCH_ROWS];
        // The cores take turns, so C has left the host's cache. Row by row, the host fetches it ahead.
        for (row, a) in panels.a.panels::<PATCH_ROWS>(panels.depth) {
            let rows = PATCH_ROWS.min(panels.a.lanes - row);
            for (column, b) in panels.b.panels::<COLUMNS>(panels.depth) {
                let columns = COLUMNS.min(panels.b.lanes - column);
                let c = &mut c[row * pitch + 4 * column..];
                // A patch that reaches over the edge of C is worked on in a copy.
                let is_whole = rows == PATCH_ROWS && columns == COLUMNS;
                let edge = edge.as_flattened_mut().as_flattened_mut();
                let (sums, sums_pitch) = if is_whole {
                    (&mut *c, pitch)
                } else {
                    copy_rows(edge, 4 * COLUMNS, c, pitch, [rows, columns]);
                    (&mut *edge, 4 * COLUMNS)
                };
                accumulate_patch(vectors, sums, sums_pitch, a, b, panels.products_are_exact);
                if !is_whole {
                    copy_rows(c, pitch, edge, 4 * COLUMNS, [rows, columns]);
                }
            }
        }
    }
}

#[inline(never)]
fn copy_rows(to: &mut [u8], to_pitch: usize, from: &[u8], from_pitch: usize, [rows, columns]: [usize; 2]) {
    for row in 0..rows {
        to[row * to_pitch..][..4 * columns].copy_from_slice(&from[row * from_pitch..][..4 * columns]);
    }
}

#[inline(always)]
fn accumulate_patch<const COLUMNS: usize, V: Vectors<COLUMNS>>(
    vectors: V,
    c: &mut [u8],
    pitch: usize,
    a: &[[f32; PATCH_ROWS]],
    b: &[[f32; COLUMNS]],
    products_are_exact: bool,
) {
    let mut sums = [vectors.load(&[0.0; COLUMNS]); PATCH_ROWS];
    for (row, sums) in sums.iter_mut().enumerate() {
        *sums = vectors.read(&c[row * pitch..]);
    }
    if V::CAN_FUSE && products_are_exact {
        for (a, b) in a.iter().zip(b) {
            let b = vectors.load(b);
            for (sums, a) in sums.iter_mut().zip(a) {
                *sums = vectors.add_exact_products(*sums, *a, b);
            }
        }
    } else {
        for (a, b) in a.iter().zip(b) {
            let b = vectors.load(b);
            for (sums, a) in sums.iter_mut().zip(a) {
                *sums = vectors.add_products(*sums, *a, b);
            }
        }
    }
    for (row, sums) in sums.into_iter().enumerate() {
        vectors.write(&mut c[row * pitch..], sums);
    }
}

#[cfg(test)]
mod tests {
    use alloc::vec;

    use super::*;

    /// Finite elements of `dtype`. Those of 16 bits have every exponent, so some products of bfloat16 underflow.
    fn elements(dtype: Number, count: usize, mut state: u32) -> Vec<u8> {
        let mut bytes = Vec::new();
        for _ in 0..count {
            state = state.wrapping_mul(747_796_405).wrapping_add(2_891_336_453);
            let bits = match dtype {
                Number::Half => state & 0xfbff_0000,
                Number::BFloat16 => state & 0x83ff_0000 | 0x1c00_0000,
                _ => state & 0x81ff_ffff | 0x3e00_0000,
            };
            bytes.extend(&bits.to_le_bytes()[4 - dtype.size()..]);
        }
        bytes
    }

    #[test]
    fn every_level_has_the_bits_of_a_plain_loop() {
        for dtype in [Number::Half, Number::BFloat16, Number::Float] {
            for [m, n, depth] in [[1, 1, 1], [8, 128, 16], [7, 83, 37], [18, 15, 6]] {
                for [a_is_along_k, b_is_along_k] in [[true, false], [false, true]] {
                    let [a_bytes, b_bytes] = [1, 2].map(|seed| elements(dtype, 130 * 130, seed));
                    let block = |bytes, lanes, depth_is_contiguous| Block {
                        bytes,
                        dtype,
                        lanes,
                        depth,
                        depth_is_contiguous,
                        pitch: 130 * dtype.size(),
                    };
                    let a = block(&a_bytes, m, a_is_along_k);
                    let b = block(&b_bytes, n, b_is_along_k);
                    let pitch = n + 3;
                    let ours = Level::agreed(|level| {
                        let mut panels = Panels { level, ..Panels::default() };
                        let mut c = vec![0_u32; (m + 1) * pitch];
                        panels.load_a(a);
                        panels.load_b(b);
                        (0..2).for_each(|_| panels.accumulate(bytemuck::cast_slice_mut(&mut c), 4 * pitch));
                        c
                    });
                    for (place, ours) in ours.into_iter().enumerate() {
                        let [row, column] = [place / pitch, place % pitch];
                        let steps = (0..depth).chain(0..depth).filter(|_| row < m && column < n);
                        let sum = steps.fold(0.0, |sum, k| sum + element(a, row, k) * element(b, column, k));
                        assert_eq!(ours, sum.to_bits(), "{dtype:?} {m} x {n} x {depth} at [{row}, {column}]");
                    }
                }
            }
        }
    }

    fn element(block: Block, lane: usize, k: usize) -> f32 {
        let [row, column] = if block.depth_is_contiguous { [lane, k] } else { [k, lane] };
        let mut float = [0.0];
        crate::widen(
            block.dtype,
            &mut float,
            &block.bytes[row * block.pitch + column * block.dtype.size()..],
        );
        float[0]
    }
}
