//! One run of a search.

use alloc::{boxed::Box, string::String, vec};

use serde::{Deserialize, Serialize};

use crate::data::Data;
use crate::files::Files;
use crate::run::{Run, refusal};
#[cfg(feature = "source")]
use crate::source::{Cache, Host, SourceRun};
use crate::{Code, Finding, Report, Scenario, Severity, Status, Text};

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

enum Job {
    BuiltIn(Box<(Run, Data)>),
    #[cfg(feature = "source")]
    Source(Box<(SourceRun, Cache)>),
    Refused(Box<Report>),
}

pub(super) struct Running {
    label: String,
    job: Job,
}

impl Running {
    #[cfg_attr(not(feature = "source"), allow(unused_variables))]
    pub fn new(label: String, scenario: Scenario, files: &Files) -> Self {
        #[cfg(feature = "source")]
        if scenario.kernel() == crate::Kernel::Source {
            let mut cache = Cache::default();
            let run = SourceRun::new(scenario, files, &Host::default(), &mut cache);
            return Self { label, job: Job::Source(Box::new((run, cache))) };
        }
        let job = match Run::new(scenario.clone()) {
            Ok(mut run) => {
                run.has_values = false;
                let data = Data::new(run.problem.clone());
                Job::BuiltIn(Box::new((run, data)))
            }
            Err(finding) => Job::Refused(Box::new(refusal(&scenario, vec![finding]))),
        };
        Self { label, job }
    }

    /// Returns the share that is done.
    pub fn advance(&mut self, budget: u64) -> f32 {
        match &mut self.job {
            Job::BuiltIn(job) => job.0.advance(&mut job.1, budget),
            #[cfg(feature = "source")]
            Job::Source(job) => job.0.advance(&mut job.1, budget),
            Job::Refused(_) => 1.0,
        }
    }

    pub fn is_finished(&self) -> bool {
        match &self.job {
            Job::BuiltIn(job) => job.0.is_finished(),
            #[cfg(feature = "source")]
            Job::Source(job) => job.0.is_finished(),
            Job::Refused(_) => true,
        }
    }

    pub fn finish(self) -> Trial {
        let report = match self.job {
            Job::BuiltIn(job) => job.0.report(),
            #[cfg(feature = "source")]
            Job::Source(job) => job.0.report(),
            Job::Refused(report) => *report,
        };
        // A sweep over lengths leaves the files of one length out, which is no fault of the kernel's.
        let is_cause =
            |finding: &&Finding| finding.severity != Severity::Note && finding.code != Code::UnusedFile;
        let cause = report.findings.iter().find(is_cause);
        Trial {
            label: self.label,
            status: report.status,
            total_us: report.timing.as_ref().map(|timing| timing.total_us),
            cause: cause.map(|finding| (finding.code, finding.message.clone())),
            scenario: report.scenario,
        }
    }
}
