//! Searches over many runs: the fastest tiling, one key over a range, and one tiling over all chips.
//!
//! A search advances in steps, like a session. Its runs have no values and look for no fixes: the checks and the
//! clock depend on neither. Only a source kernel, whose path can depend on them, keeps its values.

mod add;
mod matmul;
mod matmul_cost;
#[cfg(feature = "source")]
mod source;
mod sweep;
mod trial;
mod tune;

use alloc::{boxed::Box, string::String, vec, vec::Vec};

use serde::{Deserialize, Serialize};

pub use self::sweep::{MAX_RUNS, can_sweep};
use self::trial::Running;
pub use self::trial::Trial;
use crate::files::Files;
use crate::{Finding, Progress, Scenario, Status, Text};

/// What to look for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Goal {
    /// The fastest values of the tiling fields that are not pinned.
    Tune,
    /// A run for each value of `KEY=FROM..TO` or `KEY=FROM..TO:STEP`.
    Sweep(String),
    /// The scenario's whole tiling on every chip.
    Chips,
}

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
    fn new(status: Status, trials: Vec<Trial>, summary: Text) -> Self {
        Self { status, trials, first_break: None, baseline_us: None, summary, findings: Vec::new() }
    }

    fn refusal(findings: Vec<Finding>) -> Self {
        let summary = findings.iter().fold(Text::default(), |all, it| all.then(&it.message).then(&it.hint));
        let status = findings.first().map_or(Status::Invalid, |finding| finding.code.status());
        Self { findings, ..Self::new(status, Vec::new(), summary) }
    }
}

/// Chooses the runs of a search, and sums them up.
trait Strategy {
    /// The next scenario to run, with its label, given the runs so far.
    fn next(&mut self, done: &[Trial]) -> Option<(String, Scenario)>;

    /// How many runs there will be, as far as is known.
    fn expected(&self, done: &[Trial]) -> usize;

    fn conclude(&self, done: Vec<Trial>) -> Found;
}

/// One search.
pub struct Search {
    strategy: Option<Box<dyn Strategy>>,
    files: Files,
    running: Option<Running>,
    done: Vec<Trial>,
    share: f32,
    found: Option<Found>,
}

impl Search {
    /// Begins a search from a scenario or link.
    pub fn new(text: &str, goal: &Goal) -> Self {
        Self::with_files(text, goal, &Files::default())
    }

    /// The same for work with files. Each run of a source takes those that fit it; a built-in kernel's have no values.
    pub fn with_files(text: &str, goal: &Goal, files: &Files) -> Self {
        let strategy = Scenario::parse(text).and_then(|scenario| {
            match goal {
                #[cfg(feature = "source")]
                _ if scenario.kernel() == crate::Kernel::Source => {
                    source::sweep(scenario, goal, files).map(|it| Box::new(it) as Box<dyn Strategy>)
                }
                Goal::Tune => tune::Tune::new(scenario).map(|it| Box::new(it) as Box<dyn Strategy>),
                Goal::Sweep(range) => sweep::Sweep::over_range(scenario, range).map(|it| Box::new(it) as _),
                Goal::Chips => sweep::Sweep::over_chips(scenario).map(|it| Box::new(it) as _),
            }
            .map_err(|finding| vec![finding])
        });
        let (strategy, found) = match strategy {
            Ok(strategy) => (Some(strategy), None),
            Err(findings) => (None, Some(Found::refusal(findings))),
        };
        Self { strategy, files: files.clone(), running: None, done: Vec::new(), share: 0.0, found }
    }

    /// A search that cannot begin, for these reasons.
    pub fn refuse(findings: Vec<Finding>) -> Self {
        Self {
            strategy: None,
            files: Files::default(),
            running: None,
            done: Vec::new(),
            share: 0.0,
            found: Some(Found::refusal(findings)),
        }
    }

    /// Does about `budget` units of work, as [`crate::Session::step`] does.
    pub fn step(&mut self, budget: u64) -> Progress {
        let (Some(strategy), None) = (&mut self.strategy, &self.found) else { return Progress::Finished };
        if self.running.is_none() {
            self.running =
                strategy.next(&self.done).map(|(label, scenario)| Running::new(label, scenario, &self.files));
        }
        let Some(running) = &mut self.running else {
            self.found = Some(strategy.conclude(core::mem::take(&mut self.done)));
            return Progress::Finished;
        };
        let runs = self.done.len() as f32 + running.advance(budget);
        // A tuner can find that it needs more runs than it expected, but progress never goes back.
        self.share = self.share.max(runs / strategy.expected(&self.done) as f32).min(1.0);
        self.done.extend(self.running.take_if(|running| running.is_finished()).map(Running::finish));
        Progress::Running(self.share)
    }

    /// Runs what is left of the search, and gives its result.
    pub fn finish(mut self) -> Found {
        while self.step(u64::MAX) != Progress::Finished {}
        self.found.expect("a search ends with a result")
    }
}
