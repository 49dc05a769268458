//! A kernel's handle on the core that runs it.

use alloc::rc::Rc;
use core::cell::{RefCell, RefMut};
use core::future::poll_fn;
use core::task::Poll;

use super::Machine;
use crate::fault::Wait;

/// The core that one instance of a kernel runs on. Ascend C's free functions are its methods.
#[derive(Clone, Debug)]
pub struct Core {
    machine: Rc<RefCell<Machine>>,
    pub(crate) slot: usize,
}

impl Core {
    pub(crate) fn new(machine: Rc<RefCell<Machine>>, slot: usize) -> Self {
        Self { machine, slot }
    }

    /// Another core of the same device.
    pub(crate) fn beside(&self, slot: usize) -> Self {
        Self { machine: self.machine.clone(), slot }
    }

    /// The machine, for anything that may change what the checks would say.
    #[inline]
    pub(crate) fn machine(&self) -> RefMut<'_, Machine> {
        let mut machine = self.machine.borrow_mut();
        machine.permits.revoke_all();
        machine
    }

    /// The machine, for what goes on between the accesses of a scalar loop: it may only count time and work.
    #[inline]
    pub(crate) fn machine_keeping_permits(&self) -> RefMut<'_, Machine> {
        self.machine.borrow_mut()
    }

    /// Gives the executor a chance to run another core or to return to the host. After a stop it never returns.
    #[doc(hidden)]
    pub fn pause(&self) -> impl Future<Output = ()> {
        let mut has_paused = false;
        poll_fn(move |_| {
            let machine = self.machine();
            if machine.faults.stopped
                || (machine.turn_is_over(self.slot) && !core::mem::replace(&mut has_paused, true))
            {
                return Poll::Pending;
            }
            Poll::Ready(())
        })
    }

    /// Suspends the core until `look` finds something. It looks again whenever its group is woken.
    pub(crate) fn wait_for<T>(
        &self,
        wait: Wait,
        mut look: impl FnMut(&mut Machine) -> Option<T>,
    ) -> impl Future<Output = T> {
        poll_fn(move |_| {
            let machine = &mut *self.machine();
            let found = if machine.faults.stopped { None } else { look(machine) };
            machine.cores[self.slot].waiting = found.is_none().then_some(wait);
            found.map_or(Poll::Pending, Poll::Ready)
        })
    }
}
