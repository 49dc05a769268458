//! One run, from its scenario to its report, in stages that can each be paused.

use alloc::{boxed::Box, rc::Rc, string::String, vec::Vec};

use ascend_device::record::ElementSet;
use ascend_device::{Chip, Device, GmAddr, Stream};
use ascend_reference::{Comparison, Data, Problem, share};
use ascend_report::messages::{self, SecondOpinion};
use ascend_report::{Breakdown, Code, Finding, Severity, Values, Verdict, basis};
use ascend_spec::work::Role;
use ascend_spec::{Kernel, Key, Scenario, Text};

use crate::blame::{self, Culprit};
use crate::breakdown::breakdown;
use crate::execution::Execution;
use crate::files::{self, Files, TAKES_FILES, Usage};
use crate::outcome::Outcome;
use crate::workload::{self, Workload};
use crate::{data, limits};

enum Stage {
    Generating,
    Simulating { device: Box<Device>, stream: Stream, output: GmAddr, instructions: u64 },
    ComputingReference,
    Comparing(Comparison),
    Finished,
}

pub struct Run {
    pub scenario: Scenario,
    pub chip: Chip,
    pub problem: Problem,
    pub workload: Box<dyn Workload>,
    pub has_values: bool,
    /// False if the checks of the tiling stopped the run before its launch.
    pub has_launched: bool,
    pub outcome: Option<Outcome>,
    pub culprits: Vec<Culprit>,
    pub(crate) files: Files,
    /// Where each input comes from.
    pub(crate) origins: Vec<basis::InputBasis>,
    /// Elements that match the reference only by being NaN or infinite.
    pub(crate) not_finite: u64,
    pub(crate) is_below_atol: bool,
    pub(crate) breakdown: Option<Breakdown>,
    pub(crate) findings: Vec<Finding>,
    pub(crate) values: Values,
    stage: Stage,
    /// The output buffer of the run before, until the launch takes it.
    spare: Vec<u8>,
}

impl Run {
    /// Tiles the scenario and makes the checks that need no simulation.
    pub fn new(scenario: Scenario) -> Result<Self, Finding> {
        if scenario.kernel() == Kernel::Source {
            let message = Text::new("This build has no compiler.", "当前构建不含编译器。");
            return Err(Finding::new(Code::NotModelled, message, Text::default()));
        }
        let chip = scenario.chip();
        let problem = data::problem(&scenario);
        limits::check_size(&problem)?;
        let workload = workload::new(&scenario, &problem);
        let mut findings = workload.check();
        let stops = |findings: &[Finding]| findings.iter().any(|finding| finding.code.stops_the_run());
        if !stops(&findings) {
            findings.extend(limits::check_instructions(workload.instructions()));
        }

        let too_large = limits::too_large_for_values(&problem);
        let has_values = too_large.is_none() && scenario.word(Key::Values) != "off";
        findings.extend(too_large.and_then(|why| limits::without_values(&scenario, why)));
        findings.extend(messages::first_generation(&chip));
        findings.extend(data::empty_tensors(&problem.tensors()));

        let stage = if stops(&findings) { Stage::Finished } else { Stage::Generating };
        let origins = random_or_given(&problem, &Files::default());
        Ok(Self { stage, origins, ..Self::finished(scenario, problem, workload, has_values, findings) })
    }

    /// A run that has nothing to do.
    pub fn finished(
        scenario: Scenario,
        problem: Problem,
        workload: Box<dyn Workload>,
        has_values: bool,
        findings: Vec<Finding>,
    ) -> Self {
        let values = data::skipped_values(data::tolerances(&scenario), problem.output().elements());
        Self {
            chip: scenario.chip(),
            scenario,
            problem,
            workload,
            has_values,
            has_launched: false,
            outcome: None,
            culprits: Vec::new(),
            files: Files::default(),
            origins: Vec::new(),
            not_finite: 0,
            is_below_atol: false,
            breakdown: None,
            findings,
            values,
            stage: Stage::Finished,
            spare: Vec::new(),
        }
    }

