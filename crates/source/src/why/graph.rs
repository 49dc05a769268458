//! All the values that one element was computed from, each with the operation that gave it.

use alloc::{vec, vec::Vec};

use ascend_device::DType;
use ascend_device::isa::{CmpMode, RoundMode};
use ascend_device::record::{Call, Line, Site};
use ascend_reference::exact::{Family, Format, Function, larger, smaller, to_whole};

/// A node's place in its graph.
pub(super) type Id = usize;

/// A value that the graph does not compute.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Leaf {
    /// An element that the host has put into GM.
    Input {
        allocation: u32,
        index: u64,
    },
    Constant,
    /// The filler of a `DataCopyPad`.
    Padding,
    NeverWritten,
    /// The result of a call that is not followed, or bytes that are read as another type than was written.
    Unfollowed,
    /// A scalar that may have been computed from loaded values.
    ScalarCode,
    /// What it came from is no longer on the tape, or beyond the graph's limit.
    Lost,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fold {
    Sum,
    Mean,
    Product,
    Max,
    Min,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Rule {
    Leaf(Leaf),
    Map(Function),
    /// To a whole number, by the node's mode.
    Whole,
    Fold(Fold),
    /// 1 or 0.
    Compare(CmpMode),
    /// The second operand if the first is 1, and else the third.
    Select,
    /// Its operand, in a lane that the latest write to its tensor has stopped short of.
    Leftover,
    /// A scalar that is taken for its first operand, since that has its value. It may be its second, or with none a
    /// constant.
    Match,
}

/// How a node relates to its call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Part {
    /// It is one lane of an instruction, or one operation of scalar code.
    Own,
    /// It is a step of a library function's formula, which the kernel never sees.
    Inner,
    /// It is that formula's result, as the function has given it.
    Outcome,
}

/// The nodes of one call on one line, over all its lanes and all the turns of its loops.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Statement {
    pub line: Option<Line>,
    pub call: Call,
}

#[derive(Clone, Debug)]
pub(super) struct Node {
    pub rule: Rule,
    pub operands: Vec<Id>,
    /// What the kernel had.
    pub value: f64,
    /// `None` for a double.
    pub dtype: Option<DType>,
    /// The call's, or an operator's sign.
    pub name: &'static str,
    pub site: Site,
    /// The number of its entry on the tape, which orders nodes in time.
    pub time: usize,
    /// Its call's number in the stepper.
    pub call_number: Option<u64>,
    pub part: Part,
    pub mode: RoundMode,
    /// A bit for each mode that a `Cast` has for these types.
    pub modes: u8,
    /// The operand whose place the result takes, as a running sum's does.
    pub replaces: Option<u8>,
}

impl Node {
    pub fn statement(&self) -> Statement {
        Statement { line: self.site.line, call: self.site.call }
    }

    pub fn family(&self) -> Family {
        match self.rule {
            Rule::Map(function) => function.family,
            Rule::Whole | Rule::Compare(_) => Family::Step,
            Rule::Fold(Fold::Sum | Fold::Mean) => Family::Sum,
            Rule::Fold(Fold::Product) => Family::Product,
            Rule::Fold(_) => Family::Extreme,
            Rule::Leaf(_) | Rule::Select | Rule::Leftover | Rule::Match => Family::Conversion,
        }
    }

    pub fn leaf(&self) -> Option<Leaf> {
        if let Rule::Leaf(leaf) = self.rule { Some(leaf) } else { None }
    }

    pub fn format(&self) -> Option<Format> {
        self.dtype.map(Format::of)
    }

    pub fn is_integer(&self) -> bool {
        self.dtype.is_some_and(DType::is_integer)
    }

    /// Its function of these operands, in `f64`.
    pub fn apply(&self, mode: RoundMode, mut operands: impl Iterator<Item = f64>) -> f64 {
        if let Rule::Fold(fold) = self.rule {
            let (sum, count) = match fold {
                Fold::Product => return operands.product(),
                Fold::Max => return operands.fold(f64::NEG_INFINITY, larger),
                Fold::Min => return operands.fold(f64::INFINITY, smaller),
                _ => operands.fold((0.0, 0.0), |(sum, count), term| (sum + term, count + 1.0)),
            };
            return if fold == Fold::Mean { sum / count } else { sum };
        }
        let [a, b, c] = core::array::from_fn(|_| operands.next().unwrap_or(0.0));
        match self.rule {
            Rule::Map(function) => (function.apply)(a, b, c),
            Rule::Whole => to_whole(a, mode),
            Rule::Compare(mode) => f64::from(u8::from(match mode {
                CmpMode::Lt => a < b,
                CmpMode::Gt => a > b,
                CmpMode::Eq => a == b,
                CmpMode::Le => a <= b,
                CmpMode::Ge => a >= b,
                CmpMode::Ne => a != b,
            })),
            Rule::Select if a == 0.0 => c,
            Rule::Select => b,
            Rule::Leftover | Rule::Match => a,
            Rule::Leaf(_) | Rule::Fold(_) => self.value,
        }
    }
}

/// Equal, or both NaN.
pub(super) fn is_same(a: f64, b: f64) -> bool {
    a == b || (a.is_nan() && b.is_nan())
}

