//! Conversions between `f32` and the 16-bit floats.
//!
//! `half` defines these types, and the tests hold every function here to it. Its portable conversions branch on
//! each element, though, whereas these compile to vector code.

use bytemuck::cast;
use wide::{f32x4, i32x4, u16x8};

use crate::DType;

const NAN: u32 = 0x7fc0_0000;

/// Hosts disagree on the payload of a NaN that arithmetic produces.
#[inline(always)]
pub(super) fn float_to_bytes(value: f32) -> [u8; 4] {
    if value.is_nan() { NAN } else { value.to_bits() }.to_le_bytes()
}

#[inline(always)]
pub(super) fn half_from_bytes(bytes: [u8; 2]) -> f32 {
    let half = u32::from(u16::from_le_bytes(bytes));
    let magnitude = (half & 0x7fff) << 13;
    // Scaling by 2^112 moves the exponent's bias from 15 to 127, and normalises subnormals.
    let scaled = (f32::from_bits(magnitude) * f32::from_bits(239 << 23)).to_bits();
    let not_finite = if magnitude >= 0x1f << 23 { 0xff << 23 } else { 0 };
    f32::from_bits(scaled | not_finite | (half & 0x8000) << 16)
}

#[inline(always)]
pub(super) fn half_to_bytes(value: f32) -> [u8; 2] {
    let (sign, magnitude) = (value.to_bits() >> 16 & 0x8000, value.to_bits() & 0x7fff_ffff);
    // Adding 0.5 leaves a subnormal half's bits, rounded to even, at the bottom of the float.
    let subnormal = (f32::from_bits(magnitude) + 0.5).to_bits().wrapping_sub(0.5_f32.to_bits());
    let normal = magnitude.wrapping_sub(112 << 23).wrapping_add(0xfff + (magnitude >> 13 & 1)) >> 13;
    let rounded = if magnitude < 113 << 23 { subnormal } else { normal.min(0x7c00) };
    (if value.is_nan() { 0x7e00 } else { rounded | sign } as u16).to_le_bytes()
}

#[inline(always)]
pub(super) fn bfloat_from_bytes(bytes: [u8; 2]) -> f32 {
    f32::from_bits(u32::from(u16::from_le_bytes(bytes)) << 16)
}

#[inline(always)]
pub(super) fn bfloat_to_bytes(value: f32) -> [u8; 2] {
    let rounded = value.to_bits().wrapping_add(0x7fff + (value.to_bits() >> 16 & 1));
    ((if value.is_nan() { NAN } else { rounded } >> 16) as u16).to_le_bytes()
}

/// [`half_from_bytes`] for eight at once, in half the instructions that the compiler finds.
#[inline(always)]
fn halves_from_bytes(bytes: [u8; 16]) -> [f32; 8] {
    let halves: u16x8 = cast(bytes);
    cast([u16x8::ZERO.interleave_low(halves), u16x8::ZERO.interleave_high(halves)].map(|upper| {
        let exponent = i32x4::splat(0x1f << 23);
        let placed = (cast::<_, i32x4>(upper) >> 3_u32) & i32x4::splat(!(7 << 28));
        let not_finite = (placed & exponent).simd_eq(exponent) & i32x4::splat(0xff << 23);
        (cast::<_, f32x4>(placed) * f32x4::splat(f32::from_bits(239 << 23))) | cast::<_, f32x4>(not_finite)
    }))
}

/// Reads floats of `dtype` from `bytes`.
#[inline(never)]
pub(super) fn widen(dtype: DType, floats: &mut [f32], bytes: &[u8]) {
    fn each<const N: usize>(floats: &mut [f32], bytes: &[u8], convert: impl Fn([u8; N]) -> f32) {
        floats.iter_mut().zip(bytes.as_chunks().0).for_each(|(float, bytes)| *float = convert(*bytes));
    }
    match dtype {
        DType::Half => {
            let whole = floats.len().min(bytes.len() / 2) / 8 * 8;
            let eights = floats.as_chunks_mut().0.iter_mut().zip(bytes.as_chunks().0);
            eights.for_each(|(floats, bytes)| *floats = halves_from_bytes(*bytes));
            each(&mut floats[whole..], &bytes[2 * whole..], half_from_bytes);
        }
        DType::BFloat16 => each(floats, bytes, bfloat_from_bytes),
        _ => each(floats, bytes, f32::from_le_bytes),
    }
}

/// Fixpipe's cast: writes the 4-byte accumulators `from` as `dtype`, rounding to nearest even.
pub(crate) fn narrow(dtype: DType, to: &mut [u8], from: &[u8]) {
    fn each<const N: usize>(to: &mut [u8], from: &[u8], convert: impl Fn([u8; 4]) -> [u8; N]) {
        to.as_chunks_mut().0.iter_mut().zip(from.as_chunks().0).for_each(|(to, from)| *to = convert(*from));
    }
    match dtype {
        DType::Half => each(to, from, |bytes| half_to_bytes(f32::from_le_bytes(bytes))),
        DType::BFloat16 => each(to, from, |bytes| bfloat_to_bytes(f32::from_le_bytes(bytes))),
        DType::Float => each(to, from, |bytes| float_to_bytes(f32::from_le_bytes(bytes))),
        _ => each(to, from, |bytes| bytes),
    }
}

#[cfg(test)]
mod tests {
    use half::{bf16, f16};

    use super::*;

    #[test]
    fn every_16_bit_float_widens_as_in_half() {
        for bits in 0..=u16::MAX {
            let same = |ours: f32, theirs: f32| {
                ours.to_bits() == theirs.to_bits() || (ours.is_nan() && theirs.is_nan())
            };
            assert!(same(half_from_bytes(bits.to_le_bytes()), f16::from_bits(bits).to_f32()), "{bits:#x}");
            assert!(same(bfloat_from_bytes(bits.to_le_bytes()), bf16::from_bits(bits).to_f32()), "{bits:#x}");
        }
    }

    #[test]
    fn a_slice_widens_as_its_elements_do() {
        let bytes: alloc::vec::Vec<u8> = (0..=u16::MAX).chain(1..4).flat_map(u16::to_le_bytes).collect();
        let mut floats = alloc::vec![0.0; bytes.len()];
        widen(DType::Half, &mut floats, &bytes);
        for (float, bytes) in floats.iter().zip(bytes.as_chunks().0) {
            assert_eq!(float.to_bits(), half_from_bytes(*bytes).to_bits(), "{bytes:?}");
        }
    }

    #[test]
    fn floats_around_every_tie_narrow_as_in_half() {
        for bits in (0..1_u32 << 20).flat_map(|top| [0, 1, 0xfff].map(|low| top << 12 | low)) {
            let value = f32::from_bits(bits);
            let (half, bfloat) = if value.is_nan() {
                (f16::NAN, bf16::NAN)
            } else {
                (f16::from_f32(value), bf16::from_f32(value))
            };
            assert_eq!(half_to_bytes(value), half.to_le_bytes(), "{bits:#x}");
            assert_eq!(bfloat_to_bytes(value), bfloat.to_le_bytes(), "{bits:#x}");
        }
    }
}
