//! Computes a graph again with one thing changed, and judges whether that reaches the reference.

use alloc::vec::Vec;

use ascend_device::isa::RoundMode;
use ascend_reference::Tolerances;
use ascend_reference::exact::{Family, Format};

use super::graph::{Graph, Id, Rule, Statement, distance, is_same};

/// Which floats are rounded as they are in the kernel. The others are computed in `f64`.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Narrow {
    #[default]
    None,
    Only(Statement),
    All,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Experiment<'a> {
    pub narrow: Narrow,
    /// Integers neither wrap nor saturate.
    pub has_wide_integers: bool,
    /// Another rounding mode for one `Cast`.
    pub mode: Option<(Statement, RoundMode)>,
    /// A statement that passes its first operand on as it is.
    pub skipped: Option<Statement>,
    /// Leaves, in order, that are moved by this share of a step of their type.
    pub moved: (&'a [Id], f64),
    /// Nodes, in order, that are given another value.
    pub replaced: &'a [(Id, f64)],
    /// For each node, whether the reductions and running sums that it goes into leave it out.
    pub left_out: &'a [bool],
}

impl Experiment<'_> {
    /// The value of every node.
    pub fn run(&self, graph: &Graph) -> Vec<f64> {
        let mut values = Vec::with_capacity(graph.nodes.len());
        for id in graph.ids() {
            values.push(self.value(graph, id, &values));
        }
        values
    }

    pub fn result(&self, graph: &Graph) -> f64 {
        self.run(graph)[graph.root()]
    }

    fn value(&self, graph: &Graph, id: Id, values: &[f64]) -> f64 {
        let node = &graph[id];
        if let Ok(place) = self.replaced.binary_search_by_key(&id, |(id, _)| *id) {
            return self.replaced[place].1;
        }
        if let Rule::Leaf(_) = node.rule {
            let (moved, share) = self.moved;
            let format = node.format().filter(|_| moved.binary_search(&id).is_ok());
            return node.value + format.map_or(0.0, |format| share * format.step(node.value));
        }
        if let (true, Some(first)) = (self.skipped == Some(node.statement()), node.operands.first()) {
            return values[*first];
        }
        let is_kept = |operand: &&Id| !self.is_left_out(**operand) || self.is_left_out(id);
        let operands = node.operands.iter().filter(is_kept).map(|operand| values[*operand]);
        let is_whole = node.operands.iter().all(|operand| is_kept(&operand));
        if let (false, Some(replaced)) = (is_whole, node.replaces) {
            return values[node.operands[usize::from(replaced)]];
        }
        let mode = self.mode.filter(|(statement, _)| node.modes != 0 && *statement == node.statement());
        let is_as_it_was = is_whole
            && mode.is_none()
            && operands.clone().zip(graph.operands(id)).all(|(now, then)| is_same(now, then));
        let is_narrow = match self.narrow {
            _ if node.is_integer() => !self.has_wide_integers,
            Narrow::None => mode.is_some(),
            Narrow::Only(statement) => statement == node.statement(),
            Narrow::All => true,
        };
        let mode = mode.map_or(node.mode, |(_, mode)| mode);
        if is_as_it_was {
            return if is_narrow { node.value } else { graph.unrounded[id] };
        }
        let exact = node.apply(mode, operands);
        match node.format().filter(|_| is_narrow) {
            None => exact,
            Some(format)
                if node.is_integer() && !matches!(node.family(), Family::Conversion | Family::Step) =>
            {
                format.wrap(exact)
            }
            Some(_) if !node.is_integer() && matches!(self.narrow, Narrow::Only(_)) => {
                with_own_error(graph, id, exact)
            }
            Some(format) => format.round(exact, mode),
        }
    }

    fn is_left_out(&self, id: Id) -> bool {
        self.left_out.get(id).is_some_and(|is_left_out| *is_left_out)
    }
}

/// Gives `exact` the error that the node had in the kernel, so that the statements' errors add up to the kernel's.
fn with_own_error(graph: &Graph, id: Id, exact: f64) -> f64 {
    let value = graph[id].value;
    match graph.own_error(id) {
        0.0 => exact,
        error if error.is_infinite() || value == 0.0 => value,
        _ => exact + (value - graph.unrounded[id]),
    }
}

/// What an element is, and what it should be.
#[derive(Clone, Copy)]
pub(super) struct Target {
    pub actual: f64,
    pub expected: f64,
    pub format: Format,
    pub tolerances: Tolerances,
    /// The reference is a file's or a function's, whose own arithmetic is not known.
    pub is_foreign: bool,
}

impl Target {
    /// As the output would hold it.
    pub fn stored(&self, value: f64) -> f64 {
        self.format.round(value, RoundMode::Rint)
    }

    pub fn accepts(&self, value: f64) -> bool {
        self.tolerances.accept(self.stored(value), self.expected)
    }

    /// Whether a result does away with the error. Slipping just inside the tolerance is not enough, and a tolerance of
    /// nothing does not rule out a result that is far nearer.
    pub fn is_reached_by(&self, value: f64) -> bool {
        let error = distance(self.actual, self.expected);
        let left = distance(self.stored(value), self.expected);
        if error.is_infinite() {
            return self.accepts(value) || self.is_about(value);
        }
        left <= error / 64.0 || ((self.accepts(value) || self.is_about(value)) && left <= error / 2.0)
    }

    /// Whether a result is as near to the reference as two right ways of computing it are to each other.
    pub fn is_about(&self, value: f64) -> bool {
        const FLOAT_STEPS: f64 = 4.0;
        let in_floats = FLOAT_STEPS * Format::of(ascend_device::DType::Float).step(self.expected);
        let own = if self.is_foreign { self.format.step(self.expected) } else { 0.0 };
        !self.format.dtype.is_integer() && distance(self.stored(value), self.expected) <= in_floats + own
    }
}
