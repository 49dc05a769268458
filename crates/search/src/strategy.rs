//! What each kind of search has to do.

use alloc::{string::String, vec::Vec};

use ascend_report::search::{Found, Trial};
use ascend_spec::Scenario;

/// Chooses the runs of a search, and sums them up.
pub(crate) trait Strategy {
    /// The next scenario to run, with its label, given the runs so far.
    fn next(&mut self, done: &[Trial]) -> Option<(String, Scenario)>;

    /// How many runs there will be, as far as is known.
    fn expected(&self, done: &[Trial]) -> usize;

    fn conclude(&self, done: Vec<Trial>) -> Found;
}
