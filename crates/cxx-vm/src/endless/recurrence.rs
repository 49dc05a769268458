//! Notices that a thread is, at the end of a slice, exactly as it was at the end of an earlier one (Brent's method).

use alloc::{rc::Rc, vec::Vec};

use cxx_base::Position;

use crate::assemble::Code;
use crate::memory::Memory;
use crate::thread::Thread;
use crate::value::Value;

/// The slices between two copies of the thread double from the first of these to the second.
const FIRST_PAUSE: u64 = 64;
const LONGEST_PAUSE: u64 = 4096;
/// A copy is dropped once its memory, which may be large, has been compared in vain so often.
const MOST_NEAR_MISSES: u32 = 64;

/// All of a thread that decides what it does next.
struct Moment {
    /// Each frame's code, and its next instruction.
    frames: Vec<(Rc<Code>, usize)>,
    registers: Vec<Value>,
    second_result: u32,
    memory: Memory,
}

fn live_registers(thread: &Thread) -> &[Value] {
    let end = thread.frames.last().map_or(0, |frame| frame.first_register + frame.code.registers());
    &thread.registers[..end]
}

impl Moment {
    fn of(thread: &Thread) -> Self {
        Self {
            frames: thread.frames.iter().map(|frame| (frame.code.clone(), frame.next)).collect(),
            registers: live_registers(thread).into(),
            second_result: thread.second_result,
            memory: thread.memory.clone(),
        }
    }

    /// Compares all but the memory.
    fn resembles(&self, thread: &Thread) -> bool {
        let mut frames = self.frames.iter().zip(&thread.frames);
        let mut registers = self.registers.iter().zip(live_registers(thread));
        self.frames.len() == thread.frames.len()
            && self.second_result == thread.second_result
            && frames.all(|((code, next), frame)| *next == frame.next && Rc::ptr_eq(code, &frame.code))
            && registers.all(|(then, now)| then.bits == now.bits && then.taint == now.taint)
    }
}

#[derive(Default)]
pub struct Recurrence {
    kept: Option<Moment>,
    near_misses: u32,
    /// The slices since the last copy was made, and those between that and the next.
    age: u64,
    pause: u64,
}

impl Recurrence {
    /// At the end of a slice: gives the number of slices after which the thread has come back to a state, if it has.
    pub fn period(&mut self, thread: &Thread) -> Option<u64> {
        self.age += 1;
        if let Some(kept) = self.kept.as_ref().filter(|kept| kept.resembles(thread)) {
            if kept.memory == thread.memory {
                return Some(self.age);
            }
            self.near_misses += 1;
            if self.near_misses == MOST_NEAR_MISSES {
                self.kept = None;
            }
        }
        let pause = self.pause.max(FIRST_PAUSE);
        if self.age >= pause {
            let pause = (2 * pause).min(LONGEST_PAUSE);
            *self = Self { kept: Some(Moment::of(thread)), near_misses: 0, age: 0, pause };
        }
        None
    }

    /// Whether the thread is again in the state for which [`Self::period`] has given a number.
    pub fn is_back(&self, thread: &Thread) -> bool {
        self.kept.as_ref().is_some_and(|kept| kept.resembles(thread) && kept.memory == thread.memory)
    }

    /// The thread has got somewhere after all.
    pub fn forget(&mut self) {
        self.kept = None;
    }
}

/// Finds the loop that a thread which repeats itself never leaves: the outermost of those that turn in one period.
/// Slices may all end in a loop inside it, so the thread is stopped at every turn of any.
pub struct OutermostLoop {
    steps_left: i64,
    /// How many frames the thread has in it, and the instruction at its head.
    rank: (usize, usize),
    at: Position,
}

impl OutermostLoop {
    /// Takes the thread's fuel. One period has so many `steps`.
    pub fn seek(thread: &mut Thread, steps: u64) -> Self {
        thread.fuel = 0;
        Self { steps_left: steps as i64, rank: (usize::MAX, 0), at: thread.position() }
    }

    /// For a thread that has run out of fuel: gives the loop's place once the period is over.
    pub fn note_turn(&mut self, thread: &mut Thread) -> Option<Position> {
        let at = thread.position();
        let rank = (thread.frames.len(), thread.frames.last().map_or(0, |frame| frame.next));
        // Of two loops that share their head, the outer begins first in the source.
        let is_outer = (rank, at.line, at.column) < (self.rank, self.at.line, self.at.column);
        if thread.is_at_loop && is_outer {
            self.rank = rank;
            self.at = at;
        }
        self.steps_left += core::mem::take(&mut thread.fuel).min(-1);
        (self.steps_left < 0).then_some(self.at)
    }
}
