//! Finds a change of scenario that cures a finding, by running it.
//!
//! The trials run without values: the checks do not depend on them.

use alloc::{string::String, string::ToString, vec, vec::Vec};

use crate::data::Data;
use crate::run::Run;
use crate::text::{Text, text};
use crate::{Code, Finding, Key, Report, Scenario, Severity, Value};

/// A trial may take this many times the instructions of the run itself, plus a million.
const TRIAL_ALLOWANCE: u64 = 4;

/// Keys to give a value, or to make auto.
pub(crate) type Edits = Vec<(Key, Option<Value>)>;

pub(crate) fn set(key: Key, value: impl Into<Value>) -> Edits {
    vec![(key, Some(value.into()))]
}

struct Trial {
    scenario: Scenario,
    /// The spelled-out scenario, and its findings. `None` if it is too large to try.
    result: Option<(String, Vec<(Code, Severity)>)>,
}

pub(crate) struct FixSearch {
    /// The scenario as the user set it.
    base: Scenario,
    /// For each finding, the edits to try, the smallest first.
    candidates: Vec<Vec<Edits>>,
    most_instructions: u64,
    trials: Vec<Trial>,
    running: Option<(Run, Data)>,
}

impl FixSearch {
    pub fn new(run: &Run, findings: &[Finding]) -> Self {
        let mut base = run.scenario.spelled_out(&[]);
        base.release_auto();
        let pinned: Vec<Key> =
            base.keys().filter(|key| key.field().is_tiling() && base.is_set(*key)).collect();
        let all_auto: Edits = pinned.iter().map(|key| (*key, None)).collect();
        let candidates = findings.iter().map(|finding| match finding.code {
            Code::WrongValues | Code::ValuesSkipped | Code::DeviceMismatch | Code::FromFiles => Vec::new(),
            Code::AllocationPadding if finding.severity == Severity::Note => Vec::new(),
            Code::FirstGenerationChip => vec![set(Key::Chip, Value::Word("Ascend910B1"))],
            code => {
                let mut candidates = run.workload.remedies(code);
                candidates.extend((code == Code::OverBudget).then(|| set(Key::Values, Value::Word("off"))));
                candidates.extend(pinned.iter().map(|key| vec![(*key, None)]));
                let safe = [run.workload.safe_scheme(), all_auto.clone()].concat();
                let safest = [safe.clone(), vec![(Key::OffsetStep, None)]].concat();
                candidates.extend([all_auto.clone(), safe]);
                candidates.extend(base.is_set(Key::OffsetStep).then_some(safest));
                candidates
            }
        });
        // A long run that passes should not be kept waiting for the cure of a note.
        let has_failed = findings.iter().any(|finding| finding.severity == Severity::Error);
        let own = if run.has_launched && has_failed { run.workload.instructions() } else { 0 };
        Self {
            candidates: candidates.collect(),
            most_instructions: TRIAL_ALLOWANCE * own + 1_000_000,
            base,
            trials: Vec::new(),
            running: None,
        }
    }

    /// Works for about `budget` units. Returns true once it has put its fixes into `report`.
    pub fn advance(&mut self, report: &mut Report, budget: u64) -> bool {
        if let Some((run, data)) = &mut self.running {
            run.advance(data, budget);
            if let Some((run, _)) = self.running.take_if(|(run, _)| run.is_finished()) {
                let Report { scenario, findings, .. } = run.report();
                let findings = findings.iter().map(|finding| (finding.code, finding.severity)).collect();
                self.trials.push(Trial { scenario: run.scenario, result: Some((scenario, findings)) });
            }
            return false;
        }
        for number in 0..report.findings.len() {
            match self.choose(number, &report.findings) {
                Ok(fix) => (report.findings[number].fix, report.findings[number].fix_label) = fix.unzip(),
                Err(untried) => {
                    self.begin(untried);
                    return false;
                }
            }
        }
        true
    }

    /// The first edit that removes finding `number` and brings no new error, or failing that the first that removes
    /// it. The error is a scenario that has to be tried first.
    fn choose(&self, number: usize, findings: &[Finding]) -> Result<Option<(String, Text)>, Scenario> {
        let mut partial = None;
        for edits in &self.candidates[number] {
            let mut scenario = self.base.clone();
            edits.iter().for_each(|(key, value)| scenario.edit(*key, value.clone()));
            if scenario == self.base {
                continue;
            }
            let Some(trial) = self.trials.iter().find(|trial| trial.scenario == scenario) else {
                return Err(scenario);
            };
            let Some((fix, found)) = &trial.result else { continue };
            let errors =
                || found.iter().filter(|(_, severity)| *severity == Severity::Error).map(|(code, _)| *code);
            // A run that stops early has not shown that the finding is gone.
            if found.iter().any(|(code, _)| *code == findings[number].code)
                || errors().any(Code::stops_the_run)
            {
                continue;
            }
            let fix = Some((fix.to_string(), label(edits)));
            if errors().all(|code| findings.iter().any(|known| known.code == code)) {
                return Ok(fix);
            }
            partial = partial.or(fix.filter(|_| findings[number].severity == Severity::Error));
        }
        Ok(partial)
    }

    fn begin(&mut self, scenario: Scenario) {
        match Run::new(scenario.clone()) {
            Ok(mut run) if run.is_finished() || run.workload.instructions() <= self.most_instructions => {
                run.has_values = false;
                let data = Data::new(run.problem.clone());
                self.running = Some((run, data));
            }
            _ => self.trials.push(Trial { scenario, result: None }),
        }
    }
}

fn label(edits: &Edits) -> Text {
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
            let (first, name) = (one(first), key.name());
            text!("{first}, {name} to {value}", "{first}，{name} 设为 {value}"; first)
        }
        _ => Text::new("Make the tiling auto", "Tiling 全部改回自动"),
    }
}
