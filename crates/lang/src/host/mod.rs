//! Runs host code: `main()` with the acl runtime and its files, and what a tiling function needs too.

mod acl;
mod files;
mod run;
mod services;
mod tiler;
mod unset;

pub use self::acl::{Acl, Launched, Passed};
pub use self::files::{Destination, Folder};
pub use self::run::{HostRun, MainProgram};
pub use self::services::{Services, argument_bits};
pub use self::tiler::check_request;
