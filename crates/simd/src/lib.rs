//! The device's inner loops, on the host's vectors. Every result is the same on every host: a fixed order of
//! summation, one bit pattern for NaN, and a fused multiply-add only where the product is exact.
//!
//! They are a crate of their own so that the page can have them compiled for speed, and the rest of the device for size.
//!
//! This crate is internal, and its items may change in any release.

#![no_std]

extern crate alloc;

mod arithmetic;
mod convert;
mod elementwise;
mod level;
mod mmad;
mod mmad_int8;
mod vectors;
mod width;
#[cfg(all(target_arch = "x86_64", any(unix, windows)))]
mod x86;

pub use arithmetic::Arithmetic;
pub use level::{add, narrow, widen};
pub use mmad::{Block, Panels};
pub use mmad_int8::IntegerPanels;

use self::level::Level;
use self::width::{Loop, Vectors};

/// What the loops need to know of an element's type. Integers wrap, so their sign does not matter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Number {
    Float,
    Half,
    BFloat16,
    Int8,
    Int16,
    Int32,
    Int64,
}

impl Number {
    fn size(self) -> usize {
        match self {
            Self::Int8 => 1,
            Self::Half | Self::BFloat16 | Self::Int16 => 2,
            Self::Float | Self::Int32 => 4,
            Self::Int64 => 8,
        }
    }
}
