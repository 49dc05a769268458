//! Finds where precision was lost, once higher precision is known to reach the reference.
//!
//! Each statement is rounded alone, with all the others in `f64`. The one that then moves the result furthest has lost
//! the bits, and the way from it to the result shows what has made them matter.

use alloc::{vec, vec::Vec};

use ascend_reference::exact::{Family, Format};

use super::cause::{Cause, Loss, Sequel};
use super::diagnosis::Case;
use super::experiment::{Experiment, Narrow};
use super::graph::{Graph, Id, Part, Rule, Statement, distance, greatest, relative_distance};

/// An operation that multiplies a relative error by this has cancelled or magnified.
const NOTABLE_GAIN: f64 = 8.0;
/// A result that is this many steps of its type from its function is an approximation.
const MOST_ROUNDING_STEPS: f64 = 4.0;
/// So many additions in a row are a running sum.
const LEAST_ADDITIONS: usize = 8;

/// Where the NaN or the infinity that the element is was first made. One that has vanished on the way, or that a
/// `Select` has passed over, is never met; and one that was given is the origin only if nothing made more of it.
pub(super) fn first_not_finite(graph: &Graph) -> Option<Id> {
    let mut id = Some(graph.root()).filter(|root| !graph[*root].value.is_finite())?;
    let mut made_nan = None;
    loop {
        let node = &graph[id];
        let operands = match node.rule {
            Rule::Select if graph[node.operands[0]].value == 0.0 => &node.operands[2..],
            Rule::Select => &node.operands[1..2],
            _ => &node.operands[..],
        };
        let is_nan = |operand: &&Id| graph[**operand].value.is_nan();
        let is_infinite = |operand: &&Id| graph[**operand].value.is_infinite();
        let next = match operands.iter().find(is_nan) {
            Some(nan) => Some(nan),
            // Dividing by an infinity makes none.
            None if node.family() == Family::Quotient => operands[..1].iter().find(is_infinite),
            None => {
                operands.iter().filter(is_infinite).min_by_key(|operand| graph[**operand].leaf().is_some())
            }
        };
        let Some(next) = next else {
            let is_given = node.leaf().is_some() && graph.loose_end() != Some(id);
            return Some(made_nan.filter(|_| is_given).unwrap_or(id));
        };
        if node.value.is_nan() && !graph[*next].value.is_nan() {
            made_nan = Some(id);
        }
        id = *next;
    }
}

/// An infinite constant that something is divided by. It leaves a 0 and no other trace, and is never meant.
pub(super) fn infinite_divisor(graph: &Graph) -> Option<Id> {
    let quotients = graph.nodes.iter().filter(|node| node.family() == Family::Quotient);
    let divisors = quotients.filter_map(|node| node.operands.get(1).copied());
    divisors.filter(|id| graph[*id].value.is_infinite()).find_map(|id| graph.constant_behind(id))
}

pub(super) fn cause(case: &Case) -> Option<Cause> {
    let Case { graph, wide, .. } = *case;
    let mut end = graph.root();
    let mut breakdown = None;
    if let Some(first) = first_not_finite(graph) {
        if graph.unrounded[first].is_finite() {
            return Some(Cause::Precision { at: first, loss: Loss::Overflow, sequel: None, breakdown });
        }
        // Its operand is what has gone wrong: a divisor has become 0, or a variance negative.
        let error = |id: &&Id| relative_distance(graph[**id].value, wide[**id]);
        end = *greatest(graph[first].operands.iter().rev(), error)?;
        breakdown = Some(first);
    }
    let (statement, narrow) = worst_statement(case, end)?;
    let path = path(case, end, &narrow);
    let own: Vec<Id> = path.iter().copied().filter(|id| graph[*id].statement() == statement).collect();
    let at = greatest(own.iter().copied(), |id| graph.own_error(*id)).or_else(|| {
        let own = graph.ids().filter(|id| graph[*id].statement() == statement);
        greatest(own, |id| relative_distance(graph[*id].value, graph.unrounded[*id]))
    })?;
    let sequel =
        sequel(case, &path[..path.iter().position(|id| *id == at).map_or(0, |place| place + 1)], &narrow);
    let loss = loss(case, at, &own, sequel.is_some());
    let is_told = matches!(loss, Loss::Overflow | Loss::Saturation | Loss::Underflow);
    Some(Cause::Precision { at, loss, sequel: sequel.filter(|_| !is_told), breakdown })
}

