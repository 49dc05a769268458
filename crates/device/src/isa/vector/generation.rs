//! How the generations of the vector unit differ, apart from the types that each instruction takes.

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
}

/// The pairs of types that `Cast` takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Casts {
    Fewest,
    Usual,
    Most,
}

const V200: Generation = Generation {
    casts: Casts::Fewest,
    scales_int32_to_half: true,
    flushes_subnormals: false,
    compares_whole_repeats: true,
    orders_int32: true,
    nan_is_unequal: true,
    fills_idle_groups: false,
    accumulates_sums: false,
    accumulates_extremes: false,
};

const A2: Generation = Generation {
    casts: Casts::Usual,
    orders_int32: false,
    nan_is_unequal: false,
    accumulates_sums: true,
    ..V200
};

const V300: Generation = Generation {
    casts: Casts::Usual,
    scales_int32_to_half: false,
    compares_whole_repeats: false,
    fills_idle_groups: true,
    ..V200
};

const A5: Generation = Generation {
    casts: Casts::Most,
    scales_int32_to_half: true,
    flushes_subnormals: true,
    accumulates_extremes: true,
    ..V300
};

impl Generation {
    pub fn of(arch: Arch) -> &'static Self {
        ByArch { v200: &V200, a2: &A2, v300: &V300, a5: &A5 }.on(arch)
    }
}
