//! Lane-by-lane arithmetic on little-endian bytes.

use wide::{f32x4, i8x16, i16x8, i32x4, u32x4};

use crate::Number;
use crate::convert::{from_bfloat, from_half, to_bfloat, to_half, with_one_nan};
use crate::vectors::map;

#[inline(never)]
pub(crate) fn add_by_fours(dtype: Number, dst: &mut [u8], a: &[u8], b: &[u8]) {
    // An element that a tensor's end cuts in two is left out.
    let len = dst.len().min(a.len()).min(b.len()) & !(dtype.size() - 1);
    let dst = &mut dst[..len];
    match dtype {
        Number::Float => map(dst, a, b, |a: f32x4, b| with_one_nan(a + b)),
        Number::Half => in_pairs(dst, a, b, |a, b| to_half(from_half(a) + from_half(b))),
        Number::BFloat16 => in_pairs(dst, a, b, |a, b| to_bfloat(from_bfloat(a) + from_bfloat(b))),
        Number::Int32 => map(dst, a, b, |a: i32x4, b| a + b),
        Number::Int16 => map(dst, a, b, |a: i16x8, b| a + b),
        Number::Int64 => map(dst, a, b, u64::wrapping_add),
        Number::Int8 => map(dst, a, b, |a: i8x16, b| a + b),
    }
}

/// Works on the even and the odd 16-bit elements apart, which needs no shuffles.
#[inline(always)]
fn in_pairs(dst: &mut [u8], a: &[u8], b: &[u8], lanes: impl Fn(u32x4, u32x4) -> u32x4) {
    map(dst, a, b, |a: u32x4, b| lanes(a << 16_u32, b << 16_u32) | (lanes(a, b) << 16_u32));
}

#[cfg(test)]
mod tests {
    use alloc::{vec, vec::Vec};

    use super::*;
    use crate::Level;

    #[test]
    fn every_level_adds_alike() {
        let a: Vec<u16> = (0..=u16::MAX).chain(1..4).collect();
        for dtype in [Number::Half, Number::BFloat16, Number::Float, Number::Int16] {
            for factor in [1, 3, 40_503, u16::MAX] {
                let b: Vec<u16> = a.iter().map(|bits| bits.wrapping_mul(factor) ^ 0x8000).collect();
                Level::agreed(|level| {
                    let mut sums = vec![0; 2 * a.len()];
                    level.add(dtype, &mut sums, bytemuck::cast_slice(&a), bytemuck::cast_slice(&b));
                    sums
                });
            }
        }
    }
}
