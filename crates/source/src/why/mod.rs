//! Why a value is wrong.
//!
//! A replay writes a tape, up to the element's last write (`inquiry`). The element is followed back through it to a
//! graph of values (`history`, `follow`, `library`). That is computed again in `f64`, and with one thing changed at a
//! time (`experiment`), until a change reaches the reference (`diagnosis`, `precision`, `surplus`, `needless`,
//! `padded_length`). The cause is data until it is put into words (`cause`, `chain`, `words`).

mod cause;
mod chain;
mod diagnosis;
mod experiment;
mod follow;
mod graph;
mod history;
mod inquiry;
mod library;
mod needless;
mod padded_length;
mod precision;
mod surplus;
mod words;

use alloc::{format, vec::Vec};
use core::cell::RefCell;

use ascend_device::record::tape::Area;
use ascend_engine::data::tolerances;
use ascend_engine::run::Run;
use ascend_reference::exact::Format;
use ascend_reference::{Data, TensorSpec};
use ascend_report::view::StoryLine;
use ascend_report::{Code, Finding, Verdict, messages};
use ascend_spec::text::{Text, text};
use ascend_spec::work::Role;

use self::cause::Diagnosis;
use self::chain::Chain;
use self::diagnosis::Case;
use self::experiment::{Experiment, Target};
use self::follow::Follower;
use self::graph::{Graph, Leaf, distance, is_same};
use self::inquiry::{Account, Inquiry};
pub(crate) use self::words::Explanation;
use self::words::Writer;
use crate::setup::Setup;

/// The element to explain is chosen among so many wrong ones.
const MOST_CANDIDATES: usize = 1 << 20;
/// The neighbours on each side that are witnesses, and the nodes of all their graphs.
const WITNESS_REACH: u64 = 32;
const MOST_WITNESS_NODES: usize = 100_000;
const MOST_STORY_LINKS: usize = 24;

/// An output of a finished run.
pub(crate) struct Subject<'a> {
    pub run: &'a Run,
    pub data: &'a Data,
    /// Its number in GM.
    pub allocation: u32,
    pub has_reference: bool,
    /// A real device's output is held against the simulated one.
    pub is_against_simulation: bool,
    pub inquiries: &'a RefCell<Inquiries>,
    pub inputs: Vec<&'a TensorSpec>,
    pub setup: &'a Setup,
}

/// What is known of why an output's values are wrong, and of the element whose story was last asked for.
#[derive(Default)]
pub(crate) struct Inquiries {
    running: Option<Inquiry>,
    is_explained: bool,
    explanation: Option<Explanation>,
    last_told: Option<(u64, Option<Telling>)>,
}

/// The values that an element was computed from.
#[derive(Clone)]
pub(crate) struct Telling {
    pub lines: Vec<StoryLine>,
    /// Why it is wrong, if it is.
    pub cause: Option<Text>,
}

impl Inquiries {
    /// `None` if it needs more slices.
    fn account(&mut self, output: &Subject, index: u64, budget: u64) -> Option<Option<Account>> {
        self.running.take_if(|inquiry| inquiry.index != index);
        let inquiry = self.running.get_or_insert_with(|| Inquiry::new(output, index));
        inquiry.advance(output, budget).then(|| self.running.take().and_then(|inquiry| inquiry.account))
    }
}