    /// Goes on from the end of a kernel that ran elsewhere, to verify one of its outputs.
    #[cfg(feature = "source")]
    pub fn take_over(&mut self, outcome: Outcome, files: Files, origins: Vec<basis::InputBasis>) {
        self.origins = origins;
        self.findings.extend(messages::coverage(
            &self.problem.output().name,
            self.values.total,
            &outcome.writes,
        ));
        self.outcome = Some(outcome);
        self.files = files;
        self.stage = Stage::ComputingReference;
    }

    /// The bytes of its output, unless something else still holds them.
    pub fn into_buffer(self) -> Option<Vec<u8>> {
        let Outcome { simulated, output, .. } = self.outcome?;
        drop(output);
        Rc::into_inner(simulated?)
    }

    /// Keeps the output buffer of `earlier` if this run needs one of the same size.
    pub fn follow(&mut self, earlier: Self) {
        let output = earlier.into_buffer();
        let size = (self.has_values && !self.is_finished()).then(|| self.problem.output().bytes());
        self.spare = output.filter(|output| Some(output.len() as u64) == size).unwrap_or_default();
    }

    /// Takes the tensors that `files` has for this problem.
    pub fn with_files(mut self, files: &Files) -> Result<Self, Finding> {
        if !TAKES_FILES {
            return Ok(self);
        }
        self.files = files.for_problem(&self.problem)?;
        if !self.has_values {
            self.files.without_values()?;
        }
        self.findings.extend(self.files.findings());
        self.origins = random_or_given(&self.problem, &self.files);
        Ok(self)
    }

    /// What it makes of its files.
    pub fn usage(&self) -> Usage {
        self.files.usage(files::roles_in(&self.problem))
    }

    /// The scenario with the tiler's choices, which are known before the launch.
    pub fn planned(&self) -> Scenario {
        self.scenario.spelled_out(&self.workload.tiling())
    }

    /// The user's own bytes for each input, and then for the reference.
    pub fn supplied(&self) -> Vec<Option<Rc<Vec<u8>>>> {
        let inputs = self.problem.inputs().into_iter().map(|input| self.files.get(Role::Input, &input.name));
        inputs.chain([self.files.get(Role::Golden, &self.problem.output().name)]).collect()
    }

    pub fn is_finished(&self) -> bool {
        matches!(self.stage, Stage::Finished)
    }

    /// Works for about `budget` units on the current stage, and returns the share of the whole run that is done.
    /// `data` belongs to this run's problem.
    pub fn advance(&mut self, data: &mut Data, budget: u64) -> f32 {
        let (done, from, to) = match &mut self.stage {
            Stage::Generating => (if self.has_values { data.generate(budget) } else { 1.0 }, 0.0, 0.1),
            Stage::Simulating { device, stream, instructions, .. } => {
                let is_idle = device.advance(*stream, budget);
                let done = share(device.instructions() as f64, *instructions as f64, is_idle);
                if self.has_values { (done, 0.1, 0.55) } else { (done, 0.0, 1.0) }
            }
            Stage::ComputingReference if !self.has_values => (1.0, 0.0, 1.0),
            Stage::ComputingReference => (data.compute_reference(budget), 0.55, 0.95),
            Stage::Comparing(comparison) => {
                let Some(outcome @ Outcome { output: Some(output), .. }) = &self.outcome else { return 1.0 };
                (comparison.advance(output, data.reference(), outcome.compared(), budget), 0.95, 1.0)
            }
            Stage::Finished => return 1.0,
        };
        if done == 1.0 {
            self.stage = self.next_stage(data);
            if let (Stage::Finished, Some(outcome)) = (&self.stage, &self.outcome) {
                let findings = messages::fold(self.findings.clone());
                let errors: Vec<Code> =
                    findings.iter().filter(|f| f.severity == Severity::Error).map(|f| f.code).collect();
                self.culprits = blame::apportion(outcome, self.values.total, &*self.workload, &errors);
            }
        }
        from + (to - from) * done
    }

