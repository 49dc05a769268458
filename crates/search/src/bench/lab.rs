//! Where a procedure, which is an `async fn`, leaves its jobs and waits for their outcomes.

use alloc::{rc::Rc, vec, vec::Vec};
use core::cell::RefCell;
use core::future::poll_fn;
use core::task::Poll;

use super::outcome::{Job, Outcome, Task};

#[derive(Default)]
struct Exchange {
    jobs: Vec<Job>,
    outcomes: Vec<Outcome>,
    done: usize,
    /// The jobs that run a kernel, and do not only compile it.
    runs: u32,
    /// How many will be done in the end, as far as that is known.
    expected: usize,
}

#[derive(Clone, Default)]
pub(crate) struct Lab(Rc<RefCell<Exchange>>);

impl Lab {
    pub async fn run_all(&self, jobs: Vec<Job>) -> Vec<Outcome> {
        let count = jobs.len();
        self.0.borrow_mut().runs += jobs.iter().filter(|job| job.task != Task::Prepare).count() as u32;
        self.0.borrow_mut().jobs = jobs;
        poll_fn(|_| {
            let outcomes = &mut self.0.borrow_mut().outcomes;
            if outcomes.len() == count { Poll::Ready(core::mem::take(outcomes)) } else { Poll::Pending }
        })
        .await
    }

    pub async fn run(&self, job: Job) -> Outcome {
        self.run_all(vec![job]).await.remove(0)
    }

    /// Says that about this many jobs are left.
    pub fn expect(&self, jobs: usize) {
        let exchange = &mut *self.0.borrow_mut();
        exchange.expected = exchange.done + jobs;
    }

    pub fn runs(&self) -> u32 {
        self.0.borrow().runs
    }

    pub fn take_jobs(&self) -> Vec<Job> {
        core::mem::take(&mut self.0.borrow_mut().jobs)
    }

    pub fn answer(&self, outcomes: Vec<Outcome>) {
        let exchange = &mut *self.0.borrow_mut();
        exchange.done += outcomes.len();
        exchange.outcomes = outcomes;
    }

    pub fn share(&self, further: usize) -> f32 {
        let exchange = self.0.borrow();
        let done = exchange.done + further;
        done as f32 / exchange.expected.max(done + 1) as f32
    }
}
