//! A core's loads and stores for an interpreter's inner loop, with the machine borrowed once for all of them.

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

#[doc(hidden)]
impl Core {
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
        let access = ElementAccess { call: load.call(), address: load.from, size: load.size };
        (load.via != Via::Bypass).then_some(())?;
        let bits = self.machine.load_by_permit(self.slot, access)?;
        self.lanes = self.machine.reopen_lanes(self.slot, access, AccessKind::Read, pointed);
        Some(bits)
    }

    #[inline(always)]
    pub fn store(&mut self, store: &SetValue, pointed: Pointed) -> Option<()> {
        let access = ElementAccess { call: store.call(), address: store.to, size: store.size };
        let Loaded { bits, origin: None } = store.value else { return None };
        (store.via != Via::Bypass).then_some(())?;
        self.machine.store_by_permit(self.slot, access, bits)?;
        self.lanes = self.machine.reopen_lanes(self.slot, access, AccessKind::Write, pointed);
        Some(())
    }
}
