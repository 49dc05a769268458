//! From C++ text to tokens: the lexer and the preprocessor. It knows no types, and no vendor's names.
//!
//! This crate is internal. What stays stable is what `ascend-lang` re-exports.

#![no_std]

extern crate alloc;

mod lexer;
pub mod literal;
pub mod operators;
mod preprocessor;
mod symbol;
mod token;

pub use cxx_base::Position;
pub use lexer::lex;
pub use preprocessor::{Fate, Preprocessor, TranslationUnit, base_name};
pub use symbol::{Symbol, Symbols, sym};
pub use token::{Token, TokenKind};
