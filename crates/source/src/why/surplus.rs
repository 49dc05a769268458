//! Finds lanes that take part in a reduction and do not belong there, by leaving them out.

use alloc::{vec, vec::Vec};

use ascend_reference::exact::Family;

use super::cause::{Cause, Diagnosis, Surplus};
use super::diagnosis::Case;
use super::experiment::{Experiment, Narrow};
use super::graph::{Graph, Id, Leaf, Rule, Statement, distance, greatest};

/// Lanes of one kind from one statement.
struct Suspects {
    kind: Surplus,
    statement: Statement,
    lanes: Vec<Id>,
    /// The node to name as their source.
    origin: Id,
}

/// Where lanes end that are left out.
#[derive(Clone, Copy, PartialEq)]
enum Reach {
    Reductions,
    /// Also in a running sum or maximum of whole tiles, which then keeps what it had.
    RunningResults,
}

/// The other lanes are rounded as `narrow` says.
pub(super) fn diagnose(case: &Case, narrow: Narrow) -> Option<Diagnosis> {
    let groups = suspects(case);
    let singly = groups.iter().map(core::slice::from_ref);
    let together = Some(&groups[..]).filter(|all| all.len() > 1);
    let trials = singly.take(case.most_runs() / 2).chain(together);
    let trials = trials.flat_map(|groups| [(groups, Reach::Reductions), (groups, Reach::RunningResults)]);
    trials.into_iter().find_map(|(groups, reach)| without(case, groups, reach, narrow))
}

/// For each node, the leaf that its lane has begun as: an input's element if there is one.
fn beginnings(graph: &Graph) -> Vec<Option<Id>> {
    let mut beginnings: Vec<Option<Id>> = Vec::with_capacity(graph.nodes.len());
    for (id, node) in graph.nodes.iter().enumerate() {
        let mut own = node.operands.iter().filter_map(|operand| beginnings[*operand]);
        beginnings.push(match node.rule {
            Rule::Leaf(_) => Some(id),
            Rule::Fold(_) => None,
            _ => own.clone().find(|leaf| graph[*leaf].leaf() != Some(Leaf::Constant)).or(own.next()),
        });
    }
    beginnings
}

fn suspects(case: &Case) -> Vec<Suspects> {
    let graph = case.graph;
    let beginnings = beginnings(graph);
    let leaf = |id: Id| graph[beginnings[id]?].leaf();
    let row = |id: Id| match leaf(id)? {
        Leaf::Input { allocation, index } => {
            Some((allocation, index / (case.row_length)(allocation)?.max(1)))
        }
        _ => None,
    };
    let mut groups: Vec<Suspects> = Vec::new();
    let mut suspect = |kind: Surplus, lane: Id, origin: Id| {
        let statement = graph[origin].statement();
        match groups.iter_mut().find(|group| (group.kind, group.statement) == (kind, statement)) {
            Some(group) => group.lanes.push(lane),
            None => groups.push(Suspects { kind, statement, lanes: vec![lane], origin }),
        }
    };
    for (id, node) in graph.nodes.iter().enumerate() {
        match node.rule {
            Rule::Leaf(Leaf::Padding) => suspect(Surplus::Padding, id, id),
            Rule::Leftover
                if leaf(id) == Some(Leaf::Constant) && graph[node.operands[0]].operands.len() == 1 =>
            {
                suspect(Surplus::Filler, id, id);
            }
            Rule::Leftover => suspect(Surplus::Stale, id, id),
            Rule::Fold(_) => {
                let Some(own_row) = node.operands.first().map(|first| row(*first)) else { continue };
                let is_of_data = leaf(node.operands[0]).is_some_and(|leaf| leaf != Leaf::Constant);
                let next_row = own_row.map(|(allocation, row)| (allocation, row + 1));
                // A reduction down the columns has one lane of each row.
                let runs_on =
                    next_row.is_some() && node.operands.get(1).is_some_and(|it| row(*it) == own_row);
                for (lane, origin) in
                    node.operands.iter().filter_map(|lane| Some((*lane, beginnings[*lane]?)))
                {
                    if is_of_data && leaf(lane) == Some(Leaf::Constant) {
                        suspect(Surplus::Filler, lane, origin);
                    } else if runs_on && row(lane) >= next_row {
                        suspect(Surplus::NextRow, lane, origin);
                    }
                }
            }
            _ => {}
        }
    }
    groups
}

fn without(case: &Case, groups: &[Suspects], reach: Reach, narrow: Narrow) -> Option<Diagnosis> {
    let graph = case.graph;
    // For each node that is left out, the group that it comes from.
    let mut sources: Vec<Option<&Suspects>> = vec![None; graph.nodes.len()];
    for group in groups {
        group.lanes.iter().for_each(|lane| sources[*lane] = Some(group));
    }
    let mut ends = Vec::new();
    for (id, node) in graph.nodes.iter().enumerate() {
        let Some(source) = node.operands.iter().find_map(|operand| sources[*operand]) else { continue };
        let is_running = reach == Reach::RunningResults
            && matches!(node.family(), Family::Sum | Family::ProductSum | Family::Extreme);
        let goes_on = match (node.rule, node.replaces) {
            (Rule::Fold(_), _) => node.operands.iter().any(|operand| sources[*operand].is_none()),
            (_, Some(replaced)) => is_running && sources[node.operands[usize::from(replaced)]].is_none(),
            _ => false,
        };
        match sources[id] {
            None if goes_on => ends.push((id, source)),
            None => sources[id] = Some(source),
            Some(_) => {}
        }
    }
    if ends.is_empty() || sources[graph.root()].is_some() {
        return None;
    }
    let left_out: Vec<bool> = sources.iter().map(Option::is_some).collect();
    let values = Experiment { narrow, left_out: &left_out, ..Experiment::default() }.run(graph);
    let result = values[graph.root()];
    let is_owed_to_precision = narrow == Narrow::None && case.target.is_reached_by(case.wide[graph.root()]);
    if !case.target.is_reached_by(result) || is_owed_to_precision {
        return None;
    }
    let harm = |(id, _): &(Id, &Suspects)| {
        let node = &graph[*id];
        let with_them = node.apply(node.mode, node.operands.iter().map(|operand| values[*operand]));
        let harm = distance(with_them, values[*id]) / with_them.abs().max(values[*id].abs());
        if with_them.is_finite() { harm.max(0.0) } else { f64::INFINITY }
    };
    let (at, group) = greatest(ends.iter().copied(), harm)?;
    let count = |id: Id| graph[id].operands.iter().filter(|operand| left_out[**operand]).count() as u64;
    let lanes = match graph[at].rule {
        Rule::Fold(_) => count(at),
        _ => ends.iter().filter(|(id, _)| graph[*id].statement() == graph[at].statement()).count() as u64,
    };
    Some(Diagnosis { cause: Cause::Surplus { at, origin: group.origin, kind: group.kind, lanes }, result })
}
