//! What the sanitizer remembers: the order between pipes, earlier accesses, and never-written bytes.
//!
//! It judges the path that ran, says nothing about branches that were not taken, and never changes a result. These
//! are plain data structures; `machine` shows them each instruction.

mod data_cache;
mod gm_log;
mod gm_races;
mod hearsay;
mod order;
mod pointer_stores;
mod races;
mod unwritten;
mod visits;

pub(crate) use self::data_cache::{CACHE_LINE, CacheConflict, DataCaches};
pub use self::gm_races::MAX_GM_RECORDS;
pub(crate) use self::gm_races::{GmAccess, GmHistory};
pub(crate) use self::hearsay::{Hearsay, News};
pub(crate) use self::order::{Order, PipeSet, Signal, Stamp};
pub(crate) use self::pointer_stores::PointerStores;
pub(crate) use self::races::{Access, LocalHistory};
pub(crate) use self::unwritten::{GmShadow, Hole, Shadow};
pub(crate) use self::visits::{LineBits, Visits};
