//! What the simulator is asked to run: a [`Scenario`] with its keys and their values, its link, and the user's work
//! around it. Nothing here runs a kernel or chooses a tiling.
//!
//! This crate is internal: only what `ascend-scenario` re-exports and documents keeps working in later releases.

#![no_std]

extern crate alloc;

pub mod examples;
mod field;
pub mod gallery;
mod kernel;
mod keys;
mod link;
pub mod order;
mod scenario;
pub mod search;
pub mod typed;
mod value;
pub mod work;

pub use ascend_finding::{Grouped, Language, Text, suggest, text};
pub use field::{Field, Group, Kind, Unit};
pub use kernel::Kernel;
pub use keys::Key;
pub use link::looks_like_scenario;
pub use scenario::{Scenario, default_tolerances, unknown_key};
pub use value::Value;
