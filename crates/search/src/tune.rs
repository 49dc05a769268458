//! The tuner: ranks many tilings by a quick formula, and simulates the best.

use alloc::{format, string::String, vec::Vec};

use ascend_engine::run::Run;
use ascend_reference::Operation;
use ascend_report::search::{Found, Trial};
use ascend_report::{Finding, Status};
use ascend_spec::text::{Grouped, Text, text};
use ascend_spec::{Key, Scenario, Value};

use crate::ranking::{Choice, Ranking, sort_by_cost};
use crate::strategy::Strategy;
use crate::{add, matmul};

/// How many passing tilings are wanted, and how many may be simulated to find them.
const WANTED: usize = 10;
const MOST_SIMULATED: usize = 30;
/// Once one tiling has passed, no more are begun past this many instructions in all.
const INSTRUCTION_BUDGET: u64 = 30_000_000;

pub(crate) struct Tune {
    /// The scenario as it was given, which is run first.
    given: Scenario,
    choices: alloc::vec::IntoIter<Choice>,
    ranked: usize,
    tried: Vec<Choice>,
    instructions: u64,
    is_cut_short: bool,
}

impl Tune {
    pub fn new(given: Scenario) -> Result<Self, Finding> {
        let run = Run::new(given.clone())?;
        let mut pins = given.clone();
        pins.release_auto();
        let Ranking { choices, ranked } = match &run.problem.operation {
            Operation::Matmul(shape) => matmul::rank(&pins, shape),
            _ => add::rank(&pins, run.problem.output().elements()),
        };
        Ok(Self {
            given,
            choices: choices.into_iter(),
            ranked,
            tried: Vec::new(),
            instructions: 0,
            is_cut_short: false,
        })
    }

    fn with(&self, choice: Choice) -> Scenario {
        let mut scenario = self.given.clone();
        for (key, value) in choice.into_iter().filter(|(key, _)| !self.given.is_set(*key)) {
            scenario.edit(key, Some(value));
        }
        scenario
    }
}

fn passes(trial: &Trial) -> bool {
    trial.status == Status::Pass && trial.cause.is_none()
}

fn passed(done: &[Trial]) -> usize {
    done.iter().filter(|trial| passes(trial)).count()
}

impl Strategy for Tune {
    fn next(&mut self, done: &[Trial]) -> Option<(String, Scenario)> {
        let found = passed(done.get(1..).unwrap_or_default());
        while found < WANTED && done.len() <= MOST_SIMULATED {
            let choice = if done.is_empty() { Vec::new() } else { self.choices.next()? };
            let run = Run::new(self.with(choice)).ok()?;
            let tiling = run.workload.tiling();
            // A run is finished at once if its tiling is refused.
            if !done.is_empty() && (run.is_finished() || self.tried.contains(&tiling)) {
                continue;
            }
            self.instructions += if run.is_finished() { 0 } else { run.workload.instructions() };
            if found > 0 && self.instructions > INSTRUCTION_BUDGET {
                self.is_cut_short = true;
                break;
            }
            let label = brief(&tiling);
            self.tried.push(tiling);
            return Some((label, run.scenario));
        }
        None
    }

    fn expected(&self, done: &[Trial]) -> usize {
        1 + WANTED + done.len() - passed(done)
    }

    fn conclude(&self, mut done: Vec<Trial>) -> Found {
        let baseline_us =
            done.first().filter(|given| given.status == Status::Pass).and_then(|given| given.total_us);
        let why =
            done.iter().rev().find_map(|trial| trial.cause.clone()).map(|(_, why)| why).unwrap_or_default();
        let fault =
            done.first().filter(|given| given.status != Status::Pass).and_then(|given| given.cause.clone());
        // That no tiling passes is a failure only if the scenario could run: it may be past a limit, or not modelled.
        let status_without_candidates = done
            .first()
            .map(|given| given.status)
            .filter(|status| *status != Status::Pass)
            .unwrap_or(Status::Fail);
        let ranked = Grouped(self.ranked as u64);
        let simulated = done.len();
        done.retain(passes);
        sort_by_cost(&mut done, |trial| trial.total_us.unwrap_or(f64::MAX));
        done.truncate(WANTED);
        let unpin = Text::new(
            "Only auto fields are searched: the kernel, the chip and pinned fields stay as they are.",
            "只搜索自动字段：核函数、芯片和已固定的字段保持不变。",
        );
        let mut summary = match (done.len(), simulated) {
            (0, _) => Text::new("No tiling passes every check.", "没有能通过全部检查的 Tiling。")
                .then(&why)
                .then(&unpin),
            (_, 1) if !self.is_cut_short => {
                Text::new("No other tiling was found.", "没有找到其他 Tiling。").then(&unpin)
            }
            _ => text!(
                "{ranked} tilings were ranked and {simulated} simulated. These pass every check; times are estimates.",
                "共评估 {ranked} 种 Tiling，仿真了其中 {simulated} 种。以下均通过全部检查，耗时为估算值。"
            ),
        };
        if let Some((_, why)) = fault.filter(|_| !done.is_empty()) {
            summary = summary.then(&Text::new("The given tiling fails.", "原方案未通过检查。")).then(&why);
        }
        if self.is_cut_short {
            summary = summary.then(&Text::new(
                "The problem is too large to simulate more.",
                "问题规模太大，未仿真更多方案。",
            ));
        }
        let status = if done.is_empty() { status_without_candidates } else { Status::Pass };
        Found { baseline_us, ..Found::new(status, done, summary) }
    }
}

/// The tiling in one line, in groups that two spaces set apart.
fn brief(tiling: &[(Key, Value)]) -> String {
    const GROUPS: &[(&str, &str, &[Key])] = &[
        ("numBlocks=", "", &[Key::NumBlocks]),
        ("tileLength=", "", &[Key::TileLength]),
        ("bufferNum=", "", &[Key::BufferNum]),
        ("copy=", "", &[Key::Copy]),
        ("", "", &[Key::Template]),
        ("usedCoreNum=", "", &[Key::UsedCoreNum]),
        ("singleCore=", "×", &[Key::SingleCoreM, Key::SingleCoreN]),
        ("base=", "×", &[Key::BaseM, Key::BaseN, Key::BaseK]),
        ("stepK=", "/", &[Key::StepKa, Key::StepKb]),
        ("depth=", "/", &[Key::DepthA1, Key::DepthB1]),
        ("order=", "", &[Key::IterateOrder]),
    ];
    let mut line = String::new();
    for (name, between, keys) in GROUPS {
        for (position, (_, value)) in tiling.iter().filter(|(key, _)| keys.contains(key)).enumerate() {
            line += &if position == 0 { format!("  {name}{value}") } else { format!("{between}{value}") };
        }
    }
    line.trim_start().into()
}
