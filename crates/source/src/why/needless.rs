//! Finds a constant or a step that the reference lacks, by leaving it out.

use alloc::vec::Vec;

use ascend_device::isa::Op;
use ascend_device::record::Call;
use ascend_reference::exact::Family;

use super::cause::{Cause, Diagnosis};
use super::diagnosis::Case;
use super::experiment::Experiment;
use super::graph::{Id, Rule};

pub(super) fn diagnose(case: &Case) -> Option<Diagnosis> {
    if case.target.is_reached_by(case.wide[case.graph.root()]) {
        return None;
    }
    bound(case).or_else(|| made_whole(case))
}

/// A maximum or minimum has kept a constant, as a running maximum of negative numbers does that starts from 0.
fn bound(case: &Case) -> Option<Diagnosis> {
    let graph = case.graph;
    let kept = |at: Id| {
        let node = &graph[at];
        let mut winners = node.operands.iter().filter(|operand| graph[**operand].value == node.value);
        Some((at, winners.find_map(|operand| graph.constant_behind(*operand))?))
    };
    let kept: Vec<(Id, Id)> =
        graph.ids().filter(|id| graph[*id].family() == Family::Extreme).filter_map(kept).collect();
    let statements = graph.statements(kept.iter().map(|(_, origin)| *origin));
    statements.into_iter().take(case.most_runs() / 2).find_map(|statement| {
        let own = || kept.iter().copied().filter(|(_, origin)| graph[*origin].statement() == statement);
        let (at, origin) = own().next()?;
        let mut constants: Vec<Id> = own().map(|(_, origin)| origin).collect();
        constants.sort_unstable();
        let at_infinity =
            |share: f64| Experiment { moved: (&constants, share), ..Experiment::default() }.result(graph);
        let mut results = [f64::NEG_INFINITY, f64::INFINITY].into_iter().map(at_infinity);
        let result = results.find(|result| result.is_finite() && case.target.is_reached_by(*result))?;
        Some(Diagnosis { cause: Cause::Bound { at, origin }, result })
    })
}

/// A `Cast` from `float` to `float` is taken for a copy, as in a template that casts whatever its type is.
fn made_whole(case: &Case) -> Option<Diagnosis> {
    let graph = case.graph;
    let rounds = |id: &Id| {
        let node = &graph[*id];
        matches!(node.rule, Rule::Whole) && !node.is_integer() && node.site.call == Call::Vector(Op::Cast)
    };
    let statements = graph.statements(graph.ids().filter(rounds));
    statements.into_iter().take(case.most_runs()).find_map(|statement| {
        let at = graph.ids().filter(rounds).rfind(|id| graph[*id].statement() == statement)?;
        let result = Experiment { skipped: Some(statement), ..Experiment::default() }.result(graph);
        case.target.is_reached_by(result).then_some(Diagnosis { cause: Cause::MadeWhole(at), result })
    })
}
