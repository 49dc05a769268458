//! Reads the files that the page was given into a scenario and its tensors.

use ascend_scenario::files::{Files, Import, Role};
use ascend_scenario::{Finding, Kernel, Scenario};

use crate::protocol::{Given, Imported, Purpose};

pub fn import(
    scenario: &str,
    files: &Files,
    purpose: Purpose,
    given: Vec<Given>,
) -> Result<Imported, Finding> {
    let mut import = Import::new(&Scenario::salvage(scenario).0, files);
    let is_for_source = import.scenario.kernel() == Kernel::Source;
    let mut given: Vec<_> = given.into_iter().map(|file| (file.path, file.bytes)).collect();
    match (purpose, given.pop()) {
        // Only the run knows a source's tensors and tiling, so it checks these.
        (Purpose::Tensor(role, tensor), Some((path, bytes))) if is_for_source => {
            import.files.attach(role, &tensor, &path, bytes);
        }
        (Purpose::Tiling, Some((path, bytes))) if is_for_source => {
            import.files.attach(Role::Folder, "tiling.log", &path, bytes);
        }
        (Purpose::Tensor(role, tensor), Some((path, bytes))) => {
            import = import.tensors(vec![(role, tensor, path, bytes)])?;
        }
        (Purpose::Tiling, Some((path, bytes))) => import.tiling(&path, &bytes)?,
        (Purpose::Chip, Some((path, bytes))) => import.chip(&path, &bytes)?,
        (_, last) => {
            given.extend(last);
            import = import.dropped(given)?;
        }
    }
    Ok(Imported { scenario: import.scenario.to_string(), files: import.files, notes: import.notes })
}
