//! The procedure of a test: the scenario as given, each type, awkward values, shapes, and then shrinking.

use alloc::{string::String, vec, vec::Vec};

use ascend_report::search::{Found, Tested};
use ascend_report::{Code, Finding, Severity};
use ascend_spec::{Kernel, Scenario};

use super::allowance::{self, Allowance};
use super::edges::{Shapes, plain_case, ragged_case, value_cases};
use super::shrink::{self, Failure, shrink};
use super::space::{Case, Space};
use super::summary;
use super::survey::survey;
use crate::bench::lab::Lab;
use crate::bench::outcome::{Cause, Job, Outcome, Task, Verdict};

/// More causes than this are not shrunk or listed.
const MOST_CAUSES: usize = 8;
/// How many cases are run together when the test ends at its first failure.
const TOGETHER: usize = 8;

/// A run with no more elements than this has no reason to be slow.
const SMALL_ELEMENTS: u64 = 1 << 12;

/// How a test goes about it.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// How many shapes it tries.
    pub shapes: usize,
    /// It ends at the first failure, and does not shrink that.
    pub fails_fast: bool,
    /// The scenario comes with files.
    pub has_files: bool,
}

impl Options {
    pub const DEFAULT_SHAPES: usize = 100;
}

impl Default for Options {
    fn default() -> Self {
        Self { shapes: Self::DEFAULT_SHAPES, fails_fast: false, has_files: false }
    }
}

pub(super) async fn test(lab: Lab, mut base: Scenario, options: Options) -> Found {
    base.release_auto();
    lab.expect(2 * options.shapes);
    if let Err(refusal) = choose_kernel(&lab, &mut base).await {
        return Found::refusal(vec![refusal]);
    }
    let mut given = lab.run(Job { scenario: base.clone(), task: Task::RunAsGiven }).await;
    let is_a_start = match &given.verdict {
        Verdict::Failed(cause) => cause.code != Code::CompileError,
        verdict => !matches!(verdict, Verdict::Declined | Verdict::Unfinished),
    };
    if !is_a_start {
        return summary::refusal(given, &lab);
    }
    let mut tested = Tested::default();
    let mut failures = Vec::new();
    if options.has_files {
        // The files fit only this run, but they have told the types and the shapes.
        count(&mut tested, &given, String::new);
        failures.extend(given.cause().is_some().then(|| summary::trial(summary::AS_GIVEN.into(), &given)));
        for tensor in &given.interface.tensors {
            let value = ascend_source::settings::spell(tensor.dtype, &tensor.shape);
            base.pin_named(alloc::format!("tensor.{}", tensor.name), value);
        }
        given = lab
            .run(Job {
                scenario: base.clone(),
                task: Task::Run { most_work: u64::MAX, has_chosen_values: false },
            })
            .await;
    }
    let space = survey(&lab, base, &given).await;
    let has_reference = given.has_reference;
    let mut exploration = Exploration {
        lab: &lab,
        space: &space,
        options,
        tested,
        has_compared: false,
        judged_types: Vec::new(),
        found: Vec::new(),
        allowance: Allowance::new(options.shapes),
        is_spending: false,
    };
    exploration.note(Case { counts_every_element: false, ..space.given() }, given);
    exploration.explore().await;
    exploration.tested.is_verified =
        has_reference && (exploration.has_compared || !exploration.found.is_empty());

    let mut shrunk: Vec<Failure> = Vec::new();
    let found = core::mem::take(&mut exploration.found);
    let causes = found.len().min(if options.fails_fast { 1 } else { MOST_CAUSES });
    for (number, failure) in found.into_iter().take(causes).enumerate() {
        lab.expect((causes - number) * shrink::MOST_RUNS / 2);
        let failure = if options.fails_fast { failure } else { shrink(&lab, &space, failure).await };
        if shrunk.iter().all(|known| !is_alike(known, &failure)) {
            shrunk.push(failure);
        }
    }
    // Wrong values get the line of their cause only now, which can show two of them to be one.
    let mut explained = Vec::new();
    for Failure { case, outcome } in shrunk {
        let is_of_values = outcome.cause().is_some_and(|cause| cause.code == Code::WrongValues);
        let is_explained = is_of_values && space.base.kernel() == Kernel::Source;
        let outcome = if is_explained {
            lab.run(Job { task: Task::Explain, ..space.job(&case) }).await
        } else {
            outcome
        };
        if is_explained {
            let cause = (outcome.findings.first().map(Cause::of), case.has_chosen_values());
            if explained.contains(&cause) {
                continue;
            }
            explained.push(cause);
        }
        failures.push(summary::trial(space.label(&case), &outcome));
    }
    summary::found(
        &space,
        &exploration.judged_types,
        failures,
        Tested { tried: lab.runs(), ..exploration.tested },
    )
}

