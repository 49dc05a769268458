//! Which of a tuner's runs are kept and why the others are not, and the same in words.

use alloc::{string::String, sync::Arc, vec::Vec};

use ascend_report::search::{Found, Tested, Trial};
use ascend_report::{Code, Finding, Severity, Status};
use ascend_spec::Scenario;
use ascend_spec::text::{Grouped, Text, plural, text};

use crate::bench::outcome::{Job, Outcome, Task, Verdict};
use crate::bench::yardstick::Yardstick;
use crate::ranking::sort_by_cost;

const MOST_LISTED: usize = 10;
/// Of those that are not kept, the first of each cause is listed.
const MOST_CAUSES: usize = 5;
/// A candidate is given up once it has taken the simulator this many times the first passing run's work, and this much.
const MOST_WORK_RATIO: u64 = 50;
const LEAST_WORK: u64 = 1_000_000_000;

/// The first run that has passed, which the others are held against.
struct Standard {
    label: String,
    is_given: bool,
    outputs: Option<Arc<Yardstick>>,
    warnings: Vec<Code>,
    work: u64,
    bytes: u64,
}

#[derive(Default)]
pub(super) struct Standings {
    /// The kernel, if it is run by itself although the scenario has a `main`.
    pub runs_without_main: Option<String>,
    /// The scenario as given is one of the combinations, which is then not run again.
    pub is_given_a_candidate: bool,
    standard: Option<Standard>,
    baseline_us: Option<f64>,
    /// Why the scenario as given does not pass.
    given_fault: Option<Finding>,
    /// The fastest that are kept.
    best: Vec<Trial>,
    causes: Vec<Trial>,
    /// The runs other than the given one, and how many of them are not kept.
    candidates: u64,
    dropped: u64,
    has_unverified: bool,
    has_sampled: bool,
}

fn warnings(outcome: &Outcome) -> impl Iterator<Item = &Finding> {
    outcome.findings.iter().filter(|it| it.severity == Severity::Warning)
}

fn given_up() -> Finding {
    let message = Text::new(
        "It was given up, as it takes far more steps than the others.",
        "它的执行步数远多于其他方案，已放弃。",
    );
    Finding::new(Code::OverBudget, message, Text::default())
}

impl Standings {
    pub fn job(&self, scenario: Scenario) -> Job {
        let task = match &self.standard {
            Some(standard) => Task::Compete {
                most_work: standard.work.saturating_mul(MOST_WORK_RATIO).max(LEAST_WORK),
                against: standard.outputs.clone(),
            },
            None => Task::SetStandard,
        };
        Job { scenario, task }
    }

    /// About what a run holds, once one has passed.
    pub fn bytes(&self) -> Option<u64> {
        self.standard.as_ref().map(|standard| standard.bytes)
    }

    pub fn candidates(&self) -> u64 {
        self.candidates
    }

    pub fn has_dropped_all_for(&self, code: Code) -> bool {
        self.dropped == self.candidates && matches!(&self.causes[..], [only] if only.findings[0].code == code)
    }

    /// Why a run is not kept. A warning that the standard has too is none of the candidate's doing.
    fn objection(&self, outcome: &Outcome) -> Option<Finding> {
        let is_right =
            !matches!(outcome.verdict, Verdict::Failed(_) | Verdict::Declined | Verdict::Unfinished);
        if outcome.status != Status::Pass || !is_right || outcome.total_us.is_none() {
            return Some(outcome.findings.first().cloned().unwrap_or_else(given_up));
        }
        let known = &self.standard.as_ref()?.warnings;
        warnings(outcome).find(|warning| !known.contains(&warning.code)).cloned()
    }

    /// With the scenario as it was given.
    pub fn begin(&mut self, label: String, outcome: Outcome) {
        self.given_fault = self.objection(&outcome);
        if self.given_fault.is_none() {
            self.baseline_us = outcome.total_us;
            self.keep(label, outcome);
        }
    }

    pub fn enter(&mut self, label: String, outcome: Outcome) {
        self.candidates += 1;
        let Some(objection) = self.objection(&outcome) else { return self.keep(label, outcome) };
        self.dropped += 1;
        let is_new = self.causes.iter().all(|known| known.findings[0].code != objection.code);
        if is_new && self.causes.len() < MOST_CAUSES {
            self.causes.push(Trial {
                label,
                scenario: outcome.scenario,
                status: if outcome.status == Status::Pass { Status::Fail } else { outcome.status },
                total_us: None,
                cause: Some((objection.code, objection.message.clone())),
                findings: [objection].into(),
            });
        }
    }

