//! One source run, in stages that can each be paused.

mod attempts;
mod basis;
mod explain;
mod program;
pub(crate) mod workspace;

use alloc::{boxed::Box, rc::Rc, string::String, vec::Vec};

use ascend_device::{Device, GmAddr, KernelKind, Launch};
use ascend_engine::execution::Execution;
use ascend_engine::files::Files;
use ascend_engine::workload;
use ascend_engine::workload::add::EFFICIENT_COPY_BYTES;
use ascend_lang::{Destination, Direction, HostRun, Journal, Tensor};
use ascend_reference::Generator;
use ascend_report::view::Printed;
use ascend_report::{Code, Finding, messages};
use ascend_spec::work::Role;
use ascend_spec::{Key, Scenario};

use self::attempts::{Attempt, Attempts, Next};
use crate::cache::Cache;
use crate::folder::Host;
use crate::interface::{self, spec};
use crate::launcher::{Blocks, Launcher, Started};
use crate::outputs::{self, InputTensor, OutputRun, Written};
use crate::probe::{self, Probe};
use crate::ran::Common;
use crate::setup::Setup;
use crate::{causes, findings};

/// Nothing says how long a source will run, so progress is half way after this much work.
const TYPICAL_WORK: f32 = 5e8;

enum Stage {
    /// With the number of seeded inputs that are there.
    Generating(usize, Option<Generator>),
    Running(Started, f32),
    /// After a `main` has stopped for want of a file.
    Probing(Box<Probe>),
    Verifying,
    Finished,
}

/// A file that `main` wrote.
pub(crate) struct SavedFile {
    pub path: String,
    pub bytes: Rc<Vec<u8>>,
    /// The tensor that it is a copy of.
    pub tensor: Option<String>,
}

pub struct SourceRun {
    pub(crate) setup: Setup,
    pub(crate) launcher: Option<Rc<Launcher>>,
    pub(crate) inputs: Vec<InputTensor>,
    /// Where the inputs come from, once the program has ended.
    pub(crate) origins: Vec<ascend_report::basis::InputBasis>,
    /// After a launch there is at least one: a kernel with no output has an empty one with no name.
    pub(crate) outputs: Vec<OutputRun>,
    pub(crate) printed: Vec<Printed>,
    pub(crate) exit_status: Option<i32>,
    pub(crate) wraps: Vec<ascend_lang::Wrap>,
    pub(crate) has_workspace: bool,
    pub(crate) written_files: Vec<SavedFile>,
    /// The files that a `main` needs and its folder lacks, each with where its bytes go.
    pub(crate) missing_files: Vec<(String, Destination)>,
    /// The replay that statements are being read from, with its block and its first statement.
    pub(crate) stepping: Option<(u32, u64, Started)>,
    /// Those that ran, in order, if the others did not.
    pub(crate) sampled_blocks: Vec<u32>,
    attempts: Attempts,
    stage: Stage,
    /// Output buffers of the run before, until the launch takes them.
    spares: Vec<Vec<u8>>,
}

impl SourceRun {
    /// Compiles the source, runs its tiling function, and makes the checks that need no simulation.
    pub fn new(scenario: Scenario, files: &Files, host: &Host, cache: &mut Cache) -> Self {
        let setup = Setup::new(scenario, files, host, cache);
        let stops = setup.findings.iter().any(|finding| finding.code.stops_the_run());
        // While the source is half typed, the tensors of its last run are still worth having.
        if !stops {
            let results =
                setup.interface.tensors.iter().filter_map(|tensor| outputs::recipe(&setup, &spec(tensor)));
            let wanted: Vec<String> =
                setup.seeded.iter().map(|input| input.recipe.clone()).chain(results).collect();
            cache.keep_only(|recipe| wanted.iter().any(|it| it == recipe));
        }
        let stage = if stops { Stage::Finished } else { Stage::Generating(0, None) };
        Self {
            setup,
            launcher: None,
            inputs: Vec::new(),
            origins: Vec::new(),
            outputs: Vec::new(),
            printed: Vec::new(),
            exit_status: None,
            wraps: Vec::new(),
            has_workspace: false,
            written_files: Vec::new(),
            missing_files: Vec::new(),
            stepping: None,
            sampled_blocks: Vec::new(),
            attempts: Attempts::default(),
            stage,
            spares: Vec::new(),
        }
    }

