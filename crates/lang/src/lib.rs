//! Ascend C source: compiles it, and runs it on the simulated device.
//!
//! [`prepare`] reads a project and gives its [`Interface`], which is what a form shows, and a [`Program`] to run.
//!
//! This crate is the stable face of six internal ones, and its tests run them together:
//!
//! | Crate | Job |
//! |---|---|
//! | `ascend-project` | From files and a [`Request`] to an [`Interface`] and a [`Program`] |
//! | `ascend-runtime` | Ascend C's headers, their intrinsics, and the host's runtime |
//! | `cxx-sema` | From the tree to an image, and the standard headers |
//! | `cxx-syntax` | From text to a tree |
//! | `cxx-vm` | Runs an image |
//! | `cxx-base` | What they all share: positions, diagnostics and arithmetic |

#![no_std]

#[doc(hidden)]
pub use ascend_project::{Constant, Scan, repository};
pub use ascend_project::{
    FLAGS_FILE, HostRun, Interface, KernelProgram, Library, MainProgram, Prepared, Program, Request,
    TensorRequest, UnusedDefine, prepare,
};
#[doc(hidden)]
pub use ascend_runtime::Optimiser;
pub use ascend_runtime::{
    Destination, Direction, Folder, Journal, Parameter, Printed, Sink, Snapshot, Tensor, Variable, Wrap,
    WrapUse, Wrapping,
};
pub use cxx_base::diagnostic::{Diagnostic, Kind, Note, Place, RequestError, Wording};
pub use cxx_base::{Scalar, SourceFile};

/// Every limit on what a program may ask for. They count steps and bytes, so they hold alike on every computer.
pub mod limits {
    pub use ascend_runtime::limits::*;
    pub use cxx_base::limits::*;
}
