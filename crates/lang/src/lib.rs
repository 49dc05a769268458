//! Ascend C source: a preprocessor, a compiler to a compact form, and an interpreter that drives the simulated device.
//!
//! [`prepare`] reads a project and gives its [`Interface`], which is what a form shows, and a [`Program`] to run.

#![no_std]

extern crate alloc;

mod diagnostic;
mod interface;
mod project;

pub use diagnostic::{Diagnostic, Kind, Place, Wording};
pub use interface::{Direction, Interface, Parameter, Request, SourceFile, Tensor, TensorRequest};
pub use project::{
    Folder, HostRun, Journal, KernelProgram, MainProgram, Prepared, Printed, Program, Snapshot, Variable,
    prepare,
};
