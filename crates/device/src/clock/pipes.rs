//! The time on each pipe of one core.

use crate::chip::{Pipe, Role};

/// A pipe holds this many instructions. When it is full, the scalar unit waits.
const QUEUE_DEPTH: usize = 32;
const PIPES: usize = Pipe::ALL.len();

/// What an instruction had to wait for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Cause {
    #[default]
    Launch,
    /// A pipe of its own block.
    Pipe(Role, Pipe),
    Barrier,
}

/// A time, and whose doing it is.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Moment {
    pub cycles: f64,
    pub cause: Cause,
}

impl Moment {
    #[inline]
    pub fn later(self, other: Self) -> Self {
        if other.cycles > self.cycles { other } else { self }
    }
}

#[derive(Debug)]
pub(crate) struct PipeTimes {
    role: Role,
    /// When each pipe can take its next instruction, and when all that it has taken is complete.
    free: [f64; PIPES],
    done: [f64; PIPES],
    /// What each pipe has been told to wait for.
    gates: [Moment; PIPES],
    /// The starts of each pipe's latest instructions, as a ring.
    starts: [[f64; QUEUE_DEPTH]; PIPES],
    issued: [usize; PIPES],
    /// How long waits have kept each pipe idle, since that was last taken.
    waits: Option<[f64; PIPES]>,
}

/// An instruction's place in time.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Placement {
    /// When the pipe began to work on it and on nothing before it.
    pub start: f64,
    pub end: f64,
    pub waited: f64,
}

impl PipeTimes {
    pub fn new(role: Role) -> Self {
        Self {
            role,
            free: [0.0; PIPES],
            done: [0.0; PIPES],
            gates: Default::default(),
            starts: [[0.0; QUEUE_DEPTH]; PIPES],
            issued: [0; PIPES],
            waits: None,
        }
    }

    /// Starts a block at `cycles` at the earliest. Until then the other pipes are not waiting for anything.
    pub fn begin(&mut self, cycles: f64) {
        self.close_gate(Pipe::S, Moment { cycles, cause: Cause::Launch });
        self.done[1..].iter_mut().for_each(|done| *done = done.max(cycles));
    }

    /// When everything that has been issued to `pipe` is complete, its waits included.
    #[inline]
    pub fn moment(&self, pipe: Pipe) -> Moment {
        let own = Moment { cycles: self.done[pipe as usize], cause: Cause::Pipe(self.role, pipe) };
        self.gates[pipe as usize].later(own)
    }

    /// Keeps `pipe` from starting anything more before `until`. It waits from when the scalar unit has issued this,
    /// and its own work is complete.
    #[inline]
    pub fn hold(&mut self, pipe: Pipe, until: Moment) {
        let idle = until.cycles - self.moment(pipe).later(self.moment(Pipe::S)).cycles;
        if idle > 0.0 {
            self.waits.get_or_insert_default()[pipe as usize] += idle;
        }
        self.close_gate(pipe, until);
    }

    #[inline]
    pub fn has_waits(&self) -> bool {
        self.waits.is_some()
    }

    /// By [`Pipe`], what [`Self::hold`] has cost since the last call, if anything.
    #[inline]
    pub fn take_waits(&mut self) -> Option<[f64; PIPES]> {
        self.waits.take()
    }

    #[inline]
    fn close_gate(&mut self, pipe: Pipe, until: Moment) {
        self.gates[pipe as usize] = self.gates[pipe as usize].later(until);
    }

    /// The earliest start of the next instruction on `pipe`. The scalar unit has to issue it first.
    #[inline]
    pub fn next_start(&self, pipe: Pipe) -> Moment {
        let free = self.free[pipe as usize];
        let scalar = self.moment(Pipe::S);
        // If the scalar unit was itself held while the pipe stood idle, that is the better explanation.
        let held = self.gates[Pipe::S as usize];
        let issued = if held.cycles > free { Moment { cause: held.cause, ..scalar } } else { scalar };
        Moment { cycles: free, cause: Cause::Pipe(self.role, pipe) }
            .later(issued)
            .later(self.gates[pipe as usize])
    }

    /// [`Self::next_start`] and [`Self::occupy`] for the scalar unit, which has no latency and no queue. Gives the end.
    #[inline]
    pub fn occupy_scalar_unit(&mut self, cycles: f64) -> f64 {
        const S: usize = Pipe::S as usize;
        let gate = self.gates[S].cycles;
        let end = cycles + if gate > self.done[S] { gate } else { self.done[S] };
        self.free[S] = end;
        self.done[S] = end;
        end
    }

    /// Takes `pipe` from `start` until `free`, for a result that is complete `latency` later.
    #[inline]
    pub fn occupy(&mut self, pipe: Pipe, start: f64, free: f64, latency: f64) -> Placement {
        let number = pipe as usize;
        let before = self.done[number];
        self.free[number] = free;
        self.done[number] = before.max(free + latency);
        if pipe != Pipe::S {
            self.issued[number] = (self.issued[number] + 1) % QUEUE_DEPTH;
            let oldest = core::mem::replace(&mut self.starts[number][self.issued[number]], start);
            self.close_gate(Pipe::S, Moment { cycles: oldest, cause: Cause::Pipe(self.role, pipe) });
        }
        Placement { start: start.max(before), end: self.done[number], waited: (start - before).max(0.0) }
    }
}
