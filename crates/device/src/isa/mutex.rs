//! The 950's mutexes, which order the pipes of one core (Huawei's pages on `Lock` and `Unlock`).

use super::{Issue, Issuer};
use crate::chip::{Arch, Pipe};
use crate::fault::{Fault, SyncFault};
use crate::machine::Mutex;
use crate::opcode::Call;

const MUTEXES: u8 = 32;

/// `Mutex::Lock<pipe>(id)`: holds `pipe` until the pipe that last had the mutex has finished its work under it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lock {
    pub pipe: Pipe,
    pub id: u8,
}

impl Issue for Lock {
    type Output = ();

    fn call(&self) -> Call {
        Call::Lock
    }

    fn execute(self, issuer: &mut Issuer) -> Option<()> {
        let Self { pipe, id } = self;
        let site = issuer.site();
        let mutex = mutex(issuer, pipe, id)?;
        if let Some((_, locked_at)) = mutex.holder.replace((pipe, site)) {
            return issuer.refuse(Fault::Sync(SyncFault::Relocked { id, locked_at }));
        }
        // Locking again on the same pipe is no barrier.
        if let Some((_, signal)) = mutex.released.filter(|(by, _)| *by != pipe) {
            issuer.core().order.wait(pipe, &signal);
        }
        issuer.end();
        Some(())
    }
}

/// `Mutex::Unlock<pipe>(id)`: frees the mutex once all earlier work on `pipe` is complete.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unlock {
    pub pipe: Pipe,
    pub id: u8,
}

impl Issue for Unlock {
    type Output = ();

    fn call(&self) -> Call {
        Call::Unlock
    }

    fn execute(self, issuer: &mut Issuer) -> Option<()> {
        let Self { pipe, id } = self;
        let signal = issuer.core().order.signal(pipe);
        let mutex = mutex(issuer, pipe, id)?;
        if mutex.holder.take().is_none_or(|(holder, _)| holder != pipe) {
            return issuer.refuse(Fault::Sync(SyncFault::NotLocked { id, pipe }));
        }
        mutex.released = Some((pipe, signal));
        issuer.end();
        Some(())
    }
}

/// `None` after a fault, and on a core that lacks the pipe.
fn mutex<'a>(issuer: &'a mut Issuer, pipe: Pipe, id: u8) -> Option<&'a mut Mutex> {
    if issuer.arch() != Arch::Dav3510 {
        issuer.refuse_form("MutexID", "")?;
    }
    issuer.at_most("id", id.into(), u64::from(MUTEXES) - 1)?;
    let core = issuer.core();
    core.flags.mutexes.resize_with(MUTEXES.into(), Mutex::default);
    core.flags.mutexes.get_mut(usize::from(id)).filter(|_| core.instance.role.has_pipe(pipe))
}
