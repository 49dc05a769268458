//! Lets the pipes overlap: tries second buffers, and narrower waits in place of `PipeBarrier<PIPE_ALL>`.
//!
//! Each hides what the other would gain, and so do two barriers in one loop. So the search first makes every change
//! that passes the checks, and then takes back those that gain nothing.

use alloc::vec::Vec;

use ascend_device::record::{Account, Line};
use ascend_device::{HardEvent, Pipe};
use ascend_report::profile::Advice;

use super::changes::{Changes, Survey};
use super::subject::{Subject, Worth};
use super::trials::{Outcome, Outputs, Trials};
use super::words;

/// Of each kind, so many lines are tried.
const MOST_LINES: usize = 12;
/// A barrier that needs more waits than this is better left as it is.
const MOST_WAITS: usize = 4;
/// A change is taken back if the run then takes no more than this share longer.
const NEGLIGIBLE: f64 = 0.005;

/// Changes that have passed the checks, and the cycles that they take.
#[derive(Clone)]
struct Plan {
    changes: Changes,
    cycles: f64,
}

impl Plan {
    fn with_doubled(&self, line: Line) -> Changes {
        let mut changes = self.changes.clone();
        changes.doubled.push(line);
        changes.doubled.sort();
        changes
    }

    /// Goes over to `changes` if they pass, and take at most `most` cycles.
    async fn adopt(&mut self, trials: &mut Trials<'_>, changes: Changes, most: f64) -> Outcome {
        let outcome = trials.check(&changes).await;
        if let Some(cycles) = outcome.cycles().filter(|cycles| *cycles <= most) {
            *self = Self { changes, cycles };
        }
        outcome
    }
}

pub(super) async fn advise(trials: &mut Trials<'_>) -> Vec<Advice> {
    let subject = trials.subject;
    let is_worth = |cycles: f64| subject.is_worth(subject.total() - cycles, Worth::OF_A_TRIAL);
    let barriers = barrier_lines(subject);
    let has_candidates = !barriers.is_empty() || subject.accounts().any(|it| it.has_single_buffer);
    if !has_candidates || !is_worth(subject.floor_of_overlap()) {
        return Vec::new();
    }
    let Some(survey) = trials.survey().await else { return Vec::new() };
    let reused = reused_buffers(subject, &survey);
    // One run with no barrier at all shows whether it is worth finding the waits that each needs.
    let narrowed = barriers.iter().map(|line| (*line, Vec::new())).collect();
    let boldest = Changes { doubled: reused.clone(), narrowed, ..Changes::default() };
    if !barriers.is_empty() && trials.time(&boldest).await.is_some_and(|cycles| !is_worth(cycles)) {
        return Vec::new();
    }
    let mut plan = Plan { changes: Changes::default(), cycles: subject.total() };
    for line in barriers {
        narrow(trials, &survey, &mut plan, line).await;
    }
    double(trials, &mut plan, reused).await;
    if !is_worth(plan.cycles) {
        return Vec::new();
    }
    take_back_what_gains_nothing(trials, &mut plan).await;

    let mut plans = halves(trials, &plan).await;
    plans.retain(|half| is_worth(half.cycles));
    let best_half = plans.iter().map(|half| half.cycles).fold(subject.total(), f64::min);
    if subject.is_worth(best_half - plan.cycles, Worth::OF_A_TRIAL) {
        plans.push(plan);
    }
    let mut advice = Vec::new();
    for Plan { changes, cycles } in plans {
        let offer = words::overlap(subject, &survey, &changes, cycles);
        match trials.outputs_with(&changes).await {
            Outputs::Same => advice.push(offer),
            Outputs::NotCompared => advice.push(words::not_compared(offer)),
            Outputs::Changed => {}
        }
    }
    advice
}

/// The user's own barriers at which the scalar unit waits, the longest wait first. Those inside a library call are
/// not theirs to change.
fn barrier_lines(subject: &Subject) -> Vec<Line> {
    let wait = |account: &Account| account.waited[Pipe::S as usize];
    let is_barrier = |line: Line| subject.text(line).contains("PIPE_ALL");
    let mut accounts: Vec<_> =
        subject.accounts().filter(|it| wait(it) > 0.0 && is_barrier(it.line)).collect();
    accounts.sort_by(|a, b| wait(b).total_cmp(&wait(a)));
    let mut lines = Vec::new();
    for account in accounts.into_iter().take(MOST_LINES) {
        if !lines.contains(&account.line) {
            lines.push(account.line);
        }
    }
    lines
}

