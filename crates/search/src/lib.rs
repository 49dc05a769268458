//! Searches over many runs: the fastest tiling, one key over a range, and one tiling over all chips.
//!
//! A search advances in steps, like a session. Its runs have no values and look for no fixes: the checks and the
//! clock depend on neither. Only a source kernel, whose path can depend on them, keeps its values.
//!
//! This crate is internal, and its items may change in any release.

#![no_std]

extern crate alloc;

mod add;
mod matmul;
mod matmul_cost;
mod range;
mod ranking;
mod source;
mod strategy;
mod sweep;
mod trial;
mod tune;

use alloc::{boxed::Box, vec, vec::Vec};

use ascend_engine::Progress;
use ascend_engine::files::Files;
use ascend_report::Finding;
use ascend_report::search::{Found, Trial};
use ascend_spec::search::Goal;
use ascend_spec::{Kernel, Scenario};

use self::strategy::Strategy;
use self::trial::Running;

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
                _ if scenario.kernel() == Kernel::Source => {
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

    /// Does about `budget` units of work, as a step of a session does.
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
