//! Runs scenarios one after another, a slice at a time.

use alloc::vec;

use crate::data::Data;
use crate::files::Files;
use crate::fix::FixSearch;
use crate::inspect::Replays;
use crate::run::{Run, refusal};
use crate::view::{Answer, Overview, Query};
use crate::{Finding, Report, Scenario, inspect, messages, performance};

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
    data: Option<Data>,
    run: Option<Run>,
    /// The report, while its findings wait for their fixes.
    fixing: Option<(Report, FixSearch)>,
    report: Option<Report>,
    replays: Replays,
}

/// Runs a scenario or link to its end. Whatever the text, there is a report.
pub fn run(text: &str) -> Report {
    Session::default().run(text).clone()
}

impl Session {
    /// Begins to run a scenario or link, and drops the run before it, finished or not.
    pub fn start(&mut self, text: &str) {
        self.start_with(text, &Files::default());
    }

    /// Ends at once with a report of why the run cannot be, such as a file that cannot be read.
    #[doc(hidden)]
    pub fn refuse(&mut self, text: &str, finding: Finding) {
        *self = Self { report: Some(refusal(&Scenario::salvage(text).0, vec![finding])), ..Self::default() };
    }

    /// As [`Self::start`], with tensors from files.
    #[doc(hidden)]
    pub fn start_with(&mut self, text: &str, files: &Files) {
        let earlier = self.run.take();
        *self = Self { data: self.data.take(), ..Self::default() };
        let (scenario, problems) = Scenario::salvage(text);
        if !problems.is_empty() {
            self.report = Some(refusal(&scenario, problems));
            return;
        }
        match Run::new(scenario.clone()).and_then(|run| run.with_files(files)) {
            Ok(run) => {
                let run = self.run.insert(run);
                earlier.into_iter().for_each(|earlier| run.follow(earlier));
            }
            Err(finding) => self.report = Some(refusal(&scenario, vec![finding])),
        }
    }

    /// Does about `budget` units of work. A million units take in the order of a millisecond.
    pub fn step(&mut self, budget: u64) -> Progress {
        let (Some(run), None) = (&mut self.run, &self.report) else { return Progress::Finished };
        if !run.is_finished() {
            let supplied = run.supplied();
            self.data.take_if(|data| !data.serves(&run.problem, &supplied));
            let done = run.advance(
                self.data.get_or_insert_with(|| Data::with_supplied(run.problem.clone(), supplied)),
                budget,
            );
            if !run.is_finished() {
                return Progress::Running(done);
            }
        }
        let (report, search) = self.fixing.get_or_insert_with(|| {
            let report = run.report();
            let search = FixSearch::new(run, &report.findings);
            (report, search)
        });
        if !search.advance(report, budget) {
            return Progress::Running(1.0);
        }
        self.report = self.fixing.take().map(|(report, _)| report);
        Progress::Finished
    }

    /// Runs a scenario or link to its end.
    pub fn run(&mut self, text: &str) -> &Report {
        self.start(text);
        while self.step(u64::MAX) != Progress::Finished {}
        self.report.as_ref().expect("a run that was started ends with a report")
    }

    /// The report, once the run has finished.
    pub fn report(&self) -> Option<&Report> {
        self.report.as_ref()
    }

    /// What the page shows, once the run has finished.
    #[doc(hidden)]
    pub fn overview(&self) -> Option<Overview> {
        let report = self.report.as_ref()?;
        let Report { status, scenario, findings, values, coverage, blame, breakdown, .. } = report.clone();
        let completed = self.run.as_ref().is_some_and(|run| run.outcome.is_some());
        let (script, plan) = (messages::script(report), self.run.as_ref().map(inspect::plan));
        let performance = self.run.as_ref().and_then(performance::summary);
        Some(Overview {
            status,
            scenario,
            findings,
            values,
            coverage,
            blame,
            breakdown,
            script,
            completed,
            plan,
            performance,
        })
    }

    /// Detail of the finished run.
    #[doc(hidden)]
    pub fn ask(&mut self, query: &Query) -> Answer {
        let (Some(run), Some(_)) = (&self.run, &self.report) else { return Answer::Nothing };
        let data = self
            .data
            .as_ref()
            .filter(|data| run.has_values && run.has_launched && data.problem == run.problem);
        inspect::answer(run, data, &mut self.replays, query)
    }
}
