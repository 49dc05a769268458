//! `z = x + y`.

mod kernel;
mod tiling;

pub use self::kernel::add_custom;
pub use self::tiling::{AddTiling, CopyApi, OffsetStep, Pinned, Scheme, Share};
