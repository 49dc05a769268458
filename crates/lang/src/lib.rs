//! Ascend C source: a preprocessor, a compiler to a compact form, and an interpreter that drives the simulated device.
//!
//! [`prepare`] reads a project and gives its [`Interface`], which is what a form shows, and a [`Program`] to run.
//!
//! The Ascend C API and the parts of the C++ library that samples use are C++ headers of our own, in `src/library`.
//! They are compiled with the user's source, and come down to a few functions of the interpreter's.

#![no_std]

extern crate alloc;

mod compiler;
mod diagnostic;
mod host;
mod interface;
pub mod limits;
mod operators;
mod project;
mod runtime;
mod syntax;
mod vm;

pub use diagnostic::{Diagnostic, Kind, Place, Wording};
pub use host::{Destination, Folder, HostRun, MainProgram};
pub use interface::{
    Direction, Interface, Parameter, Request, SourceFile, Tensor, TensorRequest, UnusedDefine,
};
pub use project::{KernelProgram, Library, Prepared, Program, prepare};
pub use runtime::{Journal, Printed, Snapshot, Variable};