/// Takes a barrier out, and puts in the wait that each race then asks for.
async fn narrow(trials: &mut Trials<'_>, survey: &Survey, plan: &mut Plan, line: Line) {
    let Some(duties) = survey.barriers.get(&line).filter(|duties| !duties.is_fence) else { return };
    let mut waits: Vec<HardEvent> = duties.serial_pipes.iter().map(|pipe| HardEvent(*pipe, *pipe)).collect();
    while waits.len() <= MOST_WAITS && waits.iter().all(exists) {
        let mut changes = plan.changes.clone();
        changes.narrowed.insert(line, waits.clone());
        match plan.adopt(trials, changes, f64::INFINITY).await {
            Outcome::Raced(wait) if !waits.contains(&wait) => waits.push(wait),
            _ => return,
        }
    }
}

/// Whether `HardEvent` has it, or `PipeBarrier` takes its one pipe (Huawei's `kernel_event.h`).
fn exists(wait: &HardEvent) -> bool {
    use Pipe::{Fix, M, Mte1, Mte3, S};
    !matches!(
        *wait,
        HardEvent(S, S | Mte1 | M | Fix) | HardEvent(Mte3, M | Fix) | HardEvent(Mte1, S) | HardEvent(M, Mte3)
    )
}

/// The user's own `InitBuffer`s of one buffer that is used again and again.
fn reused_buffers(subject: &Subject, survey: &Survey) -> Vec<Line> {
    let reused = survey.single_buffers.iter().filter(|(_, it)| it.is_reused).map(|(line, _)| *line);
    reused.filter(|line| subject.text(*line).contains("InitBuffer")).take(MOST_LINES).collect()
}

/// Gives a second buffer to all of `lines`, or else to as many as there is room for, the most gainful first.
async fn double(trials: &mut Trials<'_>, plan: &mut Plan, lines: Vec<Line>) {
    if lines.is_empty() {
        return;
    }
    let all = Changes { doubled: lines.clone(), ..plan.changes.clone() };
    if plan.adopt(trials, all, f64::INFINITY).await.cycles().is_some() || lines.len() == 1 {
        return;
    }
    let mut alone = Vec::new();
    for line in lines {
        let cycles = trials.check(&plan.with_doubled(line)).await.cycles();
        alone.extend(cycles.map(|cycles| (line, cycles)));
    }
    alone.sort_by(|a, b| a.1.total_cmp(&b.1));
    for (line, _) in alone {
        let changes = plan.with_doubled(line);
        plan.adopt(trials, changes, f64::INFINITY).await;
    }
}

async fn take_back_what_gains_nothing(trials: &mut Trials<'_>, plan: &mut Plan) {
    let most = plan.cycles * (1.0 + NEGLIGIBLE);
    let Changes { doubled, narrowed, .. } = plan.changes.clone();
    for line in doubled.into_iter().chain(narrowed.into_keys()) {
        let mut changes = plan.changes.clone();
        changes.doubled.retain(|other| *other != line);
        changes.narrowed.remove(&line);
        if !changes.doubled.is_empty() || !changes.narrowed.is_empty() {
            plan.adopt(trials, changes, most).await;
        }
    }
}

/// If the plan has both kinds of change, each kind on its own.
async fn halves(trials: &mut Trials<'_>, plan: &Plan) -> Vec<Plan> {
    let Changes { doubled, narrowed, .. } = plan.changes.clone();
    let mut halves = Vec::new();
    if doubled.is_empty() || narrowed.is_empty() {
        return halves;
    }
    for changes in [Changes { doubled, ..Changes::default() }, Changes { narrowed, ..Changes::default() }] {
        let cycles = trials.check(&changes).await.cycles();
        halves.extend(cycles.map(|cycles| Plan { changes, cycles }));
    }
    halves
}
