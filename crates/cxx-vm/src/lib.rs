//! The interpreter, and the [`Image`] that it runs. It knows no tokens, no C++ types beyond their layouts, and not
//! what any intrinsic means.
//!
//! A [`Thread`] keeps its call stack as data and hands control back, with an [`Exit`], for everything that concerns
//! the world outside its own memory.
//!
//! This crate is internal. What stays stable is what `ascend-lang` re-exports.

#![no_std]

extern crate alloc;

mod builtin;
mod code;
mod format;
pub mod image;
pub mod layout;
mod memory;
mod parse;
pub mod pointer;
mod thread;
mod trap;
mod value;
mod wraps;

pub use builtin::Builtin;
pub use code::{FunctionId, Instruction, Op, Routine};
pub use cxx_base::{Binary, Scalar};
pub use format::{format, shortest};
pub use image::Image;
pub use memory::Memory;
pub use pointer::Pointer;
pub use thread::{Exit, Sink, Thread};
pub use trap::Trap;
pub use value::{Taint, Value};
pub use wraps::Wrapping;