    fn next_stage(&mut self, data: &Data) -> Stage {
        match core::mem::replace(&mut self.stage, Stage::Finished) {
            Stage::Generating => {
                let (mut device, stream, output) = self.submit(Some(data).filter(|_| self.has_values));
                device.recycle(output, core::mem::take(&mut self.spare));
                self.has_launched = true;
                Stage::Simulating { device, stream, output, instructions: self.workload.instructions() }
            }
            Stage::Simulating { mut device, output, .. } => {
                self.collect(&mut device, output);
                if self.has_values && self.outcome.is_some() {
                    Stage::ComputingReference
                } else {
                    Stage::Finished
                }
            }
            Stage::ComputingReference if !self.has_values => Stage::Finished,
            Stage::ComputingReference => Stage::Comparing(Comparison::new(
                self.problem.output,
                self.values.total,
                data::tolerances(&self.scenario),
            )),
            Stage::Comparing(comparison) => {
                if TAKES_FILES && let Some(file) = self.foreign_result(data, &comparison) {
                    self.findings.push(messages::random_inputs(&file, &self.origins));
                    self.values.hash = Some(data::hash(&comparison));
                    return Stage::Finished;
                }
                self.not_finite = comparison.not_finite;
                self.is_below_atol = comparison.is_blinded_by_atol(data.reference());
                let opinion = self.second_opinion(data, &comparison.wrong).unwrap_or(SecondOpinion::None);
                if let Some(outcome @ Outcome { output: Some(output), .. }) = &self.outcome {
                    self.values = data::values(&comparison, output, data.reference(), outcome.compared());
                    if TAKES_FILES && outcome.everything.is_some() && !comparison.wrong.is_empty() {
                        let breakdown = breakdown(&*self.workload, self.problem.output, &comparison.wrong);
                        self.findings.push(messages::device_mismatch(&breakdown, &self.values, opinion));
                        self.breakdown = Some(breakdown);
                    }
                }
                if let Some(outcome) = &mut self.outcome {
                    outcome.wrong = comparison.wrong;
                }
                if self.values.verdict == Verdict::Fail
                    && self.findings.iter().all(|f| f.severity != Severity::Error)
                {
                    let name = &self.problem.output().name;
                    self.findings.push(messages::wrong_values(name, &self.values, opinion, &self.findings));
                }
                Stage::Finished
            }
            Stage::Finished => Stage::Finished,
        }
    }

    /// The golden file or the device's output that plainly was made from other inputs than this run's random ones.
    fn foreign_result(&self, data: &Data, comparison: &Comparison) -> Option<String> {
        let outcome =
            self.outcome.as_ref().filter(|_| self.origins.iter().any(basis::InputBasis::is_random))?;
        let file_name = |role| self.files.file_name(role, &self.problem.output().name);
        let file = match (file_name(Role::Golden), file_name(Role::Actual)) {
            // What is computed from never-written bytes matches nothing, whatever the inputs.
            (Some(golden), None) if outcome.writes.tainted.is_empty() => golden,
            (None, Some(actual)) => actual,
            _ => return None,
        };
        comparison
            .is_unrelated(outcome.output.as_ref()?, data.reference(), outcome.compared())
            .then_some(file)
    }

