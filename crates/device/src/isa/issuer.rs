//! The checks of legality that instructions share.

use crate::chip::{Arch, Feature, Memory, Role};
use crate::clock::Rates;
use crate::dtype::DType;
use crate::fault::Fault;
use crate::machine::{CoreState, Machine};
use crate::memory::{Address, FURTHEST_ADDRESS, GmAddr, LocalAddr};
use crate::opcode::Call;
use crate::site::Site;

/// One call on one core. Each check gives `None` once it has stopped the run.
#[derive(Debug)]
pub struct Issuer<'a> {
    pub(crate) machine: &'a mut Machine,
    pub(crate) slot: usize,
    pub(crate) call: Call,
}

impl<'a> Issuer<'a> {
    pub(crate) fn new(machine: &'a mut Machine, slot: usize, call: Call) -> Self {
        Self { machine, slot, call }
    }

    pub(crate) fn core(&mut self) -> &mut CoreState {
        &mut self.machine.cores[self.slot]
    }

    pub(crate) fn site(&self) -> Site {
        self.machine.cores[self.slot].site(self.call)
    }

    pub(crate) fn arch(&self) -> Arch {
        self.machine.chip.arch
    }

    pub(crate) fn rates(&self) -> &Rates {
        &self.machine.clock.rates
    }

    pub(crate) fn report(&mut self, fault: Fault) {
        self.machine.report(self.slot, self.call, fault);
    }

    /// Ends a call that puts nothing on a pipe.
    pub(crate) fn end(&mut self) {
        self.machine.end_call(self.slot, self.call, None);
    }

    /// On a cube core, calls on UB do nothing. This is no fault.
    pub(crate) fn on_vector_unit(&self) -> Option<()> {
        (self.machine.cores[self.slot].instance.role != Role::Cube).then_some(())
    }

    /// On a vector core, calls on the cube's memories do nothing.
    pub(crate) fn on_cube_unit(&self) -> Option<()> {
        (!matches!(self.machine.cores[self.slot].instance.role, Role::Vector(_))).then_some(())
    }

    /// The chip has to have `feature`.
    pub(crate) fn require(&mut self, feature: Feature) -> Option<()> {
        if self.arch().supports(feature) {
            return Some(());
        }
        self.report(Fault::Unsupported(feature));
        None
    }

    /// A parameter has to be in its documented range.
    pub(crate) fn at_most(&mut self, name: &'static str, value: u64, most: u64) -> Option<()> {
        if value <= most {
            return Some(());
        }
        self.report(Fault::Parameter { name, value, allowed: 0..most + 1, multiple_of: 1 });
        None
    }

    /// Ends the call with a fault that stops the run.
    pub(crate) fn refuse(&mut self, fault: Fault) -> Option<()> {
        self.machine.check_layout(self.slot);
        self.report(fault);
        self.end();
        None
    }

    /// Ends a call that the chip does not have for these `arguments`.
    pub(crate) fn refuse_form(&mut self, arguments: &str, allowed: &str) -> Option<()> {
        let form = alloc::format!("{}({arguments})", self.call.name());
        self.refuse(Fault::NoSuchForm { form: form.into(), allowed: allowed.into() })
    }

    /// The address has to lead into a tensor. One that is very far beyond it comes back nearer.
    pub(crate) fn admit(&mut self, address: Address) -> Option<Address> {
        self.admit_on(self.slot, address)
    }

    /// The same, for an address in the core `owner`.
    pub(crate) fn admit_on(&mut self, owner: usize, address: Address) -> Option<Address> {
        let tensor = match address {
            Address::Gm { allocation, offset } => match self.machine.gm.get(allocation as usize) {
                Some(_) if offset.cast_signed() >= 0 => {
                    return Some(Address::Gm { allocation, offset: offset.min(FURTHEST_ADDRESS) });
                }
                tensor => tensor.map(|tensor| tensor.name.clone()),
            },
            Address::Local { memory, offset, buffer } => {
                let buffers = &self.machine.cores[owner].buffers;
                let start = buffer.map_or(0, |buffer| buffers.extent(buffer).start);
                if buffer.is_some_and(|buffer| buffers.memory(buffer) != Some(memory)) {
                    None
                } else if offset.cast_signed() >= start.cast_signed() {
                    return Some(Address::Local { memory, offset: offset.min(FURTHEST_ADDRESS), buffer });
                } else {
                    Some(buffer.map_or_else(|| memory.name().into(), |buffer| buffers.owner(buffer)))
                }
            }
        };
        self.refuse(Fault::WildAddress(tensor));
        None
    }

    /// The address has to lead into a tensor in GM.
    pub(crate) fn admit_gm(&mut self, address: Address) -> Option<GmAddr> {
        if let Address::Gm { allocation, offset } = self.admit(address)? {
            return Some(GmAddr { allocation, offset });
        }
        self.refuse_form("LocalTensor", "GlobalTensor");
        None
    }

    /// The address has to lead into a tensor in `wanted`.
    pub(crate) fn admit_in(&mut self, wanted: Memory, address: Address) -> Option<LocalAddr> {
        match self.admit(address)? {
            Address::Local { memory, offset, buffer } if memory == wanted => {
                return Some(LocalAddr { memory, offset, buffer });
            }
            Address::Local { memory, .. } => self.refuse_form(memory.name(), wanted.name()),
            Address::Gm { .. } => self.refuse_form("GlobalTensor", "LocalTensor"),
        };
        None
    }

    /// Notes what the elements of a local buffer are taken for, so that a trace can show them.
    pub(crate) fn note_dtype(&mut self, address: Address, dtype: DType) {
        self.core().buffers.set_dtype(address.buffer(), dtype);
    }
}
