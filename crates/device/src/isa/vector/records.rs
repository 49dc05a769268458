//! What the sorting instructions move, and how they order it.

use alloc::vec::Vec;

use super::unit::Pack;
use crate::dtype::DType;
use crate::math::{floats, integers};

/// The layout of a record.
#[derive(Clone, Copy)]
pub(super) struct Record {
    pub bytes: u64,
    /// The place of its score, in elements.
    score: usize,
}

impl Record {
    /// A score, and from byte 4 on its index.
    pub const PAIR: Self = Self { bytes: 8, score: 0 };

    /// `x1, y1, x2, y2, score, label` and two spare elements.
    pub fn proposal(dtype: DType) -> Self {
        Self { bytes: 8 * dtype.size(), score: 4 }
    }

    /// The scores of the first `count` of `records`.
    pub fn scores(self, records: &Pack, dtype: DType, count: usize) -> Pack {
        let elements = (self.bytes / dtype.size()) as usize;
        let places: Vec<_> = (0..count).map(|record| record * elements + self.score).collect();
        records.take(dtype.size() as usize, &places)
    }
}

/// The key of NaN, which counts as the greatest (`TopK.md`).
pub(super) const NAN_KEY: i128 = 1 << 64;

/// Integers that are in the order of the elements. The two zeros are equal.
pub(super) fn keys(dtype: DType, bytes: &[u8]) -> Vec<i128> {
    if dtype.is_integer() {
        return integers(dtype, bytes);
    }
    let key = |value: f32| match i128::from(value.abs().to_bits()) {
        _ if value.is_nan() => NAN_KEY,
        magnitude if value < 0.0 => -magnitude,
        magnitude => magnitude,
    };
    floats(dtype, bytes).into_iter().map(key).collect()
}
