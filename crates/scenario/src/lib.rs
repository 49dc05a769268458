//! Scenarios for the Ascend C simulator: their text form, inputs, reference results, verification and reports.
//!
//! A run is a function of its scenario. This crate knows no clock, file or DOM, so the page, the command and the
//! tests agree to the bit.
//!
//! ```
//! let report = ascend_scenario::run("kernel=add&scheme=even&dtype=half&shape=1000");
//! assert_eq!(report.status, ascend_scenario::Status::Fail);
//! assert_eq!(report.coverage.unwritten, 104);
//! ```

#![no_std]
#![warn(missing_docs)]

extern crate alloc;

mod basis;
mod blame;
mod breakdown;
mod data;
#[doc(hidden)]
pub mod examples;
mod execution;
#[doc(hidden)]
pub mod files;
mod finding;
mod fix;
#[doc(hidden)]
pub mod gallery;
mod inspect;
mod limits;
mod messages;
#[doc(hidden)]
pub mod order;
mod performance;
mod report;
mod run;
mod scenario;
#[doc(hidden)]
pub mod search;
mod session;
#[cfg(feature = "source")]
pub mod source;
mod text;
#[doc(hidden)]
pub mod view;
#[doc(hidden)]
pub mod work;
mod workload;

pub use basis::Basis;
pub use finding::{Code, Finding, FindingData, Location, Severity};
#[doc(hidden)]
pub use messages::explain_diagnostics;
pub use report::{Blame, Breakdown, Coverage, Mismatch, Part, Report, Status, Timing, Values, Verdict};
pub use scenario::{Field, Group, Kernel, Key, Kind, Scenario, Unit, Value, looks_like_scenario};
pub use session::{Progress, Session, run};
pub use text::{Grouped, Language, Text};
