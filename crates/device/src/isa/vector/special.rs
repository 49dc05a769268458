//! The special registers in which instructions leave a result beside their destination, and the calls on the compare
//! register.

use alloc::vec::Vec;

use super::lanes::{Passes, Region};
use super::unit::{Pack, Unit};
use crate::chip::Pipe;
use crate::fault::Origin;
use crate::isa::{Issue, Issuer, Loaded};
use crate::machine::tape::Flow;
use crate::memory::POISON;
use crate::opcode::Call;

/// The compare register has a bit for each half of a repeat.
pub(super) const COMPARE_BYTES: u64 = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Special {
    /// `ACC_VAL`: the result of the latest `ReduceSum` by count.
    Sum,
    /// `MAX_MIN_CNT`: the extreme of the latest reduction in its first four bytes, and its index in the next.
    Extreme,
    /// `VMS4_SR`: how many records the latest merge took from each list, in two bytes each.
    Merged,
    /// `RSVD_CNT`: how many elements the latest `GatherMask` kept.
    Kept,
    /// `CMPMASK`.
    Compare,
}

impl Special {
    /// Where its bytes come from until an instruction has written them.
    fn unset(self) -> Origin {
        let name = match self {
            Self::Sum => "ACC_VAL (ReduceSum)",
            Self::Extreme => "MAX_MIN_CNT (ReduceMax, ReduceMin)",
            Self::Merged => "VMS4_SR (MrgSort)",
            Self::Kept => "RSVD_CNT (GatherMask)",
            Self::Compare => "CMPMASK (Compare, SetCmpMask)",
        };
        Origin::Tensor(name.into())
    }
}

/// `GetAccVal` and its like: reads up to 8 bytes of a special register. The scalar unit waits for the vector unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GetSpecial {
    pub register: Special,
    pub offset: u8,
    pub bytes: u8,
}

impl Issue for GetSpecial {
    type Output = Loaded;

    fn call(&self) -> Call {
        Call::Scalar
    }

    fn execute(self, issuer: &mut Issuer) -> Option<Loaded> {
        let has_values = issuer.machine.has_values;
        let core = issuer.core();
        core.order.pass_signal(Pipe::V, Pipe::S);
        let held = &core.registers.special[self.register as usize];
        let mut bits = [0; 8];
        let mut origin = None;
        for (byte, place) in bits.iter_mut().zip(usize::from(self.offset)..).take(self.bytes.into()) {
            let (value, own) = held.get(place).cloned().unwrap_or((POISON, Some(self.register.unset())));
            *byte = value;
            origin = origin.or(own);
        }
        if matches!(self.register, Special::Sum | Special::Extreme) && self.offset == 0 {
            issuer.machine.note_scalar_flow(issuer.slot, bits.into(), Flow::Register);
        }
        // An instruction whose counts depend on values does not run without them.
        let is_known = has_values || matches!(self.register, Special::Merged | Special::Kept);
        Some(Loaded { bits: is_known.then_some(u64::from_le_bytes(bits)), origin })
    }
}

impl Unit<'_> {
    /// Leaves the first `len` bytes of `pack` in a register.
    pub fn latch(&mut self, register: Special, pack: &Pack, len: usize) {
        let byte = |place: usize| {
            (pack.bytes.get(place).copied().unwrap_or(0), self.marked_origin(pack.mark(place, 1)))
        };
        let bytes = (0..len).map(byte).collect();
        self.machine.cores[self.slot].registers.special[register as usize] = bytes;
    }

    pub fn compare_register(&mut self) -> Pack {
        let mut held = self.machine.cores[self.slot].registers.special[Special::Compare as usize].clone();
        held.resize(COMPARE_BYTES as usize, (POISON, Some(Special::Compare.unset())));
        let bytes: Vec<_> = held.iter().map(|(byte, _)| *byte).filter(|_| self.machine.has_values).collect();
        let marks = held.into_iter().map(|(_, origin)| origin.map_or(0, |origin| self.mark_for(origin)));
        Pack { bytes, marks: marks.collect() }
    }

    /// `SetCmpMask`.
    pub fn load_compare_register(&mut self) -> Option<()> {
        let read = [self.compare_bytes()?];
        self.issue([&read, &[]], Passes { repeats: 1, per_repeat: 1 }, 1, &mut |unit| {
            let pack = unit.fetch(&read[0]);
            unit.latch(Special::Compare, &pack, COMPARE_BYTES as usize);
        })
    }

    /// `GetCmpMask`.
    pub fn store_compare_register(&mut self) -> Option<()> {
        let written = [self.compare_bytes()?];
        self.issue([&[], &written], Passes { repeats: 1, per_repeat: 1 }, 0, &mut |unit| {
            let pack = unit.compare_register();
            unit.store(&written[0], &pack);
        })
    }

    fn compare_bytes(&mut self) -> Option<Region> {
        let dtype = self.call.dtype;
        Some(Region::first(self.aligned(self.call.dst, COMPARE_BYTES)?, dtype, COMPARE_BYTES / dtype.size()))
    }
}
