//! Compiles a subset of C++17 to an [`Image`](cxx_vm::Image), and has the standard [`headers`].
//!
//! [`Unit`] is all that other crates see of the compiler. A vendor's extensions arrive as a
//! [`Dialect`](cxx_base::Dialect), with the tokens.
//!
//! This crate is internal. What stays stable is what `ascend-lang` re-exports.

#![no_std]

extern crate alloc;

mod compiler;
pub mod headers;
mod unit;

// The compiler's names for the layers under it.
use cxx_base::diagnostic::{self, Diagnostic};
use cxx_base::limits;
use cxx_syntax::{self as syntax, operators};
use cxx_vm as vm;

pub use self::compiler::{KernelName, KernelParameter, Replaced};
pub use self::unit::{Unit, World};
