//! Searches whose runs can be done side by side.
//!
//! A [`Procedure`] only asks for runs, in batches, and what it asks depends on nothing but their outcomes. A [`Bench`]
//! does them. So the page, which has one bench, and the command, which has one on each core, find the same.

mod attempt;
mod judge;
pub(crate) mod lab;
pub(crate) mod outcome;
pub(crate) mod yardstick;

use alloc::{boxed::Box, vec::Vec};
use core::ops::ControlFlow;
use core::pin::Pin;
use core::task::{Context, Poll, Waker};

use ascend_engine::files::Files;
use ascend_report::search::Found;

use self::attempt::Attempt;
pub use self::attempt::Bench;
pub use self::judge::{Operand, Oracle, Question};
use self::lab::Lab;
pub use self::outcome::{Job, Outcome};

/// One search.
pub struct Procedure {
    lab: Lab,
    steps: Pin<Box<dyn Future<Output = Found>>>,
}

/// What a procedure wants next.
pub enum Next {
    /// The outcomes of these, in this order.
    Run(Vec<Job>),
    Done(Box<Found>),
}

impl Procedure {
    pub(crate) fn new<F: Future<Output = Found> + 'static>(steps: impl FnOnce(Lab) -> F) -> Self {
        let lab = Lab::default();
        Self { steps: Box::pin(steps(lab.clone())), lab }
    }

    /// Takes the outcomes of the jobs that it gave last; none at first.
    pub fn next(&mut self, outcomes: Vec<Outcome>) -> Next {
        self.lab.answer(outcomes);
        match self.steps.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(found) => Next::Done(Box::new(found)),
            Poll::Pending => Next::Run(self.lab.take_jobs()),
        }
    }

    /// The share that is done when `done` of the jobs that it gave last are. It can go back when more turns up to do.
    pub fn share(&self, done: usize) -> f32 {
        self.lab.share(done)
    }
}

/// A procedure with one bench, which advances in steps.
pub(crate) struct Stepped {
    procedure: Procedure,
    files: Files,
    bench: Bench,
    jobs: Vec<Job>,
    outcomes: Vec<Outcome>,
    attempt: Option<Attempt>,
}

impl Stepped {
    pub fn new(procedure: Procedure, files: &Files) -> Self {
        Self {
            procedure,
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
            match self.procedure.next(core::mem::take(&mut self.outcomes)) {
                Next::Run(jobs) => self.jobs = jobs,
                Next::Done(found) => return ControlFlow::Break(found),
            }
            return ControlFlow::Continue(self.procedure.share(0));
        };
        let attempt = self.attempt.get_or_insert_with(|| self.bench.begin(job, &self.files));
        if let Some(outcome) = self.bench.advance(attempt, budget) {
            self.attempt = None;
            self.outcomes.push(outcome);
        }
        ControlFlow::Continue(self.procedure.share(self.outcomes.len()))
    }
}
