//! The scalar unit's loads and stores.

use super::Address;
use crate::Core;
use crate::check::Origin;
use crate::fault::{Fault, Use};
use crate::machine::Call;

/// A value in the scalar unit.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Loaded {
    /// Zero-extended. `None` if the run does not know it: without values, it knows only what the host or
    /// [`Core::store`] has put into GM that holds bytes.
    pub bits: Option<u64>,
    /// Where it comes from, if it was never written.
    pub origin: Option<Origin>,
}

#[doc(hidden)]
impl Core {
    /// `GetValue`, of 1 to 8 bytes.
    pub fn load(&self, from: Address, size: u64) -> Loaded {
        let mut bytes = [0; 8];
        let (is_known, origin) = self.read(Call::GetValue, from, &mut bytes[..size.clamp(1, 8) as usize]);
        Loaded { bits: is_known.then_some(u64::from_le_bytes(bytes)), origin }
    }

    /// Reads a whole struct in one call, as `GET_TILING_DATA` does. Says whether the run knows the bytes, and where
    /// they come from if some were never written.
    pub fn load_bytes(&self, from: Address, bytes: &mut [u8]) -> (bool, Option<Origin>) {
        self.read(Call::CopyTiling, from, bytes)
    }

    fn read(&self, call: Call, from: Address, bytes: &mut [u8]) -> (bool, Option<Origin>) {
        let machine = &mut *self.machine();
        let Some(from) = machine.admit(self.slot, call, from) else { return (false, None) };
        machine.get_value(self.slot, call, from, bytes)
    }

    /// `SetValue`, of 1 to 8 bytes.
    pub fn store(&self, to: Address, size: u64, value: Loaded) {
        let machine = &mut *self.machine();
        if let Some(to) = machine.admit(self.slot, Call::SetValue, to) {
            machine.set_value(
                self.slot,
                to,
                size.clamp(1, 8),
                value.bits.map(u64::to_le_bytes),
                value.origin,
            );
        }
    }

    /// Reports that a never-written value steers the kernel. The run goes on.
    pub fn report_unwritten(&self, origin: Origin, reaches: Use) {
        self.machine().report(self.slot, Call::GetValue, Fault::Uninitialized { origin, reaches });
    }

    /// Stops the run, because a value that it does not know steers the kernel.
    pub fn report_needs_values(&self) {
        self.machine().report(self.slot, Call::GetValue, Fault::NeedsValues);
    }
}