    /// Keeps those output buffers of `earlier` that this run can use, which saves clearing new ones.
    pub fn follow(&mut self, earlier: Self) {
        let outputs = self.setup.interface.tensors.iter().filter(|it| it.direction == Direction::Output);
        let sizes: Vec<u64> = outputs
            .filter(|_| self.setup.has_values && !self.is_finished())
            .map(|it| spec(it).bytes())
            .collect();
        let buffers = earlier.outputs.into_iter().filter_map(|output| output.run.into_buffer());
        self.spares = buffers.filter(|buffer| sizes.contains(&(buffer.len() as u64))).collect();
    }

    pub fn is_finished(&self) -> bool {
        matches!(self.stage, Stage::Finished)
    }

    /// Works for about `budget` units on the current stage, and returns the share of the whole run that is done.
    pub fn advance(&mut self, cache: &mut Cache, budget: u64) -> f32 {
        match &mut self.stage {
            Stage::Generating(number, generator) => {
                let Some(input) = self.setup.seeded.get(*number).filter(|_| self.setup.has_values) else {
                    self.stage =
                        self.start(cache).map_or(Stage::Finished, |started| Stage::Running(started, 0.0));
                    return 0.1;
                };
                if cache.tensor(&input.recipe).is_none() {
                    let tensor = &self.setup.interface.tensors[input.tensor];
                    let seed = self.setup.scenario.integer(Key::Seed);
                    let running = generator.get_or_insert_with(|| {
                        Generator::new(&spec(tensor), input.interval, seed, input.stream)
                    });
                    let done = running.advance(budget);
                    if done < 1.0 {
                        return 0.1 * (*number as f32 + done) / self.setup.seeded.len() as f32;
                    }
                    generator
                        .take()
                        .into_iter()
                        .for_each(|it| cache.keep(input.recipe.clone(), Rc::new(it.into_bytes())));
                }
                *number += 1;
                0.1 * *number as f32 / self.setup.seeded.len() as f32
            }
            Stage::Running(started, work) => {
                *work += (budget as f32).min(TYPICAL_WORK);
                let done = *work / (*work + TYPICAL_WORK);
                if self.attempts.advance(started, budget, &self.setup)
                    && let Stage::Running(started, _) = core::mem::replace(&mut self.stage, Stage::Verifying)
                {
                    self.end_attempt(started, cache);
                }
                0.1 + 0.6 * done
            }
            Stage::Probing(probe) => {
                if let Some(found) = probe.advance(budget) {
                    self.missing_files = found;
                    self.stage = Stage::Verifying;
                }
                0.7
            }
            Stage::Verifying => {
                let count = self.outputs.len() as f32;
                let Some((number, output)) =
                    self.outputs.iter_mut().enumerate().find(|(_, it)| !it.is_finished())
                else {
                    self.stage = Stage::Finished;
                    return 1.0;
                };
                0.7 + 0.29 * (number as f32 + output.advance(cache, budget)) / count
            }
            Stage::Finished => 1.0,
        }
    }

    fn start(&mut self, cache: &Cache) -> Option<Started> {
        let setup = &self.setup;
        let bytes =
            |(number, tensor): (usize, &Tensor)| match setup.seeded.iter().find(|it| it.tensor == number) {
                Some(seeded) => cache.tensor(&seeded.recipe).filter(|_| setup.has_values),
                None => setup.files.get(Role::Input, &tensor.name),
            };
        let launcher = Launcher {
            prepared: setup.prepared.clone()?,
            chip: setup.scenario.chip(),
            zeroes_gm: setup.scenario.word(Key::GmFill) == "zero",
            is_l2_warm: setup.scenario.word(Key::L2) == "warm",
            has_values: setup.has_values,
            inputs: setup.interface.tensors.iter().enumerate().map(bytes).collect(),
            generated: Vec::new(),
            blocks: Blocks::All,
            folder: setup.folder.clone()?,
        };
        let inputs = setup
            .interface
            .tensors
            .iter()
            .zip(&launcher.inputs)
            .filter(|(it, _)| it.direction != Direction::Output);
        self.inputs =
            inputs.map(|(tensor, bytes)| InputTensor { spec: spec(tensor), bytes: bytes.clone() }).collect();
        let mut started = self.launcher.insert(Rc::new(launcher)).start()?;
        let mut spares = core::mem::take(&mut self.spares);
        if let Started::Kernel { device, tensors, .. } = &mut started {
            for (tensor, address) in setup.interface.tensors.iter().zip(tensors) {
                let fits = |spare: &Vec<u8>| {
                    tensor.direction == Direction::Output && spare.len() as u64 == spec(tensor).bytes()
                };
                spares
                    .iter()
                    .position(fits)
                    .into_iter()
                    .for_each(|index| device.recycle(*address, spares.swap_remove(index)));
            }
        }
        Some(started)
    }