/// The statement whose rounding alone moves the node `end` furthest, and all the values that it then leads to.
fn worst_statement(case: &Case, end: Id) -> Option<(Statement, Vec<f64>)> {
    let Case { graph, wide, .. } = *case;
    let mut suspects: Vec<(Statement, f64)> = Vec::new();
    for id in (0..=end).filter(|id| !graph[*id].is_integer() && graph.own_error(*id) > 0.0) {
        let error = relative_distance(graph[id].value, graph.unrounded[id]);
        match suspects.iter_mut().find(|(known, _)| *known == graph[id].statement()) {
            Some((_, sum)) => *sum += error,
            None => suspects.push((graph[id].statement(), error)),
        }
    }
    suspects.sort_by(|a, b| b.1.total_cmp(&a.1));
    let alone = |(statement, _): (Statement, f64)| {
        (statement, Experiment { narrow: Narrow::Only(statement), ..Experiment::default() }.run(graph))
    };
    let runs = suspects.into_iter().take(case.most_runs()).map(alone);
    let (statement, values) = greatest(runs, |(_, values)| distance(values[end], wide[end]))?;
    // It can take several roundings together to cross a threshold.
    let has_moved = distance(values[end], wide[end]) > 0.0;
    Some((statement, if has_moved { values } else { graph.nodes.iter().map(|node| node.value).collect() }))
}

/// From `end` down, through the operands that carry most of the difference between `narrow` and the `f64` values.
fn path(case: &Case, end: Id, narrow: &[f64]) -> Vec<Id> {
    let Case { graph, wide, .. } = *case;
    let mut path = vec![end];
    let mut id = end;
    loop {
        let node = &graph[id];
        let effect = |operand: &Id| match node.rule {
            Rule::Fold(_) => distance(narrow[*operand], wide[*operand]),
            _ => {
                let operands =
                    node.operands.iter().map(|it| if it == operand { narrow[*it] } else { wide[*it] });
                distance(node.apply(node.mode, operands), wide[id])
            }
        };
        let differing = node.operands.iter().copied().filter(|it| distance(narrow[*it], wide[*it]) > 0.0);
        let Some(next) = greatest(differing, effect) else { return path };
        path.push(next);
        id = next;
    }
}

/// The node of `path` at which the error jumps.
fn sequel(case: &Case, path: &[Id], narrow: &[f64]) -> Option<(Id, Sequel)> {
    let Case { graph, wide, .. } = *case;
    // An operand that is a whole unit off is not tipped over by being made whole.
    let tips = |pair: &&[Id]| match graph[pair[0]].rule {
        Rule::Whole => distance(narrow[pair[1]], wide[pair[1]]) < 1.0,
        _ => graph[pair[0]].family() == Family::Step,
    };
    if let Some(pair) = path.windows(2).rfind(tips) {
        return Some((pair[0], Sequel::Threshold));
    }
    let gain = |pair: &[Id]| {
        let node = &graph[pair[0]];
        let [after, before] = [pair[0], pair[1]].map(|id| relative_distance(narrow[id], wide[id]));
        let largest_term = || node.operands.iter().map(|id| wide[*id].abs()).fold(0.0, f64::max);
        match node.family() {
            // The errors of several terms add up, and that is no cancellation.
            Family::Sum => (after / before).min(largest_term() / wide[pair[0]].abs()),
            // Rounding one statement alone can leave a function's domain where the kernel has not.
            Family::Other if !narrow[pair[0]].is_finite() => 1.0,
            Family::ProductSum | Family::Other => after / before,
            _ => 1.0,
        }
    };
    let gains = path.windows(2).map(|pair| (pair[0], gain(pair))).filter(|(_, gain)| *gain >= NOTABLE_GAIN);
    let (id, gain) = greatest(gains, |(_, gain)| *gain)?;
    Some((
        id,
        if graph[id].family() == Family::Other { Sequel::Magnification(gain) } else { Sequel::Cancellation },
    ))
}

