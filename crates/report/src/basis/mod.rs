//! What a verdict rests on: whose inputs, which reference, and whether that amounts to a verification.

mod words;

use alloc::{string::String, vec::Vec};

use ascend_finding::Text;
use serde::Serialize;

/// What a run's verdict rests on. The report's JSON has more of it: each input's origin and each output's reference.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Basis {
    #[doc(hidden)]
    pub seed: u32,
    #[doc(hidden)]
    pub inputs: Vec<InputBasis>,
    /// Empty if the kernel did not run to its end.
    #[doc(hidden)]
    pub outputs: Vec<OutputBasis>,
    #[doc(hidden)]
    pub has_completed: bool,
    #[doc(hidden)]
    pub has_values: bool,
    /// `errorTol` allows every element to be wrong.
    #[doc(hidden)]
    pub tolerates_all: bool,
    /// What `main` has said of its own results.
    #[doc(hidden)]
    pub own_check: Option<OwnCheck>,
    /// The blocks that ran, if only a sample did.
    #[doc(hidden)]
    pub sampled_blocks: Vec<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct InputBasis {
    pub name: String,
    pub origin: Origin,
    /// The file that it comes from, or that it stands in for.
    pub file: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Origin {
    Random,
    File,
    /// `main` made it.
    Main,
    /// `main` read it from random values that were generated in place of a file.
    StandIn,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct OutputBasis {
    pub name: String,
    pub reference: Reference,
    /// The formula, or the golden file's name.
    pub against: Option<String>,
    /// The file with a real device's output, if that is verified in place of the simulated one.
    pub device_file: Option<String>,
    pub elements: u64,
    /// Elements that match only as NaN does NaN, or an infinity the same infinity.
    pub not_finite: u64,
    /// It differs from its reference, and matches only because all of that is below `atol`.
    #[serde(skip)]
    pub is_below_atol: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reference {
    BuiltIn,
    Formula,
    GoldenFile,
    Simulation,
    /// The check that `main` makes itself.
    Main,
    None,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum OwnCheck {
    Pass,
    Fail,
}

impl InputBasis {
    /// An input that is random unless it has a file.
    pub fn new(name: &str, file: Option<String>) -> Self {
        Self { name: name.into(), origin: if file.is_some() { Origin::File } else { Origin::Random }, file }
    }

    pub fn is_random(&self) -> bool {
        matches!(self.origin, Origin::Random | Origin::StandIn)
    }
}

impl OutputBasis {
    /// Whether more than two fifths of it match only by being NaN or infinite. Tests of special values have up to a
    /// third or so on purpose, and a function that is given inputs outside its domain has about half.
    pub fn is_largely_not_finite(&self) -> bool {
        5 * self.not_finite > 2 * self.elements
    }
}

impl Basis {
    /// Whose inputs and which reference, in a line. It is empty if the kernel did not run to its end.
    pub fn summary(&self) -> Text {
        words::summary(self)
    }

    /// Why values that show no mismatch still prove nothing, in words that follow "not verified".
    pub fn doubt(&self) -> Option<Text> {
        words::doubt(self)
    }
}