    /// Goes on to another attempt, or takes the results of the best.
    fn end_attempt(&mut self, started: Started, cache: &Cache) {
        let Some(launcher) = self.launcher.clone() else { return };
        match self.attempts.after(Attempt { launcher, started }, &self.setup) {
            Next::Run(Attempt { launcher, started }) => {
                self.launcher = Some(launcher);
                self.stage = Stage::Running(started, TYPICAL_WORK);
            }
            Next::Report { attempt: Attempt { launcher, mut started }, mut findings, hint } => {
                self.sampled_blocks = started.device().sample().map(|it| it.blocks).unwrap_or_default();
                self.sampled_blocks.sort_unstable();
                self.setup.has_values &= launcher.blocks == Blocks::All;
                self.launcher = Some(launcher);
                self.collect(started, cache);

                let found = &mut self.setup.findings;
                if findings.iter().any(|finding| finding.code == Code::Sampled) {
                    // It says that the checks are complete.
                    found.retain(|finding| finding.code != Code::ValuesSkipped);
                }
                findings.retain(|earlier| found.iter().all(|finding| finding.code != earlier.code));
                found.append(&mut findings);
                if let Some(stop) = found.iter_mut().find(|finding| finding.code.stops_the_run()) {
                    stop.hint = hint.then(&stop.hint);
                }
            }
        }
    }

    /// Takes from the device all that the program has left there.
    fn collect(&mut self, mut started: Started, cache: &Cache) {
        let journal = started.journal();
        let launch = started.launch();
        let chip = self.setup.scenario.chip();
        let mut has_stopped = started.device().has_stopped();
        // A `main` has made its own downloads, so ours must not be checked again.
        let mut diagnostics = started.device().diagnostics();
        let addresses = match &mut started {
            Started::Kernel { tensors, .. } => tensors.clone(),
            Started::Main(host) => {
                has_stopped |= host.exit_status().is_none();
                self.follow_missing_files(host);
                self.collect_host(host, has_stopped)
            }
        };
        let mut written = self.take_outputs(started.device(), &journal, &addresses, has_stopped);
        self.origins = match &started {
            Started::Main(host) => basis::program_inputs(&self.setup, host),
            Started::Kernel { .. } if self.launcher.as_ref().is_some_and(|it| it.has_values) => {
                basis::kernel_inputs(&self.setup)
            }
            Started::Kernel { .. } => Vec::new(),
        };
        if let (Started::Main(host), false) = (&started, has_stopped) {
            // The result is what the program got, though the kernel finished later.
            for (tensor, address) in self.setup.interface.tensors.iter().zip(&addresses) {
                for output in written.iter_mut().filter(|output| *output.spec.name == *tensor.name) {
                    output.bytes = host.early_copy(*address).or(output.bytes.take());
                }
            }
        }
        let device = started.device();
        if !self.setup.is_main() {
            diagnostics = device.diagnostics();
            causes::note_retyped(&mut self.setup.interface, &journal, &addresses);
        }
        self.has_workspace = workspace::has_own_part(device, &self.setup.scenario.chip());

        self.wraps = journal.wraps();
        let of_device = causes::of_device(&diagnostics, &self.setup);
        let Setup { findings: found, sources, folder, .. } = &mut self.setup;
        let refusal = folder.as_ref().and_then(|folder| folder.reads.borrow().refusal.clone());
        for mut finding in journal.diagnostics().iter().map(|it| findings::of_source(it, sources)) {
            if let (Code::MissingFile, Some(refusal)) = (finding.code, &refusal) {
                let locations = core::mem::replace(&mut finding, refusal.clone()).locations.clone();
                finding.locations = locations;
            }
            messages::tell_once(found, finding);
        }
        found.extend(of_device);
        let (Some(launch), Some(launcher)) = (launch, self.launcher.clone()) else { return };
        let printed = journal.printed().into_iter().map(|printed| {
            let block = printed.instance.block;
            let number = launch.get_block_idx(printed.instance);
            let kind = match printed.instance.role {
                ascend_device::record::Role::Cube => "AIC",
                ascend_device::record::Role::Vector(_) => "AIV",
                ascend_device::record::Role::Coupled => "AI Core",
            };
            Printed { block, core: alloc::format!("{kind} {number}"), text: printed.text }
        });
        self.printed = printed.collect();
        let is_whole = launcher.blocks == Blocks::All;
        found.extend(idle_cores(&launch, &launcher, &written).filter(|_| is_whole && !has_stopped));
        // A sample cannot tell that an element is never written.
        for output in written.iter_mut().filter(|_| !is_whole) {
            output.writes.written = core::iter::once(0..output.spec.elements()).collect();
            output.writes.has_unlisted = true;
        }

        let names: Vec<&str> = self.setup.interface.tensors.iter().map(|tensor| &*tensor.name).collect();
        let kernel = match &self.setup.interface.entries[..] {
            _ if !self.setup.is_main() => &self.setup.interface.entry,
            [only, _main] => only,
            _ => "kernel",
        };
        let signature = (kernel.into(), names.join(", "));
        let gauges = workload::gauges_of(device, &chip);
        let common = Rc::new(Common { launcher, launch, signature, gauges });
        if written.is_empty() {
            let bytes = self.setup.has_values.then(Rc::default);
            written.push(Written {
                allocation: 0,
                spec: interface::no_tensor(),
                is_in_place: false,
                writes: Default::default(),
                bytes,
            });
        }
        let faults = self.setup.findings.clone();
        for written in written {
            let mut output = OutputRun::unfinished(&self.setup, &common, &self.inputs, &written, &faults);
            if !has_stopped {
                let refusal =
                    output.verify(&self.setup, &self.inputs, &self.origins, written, device, cache).err();
                self.setup.findings.extend(refusal);
            }
            self.outputs.push(output);
        }
    }

