//! The commonest arithmetic of vector instructions, four floats at a time.

use bytemuck::{cast, cast_slice, cast_slice_mut};
use wide::{f32x4, i32x4};

use crate::vectors::map;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    /// Of the first operand, with the bits of `libm::expf`.
    Exp,
}

impl Arithmetic {
    /// The payload of a NaN is the host's.
    #[inline(never)]
    pub fn apply(self, results: &mut [f32], a: &[f32], b: &[f32]) {
        let results = cast_slice_mut(results);
        let [a, b] = [a, b].map(cast_slice);
        match self {
            Self::Add => map(results, a, b, |a: f32x4, b| a + b),
            Self::Subtract => map(results, a, b, |a: f32x4, b| a - b),
            Self::Multiply => map(results, a, b, |a: f32x4, b| a * b),
            Self::Divide => map(results, a, b, |a: f32x4, b| a / b),
            Self::Exp => map(results, a, a, |a, _| exp(a)),
        }
    }
}

/// fdlibm's method, with its coefficients: `x = k ln 2 + r`, and a rational function of `r`. Where `libm` branches on
/// the size of `x`, this selects.
#[inline(always)]
fn exp(x: f32x4) -> f32x4 {
    let splat = f32x4::splat;
    let bits = |bits| splat(f32::from_bits(bits));
    let size = x.abs();
    if !size.simd_lt(splat(87.0)).all() {
        return f32x4::from_array(x.to_array().map(libm::expf));
    }
    let sign = x & splat(-0.0);
    let nearest = (bits(0x3fb8_aa3b) * x + (splat(0.5) | sign)).fast_trunc_int().round_float();
    let is_past_half_ln2 = size.simd_gt(bits(0x3eb1_7218));
    let k = size.simd_gt(bits(0x3f85_1592)).select(nearest, is_past_half_ln2 & (f32x4::ONE | sign));
    let high = x - k * bits(0x3f31_7200);
    let low = k * bits(0x35bf_be8e);
    let r = high - low;
    let square = r * r;
    let c = r - square * (splat(0.166_666_25) + square * splat(-0.002_766_733_3));
    let fraction = f32x4::ONE + (r * c / (splat(2.0) - c) - low + high);
    let power: f32x4 = cast((k.fast_trunc_int() + i32x4::splat(127)) << 23_u32);
    size.simd_gt(bits(0x3900_0000)).select(fraction * power, f32x4::ONE + x)
}

#[cfg(test)]
mod tests {
    use alloc::{vec, vec::Vec};

    use super::*;

    #[test]
    fn exp_has_the_bits_of_libm() {
        let edges = [0x3900_0000, 0x3eb1_7218, 0x3f85_1592, 87_f32.to_bits(), f32::INFINITY.to_bits()];
        let near_edges = edges.into_iter().flat_map(|edge: u32| edge - 4..edge + 4);
        let sizes = near_edges.chain((0..1 << 31).step_by(4099));
        let inputs: Vec<f32> = sizes.map(f32::from_bits).flat_map(|size| [size, -size]).collect();
        let mut results = vec![0.0; inputs.len()];
        Arithmetic::Exp.apply(&mut results, &inputs, &inputs);
        for (x, ours) in inputs.into_iter().zip(results) {
            assert_eq!(ours.to_bits(), libm::expf(x).to_bits(), "{x}");
        }
    }
}
