//! The sanitizer. It sees every instruction, and never changes a result.
//!
//! It judges the path that ran, and says nothing about branches that were not taken.

mod bounds;
mod gm_races;
mod races;
mod unwritten;

pub(crate) use self::gm_races::GmHistory;
pub(crate) use self::races::UbHistory;
pub use self::races::{AccessKind, Party, Race};
pub use self::unwritten::Origin;
pub(crate) use self::unwritten::{GmShadow, Hole, Shadow};
