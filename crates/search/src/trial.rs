//! One run of a search.

use alloc::{boxed::Box, string::String, vec, vec::Vec};

use ascend_engine::files::Files;
use ascend_engine::run::Run;
use ascend_reference::Data;
use ascend_report::search::Trial;
use ascend_report::{Code, Finding, Report, Severity};
use ascend_source::{Cache, Host, SourceRun};
use ascend_spec::{Kernel, Scenario};

enum Job {
    BuiltIn(Box<(Run, Data)>),
    Source(Box<SourceRun>),
    Refused(Box<Report>),
}

pub(crate) struct Running {
    label: String,
    job: Job,
}

impl Running {
    pub fn new(label: String, scenario: Scenario, files: &Files, cache: &mut Cache) -> Self {
        if scenario.kernel() == Kernel::Source {
            let run = SourceRun::new(scenario, files, &Host::default(), cache);
            return Self { label, job: Job::Source(Box::new(run)) };
        }
        let job = match Run::new(scenario.clone()) {
            Ok(mut run) => {
                run.has_values = false;
                let data = Data::new(run.problem.clone());
                Job::BuiltIn(Box::new((run, data)))
            }
            Err(finding) => Job::Refused(Box::new(Report::new(&scenario, vec![finding]))),
        };
        Self { label, job }
    }

    /// Returns the share that is done.
    pub fn advance(&mut self, cache: &mut Cache, budget: u64) -> f32 {
        match &mut self.job {
            Job::BuiltIn(job) => job.0.advance(&mut job.1, budget),
            Job::Source(run) => run.advance(cache, budget),
            Job::Refused(_) => 1.0,
        }
    }

    pub fn is_finished(&self) -> bool {
        match &self.job {
            Job::BuiltIn(job) => job.0.is_finished(),
            Job::Source(run) => run.is_finished(),
            Job::Refused(_) => true,
        }
    }

    pub fn finish(self) -> Trial {
        let report = match self.job {
            Job::BuiltIn(job) => job.0.report(),
            Job::Source(run) => run.report(),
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
            findings: Vec::new(),
        }
    }
}
