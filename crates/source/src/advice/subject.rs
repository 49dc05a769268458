//! The finished run that advice is about, and the least time that its work could take.

use alloc::{rc::Rc, string::String, vec::Vec};

use ascend_device::record::{Account, CoreSummary, Estimate, Line, Role};
use ascend_device::{Launch, Pipe};
use ascend_lang::SourceFile;

use crate::launcher::Launcher;
use crate::run::SourceRun;

/// A gain that is worth a word: a share of the run's time, and no less than so many microseconds.
#[derive(Clone, Copy)]
pub(super) struct Worth {
    share: f64,
    microseconds: f64,
}

impl Worth {
    pub const OF_A_TRIAL: Self = Self { share: 0.05, microseconds: 0.2 };
    /// Only a part of a bound will come true, so it has to be larger.
    pub const OF_A_BOUND: Self = Self { share: 0.25, microseconds: 3.0 };
    /// For the bound that a run without just this one cost gives.
    pub const OF_A_CLOSE_BOUND: Self = Self { share: 0.1, microseconds: 0.5 };
}

/// All times are in cycles.
pub(super) struct Subject {
    pub launcher: Rc<Launcher>,
    pub sources: Rc<[SourceFile]>,
    pub is_main: bool,
    /// Only a few blocks have run. That is too little to try changes on, or to tell which cores idle.
    pub is_sampled: bool,
    pub estimate: Estimate,
    /// The last one, and what each of its instances did.
    pub launch: Launch,
    pub summaries: Vec<CoreSummary>,
    /// The name of each output, and its bytes if the run had values.
    pub outputs: Vec<(String, Option<Rc<Vec<u8>>>)>,
}

impl Subject {
    pub fn of(run: &SourceRun) -> Option<Self> {
        let shown = run.shown_run()?;
        let outcome = shown.outcome.as_ref()?;
        let outputs = run.outputs.iter().filter_map(|output| {
            let name: String = output.run.problem.output().name.into();
            let bytes = output.run.outcome.as_ref()?.simulated.clone();
            (!name.is_empty()).then_some((name, bytes))
        });
        Some(Self {
            launcher: run.launcher.clone()?,
            sources: run.setup.sources.clone(),
            is_main: run.setup.is_main(),
            is_sampled: !run.sampled_blocks.is_empty(),
            estimate: outcome.estimate.clone(),
            launch: shown.workload.launch(),
            summaries: outcome.summaries.clone(),
            outputs: outputs.collect(),
        })
    }

    /// Whether a trial's outputs can be held against anything.
    pub fn has_output_values(&self) -> bool {
        self.outputs.iter().any(|(_, bytes)| bytes.is_some())
    }

    pub fn total(&self) -> f64 {
        self.estimate.cycles
    }

    pub fn microseconds(&self, cycles: f64) -> f64 {
        cycles / f64::from(self.launcher.chip.running_megahertz())
    }

    pub fn is_worth(&self, gain: f64, worth: Worth) -> bool {
        gain >= worth.share * self.total() && self.microseconds(gain) >= worth.microseconds
    }

    pub fn accounts(&self) -> impl Iterator<Item = &Account> + Clone {
        self.estimate.lines.accounts().iter()
    }

    pub fn file(&self, line: Line) -> Option<&SourceFile> {
        self.sources.get(line.file())
    }

    pub fn text(&self, line: Line) -> &str {
        self.file(line).and_then(|file| file.text.lines().nth(line.number() as usize - 1)).unwrap_or_default()
    }

    /// How many blocks the chip can run at once.
    pub fn available_blocks(&self) -> u32 {
        self.launch.kind.blocks_per_round(&self.launcher.chip)
    }

    /// How many do run at once.
    pub fn launched_blocks(&self) -> u32 {
        self.launch.num_blocks.min(self.available_blocks())
    }

    /// How many of those write anything.
    pub fn working_blocks(&self) -> u32 {
        if self.is_sampled {
            return self.launched_blocks();
        }
        let blocks = self.summaries.chunks(self.launch.kind.roles(&self.launcher.chip).len());
        let working = blocks.filter(|cores| cores.iter().any(|core| core.gm_bytes_written > 0));
        (working.count() as u32).clamp(1, self.launched_blocks().max(1))
    }

    /// The cores of an account's kind that share its time.
    pub fn cores_of(&self, account: &Account) -> f64 {
        self.cores(if account.is_on_cube { Role::Cube } else { Role::Vector(0) })
    }

    fn cores(&self, role: Role) -> f64 {
        f64::from(self.launched_blocks() * self.launch.task_ratio(role))
    }

    /// What no change saves: the launches, the start of so many blocks, and the wait for one load.
    pub fn starting(&self, blocks: u32) -> f64 {
        let rates = self.launcher.chip.rates();
        let launches = f64::from(self.estimate.lines.launches);
        launches * (rates.launch + rates.load_latency[1]) + rates.per_block * f64::from(blocks)
    }

    /// What the run's bytes take at the bandwidth that all cores share.
    pub fn on_the_bus(&self) -> f64 {
        let rates = self.launcher.chip.rates();
        let Estimate { gm_bytes, l2_hit_bytes, .. } = self.estimate;
        (gm_bytes as f64 / rates.gm_bytes_per_cycle)
            .max((gm_bytes + l2_hit_bytes) as f64 / rates.l2_bytes_per_cycle)
    }

    /// The run's time on the same cores if its copies and arithmetic ran at their peak rates, and all overlapped.
    pub fn floor_without_scalar_work(&self) -> f64 {
        let on_pipe = |pipe: Pipe, is_on_cube: bool| {
            let accounts = self.accounts().filter(|it| it.is_on_cube == is_on_cube && copy_pipe(it) == pipe);
            accounts.map(|it| it.copies.at_peak / self.cores_of(it)).sum::<f64>()
        };
        let copying = COPY_PIPES.into_iter().flat_map(|pipe| [on_pipe(pipe, false), on_pipe(pipe, true)]);
        let vector = self.estimate.vector_cycles / self.cores(Role::Vector(0));
        let cube = self.estimate.cube_cycles / self.cores(Role::Cube);
        self.starting(1) + copying.chain([vector, cube]).fold(self.on_the_bus(), f64::max)
    }

    /// The same, with the scalar unit's accesses to single elements as they are.
    pub fn floor(&self) -> f64 {
        let on_vector_cores = self.accounts().filter(|it| !it.is_on_cube);
        let accesses: f64 = on_vector_cores.map(|it| it.scalar_accesses / self.cores_of(it)).sum();
        self.floor_without_scalar_work().max(self.starting(1) + accesses)
    }

    /// The same, with all the work of the scalar unit and of the vector unit as it is. Only waits are saved.
    pub fn floor_of_overlap(&self) -> f64 {
        let busy = |pipe| self.estimate.busy(Role::Vector(0), pipe) / self.cores(Role::Vector(0));
        self.floor().max(busy(Pipe::S)).max(busy(Pipe::V))
    }
}

const COPY_PIPES: [Pipe; 3] = [Pipe::Mte2, Pipe::Mte3, Pipe::Fix];

/// The pipe that makes most of a line's copies to or from GM.
pub(super) fn copy_pipe(account: &Account) -> Pipe {
    let busy = |pipe: Pipe| account.busy[pipe as usize];
    COPY_PIPES.into_iter().fold(Pipe::Mte2, |most, pipe| if busy(pipe) > busy(most) { pipe } else { most })
}
