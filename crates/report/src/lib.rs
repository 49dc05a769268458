//! What a run has found, as data: its [`Report`], the words of its findings, and the views that the page and the
//! command show. Nothing here runs a kernel.
//!
//! This crate is internal: only what `ascend-scenario` re-exports and documents keeps working in later releases.

#![no_std]

extern crate alloc;

pub mod basis;
mod json;
pub mod messages;
mod output;
#[cfg(feature = "source")]
pub mod profile;
mod report;
pub mod search;
pub mod view;
mod wording;

pub use ascend_finding::{Code, Finding, FindingData, Location, Severity, Status};
pub use basis::Basis;
#[cfg(feature = "source")]
pub use json::Checked;
pub use output::{Blame, Breakdown, Coverage, Mismatch, Part, Values, Verdict};
pub use report::{Report, Timing};
