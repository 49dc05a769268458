//! Runs scenarios one after another, a slice at a time.

use alloc::{string::String, string::ToString, vec, vec::Vec};

use ascend_engine::files::{Files, Usage};
use ascend_engine::fix::FixSearch;
use ascend_engine::inspect::{self, Replays};
use ascend_engine::run::Run;
use ascend_engine::{Progress, performance};
use ascend_reference::Data;
use ascend_report::view::{Answer, Overview, Query};
use ascend_report::{Code, Finding, Report};
use ascend_spec::{Scenario, Text};

#[cfg(feature = "source")]
use ascend_source::{Cache, Host, SourceRun};

/// Runs one scenario after another, keeping inputs and references that an edit leaves unchanged.
#[derive(Default)]
pub struct Session {
    data: Option<Data>,
    run: Option<Run>,
    /// The report, while its findings wait for their fixes.
    fixing: Option<(Report, FixSearch)>,
    report: Option<Report>,
    /// How the doubtful spellings in the scenario's text were read.
    spellings: Option<Finding>,
    replays: Replays,
    #[cfg(feature = "source")]
    source: Option<SourceRun>,
    #[cfg(feature = "source")]
    adviser: Option<ascend_source::Adviser>,
    #[cfg(feature = "source")]
    cache: Cache,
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
        self.refuse_all(&Scenario::salvage(text).0, vec![finding]);
    }

    /// The same for several reasons.
    #[doc(hidden)]
    pub fn refuse_all(&mut self, scenario: &Scenario, findings: Vec<Finding>) {
        *self = Self { report: Some(Report::new(scenario, findings)), ..Self::default() };
    }

    /// As [`Self::start`], with tensors from files.
    #[doc(hidden)]
    pub fn start_with(&mut self, text: &str, files: &Files) {
        self.begin(text, files);
        self.note_spellings(text);
    }

    /// Has the report of the run that was just started say how `text`, as the user typed it, was read.
    #[doc(hidden)]
    pub fn note_spellings(&mut self, text: &str) {
        let message = Scenario::readings(text).into_iter().reduce(|all, next| all.then(&next));
        self.spellings = message.map(|message| Finding::new(Code::ReadAs, message, Text::default()));
    }

    fn conclude(&mut self, mut report: Report) {
        report.findings.extend(self.spellings.take());
        self.report = Some(report);
    }

    fn begin(&mut self, text: &str, files: &Files) {
        let (scenario, problems) = Scenario::salvage(text);
        #[cfg(feature = "source")]
        if scenario.kernel() == ascend_spec::Kernel::Source && problems.is_empty() {
            return self.start_source(scenario, files, &Host::default());
        }
        let earlier = self.run.take();
        let data = self.data.take();
        *self = Self::default();
        self.data = data;
        if !problems.is_empty() {
            self.report = Some(Report::new(&scenario, problems));
            return;
        }
        match Run::new(scenario.clone()).and_then(|run| run.with_files(files)) {
            Ok(run) => {
                let run = self.run.insert(run);
                earlier.into_iter().for_each(|earlier| run.follow(earlier));
            }
            Err(finding) => self.report = Some(Report::new(&scenario, vec![finding])),
        }
    }

    /// Does about `budget` units of work. A million units take in the order of a millisecond.
    pub fn step(&mut self, budget: u64) -> Progress {
        #[cfg(feature = "source")]
        if let (Some(source), None) = (&mut self.source, &self.report) {
            let done = source.advance(&mut self.cache, budget);
            if !source.is_finished() {
                return Progress::Running(done);
            }
            if !source.explain(budget) {
                return Progress::Running(1.0);
            }
            let report = source.report();
            self.conclude(report);
        }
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
        if let Some((report, _)) = self.fixing.take() {
            self.conclude(report);
        }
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

    /// Does about `budget` units of work on advice for a source that has passed. At the end the report's timing has it.
    #[cfg(feature = "source")]
    pub fn advise(&mut self, effort: ascend_source::Effort, budget: u64) -> Progress {
        let passed = self.report.as_mut().filter(|report| report.status == ascend_report::Status::Pass);
        let (Some(source), Some(timing)) = (&self.source, passed.and_then(|report| report.timing.as_mut()))
        else {
            return Progress::Finished;
        };
        if timing.advised.as_ref().is_some_and(|it| it.is_complete || effort == ascend_source::Effort::Quick)
        {
            return Progress::Finished;
        }
        let begun = self.adviser.take().filter(|adviser| adviser.effort == effort);
        let Some(mut adviser) = begun.or_else(|| ascend_source::Adviser::new(source, effort)) else {
            return Progress::Finished;
        };
        let Some(advised) = adviser.advance(budget) else {
            self.adviser = Some(adviser);
            return Progress::Running(1.0);
        };
        timing.advised = Some(advised);
        Progress::Finished
    }

    /// The scenario with the tiler's choices spelled out. It is known as soon as the run has started.
    #[doc(hidden)]
    pub fn planned(&self) -> Option<String> {
        #[cfg(feature = "source")]
        if let Some(source) = &self.source {
            return Some(source.spelled_out().to_string());
        }
        Some(self.run.as_ref()?.planned().to_string())
    }

    /// What the run has made of its files.
    #[doc(hidden)]
    pub fn usage(&self) -> Usage {
        #[cfg(feature = "source")]
        if let Some(source) = &self.source {
            return source.usage();
        }
        self.run.as_ref().map(Run::usage).unwrap_or_default()
    }

    /// What the page shows, once the run has finished.
    #[doc(hidden)]
    pub fn overview(&self) -> Option<Overview> {
        let report = self.report.as_ref()?;
        let Report { status, scenario, findings, values, coverage, blame, breakdown, .. } = report.clone();
        let run = self.run.as_ref();
        #[cfg(feature = "source")]
        let run = run.or(self.source.as_ref().and_then(SourceRun::shown_run));
        let completed = run.is_some_and(|run| run.outcome.is_some());
        let script = report.script();
        let plan = run.map(inspect::plan);
        let performance = run.and_then(performance::summary);
        Some(Overview {
            status,
            scenario,
            findings,
            values,
            basis: report.basis_line(),
            coverage,
            blame,
            breakdown,
            script,
            completed,
            is_device_output: run.and_then(Run::compared_output).is_some_and(|it| it.device_file.is_some()),
            plan,
            performance,
        })
    }

    /// Detail of the finished run.
    #[doc(hidden)]
    pub fn ask(&mut self, query: &Query) -> Answer {
        #[cfg(feature = "source")]
        if let (Some(source), Some(_)) = (&self.source, &self.report) {
            return source.answer(&mut self.replays, query);
        }
        let (Some(run), Some(_)) = (&self.run, &self.report) else { return Answer::Nothing };
        let data = self
            .data
            .as_ref()
            .filter(|data| run.has_values && run.has_launched && data.problem == run.problem);
        inspect::answer(run, data, &mut self.replays, query)
    }
}

