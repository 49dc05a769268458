//! The integers that wrapped around in the user's code and then steered a kernel, as a report wants them.

use alloc::vec::Vec;

use ascend_device::record::Line;
use cxx_base::Scalar;
use cxx_base::diagnostic::Place;
use cxx_vm::{Sink, Wrapping};

/// A value that did not fit its type. Each place has one: the last before anything from there was used.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Wrap {
    pub place: Option<Place>,
    pub exact: i128,
    pub kept: i128,
    /// The type that it had to fit.
    pub scalar: Scalar,
    pub how: Wrapping,
    /// A conversion or a negation has only the first.
    pub operands: [i128; 2],
    /// It was computed by `main` or by a tiling function.
    pub is_host: bool,
    pub uses: Vec<WrapUse>,
}

/// Where something that was computed from a [`Wrap`] has decided what happens.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WrapUse {
    pub line: Line,
    pub sink: Sink,
}
