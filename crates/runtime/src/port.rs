//! The short way from the interpreter's inner loop to the device, for the loads and stores of a scalar loop.

use alloc::vec::Vec;

use ascend_device::isa::{Address, GetValue, Loaded, ScalarPort, SetValue, Via};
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

impl CorePort<'_> {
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
        let (from, via) = self.reach(access, Way::Read)?;
        let bits = self.device.load(GetValue { from, size: access.size.into(), via })?;
        self.traffic.count_load(access.pointer);
        Some(bits.map_or(self.unknown, Value::from))
    }

    fn store(&mut self, access: &DeviceAccess, value: Value) -> Option<()> {
        let bits = match value.taint {
            taint if taint.is_trusted() => Some(value.bits),
            Taint::UNKNOWN => None,
            _ => return None,
        };
        let (to, via) = self.reach(access, Way::Write)?;
        self.device.store(&SetValue {
            to,
            size: access.size.into(),
            via,
            value: Loaded { bits, origin: None },
        })?;
        self.traffic.instructions += 1;
        self.traffic.has_stored |= matches!(to, Address::Gm { .. });
        Some(())
    }
}