/// `own` has the nodes of its statement on the way to the result.
fn loss(case: &Case, at: Id, own: &[Id], has_sequel: bool) -> Loss {
    let graph = case.graph;
    let node = &graph[at];
    let Some(format) = node.format() else { return Loss::Rounding };
    let exact = graph.unrounded[at];
    let error = graph.own_error(at);
    let is_sum = matches!(node.family(), Family::Sum | Family::ProductSum);
    let is_fold = matches!(node.rule, Rule::Fold(_));
    let is_far = error > MOST_ROUNDING_STEPS * format.step(exact);
    let terms = || graph.operands(at).map(f64::abs);
    let additions = running_sum(graph, own);
    let output = case.target.format;
    let is_too_narrow =
        if output.dtype.is_integer() { format.step(exact) > 1.0 } else { format.bits < output.bits };
    if !node.value.is_finite() {
        Loss::Overflow
    } else if exact.abs() > format.largest + format.step(exact) {
        Loss::Saturation
    } else if exact.abs() < format.least_normal && error > exact.abs() * format.step(1.0) {
        Loss::Underflow
    } else if is_sum && is_far && terms().sum::<f64>() > NOTABLE_GAIN * exact.abs() {
        Loss::Cancellation
    } else if is_far && (node.family() == Family::Other || node.part == Part::Outcome) {
        Loss::Approximation
    } else if additions.len() >= LEAST_ADDITIONS && has_drifted(case, additions[0], &format) {
        let is_lost = |id: &&Id| {
            let is_a_term = |sum: Id| graph.operands(sum).any(|it| it == graph[**id].value);
            graph.own_error(**id) > 0.0 && addition_in(graph, **id).is_some_and(is_a_term)
        };
        Loss::Accumulation {
            additions: additions.len() as u64,
            lost: additions.iter().filter(is_lost).count() as u64,
        }
    } else if node.family() == Family::Sum
        && !is_fold
        && has_sequel
        && NOTABLE_GAIN * terms().fold(f64::INFINITY, f64::min) < exact.abs()
    {
        Loss::Absorption
    } else if is_too_narrow {
        Loss::NarrowType
    } else {
        Loss::Rounding
    }
}

/// The node itself if it adds, or the addition that it narrows: a sum in `bfloat16_t` is added in `float` and cast back.
fn addition_in(graph: &Graph, id: Id) -> Option<Id> {
    let narrowed = graph[id].operands.first().copied().filter(|_| graph[id].family() == Family::Conversion);
    Some(narrowed.unwrap_or(id)).filter(|id| matches!(graph[*id].family(), Family::Sum | Family::ProductSum))
}

/// The additions among `own`, the last first, and before those the ones that were still exact.
fn running_sum(graph: &Graph, own: &[Id]) -> Vec<Id> {
    let is_addition = |id: &Id| addition_in(graph, *id).is_some();
    let mut additions: Vec<Id> = own.iter().copied().filter(is_addition).collect();
    let earlier = |id: &Id| {
        let mut operands = graph[*id].operands.iter().copied().filter(is_addition);
        operands.find(|operand| graph[*operand].statement() == graph[*id].statement())
    };
    additions.extend(core::iter::successors(additions.last().and_then(earlier), earlier));
    additions
}

/// Whether a running sum is further off than one rounding could make it.
fn has_drifted(case: &Case, sum: Id, format: &Format) -> bool {
    distance(case.graph[sum].value, case.wide[sum]) > format.step(case.wide[sum])
}
