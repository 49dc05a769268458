//! Searches over many runs: the fastest tiling, one key over a range, one tiling over all chips, and the inputs on
//! which a kernel fails.
//!
//! A search advances in steps, like a session. Its runs look for no fixes. Those of a built-in kernel's tuner and
//! sweeps have no values either, since the checks and the clock do not depend on them.
//!
//! This crate is internal, and its items may change in any release.

#![no_std]

extern crate alloc;

mod add;
pub mod bench;
mod matmul;
mod matmul_cost;
mod range;
mod ranking;
mod source;
mod strategy;
mod sweep;
pub mod testing;
mod trial;
mod tune;
pub mod vary;

use alloc::{boxed::Box, vec, vec::Vec};
use core::ops::ControlFlow;

use ascend_engine::Progress;
use ascend_engine::files::Files;
use ascend_report::Finding;
use ascend_report::search::{Found, Trial};
use ascend_source::Cache;
use ascend_spec::search::Goal;
use ascend_spec::{Kernel, Scenario};

use self::bench::Stepped;
use self::strategy::Strategy;
use self::trial::Running;

/// One search.
pub struct Search {
    state: State,
    share: f32,
}

enum State {
    Trying(Box<Trying>),
    OnBench(Box<Stepped>),
    Finished(Box<Found>),
}

/// A search whose strategy chooses one run after another.
struct Trying {
    strategy: Box<dyn Strategy>,
    files: Files,
    cache: Cache,
    running: Option<Running>,
    done: Vec<Trial>,
}

impl Trying {
    /// The share that is done, or the result.
    fn step(&mut self, budget: u64) -> ControlFlow<Box<Found>, f32> {
        if self.running.is_none() {
            let next = self.strategy.next(&self.done);
            self.running =
                next.map(|(label, scenario)| Running::new(label, scenario, &self.files, &mut self.cache));
        }
        let Some(running) = &mut self.running else {
            return ControlFlow::Break(Box::new(self.strategy.conclude(core::mem::take(&mut self.done))));
        };
        let runs = self.done.len() as f32 + running.advance(&mut self.cache, budget);
        let share = runs / self.strategy.expected(&self.done) as f32;
        self.done.extend(self.running.take_if(|running| running.is_finished()).map(Running::finish));
        ControlFlow::Continue(share)
    }
}

fn begin(scenario: Scenario, goal: &Goal, files: &Files) -> Result<State, Finding> {
    let is_source = scenario.kernel() == Kernel::Source;
    let on_bench = |procedure| Ok(State::OnBench(Box::new(Stepped::new(procedure, files))));
    let strategy: Box<dyn Strategy> = match goal {
        Goal::Test => {
            let options = testing::Options { has_files: !files.tensors.is_empty(), ..Default::default() };
            return on_bench(testing::test(scenario, options));
        }
        Goal::Vary(keys) => return on_bench(vary::tune(scenario, keys)),
        Goal::Tune if is_source => return on_bench(vary::tune(scenario, "")),
        Goal::Sweep(range) if is_source => Box::new(source::over_range(scenario, range, files)?),
        Goal::Chips if is_source => Box::new(source::over_chips(scenario)),
        Goal::Tune => Box::new(tune::Tune::new(scenario)?),
        Goal::Sweep(range) => Box::new(sweep::Sweep::over_range(scenario, range)?),
        Goal::Chips => Box::new(sweep::Sweep::over_chips(scenario)?),
    };
    Ok(State::Trying(Box::new(Trying {
        strategy,
        files: files.clone(),
        cache: Cache::default(),
        running: None,
        done: Vec::new(),
    })))
}

impl Search {
    /// Begins a search from a scenario or link.
    pub fn new(text: &str, goal: &Goal) -> Self {
        Self::with_files(text, goal, &Files::default())
    }

    /// The same for work with files. Each run of a source takes those that fit it; a built-in kernel's have no values.
    /// A test takes them for its first run.
    pub fn with_files(text: &str, goal: &Goal, files: &Files) -> Self {
        let begun =
            Scenario::parse(text).and_then(|it| begin(it, goal, files).map_err(|finding| vec![finding]));
        begun.map_or_else(Self::refuse, |state| Self { state, share: 0.0 })
    }

    /// A search that cannot begin, for these reasons.
    pub fn refuse(findings: Vec<Finding>) -> Self {
        Self { state: State::Finished(Box::new(Found::refusal(findings))), share: 0.0 }
    }

    /// Does about `budget` units of work, as a step of a session does.
    pub fn step(&mut self, budget: u64) -> Progress {
        let stepped = match &mut self.state {
            State::Trying(trying) => trying.step(budget),
            State::OnBench(stepped) => stepped.step(budget),
            State::Finished(_) => return Progress::Finished,
        };
        match stepped {
            ControlFlow::Continue(share) => {
                // A search can find that it needs more runs than it expected, but progress never goes back.
                self.share = self.share.max(share).min(1.0);
                Progress::Running(self.share)
            }
            ControlFlow::Break(found) => {
                self.state = State::Finished(found);
                Progress::Finished
            }
        }
    }

    /// Runs what is left of the search, and gives its result.
    pub fn finish(mut self) -> Found {
        loop {
            if let State::Finished(found) = self.state {
                return *found;
            }
            self.step(u64::MAX);
        }
    }
}
