//! The types that the cube's memories hold, which are more than a tensor of a scenario can have.

use crate::dtype::DType;
use crate::math::narrow_float::NarrowFloat;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ElementType {
    Plain(DType),
    Int4,
    E4M3,
    E5M2,
    HiFloat8,
    /// A product of these four is an MX one, with a scale for each 32 elements along K.
    E2M1,
    E1M2,
    MxE4M3,
    MxE5M2,
    /// Such a scale.
    E8M0,
}

impl ElementType {
    pub(super) fn bits(self) -> i64 {
        match self {
            Self::Plain(dtype) => 8 * dtype.size() as i64,
            Self::Int4 | Self::E2M1 | Self::E1M2 => 4,
            Self::E4M3 | Self::E5M2 | Self::HiFloat8 | Self::MxE4M3 | Self::MxE5M2 | Self::E8M0 => 8,
        }
    }

    /// `C0`: how many fill a data block.
    pub(super) fn per_block(self) -> u64 {
        (crate::layout::BLOCK_BITS / self.bits()) as u64
    }

    pub(super) fn dtype(self) -> Option<DType> {
        if let Self::Plain(dtype) = self { Some(dtype) } else { None }
    }

    /// How its elements are coded, if a product of it is an MX one.
    pub(super) fn scaled(self) -> Option<NarrowFloat> {
        match self {
            Self::E2M1 => Some(NarrowFloat::E2M1),
            Self::E1M2 => Some(NarrowFloat::E1M2),
            Self::MxE4M3 => Some(NarrowFloat::E4M3),
            Self::MxE5M2 => Some(NarrowFloat::E5M2),
            _ => None,
        }
    }

    /// What a copy from GM takes it for, to which a 4-bit type is bytes.
    pub(super) fn in_whole_bytes(self) -> Self {
        if self.bits() == 4 { Self::Plain(DType::UInt8) } else { self }
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Plain(dtype) => dtype.cpp_name(),
            Self::Int4 => "int4b_t",
            Self::E4M3 => "fp8_e4m3fn_t",
            Self::E5M2 => "fp8_e5m2_t",
            Self::HiFloat8 => "hifloat8_t",
            Self::E2M1 => "fp4x2_e2m1_t",
            Self::E1M2 => "fp4x2_e1m2_t",
            Self::MxE4M3 => "mx_fp8_e4m3_t",
            Self::MxE5M2 => "mx_fp8_e5m2_t",
            Self::E8M0 => "fp8_e8m0_t",
        }
    }
}