impl Subject<'_> {
    /// Works for about `budget` units on the cause of its wrong values. Returns whether that is done.
    pub fn explain(&self, budget: u64) -> bool {
        let inquiries = &mut *self.inquiries.borrow_mut();
        if inquiries.is_explained {
            return true;
        }
        let running = inquiries.running.as_ref().map(|inquiry| inquiry.index);
        if let Some(index) = running.or_else(|| self.telltale()) {
            let Some(account) = inquiries.account(self, index, budget) else { return false };
            let target = self.own_target(index);
            inquiries.explanation = account.and_then(|account| self.study(index, &account, target).1);
        }
        inquiries.is_explained = true;
        true
    }

    /// Adds to a `finding` why the element `index` is not what some other reference has `expected`.
    pub fn explain_element(&self, index: u64, expected: f64, finding: &mut Finding) {
        let Some(target) = self.target(index, expected) else { return };
        let mut inquiry = Inquiry::new(self, index);
        while !inquiry.advance(self, u64::MAX) {}
        let target = Target { is_foreign: true, ..target };
        if let Some(explanation) = inquiry.account.and_then(|it| self.study(index, &it, Some(target)).1) {
            finding.message = finding.message.then(&explanation.message);
            explanation.advise(finding);
        }
    }

    /// `None` if it needs more slices, and `Some(None)` if the element has no values to tell of.
    pub fn tell(&self, index: u64, budget: u64) -> Option<Option<Telling>> {
        let inquiries = &mut *self.inquiries.borrow_mut();
        if let Some((_, telling)) = inquiries.last_told.as_ref().filter(|(told, _)| *told == index) {
            return Some(telling.clone());
        }
        let account = inquiries.account(self, index, budget)?;
        let is_wrong = |outcome: &ascend_engine::outcome::Outcome| {
            outcome.wrong.contains(index)
                && !outcome.writes.tainted.contains(index)
                && outcome.everything.is_none()
        };
        let target = self.own_target(index).filter(|_| self.run.outcome.as_ref().is_some_and(is_wrong));
        let is_followed = |account: &Account| {
            let graph = &account.graph;
            graph.nodes.len() > 2 || graph.nodes.iter().all(|node| node.leaf() != Some(Leaf::Unfollowed))
        };
        let telling = account.filter(is_followed).map(|account| {
            let (lines, explanation) = self.study(index, &account, target);
            Telling { lines, cause: explanation.map(|it| it.message) }
        });
        Some(inquiries.last_told.insert((index, telling)).1.clone())
    }

    /// An element against the run's own reference, if it has one.
    fn own_target(&self, index: u64) -> Option<Target> {
        (self.has_reference && !self.is_against_simulation).then_some(())?;
        let spec = self.run.problem.output();
        let target = self.target(index, spec.dtype.get(self.data.reference(), index)?)?;
        Some(Target { is_foreign: self.setup.files.get(Role::Golden, &spec.name).is_some(), ..target })
    }

    /// The chain of an element's values, and why it misses its `target`.
    fn study(
        &self,
        index: u64,
        account: &Account,
        target: Option<Target>,
    ) -> (Vec<StoryLine>, Option<Explanation>) {
        let row_length = |allocation: u32| {
            let name = account.tensors.get(allocation as usize)?;
            self.inputs.iter().find(|input| *input.name == **name)?.shape.last().copied()
        };
        let witnesses = || self.witnesses(index, account);
        let read = |graph: &Graph| {
            let wide = Experiment::default().run(graph);
            let diagnosis: Option<Diagnosis> = target.map(|target| {
                Case { graph, target, wide: &wide, row_length: &row_length, witnesses: &witnesses }.diagnose()
            });
            (wide, diagnosis)
        };
        let mut graph = &account.graph;
        let (mut wide, mut diagnosis) = read(graph);
        let is_open = diagnosis.as_ref().is_some_and(|it| !it.cause.is_shown());
        let rematched = is_open.then(|| graph.rematched(&wide)).flatten();
        if let Some(other) = &rematched
            && let (other_wide, Some(shown)) = read(other)
            && shown.cause.is_shown()
        {
            graph = other;
            wide = other_wide;
            diagnosis = Some(shown);
        }
        let mut files = graph.nodes.iter().filter_map(|node| Some(node.site.line?.file()));
        let spans_files = files.next().is_some_and(|first| files.any(|file| file != first));

        let blamed = diagnosis.as_ref().map(|diagnosis| diagnosis.cause.nodes()).unwrap_or_default();
        let links = &chain::links(graph, &blamed);
        let element = &format!("{}[{index}]", self.run.problem.output().name);
        let chain = Chain {
            graph,
            wide: &wide,
            links,
            spans_files,
            tensors: &account.tensors,
            sources: &self.setup.sources,
            element,
        };
        let line = |link: &chain::Link| {
            let node = &graph[link.id];
            let is_blamed =
                blamed.iter().any(|id| graph[*id].time == node.time && graph[*id].leaf() == node.leaf());
            StoryLine {
                text: chain.sentence(link),
                step: node.call_number.map(|number| (node.site.instance.block, number)),
                is_fault: is_blamed || node.leaf() == Some(Leaf::NeverWritten),
                line: node.site.line.map(Into::into),
            }
        };
        let lines = chain.story(MOST_STORY_LINKS).iter().map(line).collect();
        let explanation = diagnosis.as_ref().zip(target).map(|(diagnosis, target)| {
            Writer { chain, target, diagnosis, findings: &self.setup.findings }.explanation()
        });
        (lines, explanation)
    }

    /// Those neighbours of an element that its tape has too.
    fn witnesses(&self, index: u64, account: &Account) -> Vec<(Graph, Target)> {
        let dtype = self.run.problem.output;
        let size = account.graph.nodes.len();
        let witness = |index: u64| {
            let target = self.own_target(index)?;
            let area = Area::Gm(self.allocation);
            let mut follower =
                Follower::new(account.history.clone(), area, index * dtype.size(), dtype, 2 * size + 16)?;
            follower.advance(usize::MAX);
            let graph = follower.into_graph();
            is_same(graph[graph.root()].value, target.actual).then_some((graph, target))
        };
        let neighbours = (1..=WITNESS_REACH).flat_map(|step| [index.checked_sub(step), Some(index + step)]);
        neighbours.flatten().filter_map(witness).take(MOST_WITNESS_NODES / size).collect()
    }

    fn simulated(&self, index: u64) -> Option<f64> {
        self.run.problem.output.get(self.run.outcome.as_ref()?.simulated.as_ref()?, index)
    }

    fn target(&self, index: u64, expected: f64) -> Option<Target> {
        Some(Target {
            actual: self.simulated(index)?,
            expected,
            format: Format::of(self.run.problem.output),
            tolerances: tolerances(&self.run.scenario),
            is_foreign: false,
        })
    }

    /// The element to explain, if the output has a `wrong-values` finding: the first that is about as wrong as any.
    /// One that is barely wrong could be put down to rounding while the others are not.
    fn telltale(&self) -> Option<u64> {
        let outcome = self.run.outcome.as_ref().filter(|it| !it.wrong.is_empty() && self.has_reference)?;
        let report = self.run.report();
        if report.values.verdict != Verdict::Fail
            || report.findings.iter().all(|it| it.code != Code::WrongValues)
        {
            return None;
        }
        let dtype = self.run.problem.output;
        let format = Format::of(dtype);
        let tolerances = tolerances(&self.run.scenario);
        let badness = |index: &u64| match self.simulated(*index).zip(dtype.get(self.data.reference(), *index))
        {
            Some((actual, expected)) if expected.is_finite() => {
                let allowed = tolerances.atol + tolerances.rtol * expected.abs();
                distance(actual, expected) / allowed.max(format.step(expected))
            }
            _ => 0.0,
        };
        let stride = (outcome.wrong.len() as usize).div_ceil(MOST_CANDIDATES);
        let candidates = || outcome.wrong.runs_in(0..report.values.total).flatten().step_by(stride);
        let worst = candidates().map(|index| badness(&index)).fold(0.0, f64::max);
        candidates().find(|index| badness(index) >= worst / 2.0)
    }

    /// Puts the cause into this output's `wrong-values` finding, if it has been found.
    pub fn name_cause(&self, finding: &mut Finding, values: &ascend_report::Values) {
        let inquiries = self.inquiries.borrow();
        let Some(explanation) = inquiries.explanation.clone().filter(|_| finding.code == Code::WrongValues)
        else {
            return;
        };
        let fact = messages::mismatches(&self.run.problem.output().name, values);
        finding.message = text!("{fact}.", "{fact}。"; fact).then(&explanation.message);
        // Its last place is the copy that stored the element, which is to blame only if nothing else is.
        let store = finding.locations.pop().filter(|_| !explanation.has_culprit);
        finding.locations = store.into_iter().collect();
        explanation.advise(finding);
    }
}

impl Explanation {
    fn advise(self, finding: &mut Finding) {
        finding.hint = self.hint;
        finding.locations.splice(0..0, self.locations);
    }
}
