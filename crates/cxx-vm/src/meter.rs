//! Counts the steps of a run's threads in slices, and decides when to optimise and when to look for an endless loop.
//!
//! All of it goes by steps, so a run takes the same course on every computer and however often it is repeated.

use alloc::{boxed::Box, vec::Vec};

use cxx_base::diagnostic::{Diagnostic, Kind, say};
use cxx_base::{IntrinsicId, Position};

use crate::endless::{Effect, endless_loop};
use crate::routines::Routines;
use crate::thread::Thread;

/// A thread's fuel.
const SLICE: i64 = 4096;
/// A shorter run would spend more on the optimiser than it gains.
const WARM_STEPS: u64 = 1 << 15;
/// The steps between two searches for an endless loop grow quickly from the first of these to the second, and
/// then slowly.
const FIRST_PAUSE: u64 = 1 << 17;
const LONG_PAUSE: u64 = 1 << 25;
/// A search may look at one instruction for so many steps since the last.
const STEPS_PER_LOOK: u64 = 16;
const MOST_LOOKS: u64 = 1 << 18;
const MOST_SAMPLED_LOOPS: usize = 256;

/// When threads run optimised code. No result of a program that ends, with defined behaviour, depends on it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Optimiser {
    Never,
    #[default]
    WhenWarm,
    Always,
}

#[derive(Debug, Default)]
pub struct Meter {
    pub optimiser: Optimiser,
    steps: u64,
    /// The same with those of slices that are under way, as far as it has been told.
    warmth: u64,
    /// The steps at the last search.
    searched: u64,
    /// Loops, and the steps of the slices that have ended in each.
    samples: Vec<(Position, u64)>,
}

impl Meter {
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// With those of a thread's present slice.
    pub fn steps_with(&self, thread: &Thread) -> u64 {
        self.steps + (SLICE - thread.fuel).max(0) as u64
    }

    /// Gives a thread its first slice, or the next after [`Self::collect`].
    pub fn refuel(&self, thread: &mut Thread) {
        thread.fuel = SLICE;
        thread.fuel_at_pause = SLICE;
        self.choose_code(thread);
    }

    /// Lets a thread run optimised code, if the time for that has come.
    #[inline]
    pub fn choose_code(&self, thread: &mut Thread) {
        if self.optimiser == Optimiser::Always
            || (self.optimiser == Optimiser::WhenWarm && self.warmth >= WARM_STEPS)
        {
            thread.optimise();
        }
    }

    /// A thread lets others run. Many that take turns warm a run up before any has used its slice.
    #[inline]
    pub fn note_pause(&mut self, thread: &mut Thread) {
        self.warmth +=
            (core::mem::replace(&mut thread.fuel_at_pause, thread.fuel) - thread.fuel).max(0) as u64;
    }

    /// Counts the steps of a thread's slice, and gives their number.
    pub fn collect(&mut self, thread: &mut Thread) -> u64 {
        let steps = self.steps_with(thread) - self.steps;
        self.steps += steps;
        self.note_pause(thread);
        if thread.fuel <= 0 && thread.is_at_loop {
            let at = thread.position();
            let has_room = self.samples.len() < MOST_SAMPLED_LOOPS;
            match self.samples.iter_mut().find(|(known, _)| *known == at) {
                Some((_, sum)) => *sum += steps,
                None => self.samples.extend((has_room && at.is_users()).then_some((at, steps))),
            }
        }
        self.refuel(thread);
        steps
    }

    /// The loop that has taken most of the steps.
    pub fn hottest_loop(&self) -> Option<Position> {
        self.samples.iter().max_by_key(|(_, steps)| *steps).map(|(at, _)| *at)
    }

    /// For a thread that has run out of fuel: fails if it is time to look, and it is in a loop that can never end.
    pub fn check_for_end(
        &mut self,
        thread: &Thread,
        routines: &Routines,
        effect_of: &dyn Fn(IntrinsicId) -> Effect,
    ) -> Result<(), Box<Diagnostic>> {
        let pause = self.steps - self.searched;
        if pause < (3 * self.searched).clamp(FIRST_PAUSE, LONG_PAUSE.max(self.searched / 2)) {
            return Ok(());
        }
        self.searched = self.steps;
        let looks = (pause / STEPS_PER_LOOK).min(MOST_LOOKS);
        let Some(at) = endless_loop(thread, routines, effect_of, looks) else { return Ok(()) };
        let message = say!(
            "This loop never ends: no value that its variables can still take leads out of it.",
            "这个循环永远不会结束：其中的变量此后无论取到什么值，都无法退出循环。"
        );
        let hint = say!(
            "Check that every turn moves its counter, by a step that is not 0, and that the counter's type can reach the bound. An unsigned counter is never below 0.",
            "请检查每一轮是否都会改变循环变量、步长是否为 0，以及循环变量的类型能否取到边界值。无符号变量永远不会小于 0。"
        );
        Err(Diagnostic::new(Kind::EndlessLoop, at, message).hint(hint))
    }
}
