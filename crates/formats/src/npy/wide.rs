//! Arrays of NumPy's default types, float64 and int64, in which references are often worked out.

use alloc::vec::Vec;

use ascend_device::DType;
use half::{bf16, f16};

use super::{Array, Error, read_among};

/// An array that is rounded to its tensor's type once that is known.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Wide {
    pub shape: Vec<u64>,
    is_float: bool,
    /// As in an [`Array`].
    bytes: Vec<u8>,
}

/// The first element that an integer type does not hold, as a fraction, a NaN or a number out of its range.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Misfit {
    pub index: u64,
    pub value: f64,
}

impl Wide {
    /// `None` for a file of any other type.
    pub fn read(file: &[u8]) -> Result<Option<Self>, Error> {
        // No `DType` is a float64, so another of its size stands in for it.
        match read_among(file, &[("f8", DType::UInt64), ("i8", DType::Int64)]) {
            Ok(Array { dtype, shape, bytes }) => {
                Ok(Some(Self { shape, is_float: dtype == DType::UInt64, bytes }))
            }
            Err(Error::DType(_)) => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// As NumPy calls it.
    pub fn type_name(&self) -> &'static str {
        if self.is_float { "float64" } else { "int64" }
    }

    /// Each element is rounded once, to the nearest and with ties to even. An integer type takes only what it holds.
    pub fn to(&self, dtype: DType) -> Result<Array, Misfit> {
        let size = dtype.size() as usize;
        let mut bytes = Vec::with_capacity(self.bytes.len() / 8 * size);
        for (element, index) in self.bytes.as_chunks().0.iter().zip(0..) {
            let (value, whole) = if self.is_float {
                let value = f64::from_le_bytes(*element);
                (value, Some(value as i128).filter(|whole| *whole as f64 == value))
            } else {
                let whole = i64::from_le_bytes(*element);
                (sticky_double(whole), Some(whole.into()))
            };
            let bits = match dtype {
                DType::Float => (value as f32).to_bits().into(),
                DType::Half => f16::from_f32(sticky_float(value)).to_bits().into(),
                DType::BFloat16 => bf16::from_f32(sticky_float(value)).to_bits().into(),
                _ => whole.filter(|whole| holds(dtype, *whole)).ok_or(Misfit { index, value })? as u64,
            };
            bytes.extend_from_slice(&u64::to_le_bytes(bits)[..size]);
        }
        Ok(Array { dtype, shape: self.shape.clone(), bytes })
    }
}

fn holds(dtype: DType, whole: i128) -> bool {
    let count = if dtype == DType::Bool { 2 } else { 1_i128 << (8 * dtype.size()) };
    let least = if dtype.is_signed() { -count / 2 } else { 0 };
    (least..least + count).contains(&whole)
}

/// Rounds to odd, after which rounding to a narrower type gives what rounding `value` itself would. `half`'s own
/// `from_f64` misrounds near ties.
fn sticky_float(value: f64) -> f32 {
    let nearest = value as f32;
    if value.is_nan() || f64::from(nearest) == value {
        return nearest;
    }
    let towards_zero = nearest.to_bits() - u32::from(f64::from(nearest).abs() > value.abs());
    f32::from_bits(towards_zero | 1)
}

/// The same from a 64-bit integer, of which a double may lack the last 11 bits.
fn sticky_double(whole: i64) -> f64 {
    let is_exact = whole.unsigned_abs() >> 53 == 0 || whole & 0x7ff == 0;
    (if is_exact { whole } else { whole & !0x7ff | 0x800 }) as f64
}
