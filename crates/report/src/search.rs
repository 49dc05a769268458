//! What a search over many runs has found.

use alloc::{string::String, vec::Vec};

use ascend_finding::{Code, Finding, Status, Text};
use serde::{Deserialize, Serialize};

/// What a search found.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Found {
    /// `Pass` if a tuner found a tiling, if every run of a sweep passed, or if a test found no failure.
    pub status: Status,
    /// A tuner's candidates or the chips, fastest first; a sweep's runs, in order; or a test's failures.
    /// After the candidates of a tuner that varies keys come a few that it has not kept, and that do not pass.
    pub trials: Vec<Trial>,
    /// The position of the first of them that does not pass.
    pub first_break: Option<usize>,
    /// The time of the scenario as it was given, for a tuner to be compared with.
    pub baseline_us: Option<f64>,
    /// The result in a sentence or two; or why there was no search.
    pub summary: Text,
    /// Why there was no search.
    pub findings: Vec<Finding>,
    /// What a test has covered. A tuner that varies keys fills in `tried` and `is_verified`.
    pub tested: Tested,
}

/// What a test has covered, apart from its failures.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tested {
    /// All runs, those that shrink a failure too.
    pub tried: u32,
    /// Runs whose shapes the tiling function declined.
    pub declined: u32,
    /// Runs on whose inputs the reference has no finite result.
    pub undefined: u32,
    /// Runs that are outside the tolerance by rounding alone.
    pub rounding: u32,
    /// Runs without a verdict: they need what is not modelled, or are past a limit.
    pub unfinished: u32,
    /// Every output was held against a reference.
    pub is_verified: bool,
    /// The first passing run with each kind of warning.
    pub warned: Vec<Trial>,
}

impl Found {
    pub fn new(status: Status, trials: Vec<Trial>, summary: Text) -> Self {
        Self {
            status,
            trials,
            first_break: None,
            baseline_us: None,
            summary,
            findings: Vec::new(),
            tested: Tested::default(),
        }
    }

    pub fn refusal(findings: Vec<Finding>) -> Self {
        let summary = findings.iter().fold(Text::default(), |all, it| all.then(&it.message).then(&it.hint));
        let status = findings.first().map_or(Status::Invalid, |finding| finding.code.status());
        Self { findings, ..Self::new(status, Vec::new(), summary) }
    }
}

/// A finished run of a search.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trial {
    /// What sets it apart from the others: the swept value, the chip, or the tiling in brief.
    pub label: String,
    /// The whole scenario, as a report spells it.
    pub scenario: String,
    /// The outcome of its checks.
    pub status: Status,
    /// The estimate, if the kernel ran to its end.
    pub total_us: Option<f64>,
    /// Its first error or warning.
    pub cause: Option<(Code, Text)>,
    /// In a test: all its findings, the root cause first.
    pub findings: Vec<Finding>,
}
