//! Happens-before between the pipes of one block, as vector clocks.
//!
//! A pipe's work is cut into *epochs* by the signals taken from it. An access is ordered before a later one exactly
//! when the later one's pipe has waited, directly or through other pipes, for a signal that closed its epoch.

use crate::chip::{Pipe, Role};
use crate::clock::{Moment, PipeTimes};

/// A block has a cube or coupled core with seven pipes, and up to two vector cores with four each.
const PIPE_LANES: usize = 16;
/// After those, each core has a lane for how much it has heard of other blocks: see `hearsay`.
const LANES: usize = PIPE_LANES + 4;
/// The spare lane. It is set in everything that comes after a `WaitFlag` whose flag was never raised.
const STALLED: usize = 7;

fn lane(role: Role, pipe: Pipe) -> usize {
    match role {
        Role::Vector(sub_block) => 8 + 4 * usize::from(sub_block) + pipe as usize % 4,
        Role::Cube | Role::Coupled => pipe as usize,
    }
}

fn hearsay_lane(role: Role) -> usize {
    PIPE_LANES + if let Role::Vector(sub_block) = role { 1 + usize::from(sub_block) } else { 0 }
}

/// By [`Pipe`].
pub(crate) type PipeSet = [bool; Pipe::ALL.len()];

/// "All this has finished": for each lane its last complete epoch, and the time by then.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Signal([u32; LANES], Moment);

impl Signal {
    pub fn stalled() -> Self {
        Self(core::array::from_fn(|lane| u32::from(lane == STALLED)), Moment::default())
    }

    pub fn is_stalled(&self) -> bool {
        self.0[STALLED] != 0
    }

    /// Makes it stand for the work of `other` too, without making it later.
    pub fn include(&mut self, other: &Self) {
        self.0 = core::array::from_fn(|lane| self.0[lane].max(other.0[lane]));
    }

    pub fn join(&mut self, other: &Self) {
        self.include(other);
        self.1 = self.1.later(other.1);
    }

    pub fn includes(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).all(|(own, other)| own >= other)
    }

    /// Whether it stands for the access `earlier`, of its own block.
    pub fn covers(&self, earlier: Stamp) -> bool {
        self.0[lane(earlier.role, earlier.pipe)] >= earlier.epoch
    }

    pub fn moment(&self) -> Moment {
        self.1
    }

    pub fn at(self, moment: Moment) -> Self {
        Self(self.0, moment)
    }

    /// How many entries it knows of the hearsay of the core with `role`.
    pub fn heard_by(&self, role: Role) -> u32 {
        self.0[hearsay_lane(role)]
    }

    pub fn having_heard(mut self, role: Role, entries: u32) -> Self {
        self.0[hearsay_lane(role)] = entries;
        self
    }
}

/// When an access was made, within its block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stamp {
    pub role: Role,
    pub pipe: Pipe,
    pub epoch: u32,
}

/// What each pipe of one core knows to have finished.
#[derive(Debug)]
pub(crate) struct Order {
    role: Role,
    known: [Signal; Pipe::ALL.len()],
    epochs: [u32; Pipe::ALL.len()],
    /// The last epoch of S that a signal for another core has stood for.
    told_to_others: u32,
    /// The clock follows the very signals that the race check does, so it can break no order that holds.
    pub times: PipeTimes,
}

impl Order {
    pub fn new(role: Role) -> Self {
        Self {
            role,
            known: Default::default(),
            epochs: [1; Pipe::ALL.len()],
            told_to_others: 0,
            times: PipeTimes::new(role),
        }
    }

    /// Moves on to another block, which shares only the time with the one before.
    pub fn restart(&mut self) {
        self.known = Default::default();
        self.epochs = [1; Pipe::ALL.len()];
        self.told_to_others = 0;
    }

    /// What the next instruction on `pipe` comes after.
    pub fn known(&self, pipe: Pipe) -> &Signal {
        &self.known[pipe as usize]
    }

    pub fn stamp(&self, pipe: Pipe) -> Stamp {
        Stamp { role: self.role, pipe, epoch: self.epochs[pipe as usize] }
    }

    /// A signal that is raised when everything issued to `pipe` so far has finished.
    #[inline]
    pub fn signal(&mut self, pipe: Pipe) -> Signal {
        if !self.role.has_pipe(pipe) {
            return Signal::default();
        }
        let mut signal = self.known[pipe as usize];
        let epoch = &mut self.epochs[pipe as usize];
        signal.0[lane(self.role, pipe)] = *epoch;
        *epoch = epoch.saturating_add(1);
        // The scalar unit has to issue the signal before it can rise.
        signal.1 = self.times.moment(pipe).later(self.times.moment(Pipe::S));
        signal
    }

    /// The signal of S, for one that goes to another core.
    pub fn signal_for_others(&mut self) -> Signal {
        self.told_to_others = self.epochs[Pipe::S as usize];
        self.signal(Pipe::S)
    }

    /// The work of S that the latest such signal stands for.
    pub fn last_told(&self) -> Stamp {
        Stamp { epoch: self.told_to_others, ..self.stamp(Pipe::S) }
    }

    /// Whether another core may know that this `epoch` of S has ended.
    pub fn may_others_know(&self, epoch: u32) -> bool {
        epoch <= self.told_to_others
    }

    /// Holds `pipe` until `signal`. S dispatches all later instructions, so holding it holds every pipe.
    #[inline]
    pub fn wait(&mut self, pipe: Pipe, signal: &Signal) {
        self.times.hold(pipe, signal.1);
        match pipe {
            Pipe::S => self.known.iter_mut().for_each(|known| known.join(signal)),
            _ => self.known[pipe as usize].join(signal),
        }
    }

    /// Makes `to` wait for everything that has been issued to `from`.
    pub fn pass_signal(&mut self, from: Pipe, to: Pipe) {
        let signal = self.signal(from);
        self.wait(to, &signal);
    }

    /// Makes the scalar unit wait for each pipe that is marked in `awaited`.
    pub fn await_pipes(&mut self, awaited: PipeSet) {
        for pipe in Pipe::ALL.into_iter().filter(|pipe| awaited[*pipe as usize]) {
            self.pass_signal(pipe, Pipe::S);
        }
    }

    /// `PipeBarrier<PIPE_ALL>`. The result stands for all of the core's work so far.
    pub fn drain(&mut self) -> Signal {
        let mut all = Signal::default();
        Pipe::ALL.into_iter().for_each(|pipe| all.join(&self.signal(pipe)));
        self.wait(Pipe::S, &all);
        all
    }

    /// Whether the next instruction on `pipe` comes after `earlier`, an access in the same block.
    pub fn follows(&self, pipe: Pipe, earlier: Stamp) -> bool {
        // The compiler puts a flag after each scalar accessor that a later instruction depends on.
        let by_program_order = earlier.pipe == Pipe::S || (earlier.pipe == pipe && pipe.is_serial());
        (earlier.role == self.role && by_program_order) || self.has_waited_for(pipe, earlier)
    }

    /// Whether a chain of signals leads from `earlier` to `pipe`. What a stalled pipe never runs cannot race.
    pub fn has_waited_for(&self, pipe: Pipe, earlier: Stamp) -> bool {
        let known = &self.known[pipe as usize];
        known.is_stalled() || known.covers(earlier)
    }
}
