//! The file formats of an Ascend C project, as bytes in and bytes out. Nothing here knows a scenario, opens a file
//! or words a message.
//!
//! Its items only join the workspace's crates, and may change.

#![no_std]

extern crate alloc;

pub mod assignments;
pub mod csv;
pub mod ini;
pub mod npy;
pub mod number;
pub mod text;
pub mod zip;
