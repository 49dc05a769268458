//! Checks C++17, lowers it to an [`Image`](cxx_vm::Image), and has the standard [`headers`].
//!
//! | Module | Job |
//! |---|---|
//! | `types` | Interned types and template arguments |
//! | `typed` | The typed tree, in which conversions, temporaries and clean-ups are explicit |
//! | `check` | From the untyped tree to the typed one: look-up, overloads, templates, classes, constants |
//! | `lower` | From the typed tree to the interpreter's operations |
//! | `unit` | What a build asks for. [`Unit`] is all that other crates see |
//!
//! A vendor's extensions arrive as a [`Dialect`](cxx_base::Dialect), with the tokens.
//!
//! This crate is internal. What stays stable is what `ascend-lang` re-exports.

#![no_std]

extern crate alloc;

mod check;
pub mod headers;
mod lower;
mod typed;
mod types;
mod unit;

pub use self::check::{KernelName, KernelParameter, Options, World};
pub use self::unit::{RunState, Unit};
