//! Runs the kernel again with changes, within an allowance of work, and says whether its checks still pass.

use alloc::{rc::Rc, vec::Vec};
use core::cell::RefCell;
use core::future::poll_fn;
use core::mem::discriminant;
use core::task::Poll;

use ascend_device::record::{Diagnostic, Fault};
use ascend_device::{GmAddr, HardEvent};
use ascend_engine::execution::Execution;

use super::changes::{Changes, Experiment, Survey};
use super::subject::Subject;
use crate::launcher::{Launcher, Started};

/// The work between two pauses. A trial that has gone wrong ends after the slice in which it did.
pub(super) const SLICE: u64 = 50_000;
/// With [`Effort::Quick`]: the most calls of a run that is tried again, the work of one trial, and that of all.
const MOST_CALLS: u64 = 60_000;
const MOST_WORK_FOR_ONE: u64 = 12_000_000;
const MOST_WORK: u64 = 60_000_000;
/// A repeat of the unchanged kernel has to come this close to the run's own estimate.
const MOST_DRIFT: f64 = 0.01;

/// How much work the trials of a search for advice may take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    /// A fraction of a second. A long run gets only the advice that needs no trial.
    Quick,
    /// Whatever they need, which may be some dozens of runs.
    Full,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Outcome {
    /// With nothing new to find, after so many cycles.
    Passed(f64),
    /// Two pipes of one core race, and this wait is missing.
    Raced(HardEvent),
    Failed,
    /// The allowance does not cover it.
    Untried,
}

impl Outcome {
    pub fn cycles(self) -> Option<f64> {
        if let Self::Passed(cycles) = self { Some(cycles) } else { None }
    }
}

/// What a change does to the outputs.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Outputs {
    Same,
    Changed,
    /// The run had no values, or the allowance does not cover a trial with them.
    NotCompared,
}

/// How a trial is made and judged.
#[derive(Clone, Copy, PartialEq)]
enum Manner {
    /// Without values, unless the kernel needs them.
    Checked,
    /// With values if the run had any, and its outputs have to be the same.
    Compared,
    /// Only its time counts.
    Timed,
}

/// The unchanged kernel, as the trials run it.
struct Baseline {
    has_values: bool,
    diagnostics: Vec<Diagnostic>,
    source_diagnostics: usize,
    survey: Rc<Survey>,
}

pub(super) struct Trials<'a> {
    pub subject: &'a Subject,
    /// Some trial was wanted, and not made.
    pub is_cut_short: bool,
    effort: Effort,
    work_left: u64,
    /// The first trial makes it. The inner `None` says that it cannot be had.
    baseline: Option<Option<Rc<Baseline>>>,
}

impl<'a> Trials<'a> {
    pub fn new(subject: &'a Subject, effort: Effort) -> Self {
        Self { subject, is_cut_short: false, effort, work_left: MOST_WORK, baseline: None }
    }

    pub async fn survey(&mut self) -> Option<Rc<Survey>> {
        Some(self.baseline().await?.survey.clone())
    }

    pub async fn check(&mut self, changes: &Changes) -> Outcome {
        self.run(changes, Manner::Checked).await
    }

    /// As [`Self::check`], and the outputs have to keep their bytes.
    pub async fn compare(&mut self, changes: &Changes) -> Outcome {
        self.run(changes, Manner::Compared).await
    }

    /// The cycles of a run whose faults do not matter.
    pub async fn time(&mut self, changes: &Changes) -> Option<f64> {
        self.run(changes, Manner::Timed).await.cycles()
    }

    /// For changes that have passed [`Self::check`].
    pub async fn outputs_with(&mut self, changes: &Changes) -> Outputs {
        if !self.subject.has_output_values() {
            return Outputs::NotCompared;
        }
        match self.compare(changes).await {
            Outcome::Passed(_) => Outputs::Same,
            Outcome::Failed | Outcome::Raced(_) => Outputs::Changed,
            Outcome::Untried => Outputs::NotCompared,
        }
    }

    async fn baseline(&mut self) -> Option<Rc<Baseline>> {
        if self.baseline.is_none() {
            let baseline = self.find_baseline().await;
            self.baseline = Some(baseline.map(Rc::new));
        }
        self.baseline.clone().flatten()
    }

    async fn find_baseline(&mut self) -> Option<Baseline> {
        let subject = self.subject;
        if subject.is_sampled {
            return None;
        }
        let calls: u64 = subject.summaries.iter().map(|core| core.calls).sum();
        if self.effort == Effort::Quick && calls > MOST_CALLS {
            self.is_cut_short = true;
            return None;
        }
        let without_values = (!subject.is_main).then_some(false);
        for has_values in without_values.into_iter().chain(subject.launcher.has_values.then_some(true)) {
            let survey = Some(RefCell::default());
            let experiment = Rc::new(Experiment { changes: Changes::default(), survey });
            let mut started = self.start(experiment.clone(), has_values)?;
            self.drive(&mut started, |_| false).await?;
            let drift = (started.device().estimate().cycles - subject.total()).abs();
            if !started.device().has_stopped() && drift <= MOST_DRIFT * subject.total() {
                return Some(Baseline {
                    has_values,
                    diagnostics: self.final_diagnostics(&mut started),
                    source_diagnostics: started.journal().diagnostics().len(),
                    survey: Rc::new(experiment.survey.as_ref()?.take()),
                });
            }
        }
        None
    }

