//! What is remembered of a core that may be repeating itself, and of all cores together. `stuck` judges by it.

use alloc::{boxed::Box, collections::BTreeSet, vec::Vec};

use cxx_vm::{OutermostLoop, Recurrence};

/// Of the record of one period.
const MOST_WORDS: usize = 1 << 18;

/// What is known of one core.
#[derive(Default)]
pub(crate) struct Repetition {
    pub recurrence: Recurrence,
    pub suspicion: Option<Box<Suspicion>>,
    /// The run is to stop, once the loop has been found.
    pub ending: Option<(Verdict, OutermostLoop)>,
}

#[derive(Clone, Copy)]
pub(crate) enum Verdict {
    Endless,
    OverLimit,
}

#[derive(Default)]
pub(crate) struct Suspicion {
    /// In slices.
    pub period: u64,
    /// The slices and the steps of the present period so far.
    pub slices: u64,
    pub steps: u64,
    /// The accesses and calls of the first period.
    pub record: Vec<u64>,
    /// How much of the record the present period has matched. It is `None` in the first.
    pub matched: Option<usize>,
    pub habits: Habits,
    /// The round in which the present period began, and the last that the core has been counted in.
    pub began_in: u64,
    pub counted_in: Option<u64>,
}

/// What a period does that bears on a proof.
#[derive(Default)]
pub(crate) struct Habits {
    /// The allocations of GM that it loads from.
    pub reads: BTreeSet<u32>,
    pub reads_local_memory: bool,
    /// It issues instructions, which may write anything.
    pub computes: bool,
    /// It reads past the data cache or cleans it, as one does to hear from the host or from another launch.
    pub polls: bool,
    /// It is given buffers, which depend on more than its own state.
    pub uses_queues: bool,
}

/// What is known of all cores. A round is over when each that can run has repeated a whole period in it.
#[derive(Default)]
pub(crate) struct Standstill {
    pub round: u64,
    /// The cores that have done so in this round.
    pub repeaters: usize,
    /// The rounds that have ended since a suspected core last got somewhere, and the run's steps after the first.
    pub whole_rounds: u32,
    pub since_steps: u64,
}

impl Repetition {
    /// Whether all that the thread does to the device has to be followed.
    #[inline]
    pub fn is_suspected(&self) -> bool {
        self.suspicion.is_some()
    }
}

impl Suspicion {
    /// Returns whether the period can still be like the first.
    pub fn follow(&mut self, words: &[u64]) -> bool {
        let Some(matched) = &mut self.matched else {
            self.record.extend(words);
            return self.record.len() <= MOST_WORDS;
        };
        let start = core::mem::replace(matched, *matched + words.len());
        self.record.get(start..*matched) == Some(words)
    }
}

impl Standstill {
    pub fn begin_round(&mut self) {
        self.round += 1;
        self.repeaters = 0;
    }

    /// A core has ended a period that was like its first.
    pub fn count(&mut self, suspicion: &mut Suspicion, others_ready: usize, steps: u64) {
        if suspicion.began_in == self.round && suspicion.counted_in.replace(self.round) != Some(self.round) {
            self.repeaters += 1;
        }
        if self.repeaters > others_ready {
            self.begin_round();
            self.whole_rounds = self.whole_rounds.saturating_add(1);
            if self.whole_rounds == 1 {
                self.since_steps = steps;
            }
        }
    }
}
