//! The device for a kernel whose types are known only at run time, as an interpreter's are.
//!
//! These are methods of [`Core`] and [`Device`](crate::Device) that take a [`DType`](crate::DType) and plain-data
//! [`Address`]es. They return at once, so the caller awaits [`Core::pause`] whenever [`Core::should_pause`] says so.
//! After a fault that stops the run they do nothing of consequence. No argument and no order of calls makes them panic.

mod buffers;
mod copies;
mod host;
mod scalar;

pub use self::buffers::{LocalBuffer, QueueKind, QueueStatus};
pub use self::copies::Atomic;
pub use self::host::OutsideAllocation;
pub use self::scalar::Loaded;
use crate::api::{FURTHEST_ADDRESS, Place, UbAddr};
use crate::fault::{Fault, Line};
use crate::launch::Instance;
use crate::machine::{Call, Machine};
pub use crate::matmul::{MatmulClient, Output};
pub use crate::vector::{Extent, Mask, Op, Source, Stride, VectorCall};
use crate::{Chip, Core, GmAddr, KernelKind, Pipe};

/// What one scalar operation takes to interpret, in units of work.
const WORK_PER_OPERATION: u64 = 8;

/// Where a tensor starts. Offsets are in bytes, and one that has wrapped below zero is reported as such.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Address {
    Gm {
        allocation: u32,
        offset: u64,
    },
    /// `offset` counts from the start of UB. The `buffer` bounds accesses and names them; without one UB itself does.
    Ub {
        offset: u64,
        buffer: Option<u16>,
    },
}

impl Address {
    /// The address `bytes` further on, in wrapping arithmetic.
    pub fn plus(mut self, bytes: u64) -> Self {
        let (Self::Gm { offset, .. } | Self::Ub { offset, .. }) = &mut self;
        *offset = offset.wrapping_add(bytes);
        self
    }
}

impl From<GmAddr> for Address {
    fn from(GmAddr { allocation, offset }: GmAddr) -> Self {
        Self::Gm { allocation, offset }
    }
}

#[doc(hidden)]
impl GmAddr {
    /// Only the calls of this module check that such an allocation exists.
    pub fn from_parts(allocation: u32, offset: u64) -> Self {
        Self { allocation, offset }
    }

    pub fn parts(self) -> (u32, u64) {
        (self.allocation, self.offset)
    }
}

#[doc(hidden)]
impl Core {
    /// Says which line the calls that follow come from.
    pub fn set_line(&self, line: Option<Line>) {
        self.machine().cores[self.slot].line = line;
    }

    /// Whether [`Self::pause`] would suspend the kernel: its turn is over, or the run has stopped.
    pub fn should_pause(&self) -> bool {
        let machine = self.machine();
        machine.faults.stopped || machine.turn_is_over(self.slot)
    }

    pub fn has_stopped(&self) -> bool {
        self.machine().faults.stopped
    }

    /// Stops the run with no diagnostic, for a fault that the caller reports itself.
    pub fn halt(&self) {
        self.machine().faults.stopped = true;
    }

    /// Keeps the scalar unit busy for a cycle an operation, and counts the work. Returns [`Self::should_pause`].
    pub fn spend_scalar(&self, operations: u32) -> bool {
        let machine = &mut *self.machine();
        if operations > 0 {
            machine.spend(self.slot, Call::Scalar, operations.into());
            machine.work += u64::from(operations) * WORK_PER_OPERATION;
            machine.check_budget(self.slot, Call::Scalar);
        }
        machine.faults.stopped || machine.turn_is_over(self.slot)
    }

    pub fn instance(&self) -> Instance {
        self.machine().cores[self.slot].instance
    }

    /// How many calls this instance has made, which is the `step` of its next one's site.
    pub fn calls(&self) -> u64 {
        self.machine().cores[self.slot].steps
    }

