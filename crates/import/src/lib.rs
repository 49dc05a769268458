//! Works out what the user's files are, and reads them into a scenario. Tilings, chips and a sample's build become
//! keys; tensors are attached for the run.
//!
//! It sees only names and bytes. Opening files is the page's and the command's business.
//!
//! This crate is internal: only what `ascend-scenario` re-exports and documents keeps working in later releases.

#![no_std]

extern crate alloc;

pub mod build;
mod chip;
mod dropped;
mod import;
mod tensors;
mod text;
mod tiling;
mod work;

pub use dropped::{is_tensor_name, is_worth_reading};
pub use import::Import;
pub use tensors::GivenTensor;
pub use work::{Contents, change_files, files_of};