    /// Learns what the files that the folder lacks are for. If one has stopped the program, that takes a probe.
    fn follow_missing_files(&mut self, host: &HostRun) {
        let Some(launcher) = &self.launcher else { return };
        let missing = launcher.folder.reads.borrow().missing.clone();
        let paths: Vec<String> =
            missing.into_iter().map(|(path, _)| path).filter(|path| !host.does_without(path)).collect();
        self.missing_files = probe::destinations(host, &paths);
        if paths.iter().any(|path| launcher.folder.given(path).is_none())
            && let Some(probe) = Probe::new(launcher, paths)
        {
            self.stage = Stage::Probing(Box::new(probe));
        }
    }

    /// Unless something says which tensors are outputs, they are those that the kernel wrote.
    fn take_outputs(
        &mut self,
        device: &mut Device,
        journal: &Journal,
        addresses: &[GmAddr],
        has_stopped: bool,
    ) -> Vec<Written> {
        let mut outputs = Vec::new();
        for (tensor, address) in self.setup.interface.tensors.iter_mut().zip(addresses) {
            let download =
                |device: &mut Device| if has_stopped { None } else { device.memcpy_to_host(*address) };
            let mut bytes = if tensor.direction == Direction::Input { None } else { download(device) };
            let writes = device.take_writes(*address);
            let is_verified = self.setup.scenario.named(&alloc::format!("expect.{}", tensor.name)).is_some()
                || self
                    .setup
                    .files
                    .tensors
                    .iter()
                    .any(|file| file.role != Role::Input && file.tensor == tensor.name);
            // An input that is only being saved.
            if tensor.direction == Direction::InPlace
                && writes.runs.is_empty()
                && !is_verified
                && !has_stopped
            {
                tensor.direction = Direction::Input;
            }
            match tensor.direction == Direction::Input && !writes.runs.is_empty() {
                true if self.setup.names_its_outputs => self.setup.also_written.push(tensor.name.clone()),
                true => (tensor.direction, bytes) = (Direction::InPlace, download(device)),
                false => {}
            }
            if tensor.direction != Direction::Input {
                let is_late_output = self.setup.interface.untouched_in_trial.contains(&tensor.name)
                    && !journal.usage(address.parts().0).is_read;
                let is_in_place = tensor.direction == Direction::InPlace && !is_late_output;
                outputs.push(Written {
                    allocation: address.parts().0,
                    spec: spec(tensor),
                    is_in_place,
                    writes,
                    bytes: bytes.filter(|_| self.setup.has_values),
                });
            }
        }
        outputs
    }
}

/// For a vector kernel whose output could keep every core busy.
fn idle_cores(launch: &Launch, launcher: &Launcher, written: &[Written]) -> Option<Finding> {
    let cores = launcher.chip.vector_cores;
    let output = written.iter().max_by_key(|output| output.spec.bytes())?;
    let mut blocks: Vec<u32> = output.writes.runs.iter().map(|run| run.instance.block).collect();
    blocks.sort_unstable();
    blocks.dedup();
    let could_fill =
        launch.kind == KernelKind::Vector && output.spec.bytes() >= u64::from(cores) * EFFICIENT_COPY_BYTES;
    let busy = blocks.len() as u32;
    (could_fill && (1..=cores / 2).contains(&busy)).then(|| messages::idle_cores(busy, cores))
}