#[cfg(feature = "source")]
#[doc(hidden)]
impl Session {
    /// As [`Self::start_with`], for `kernel=source` with what only the command has.
    pub fn start_source(&mut self, scenario: Scenario, files: &Files, host: &Host) {
        let mut cache = core::mem::take(&mut self.cache);
        let earlier = self.source.take();
        *self = Self::default();
        let run = self.source.insert(SourceRun::new(scenario, files, host, &mut cache));
        earlier.into_iter().for_each(|earlier| run.follow(earlier));
        self.cache = cache;
    }

    /// The form and the program's output, once a source run has finished.
    pub fn source(&self) -> Option<ascend_report::view::SourceView> {
        self.report.as_ref()?.source.as_deref().cloned()
    }

    /// The matrices around a call of a cube core. `None` means the same as for [`Self::statements`].
    pub fn fractals(
        &mut self,
        block: u32,
        call: u64,
        pointed: Option<ascend_report::view::Pointed>,
    ) -> Option<ascend_report::view::Fractals> {
        match self.source.as_ref().filter(|source| source.is_finished()) {
            Some(source) => source.fractals(&mut self.replays, block, call, pointed),
            None => Some(ascend_report::view::Fractals::default()),
        }
    }

    /// Some of the statements that `block` executes, from number `from` on. `None` means that a slice of the work
    /// has been done: ask the same again.
    pub fn statements(&mut self, block: u32, from: u64) -> Option<ascend_report::view::Statements> {
        match self.source.as_mut().filter(|source| source.is_finished()) {
            Some(source) => source.statements(block, from),
            None => Some(ascend_report::view::Statements { block, total: Some(0), statements: vec![] }),
        }
    }
}