/// A `main` allocates its own tensors, so it is its kernel that is tested, with the arguments that `main` gives it.
async fn choose_kernel(lab: &Lab, base: &mut Scenario) -> Result<(), Finding> {
    if base.kernel() != Kernel::Source {
        return Ok(());
    }
    let prepared = lab.run(Job { scenario: base.clone(), task: Task::Prepare }).await;
    if prepared.interface.entry == "main" { prepared.choose_kernel(base) } else { Ok(()) }
}

/// Wrong values have no line of their own, so those that only awkward inputs give count apart from the others.
fn is_alike(a: &Failure, b: &Failure) -> bool {
    let is_of_values = a.outcome.cause().is_some_and(|cause| cause.code == Code::WrongValues);
    a.outcome.cause() == b.outcome.cause()
        && (!is_of_values || a.case.has_chosen_values() == b.case.has_chosen_values())
}

fn count(tested: &mut Tested, outcome: &Outcome, label: impl Fn() -> String) {
    match outcome.verdict {
        Verdict::Rounding => tested.rounding += 1,
        Verdict::Declined => tested.declined += 1,
        Verdict::Undefined => tested.undefined += 1,
        Verdict::Unfinished => tested.unfinished += 1,
        Verdict::Passed | Verdict::Failed(_) => {}
    }
    let warnings =
        outcome.findings.iter().filter(|it| it.severity == Severity::Warning && outcome.is_sound());
    warnings.for_each(|warning| warn(tested, outcome, warning, &label));
}

fn warn(tested: &mut Tested, outcome: &Outcome, warning: &Finding, label: impl Fn() -> String) {
    if tested.warned.iter().all(|known| known.findings[0].code != warning.code) {
        let mut warning = warning.clone();
        warning.severity = Severity::Warning;
        tested.warned.push(summary::trial(label(), &Outcome { findings: vec![warning], ..outcome.clone() }));
    }
}

struct Exploration<'a> {
    lab: &'a Lab,
    space: &'a Space,
    options: Options,
    tested: Tested,
    /// Some run has had values that are right.
    has_compared: bool,
    /// The combinations of types with which some run has come to a verdict.
    judged_types: Vec<usize>,
    /// The smallest failure of each cause, in the order in which the causes were found.
    found: Vec<Failure>,
    allowance: Allowance,
    /// The runs count against it by now.
    is_spending: bool,
}

