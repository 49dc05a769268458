//! Does one job, in slices of a fixed size, so that it ends alike whatever the caller's budget.

use alloc::{boxed::Box, format, string::String, string::ToString, sync::Arc, vec, vec::Vec};

use ascend_engine::files::Files;
use ascend_engine::run::Run;
use ascend_lang::Interface;
use ascend_reference::formula::{Formula, Names};
use ascend_reference::{Data, Operation};
use ascend_report::basis::{OutputBasis, Reference};
use ascend_report::{Code, Report, Status};
use ascend_source::{Cache, Host, ObservedOutput, SourceRun};
use ascend_spec::Kernel;

use super::judge::{Evidence, Judgement, Oracle};
use super::outcome::{Cause, Job, Outcome, Task, Verdict};
use super::yardstick::Yardstick;

const SLICE: u64 = 50_000;
/// About this many slices of any run go to changing from one stage to the next.
const IDLE_SLICES: u64 = 12;

/// Does a procedure's jobs, and keeps what is compiled from one to the next.
#[derive(Default)]
pub struct Bench {
    cache: Cache,
    oracle: Option<Box<dyn Oracle>>,
}

enum Subject {
    BuiltIn(Box<(Run, Data)>),
    Source(Box<SourceRun>),
    Refused(Box<Report>),
}

pub(super) struct Attempt {
    subject: Subject,
    task: Task,
    slices: u64,
}

impl Bench {
    /// One that holds outputs against `oracle`.
    pub fn with_oracle(oracle: Box<dyn Oracle>) -> Self {
        Self { oracle: Some(oracle), ..Self::default() }
    }

    /// `files` are the user's, for a job that [needs them](Job::needs_files).
    pub fn run(&mut self, job: &Job, files: &Files) -> Outcome {
        let mut attempt = self.begin(job, files);
        loop {
            if let Some(outcome) = self.advance(&mut attempt, u64::MAX) {
                return outcome;
            }
        }
    }

    pub(super) fn begin(&mut self, job: &Job, files: &Files) -> Attempt {
        let files = if job.needs_files() { files } else { &Files::default() };
        let scenario = job.scenario.clone();
        let subject = if scenario.kernel() == Kernel::Source {
            // A tuner's runs share their inputs and their reference.
            if !job.task.is_tuning() {
                self.cache.forget_tensors();
            }
            Subject::Source(Box::new(SourceRun::new(scenario, files, &Host::default(), &mut self.cache)))
        } else {
            match Run::new(scenario).and_then(|run| run.with_files(files)) {
                Ok(run) => {
                    let data = Data::with_supplied(run.problem.clone(), run.supplied());
                    Subject::BuiltIn(Box::new((run, data)))
                }
                Err(finding) => Subject::Refused(Box::new(Report::new(&job.scenario, vec![finding]))),
            }
        };
        Attempt { subject, task: job.task.clone(), slices: 0 }
    }

    /// Works for about `budget` units, and gives the outcome once there is one.
    pub(super) fn advance(&mut self, attempt: &mut Attempt, budget: u64) -> Option<Outcome> {
        let most_work = match attempt.task {
            Task::Prepare => 0,
            Task::RunAsGiven | Task::Explain | Task::SetStandard => u64::MAX,
            Task::Run { most_work, .. } | Task::Compete { most_work, .. } => most_work,
        };
        for _ in 0..=budget / SLICE {
            if attempt.is_finished() || attempt.slices >= most_work / SLICE {
                return Some(self.conclude(attempt));
            }
            attempt.slices += 1;
            match &mut attempt.subject {
                Subject::BuiltIn(built_in) => _ = built_in.0.advance(&mut built_in.1, SLICE),
                Subject::Source(run) => _ = run.advance(&mut self.cache, SLICE),
                Subject::Refused(_) => {}
            }
        }
        None
    }

