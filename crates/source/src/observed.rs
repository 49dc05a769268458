//! What a finished run shows to a search that judges its values itself.

use alloc::{rc::Rc, vec::Vec};

use ascend_device::DType;
use ascend_engine::run::Run;
use ascend_lang::Interface;
use ascend_reference::TensorSpec;
use ascend_reference::formula::Formula;
use ascend_report::view::FormField;
use ascend_spec::work::Role;

use crate::cache::Cache;
use crate::run::SourceRun;
use crate::{knobs, settings};

/// One output of a kernel.
pub struct ObservedOutput<'a> {
    pub spec: TensorSpec,
    /// If the kernel ran to its end: what has the output's bytes, and the elements that are outside the tolerance.
    pub run: Option<&'a Run>,
    /// The reference result, if the output was verified.
    pub reference: Option<&'a [u8]>,
    /// What that is computed by, unless it is a file.
    pub formula: Option<Formula>,
}

impl SourceRun {
    pub fn interface(&self) -> &Interface {
        &self.setup.interface
    }

    /// The keys that may be worth tuning.
    pub fn knobs(&self) -> Vec<FormField> {
        knobs::of(&self.setup)
    }

    /// The value of `range.NAME` for an input of this type, given or by default.
    pub fn range_of(&self, name: &str, dtype: DType) -> &str {
        settings::range(&self.setup.scenario, name, dtype, self.setup.is_matmul())
    }

    /// The tensors that held values when the kernel began.
    pub fn observed_inputs(&self) -> (Vec<TensorSpec>, Vec<Rc<Vec<u8>>>) {
        self.inputs.iter().filter_map(|input| Some((input.spec.clone(), input.bytes.clone()?))).unzip()
    }

    pub fn observed_outputs(&self) -> Vec<ObservedOutput<'_>> {
        let (inputs, _) = self.observed_inputs();
        let outputs = self.outputs.iter().map(|output| {
            let spec = output.run.problem.output();
            let has_golden = self.setup.files.get(Role::Golden, &spec.name).is_some();
            ObservedOutput {
                run: Some(&output.run).filter(|run| run.outcome.is_some()),
                reference: output.against.as_ref().map(|_| output.data.reference()),
                formula: self.setup.formula(&inputs, &spec).ok().flatten().filter(|_| !has_golden),
                spec,
            }
        });
        outputs.filter(|output| self.setup.has_values && !output.spec.name.is_empty()).collect()
    }
}

impl Cache {
    /// Keeps only what is compiled. A run then takes the same work whatever ran before it.
    pub fn forget_tensors(&mut self) {
        self.keep_only(|_| false);
    }
}