    /// `wrong` has the elements of the verified output that differ from the reference.
    fn second_opinion(&self, data: &Data, wrong: &ElementSet) -> Option<SecondOpinion> {
        let outcome = self.outcome.as_ref().filter(|_| !wrong.is_empty())?;
        let total = self.values.total;
        let has_golden = self.files.get(Role::Golden, &self.problem.output().name).is_some();
        if !TAKES_FILES || (!has_golden && outcome.everything.is_none()) {
            return None;
        }
        // Against a golden file, the values that come from random inputs mean nothing.
        let mut comparison = Comparison::new(self.problem.output, total, data::tolerances(&self.scenario));
        if !has_golden || self.files.has_inputs(&self.problem) {
            let simulated = outcome.simulated.as_ref()?;
            while comparison.advance(simulated, data.reference(), &outcome.writes.written, 1 << 30) < 1.0 {}
        }
        let mut lost = comparison.wrong;
        outcome.writes.written.gaps_in(0..total).for_each(|gap| lost.insert(gap));
        if self.findings.iter().any(|finding| finding.severity == Severity::Error) {
            lost.runs_in(0..total).eq(wrong.runs_in(0..total)).then_some(SecondOpinion::SameElements)
        } else {
            (has_golden && !lost.is_empty()).then_some(SecondOpinion::DoubtsGolden)
        }
    }

    /// The run from its start again.
    pub fn replay(&self, data: Option<&Data>) -> Box<dyn Execution> {
        self.workload.replay().unwrap_or_else(|| {
            let (device, stream, _) = self.submit(data);
            Box::new((device, stream))
        })
    }

    /// The host program, up to `aclrtSynchronizeStream`. Without `data` the device keeps no values. It gives the
    /// stream and the output's address too.
    fn submit(&self, data: Option<&Data>) -> (Box<Device>, Stream, GmAddr) {
        let mut device =
            Box::new(if data.is_some() { Device::new(self.chip) } else { Device::without_values(self.chip) });
        if self.scenario.word(Key::GmFill) == "zero" {
            device.zero_fresh_gm();
        }
        if self.scenario.word(Key::L2) == "warm" {
            device.warm_l2();
        }
        let mut launch = self.workload.launch();
        launch.stream = device.create_stream();
        let tensors: Vec<GmAddr> = self
            .problem
            .tensors()
            .iter()
            .map(|spec| device.malloc(&spec.name, spec.dtype, spec.elements()))
            .collect();
        let output = tensors.len() - 1;
        for (number, address) in tensors[..output].iter().enumerate() {
            match data {
                Some(data) => device.memcpy_to_device(*address, data.inputs[number].clone()),
                None => device.mark_uploaded(*address),
            }
        }
        self.workload.submit(&mut device, launch, &tensors);
        (device, launch.stream, tensors[output])
    }

    fn collect(&mut self, device: &mut Device, address: GmAddr) {
        if !device.has_stopped() {
            let output = device.memcpy_to_host(address);
            let summaries = device.summaries().to_vec();
            let writes = device.take_writes(address);
            self.findings.extend(messages::coverage(&self.problem.output().name, self.values.total, &writes));
            let idle = self.workload.occupancy().filter(|(busy, cores)| 2 * busy <= *cores);
            self.findings.extend(idle.map(|(busy, cores)| messages::idle_cores(busy, cores)));
            let actual = self.files.get(Role::Actual, &self.problem.output().name);
            self.outcome = Some(Outcome {
                writes,
                summaries,
                estimate: device.estimate(),
                everything: actual.as_ref().map(|_| core::iter::once(0..self.values.total).collect()),
                output: actual.or(output.clone()),
                simulated: output,
                wrong: ElementSet::default(),
            });
        }
        for diagnostic in device.diagnostics() {
            let mut finding = messages::describe(&diagnostic, &self.chip);
            // The balanced scheme counts on the padding, as the official guide does.
            if finding.code == Code::AllocationPadding && self.scenario.word(Key::Scheme) == "balanced" {
                finding.severity = Severity::Note;
            }
            self.findings.push(finding);
        }
    }
}

fn random_or_given(problem: &Problem, files: &Files) -> Vec<basis::InputBasis> {
    problem.inputs().iter().map(|input| files.origin_of(&input.name)).collect()
}