    fn keep(&mut self, label: String, outcome: Outcome) {
        self.has_unverified |= !outcome.has_reference;
        self.has_sampled |= outcome.is_sampled;
        let is_given = self.candidates == 0;
        self.standard.get_or_insert_with(|| Standard {
            label: label.clone(),
            is_given,
            outputs: outcome.outputs.clone(),
            warnings: warnings(&outcome).map(|warning| warning.code).collect(),
            work: outcome.work,
            bytes: outcome.bytes,
        });
        self.best.push(Trial {
            label,
            scenario: outcome.scenario,
            status: Status::Pass,
            total_us: outcome.total_us,
            cause: None,
            findings: Vec::new(),
        });
        sort_by_cost(&mut self.best, |trial| trial.total_us.unwrap_or(f64::MAX));
        self.best.truncate(MOST_LISTED);
    }

    /// Its trials are those that are kept, and then a few that are not.
    pub fn found(self, tried: u32) -> Found {
        let has_verdict = self.causes.iter().any(|trial| trial.status == Status::Fail);
        let first_cause = self.causes.first().map(|trial| &trial.findings[0]).or(self.given_fault.as_ref());
        let is_refused = |cause: &&Finding| {
            // A key that the source lacks is refused in every candidate.
            let is_of_keys = cause.code == Code::InvalidScenario && self.dropped == self.candidates;
            cause.code.status() != Status::Fail && !has_verdict && (self.best.is_empty() || is_of_keys)
        };
        if let Some(cause) = first_cause.filter(is_refused) {
            return Found::refusal([cause.clone()].into());
        }
        let summary = [self.basis(), self.without_main(), self.as_given()]
            .iter()
            .fold(self.headline(), |all, next| all.then(next));
        let status = if self.best.is_empty() { Status::Fail } else { Status::Pass };
        let is_verified = !self.best.is_empty() && !self.has_unverified;
        let trials = self.best.into_iter().chain(self.causes).collect();
        Found {
            baseline_us: self.baseline_us,
            tested: Tested { tried, is_verified, ..Tested::default() },
            ..Found::new(status, trials, summary)
        }
    }

    fn headline(&self) -> Text {
        let given = u64::from(self.is_given_a_candidate);
        let all = Grouped(self.candidates + given);
        let kept =
            Grouped(self.candidates - self.dropped + if self.given_fault.is_none() { given } else { 0 });
        let s = plural(all.0);
        let counts = text!("Kept {kept} of {all} combination{s}.", "{all} 种组合{s}中保留了 {kept} 种。"; s);
        if kept.0 > 0 || self.best.is_empty() {
            return counts;
        }
        counts.then(&Text::new("Only the scenario as given is listed.", "下面只列出原方案。"))
    }

    /// What those that are kept were held against.
    fn basis(&self) -> Text {
        let Some(Standard { label, is_given, outputs, .. }) = &self.standard else { return Text::default() };
        match outputs {
            _ if !self.has_unverified => Text::new(
                "Those listed are verified; times are estimates.",
                "所列方案均已通过数值验证，耗时为估算值。",
            ),
            _ if self.has_sampled => Text::new(
                "Not verified: only a few blocks of each were run, so those listed may have faults or compute something else.",
                "未验证：每个方案只运行了少数几个 Block，所列方案可能存在错误，计算结果也可能不同。",
            ),
            Some(_) if *is_given => Text::new(
                "Not verified: those listed only match the output of the scenario as given. expect.NAME would verify them.",
                "未验证：所列方案只是与原方案的输出一致。给出 expect.NAME 即可验证。",
            ),
            Some(_) => text!(
                "Not verified: those listed only match the output of the first that passed the checks, {label}. expect.NAME would verify them.",
                "未验证：所列方案只是与第一个通过检查的方案（{label}）输出一致。给出 expect.NAME 即可验证。"
            ),
            None => Text::new(
                "Not verified: there are no finite values to compare, so those listed only pass the checks, and may compute something else.",
                "未验证：没有可供比较的有限数值，所列方案只是通过了各项检查，计算结果可能不同。",
            ),
        }
    }

    fn without_main(&self) -> Text {
        let Some(kernel) = &self.runs_without_main else { return Text::default() };
        text!(
            "{kernel} was run without main, on inputs of its own.",
            "{kernel} 是脱离 main 单独运行的，未使用 main 的输入。"
        )
    }

    fn as_given(&self) -> Text {
        let Some(fault) = &self.given_fault else { return Text::default() };
        Text::new("The scenario as given does not pass.", "原方案未通过。").then(&fault.message)
    }
}
