//! `test`: looks for the types, shapes and values on which a kernel fails, and shrinks each cause.
//!
//! A [`Test`] only asks for runs, in batches, and what it asks depends on nothing but their outcomes. A [`Bench`] does
//! them. So the page, which has one bench, and the command, which has one on each core, find the same.

mod allowance;
mod attempt;
mod edges;
mod explore;
mod extents;
mod judge;
mod lab;
mod outcome;
mod shrink;
mod space;
mod summary;
mod survey;
mod values;

use alloc::{boxed::Box, vec::Vec};
use core::ops::ControlFlow;
use core::pin::Pin;
use core::task::{Context, Poll, Waker};

use ascend_engine::files::Files;
use ascend_report::search::Found;
use ascend_spec::Scenario;

use self::attempt::Attempt;
pub use self::attempt::Bench;
pub use self::explore::Options;
pub use self::judge::{Operand, Oracle, Question};
use self::lab::Lab;
pub use self::outcome::{Job, Outcome};

/// One test of a kernel.
pub struct Test {
    lab: Lab,
    procedure: Pin<Box<dyn Future<Output = Found>>>,
}

/// What a test wants next.
pub enum Next {
    /// The outcomes of these, in this order.
    Run(Vec<Job>),
    Done(Box<Found>),
}

impl Test {
    pub fn new(scenario: Scenario, options: Options) -> Self {
        let lab = Lab::default();
        Self { procedure: Box::pin(explore::test(lab.clone(), scenario, options)), lab }
    }

    /// Takes the outcomes of the jobs that it gave last; none at first.
    pub fn next(&mut self, outcomes: Vec<Outcome>) -> Next {
        self.lab.answer(outcomes);
        match self.procedure.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(found) => Next::Done(Box::new(found)),
            Poll::Pending => Next::Run(self.lab.take_jobs()),
        }
    }

    /// The share that is done when `done` of the jobs that it gave last are. It can go back when a failure is found.
    pub fn share(&self, done: usize) -> f32 {
        self.lab.share(done)
    }
}

/// A test with one bench, which advances in steps.
pub(crate) struct Stepped {
    test: Test,
    files: Files,
    bench: Bench,
    jobs: Vec<Job>,
    outcomes: Vec<Outcome>,
    attempt: Option<Attempt>,
}

impl Stepped {
    pub fn new(scenario: Scenario, files: &Files) -> Self {
        let options = Options { has_files: !files.tensors.is_empty(), ..Options::default() };
        Self {
            test: Test::new(scenario, options),
            files: files.clone(),
            bench: Bench::default(),
            jobs: Vec::new(),
            outcomes: Vec::new(),
            attempt: None,
        }
    }

    /// The share that is done, or the result.
    pub fn step(&mut self, budget: u64) -> ControlFlow<Box<Found>, f32> {
        let Some(job) = self.jobs.get(self.outcomes.len()) else {
            match self.test.next(core::mem::take(&mut self.outcomes)) {
                Next::Run(jobs) => self.jobs = jobs,
                Next::Done(found) => return ControlFlow::Break(found),
            }
            return ControlFlow::Continue(self.test.share(0));
        };
        let attempt = self.attempt.get_or_insert_with(|| self.bench.begin(job, &self.files));
        if let Some(outcome) = self.bench.advance(attempt, budget) {
            self.attempt = None;
            self.outcomes.push(outcome);
        }
        ControlFlow::Continue(self.test.share(self.outcomes.len()))
    }
}
