//! How the generations of the vector unit differ, apart from the types that each instruction takes.

use super::mode::ReduceOrder::{self, IndexValue, OnlyIndex, OnlyValue, ValueIndex};
use crate::chip::{Arch, ByArch};

#[derive(Clone, Copy, Debug)]
pub(super) struct Generation {
    pub casts: Casts,
    /// A cast from `int32_t` to `half` multiplies by `SetDeqScale`.
    pub scales_int32_to_half: bool,
    /// Around the instructions that have that quirk.
    pub flushes_subnormals: bool,
    /// Otherwise a comparison takes any count, and gives 0 for the lanes that are off.
    pub compares_whole_repeats: bool,
    /// Otherwise a comparison of `int32_t`, where there is one, takes only `EQ`.
    pub orders_int32: bool,
    /// Otherwise every comparison with NaN is false, even `NE`.
    pub nan_is_unequal: bool,
    /// A reduction writes a neutral value for a block or a pair whose lanes are all off.
    pub fills_idle_groups: bool,
    /// `ReduceSum` by count adds its repeats one after another inside the unit, and needs no working buffer.
    pub accumulates_sums: bool,
    /// `ReduceMax` and `ReduceMin` need no working buffer.
    pub accumulates_extremes: bool,
    pub orders: &'static [ReduceOrder],
    /// Otherwise `Select` has only `VSEL_CMPMASK_SPR`.
    pub has_later_selects: bool,
    /// `SetMaskCount` and `SetDeqScale`, which the first 910 lacks.
    pub has_later_registers: bool,
    pub copies_by_count: bool,
    /// What a count form does under `isSetMask = false`.
    pub unset_mask: UnsetMask,
    pub estimates: Estimates,
    /// A half that overflows becomes the largest one, and NaN becomes 0.
    pub saturates_halves: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum UnsetMask {
    /// It runs as many repeats as the count needs, each with the mask register.
    MasksEachRepeat,
    /// It runs one repeat with the mask register, or in counter mode as many elements as that holds.
    IgnoresCount,
    /// It goes by the count, and leaves the register alone.
    ChangesNothing,
}

/// How exact `Reciprocal` and `Rsqrt` are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Estimates {
    Coarse,
    /// Their pages call them coarse, but no values of this chip are published.
    Unmeasured,
    Exact,
}

/// The pairs of types that `Cast` takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Casts {
    Fewest,
    Few,
    Usual,
    Most,
}

const V200: Generation = Generation {
    casts: Casts::Few,
    scales_int32_to_half: true,
    flushes_subnormals: false,
    compares_whole_repeats: true,
    orders_int32: true,
    nan_is_unequal: true,
    fills_idle_groups: false,
    accumulates_sums: false,
    accumulates_extremes: false,
    orders: &[ValueIndex, IndexValue],
    has_later_selects: true,
    has_later_registers: true,
    copies_by_count: false,
    unset_mask: UnsetMask::IgnoresCount,
    estimates: Estimates::Unmeasured,
    saturates_halves: true,
};

const V100: Generation = Generation {
    casts: Casts::Fewest,
    orders: &[ValueIndex],
    has_later_selects: false,
    has_later_registers: false,
    unset_mask: UnsetMask::MasksEachRepeat,
    saturates_halves: false,
    ..V200
};

const A2: Generation = Generation {
    casts: Casts::Usual,
    orders_int32: false,
    nan_is_unequal: false,
    accumulates_sums: true,
    orders: &[ValueIndex, IndexValue, OnlyValue, OnlyIndex],
    estimates: Estimates::Coarse,
    saturates_halves: false,
    ..V200
};

const V300: Generation = Generation {
    casts: Casts::Usual,
    scales_int32_to_half: false,
    compares_whole_repeats: false,
    fills_idle_groups: true,
    orders: &[ValueIndex, OnlyValue],
    unset_mask: UnsetMask::ChangesNothing,
    saturates_halves: false,
    ..V200
};

const A5: Generation = Generation {
    casts: Casts::Most,
    scales_int32_to_half: true,
    flushes_subnormals: true,
    accumulates_extremes: true,
    orders: A2.orders,
    copies_by_count: true,
    estimates: Estimates::Exact,
    ..V300
};

impl Generation {
    pub fn of(arch: Arch) -> &'static Self {
        ByArch { v100: &V100, v200: &V200, a2: &A2, v300: &V300, a5: &A5 }.on(arch)
    }
}
