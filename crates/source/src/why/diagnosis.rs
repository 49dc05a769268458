//! Tries the causes of a wrong value in turn. One is named only if taking it away reaches the reference.

use alloc::vec::Vec;

use ascend_device::isa::RoundMode;
use ascend_reference::exact::Family;

use super::cause::{Cause, Diagnosis, Loss};
use super::experiment::{Experiment, Narrow, Target};
use super::graph::{Graph, Id, Leaf, Rule, Statement, distance, greatest, relative_distance};
use super::{needless, padded_length, precision, surplus};

/// One kind of experiment computes about so many nodes in all, but is run at least so often.
const NODES_PER_KIND: usize = 3_000_000;
const LEAST_RUNS: usize = 6;
/// In the order in which they are offered.
const MODES: [RoundMode; 6] =
    [RoundMode::Rint, RoundMode::None, RoundMode::Round, RoundMode::Floor, RoundMode::Trunc, RoundMode::Ceil];

/// One wrong element, and all that is known of it.
pub(super) struct Case<'a> {
    pub graph: &'a Graph,
    pub target: Target,
    /// Each node in `f64`.
    pub wide: &'a [f64],
    /// The length of the rows of the input in an allocation.
    pub row_length: &'a dyn Fn(u32) -> Option<u64>,
    /// Other elements, right or wrong. Another rounding mode fits one element by chance, so it has to fit these too.
    pub witnesses: &'a dyn Fn() -> Vec<(Graph, Target)>,
}

