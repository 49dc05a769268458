//! The 8-bit and 4-bit floats, and the groups of them that share a scale in an MX product.

use alloc::vec::Vec;

use super::cube_inputs::{from_e4m3, from_e5m2, from_hifloat8};

/// The elements along K that have one scale, and those of a pair of scales.
pub(crate) const GROUP: u64 = 32;
pub(crate) const PAIR: u64 = 2 * GROUP;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NarrowFloat {
    E4M3,
    E5M2,
    HiFloat8,
    E2M1,
    E1M2,
}

impl NarrowFloat {
    pub(crate) fn cpp_name(self) -> &'static str {
        match self {
            Self::E4M3 => "fp8_e4m3fn_t",
            Self::E5M2 => "fp8_e5m2_t",
            Self::HiFloat8 => "hifloat8_t",
            Self::E2M1 => "fp4x2_e2m1_t",
            Self::E1M2 => "fp4x2_e1m2_t",
        }
    }

    /// Of two elements in a byte, the first is in the lower half.
    pub(crate) fn widen(self, bytes: &[u8]) -> Vec<f32> {
        let whole = |value: fn(u8) -> f32| -> Vec<f32> { bytes.iter().copied().map(value).collect() };
        let halves = |magnitudes: [f32; 8]| -> Vec<f32> {
            let value = |code: u8| magnitudes[usize::from(code & 7)] * if code & 8 == 0 { 1.0 } else { -1.0 };
            bytes.iter().flat_map(|byte| [byte & 15, byte >> 4]).map(value).collect()
        };
        match self {
            Self::E4M3 => whole(from_e4m3),
            Self::E5M2 => whole(from_e5m2),
            Self::HiFloat8 => whole(from_hifloat8),
            Self::E2M1 => halves([0.0, 0.5, 1.0, 1.5, 2.0, 3.0, 4.0, 6.0]),
            Self::E1M2 => halves([0.0, 0.25, 0.5, 0.75, 1.0, 1.25, 1.5, 1.75]),
        }
    }
}
