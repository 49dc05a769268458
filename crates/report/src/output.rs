//! What became of the output's elements: how they compare with the reference, which were written, and what is to blame.

use alloc::{string::String, vec::Vec};

use ascend_finding::{Code, Text};
use serde::{Deserialize, Serialize};

/// The verdict of the samples' `verify_result.py`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// The share of wrong elements is at most `errorTol`.
    Pass,
    /// It is larger.
    Fail,
    /// No values were computed, or the run stopped early.
    #[default]
    Skipped,
}

/// The comparison of the output with the reference result.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Values {
    /// The verdict by the samples' rule.
    pub verdict: Verdict,
    /// The number of output elements.
    pub total: u64,
    /// Those outside the tolerance or never written.
    pub mismatches: u64,
    /// `mismatches / total`.
    pub error_ratio: f64,
    /// The largest finite difference among written elements.
    pub max_abs_error: f64,
    /// The relative tolerance.
    pub rtol: f64,
    /// The absolute tolerance.
    pub atol: f64,
    /// The largest `error_ratio` that passes.
    pub error_tol: f64,
    /// XXH3-64 of the output bytes, as 16 hex digits.
    pub hash: Option<String>,
    /// Up to 100 mismatches, by index.
    pub first_mismatches: Vec<Mismatch>,
}

/// One wrong element. JSON has no NaN or infinity, so those are `None`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Mismatch {
    /// The flat index.
    pub index: u64,
    /// The reference value.
    pub expected: Option<f64>,
    /// What GM holds.
    pub actual: Option<f64>,
    /// `|actual - expected| / |expected|`.
    pub relative_difference: Option<f64>,
    /// Whether any core wrote the element.
    pub written: bool,
}

/// Counts of output elements. All are 0 when the run stopped before it began.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Coverage {
    /// Never written.
    pub unwritten: u64,
    /// Written more than once.
    pub multiply_written: u64,
    /// Written past the tensor's end.
    pub out_of_range: u64,
}

/// Output elements that are wrong or unwritten for one reason. Each bad element is in exactly one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Blame {
    /// The finding to blame.
    pub code: Code,
    /// How many elements.
    pub count: u64,
    /// The flat index of the first.
    pub first: u64,
    /// The reason, to follow the count: "lost to rounded copies".
    pub cause: Text,
}

/// The wrong elements of a real device's output, by the places that the tiling gives them. Each list has its 16
/// largest parts, the largest first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Breakdown {
    /// What they all have in common, in a sentence.
    pub summary: Text,
    /// By `block_idx`.
    pub by_core: Vec<Part>,
    /// By the number of the tile or base block within its core.
    pub by_tile: Vec<Part>,
    /// By the kind of tail. These overlap: a tail's last row is also in the tail.
    pub by_tail: Vec<Part>,
    /// By V0 and V1; empty except for SplitM.
    pub by_half: Vec<Part>,
}

/// The wrong elements in one place.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Part {
    /// The place.
    pub name: Text,
    /// How many.
    pub count: u64,
    /// The flat index of the first.
    pub first: u64,
}

// These types may gain fields, so the engine cannot write them as literals.

impl Mismatch {
    /// An element that was written.
    #[doc(hidden)]
    pub fn new(index: u64, expected: Option<f64>, actual: Option<f64>) -> Self {
        let finite = |number: &f64| number.is_finite();
        let expected = expected.filter(finite);
        let actual = actual.filter(finite);
        let difference =
            actual.zip(expected).map(|(actual, expected)| ((actual - expected) / expected).abs());
        Self { index, expected, actual, relative_difference: difference.filter(finite), written: true }
    }
}

impl Blame {
    #[doc(hidden)]
    pub fn new(code: Code, cause: Text, count: u64, first: u64) -> Self {
        Self { code, count, first, cause }
    }
}

impl Breakdown {
    /// With no summary yet.
    #[doc(hidden)]
    pub fn new(by_core: Vec<Part>, by_tile: Vec<Part>, by_tail: Vec<Part>, by_half: Vec<Part>) -> Self {
        Self { summary: Text::default(), by_core, by_tile, by_tail, by_half }
    }
}

impl Part {
    #[doc(hidden)]
    pub fn new(name: Text, count: u64, first: u64) -> Self {
        Self { name, count, first }
    }
}
