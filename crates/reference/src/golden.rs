//! The reference result in the output's own type. A floating matmul is summed in `f32` and rounded once at the end;
//! an int8 matmul is summed exactly, in `i32`.

use alloc::{rc::Rc, vec, vec::Vec};

use ascend_device::DType;
use half::{bf16, f16};

use super::reference::Reference;
use super::{MatmulShape, Operation, Problem, share};

/// The part of the progress that the sums take, where rounding follows.
const SUMMING_SHARE: f32 = 0.95;
/// Columns and depth of an int8 matmul in one piece of work. That slab of B stays in the host's cache.
const SLAB: [u64; 2] = [128, 1024];

#[derive(Default)]
pub(super) struct Golden {
    sums: Reference,
    /// The result, where it is not `sums` itself.
    bytes: Vec<u8>,
    /// Of an int8 matmul: each piece is one row of A times one slab of B.
    pieces_done: u64,
    b_slab: Vec<i16>,
}

impl Golden {
    pub fn bytes(&self) -> &[u8] {
        if self.bytes.is_empty() { self.sums.bytes() } else { &self.bytes }
    }

    pub fn advance(&mut self, problem: &Problem, inputs: &[Rc<Vec<u8>>], budget: u64) -> f32 {
        match (&problem.operation, problem.output) {
            (Operation::Matmul(shape), DType::Int32) => self.multiply_integers(shape, inputs, budget),
            (Operation::Matmul(_), DType::Half | DType::BFloat16) => {
                let widened = Problem { output: DType::Float, ..problem.clone() };
                let summed = self.sums.advance(&widened, inputs, budget);
                if summed < 1.0 {
                    return SUMMING_SHARE * summed;
                }
                let rounded = self.round(problem.output, budget);
                if rounded < 1.0 { SUMMING_SHARE + (0.999 - SUMMING_SHARE) * rounded } else { 1.0 }
            }
            _ => self.sums.advance(problem, inputs, budget),
        }
    }

    fn round(&mut self, dtype: DType, budget: u64) -> f32 {
        let sums = self.sums.bytes().as_chunks::<4>().0;
        let waiting = &sums[self.bytes.len() / 2..];
        self.bytes.reserve_exact(2 * waiting.len());
        for sum in &waiting[..(budget / 3 + 1).min(waiting.len() as u64) as usize] {
            let sum = f32::from_le_bytes(*sum);
            self.bytes.extend(match dtype {
                DType::Half => f16::from_f32(sum).to_le_bytes(),
                _ => bf16::from_f32(sum).to_le_bytes(),
            });
        }
        share(self.bytes.len() as f64, 2.0 * sums.len() as f64, self.bytes.len() == 2 * sums.len())
    }

    fn multiply_integers(&mut self, shape: &MatmulShape, inputs: &[Rc<Vec<u8>>], budget: u64) -> f32 {
        let k_slabs = shape.k.div_ceil(SLAB[1]);
        let pieces = shape.m * k_slabs * shape.n.div_ceil(SLAB[0]);
        if self.bytes.is_empty() {
            self.bytes = match inputs.get(2) {
                Some(bias) => bias.repeat(shape.m as usize),
                None => vec![0; (4 * shape.m * shape.n) as usize],
            };
        }
        let [a, b] = [0, 1].map(|input| move |index: u64| i16::from(inputs[input][index as usize] as i8));
        let mut work = 0;
        let mut a_row = Vec::new();
        while self.pieces_done < pieces && work <= budget {
            let row = self.pieces_done % shape.m;
            let slab = self.pieces_done / shape.m;
            let first_column = slab / k_slabs * SLAB[0];
            let first_k = slab % k_slabs * SLAB[1];
            let depths = first_k..shape.k.min(first_k + SLAB[1]);
            if row == 0 {
                self.b_slab.clear();
                for column in first_column..shape.n.min(first_column + SLAB[0]) {
                    self.b_slab.extend(depths.clone().map(|k| b(shape.b_index(k, column))));
                }
                work += self.b_slab.len() as u64;
            }
            a_row.clear();
            a_row.extend(depths.map(|k| a(shape.a_index(row, k))));
            let c = &mut self.bytes.as_chunks_mut().0[(row * shape.n + first_column) as usize..];
            for (c, b_column) in c.iter_mut().zip(self.b_slab.chunks(a_row.len())) {
                // One slab's sum stays below 2^25. The whole can wrap, as the chip's accumulator does.
                let products = a_row.iter().zip(b_column).map(|(a, b)| i32::from(*a) * i32::from(*b));
                *c = products.fold(i32::from_le_bytes(*c), i32::wrapping_add).to_le_bytes();
            }
            work += (self.b_slab.len() / 8 + a_row.len()) as u64 + SLAB[0];
            self.pieces_done += 1;
        }
        share(self.pieces_done as f64, pieces as f64, self.pieces_done == pieces)
    }
}

#[cfg(test)]
mod tests {
    use super::super::Data;
    use super::*;

    fn finished(shape: MatmulShape, input: DType, output: DType) -> Data {
        let mut data = Data::new(Problem { operation: Operation::Matmul(shape), input, output, seed: 5 });
        while data.generate(1 << 20) < 1.0 {}
        while data.compute_reference(100) < 1.0 {}
        data
    }

    #[test]
    fn int8_is_exact_over_its_whole_range() {
        for transposed in [false, true] {
            let shape = MatmulShape {
                m: 3,
                n: 131,
                k: 1030,
                trans_a: transposed,
                trans_b: transposed,
                is_bias: true,
            };
            let data = finished(shape, DType::Int8, DType::Int32);
            assert!([0x80, 0x7f].iter().all(|extreme| data.inputs[1].contains(extreme)));
            let at = |input: usize, index| DType::Int8.get(&data.inputs[input], index).unwrap();
            for (row, column) in (0..3 * 131).map(|index| (index / 131, index % 131)) {
                let products =
                    (0..1030).map(|k| at(0, shape.a_index(row, k)) * at(1, shape.b_index(k, column)));
                let bias = DType::Int32.get(&data.inputs[2], column).unwrap();
                assert!((-128.0..128.0).contains(&bias));
                assert_eq!(
                    DType::Int32.get(data.reference(), row * 131 + column),
                    Some(products.sum::<f64>() + bias)
                );
            }
        }
    }

    #[test]
    fn a_narrow_result_is_the_float_one_rounded_once() {
        let shape = MatmulShape { m: 9, n: 20, k: 300, trans_a: false, trans_b: false, is_bias: true };
        let [wide, narrow] = [DType::Float, DType::Half].map(|output| finished(shape, DType::Half, output));
        let sums = wide.reference().as_chunks().0.iter().map(|sum| f32::from_le_bytes(*sum));
        assert!(sums.flat_map(|sum| f16::from_f32(sum).to_le_bytes()).eq(narrow.reference().iter().copied()));
    }
}
