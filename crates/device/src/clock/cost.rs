//! What an instruction says that it costs, and what that comes to on its pipe.

use super::Transfer;

/// Each instruction works out its own from the chip's [`Rates`](super::Rates). All times are in cycles.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Cost {
    /// It only sums up other instructions, which pay for themselves.
    Nothing,
    /// The scalar unit is busy for so long.
    Scalar(f64),
    /// On the vector unit or the cube. `at_peak` is its time at the unit's peak rate.
    Arithmetic { occupancy: f64, latency: f64, at_peak: f64 },
    /// A copy between local memories. `at_peak` counts only for one that the vector unit makes.
    LocalCopy { occupancy: f64, at_peak: f64 },
    /// A copy to or from GM along this path. Its time also depends on what the other cores are doing.
    GmCopy(Transfer),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Direction {
    /// From GM.
    Load,
    /// To GM.
    Store,
}

/// What an instruction asks of its pipe.
#[derive(Clone, Copy, Default)]
pub(crate) struct Demand {
    /// Until the pipe can take the next one.
    pub occupancy: f64,
    /// From then until the result is there.
    pub latency: f64,
    /// The shared bandwidth lets it end no sooner.
    pub earliest_end: f64,
    pub bytes: u64,
}
