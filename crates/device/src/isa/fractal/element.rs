//! The types that the cube's memories hold, which are more than a tensor of a scenario can have.

use crate::dtype::DType;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ElementType {
    Plain(DType),
    Int4,
    E4M3,
    E5M2,
    HiFloat8,
    /// The 4-bit floats, which only an MX product takes.
    Float4,
    /// The 8-bit types that only an MX product takes.
    Mx8,
}

impl ElementType {
    pub(super) fn bits(self) -> i64 {
        match self {
            Self::Plain(dtype) => 8 * dtype.size() as i64,
            Self::Int4 | Self::Float4 => 4,
            Self::E4M3 | Self::E5M2 | Self::HiFloat8 | Self::Mx8 => 8,
        }
    }

    /// `C0`: how many fill a data block.
    pub(super) fn per_block(self) -> u64 {
        (crate::layout::BLOCK_BITS / self.bits()) as u64
    }

    pub(super) fn dtype(self) -> Option<DType> {
        if let Self::Plain(dtype) = self { Some(dtype) } else { None }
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
            Self::Float4 => "fp4x2",
            Self::Mx8 => "mx_fp8",
        }
    }
}
