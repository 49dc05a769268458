//! Why an element is wrong, as data.

use alloc::{vec, vec::Vec};

use ascend_device::isa::RoundMode;

use super::graph::Id;

/// What the lanes are that do not belong in a reduction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Surplus {
    /// The filler of a `DataCopyPad`.
    Padding,
    /// A constant that the tensor was filled with.
    Filler,
    /// What an earlier, longer write has left there.
    Stale,
    /// The start of the input's next row.
    NextRow,
}

/// How one node has lost what the result needed.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Loss {
    Overflow,
    Saturation,
    Underflow,
    /// A conversion has saturated where the reference wraps.
    NoWrap,
    /// An integer has wrapped.
    Wrap,
    /// The `modes` that reach the reference, the likeliest first. With too few elements to try, that may be chance.
    Mode {
        modes: Vec<RoundMode>,
        is_confirmed: bool,
    },
    /// It is further from its function than rounding would leave it.
    Approximation,
    /// A sum has no room for the bits of a small term.
    Absorption,
    /// A running sum has rounded in so many additions, and has not moved at all in so many.
    Accumulation {
        additions: u64,
        lost: u64,
    },
    /// The terms of one sum cancel.
    Cancellation,
    /// It is rounded to a type with fewer bits than the output's, or with too few for its whole numbers.
    NarrowType,
    Rounding,
}

/// How a later node has made that loss matter.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Sequel {
    Cancellation,
    /// It has fallen on the other side of a rounding or a comparison.
    Threshold,
    /// Its function multiplies a relative error by this.
    Magnification(f64),
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Cause {
    /// With more precision the same instructions reach the reference.
    Precision {
        at: Id,
        loss: Loss,
        sequel: Option<(Id, Sequel)>,
        /// Where finite numbers have then given NaN or infinity.
        breakdown: Option<Id>,
    },
    /// Without so many `lanes` of the reduction `at`, which come from `origin`, they do.
    Surplus { at: Id, origin: Id, kind: Surplus, lanes: u64 },
    /// They do without the constant `origin`, which the maximum or minimum `at` has kept in place of the data.
    Bound { at: Id, origin: Id },
    /// They do without this `Cast` from a float to a float, which rounds to a whole number.
    MadeWhole(Id),
    /// They do if `at` divides by the `length` of the data, and not by that rounded up to `padded`.
    PaddedLength { at: Id, padded: u64, length: u64 },
    /// They do with a value that rounds to this leaf.
    RoundedLeaf(Id),
    /// The first NaN or infinity that matters, which more precision does not mend.
    NotFinite(Id),
    /// The reference differs from the exact result by no more than rounding.
    Reference,
    /// Nothing explains it, and the chain ends at this leaf or is in doubt at this scalar.
    Unfollowed(Id),
    /// Nothing explains it, and all was followed.
    Formula,
}

impl Cause {
    /// Whether taking it away reaches the reference.
    pub fn is_shown(&self) -> bool {
        !matches!(self, Self::NotFinite(_) | Self::Unfollowed(_) | Self::Formula)
    }

    /// The nodes to blame, the chief one first.
    pub fn nodes(&self) -> Vec<Id> {
        match *self {
            Self::Precision {
                at,
                sequel: Some((later, Sequel::Cancellation)),
                loss: Loss::Rounding,
                breakdown,
            } => [later, at].into_iter().chain(breakdown).collect(),
            Self::Precision { at, sequel, breakdown, .. } => {
                [at].into_iter().chain(sequel.map(|(later, _)| later)).chain(breakdown).collect()
            }
            Self::Surplus { at, origin, .. } | Self::Bound { at, origin } => vec![at, origin],
            Self::PaddedLength { at, .. } => vec![at],
            Self::MadeWhole(at) | Self::RoundedLeaf(at) | Self::NotFinite(at) => vec![at],
            Self::Reference | Self::Unfollowed(_) | Self::Formula => Vec::new(),
        }
    }
}

/// A cause, and the result of the experiment that shows it.
pub(super) struct Diagnosis {
    pub cause: Cause,
    pub result: f64,
}
