//! What Fixpipe does to a sum on its way out of L0C: ReLU, and quantisation by a 64-bit parameter.
//!
//! The bits of the parameter are those of `QUANT_PRE`, in Huawei's page on quantisation on the way (随路量化).

use super::narrow;
use crate::dtype::DType;

/// The multiplier is a float of which only the upper 10 bits of the fraction count.
const MULTIPLIER: u64 = 0xffff_e000;
/// Asks for a shift to the right, and then 16 bits, before an integer is multiplied. The 950 ignores it.
pub(crate) const SHIFTS: u64 = 1 << 36;
/// An 8-bit result is signed. It is this bit that says so, and not the type of the destination.
const IS_SIGNED: u64 = 1 << 46;
const LARGEST_HALF: f32 = 65504.0;

/// ReLU on 4-byte sums of `dtype`. A NaN stays.
pub(crate) fn rectify(dtype: DType, sums: &mut [u8]) {
    for sum in sums.as_chunks_mut::<4>().0 {
        let is_negative =
            if dtype.is_integer() { i32::from_le_bytes(*sum) < 0 } else { f32::from_le_bytes(*sum) < 0.0 };
        if is_negative {
            *sum = [0; 4];
        }
    }
}

/// Writes a row of `sums` of the type `from` as the type `to`. `parameter` gives each column's. ReLU, where it is
/// wanted, comes first.
pub(crate) fn quantise(
    from: DType,
    to: DType,
    row: &mut [u8],
    sums: &[u8],
    parameter: impl Fn(usize) -> u64,
) {
    let sums = sums.as_chunks::<4>().0.iter().enumerate();
    if to.size() == 1 {
        for (byte, (column, sum)) in row.iter_mut().zip(sums) {
            let parameter = parameter(column);
            *byte = to_byte(scaled(from, *sum, parameter), parameter);
        }
        return;
    }
    let limit = if from.is_integer() && to == DType::Half { LARGEST_HALF } else { f32::INFINITY };
    let products: alloc::vec::Vec<f32> =
        sums.map(|(column, sum)| scaled(from, *sum, parameter(column)).clamp(-limit, limit)).collect();
    narrow(to, row, bytemuck::cast_slice(&products));
}

fn scaled(from: DType, sum: [u8; 4], parameter: u64) -> f32 {
    let value = if !from.is_integer() {
        f32::from_le_bytes(sum)
    } else if parameter & SHIFTS == 0 {
        i32::from_le_bytes(sum) as f32
    } else {
        let places = (parameter >> 32 & 15) + 1;
        (i32::from_le_bytes(sum) >> places).clamp(i16::MIN.into(), i16::MAX.into()) as f32
    };
    value * f32::from_bits((parameter & MULTIPLIER) as u32)
}

/// Rounds to 9 bits, adds the parameter's offset of 9 bits, and saturates.
fn to_byte(value: f32, parameter: u64) -> u8 {
    let offset = ((parameter >> 37 & 0x1ff) as i32 ^ 0x100) - 0x100;
    let moved = libm::rintf(value.clamp(-256.0, 255.0)) as i32 + offset;
    (if parameter & IS_SIGNED == 0 { moved.clamp(0, 255) } else { moved.clamp(-128, 127) }) as u8
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bytes(sums: [i32; 4], parameter: u64) -> [u8; 4] {
        let mut row = [0; 4];
        quantise(DType::Int32, DType::Int8, &mut row, bytemuck::cast_slice(&sums), |_| parameter);
        row
    }

    #[test]
    fn the_parameter_gives_the_scale_the_offset_and_the_sign() {
        let halving = u64::from(0.5_f32.to_bits());
        assert_eq!(bytes([5, 7, -9, 900], halving), [2, 4, 0, 255]);
        assert_eq!(bytes([5, 7, -9, 900], halving | IS_SIGNED).map(u8::cast_signed), [2, 4, -4, 127]);
        let less_three = 0x1fd << 37;
        assert_eq!(bytes([5, 7, 100, 900], halving | less_three), [0, 1, 47, 252]);
        assert_eq!(bytes([64, 65, 128, 900], halving | SHIFTS | 2 << 32), [4, 4, 8, 56]);
    }

    #[test]
    fn the_low_bits_of_the_scale_do_not_count() {
        let nearly_one = u64::from(1.0_f32.to_bits()) | 0x1fff;
        assert_eq!(scaled(DType::Int32, 4096_i32.to_le_bytes(), nearly_one), 4096.0);
    }
}
