//! `DataCopy`, `DataCopyPad` and the atomic modes.

use core::cmp::Ordering;

use super::Address;
use crate::api::{Ends, Place};
use crate::machine::{Call, Combine, Machine};
use crate::{Arch, Core, DType, DataCopyExtParams, DataCopyPadExtParams, DataCopyParams, Feature, math};

/// How a copy into GM combines with what is there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Atomic {
    Add,
    Max,
    Min,
}

impl Atomic {
    pub(crate) fn combine(self) -> Combine {
        match self {
            Self::Add => math::add,
            Self::Max => |dtype, to, a, b| pick(dtype, to, [a, b], Ordering::Greater),
            Self::Min => |dtype, to, a, b| pick(dtype, to, [a, b], Ordering::Less),
        }
    }
}

#[doc(hidden)]
impl Core {
    /// `DataCopy(dst, src, count)`.
    pub fn copy(&self, dtype: DType, to: Address, from: Address, count: u32) {
        let machine = &mut *self.machine();
        if let Some(ends) = machine.admit_ends(self.slot, Call::DataCopy, dtype, to, from) {
            machine.data_copy(self.slot, ends, count);
        }
    }

    /// `DataCopy(dst, src, DataCopyParams)`.
    pub fn copy_bursts(&self, dtype: DType, to: Address, from: Address, params: DataCopyParams) {
        let machine = &mut *self.machine();
        if let Some(ends) = machine.admit_ends(self.slot, Call::DataCopy, dtype, to, from) {
            machine.copy_bursts(self.slot, ends, params);
        }
    }

    /// `DataCopyPad` in either direction. Only a copy into UB has `padding`.
    pub fn copy_pad(
        &self,
        dtype: DType,
        to: Address,
        from: Address,
        params: DataCopyExtParams,
        padding: DataCopyPadExtParams,
    ) {
        let (machine, slot, call) = (&mut *self.machine(), self.slot, Call::DataCopyPad);
        let Some(ends) = machine.admit_ends(slot, call, dtype, to, from) else { return };
        match (ends.to, ends.from) {
            _ if dtype.size() == 8 && machine.chip.arch == Arch::Dav3002 => {
                machine.refuse_form(slot, call, dtype.cpp_name(), "sizeof(T) ≤ 4");
            }
            (Place::Ub(to), Place::Gm(from)) => machine.copy_pad_in(slot, to, from, dtype, params, padding),
            (Place::Gm(to), Place::Ub(from)) => machine.copy_pad_out(slot, to, from, dtype, params),
            (Place::Ub(_), _) => machine.refuse_form(slot, call, "UB → UB", "GM → UB, UB → GM"),
            (Place::Gm(_), _) => machine.refuse_form(slot, call, "GM → GM", "GM → UB, UB → GM"),
        }
    }

    /// `SetAtomicAdd<T>()`, `SetAtomicMax<T>()` or `SetAtomicMin<T>()`. [`Self::disable_dma_atomic`] undoes it.
    pub fn set_atomic(&self, atomic: Atomic, dtype: DType) {
        let call = [Call::SetAtomicAdd, Call::SetAtomicMax, Call::SetAtomicMin][atomic as usize];
        let machine = &mut *self.machine();
        let arch = machine.chip.arch;
        if atomic != Atomic::Add && !(arch.is_split() && arch.supports(Feature::AtomicAdd(dtype))) {
            let allowed =
                if arch.is_split() { "float, half, bfloat16_t, int32_t, int16_t, int8_t" } else { "" };
            return machine.refuse_form(self.slot, call, dtype.cpp_name(), allowed);
        }
        machine.require(self.slot, call, Feature::AtomicAdd(dtype));
        machine.cores[self.slot].atomic = Some((dtype, atomic.combine()));
        machine.end_call(self.slot, call, None);
    }
}

/// Replaces each element of `held` by that of `new` where that is `wanted` in comparison, or NaN.
fn pick(dtype: DType, to: &mut [u8], [held, new]: [&[u8]; 2], wanted: Ordering) {
    let size = dtype.size() as usize;
    for ((to, held), new) in
        to.chunks_exact_mut(size).zip(held.chunks_exact(size)).zip(new.chunks_exact(size))
    {
        let [old, value] = [held, new].map(|element| dtype.get(element, 0).unwrap_or_default());
        let replaces = value.is_nan() || value.partial_cmp(&old) == Some(wanted);
        to.copy_from_slice(if replaces { new } else { held });
    }
}

impl Machine {
    /// `None` also on a cube core, where these copies do nothing.
    fn admit_ends(
        &mut self,
        slot: usize,
        call: Call,
        dtype: DType,
        to: Address,
        from: Address,
    ) -> Option<Ends> {
        if !self.has_vector_unit(slot) {
            return None;
        }
        for end in [to, from] {
            if let Address::Ub { buffer, .. } = end {
                self.cores[slot].buffers.set_dtype(buffer, dtype);
            }
        }
        Some(Ends { to: self.admit(slot, call, to)?, from: self.admit(slot, call, from)?, dtype })
    }
}
