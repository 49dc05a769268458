//! What a kernel that ran to its end left behind.

use alloc::{rc::Rc, vec::Vec};

use ascend_device::record::{CoreSummary, ElementSet, Estimate, Writes};

pub struct Outcome {
    pub writes: Writes,
    pub summaries: Vec<CoreSummary>,
    pub estimate: Estimate,
    /// `None` when the run had no values.
    pub simulated: Option<Rc<Vec<u8>>>,
    /// What is verified: that, or a real device's output.
    pub output: Option<Rc<Vec<u8>>>,
    /// For a real device's output, all the elements: nothing says which of them it wrote.
    pub everything: Option<ElementSet>,
    /// Compared, and outside the tolerance.
    pub wrong: ElementSet,
}

impl Outcome {
    /// The elements whose values are compared. The others are mismatches in any case.
    pub(crate) fn compared(&self) -> &ElementSet {
        self.everything.as_ref().unwrap_or(&self.writes.written)
    }
}
