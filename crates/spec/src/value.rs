//! The value of one key, and how links and reports write it.

use alloc::vec::Vec;
use core::fmt;

use serde::{Serialize, Serializer};

/// The value of a scenario key. It prints as links spell it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// A word or a chip's name, in its canonical spelling.
    Word(&'static str),
    /// A whole number or a flag.
    Integer(u32),
    /// A tolerance.
    Real(f64),
    /// Extents.
    Shape(Vec<u64>),
}

impl From<u32> for Value {
    fn from(number: u32) -> Self {
        Self::Integer(number)
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Word(word) => f.write_str(word),
            Self::Integer(number) => write!(f, "{number}"),
            Self::Real(number) if *number == 0.0 || (1e-4..1e6).contains(number) => write!(f, "{number}"),
            Self::Real(number) => write!(f, "{number:e}"),
            Self::Shape(extents) => extents
                .iter()
                .enumerate()
                .try_for_each(|(axis, extent)| write!(f, "{}{extent}", if axis == 0 { "" } else { "x" })),
        }
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Integer(number) => serializer.serialize_u32(*number),
            Self::Real(number) => serializer.serialize_f64(*number),
            Self::Word(_) | Self::Shape(_) => serializer.collect_str(self),
        }
    }
}
