//! One output of a source run, from the bytes that the kernel left to its verdict.

use alloc::{boxed::Box, format, rc::Rc, string::String, vec::Vec};
use core::cell::RefCell;

use ascend_device::Device;
use ascend_device::record::{ElementSet, Writes};
use ascend_engine::execution::Execution;
use ascend_engine::outcome::Outcome;
use ascend_engine::run::Run;
use ascend_reference::formula::Evaluation;
use ascend_reference::{Data, TensorSpec};
use ascend_report::{Finding, basis};
use ascend_spec::work::Role;
use ascend_spec::{Kernel, Key, Value, default_tolerances};

use crate::cache::Cache;
use crate::ran::{Common, Ran};
use crate::setup::Setup;
use crate::why::Inquiries;
use crate::{interface, layout};

/// A tensor that held values when the kernel began.
#[derive(Clone)]
pub(crate) struct InputTensor {
    pub spec: TensorSpec,
    /// `None` in a run without values.
    pub bytes: Option<Rc<Vec<u8>>>,
}

/// What the kernel left in a tensor.
pub(crate) struct Written {
    pub allocation: u32,
    pub spec: TensorSpec,
    pub is_in_place: bool,
    pub writes: Writes,
    pub bytes: Option<Rc<Vec<u8>>>,
}

enum Reference {
    /// With all that its result depends on, if that can be said.
    Formula(Box<Evaluation>, Option<String>),
    Ready(Option<Rc<Vec<u8>>>),
    /// It is in the output's data.
    Taken,
}

pub(crate) struct OutputRun {
    pub run: Run,
    /// It has the inputs and the reference, once that is known.
    pub data: Data,
    /// The formula or the golden file's name.
    pub against: Option<String>,
    /// A real device's output has nothing else to be held against.
    pub is_against_simulation: bool,
    pub is_in_place: bool,
    /// Its number in GM, which is the same in a replay.
    pub allocation: u32,
    pub inquiries: RefCell<Inquiries>,
    /// The replay that the workspace is being read from.
    pub workspace_replay: RefCell<Option<Box<dyn Execution>>>,
    inputs: Vec<Option<Rc<Vec<u8>>>>,
    reference: Reference,
}

/// All that the result of an output's formula depends on, unless an input comes from a file.
pub(crate) fn recipe(setup: &Setup, output: &TensorSpec) -> Option<String> {
    let formula = setup.scenario.named(&format!("expect.{}", output.name))?;
    let is_seeded = !setup.is_main() && setup.files.tensors.iter().all(|file| file.role != Role::Input);
    let inputs: String = setup.seeded.iter().map(|input| &*input.recipe).collect();
    let scalars: Vec<_> = setup.scalars().into_iter().filter(|(name, _)| formula.contains(name)).collect();
    is_seeded.then(|| format!("{output:?} {formula} {inputs} {scalars:?}"))
}

impl OutputRun {
    /// The output as far as views need it, when the run has stopped. `faults` are those of the whole run.
    pub fn unfinished(
        setup: &Setup,
        common: &Rc<Common>,
        inputs: &[InputTensor],
        written: &Written,
        faults: &[Finding],
    ) -> Self {
        let others = inputs.iter().filter(|input| input.spec.name != written.spec.name);
        let problem = interface::problem(
            others.clone().map(|input| input.spec.clone()).collect(),
            written.spec.clone(),
        );
        let layout = layout::choose(&problem, &setup.interface, &common.launch, &written.writes.runs);
        let mut scenario = setup.scenario.clone();
        let defaults = default_tolerances(
            if setup.is_matmul() { Kernel::Matmul } else { Kernel::Add },
            written.spec.dtype,
        );
        for (key, default) in [Key::Rtol, Key::Atol, Key::ErrorTol].into_iter().zip(defaults) {
            if !scenario.is_set(key) {
                scenario.edit(key, Some(Value::Real(default)));
            }
        }
        let ran = Box::new(Ran::new(common.clone(), layout, &written.writes.runs));
        let mut run = Run::finished(scenario, problem.clone(), ran, setup.has_values, faults.into());
        run.has_launched = true;
        Self {
            run,
            data: Data::new(problem),
            against: None,
            is_against_simulation: false,
            is_in_place: written.is_in_place,
            allocation: written.allocation,
            inquiries: RefCell::default(),
            workspace_replay: RefCell::default(),
            inputs: others.map(|input| input.bytes.clone()).collect(),
            reference: Reference::Taken,
        }
    }

