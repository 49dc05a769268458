//! `kernel=source`: the user's own Ascend C, from its files to a verdict.
//!
//! [`setup::Setup`] compiles the source and settles its tensors. A [`SourceRun`] launches it, and then hands each
//! output to a run of `ascend-engine`, which verifies and inspects it as it does a built-in kernel's.
//!
//! This crate is internal: only what `ascend-scenario` re-exports and documents keeps working in later releases.

#![no_std]

extern crate alloc;

mod advice;
mod answers;
mod attached;
mod built_in;
mod cache;
mod causes;
mod check;
pub mod constants;
mod examples;
mod export;
pub mod findings;
mod folder;
mod form;
mod gather;
mod interface;
mod knobs;
mod launcher;
mod layout;
mod observed;
mod outputs;
mod own_check;
mod pack;
mod paths;
mod probe;
mod ran;
mod report;
mod run;
pub mod settings;
pub mod setup;
mod story;
mod why;

pub use advice::{Adviser, Effort};
pub use ascend_lang::{FLAGS_FILE, SourceFile};
pub use built_in::edit_as_source;
pub use cache::Cache;
pub use check::check;
pub use examples::{Example, examples};
pub use folder::{Host, Opener, refused_path};
pub use gather::{Entry, Tree, gather, gather_dropped};
pub use observed::ObservedOutput;
pub use own_check::says_failure;
pub use pack::{MAX_SOURCE_BYTES, MAX_SOURCE_FILES, pack, unpack};
pub use paths::{decode, is_build_folder, is_source_path};
pub use run::SourceRun;
