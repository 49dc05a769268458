//! Element types.

use enumset::EnumSetType;
use half::{bf16, f16};
use strum::{IntoStaticStr, VariantArray};

use crate::units::{BLOCK_BYTES, Bytes};

/// The type of a tensor's elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, EnumSetType, IntoStaticStr, VariantArray)]
#[enumset(no_ops, no_super_impls)]
#[non_exhaustive]
pub enum DType {
    /// IEEE 754 binary32.
    #[strum(serialize = "float")]
    Float,
    /// IEEE 754 binary16.
    #[strum(serialize = "half")]
    Half,
    /// The upper half of a binary32.
    #[strum(serialize = "bfloat16_t")]
    BFloat16,
    /// A signed 32-bit integer.
    #[strum(serialize = "int32_t")]
    Int32,
    /// A signed 16-bit integer.
    #[strum(serialize = "int16_t")]
    Int16,
    /// A signed 8-bit integer.
    #[strum(serialize = "int8_t")]
    Int8,
    /// An unsigned 8-bit integer.
    #[strum(serialize = "uint8_t")]
    UInt8,
    /// An unsigned 16-bit integer.
    #[strum(serialize = "uint16_t")]
    UInt16,
    /// An unsigned 32-bit integer.
    #[strum(serialize = "uint32_t")]
    UInt32,
    /// A signed 64-bit integer.
    #[strum(serialize = "int64_t")]
    Int64,
    /// An unsigned 64-bit integer.
    #[strum(serialize = "uint64_t")]
    UInt64,
    /// One byte that is 0 or 1.
    #[strum(serialize = "bool")]
    Bool,
}

impl DType {
    /// Every type.
    pub const ALL: &[Self] = Self::VARIANTS;

    /// The type of this [short name](Self::name) or [name in source](Self::cpp_name).
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|dtype| dtype.name() == name || dtype.cpp_name() == name)
    }

    /// The size of one element in bytes.
    pub const fn size(self) -> u64 {
        match self {
            Self::Int64 | Self::UInt64 => 8,
            Self::Float | Self::Int32 | Self::UInt32 => 4,
            Self::Half | Self::BFloat16 | Self::Int16 | Self::UInt16 => 2,
            Self::Int8 | Self::UInt8 | Self::Bool => 1,
        }
    }

    /// How many elements fill one 32-byte data block. The cube's documents call this `C0`.
    pub const fn per_block(self) -> u64 {
        BLOCK_BYTES / self.size()
    }

    /// The short name: `float`, `half`, `bfloat16`, `int32` and so on.
    pub fn name(self) -> &'static str {
        self.cpp_name().trim_end_matches("_t")
    }

    /// The name of the type in Ascend C source.
    pub fn cpp_name(self) -> &'static str {
        self.into()
    }

    /// Whether this is an integer type, as `bool` is.
    pub fn is_integer(self) -> bool {
        !matches!(self, Self::Float | Self::Half | Self::BFloat16)
    }

    /// Whether it has negative values.
    pub fn is_signed(self) -> bool {
        !matches!(self, Self::UInt8 | Self::UInt16 | Self::UInt32 | Self::UInt64 | Self::Bool)
    }

    /// The type in which the cube sums products of this one.
    pub(crate) fn accumulator(self) -> Self {
        if self.is_integer() { Self::Int32 } else { Self::Float }
    }

    /// Element `index` of a little-endian tensor, or `None` past its end. It is exact, except that a 64-bit integer
    /// beyond 2^53 is rounded.
    pub fn get(self, tensor: &[u8], index: u64) -> Option<f64> {
        let bytes = tensor.get(usize::try_from(index.checked_mul(self.size())?).ok()?..)?;
        Some(match self {
            Self::Float => f32::from_le_bytes(*bytes.first_chunk()?).into(),
            Self::Half => f16::from_le_bytes(*bytes.first_chunk()?).to_f32().into(),
            Self::BFloat16 => bf16::from_le_bytes(*bytes.first_chunk()?).to_f32().into(),
            Self::Int32 => i32::from_le_bytes(*bytes.first_chunk()?).into(),
            Self::Int16 => i16::from_le_bytes(*bytes.first_chunk()?).into(),
            Self::Int8 => i8::from_le_bytes(*bytes.first_chunk()?).into(),
            Self::UInt8 | Self::Bool => (*bytes.first()?).into(),
            Self::UInt16 => u16::from_le_bytes(*bytes.first_chunk()?).into(),
            Self::UInt32 => u32::from_le_bytes(*bytes.first_chunk()?).into(),
            Self::Int64 => i64::from_le_bytes(*bytes.first_chunk()?) as f64,
            Self::UInt64 => u64::from_le_bytes(*bytes.first_chunk()?) as f64,
        })
    }
}

/// A Rust type that stands for a [`DType`], so that a kernel can be generic as a C++ template is.
pub trait Element: Copy + 'static {
    /// The type that it stands for.
    const DTYPE: DType;

    #[doc(hidden)]
    fn from_le_bytes(bytes: [u8; 8]) -> Self;

    #[doc(hidden)]
    fn to_le_bytes(self) -> [u8; 8];
}

impl Bytes {
    /// `count * sizeof(T)`.
    pub fn of<T: Element>(count: u32) -> Self {
        Self(u64::from(count) * T::DTYPE.size())
    }
}

macro_rules! elements {
    ($($rust:ty => $dtype:ident),*) => {
        $(impl Element for $rust {
            const DTYPE: DType = DType::$dtype;

            fn from_le_bytes(bytes: [u8; 8]) -> Self {
                <$rust>::from_le_bytes(core::array::from_fn(|byte| bytes[byte]))
            }

            fn to_le_bytes(self) -> [u8; 8] {
                core::array::from_fn(|byte| <$rust>::to_le_bytes(self).get(byte).copied().unwrap_or(0))
            }
        })*
    };
}

elements!(f32 => Float, f16 => Half, bf16 => BFloat16, i32 => Int32, i16 => Int16, i8 => Int8);
elements!(u8 => UInt8, u16 => UInt16, u32 => UInt32, i64 => Int64, u64 => UInt64);
