//! How every part of the simulator says what is wrong: a [`Finding`] has a [`Code`] and words in both languages.
//!
//! A scenario's refusals are findings, and a report holds a scenario's values, so findings lie below both.
//! `ascend-spec` re-exports the words and `ascend-report` the findings, and other crates take them from there.
//!
//! This crate is internal: only what `ascend-scenario` re-exports and documents keeps working in later releases.

#![no_std]

extern crate alloc;

mod code;
mod finding;
mod rules;
mod status;
pub mod suggest;
pub mod text;

pub use code::{Code, Severity};
pub use finding::{Finding, FindingData, Location};
pub use status::Status;
pub use text::{Grouped, Language, Text};