    fn conclude(&self, attempt: &Attempt) -> Outcome {
        let mut outcome = Outcome {
            verdict: Verdict::Unfinished,
            status: Status::OverBudget,
            total_us: None,
            scenario: String::new(),
            findings: Vec::new(),
            interface: Interface::default(),
            ranges: Vec::new(),
            work: attempt.slices.saturating_sub(IDLE_SLICES) * SLICE,
            has_reference: false,
            is_sampled: false,
            outputs: None,
            bytes: 0,
            knobs: Vec::new(),
        };
        if let Subject::Source(run) = &attempt.subject {
            outcome.interface = run.interface().clone();
            outcome.ranges =
                run.interface().tensors.iter().map(|it| run.range_of(&it.name, it.dtype).into()).collect();
        }
        if !attempt.is_finished() {
            outcome.scenario = match &attempt.subject {
                Subject::Source(run) if attempt.task != Task::Prepare => run.spelled_out().to_string(),
                Subject::BuiltIn(built_in) => built_in.0.planned().to_string(),
                _ => String::new(),
            };
            return outcome;
        }
        let explained = match &attempt.subject {
            Subject::Source(run) if attempt.task == Task::Explain => Some(run),
            _ => None,
        };
        while explained.is_some_and(|run| !run.explain(u64::MAX)) {}
        let (report, evidence) = match &attempt.subject {
            Subject::BuiltIn(built_in) => {
                (built_in.0.report(), evidence_of_built_in(&built_in.0, &built_in.1))
            }
            Subject::Source(run) => (run.report(), evidence_of_source(run)),
            Subject::Refused(report) => ((**report).clone(), Evidence::default()),
        };
        let has_chosen_values = matches!(attempt.task, Task::Run { has_chosen_values: true, .. });
        let fault = report
            .findings
            .first()
            .filter(|root| report.status == Status::Fail && root.code != Code::WrongValues);
        let is_worth_judging =
            matches!(report.status, Status::Pass | Status::Fail) && (fault.is_none() || has_chosen_values);
        let would_verify = self.oracle.is_some() || evidence.outputs.iter().all(|it| it.formula.is_some());
        let mut judgement =
            if is_worth_judging { evidence.judge(self.oracle.as_deref()) } else { Judgement::default() };
        outcome.verdict = verdict(&report, &judgement);
        outcome.is_sampled = !report.basis.sampled_blocks.is_empty();
        if outcome.is_sampled && outcome.is_sound() && matches!(attempt.task, Task::Run { .. }) {
            outcome.verdict = Verdict::Unfinished;
        }
        if let Some((run, difference)) = explained.zip(judgement.first_difference.as_ref()) {
            judgement.findings.iter_mut().take(1).for_each(|finding| difference.explain(run, finding));
        }
        let basis = &report.basis;
        let has_own = |output: &OutputBasis| {
            output.reference != Reference::None || judgement.asked.contains(&output.name)
        };
        // Of a run that fails a check, only what it would have been held against is known.
        let has_reference = if fault.is_some() {
            would_verify
        } else {
            !basis.outputs.is_empty() && basis.outputs.iter().all(has_own)
        };
        outcome.has_reference =
            has_reference && !basis.tolerates_all && (basis.has_values || fault.is_some());
        outcome.findings = judgement
            .findings
            .into_iter()
            .filter(|_| fault.is_none())
            .chain(report.findings.clone())
            .collect();
        outcome.findings.retain(|finding| finding.code != Code::NotVerified || !outcome.has_reference);
        outcome.status = report.status;
        outcome.total_us = report.timing.as_ref().map(|timing| timing.total_us);
        if attempt.task.is_tuning() {
            // Values that match only by being NaN, or below `atol`, verify no candidate.
            outcome.has_reference &= !judgement.asked.is_empty() || basis.doubt().is_none();
            attempt.compare(&report, &mut outcome);
        }
        outcome.scenario = report.scenario;
        outcome
    }
}

