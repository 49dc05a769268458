//! Advice on how to make a kernel faster. It comes after the verdict and only on demand, since it runs the kernel
//! again: with a change applied where that can be done, and else to find the most that a change could gain.

mod bounds;
mod changes;
mod edits;
mod overlap;
mod subject;
mod trials;
mod words;

use alloc::{boxed::Box, vec::Vec};
use core::pin::Pin;
use core::task::{Context, Poll, Waker};

use ascend_report::profile::Advised;

use self::subject::Subject;
pub use self::trials::Effort;
use self::trials::{SLICE, Trials};
use crate::run::SourceRun;

/// A search for advice that can be paused.
pub struct Adviser {
    pub effort: Effort,
    search: Pin<Box<dyn Future<Output = Advised>>>,
}

impl Adviser {
    /// `None` if the run has stopped early.
    pub fn new(run: &SourceRun, effort: Effort) -> Option<Self> {
        Some(Self { effort, search: Box::pin(search(Subject::of(run)?, effort)) })
    }

    /// Works for about `budget` units. It must not be called again once it has given its result.
    pub fn advance(&mut self, budget: u64) -> Option<Advised> {
        let context = &mut Context::from_waker(Waker::noop());
        (0..budget.div_ceil(SLICE).max(1)).find_map(|_| match self.search.as_mut().poll(context) {
            Poll::Ready(advised) => Some(advised),
            Poll::Pending => None,
        })
    }
}

async fn search(subject: Subject, effort: Effort) -> Advised {
    let trials = &mut Trials::new(&subject, effort);
    let mut advice = Vec::new();
    advice.extend(bounds::scalar_loop(trials).await);
    advice.extend(overlap::advise(trials).await);
    advice.extend(bounds::idle_cores(trials).await);
    advice.extend(bounds::unaligned_copies(trials).await);
    advice.extend(bounds::small_copies(&subject));
    advice.sort_by(|a, b| b.is_tried.cmp(&a.is_tried).then(b.gain_us.total_cmp(&a.gain_us)));
    Advised::new(advice, !trials.is_cut_short)
}
