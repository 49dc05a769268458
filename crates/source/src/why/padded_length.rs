//! Finds a mean or a variance that is divided by a padded length, by dividing by the data's own.

use alloc::{collections::BTreeMap, collections::BTreeSet, vec::Vec};

use ascend_reference::exact::Family;

use super::cause::{Cause, Diagnosis};
use super::diagnosis::Case;
use super::experiment::Experiment;
use super::graph::{Graph, Id, Leaf};

/// What lengths are rounded up to: from a data block of floats to a repeat of bytes.
const UNITS: [u64; 6] = [8, 16, 32, 64, 128, 256];
/// How far a reciprocal that was rounded to `bfloat16_t` can be off.
const RECIPROCAL_ERROR: f64 = 1.0 / 256.0;

/// A constant by which a step divides, or whose reciprocal it multiplies by.
#[derive(Clone, Copy)]
struct Divisor {
    at: Id,
    operand: Id,
    is_reciprocal: bool,
}

impl Divisor {
    /// Whether it stands for this number of elements.
    fn is(self, graph: &Graph, count: u64) -> bool {
        let value = graph[self.operand].value.abs();
        match self.is_reciprocal {
            true => (value * count as f64 - 1.0).abs() <= RECIPROCAL_ERROR,
            false => value == count as f64,
        }
    }

    /// The operand, with the value that it has for another number of elements.
    fn for_count(self, graph: &Graph, count: u64) -> (Id, f64) {
        let value = if self.is_reciprocal { 1.0 / count as f64 } else { count as f64 };
        (self.operand, value.copysign(graph[self.operand].value))
    }
}

pub(super) fn diagnose(case: &Case) -> Option<Diagnosis> {
    let graph = case.graph;
    let has_sum = graph.nodes.iter().any(|node| matches!(node.family(), Family::Sum | Family::ProductSum));
    if !has_sum || case.target.is_reached_by(case.wide[graph.root()]) {
        return None;
    }
    let divisors = divisors(graph);
    let rounded_up = |length: u64| UNITS.map(|unit| (length, length.next_multiple_of(unit)));
    let pairs: BTreeSet<(u64, u64)> =
        lengths(case).into_iter().flat_map(rounded_up).filter(|(length, padded)| padded > length).collect();
    let mut runs_left = case.most_runs();
    for (length, padded) in pairs {
        let all: Vec<Divisor> = divisors.iter().copied().filter(|it| it.is(graph, padded)).collect();
        // Each statement alone, and then all together, as a mean and its variance need.
        let statements = graph.statements(all.iter().map(|it| it.at));
        let together = (statements.len() > 1).then_some(None);
        for only in statements.into_iter().map(Some).chain(together) {
            runs_left = runs_left.checked_sub(1)?;
            let own = || all.iter().filter(|it| only.is_none_or(|only| graph[it.at].statement() == only));
            let mut replaced: Vec<(Id, f64)> = own().map(|it| it.for_count(graph, length)).collect();
            replaced.sort_unstable_by_key(|(id, _)| *id);
            let result = Experiment { replaced: &replaced, ..Experiment::default() }.result(graph);
            if case.target.is_reached_by(result) {
                let at = own().map(|it| it.at).min_by_key(|at| graph[*at].time)?;
                return Some(Diagnosis { cause: Cause::PaddedLength { at, padded, length }, result });
            }
        }
    }
    None
}

fn divisors(graph: &Graph) -> Vec<Divisor> {
    let mut divisors = Vec::new();
    for (at, node) in graph.nodes.iter().enumerate() {
        let operands = match node.family() {
            Family::Quotient => node.operands.get(1..).unwrap_or_default(),
            Family::Product => &node.operands[..],
            _ => continue,
        };
        let is_reciprocal = node.family() == Family::Product;
        let constants = operands.iter().copied().filter(|it| graph.constant_behind(*it).is_some());
        divisors.extend(constants.map(|operand| Divisor { at, operand, is_reciprocal }));
    }
    divisors
}

/// The lengths that the data may have: of each input's rows, and of the part of it that the element is made of.
fn lengths(case: &Case) -> BTreeSet<u64> {
    let mut read: BTreeMap<u32, BTreeSet<u64>> = BTreeMap::new();
    for node in &case.graph.nodes {
        if let Some(Leaf::Input { allocation, index }) = node.leaf() {
            read.entry(allocation).or_default().insert(index);
        }
    }
    read.retain(|_, indices| indices.len() > 1);
    let rows = read.keys().filter_map(|allocation| (case.row_length)(*allocation));
    rows.chain(read.values().map(|indices| indices.len() as u64)).collect()
}
