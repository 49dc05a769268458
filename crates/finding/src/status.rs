//! How a run ends, in a word.

use serde::{Deserialize, Serialize};

/// The outcome of a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Status {
    /// No error finding, and the values pass or were skipped.
    Pass,
    /// The kernel or its tiling is at fault.
    Fail,
    /// The input cannot be read.
    Invalid,
    /// The run needs something that is not modelled.
    Unsupported,
    /// The run is past a stated limit.
    OverBudget,
}

impl Status {
    /// The status as reports spell it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Pass => "pass",
            Self::Fail => "fail",
            Self::Invalid => "invalid",
            Self::Unsupported => "unsupported",
            Self::OverBudget => "over-budget",
        }
    }
}
