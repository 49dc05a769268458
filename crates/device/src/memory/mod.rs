//! Global memory, the local memories and their buffers, and addresses in them.

mod address;
mod buffers;
mod event_ids;
mod gm;
mod loaded;
mod local;
mod sparse;
mod writes;

pub use self::address::{Address, GmAddr};
pub(crate) use self::address::{Checks, FURTHEST_ADDRESS, LocalAddr, Operand, Space};
pub(crate) use self::buffers::{Buffers, LARGEST_EXTENT, Route, Tenure, TscmShare};
pub use self::buffers::{PipeId, QueueStatus};
pub(crate) use self::event_ids::Flag;
pub(crate) use self::gm::{Allocation, Guard};
pub use self::loaded::Loaded;
pub(crate) use self::local::LocalMemory;
pub use self::sparse::InitialBytes;
pub(crate) use self::sparse::{Pages, Purpose, Sparse};
pub use self::writes::{MAX_LISTED_RUNS, WriteRun, Writes};

/// What memory holds before anything is written: NaN in every float type, and -1 in every integer type.
pub(crate) const POISON: u8 = 0xff;
