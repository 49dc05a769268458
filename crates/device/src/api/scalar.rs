//! The scalar unit's access to tensors: `GetValue` and `SetValue`.

use super::Tensor;
use crate::dtype::Element;
use crate::fault::{Origin, Use};
use crate::isa::{CleanDataCache, GetValue, Loaded, SetValue, Via};
use crate::machine::Core;

/// A value in the scalar unit, which remembers whether it came from bytes that were never written. It can be
/// stored freely; to steer the kernel it has to pass through [`Core::branch_on`] or [`Core::index_with`].
#[derive(Clone, Debug)]
pub struct Scalar<T> {
    /// `None` in a run without values.
    value: Option<T>,
    origin: Option<Origin>,
}

impl<T> From<T> for Scalar<T> {
    fn from(value: T) -> Self {
        Self { value: Some(value), origin: None }
    }
}

impl<T> Scalar<T> {
    /// Scalar arithmetic on one value.
    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Scalar<U> {
        Scalar { value: self.value.map(change), origin: self.origin }
    }

    /// Scalar arithmetic on two. The result is never-written if either is.
    pub fn zip_with<U, R>(self, other: Scalar<U>, combine: impl FnOnce(T, U) -> R) -> Scalar<R> {
        Scalar {
            value: self.value.zip(other.value).map(|(a, b)| combine(a, b)),
            origin: self.origin.or(other.origin),
        }
    }
}

impl Core {
    /// `tensor.GetValue(index)`.
    pub async fn get_value<T: Element>(&self, tensor: impl Tensor<T>, index: u64) -> Scalar<T> {
        let Loaded { bits, origin } = self.issue_typed(GetValue {
            from: tensor.address(index).0,
            size: T::DTYPE.size(),
            via: Via::Accessor,
        });
        self.pause().await;
        Scalar { value: bits.map(|bits| T::from_le_bytes(bits.to_le_bytes())), origin }
    }

    /// `tensor.SetValue(index, value)`. In GM it dirties a whole 64-byte cache line.
    pub async fn set_value<T: Element>(
        &self,
        tensor: impl Tensor<T>,
        index: u64,
        value: impl Into<Scalar<T>>,
    ) {
        let Scalar { value, origin } = value.into();
        let value = Loaded { bits: value.map(|value| u64::from_le_bytes(value.to_le_bytes())), origin };
        self.issue_typed(SetValue {
            to: tensor.address(index).0,
            size: T::DTYPE.size(),
            via: Via::Accessor,
            value,
        });
        self.pause().await;
    }

    /// `DataCacheCleanAndInvalid<ENTIRE_DATA_CACHE>`: lets copies and other cores see what [`Self::set_value`] has
    /// stored in GM, and lets [`Self::get_value`] see what they have written.
    pub fn clean_data_cache(&self) {
        self.issue_typed(CleanDataCache::Entire);
    }

    /// The value, for use in a condition.
    pub async fn branch_on<T>(&self, scalar: Scalar<T>) -> T {
        self.steer(scalar, Use::Branch).await
    }

    /// The value, for use in an address or a length.
    pub async fn index_with<T>(&self, scalar: Scalar<T>) -> T {
        self.steer(scalar, Use::Address).await
    }

    async fn steer<T>(&self, scalar: Scalar<T>, reaches: Use) -> T {
        if let Some(origin) = scalar.origin {
            self.report_unwritten(origin, reaches);
        }
        if let Some(value) = scalar.value {
            return value;
        }
        self.report_needs_values();
        core::future::pending().await
    }
}