impl Attempt {
    /// Keeps a tuner's first outputs, or holds a later run against them.
    fn compare(&self, report: &Report, outcome: &mut Outcome) {
        /// An output, its reference and two inputs, of four bytes each.
        const BYTES_PER_ELEMENT: u64 = 16;
        outcome.bytes = report.values.total.saturating_mul(BYTES_PER_ELEMENT);
        let Subject::Source(run) = &self.subject else { return };
        match &self.task {
            Task::SetStandard => {
                outcome.outputs = Yardstick::of(&run.observed_outputs()).map(Arc::new);
                outcome.bytes += run.observed_inputs().1.iter().map(|bytes| bytes.len() as u64).sum::<u64>();
                outcome.knobs = run.knobs();
            }
            Task::Compete { against: Some(yardstick), .. } if report.status == Status::Pass => {
                if let Some(difference) = yardstick.difference(&run.observed_outputs()) {
                    outcome.verdict = Verdict::Failed(Cause::of(&difference));
                    outcome.findings.insert(0, difference);
                }
            }
            _ => {}
        }
    }

    fn is_finished(&self) -> bool {
        match &self.subject {
            Subject::BuiltIn(built_in) => built_in.0.is_finished(),
            Subject::Source(run) => run.is_finished(),
            Subject::Refused(_) => true,
        }
    }
}

fn verdict(report: &Report, judgement: &Judgement) -> Verdict {
    let root = report.findings.first().filter(|_| report.status != Status::Pass);
    match root {
        // With the given types it compiles, so it is one of the others that the operator declares which does not.
        Some(root) if root.code == Code::CompileError => Verdict::Failed(Cause::of(root)),
        Some(root) if root.code == Code::TilingFailed || report.status == Status::Invalid => {
            Verdict::Declined
        }
        Some(_) if report.status != Status::Fail => Verdict::Unfinished,
        _ if judgement.is_refused => Verdict::Declined,
        _ if judgement.is_undefined => Verdict::Undefined,
        Some(root) if root.code != Code::WrongValues => Verdict::Failed(Cause::of(root)),
        _ if judgement.is_wrong => {
            let cause = judgement.findings.first().or(root).map(Cause::of);
            cause.map_or(Verdict::Passed, |cause| {
                Verdict::Failed(Cause { is_not_finite: judgement.is_not_finite, ..cause })
            })
        }
        Some(_) => Verdict::Rounding,
        None => Verdict::Passed,
    }
}

fn evidence_of_source(run: &SourceRun) -> Evidence<'_> {
    let (inputs, bytes) = run.observed_inputs();
    let arguments = run.interface().arguments.iter().map(|it| (it.name.clone(), it.value.clone()));
    Evidence { inputs, bytes, outputs: run.observed_outputs(), arguments: arguments.collect() }
}

fn evidence_of_built_in<'a>(run: &'a Run, data: &'a Data) -> Evidence<'a> {
    if !run.has_values || run.outcome.is_none() {
        return Evidence::default();
    }
    let formula = match run.problem.operation {
        Operation::Matmul(shape) => {
            let transposed = |is_transposed| if is_transposed { ".T" } else { "" };
            let bias = if shape.is_bias { " + bias" } else { "" };
            format!("a{} @ b{}{bias}", transposed(shape.trans_a), transposed(shape.trans_b))
        }
        _ => "x + y".to_string(),
    };
    let inputs = run.problem.inputs();
    let spec = run.problem.output();
    let formula = Formula::new(&formula, Names { tensors: &inputs, scalars: &[] }, &spec).ok();
    let has_golden = run.supplied().last().is_some_and(Option::is_some);
    let output = ObservedOutput {
        spec,
        run: Some(run),
        reference: Some(data.reference()),
        formula: formula.filter(|_| !has_golden),
    };
    Evidence { inputs, bytes: data.inputs.clone(), outputs: vec![output], arguments: Vec::new() }
}
