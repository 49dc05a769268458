//! The short way from the interpreter's inner loop to the device, for the loads and stores of a scalar loop.

use alloc::vec::Vec;

use ascend_device::isa::{Address, GetValue, Loaded, Pointed, ScalarPort, SetValue, Via};
use ascend_device::record::Line;
use cxx_vm::{DeviceAccess, Port, Taint, Value};

use crate::binding::{address_of, unmarked};

/// What a core has done with its instructions.
#[derive(Default)]
pub(crate) struct Traffic {
    /// In its present slice, those that the device counts against a limit of its own.
    pub instructions: u64,
    /// Of those, the loads of what the load before has read, which get nowhere.
    pub repeated_loads: u64,
    last_load: u64,
    /// Whether its tile has written to GM, so that the next input begins another.
    pub has_stored: bool,
    /// By allocation, whether the journal knows that it reads there, and that it writes there.
    noted: Vec<[bool; 2]>,
}

#[derive(Clone, Copy)]
pub(crate) enum Way {
    Read,
    Write,
}

impl Traffic {
    #[inline]
    pub fn count_load(&mut self, pointer: u64) {
        self.instructions += 1;
        self.repeated_loads += u64::from(core::mem::replace(&mut self.last_load, pointer) == pointer);
    }

    #[inline]
    pub fn is_noted(&self, allocation: u32, way: Way) -> bool {
        self.noted.get(allocation as usize).is_some_and(|noted| noted[way as usize])
    }

    pub fn note(&mut self, allocation: u32, way: Way) {
        self.noted.resize(self.noted.len().max(allocation as usize + 1), [false; 2]);
        self.noted[allocation as usize][way as usize] = true;
    }
}

pub(crate) struct CorePort<'a> {
    pub device: ScalarPort<'a>,
    pub traffic: &'a mut Traffic,
    /// What a load gives whose value the run does not know.
    pub unknown: Value,
}

#[inline(always)]
fn pointed(access: &DeviceAccess) -> Pointed {
    let place = u64::from(access.at.file) << 32 | u64::from(access.at.line);
    Pointed { pointer: access.pointer, place, size: access.size }
}

impl CorePort<'_> {
    #[inline(never)]
    fn load_by_address(&mut self, access: &DeviceAccess) -> Option<Option<u64>> {
        let (from, via) = self.reach(access, Way::Read)?;
        self.device.load(GetValue { from, size: access.size.into(), via }, pointed(access))
    }

    #[inline(never)]
    fn store_by_address(&mut self, access: &DeviceAccess, bits: Option<u64>) -> Option<()> {
        let (to, via) = self.reach(access, Way::Write)?;
        let value = Loaded { bits, origin: None };
        self.device.store(&SetValue { to, size: access.size.into(), via, value }, pointed(access))?;
        self.traffic.has_stored |= matches!(to, Address::Gm { .. });
        Some(())
    }

    #[inline(always)]
    fn reach(&mut self, access: &DeviceAccess, way: Way) -> Option<(Address, Via)> {
        let (pointer, via) = unmarked(access.pointer);
        let address = address_of(pointer)?;
        if let Address::Gm { allocation, .. } = address {
            self.traffic.is_noted(allocation, way).then_some(())?;
        }
        self.device.reach(Line::new(access.at.file.into(), access.at.line)?, access.has_jumped)?;
        Some((address, via))
    }
}

impl Port for CorePort<'_> {
    fn load(&mut self, access: &DeviceAccess) -> Option<Value> {
        let bits = match self.device.load_in_lane(pointed(access), access.has_jumped) {
            Some(bits) => bits,
            None => self.load_by_address(access)?,
        };
        self.traffic.count_load(access.pointer);
        Some(bits.map_or(self.unknown, Value::from))
    }

    fn store(&mut self, access: &DeviceAccess, value: Value) -> Option<()> {
        let bits = match value.taint {
            taint if taint.is_trusted() => Some(value.bits),
            Taint::UNKNOWN => None,
            _ => return None,
        };
        if self.device.store_in_lane(pointed(access), bits).is_none() {
            self.store_by_address(access, bits)?;
        }
        self.traffic.instructions += 1;
        Some(())
    }
}
