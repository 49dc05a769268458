//! Ascend C on top of C++: its [`headers`] and its [`DIALECT`], the intrinsics that the headers come down to, and
//! what runs a compiled kernel on the device or a compiled `main` beside it.
//!
//! It takes an [`Image`](cxx_vm::Image), and knows neither the compiler nor how a project's files are laid out.
//!
//! This crate is internal. What stays stable is what `ascend-lang` re-exports.

#![no_std]

extern crate alloc;

mod billing;
mod binding;
mod core_kind;
pub mod device_code;
mod dialect;
mod dtypes;
mod executable;
pub mod headers;
pub mod host;
mod instance;
mod intrinsics;
mod invocation;
mod journal;
mod keywords;
mod launch;
pub mod limits;
mod operands;
mod port;
mod printing;
mod process;
mod progress;
mod real_forms;
mod real_headers;
mod repetition;
mod serving;
mod snapshot;
mod stuck;
pub mod vector_headers;
mod wraps;

pub use core_kind::{CORE_MARKS, CoreKind};
pub use cxx_vm::{Optimiser, Sink, Wrapping};
pub use dialect::DIALECT;
pub use dtypes::{dtype_numbered, dtype_of, number_of, scalar_of};
pub use executable::{
    CubeBuild, Executable, ParameterRole, declared_kind, stated_tiling_structs, uses_matmul_tiler,
};
pub use host::{Destination, Folder};
pub use invocation::{Invocation, Passed, Workspaces};
pub use journal::{Journal, Printed, Usage};
pub use keywords::WORKSPACE_KEYWORD;
pub use operands::{Direction, Parameter, Tensor};
pub use process::Process;
pub use snapshot::{Snapshot, Variable};
pub use wraps::{TilingWraps, Wrap, WrapUse};
