//! Finds a change of scenario that cures a finding and lets the run pass, by running the candidates.
//!
//! The trials run without values: the checks do not depend on them.

use alloc::{string::String, vec, vec::Vec};

use ascend_reference::Data;
use ascend_report::{Code, Finding, Report, Severity};
use ascend_spec::text::{Text, text};
use ascend_spec::{Group, Key, Scenario, Value};

use crate::edits::{Edits, set};
use crate::run::Run;

/// A trial may take this many times the instructions of the run itself, plus a million.
const TRIAL_ALLOWANCE: u64 = 4;
/// For each finding, how many changes that cure only a part are followed up with further ones.
const MOST_FOLLOW_UPS: u32 = 4;
/// A custom size is a fact about the user's chip, so giving it up weighs more than changing the whole tiling.
const CHIP_SIZE_WEIGHT: usize = 100;

/// A change in one or more steps.
struct Candidate {
    steps: Vec<Edits>,
    /// The root cause that its last step sets out to cure, if the run fails.
    aim: Option<RootCause>,
}

#[derive(Clone, Copy)]
struct RootCause {
    code: Code,
    count: u64,
}

struct Trial {
    scenario: Scenario,
    /// `None` if it is too large to try.
    outcome: Option<TrialResult>,
}

struct TrialResult {
    spelled_out: String,
    findings: Vec<Finding>,
    /// What may cure its root cause.
    follow_ups: Vec<Vec<Edits>>,
}

pub struct FixSearch {
    /// The scenario as the user set it.
    base: Scenario,
    /// For each finding, what is still to be tried.
    candidates: Vec<Vec<Candidate>>,
    /// The finding whose fix is being looked for, and how many follow-ups it has had.
    current: usize,
    follow_ups: u32,
    most_instructions: u64,
    trials: Vec<Trial>,
    running: Option<(Run, Data)>,
}

impl Candidate {
    fn weight(&self) -> usize {
        let of_key = |key: Key| if key.field().group == Group::CustomChip { CHIP_SIZE_WEIGHT } else { 1 };
        self.steps.iter().flatten().map(|(key, _)| of_key(*key)).sum()
    }
}

impl RootCause {
    fn of(findings: &[Finding]) -> Option<Self> {
        let root = findings.first().filter(|root| root.severity == Severity::Error)?;
        Some(Self { code: root.code, count: root.count })
    }

    /// Whether a run with this root cause gets further than one with `earlier`, or breaks fewer rules.
    fn is_past(self, earlier: Self) -> bool {
        let breaks_fewer = self.code.stops_the_run() && self.count < earlier.count;
        self.code > earlier.code || self.code == earlier.code && breaks_fewer
    }
}

fn as_the_user_set_it(run: &Run) -> Scenario {
    let mut scenario = run.scenario.spelled_out(&[]);
    scenario.release_auto();
    scenario
}

/// The changes that may cure a finding of `run`, each as its steps.
fn cures(run: &Run, finding: &Finding) -> Vec<Vec<Edits>> {
    let mut single = match finding.code {
        // These are about what the run was given. A trial has neither values nor files, so it would lack them uncured.
        Code::RandomInputs | Code::UnusedFile | Code::NotFinite | Code::ReadAs | Code::EmptyTensor => {
            return Vec::new();
        }
        Code::WrongValues | Code::ValuesSkipped | Code::DeviceMismatch | Code::FromFiles => {
            return Vec::new();
        }
        Code::AllocationPadding if finding.severity == Severity::Note => return Vec::new(),
        Code::FirstGenerationChip => return vec![vec![set(Key::Chip, Value::Word("Ascend910B1"))]],
        Code::OverBudget => vec![set(Key::Values, Value::Word("off"))],
        _ => Vec::new(),
    };
    let scenario = as_the_user_set_it(run);
    let unset_all = |wanted: fn(Key) -> bool| -> Edits {
        scenario.keys().filter(|key| wanted(*key) && scenario.is_set(*key)).map(|key| (key, None)).collect()
    };
    let all_auto = unset_all(|key| key.field().is_tiling());
    let safe = [run.workload.safe_scheme(), all_auto.clone()].concat();
    let safest = [safe.clone(), unset_all(|key| matches!(key, Key::OffsetStep))].concat();
    single.splice(..0, run.workload.remedies(finding.code));
    single.extend(all_auto.iter().map(|edit| vec![edit.clone()]));
    single.extend([all_auto, safe, safest.clone()]);

    let mut cures: Vec<_> = single.into_iter().map(|edits| vec![edits]).collect();
    if finding.severity == Severity::Error {
        let custom = unset_all(|key| key.field().group == Group::CustomChip);
        for sizes in custom.iter().map(|edit| vec![edit.clone()]).chain([custom.clone()]) {
            cures.extend([vec![sizes.clone()], vec![sizes, safest.clone()]]);
        }
    }
    cures
}

impl FixSearch {
    pub fn new(run: &Run, findings: &[Finding]) -> Self {
        let aim = RootCause::of(findings);
        let candidates =
            |finding| cures(run, finding).into_iter().map(|steps| Candidate { steps, aim }).collect();
        // A long run that passes should not be kept waiting for the cure of a note.
        let own = if run.has_launched && aim.is_some() { run.workload.instructions() } else { 0 };
        Self {
            base: as_the_user_set_it(run),
            candidates: findings.iter().map(candidates).collect(),
            current: 0,
            follow_ups: 0,
            most_instructions: TRIAL_ALLOWANCE * own + 1_000_000,
            trials: Vec::new(),
            running: None,
        }
    }

