//! The cost model: when each instruction would start and end on the chip.
//!
//! It reads the same instruction stream as the checks, and needs no values. Times are in core cycles.

mod bus;
mod pipes;
mod rates;
mod recorder;
mod schedule;

pub(crate) use self::bus::Bus;
pub use self::pipes::Cause;
pub(crate) use self::pipes::{Moment, PipeTimes};
pub use self::rates::{Rates, Transfer};
pub use self::recorder::{Bar, Recorder};
pub(crate) use self::schedule::Clock;
pub use self::schedule::Estimate;
