//! Scenarios for the Ascend C simulator: their text form, inputs, reference results, verification and reports.
//!
//! A run is a function of its scenario. This crate knows no clock, file or DOM, so the page, the command and the
//! tests agree to the bit.

#![no_std]
#![warn(missing_docs)]

extern crate alloc;

#[doc(hidden)]
pub mod examples;
mod finding;
mod report;
mod scenario;
mod session;
mod text;
#[doc(hidden)]
pub mod view;

pub use finding::{Code, Finding, FindingData, Severity};
pub use report::{Coverage, Mismatch, Report, Status, Values, Verdict};
pub use scenario::{Field, Group, Kernel, Key, Kind, Scenario, Unit, Value, looks_like_scenario};
pub use session::{Progress, Session};
pub use text::{Grouped, Language, Text};