/// How far apart two values are: infinitely, if only one is a number.
pub(super) fn distance(a: f64, b: f64) -> f64 {
    match (a - b).abs() {
        _ if is_same(a, b) => 0.0,
        apart if apart.is_nan() => f64::INFINITY,
        apart => apart,
    }
}

/// The same as a share of `exact`.
pub(super) fn relative_distance(value: f64, exact: f64) -> f64 {
    match distance(value, exact) {
        apart if apart == 0.0 || apart.is_infinite() => apart,
        apart => apart / exact.abs(),
    }
}

/// The first of the items with the greatest score.
pub(super) fn greatest<T>(items: impl IntoIterator<Item = T>, score: impl Fn(&T) -> f64) -> Option<T> {
    let scored = items.into_iter().map(|item| (score(&item), item));
    scored.reduce(|best, next| if next.0 > best.0 { next } else { best }).map(|(_, item)| item)
}

pub(super) struct Graph {
    /// Each comes after its operands, so the element is the last.
    pub nodes: Vec<Node>,
    /// For each node, what its function gives for the operands that the kernel had.
    pub unrounded: Vec<f64>,
}

impl Graph {
    /// Of `nodes`, in any order, those that `root` depends on.
    pub fn new(nodes: Vec<Node>, root: Id) -> Self {
        let mut places = vec![None; nodes.len()];
        let mut order = Vec::new();
        let mut path = vec![(root, 0)];
        while let Some((id, next)) = path.pop() {
            match nodes[id].operands.get(next) {
                Some(operand) if places[*operand].is_some() => path.push((id, next + 1)),
                Some(operand) => path.extend([(id, next + 1), (*operand, 0)]),
                None => {
                    places[id] = Some(order.len());
                    order.push(id);
                }
            }
        }
        let mut unplaced: Vec<_> = nodes.into_iter().map(Some).collect();
        let mut nodes: Vec<Node> = order.into_iter().filter_map(|id| unplaced[id].take()).collect();
        for operand in nodes.iter_mut().flat_map(|node| &mut node.operands) {
            *operand = places[*operand].unwrap_or_default();
        }
        let unrounded = |node: &Node| node.apply(node.mode, node.operands.iter().map(|id| nodes[*id].value));
        Self { unrounded: nodes.iter().map(unrounded).collect(), nodes }
    }

    /// The same values, with each doubtful scalar taken the other way. `None` if that changes nothing in `wide`.
    pub fn rematched(&self, wide: &[f64]) -> Option<Self> {
        self.doubtful_scalar(wide)?;
        let mut nodes = self.nodes.clone();
        for node in nodes.iter_mut().filter(|node| matches!(node.rule, Rule::Match)) {
            node.operands.remove(0);
            if node.operands.is_empty() {
                node.rule = Rule::Leaf(Leaf::Constant);
            }
        }
        Some(Self::new(nodes, self.root()))
    }

    /// A scalar whose two readings differ in `f64`, where the nodes have the values `wide`.
    pub fn doubtful_scalar(&self, wide: &[f64]) -> Option<Id> {
        self.ids().rfind(|id| {
            let node = &self.nodes[*id];
            let other = || node.operands.get(1).map_or(node.value, |other| wide[*other]);
            matches!(node.rule, Rule::Match) && !is_same(wide[*id], other())
        })
    }

    pub fn root(&self) -> Id {
        self.nodes.len() - 1
    }

    pub fn ids(&self) -> core::ops::Range<Id> {
        0..self.nodes.len()
    }

    /// The operands of a node, as the kernel had them.
    pub fn operands(&self, id: Id) -> impl Iterator<Item = f64> + Clone {
        self.nodes[id].operands.iter().map(|operand| self.nodes[*operand].value)
    }

    /// How far a node's own arithmetic has moved it.
    pub fn own_error(&self, id: Id) -> f64 {
        distance(self.nodes[id].value, self.unrounded[id])
    }

    /// The constant that a node is a mere copy of.
    pub fn constant_behind(&self, mut id: Id) -> Option<Id> {
        loop {
            match self[id].operands[..] {
                [] => return (self[id].leaf() == Some(Leaf::Constant)).then_some(id),
                [only] if self[only].value == self[id].value => id = only,
                _ => return None,
            }
        }
    }

    /// The leaf nearest to the element behind which there is more that could not be followed.
    pub fn loose_end(&self) -> Option<Id> {
        let is_loose = |id: &Id| {
            matches!(self.nodes[*id].leaf(), Some(Leaf::Unfollowed | Leaf::ScalarCode | Leaf::Lost))
        };
        self.ids().filter(is_loose).max_by_key(|id| self.nodes[*id].time)
    }

    /// The distinct statements of some nodes.
    pub fn statements(&self, ids: impl Iterator<Item = Id>) -> Vec<Statement> {
        let mut statements = Vec::new();
        for statement in ids.map(|id| self.nodes[id].statement()) {
            if !statements.contains(&statement) {
                statements.push(statement);
            }
        }
        statements
    }
}

impl core::ops::Index<Id> for Graph {
    type Output = Node;

    fn index(&self, id: Id) -> &Node {
        &self.nodes[id]
    }
}
