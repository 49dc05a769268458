//! What the C++ crates share: where a token stands, what is wrong there, the arithmetic types, the limits, and
//! the [`Dialect`] in which a vendor's extensions are described to them.
//!
//! This crate is internal. What stays stable is what `ascend-lang` re-exports.

#![no_std]

extern crate alloc;

pub mod diagnostic;
pub mod dialect;
pub mod limits;
mod scalar;
mod source;

pub use dialect::{Dialect, IntrinsicId};
pub use scalar::{Binary, Scalar};
pub use source::{Position, SourceFile};
