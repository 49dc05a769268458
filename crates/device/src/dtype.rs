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
    /// An unsigned 8-bit integer.
    UInt8,
    /// An unsigned 16-bit integer.
    UInt16,
    /// An unsigned 32-bit integer.
    UInt32,
    /// A signed 64-bit integer.
    Int64,
    /// An unsigned 64-bit integer.
    UInt64,
    /// One byte that is 0 or 1.
    Bool,
}

impl DType {
    /// Every type.
    pub const ALL: &[Self] = &[
        Self::Float,
        Self::Half,
        Self::BFloat16,
        Self::Int32,
        Self::Int16,
        Self::Int8,
        Self::UInt8,
        Self::UInt16,
        Self::UInt32,
        Self::Int64,
        Self::UInt64,
        Self::Bool,
    ];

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
            Self::UInt8 => "uint8_t",
            Self::UInt16 => "uint16_t",
            Self::UInt32 => "uint32_t",
            Self::Int64 => "int64_t",
            Self::UInt64 => "uint64_t",
            Self::Bool => "bool",
        }
    }

    /// Whether this is an integer type, as `bool` is.
    pub fn is_integer(self) -> bool {
        !matches!(self, Self::Float | Self::Half | Self::BFloat16)
    }

    /// Whether it has negative values.
    pub fn is_signed(self) -> bool {
        !matches!(self, Self::UInt8 | Self::UInt16 | Self::UInt32 | Self::UInt64 | Self::Bool)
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
