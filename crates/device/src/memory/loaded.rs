//! What the scalar unit reads from memory.

use crate::fault::Origin;

/// A value in the scalar unit.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Loaded {
    /// Zero-extended. `None` if the run does not know it: without values, it knows only what the host or
    /// `SetValue` has put into GM that holds bytes.
    pub bits: Option<u64>,
    /// Where it comes from, if it was never written.
    pub origin: Option<Origin>,
}
