//! Elements of any type, to and from `f64`.

use alloc::vec::Vec;

use ascend_device::DType;
use half::{bf16, f16};

/// The least and the greatest finite value.
pub fn extremes(dtype: DType) -> (f64, f64) {
    let count = libm::exp2(8.0 * dtype.size() as f64);
    match dtype {
        DType::Float => (f32::MIN.into(), f32::MAX.into()),
        DType::Half => (f16::MIN.to_f64(), f16::MAX.to_f64()),
        DType::BFloat16 => (bf16::MIN.to_f64(), bf16::MAX.to_f64()),
        DType::Bool => (0.0, 1.0),
        _ if dtype.is_signed() => (-count / 2.0, count / 2.0 - 1.0),
        _ => (0.0, count - 1.0),
    }
}

/// The next value of a floating type above `value`, which is one of its finite values.
pub fn next_up(dtype: DType, value: f32) -> f32 {
    let step = |bits: u16| match value {
        0.0 => 1,
        ..0.0 => bits - 1,
        _ => bits + 1,
    };
    match dtype {
        DType::Half => f16::from_bits(step(f16::from_f32(value).to_bits())).to_f32(),
        DType::BFloat16 => f32::from_bits(u32::from(step((value.to_bits() >> 16) as u16)) << 16),
        _ => value.next_up(),
    }
}

/// Rounds to the odd neighbour, from which rounding to a 16-bit float gives what rounding once would.
fn to_odd(value: f64) -> f32 {
    let near = value as f32;
    let back = f64::from(near);
    if back == value || !near.is_finite() {
        return near;
    }
    f32::from_bits((near.to_bits() - u32::from(back.abs() > value.abs())) | 1)
}

/// As NumPy's `astype`: it drops the fraction, and then wraps around.
fn whole(value: f64) -> u64 {
    if value < 0.0 { value as i64 as u64 } else { value as u64 }
}

/// `value` as `dtype` holds it.
pub fn round(dtype: DType, value: f64) -> f64 {
    let unused = 64 - 8 * dtype.size();
    match dtype {
        DType::Float => (value as f32).into(),
        DType::Half => f16::from_f32(to_odd(value)).to_f32().into(),
        DType::BFloat16 => bf16::from_f32(to_odd(value)).to_f32().into(),
        DType::Bool => (value != 0.0).into(),
        _ if dtype.is_signed() => ((whole(value) << unused) as i64 >> unused) as f64,
        _ => (whole(value) << unused >> unused) as f64,
    }
}

/// Appends `values` to a tensor.
pub fn store(dtype: DType, values: &[f64], tensor: &mut Vec<u8>) {
    fn each<const N: usize>(values: &[f64], tensor: &mut Vec<u8>, convert: impl Fn(f64) -> [u8; N]) {
        let start = tensor.len();
        tensor.resize(start + N * values.len(), 0);
        tensor[start..]
            .as_chunks_mut()
            .0
            .iter_mut()
            .zip(values)
            .for_each(|(to, value)| *to = convert(*value));
    }
    match (dtype, dtype.size()) {
        (DType::Float, _) => each(values, tensor, |value| (value as f32).to_le_bytes()),
        (DType::Half, _) => each(values, tensor, |value| f16::from_f32(to_odd(value)).to_le_bytes()),
        (DType::BFloat16, _) => each(values, tensor, |value| bf16::from_f32(to_odd(value)).to_le_bytes()),
        (DType::Bool, _) => each(values, tensor, |value| [u8::from(value != 0.0)]),
        (_, 8) => each(values, tensor, |value| whole(value).to_le_bytes()),
        (_, 4) => each(values, tensor, |value| (whole(value) as u32).to_le_bytes()),
        (_, 2) => each(values, tensor, |value| (whole(value) as u16).to_le_bytes()),
        _ => each(values, tensor, |value| [whole(value) as u8]),
    }
}

/// Reads the elements `first`, `first + step` and so on.
pub fn load(dtype: DType, tensor: &[u8], first: usize, step: usize, values: &mut [f64]) {
    fn each<const N: usize>(tensor: &[u8], step: usize, values: &mut [f64], read: impl Fn([u8; N]) -> f64) {
        let elements = tensor.as_chunks().0;
        match step {
            0 => values.fill(read(elements[0])),
            1 => values.iter_mut().zip(elements).for_each(|(to, bytes)| *to = read(*bytes)),
            _ => values
                .iter_mut()
                .zip(elements.iter().step_by(step))
                .for_each(|(to, bytes)| *to = read(*bytes)),
        }
    }
    let tensor = &tensor[first * dtype.size() as usize..];
    match dtype {
        DType::Float => each(tensor, step, values, |bytes| f32::from_le_bytes(bytes).into()),
        DType::Half => each(tensor, step, values, |bytes| f16::from_le_bytes(bytes).to_f32().into()),
        DType::BFloat16 => each(tensor, step, values, |bytes| bf16::from_le_bytes(bytes).to_f32().into()),
        DType::Int32 => each(tensor, step, values, |bytes| i32::from_le_bytes(bytes).into()),
        _ => {
            for (number, to) in values.iter_mut().enumerate() {
                *to = dtype.get(tensor, (number * step) as u64).unwrap_or(f64::NAN);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_just_past_a_tie_is_rounded_once() {
        let tie = 1.0 + libm::exp2(-11.0);
        assert_eq!(round(DType::Half, tie), 1.0);
        assert_eq!(round(DType::Half, tie + 1e-12), 1.0 + libm::exp2(-10.0));
        assert_eq!(round(DType::Half, -tie - 1e-12), -1.0 - libm::exp2(-10.0));
    }

    #[test]
    fn integers_drop_the_fraction_and_wrap() {
        let rounded = [(DType::Int8, 200.9), (DType::UInt8, -1.5), (DType::Int32, -2.7), (DType::Bool, 0.2)]
            .map(|(dtype, value)| round(dtype, value));
        assert_eq!(rounded, [-56.0, 255.0, -2.0, 1.0]);
    }
}
