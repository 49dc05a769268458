//! The atomic modes, in which copies into GM combine with what is there.

use core::cmp::Ordering;

use crate::chip::Feature;
use crate::dtype::DType;
use crate::isa::{Issue, Issuer};
use crate::machine::{AtomicMode, Combine};
use crate::math;
use crate::opcode::Call;

/// How a copy into GM combines with what is there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Atomic {
    Add,
    Max,
    Min,
}

impl Atomic {
    fn call(self) -> Call {
        match self {
            Self::Add => Call::SetAtomicAdd,
            Self::Max => Call::SetAtomicMax,
            Self::Min => Call::SetAtomicMin,
        }
    }

    pub(crate) fn on(self, dtype: DType) -> AtomicMode {
        let combine: Combine = match self {
            Self::Add => math::add,
            Self::Max => |dtype, to, a, b| pick(dtype, to, [a, b], Ordering::Greater),
            Self::Min => |dtype, to, a, b| pick(dtype, to, [a, b], Ordering::Less),
        };
        AtomicMode { dtype, combine, call: self.call(), line: None }
    }
}

/// `SetAtomicAdd<T>()`, `SetAtomicMax<T>()` or `SetAtomicMin<T>()`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SetAtomic {
    pub atomic: Atomic,
    pub dtype: DType,
}

impl Issue for SetAtomic {
    type Output = ();

    fn call(&self) -> Call {
        self.atomic.call()
    }

    fn admit(&mut self, issuer: &mut Issuer) -> Option<()> {
        let arch = issuer.arch();
        if self.atomic == Atomic::Add || (arch.is_split() && arch.supports(Feature::AtomicAdd(self.dtype))) {
            return Some(());
        }
        let allowed = if arch.is_split() { "float, half, bfloat16_t, int32_t, int16_t, int8_t" } else { "" };
        issuer.refuse_form(self.dtype.cpp_name(), allowed)
    }

    fn execute(self, issuer: &mut Issuer) -> Option<()> {
        let is_supported = issuer.require(Feature::AtomicAdd(self.dtype));
        issuer.core().atomic = Some(AtomicMode { line: issuer.site().line, ..self.atomic.on(self.dtype) });
        issuer.end();
        is_supported
    }
}

/// `DisableDmaAtomic()`, which older code calls `SetAtomicNone()`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DisableDmaAtomic;

impl Issue for DisableDmaAtomic {
    type Output = ();

    fn call(&self) -> Call {
        Call::DisableDmaAtomic
    }

    fn execute(self, issuer: &mut Issuer) -> Option<()> {
        issuer.core().atomic = None;
        issuer.end();
        Some(())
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
