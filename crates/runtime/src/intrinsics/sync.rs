//! The rows behind the flags, barriers and mutexes of one core.

use ascend_device::isa::{Lock, PipeBarrier, SetFlag, Unlock, WaitFlag};
use ascend_device::{HardEvent, Pipe};

use crate::binding::enumeration;
use crate::instance::Instance;

/// Ascend C's `pipe_t`.
#[derive(Clone, Copy)]
pub(super) enum Pipes {
    One(Pipe),
    All,
}

enumeration!(Pipes as enum pipe_t {
    PIPE_S => Pipes::One(Pipe::S),
    PIPE_V => Pipes::One(Pipe::V),
    PIPE_MTE2 => Pipes::One(Pipe::Mte2),
    PIPE_MTE3 => Pipes::One(Pipe::Mte3),
    PIPE_MTE1 => Pipes::One(Pipe::Mte1),
    PIPE_M => Pipes::One(Pipe::M),
    PIPE_FIX => Pipes::One(Pipe::Fix),
    PIPE_ALL => Pipes::All,
});

impl Pipes {
    pub fn one(self) -> Option<Pipe> {
        if let Self::One(pipe) = self { Some(pipe) } else { None }
    }

    /// Holding the scalar unit holds all pipes.
    pub fn or_scalar(self) -> Pipe {
        self.one().unwrap_or(Pipe::S)
    }
}

/// A flag leads from one pipe to one pipe. The calls do nothing with `PIPE_ALL`.
pub(super) fn event(from: Pipes, to: Pipes) -> Option<HardEvent> {
    Some(HardEvent(from.one()?, to.one()?))
}

impl Instance {
    pub(super) fn set_flag(&mut self, from: Pipes, to: Pipes, id: u8) {
        if let Some(event) = event(from, to) {
            self.core.issue(SetFlag { event, id });
        }
    }

    pub(super) fn wait_flag(&mut self, from: Pipes, to: Pipes, id: u8) {
        if let Some(event) = event(from, to) {
            self.core.issue(WaitFlag { event, id });
        }
    }

    pub(super) fn fetch_event_id(&mut self, from: Pipes, to: Pipes) -> u8 {
        event(from, to).map_or(0, |event| self.core.fetch_event_id(event))
    }

    pub(super) fn alloc_event_id(&mut self, from: Pipes, to: Pipes) -> u8 {
        event(from, to).map_or(0, |event| self.core.alloc_event_id(event))
    }

    pub(super) fn release_event_id(&mut self, from: Pipes, to: Pipes, id: u8) {
        if let Some(event) = event(from, to) {
            self.core.release_event_id(event, id);
        }
    }

    pub(super) fn pipe_barrier(&mut self, pipes: Pipes) {
        self.core.issue(match pipes {
            Pipes::One(pipe) => PipeBarrier::One(pipe),
            Pipes::All => PipeBarrier::All,
        });
    }

    pub(super) fn lock(&mut self, pipes: Pipes, id: u8) {
        self.core.issue(Lock { pipe: pipes.or_scalar(), id });
    }

    pub(super) fn unlock(&mut self, pipes: Pipes, id: u8) {
        self.core.issue(Unlock { pipe: pipes.or_scalar(), id });
    }
}
