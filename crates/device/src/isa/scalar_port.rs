//! A core's loads and stores by permit: one at a time, or for an interpreter's inner loop with the machine borrowed once.

use core::cell::RefMut;

use super::{GetValue, Issue, Loaded, SetValue, Via};
use crate::fault::AccessKind;
use crate::machine::{Core, ElementAccess, Lanes, Machine, Pointed};
use crate::site::Line;

/// Makes the accesses that have a permit. For any other it gives `None`, and that one then has to be issued. So does the
/// first after the core's turn is over. Nothing else may use the device while it lives.
#[doc(hidden)]
pub struct ScalarPort<'a> {
    machine: RefMut<'a, Machine>,
    slot: usize,
    lanes: Lanes,
}

impl Drop for ScalarPort<'_> {
    #[inline]
    fn drop(&mut self) {
        self.machine.settle_lanes(self.slot, &mut self.lanes);
        self.machine.permits.lanes.clear();
    }
}

impl GetValue {
    /// `None` if no permit can cover it.
    #[inline(always)]
    fn under_permit(&self) -> Option<ElementAccess> {
        (self.via != Via::Bypass).then(|| ElementAccess {
            call: self.call(),
            address: self.from,
            size: self.size,
        })
    }
}

impl SetValue {
    /// Nor does one cover a value that was never written.
    #[inline(always)]
    fn under_permit(&self) -> Option<ElementAccess> {
        (self.via != Via::Bypass && self.value.origin.is_none()).then(|| ElementAccess {
            call: self.call(),
            address: self.to,
            size: self.size,
        })
    }
}

#[doc(hidden)]
impl Core {
    /// Does what [`Self::issue`] does with a load, and in a loop takes a fraction of the time.
    #[inline]
    pub fn load(&self, load: GetValue) -> Loaded {
        let by_permit = |access| self.machine_keeping_permits().load_by_permit(self.slot, access);
        match load.under_permit().and_then(by_permit) {
            Some(bits) => Loaded { bits, origin: None },
            None => self.load_in_full(load),
        }
    }

    /// The same for a store.
    #[inline]
    pub fn store(&self, store: SetValue) {
        let by_permit =
            |access| self.machine_keeping_permits().store_by_permit(self.slot, access, store.value.bits);
        if store.under_permit().and_then(by_permit).is_none() {
            self.store_in_full(store);
        }
    }

    #[cold]
    fn load_in_full(&self, load: GetValue) -> Loaded {
        self.issue(load)
    }

    #[cold]
    fn store_in_full(&self, store: SetValue) {
        self.issue(store);
    }

    #[inline]
    pub fn scalar_port(&self) -> ScalarPort<'_> {
        ScalarPort { machine: self.machine_keeping_permits(), slot: self.slot, lanes: Lanes::default() }
    }
}

impl ScalarPort<'_> {
    /// Makes a load that is like an earlier one from UB, with no [`Self::reach`]. It is worth trying first.
    #[inline(always)]
    pub fn load_in_lane(&mut self, access: Pointed, has_jumped: bool) -> Option<Option<u64>> {
        self.machine.load_in_lane(self.slot, &mut self.lanes, access, has_jumped)
    }

    #[inline(always)]
    pub fn store_in_lane(&mut self, access: Pointed, bits: Option<u64>) -> Option<()> {
        self.machine.store_in_lane(self.slot, &mut self.lanes, access, bits)
    }

    /// Does [`Core::set_line`], and [`Core::note_jump`] if the kernel `has_jumped`.
    #[inline(always)]
    pub fn reach(&mut self, line: Line, has_jumped: bool) -> Option<()> {
        let machine = &mut *self.machine;
        machine.settle_lanes(self.slot, &mut self.lanes);
        if machine.faults.stopped || machine.turn_is_over(self.slot) {
            return None;
        }
        let core = &mut machine.cores[self.slot];
        core.line = Some(line);
        core.last_line = Some(line);
        if has_jumped {
            machine.clock.note_jump(self.slot);
        }
        Some(())
    }

    /// Follows [`Self::reach`], as [`Self::store`] does. Gives the bits, if the run knows them.
    #[inline(always)]
    pub fn load(&mut self, load: GetValue, pointed: Pointed) -> Option<Option<u64>> {
        let access = load.under_permit()?;
        let bits = self.machine.load_by_permit(self.slot, access)?;
        self.lanes = self.machine.reopen_lanes(self.slot, access, AccessKind::Read, pointed);
        Some(bits)
    }

    #[inline(always)]
    pub fn store(&mut self, store: &SetValue, pointed: Pointed) -> Option<()> {
        let access = store.under_permit()?;
        self.machine.store_by_permit(self.slot, access, store.value.bits)?;
        self.lanes = self.machine.reopen_lanes(self.slot, access, AccessKind::Write, pointed);
        Some(())
    }
}
