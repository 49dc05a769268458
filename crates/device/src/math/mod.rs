//! The device's arithmetic. Every result is the same on every host: each product is rounded, sums have a fixed
//! order, and there is one bit pattern for NaN.

pub(crate) mod cube_inputs;
mod estimate;
pub(crate) mod functions;
pub(crate) mod narrow_float;
mod number;
pub(crate) mod quant;

use alloc::vec::Vec;

pub(crate) use ascend_simd::{Arithmetic, Block};
use ascend_simd::{IntegerPanels, Number, Panels};

pub(crate) use self::estimate::{reciprocal_estimate, rsqrt_estimate};
pub(crate) use self::number::{
    floats, from_floats, from_floats_ties_away, from_integers, integers, larger, smaller,
};
use crate::dtype::DType;

impl From<DType> for Number {
    fn from(dtype: DType) -> Self {
        match dtype {
            DType::Float => Self::Float,
            DType::Half => Self::Half,
            DType::BFloat16 => Self::BFloat16,
            DType::Int8 | DType::UInt8 | DType::Bool => Self::Int8,
            DType::Int16 | DType::UInt16 => Self::Int16,
            DType::Int32 | DType::UInt32 => Self::Int32,
            DType::Int64 | DType::UInt64 => Self::Int64,
        }
    }
}

/// Reads floats of `dtype` from `bytes`.
pub(crate) fn widen(dtype: DType, floats: &mut [f32], bytes: &[u8]) {
    ascend_simd::widen(dtype.into(), floats, bytes);
}

/// Writes the 4-byte accumulators `from` as `dtype`, rounding to nearest even.
pub(crate) fn narrow(dtype: DType, to: &mut [u8], from: &[u8]) {
    ascend_simd::narrow(dtype.into(), to, from);
}

pub(crate) fn add(dtype: DType, dst: &mut [u8], a: &[u8], b: &[u8]) {
    ascend_simd::add(dtype.into(), dst, a, b);
}

/// Working space that is kept between instructions.
#[derive(Debug, Default)]
pub(crate) struct Scratch {
    pub bytes: Vec<u8>,
    pub panels: Panels,
    pub integer_panels: IntegerPanels,
}

/// `sums += a @ b`. The rows of `sums` are `pitch` bytes apart.
pub(crate) fn multiply(scratch: &mut Scratch, [a, b]: [Block; 2], sums: &mut [u8], pitch: usize) {
    if a.dtype == Number::Int8 {
        scratch.integer_panels.load(0, a);
        scratch.integer_panels.load(1, b);
        scratch.integer_panels.accumulate(sums, pitch);
    } else {
        scratch.panels.load_a(a);
        scratch.panels.load_b(b);
        scratch.panels.accumulate(sums, pitch);
    }
}
