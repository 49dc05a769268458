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

/// As [`from_floats`] for a type of 16 bits, but a tie rounds away from zero.
pub(crate) fn from_floats_ties_away(dtype: DType, mut floats: Vec<f32>) -> Vec<u8> {
    // The lowest bit takes a tie past the middle, and no other value.
    for float in &mut floats {
        *float = f32::from_bits(float.to_bits() | u32::from(float.is_finite()));
    }
    from_floats(dtype, &floats)
}

/// `dtype` is an integer type.
pub(crate) fn integers(dtype: DType, bytes: &[u8]) -> Vec<i128> {
    fn each<const N: usize>(dtype: DType, bytes: &[u8]) -> Vec<i128> {
        let spare = 64 - 8 * N;
        let is_signed = dtype.is_signed();
        let read = |element: &[u8; N]| {
            let mut word = [0; 8];
            word[..N].copy_from_slice(element);
            let bits = u64::from_le_bytes(word);
            if is_signed { i128::from((bits << spare).cast_signed() >> spare) } else { bits.into() }
        };
        bytes.as_chunks().0.iter().map(read).collect()
    }
    match dtype.size() {
        1 => each::<1>(dtype, bytes),
        2 => each::<2>(dtype, bytes),
        4 => each::<4>(dtype, bytes),
        _ => each::<8>(dtype, bytes),
    }
}

/// Wraps.
pub(crate) fn from_integers(dtype: DType, integers: impl Iterator<Item = i128>) -> Vec<u8> {
    let size = dtype.size() as usize;
    let mut bytes = Vec::with_capacity(integers.size_hint().0 * size + 8);
    for value in integers {
        // A copy of a fixed length is one instruction, and any other is a call.
        bytes.extend_from_slice(&(value as u64).to_le_bytes());
        bytes.truncate(bytes.len() - 8 + size);
    }
    bytes
}
