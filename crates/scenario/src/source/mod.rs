//! `kernel=source`: the user's own Ascend C, from its files to a run.
//!
//! ```
//! use ascend_scenario::{Scenario, Status, source};
//!
//! let kernel = source::decode("empty.asc", b"__global__ __vector__ void empty() { return 1; }").unwrap();
//! let mut scenario = Scenario::default();
//! scenario.set_packed_source(&source::pack(&[kernel]).unwrap());
//! let report = ascend_scenario::run(&scenario.to_string());
//! assert_eq!(report.status, Status::Invalid);
//! assert_eq!(report.findings[0].locations[0].line, 1);
//! ```

mod answers;
mod attached;
mod basis;
#[doc(hidden)]
pub mod build;
mod built_in;
mod cache;
mod examples;
mod export;
mod findings;
mod folder;
mod form;
pub(crate) mod json;
mod launcher;
mod layout;
mod outputs;
mod own_check;
mod pack;
mod paths;
mod probe;
mod program;
mod ran;
mod report;
mod run;
mod settings;
mod setup;
mod story;
mod tiling;

pub use ascend_lang::SourceFile;

#[doc(hidden)]
pub use self::built_in::edit_as_source;
pub(crate) use self::cache::Cache;
#[doc(hidden)]
pub use self::examples::{Example, examples};
#[doc(hidden)]
pub use self::folder::{Host, Opener, refused_path};
#[doc(hidden)]
pub use self::own_check::says_failure;
pub use self::pack::{MAX_SOURCE_BYTES, MAX_SOURCE_FILES, pack, unpack};
pub use self::paths::decode;
#[doc(hidden)]
pub use self::paths::{is_build_folder, is_source_path, quoted_includes};
pub(crate) use self::run::SourceRun;
pub(crate) use self::settings::choices;