impl Exploration<'_> {
    async fn explore(&mut self) {
        let space = self.space;
        let plain: Vec<Case> = (0..space.types.len()).map(|types| plain_case(space, types)).collect();
        let verdicts = self.try_all(&plain).await;
        // Where a type does not compile, or the chip or the model lacks it, no shape has more to tell.
        let is_worth_more = |verdict: &Verdict| match verdict {
            Verdict::Failed(cause) => !matches!(cause.code, Code::CompileError | Code::UnsupportedOnChip),
            verdict => !matches!(verdict, Verdict::Declined | Verdict::Unfinished),
        };
        let mut types: Vec<usize> = (0..verdicts.len()).filter(|it| is_worth_more(&verdicts[*it])).collect();
        if types.is_empty() {
            types.push(0);
        }
        let ragged: Vec<Case> = types.iter().filter_map(|types| ragged_case(space, *types)).collect();
        let ragged_verdicts = self.try_all(&ragged).await;
        let mut tried: Vec<(Case, Verdict)> =
            plain.into_iter().zip(verdicts).chain(ragged.into_iter().zip(ragged_verdicts)).collect();
        let starts = tried
            .iter()
            .filter(|(_, it)| matches!(it, Verdict::Passed | Verdict::Rounding | Verdict::Undefined));
        let of_values: Vec<Case> = starts.flat_map(|(case, _)| value_cases(space, case)).collect();
        self.lab.expect(of_values.len() + self.options.shapes + TOGETHER);
        let verdicts = self.try_all(&of_values).await;
        tried.extend(of_values.into_iter().zip(verdicts));
        tried.retain(|(_, verdict)| matches!(verdict, Verdict::Passed | Verdict::Rounding));
        let sound: Vec<Case> = tried.into_iter().map(|(case, _)| case).collect();
        let shapes = Shapes { space, types, sound: &sound }.cases(self.options.shapes);
        let (mut long, short): (Vec<Case>, Vec<Case>) = shapes.into_iter().partition(allowance::is_long);
        self.try_all(&short).await;
        // The slow ones take longer than their number says.
        self.lab.expect(2 * long.len());
        self.try_all(&allowance::take_extremes(&mut long)).await;
        self.is_spending = true;
        while let cases @ [_, ..] = &self.allowance.take_affordable(&mut long)[..] {
            self.try_all(cases).await;
        }
    }

    /// The verdicts of the cases, as far as the test goes on.
    async fn try_all(&mut self, cases: &[Case]) -> Vec<Verdict> {
        let mut verdicts = Vec::new();
        for cases in cases.chunks(if self.options.fails_fast { TOGETHER } else { usize::MAX }) {
            if self.options.fails_fast && !self.found.is_empty() {
                break;
            }
            let outcomes = self.lab.run_all(cases.iter().map(|case| self.space.job(case)).collect()).await;
            for (case, outcome) in cases.iter().zip(outcomes) {
                verdicts.push(self.note(case.clone(), outcome));
            }
        }
        verdicts
    }

    fn note(&mut self, case: Case, mut outcome: Outcome) -> Verdict {
        // A built-in kernel's tiler declines what the chip lacks, and shapes that its pins do not allow.
        let is_refusal = |code| matches!(code, Code::UnsupportedOnChip | Code::IllegalTiling);
        let is_given = case.types == 0 && case.extents == self.space.given().extents;
        if self.space.base.kernel() != Kernel::Source
            && !is_given
            && outcome.cause().is_some_and(|it| is_refusal(it.code))
        {
            outcome.verdict = Verdict::Declined;
        }
        count(&mut self.tested, &outcome, || self.space.label(&case));
        self.has_compared |= outcome.is_sound();
        if !matches!(outcome.verdict, Verdict::Declined | Verdict::Unfinished)
            && !self.judged_types.contains(&case.types)
        {
            self.judged_types.push(case.types);
        }
        if self.is_spending {
            self.allowance.spend(outcome.work);
        }
        if outcome.is_sound() {
            self.allowance.learn(&case, outcome.work);
        }
        if outcome.verdict == Verdict::Unfinished {
            let is_small = self.space.elements(&case.extents) <= SMALL_ELEMENTS;
            let why = outcome.findings.first().cloned().or_else(|| is_small.then(summary::does_not_end));
            why.iter().for_each(|why| warn(&mut self.tested, &outcome, why, || self.space.label(&case)));
        }
        let verdict = outcome.verdict.clone();
        if outcome.cause().is_some() {
            let failure = Failure { case, outcome };
            let size = |failure: &Failure| self.space.elements(&failure.case.extents);
            match self.found.iter_mut().find(|known| is_alike(known, &failure)) {
                Some(known) if size(&failure) < size(known) => *known = failure,
                Some(_) => {}
                None => self.found.push(failure),
            }
        }
        verdict
    }
}