    /// Works for about `budget` units. Returns true once it has put its fixes into `report`.
    pub fn advance(&mut self, report: &mut Report, budget: u64) -> bool {
        if let Some((run, data)) = &mut self.running {
            run.advance(data, budget);
            if let Some((run, _)) = self.running.take_if(|(run, _)| run.is_finished()) {
                let Report { scenario: spelled_out, findings, .. } = run.report();
                let follow_ups = findings.first().map(|root| cures(&run, root)).unwrap_or_default();
                let outcome = Some(TrialResult { spelled_out, findings, follow_ups });
                self.trials.push(Trial { scenario: run.scenario, outcome });
            }
            return false;
        }
        while let Some(candidates) = self.candidates.get_mut(self.current) {
            let Some(lightest) = (0..candidates.len()).min_by_key(|at| candidates[*at].weight()) else {
                self.current += 1;
                self.follow_ups = 0;
                continue;
            };
            let mut scenario = self.base.clone();
            let edits = candidates[lightest].steps.iter().flatten();
            edits.for_each(|(key, value)| scenario.edit(*key, value.clone()));
            match self.trials.iter().position(|trial| trial.scenario == scenario) {
                _ if scenario == self.base => _ = candidates.remove(lightest),
                Some(trial) => {
                    let candidate = candidates.remove(lightest);
                    self.judge(&candidate, trial, &mut report.findings);
                }
                None => {
                    self.begin(scenario);
                    return false;
                }
            }
        }
        true
    }

    /// The fix is the lightest candidate that removes the finding and leaves no error. Until there is one, the lightest
    /// that removes it stands in, and its label names what remains.
    fn judge(&mut self, candidate: &Candidate, trial: usize, findings: &mut [Finding]) {
        let Some(outcome) = &self.trials[trial].outcome else { return };
        let root = RootCause::of(&outcome.findings);
        let has_got_further = root.zip(candidate.aim).is_some_and(|(root, aim)| root.is_past(aim));
        if has_got_further && self.follow_ups < MOST_FOLLOW_UPS {
            self.follow_ups += 1;
            let follow =
                |steps: &Vec<Edits>| Candidate { steps: [&candidate.steps[..], steps].concat(), aim: root };
            self.candidates[self.current].extend(outcome.follow_ups.iter().map(follow));
        }

        let finding = &findings[self.current];
        // A run that stops early has not shown that the finding is gone.
        let is_gone = outcome.findings.iter().all(|found| found.code != finding.code)
            && !root.is_some_and(|root| root.code.stops_the_run());
        let is_known = |found: &Finding| findings.iter().any(|known| known.code == found.code);
        let brings_no_error =
            outcome.findings.iter().filter(|it| it.severity == Severity::Error).all(is_known);
        let stands_in = finding.fix.is_none() && (finding.severity == Severity::Error || brings_no_error);
        if !is_gone || root.is_some() && !stands_in {
            return;
        }
        // No tiling changes a bit of a right result, and none changes what a real device wrote.
        let is_incurable = |code: &Code| matches!(code, Code::WrongValues | Code::DeviceMismatch);
        let remaining = root.map(|root| root.code).or(findings.iter().map(|it| it.code).find(is_incurable));
        let finding = &mut findings[self.current];
        finding.fix = Some(outcome.spelled_out.clone());
        finding.fix_label = Some(label(&candidate.steps, remaining));
        if root.is_none() {
            self.candidates[self.current].clear();
        }
    }

    fn begin(&mut self, scenario: Scenario) {
        match Run::new(scenario.clone()) {
            Ok(mut run) if run.is_finished() || run.workload.instructions() <= self.most_instructions => {
                run.has_values = false;
                let data = Data::new(run.problem.clone());
                self.running = Some((run, data));
            }
            _ => self.trials.push(Trial { scenario, outcome: None }),
        }
    }
}

fn label(steps: &[Edits], remaining: Option<Code>) -> Text {
    let labels = steps.iter().filter(|edits| !edits.is_empty()).map(step_label);
    let change = labels.reduce(|all, next| all.then_clause(&next)).unwrap_or_default();
    match remaining.map(Code::name) {
        Some(code) => text!("{change} (still fails: {code})", "{change}（仍未通过：{code}）"; change),
        None => change,
    }
}

fn step_label(edits: &Edits) -> Text {
    let one = |(key, value): &(Key, Option<Value>)| {
        let name = key.name();
        match (key, value) {
            (Key::Copy, Some(Value::Word("pad"))) => Text::new("Use DataCopyPad", "改用 DataCopyPad"),
            (Key::Chip | Key::Dtype, Some(value)) => text!("Use {value}", "改用 {value}"),
            (Key::Scheme | Key::Kernel | Key::Template | Key::Values | Key::OffsetStep, Some(value)) => {
                text!("Use {name}={value}", "改用 {name}={value}")
            }
            (_, Some(value)) => text!("Set {name} to {value}", "把 {name} 设为 {value}"),
            (Key::TileNum, None) => Text::new("Drop tileNum", "去掉 tileNum"),
            (_, None) if !key.field().is_tiling() => text!("Reset {name}", "把 {name} 恢复为默认值"),
            (_, None) => text!("Make {name} auto", "把 {name} 改回自动"),
        }
    };
    match &edits[..] {
        [only] => one(only),
        [first @ (_, Some(_)), (_, None), ..] => {
            let first = one(first);
            text!("{first}, all auto", "{first}，其余全部自动"; first)
        }
        [first @ (_, Some(_)), (key, Some(value))] => {
            let first = one(first);
            let name = key.name();
            text!("{first}, {name} to {value}", "{first}，{name} 设为 {value}"; first)
        }
        [(key, _), ..] if key.field().group == Group::CustomChip => {
            Text::new("Use the chip's own sizes", "改用芯片自身的规格")
        }
        _ => Text::new("Make the tiling auto", "Tiling 全部改回自动"),
    }
}
