//! What the verdict of a source run rests on.

use alloc::{string::String, vec::Vec};

use ascend_lang::limits::MAX_PRINTED_BYTES;
use ascend_lang::{Direction, HostRun};
use ascend_report::basis::{Basis, InputBasis, Origin, OutputBasis, OwnCheck, Reference};
use ascend_spec::{Key, Value};

use super::SourceRun;
use crate::interface::spec;
use crate::own_check::{says_failure, says_pass};
use crate::setup::Setup;

/// Where the inputs of a kernel come from.
pub(crate) fn kernel_inputs(setup: &Setup) -> Vec<InputBasis> {
    let inputs = setup.interface.tensors.iter().filter(|tensor| tensor.direction != Direction::Output);
    inputs.map(|tensor| setup.files.origin_of(&tensor.name)).collect()
}

/// Where the inputs that `main` gave its kernels come from.
pub(crate) fn program_inputs(setup: &Setup, host: &HostRun) -> Vec<InputBasis> {
    let missing = setup.folder.iter().flat_map(|folder| folder.reads.borrow().missing.clone());
    let is_generated = |path: &String| setup.folder.as_ref().is_some_and(|it| it.given(path).is_some());
    let stand_ins: Vec<String> = missing.map(|(path, _)| path).filter(is_generated).collect();
    let input = |(name, file): (String, Option<String>)| {
        let origin = match &file {
            Some(path) if stand_ins.contains(path) => Origin::StandIn,
            Some(_) => Origin::File,
            None => Origin::Main,
        };
        InputBasis { name, origin, file }
    };
    let mut uploads = host.uploads();
    // One that the program changes or cuts up on its way to the device is known only by its path.
    for path in &stand_ins {
        if uploads.iter().all(|(_, file)| file.as_ref() != Some(path)) {
            uploads.push((path.clone(), Some(path.clone())));
        }
    }
    uploads.into_iter().map(input).collect()
}

impl SourceRun {
    /// The first line in which a `main` that returned 0 has announced a failure.
    pub(crate) fn printed_failure(&self) -> Option<&str> {
        self.setup.interface.printed.lines().find(|line| self.exit_status == Some(0) && says_failure(line))
    }

    fn own_check(&self) -> Option<OwnCheck> {
        if self.printed_failure().is_some() {
            return Some(OwnCheck::Fail);
        }
        let has_returned_0 = self.exit_status == Some(0);
        let printed = &self.setup.interface.printed;
        // A failure could lie in the part that is dropped.
        let is_whole = printed.len() <= MAX_PRINTED_BYTES;
        (has_returned_0 && is_whole && says_pass(printed, &self.setup.sources)).then_some(OwnCheck::Pass)
    }

    pub(crate) fn basis(&self) -> Basis {
        let setup = &self.setup;
        let own_check = self.own_check();
        let fallback = if own_check.is_some() { Reference::Main } else { Reference::None };
        let outputs = self.outputs.iter().filter_map(|output| {
            let compared = output.run.compared_output()?;
            let (reference, against) = match &output.against {
                None => (fallback, None),
                Some(_) if compared.reference == Reference::GoldenFile => return Some(compared),
                Some(_) if output.is_against_simulation => (Reference::Simulation, None),
                Some(formula) => (Reference::Formula, Some(formula.clone())),
            };
            Some(OutputBasis { reference, against, ..compared })
        });
        let also_written = setup.interface.tensors.iter().filter(|it| setup.also_written.contains(&it.name));
        let also_written = also_written.map(|tensor| OutputBasis {
            name: tensor.name.clone(),
            reference: Reference::None,
            against: None,
            device_file: None,
            elements: spec(tensor).elements(),
            not_finite: 0,
            is_below_atol: false,
        });
        Basis {
            seed: setup.scenario.integer(Key::Seed),
            inputs: self.origins.clone(),
            outputs: outputs.filter(|output| !output.name.is_empty()).chain(also_written).collect(),
            has_completed: self.exit_status.is_some()
                || self.outputs.iter().any(|output| output.run.outcome.is_some()),
            has_values: setup.has_values,
            tolerates_all: setup.scenario.get(Key::ErrorTol) == Some(Value::Real(1.0)),
            own_check,
            sampled_blocks: self.sampled_blocks.clone(),
        }
    }
}
