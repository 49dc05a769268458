//! The element types of tensors, the C++ types that they are, and their numbers in an operator's definition.

use ascend_device::DType;
use cxx_base::Scalar;

/// The type of a tensor of `scalar`, if the device has one.
#[inline]
pub fn dtype_of(scalar: Scalar) -> Option<DType> {
    Some(match scalar {
        Scalar::Bool => DType::Bool,
        Scalar::Char | Scalar::I8 => DType::Int8,
        Scalar::U8 => DType::UInt8,
        Scalar::I16 => DType::Int16,
        Scalar::U16 => DType::UInt16,
        Scalar::I32 => DType::Int32,
        Scalar::U32 => DType::UInt32,
        Scalar::I64 => DType::Int64,
        Scalar::U64 => DType::UInt64,
        Scalar::F16 => DType::Half,
        Scalar::Bf16 => DType::BFloat16,
        Scalar::F32 => DType::Float,
        Scalar::F64 => return None,
    })
}

#[inline]
pub fn scalar_of(dtype: DType) -> Scalar {
    match dtype {
        DType::Bool => Scalar::Bool,
        DType::Int8 => Scalar::I8,
        DType::Int16 => Scalar::I16,
        DType::UInt16 => Scalar::U16,
        DType::Int32 => Scalar::I32,
        DType::UInt32 => Scalar::U32,
        DType::Int64 => Scalar::I64,
        DType::UInt64 => Scalar::U64,
        DType::Half => Scalar::F16,
        DType::BFloat16 => Scalar::Bf16,
        DType::Float => Scalar::F32,
        _ => Scalar::U8,
    }
}

/// `ge::DataType`'s numbers and names.
const DTYPES: [(u64, &str, DType); 12] = [
    (0, "FLOAT", DType::Float),
    (1, "FLOAT16", DType::Half),
    (2, "INT8", DType::Int8),
    (3, "INT32", DType::Int32),
    (4, "UINT8", DType::UInt8),
    (6, "INT16", DType::Int16),
    (7, "UINT16", DType::UInt16),
    (8, "UINT32", DType::UInt32),
    (9, "INT64", DType::Int64),
    (10, "UINT64", DType::UInt64),
    (12, "BOOL", DType::Bool),
    (27, "BF16", DType::BFloat16),
];

/// By its number in `ge::DataType`.
pub fn dtype_numbered(number: u64) -> Option<DType> {
    DTYPES.iter().find(|row| row.0 == number).map(|row| row.2)
}

pub fn number_of(dtype: DType) -> u64 {
    DTYPES.iter().find(|row| row.2 == dtype).map_or(0, |row| row.0)
}
