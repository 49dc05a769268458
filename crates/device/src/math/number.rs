//! Lanes as numbers.

use alloc::{vec, vec::Vec};

use super::{narrow, widen};
use crate::dtype::DType;

/// The greater, or NaN if either is. Plus zero is above minus zero.
pub(crate) fn larger(a: f32, b: f32) -> f32 {
    if a.is_nan() || (!b.is_nan() && a.total_cmp(&b).is_ge()) { a } else { b }
}

pub(crate) fn smaller(a: f32, b: f32) -> f32 {
    -larger(-a, -b)
}

/// `dtype` is a float type.
pub(crate) fn floats(dtype: DType, bytes: &[u8]) -> Vec<f32> {
    let mut floats = vec![0.0; bytes.len() / dtype.size() as usize];
    widen(dtype, &mut floats, bytes);
    floats
}

/// Rounds to nearest even.
pub(crate) fn from_floats(dtype: DType, floats: &[f32]) -> Vec<u8> {
    let mut bytes = vec![0; floats.len() * dtype.size() as usize];
    narrow(dtype, &mut bytes, bytemuck::cast_slice(floats));
    bytes
}

/// `dtype` is an integer type.
pub(crate) fn integers(dtype: DType, bytes: &[u8]) -> Vec<i128> {
    let size = dtype.size() as usize;
    let spare = 64 - 8 * dtype.size();
    let read = |element: &[u8]| {
        let bits = element.iter().rev().fold(0, |bits, byte| bits << 8 | u64::from(*byte));
        if dtype.is_signed() { i128::from((bits << spare).cast_signed() >> spare) } else { bits.into() }
    };
    bytes.chunks_exact(size).map(read).collect()
}

/// Wraps.
pub(crate) fn from_integers(dtype: DType, integers: impl Iterator<Item = i128>) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(integers.size_hint().0 * dtype.size() as usize);
    integers.for_each(|value| bytes.extend_from_slice(&value.to_le_bytes()[..dtype.size() as usize]));
    bytes
}
