//! Runs host code: `main()` with the acl runtime and its files, and what a tiling function needs too.

mod acl;
mod files;
mod process;
mod services;
mod tiler;
mod unset;

pub use self::acl::{Acl, Launched};
pub use self::files::{Destination, Folder, WrittenFile};
pub use self::process::Process;
pub use self::services::{Services, argument_bits};
