//! The interpreter, and the [`Image`] that it runs. It knows no tokens, no C++ types beyond their layouts, and not
//! what any intrinsic means.
//!
//! A [`Thread`] keeps its call stack as data and hands control back, with an [`Exit`], for everything that concerns
//! the world outside its own memory.
//!
//! A function takes these forms, each made when it is first needed:
//!
//! | Form | Made by | Holds |
//! |---|---|---|
//! | [`Routine`] | The compiler | Operations on a stack. Steps and scalar work are counted on these (`flow`, `cost`) |
//! | `ir::Body` | `translate`, and then `optimise` if the run is long | Instructions on any number of registers |
//! | `assemble::Code` | `assemble` | The same on few registers, with a short cut (`step`) for most instructions |
//!
//! This crate is internal. What stays stable is what `ascend-lang` re-exports.

#![no_std]

extern crate alloc;

mod assemble;
mod builtin;
mod code;
mod cost;
mod endless;
mod flow;
mod format;
pub mod image;
mod ir;
pub mod layout;
mod memory;
mod meter;
mod optimise;
mod parse;
pub mod pointer;
mod port;
mod routines;
mod select;
mod step;
mod thread;
mod trap;
mod value;
mod wraps;

pub use builtin::Builtin;
pub use code::{FunctionId, Instruction, Op, Routine, Slot, Spot};
pub use cost::{LineWork, Tally, Work};
pub use cxx_base::{Binary, Scalar};
pub use endless::{Effect, OutermostLoop, Recurrence};
pub use format::{format, shortest};
pub use image::Image;
pub use memory::Memory;
pub use meter::{Meter, Optimiser};
pub use pointer::Pointer;
pub use port::{DeviceAccess, Port};
pub use routines::{Callable, Routines};
pub use thread::{Exit, FloatStep, Thread};
pub use trap::Trap;
pub use value::{Sink, Taint, Value};
pub use wraps::{Overflow, Wrapped, Wrapping, Wraps};
