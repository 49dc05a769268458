//! From C++ text to a tree: the lexer, the preprocessor and the parser. It knows no types, and no vendor's names.
//!
//! This crate is internal. What stays stable is what `ascend-lang` re-exports.

#![no_std]

extern crate alloc;

mod lexer;
pub mod literal;
pub mod operators;
pub mod parse;
mod preprocessor;
mod source;
mod symbol;
mod token;
pub mod tree;

pub use cxx_base::Position;
pub use lexer::lex;
pub use preprocessor::{
    CMacroUse, Fate, Include, IncludeSearch, Preprocessor, TranslationUnit, UnitFile, base_name,
};
pub use source::Source;
pub use symbol::{Symbol, Symbols, sym};
pub use token::{Token, TokenKind};
