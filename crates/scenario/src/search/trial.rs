//! One run of a search.

use alloc::{string::String, vec};

use serde::{Deserialize, Serialize};

use crate::data::Data;
use crate::run::{Run, refusal};
use crate::{Code, Finding, Scenario, Severity, Status, Text};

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

pub(super) struct Running {
    label: String,
    run: Result<(Run, Data), (Scenario, Finding)>,
}

impl Running {
    pub fn new(label: String, scenario: Scenario) -> Self {
        let run = Run::new(scenario.clone()).map_err(|finding| (scenario, finding)).map(|mut run| {
            run.has_values = false;
            let data = Data::new(run.problem.clone());
            (run, data)
        });
        Self { label, run }
    }

    /// Returns the share that is done.
    pub fn advance(&mut self, budget: u64) -> f32 {
        self.run.as_mut().map_or(1.0, |(run, data)| run.advance(data, budget))
    }

    pub fn is_finished(&self) -> bool {
        self.run.as_ref().ok().is_none_or(|(run, _)| run.is_finished())
    }

    pub fn finish(self) -> Trial {
        let report = match self.run {
            Ok((run, _)) => run.report(),
            Err((scenario, finding)) => refusal(&scenario, vec![finding]),
        };
        let cause = report.findings.iter().find(|finding| finding.severity != Severity::Note);
        Trial {
            label: self.label,
            status: report.status,
            total_us: report.timing.as_ref().map(|timing| timing.total_us),
            cause: cause.map(|finding| (finding.code, finding.message.clone())),
            scenario: report.scenario,
        }
    }
}
