//! Lane-by-lane arithmetic on little-endian bytes.

use super::convert::{bfloat_from_bytes, bfloat_to_bytes, float_to_bytes, half_from_bytes, half_to_bytes};
use crate::DType;

#[inline(always)]
fn lanes<const N: usize>(dst: &mut [u8], a: &[u8], b: &[u8], lane: impl Fn([u8; N], [u8; N]) -> [u8; N]) {
    let sources = a.as_chunks().0.iter().zip(b.as_chunks().0);
    dst.as_chunks_mut().0.iter_mut().zip(sources).for_each(|(dst, (a, b))| *dst = lane(*a, *b));
}

/// A sum of 16-bit floats is taken in `f32`. That has over twice their precision, so rounding twice does no harm.
pub(crate) fn add(dtype: DType, dst: &mut [u8], a: &[u8], b: &[u8]) {
    match dtype {
        DType::Float => {
            lanes(dst, a, b, |a, b| float_to_bytes(f32::from_le_bytes(a) + f32::from_le_bytes(b)))
        }
        DType::Half => lanes(dst, a, b, |a, b| half_to_bytes(half_from_bytes(a) + half_from_bytes(b))),
        DType::BFloat16 => {
            lanes(dst, a, b, |a, b| bfloat_to_bytes(bfloat_from_bytes(a) + bfloat_from_bytes(b)))
        }
        DType::Int32 => {
            lanes(dst, a, b, |a, b| i32::from_le_bytes(a).wrapping_add(i32::from_le_bytes(b)).to_le_bytes())
        }
        DType::Int16 => {
            lanes(dst, a, b, |a, b| i16::from_le_bytes(a).wrapping_add(i16::from_le_bytes(b)).to_le_bytes())
        }
        DType::Int8 => lanes(dst, a, b, |[a], [b]| [a.wrapping_add(b)]),
    }
}
