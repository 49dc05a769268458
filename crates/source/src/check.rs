//! Compiles a source, and runs nothing.

use alloc::vec::Vec;

use ascend_lang::Library;
use ascend_report::{Checked, Finding};
use ascend_spec::Scenario;

use crate::{findings, settings, unpack};

/// Compiles every side of a scenario's source. The findings are all its errors, and all that it needs and that is
/// not modelled, whether a run would get there or not.
pub fn check(scenario: &Scenario) -> Checked {
    let compiled = || -> Result<Vec<Finding>, Finding> {
        let sources = unpack(scenario.packed_source())?;
        let mut diagnostics = Library::default().check(&sources, &settings::request(scenario)?);
        // The only question here is whether it compiles, and not why it does not.
        diagnostics.iter_mut().for_each(|diagnostic| diagnostic.is_missing_on_chip = false);
        Ok(diagnostics.iter().map(|diagnostic| findings::of_source(diagnostic, &sources)).collect())
    };
    Checked::new(compiled().unwrap_or_else(|finding| [finding].into()))
}