    /// How many accesses of all cores have been out of bounds.
    pub fn overruns(&self) -> u64 {
        let machine = self.machine();
        let overruns =
            machine.faults.diagnostics.iter().filter(|it| matches!(it.fault, Fault::OutOfBounds(_)));
        overruns.map(|it| it.count).sum()
    }

    pub fn chip(&self) -> Chip {
        self.machine().chip
    }

    pub fn kernel_kind(&self) -> KernelKind {
        self.machine().launch.kind
    }

    /// When the scalar unit will have done all that it has been given, in cycles of the core's clock.
    pub fn cycles(&self) -> u64 {
        self.machine().cores[self.slot].order.times.moment(Pipe::S).cycles as u64
    }

    /// `DataCacheCleanAndInvalid`. It cures no race, but marks a kernel that may poll GM on purpose.
    pub fn clean_data_cache(&self) {
        self.machine().has_cleaned_cache = true;
    }

    pub fn has_values(&self) -> bool {
        self.machine().has_values
    }

    /// `SyncAll(gm, ub, usedCores)`.
    pub async fn sync_all_at(&self, gm: Address, ub: Address, used_cores: u32) {
        let workspaces = {
            let machine = &mut *self.machine();
            machine.admit_gm(self.slot, Call::SyncAll, gm).zip(machine.admit_ub(self.slot, Call::SyncAll, ub))
        };
        if let Some((gm, ub)) = workspaces {
            self.meet_in_software(gm, ub, used_cores).await;
        }
    }
}

impl Machine {
    /// Checks that an address leads into a tensor. If not, the run stops.
    pub(crate) fn admit(&mut self, slot: usize, call: Call, address: Address) -> Option<Place> {
        let tensor = match address {
            Address::Gm { allocation, offset } => match self.gm.get(allocation as usize) {
                Some(_) if offset.cast_signed() >= 0 => {
                    return Some(Place::Gm(GmAddr { allocation, offset: offset.min(FURTHEST_ADDRESS) }));
                }
                tensor => tensor.map(|tensor| tensor.name.clone()),
            },
            Address::Ub { offset, buffer } => {
                let buffers = &self.cores[slot].buffers;
                let start = buffer.map_or(0, |buffer| buffers.extent(buffer).start);
                if buffer.is_some_and(|buffer| buffer >= buffers.count()) {
                    None
                } else if offset.cast_signed() >= start.cast_signed() {
                    return Some(Place::Ub(UbAddr { offset: offset.min(FURTHEST_ADDRESS), buffer }));
                } else {
                    Some(buffers.owner(buffer.unwrap_or(u16::MAX)))
                }
            }
        };
        self.refuse(slot, call, Fault::WildAddress(tensor));
        None
    }

    pub(crate) fn admit_gm(&mut self, slot: usize, call: Call, address: Address) -> Option<GmAddr> {
        match self.admit(slot, call, address)? {
            Place::Gm(address) => return Some(address),
            Place::Ub(_) => self.refuse_form(slot, call, "LocalTensor", "GlobalTensor"),
        }
        None
    }

    pub(crate) fn admit_ub(&mut self, slot: usize, call: Call, address: Address) -> Option<UbAddr> {
        match self.admit(slot, call, address)? {
            Place::Ub(address) => return Some(address),
            Place::Gm(_) => self.refuse_form(slot, call, "GlobalTensor", "LocalTensor"),
        }
        None
    }

    /// Ends a call with a fault that stops the run.
    pub(crate) fn refuse(&mut self, slot: usize, call: Call, fault: Fault) {
        self.check_layout(slot);
        self.report(slot, call, fault);
        self.end_call(slot, call, None);
    }

    /// Ends a call that the chip does not have for these `arguments`.
    pub(crate) fn refuse_form(&mut self, slot: usize, call: Call, arguments: &str, allowed: &str) {
        let form = alloc::format!("{}({arguments})", call.name());
        self.refuse(slot, call, Fault::NoSuchForm { form: form.into(), allowed: allowed.into() });
    }
}
