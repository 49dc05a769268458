//! Turns the cube's less usual inputs into the floats or the int8 that its arithmetic takes.

use alloc::vec::Vec;

/// One int8 for each half of a byte, the lower half first.
pub(crate) fn unpack_int4(packed: &[u8]) -> Vec<u8> {
    let halves = |byte: &u8| [(byte << 4).cast_signed() >> 4, byte.cast_signed() >> 4].map(i8::cast_unsigned);
    packed.iter().flat_map(halves).collect()
}

/// Which way a float goes that lies halfway between two of HF32: `SetHF32TransMode`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ties {
    ToEven,
    ToZero,
}

/// Rounds floats to the nearest with `fraction_bits` bits after the point.
pub(crate) fn round_to_hf32(floats: &mut [u8], fraction_bits: u32, ties: Ties) {
    let dropped = 23 - fraction_bits;
    for float in floats.as_chunks_mut::<4>().0 {
        let bits = u32::from_le_bytes(*float);
        if f32::from_bits(bits).is_finite() {
            let at_a_tie = if ties == Ties::ToEven { bits >> dropped & 1 } else { 0 };
            *float = ((bits + (1 << (dropped - 1)) - 1 + at_a_tie) >> dropped << dropped).to_le_bytes();
        }
    }
}

/// Spreads a 2-in-4 sparse B out to its full depth. Each of its elements has two bits of `index`, the lowest first.
/// The first of a pair counts from the start of its four, and the second from one further on (`MmadWithSparse`).
pub(crate) fn expand_sparse(dense: &[u8], index: &[u8]) -> Vec<u8> {
    let places = index.iter().flat_map(|byte| [byte & 15, byte >> 4]);
    let four = |([first, second], places): (&[u8; 2], u8)| {
        let mut four = [0_u8; 4];
        four[usize::from(places & 3)] = *first;
        let other = &mut four[usize::from((places >> 2) + 1).min(3)];
        *other = other.wrapping_add(*second);
        four
    };
    dense.as_chunks().0.iter().zip(places).flat_map(four).collect()
}

/// An 8-bit float with 4 bits of exponent and 3 of fraction. It has no infinity.
pub(crate) fn from_e4m3(code: u8) -> f32 {
    let magnitude = u32::from(code & 0x7f);
    // Scaling by 2^120 moves the exponent's bias from 7 to 127, and normalises subnormals.
    let value = if magnitude == 0x7f {
        f32::NAN
    } else {
        f32::from_bits(magnitude << 20) * f32::from_bits(247 << 23)
    };
    if code & 0x80 == 0 { value } else { -value }
}

/// The upper byte of a half.
pub(crate) fn from_e5m2(code: u8) -> f32 {
    half::f16::from_bits(u16::from(code) << 8).to_f32()
}

/// Huawei's HiFloat8. After the sign, a prefix says how many of the remaining bits are the exponent's.
pub(crate) fn from_hifloat8(code: u8) -> f32 {
    let rest = i32::from(code & 0x7f);
    let (exponent_bits, fraction_bits) = match rest >> 3 {
        0 | 1 => (0, 3),
        2 | 3 => (1, 3),
        4..8 => (2, 3),
        8..12 => (3, 2),
        _ => (4, 1),
    };
    // The exponent's first bit is its sign, and stands in the place of its leading 1.
    let top = (1 << exponent_bits) >> 1;
    let field = rest >> fraction_bits;
    let size = if top == 0 { 0 } else { top | (field & (top - 1)) };
    let exponent = if field & top == 0 { size } else { -size };
    let fraction = rest & ((1 << fraction_bits) - 1);
    let value = match rest {
        0 if code == 0 => 0.0,
        0 => f32::NAN,
        1..8 => libm::ldexpf(1.0, rest - 23),
        0x6f => f32::INFINITY,
        _ => libm::ldexpf(((1 << fraction_bits) + fraction) as f32, exponent - fraction_bits),
    };
    if code & 0x80 == 0 { value } else { -value }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn narrow_inputs_have_their_documented_values() {
        assert_eq!(unpack_int4(&[118, 0x8f]), [6, 7, 255, 248]);
        assert_eq!([0x38, 0x7e, 0x81].map(from_e4m3), [1.0, 448.0, -1.0 / 512.0]);
        assert_eq!([0x3c, 0x7b].map(from_e5m2), [1.0, 57344.0]);
        // These come from the Python package en_dtypes.
        assert_eq!([8, 0x18, 0x6e, 0xa9].map(from_hifloat8), [1.0, 0.5, 32768.0, -9.0]);
        assert_eq!([1, 0x7f].map(from_hifloat8), [1.0 / 4_194_304.0, 1.5 / 32768.0]);
        assert_eq!(expand_sparse(&[1, 2, 3, 4], &[0b0100_1001]), [0, 1, 0, 2, 3, 0, 4, 0]);
    }

    #[test]
    fn hf32_breaks_ties_as_it_is_told() {
        let rounded = |bits: u32, ties| {
            let mut float = bits.to_le_bytes();
            round_to_hf32(&mut float, 11, ties);
            u32::from_le_bytes(float)
        };
        assert_eq!(rounded(0x3f80_1800, Ties::ToEven), 0x3f80_2000);
        assert_eq!(rounded(0x3f80_1800, Ties::ToZero), 0x3f80_1000);
        assert_eq!(rounded(0x3f80_1801, Ties::ToZero), 0x3f80_2000);
    }
}
