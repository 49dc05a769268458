//! The cost model: when each instruction would start and end on the chip.
//!
//! It reads the same instruction stream as the checks, and needs no values. Times are in core cycles.

mod bus;
mod cost;
mod estimate;
mod fitted;
mod ledger;
mod pipes;
mod rates;
mod recorder;
mod scalar;
mod what_if;

use self::bus::Bus;
pub(crate) use self::cost::{Cost, Demand, Direction};
pub(crate) use self::estimate::Clock;
pub use self::estimate::Estimate;
pub use self::fitted::Fitted;
pub use self::ledger::{Account, Copies, Ledger};
pub use self::pipes::Cause;
pub(crate) use self::pipes::{Moment, PipeTimes};
pub use self::rates::{Rates, Transfer};
pub use self::recorder::{Bar, Recorder};
pub use self::scalar::ScalarOp;
use self::scalar::{ScalarRates, ScalarUnit};
pub use self::what_if::WhatIf;
