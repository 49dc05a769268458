//! A project, from its files and a [`Request`] to an [`Interface`] and a [`Program`] that runs.
//!
//! Learners bring a folder and no build system, so all guessing lives here: which file is the kernel, which headers a
//! unit needs, what a parameter is for, and which tensors are outputs.
//!
//! This crate is internal. What stays stable is what `ascend-lang` re-exports.

#![no_std]

extern crate alloc;

mod build;
mod constant;
mod flags;
mod interface;
mod joined;
mod kernel_program;
mod layout;
mod main_program;
mod parameters;
mod preprocessed;
pub mod repository;
mod scan;
mod values;
mod words;

pub use build::{Library, Prepared, Program, prepare};
pub use constant::Constant;
pub use flags::FLAGS_FILE;
pub use interface::{Interface, Request, TensorRequest, UnusedDefine};
pub use kernel_program::KernelProgram;
pub use main_program::{HostRun, MainProgram};
pub use scan::Scan;
