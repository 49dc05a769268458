//! The reference result, as the samples' `gen_data.py` computes it: whole tensors, widened to `f32`, with the bias
//! added last. It knows no tiling and calls no code of the device.

use alloc::{rc::Rc, vec, vec::Vec};
use core::ops::Range;

use ascend_device::DType;
use half::{bf16, f16};

use super::dot_products::{self, FLOAT_COLUMNS as COLUMNS, ROWS};
use super::{MatmulShape, Operation, Problem, share};

/// Elements of an Add in one piece of work.
const STRETCH: usize = 1 << 16;
/// Rows, columns and depth of a matmul in one piece of work. The slab of B stays in the host's cache.
const SLAB: [u64; 3] = [256, 256, 256];

#[derive(Default)]
pub(super) struct Reference {
    bytes: Vec<u8>,
    pieces_done: u64,
    /// The value of every 16-bit pattern.
    widened: Vec<f32>,
    b_slab: Vec<[f32; COLUMNS]>,
}

impl Reference {
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    #[inline(never)]
    pub fn advance(&mut self, problem: &Problem, inputs: &[Rc<Vec<u8>>], budget: u64) -> f32 {
        let output = problem.output();
        let pieces = match &problem.operation {
            Operation::Matmul(shape) => slab_counts(shape).iter().product(),
            _ => output.elements().div_ceil(STRETCH as u64),
        };
        if self.pieces_done == 0 {
            self.bytes = vec![0; output.bytes() as usize];
        }
        let mut work = 0;
        while self.pieces_done < pieces && work <= budget {
            work += match &problem.operation {
                Operation::Matmul(shape) => self.multiply_slab(shape, problem.input, inputs),
                _ => self.add_stretch(problem.input, &inputs[0], &inputs[1]),
            };
            self.pieces_done += 1;
        }
        share(self.pieces_done as f64, pieces as f64, self.pieces_done == pieces)
    }

    fn add_stretch(&mut self, dtype: DType, x: &[u8], y: &[u8]) -> u64 {
        fn each<const N: usize>(z: &mut [u8], x: &[u8], y: &[u8], sum: impl Fn([u8; N], [u8; N]) -> [u8; N]) {
            for ((z, x), y) in z.as_chunks_mut().0.iter_mut().zip(x.as_chunks().0).zip(y.as_chunks().0) {
                *z = sum(*x, *y);
            }
        }
        let size = STRETCH * dtype.size() as usize;
        let start = self.pieces_done as usize * size;
        let z = &mut self.bytes[start..x.len().min(start + size)];
        let x = &x[start..];
        let y = &y[start..];
        match dtype {
            DType::Half => {
                each(z, x, y, |x, y| (f16::from_le_bytes(x) + f16::from_le_bytes(y)).to_le_bytes())
            }
            DType::BFloat16 => {
                each(z, x, y, |x, y| (bf16::from_le_bytes(x) + bf16::from_le_bytes(y)).to_le_bytes())
            }
            DType::Int32 => {
                each(z, x, y, |x, y| u32::from_le_bytes(x).wrapping_add(u32::from_le_bytes(y)).to_le_bytes())
            }
            DType::Int16 => {
                each(z, x, y, |x, y| u16::from_le_bytes(x).wrapping_add(u16::from_le_bytes(y)).to_le_bytes())
            }
            DType::Int8 => each(z, x, y, |[x], [y]| [x.wrapping_add(y)]),
            _ => each(z, x, y, |x, y| (f32::from_le_bytes(x) + f32::from_le_bytes(y)).to_le_bytes()),
        }
        3 * STRETCH as u64
    }

