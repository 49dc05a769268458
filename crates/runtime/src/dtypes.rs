//! The element types of tensors, and the C++ types that they are.

use ascend_device::DType;
use cxx_base::Scalar;

/// The type of a tensor of `scalar`, if the device has one.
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

pub fn scalar_of(dtype: DType) -> Scalar {
    // From the end, so that `int8_t` comes before `char`.
    Scalar::ALL.into_iter().rfind(|scalar| dtype_of(*scalar) == Some(dtype)).unwrap_or(Scalar::U8)
}
