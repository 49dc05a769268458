//! `test`: looks for the types, shapes and values on which a kernel fails, and shrinks each cause.

mod allowance;
mod edges;
mod explore;
mod extents;
mod shrink;
mod space;
mod summary;
mod survey;
mod values;

use ascend_spec::Scenario;

pub use self::explore::Options;
use crate::bench::Procedure;

/// One test of a kernel.
pub fn test(scenario: Scenario, options: Options) -> Procedure {
    Procedure::new(|lab| explore::test(lab, scenario, options))
}