    /// Adds one slab's products to C. Slabs go down M first, so a slab of B is read once.
    fn multiply_slab(&mut self, shape: &MatmulShape, dtype: DType, inputs: &[Rc<Vec<u8>>]) -> u64 {
        let ([m_slabs, _, k_slabs], piece) = (slab_counts(shape), self.pieces_done);
        let slab = |number: u64, axis: usize, extent: u64| {
            number * SLAB[axis]..extent.min((number + 1) * SLAB[axis])
        };
        let rows = slab(piece % m_slabs, 0, shape.m);
        let depths = slab(piece / m_slabs % k_slabs, 2, shape.k);
        let columns = slab(piece / m_slabs / k_slabs, 1, shape.n);
        let depth = (depths.end - depths.start) as usize;
        if self.widened.is_empty() && dtype.size() == 2 {
            let widen = |bits| {
                if dtype == DType::Half {
                    f16::from_bits(bits).to_f32()
                } else {
                    bf16::from_bits(bits).to_f32()
                }
            };
            self.widened = (0..=u16::MAX).map(widen).collect();
        }
        let [a, b] = [0, 1].map(|input| Matrix { bytes: &inputs[input], widened: &self.widened });

        if rows.start == 0 {
            self.b_slab.resize(
                (columns.end - columns.start).div_ceil(COLUMNS as u64) as usize * depth,
                [0.0; COLUMNS],
            );
            for (strip, first) in self.b_slab.chunks_mut(depth).zip(columns.clone().step_by(COLUMNS)) {
                b.gather(
                    strip,
                    first..columns.end,
                    |column| shape.b_index(depths.start, column),
                    shape.b_index(1, 0),
                );
            }
        }
        let bias = inputs.get(2).filter(|_| depths.end == shape.k).map(|bias| bias.as_chunks::<4>().0);
        let c = self.bytes.as_chunks_mut::<4>().0;
        let mut a_strip = vec![[0.0; ROWS]; depth];
        for first_row in rows.clone().step_by(ROWS) {
            a.gather(
                &mut a_strip,
                first_row..rows.end,
                |row| shape.a_index(row, depths.start),
                shape.a_index(0, 1),
            );
            for (b_strip, first_column) in self.b_slab.chunks(depth).zip(columns.clone().step_by(COLUMNS)) {
                let width = COLUMNS.min((columns.end - first_column) as usize);
                for (row, sums) in (first_row..rows.end).zip(dot_products::of_floats(&a_strip, b_strip)) {
                    let c = &mut c[(row * shape.n + first_column) as usize..][..width];
                    let bias = bias.map_or(&[[0; 4]; COLUMNS][..], |bias| &bias[first_column as usize..]);
                    for ((c, sum), bias) in c.iter_mut().zip(&sums).zip(bias) {
                        *c = (f32::from_le_bytes(*c) + sum + f32::from_le_bytes(*bias)).to_le_bytes();
                    }
                }
            }
        }
        (rows.end - rows.start + 16) * (columns.end - columns.start + 16) * depth as u64 / 12
    }
}

fn slab_counts(shape: &MatmulShape) -> [u64; 3] {
    [shape.m.div_ceil(SLAB[0]), shape.n.div_ceil(SLAB[1]), shape.k.div_ceil(SLAB[2])]
}

struct Matrix<'a> {
    bytes: &'a [u8],
    /// Empty for a float matrix.
    widened: &'a [f32],
}

impl Matrix<'_> {
    /// Reads the first `W` of `lines` side by side. Each starts at `start(line)`, and its elements lie `step` apart.
    fn gather<const W: usize>(
        &self,
        strip: &mut [[f32; W]],
        lines: Range<u64>,
        start: impl Fn(u64) -> u64,
        step: u64,
    ) {
        for (place, line) in lines.take(W).enumerate() {
            let first = start(line) as usize;
            let step = step as usize;
            if let Some(widened) = self.widened.first_chunk::<{ 1 << 16 }>() {
                let line = self.bytes.as_chunks().0[first..].iter().step_by(step);
                strip
                    .iter_mut()
                    .zip(line)
                    .for_each(|(to, bits)| to[place] = widened[usize::from(u16::from_le_bytes(*bits))]);
            } else {
                let line = self.bytes.as_chunks().0[first..].iter().step_by(step);
                strip.iter_mut().zip(line).for_each(|(to, bytes)| to[place] = f32::from_le_bytes(*bytes));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::Data;
    use super::*;

    #[test]
    fn agrees_with_a_triple_loop_in_f64() {
        for (input, trans_a, trans_b) in
            [(DType::Half, false, false), (DType::BFloat16, true, false), (DType::Float, false, true)]
        {
            let shape = MatmulShape { m: 258, n: 261, k: 259, trans_a, trans_b, is_bias: true };
            let mut data = Data::new(Problem {
                operation: Operation::Matmul(shape),
                input,
                output: DType::Float,
                seed: 3,
            });
            while data.generate(1 << 20) < 1.0 {}
            while data.compute_reference(0) < 1.0 {}
            for (row, column) in
                (0..258).step_by(37).chain([257]).flat_map(|row| (0..261).map(move |column| (row, column)))
            {
                let a = |k| {
                    input.get(&data.inputs[0], if trans_a { k * 258 + row } else { row * 259 + k }).unwrap()
                };
                let b = |k| {
                    input
                        .get(&data.inputs[1], if trans_b { column * 259 + k } else { k * 261 + column })
                        .unwrap()
                };
                let exact = (0..259).map(|k| a(k) * b(k)).sum::<f64>()
                    + DType::Float.get(&data.inputs[2], column).unwrap();
                let computed = DType::Float.get(data.reference(), row * 261 + column).unwrap();
                assert!(
                    (computed - exact).abs() < 1e-4,
                    "{input:?} [{row}, {column}]: {computed} against {exact}"
                );
            }
        }
    }
}