    /// Begins to verify what a kernel that ran to its end has written.
    pub fn verify(
        &mut self,
        setup: &Setup,
        inputs: &[InputTensor],
        origins: &[basis::InputBasis],
        written: Written,
        device: &Device,
        cache: &Cache,
    ) -> Result<(), Finding> {
        let Written { spec, mut writes, bytes, .. } = written;
        let name = &*spec.name;
        let all = || core::iter::once(0..spec.elements()).collect::<ElementSet>();
        if self.is_in_place {
            writes.written = all();
        }
        let actual = setup.files.get(Role::Actual, name);
        let outcome = Outcome {
            writes,
            summaries: device.summaries().to_vec(),
            estimate: device.estimate(),
            everything: actual.as_ref().map(|_| all()),
            output: actual.clone().or(bytes.clone()),
            simulated: bytes.clone(),
            wrong: ElementSet::default(),
        };
        self.run.take_over(outcome, setup.files.clone(), origins.into());

        let golden = setup.files.tensors.iter().find(|file| file.role == Role::Golden && file.tensor == name);
        let formula = setup.scenario.named(&format!("expect.{name}")).filter(|_| setup.has_values);
        self.against = golden.map(|file| file.file_name.clone()).or(formula.map(String::from));
        // With nothing else to go by, a real device's output is held against the simulated one.
        self.reference = Reference::Ready(golden.map(|file| file.bytes.clone()).or(bytes));
        if self.against.is_none() && actual.is_some() {
            self.against = Some("the simulation".into());
            self.is_against_simulation = true;
        } else if golden.is_none() && formula.is_some() {
            let recipe = recipe(setup, &spec);
            let (specs, bytes): (Vec<_>, Vec<_>) =
                inputs.iter().filter_map(|input| Some((input.spec.clone(), input.bytes.clone()?))).unzip();
            if let Some(known) = recipe.as_ref().and_then(|recipe| cache.tensor(recipe)) {
                self.reference = Reference::Ready(Some(known));
            } else if let Some(formula) = setup.formula(&specs, &spec).inspect_err(|_| self.against = None)? {
                self.reference = Reference::Formula(Box::new(Evaluation::new(formula, bytes)), recipe);
            }
        }
        Ok(())
    }

    pub fn is_finished(&self) -> bool {
        self.run.is_finished()
    }

    /// Works for about `budget` units, and returns the share that is done.
    pub fn advance(&mut self, cache: &mut Cache, budget: u64) -> f32 {
        if let Reference::Formula(evaluation, _) = &mut self.reference {
            let done = evaluation.advance(budget);
            if done < 1.0 {
                return 0.95 * done;
            }
        }
        let reference = match core::mem::replace(&mut self.reference, Reference::Taken) {
            Reference::Taken => return self.run.advance(&mut self.data, budget).max(0.95),
            Reference::Ready(bytes) => bytes,
            Reference::Formula(evaluation, recipe) => {
                let bytes = Rc::new(evaluation.into_bytes());
                recipe.into_iter().for_each(|recipe| cache.keep(recipe, bytes.clone()));
                Some(bytes)
            }
        };
        self.data = Data::with_supplied(self.run.problem.clone(), [reference].into());
        self.data.inputs = self.inputs.iter().map(|bytes| bytes.clone().unwrap_or_default()).collect();
        0.95
    }
}