impl Case<'_> {
    pub fn diagnose(&self) -> Diagnosis {
        let Self { graph, target, .. } = self;
        let result = self.wide[graph.root()];
        let has_lost_precision = target.is_reached_by(result) && distance(result, target.actual) > 0.0;
        if let Some(cause) = has_lost_precision.then(|| precision::cause(self)).flatten() {
            let deeper = self.directed_rounding(&cause).or_else(|| self.pushed_out_of_range(&cause));
            return deeper.unwrap_or(Diagnosis { cause, result });
        }
        let shown = self.integer_range().or_else(|| surplus::diagnose(self, Narrow::None));
        let shown = shown.or_else(|| self.rounding_mode()).or_else(|| self.rounded_leaf());
        let shown = shown.or_else(|| padded_length::diagnose(self));
        shown.or_else(|| needless::diagnose(self)).unwrap_or_else(|| {
            let first = precision::first_not_finite(graph).or_else(|| precision::infinite_divisor(graph));
            let first = first.filter(|_| target.expected.is_finite());
            let cause = match (first, graph.loose_end().or(graph.doubtful_scalar(self.wide))) {
                (Some(first), _) => Cause::NotFinite(first),
                _ if target.is_about(result) => Cause::Reference,
                (None, Some(end)) => Cause::Unfollowed(end),
                (None, None) => Cause::Formula,
            };
            Diagnosis { cause, result }
        })
    }

    /// How many experiments of one kind there is time for.
    pub fn most_runs(&self) -> usize {
        (NODES_PER_KIND / self.graph.nodes.len()).max(LEAST_RUNS)
    }

    fn integer_range(&self) -> Option<Diagnosis> {
        let graph = self.graph;
        let is_beyond = |id: &Id| {
            let exact = graph.unrounded[*id];
            let format = graph[*id].format().filter(|format| format.dtype.is_integer());
            format
                .is_some_and(|format| exact.is_finite() && !(format.least..=format.largest).contains(&exact))
        };
        let at = graph.ids().filter(is_beyond).min_by_key(|id| graph[*id].time)?;
        let result = Experiment { has_wide_integers: true, ..Experiment::default() }.result(graph);
        let saturates = matches!(graph[at].family(), Family::Conversion | Family::Step);
        let diagnosis = |loss: Loss, result: f64| {
            let cause = Cause::Precision { at, loss, sequel: None, breakdown: None };
            self.target.is_reached_by(result).then_some(Diagnosis { cause, result })
        };
        let output = self.target.format;
        let is_stored = saturates && graph[at].dtype == Some(output.dtype);
        let wrapped = Some(result).filter(|_| is_stored).map(|result| output.wrap(result));
        diagnosis(if saturates { Loss::Saturation } else { Loss::Wrap }, result)
            .or_else(|| diagnosis(Loss::NoWrap, wrapped.filter(|it| *it == self.target.expected)?))
    }

    /// A value has left its type's range only because of surplus lanes, as when padding is a softmax's maximum.
    fn pushed_out_of_range(&self, cause: &Cause) -> Option<Diagnosis> {
        let is_out = matches!(cause, Cause::Precision { loss: Loss::Overflow | Loss::Underflow, .. });
        is_out.then(|| surplus::diagnose(self, Narrow::All)).flatten()
    }

    /// Precision was lost in a `Cast` that does not round to nearest, and would not be if it did.
    fn directed_rounding(&self, cause: &Cause) -> Option<Diagnosis> {
        let Cause::Precision { at, loss: Loss::Rounding | Loss::NarrowType, .. } = *cause else {
            return None;
        };
        let node = &self.graph[at];
        if node.modes == 0 || matches!(node.mode, RoundMode::None | RoundMode::Rint) {
            return None;
        }
        let nearest = MODES[..2].iter().copied().find(|mode| node.modes >> *mode as u8 & 1 == 1)?;
        let result = with_mode(self.graph, node.statement(), nearest, Narrow::All);
        let cause = Cause::Precision {
            at,
            loss: Loss::Mode { modes: [nearest].into(), is_confirmed: true },
            sequel: None,
            breakdown: None,
        };
        self.target.is_reached_by(result).then_some(Diagnosis { cause, result })
    }

    /// The reference rounds in another way than some `Cast` does.
    fn rounding_mode(&self) -> Option<Diagnosis> {
        const LEAST_WITNESSES: usize = 8;
        let graph = self.graph;
        let rounds =
            |id: &Id| graph[*id].modes.count_ones() > 1 && graph.operands(*id).ne([graph[*id].value]);
        let mut witnesses: Option<Vec<(Graph, Target)>> = None;
        let statements = graph.statements(graph.ids().rev().filter(rounds));
        statements.into_iter().take(self.most_runs() / MODES.len()).find_map(|statement| {
            let at = graph.ids().filter(rounds).rfind(|id| graph[*id].statement() == statement)?;
            let node = &graph[at];
            let is_to_whole = matches!(node.rule, Rule::Whole);
            // Only before a whole number does the rounding of the other steps make no difference.
            let narrow = if is_to_whole { Narrow::None } else { Narrow::All };
            let has = |mode: RoundMode| node.modes >> mode as u8 & 1 == 1;
            let is_other = |mode: &RoundMode| {
                *mode != node.mode && has(*mode) && !(*mode == RoundMode::None && has(RoundMode::Rint))
            };
            let fits = |mode: &RoundMode| {
                if !self.target.is_reached_by(with_mode(graph, statement, *mode, narrow)) {
                    return false;
                }
                let witnesses: &Vec<_> = witnesses.get_or_insert_with(self.witnesses);
                (is_to_whole || witnesses.len() >= LEAST_WITNESSES)
                    && witnesses
                        .iter()
                        .all(|(graph, it)| it.accepts(with_mode(graph, statement, *mode, narrow)))
            };
            let modes: Vec<_> = MODES.into_iter().filter(is_other).filter(fits).collect();
            let result = with_mode(graph, statement, *modes.first()?, narrow);
            let is_confirmed = witnesses.as_ref().is_some_and(|all| all.len() >= LEAST_WITNESSES);
            let cause = Cause::Precision {
                at,
                loss: Loss::Mode { modes, is_confirmed },
                sequel: None,
                breakdown: None,
            };
            Some(Diagnosis { cause, result })
        })
    }

    /// Whether a leaf may stand for a number that its type lacks. A constant with few bits is taken to be meant, but for
    /// a 16-bit 0 that is a term or a factor: that is what becomes of an epsilon or a tiny scale.
    fn may_be_rounded(&self, id: Id, user: Id) -> bool {
        let node = &self.graph[id];
        let Some(format) = node.format().filter(|_| !node.is_integer() && node.value.is_finite()) else {
            return false;
        };
        match node.leaf() {
            Some(Leaf::Constant) if node.value == 0.0 => {
                matches!(self.graph[user].family(), Family::Sum | Family::Product) && format.dtype.size() == 2
            }
            Some(Leaf::Constant) => (node.value / format.step(node.value)) as i64 % 16 != 0,
            leaf => matches!(leaf, Some(Leaf::Unfollowed | Leaf::ScalarCode)),
        }
    }

    /// The reference lies within what half a step of the leaves can do.
    fn rounded_leaf(&self) -> Option<Diagnosis> {
        let Self { graph, target, .. } = self;
        if !target.expected.is_finite() {
            return None;
        }
        let is_rounded = |(user, leaf): &(Id, Id)| self.may_be_rounded(*leaf, *user);
        let edges = graph.ids().flat_map(|user| graph[user].operands.iter().map(move |leaf| (user, *leaf)));
        let mut leaves: Vec<Id> = edges.filter(is_rounded).map(|(_, leaf)| leaf).collect();
        leaves.sort_unstable();
        let wide = self.wide[graph.root()];
        let mut shifts = Vec::new();
        for statement in graph.statements(leaves.iter().copied()).into_iter().take(self.most_runs() / 2) {
            let own: Vec<Id> =
                leaves.iter().copied().filter(|id| graph[*id].statement() == statement).collect();
            let results = [0.5, -0.5]
                .map(|share| Experiment { moved: (&own, share), ..Default::default() }.result(graph));
            if !wide.is_finite() {
                let result = results.into_iter().find(|result| target.is_reached_by(*result));
                if let Some(result) = result {
                    return Some(Diagnosis { cause: Cause::RoundedLeaf(own[0]), result });
                }
                continue;
            }
            let towards = |result: &f64| (result - wide) * (target.expected - wide).signum();
            let shift = results.iter().map(towards).filter(|shift| shift.is_finite()).fold(0.0, f64::max);
            shifts.push((own[0], shift));
        }
        let reach: f64 = shifts.iter().map(|(_, shift)| shift).sum();
        let result = wide + (target.expected - wide).clamp(-reach, reach);
        let (leaf, _) = greatest(shifts, |(_, shift)| *shift)?;
        let is_rounding_alone = target.is_about(wide) && relative_distance(target.actual, wide).is_finite();
        (target.is_reached_by(result) && !is_rounding_alone)
            .then_some(Diagnosis { cause: Cause::RoundedLeaf(leaf), result })
    }
}

fn with_mode(graph: &Graph, statement: Statement, mode: RoundMode, narrow: Narrow) -> f64 {
    Experiment { narrow, mode: Some((statement, mode)), ..Experiment::default() }.result(graph)
}
