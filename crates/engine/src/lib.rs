//! Runs a scenario on the device and verifies what it leaves, replays it for detail, and looks for fixes.
//!
//! A [`run::Run`] is the heart. Below it are the [`workload`] that tiles and launches a kernel, the [`data`] and the
//! user's [`files`]. Above it are the readers of a finished run: its report, [`performance`], [`inspect`] and [`fix`].
//!
//! This crate is internal: only what `ascend-scenario` re-exports and documents keeps working in later releases.

#![no_std]

extern crate alloc;

mod blame;
mod breakdown;
pub mod data;
pub mod edits;
pub mod execution;
pub mod files;
pub mod fix;
pub mod inspect;
pub mod limits;
pub mod outcome;
pub mod performance;
mod progress;
mod report;
pub mod run;
pub mod workload;

pub use progress::Progress;