    async fn run(&mut self, changes: &Changes, manner: Manner) -> Outcome {
        let Some(baseline) = self.baseline().await else { return Outcome::Untried };
        let has_values =
            baseline.has_values || (manner == Manner::Compared && self.subject.launcher.has_values);
        let experiment = Rc::new(Experiment { changes: changes.clone(), survey: None });
        let Some(mut started) = self.start(experiment, has_values) else { return Outcome::Failed };
        // A warning that the kernel has already comes more often with more blocks.
        let is_new = |found: &Diagnostic| {
            let is_known = |known: &Diagnostic| {
                discriminant(&known.fault) == discriminant(&found.fault)
                    && (found.count <= known.count || changes.num_blocks.is_some())
            };
            manner != Manner::Timed && !baseline.diagnostics.iter().any(is_known)
        };
        let has_failed = |started: &mut Started| started.device().diagnostics().iter().any(is_new);
        if self.drive(&mut started, has_failed).await.is_none() {
            return Outcome::Untried;
        }
        let found: Vec<Diagnostic> =
            self.final_diagnostics(&mut started).into_iter().filter(is_new).collect();
        if let Some(wait) = found.iter().find_map(missing_wait) {
            return Outcome::Raced(wait);
        }
        let is_sound = found.is_empty()
            && !started.device().has_stopped()
            && started.journal().diagnostics().len() <= baseline.source_diagnostics
            && !matches!(&started, Started::Main(host) if host.exit_status() != Some(0))
            && (manner != Manner::Compared || self.has_same_outputs(&mut started));
        if is_sound { Outcome::Passed(started.device().estimate().cycles) } else { Outcome::Failed }
    }

    fn start(&self, experiment: Rc<Experiment>, has_values: bool) -> Option<Started> {
        let mut started = Launcher { has_values, ..Launcher::clone(&self.subject.launcher) }.start()?;
        started.device().try_out(experiment);
        Some(started)
    }

    /// Runs until the end, or until `is_decided`. `None` if the allowance is spent first.
    async fn drive(
        &mut self,
        started: &mut Started,
        is_decided: impl Fn(&mut Started) -> bool,
    ) -> Option<()> {
        let allowed =
            if self.effort == Effort::Quick { self.work_left.min(MOST_WORK_FOR_ONE) } else { u64::MAX };
        for _ in 0..allowed / SLICE {
            self.work_left = self.work_left.saturating_sub(SLICE);
            let has_ended = started.advance(SLICE) || is_decided(started);
            pause().await;
            if has_ended {
                return Some(());
            }
        }
        self.is_cut_short = true;
        None
    }

    /// With those that downloading a kernel's outputs brings, also without values. A `main` has made its own downloads.
    fn final_diagnostics(&self, started: &mut Started) -> Vec<Diagnostic> {
        if !self.subject.is_main {
            for (name, _) in &self.subject.outputs {
                self.download(started, name);
            }
        }
        started.device().diagnostics()
    }

    fn download(&self, started: &mut Started, name: &str) -> Option<Rc<Vec<u8>>> {
        let address: GmAddr = match &*started {
            Started::Main(host) => host.tensors().iter().find(|it| it.0.name == name)?.1,
            Started::Kernel { tensors, .. } => {
                let declared = &self.subject.launcher.prepared.interface.tensors;
                *tensors.get(declared.iter().position(|it| it.name == name)?)?
            }
        };
        started.device().memcpy_to_host(address)
    }

    fn has_same_outputs(&self, started: &mut Started) -> bool {
        let mut outputs = self.subject.outputs.iter().filter(|(_, expected)| expected.is_some());
        outputs.all(|(name, expected)| self.download(started, name) == *expected)
    }
}

fn missing_wait(diagnostic: &Diagnostic) -> Option<HardEvent> {
    let Fault::PipeRace(race) = &diagnostic.fault else { return None };
    let [earlier, later] = race.parties;
    (earlier.site.instance == later.site.instance).then_some(HardEvent(earlier.pipe, later.pipe))
}

/// Hands control back to whoever polls the search, once.
fn pause() -> impl Future<Output = ()> {
    let mut has_paused = false;
    poll_fn(move |_| if core::mem::replace(&mut has_paused, true) { Poll::Ready(()) } else { Poll::Pending })
}
