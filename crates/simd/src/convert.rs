//! Conversions between `f32` and the 16-bit floats, four lanes at a time.
//!
//! `half` defines these types, and the tests hold every function here to it. Its portable conversions branch on
//! each element, though. Here a 16-bit float is read from the upper half of a lane, and written to the lower.

use bytemuck::cast;
use wide::{f32x4, i32x4, u16x8, u32x4};

use crate::Number;
use crate::vectors::map;

pub(crate) const NAN: u32 = 0x7fc0_0000;

/// Hosts disagree on the payload of a NaN that arithmetic produces.
#[inline(always)]
pub(crate) fn with_one_nan(values: f32x4) -> f32x4 {
    values.simd_eq(values).select(values, f32x4::splat(f32::from_bits(NAN)))
}

#[inline(always)]
pub(crate) fn from_half(upper: u32x4) -> f32x4 {
    let exponent = i32x4::splat(0x1f << 23);
    let placed = (cast::<_, i32x4>(upper) >> 3_u32) & i32x4::splat(!(7 << 28 | 0x1fff));
    let not_finite = (placed & exponent).simd_eq(exponent) & i32x4::splat(0xff << 23);
    // Scaling by 2^112 moves the exponent's bias from 15 to 127, and normalises subnormals.
    (cast::<_, f32x4>(placed) * f32x4::splat(f32::from_bits(239 << 23))) | cast::<_, f32x4>(not_finite)
}

#[inline(always)]
pub(crate) fn to_half(values: f32x4) -> u32x4 {
    let splat = i32x4::splat;
    let bits: i32x4 = cast(values);
    let sign = (bits >> 16_u32) & splat(0x8000);
    let magnitude = bits & splat(i32::MAX);
    // Adding 0.5 leaves a subnormal half's bits, rounded to even, at the bottom of the float.
    let subnormal = cast::<_, i32x4>(values.abs() + f32x4::splat(0.5)) - splat(0.5_f32.to_bits() as i32);
    let normal = (magnitude - splat((112 << 23) - 0xfff) + ((magnitude >> 13_u32) & splat(1))) >> 13_u32;
    let rounded = magnitude.simd_lt(splat(113 << 23)).select(subnormal, normal.min(splat(0x7c00)));
    cast(magnitude.simd_gt(splat(0xff << 23)).select(splat(0x7e00), rounded | sign))
}

#[inline(always)]
pub(crate) fn from_bfloat(upper: u32x4) -> f32x4 {
    cast(upper & u32x4::splat(0xffff_0000))
}

#[inline(always)]
pub(crate) fn to_bfloat(values: f32x4) -> u32x4 {
    let bits: u32x4 = cast(with_one_nan(values));
    (bits + u32x4::splat(0x7fff) + ((bits >> 16_u32) & u32x4::splat(1))) >> 16_u32
}

#[inline(never)]
pub(crate) fn widen_by_fours(dtype: Number, floats: &mut [f32], bytes: &[u8]) {
    #[inline(always)]
    fn each(to: &mut [u8], from: &[u8], convert: impl Fn(u32x4) -> f32x4) {
        map(to, from, from, |from: u16x8, _| {
            let zero = u16x8::ZERO;
            [convert(cast(zero.interleave_low(from))), convert(cast(zero.interleave_high(from)))]
        });
    }
    let to = bytemuck::cast_slice_mut(floats);
    match dtype {
        Number::Half => each(to, bytes, from_half),
        Number::BFloat16 => each(to, bytes, from_bfloat),
        _ => map(to, bytes, bytes, |from: [f32x4; 2], _| from),
    }
}

#[inline(never)]
pub(crate) fn narrow_by_fours(dtype: Number, to: &mut [u8], from: &[u8]) {
    #[inline(always)]
    fn each(to: &mut [u8], from: &[u8], convert: impl Fn(f32x4) -> u32x4) {
        map(to, from, from, |from: f32x4, _| convert(from).to_array().map(|lane| lane as u16));
    }
    let len = to.len() & !(dtype.size() - 1);
    let to = &mut to[..len];
    match dtype {
        Number::Half => each(to, from, to_half),
        Number::BFloat16 => each(to, from, to_bfloat),
        Number::Float => map(to, from, from, |from, _| with_one_nan(from)),
        _ => map(to, from, from, |from: u32x4, _| from),
    }
}

#[cfg(test)]
mod tests {
    use alloc::{vec, vec::Vec};

    use half::{bf16, f16};

    use super::*;
    use crate::Level;

    #[test]
    fn every_16_bit_float_widens_as_in_half() {
        let patterns: Vec<u16> = (0..=u16::MAX).chain(1..4).collect();
        let [halves, bfloats] = [Number::Half, Number::BFloat16].map(|dtype| {
            let bits = Level::agreed(|level| {
                let mut bits = vec![0_u32; patterns.len()];
                level.widen(dtype, bytemuck::cast_slice_mut(&mut bits), bytemuck::cast_slice(&patterns));
                bits
            });
            bits.into_iter().map(f32::from_bits)
        });
        let same =
            |ours: f32, theirs: f32| ours.to_bits() == theirs.to_bits() || (ours.is_nan() && theirs.is_nan());
        for ((bits, half), bfloat) in patterns.into_iter().zip(halves).zip(bfloats) {
            assert!(same(half, f16::from_bits(bits).to_f32()), "{bits:#x}");
            assert!(same(bfloat, bf16::from_bits(bits).to_f32()), "{bits:#x}");
        }
    }

    #[test]
    fn floats_around_every_tie_narrow_as_in_half() {
        let patterns: Vec<u32> =
            (0..1_u32 << 20).flat_map(|top| [0, 1, 0xfff].map(|low| top << 12 | low)).skip(1).collect();
        let [halves, bfloats, _] = [Number::Half, Number::BFloat16, Number::Float].map(|dtype| {
            Level::agreed(|level| {
                let mut narrowed = vec![0_u16; patterns.len() * dtype.size() / 2];
                level.narrow(dtype, bytemuck::cast_slice_mut(&mut narrowed), bytemuck::cast_slice(&patterns));
                narrowed
            })
        });
        for (bits, ours) in patterns.into_iter().zip(halves.into_iter().zip(bfloats)) {
            let value = f32::from_bits(bits);
            let (half, bfloat) = if value.is_nan() {
                (f16::NAN, bf16::NAN)
            } else {
                (f16::from_f32(value), bf16::from_f32(value))
            };
            assert_eq!(ours, (half.to_bits(), bfloat.to_bits()), "{bits:#x}");
        }
    }
}
