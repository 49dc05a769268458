//! What a search over many runs is asked for.

use alloc::string::String;

use serde::{Deserialize, Serialize};

use crate::{Group, Key, Kind};

/// What to look for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Goal {
    /// The fastest values of the tiling fields that are not pinned.
    Tune,
    /// A run for each value of `KEY=FROM..TO` or `KEY=FROM..TO:STEP`.
    Sweep(String),
    /// The scenario's whole tiling on every chip.
    Chips,
    /// The types, shapes and values on which the kernel fails.
    Test,
    /// The fastest combination of some keys' values. Each line is `KEY=A,B,C` or `KEY=FROM..TO:STEP`.
    Vary(String),
}

/// The most runs in one sweep, and the most combinations that a tuner is given.
pub const MAX_RUNS: u64 = 10_000;

/// Whether `key` counts something that runs without values can tell apart.
pub fn can_sweep(key: Key) -> bool {
    let field = key.field();
    matches!(field.kind, Kind::Integer(..) | Kind::Flag | Kind::Shape) && field.group != Group::Verification
}
