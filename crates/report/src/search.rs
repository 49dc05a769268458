//! What a search over many runs has found.

use alloc::{string::String, vec::Vec};

use ascend_finding::{Code, Finding, Status, Text};
use serde::{Deserialize, Serialize};

/// What a search found.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Found {
    /// `Pass` if a tuner found a tiling, or if every run of a sweep passed.
    pub status: Status,
    /// A tuner's candidates or the chips, fastest first; or a sweep's runs, in order.
    pub trials: Vec<Trial>,
    /// The position of the first of them that does not pass.
    pub first_break: Option<usize>,
    /// The time of the scenario as it was given, for a tuner to be compared with.
    pub baseline_us: Option<f64>,
    /// The result in a sentence or two; or why there was no search.
    pub summary: Text,
    /// Why there was no search.
    pub findings: Vec<Finding>,
}

impl Found {
    pub fn new(status: Status, trials: Vec<Trial>, summary: Text) -> Self {
        Self { status, trials, first_break: None, baseline_us: None, summary, findings: Vec::new() }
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
}
