//! Element types.

use half::{bf16, f16};

/// The type of a tensor's elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum DType {
    /// IEEE 754 binary32.
    Float,
    /// IEEE 754 binary16.
    Half,
    /// The upper half of a binary32.
    BFloat16,
    /// A signed 32-bit integer.
    Int32,
    /// A signed 16-bit integer.
    Int16,
    /// A signed 8-bit integer.
    Int8,
}

impl DType {
    /// The size of one element in bytes.
    pub const fn size(self) -> u64 {
        match self {
            Self::Float | Self::Int32 => 4,
            Self::Half | Self::BFloat16 | Self::Int16 => 2,
            Self::Int8 => 1,
        }
    }

    /// How many elements fill one 32-byte data block. The cube's documents call this `C0`.
    pub const fn per_block(self) -> u64 {
        crate::BLOCK_BYTES / self.size()
    }

    /// The short name: `float`, `half`, `bfloat16`, `int32` and so on.
    pub fn name(self) -> &'static str {
        self.cpp_name().trim_end_matches("_t")
    }

    /// The name of the type in Ascend C source.
    pub fn cpp_name(self) -> &'static str {
        match self {
            Self::Float => "float",
            Self::Half => "half",
            Self::BFloat16 => "bfloat16_t",
            Self::Int32 => "int32_t",
            Self::Int16 => "int16_t",
            Self::Int8 => "int8_t",
        }
    }

    /// Whether this is an integer type.
    pub fn is_integer(self) -> bool {
        matches!(self, Self::Int32 | Self::Int16 | Self::Int8)
    }

    /// Element `index` of a little-endian tensor, or `None` past its end. Every type fits an `f64` exactly.
    pub fn get(self, tensor: &[u8], index: u64) -> Option<f64> {
        let bytes = tensor.get(usize::try_from(index.checked_mul(self.size())?).ok()?..)?;
        Some(match self {
            Self::Float => f32::from_le_bytes(*bytes.first_chunk()?).into(),
            Self::Half => f16::from_le_bytes(*bytes.first_chunk()?).to_f32().into(),
            Self::BFloat16 => bf16::from_le_bytes(*bytes.first_chunk()?).to_f32().into(),
            Self::Int32 => i32::from_le_bytes(*bytes.first_chunk()?).into(),
            Self::Int16 => i16::from_le_bytes(*bytes.first_chunk()?).into(),
            Self::Int8 => i8::from_le_bytes(*bytes.first_chunk()?).into(),
        })
    }
}

/// A Rust type that stands for a [`DType`], so that a kernel can be generic as a C++ template is.
pub trait Element: Copy + 'static {
    /// The type that it stands for.
    const DTYPE: DType;

    #[doc(hidden)]
    fn from_le_bytes(bytes: [u8; 4]) -> Self;

    #[doc(hidden)]
    fn to_le_bytes(self) -> [u8; 4];
}

macro_rules! elements {
    ($($rust:ty => $dtype:ident),*) => {
        $(impl Element for $rust {
            const DTYPE: DType = DType::$dtype;

            fn from_le_bytes(bytes: [u8; 4]) -> Self {
                <$rust>::from_le_bytes(core::array::from_fn(|byte| bytes[byte]))
            }

            fn to_le_bytes(self) -> [u8; 4] {
                core::array::from_fn(|byte| <$rust>::to_le_bytes(self).get(byte).copied().unwrap_or(0))
            }
        })*
    };
}

elements!(f32 => Float, f16 => Half, bf16 => BFloat16, i32 => Int32, i16 => Int16, i8 => Int8);
