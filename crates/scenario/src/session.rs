//! Runs scenarios one after another, a slice at a time.

use crate::view::{Answer, Overview, Query};
use crate::{Report, Scenario, Status};

/// Where a run stands after a step.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Progress {
    /// About this share, from 0 to 1, is done.
    Running(f32),
    /// The report is ready.
    Finished,
}

/// Runs one scenario after another, keeping inputs and references that an edit leaves unchanged.
#[derive(Default)]
pub struct Session {
    report: Option<Report>,
}

impl Session {
    /// Begins to run a scenario or link, and drops the run before it, finished or not.
    pub fn start(&mut self, text: &str) {
        let (scenario, findings) = Scenario::salvage(text);
        self.report = Some(Report {
            status: Status::Unsupported,
            scenario: alloc::string::ToString::to_string(&scenario),
            tiling: Default::default(),
            derived: Default::default(),
            values: Default::default(),
            coverage: Default::default(),
            findings,
        });
    }

    /// Does about `budget` units of work. A million units take in the order of a millisecond.
    pub fn step(&mut self, _budget: u64) -> Progress {
        Progress::Finished
    }

    /// The report, once the run has finished.
    pub fn report(&self) -> Option<&Report> {
        self.report.as_ref()
    }

    /// What the page shows, once the run has finished.
    #[doc(hidden)]
    pub fn overview(&self) -> Option<Overview> {
        let report = self.report.clone()?;
        let Report { status, scenario, findings, values, coverage, .. } = report;
        Some(Overview {
            status,
            scenario,
            findings,
            values,
            coverage,
            script: None,
            completed: false,
            plan: None,
        })
    }

    /// Detail of the finished run.
    #[doc(hidden)]
    pub fn ask(&mut self, _query: &Query) -> Answer {
        Answer::Nothing
    }
}
