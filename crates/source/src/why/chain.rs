//! Writes the nodes of a graph down with their values, and chooses those that tell an element's story.

use alloc::{format, string::String, string::ToString, vec, vec::Vec};

use ascend_device::DType;
use ascend_device::record::{Call, Name};
use ascend_engine::inspect::elements::show;
use ascend_lang::SourceFile;
use ascend_reference::exact::Family;
use ascend_spec::text::{Grouped, Text, text};

use super::graph::{Graph, Id, Leaf, Part, Rule, Statement, distance};

/// The operands of a longer reduction are counted, not listed.
const MOST_OPERANDS: usize = 4;
/// In a graph of up to so many steps, a statement is told each time that it is run.
const MOST_UNFOLDED: usize = 12;

/// So many significant digits of a value that was computed in `f64`.
pub(super) fn digits(value: f64, count: usize) -> String {
    let decimals = count.saturating_sub(1);
    let short: f64 = format!("{value:.decimals$e}").parse().unwrap_or(value);
    let most = (0..count.clamp(6, 19)).fold(1.0, |power, _| 10.0 * power);
    let is_plain = short == 0.0 || !short.is_finite() || (1e-4..most).contains(&short.abs());
    if is_plain { short.to_string() } else { format!("{short:e}") }
}

/// With enough digits to tell it from its neighbours of `dtype`.
pub(super) fn precisely(value: f64, dtype: Option<DType>) -> String {
    digits(value, if dtype.is_some_and(|dtype| dtype.size() == 2 && !dtype.is_integer()) { 6 } else { 10 })
}

/// A node that is told, and how many nodes of its statement it stands for.
#[derive(Clone, Copy)]
pub(super) struct Link {
    pub id: Id,
    pub count: u64,
}

pub(super) struct Chain<'a> {
    pub graph: &'a Graph,
    /// Each node in `f64`.
    pub wide: &'a [f64],
    /// What [`links`] gives.
    pub links: &'a [Link],
    /// By allocation.
    pub tensors: &'a [Name],
    pub sources: &'a [SourceFile],
    /// Whether the graph has lines of more than one.
    pub spans_files: bool,
    /// Such as `y[3]`.
    pub element: &'a str,
}

impl Chain<'_> {
    /// `line 18`, with its file if that is in doubt.
    pub fn line(&self, id: Id) -> Text {
        let Some(line) = self.graph[id].site.line else {
            return Text::new("a line of a header", "头文件中的某一行");
        };
        let number = line.number();
        match self.sources.get(line.file()).filter(|_| self.spans_files) {
            Some(SourceFile { name, .. }) => text!("line {number} of {name}", "{name} 第 {number} 行"),
            None => text!("line {number}", "第 {number} 行"),
        }
    }

    pub fn value(&self, id: Id) -> String {
        let node = &self.graph[id];
        match node.dtype {
            None => digits(node.value, 8),
            // The shortest decimal of these is too far from them for the arithmetic to be checked by hand.
            Some(DType::Half | DType::BFloat16) => precisely(node.value, node.dtype),
            Some(dtype) => show(dtype, node.value),
        }
    }

    /// What a node's function gives for the operands that it had, before rounding.
    pub fn unrounded(&self, id: Id) -> String {
        precisely(self.graph.unrounded[id], self.graph[id].dtype)
    }

    pub fn type_name(&self, id: Id) -> &'static str {
        self.graph[id].dtype.map_or("double", DType::cpp_name)
    }

    /// `Adds(2.5, 1)`, `1 / 3` or `x[7]`.
    pub fn operation(&self, id: Id) -> Text {
        let node = &self.graph[id];
        let name = node.name;
        let count = Grouped(node.operands.len() as u64);
        let operands = || node.operands.iter().map(|operand| self.value(*operand)).collect::<Vec<_>>();
        match node.rule {
            Rule::Leaf(Leaf::Input { allocation, index }) => {
                let tensor = self.tensors.get(allocation as usize).map_or("GM", |name| name);
                Text::code(format!("{tensor}[{index}]"))
            }
            Rule::Leaf(Leaf::Constant | Leaf::ScalarCode) | Rule::Match if node.site.call != Call::Scalar => {
                text!("the scalar of {name}", "{name} 的标量")
            }
            Rule::Leaf(Leaf::Constant | Leaf::ScalarCode) | Rule::Match => Text::new("a scalar", "一个标量"),
            Rule::Leaf(Leaf::Padding) => text!("the padding of {name}", "{name} 的填充值"),
            Rule::Leaf(_) | Rule::Leftover => text!("the result of {name}", "{name} 的结果"),
            _ if node.part == Part::Outcome => text!("the result of {name}", "{name} 的结果"),
            Rule::Fold(_) if node.operands.len() > MOST_OPERANDS => {
                text!("{name} of {count} values", "{name}（{count} 个值）")
            }
            _ if matches!(name, "+" | "-" | "*" | "/") => Text::code(operands().join(&format!(" {name} "))),
            _ if name == "convert" => {
                Text::code(format!("{}({})", self.type_name(id), operands().join(", ")))
            }
            _ => Text::code(format!("{name}({})", operands().join(", "))),
        }
    }

    /// `Adds(2.5, 1) = 3.5`.
    pub fn equation(&self, id: Id) -> Text {
        let operation = self.operation(id);
        let value = self.value(id);
        text!("{operation} = {value}", "{operation} = {value}"; operation)
    }

    /// Whether a node only stores its operand in the output.
    pub fn is_store(&self, id: Id) -> bool {
        let is_copy = matches!(self.graph[id].site.call, Call::DataCopy | Call::DataCopyPad | Call::SetValue);
        id == self.graph.root() && is_copy && self.graph[id].operands.len() == 1
    }

    /// One line of a story.
    pub fn sentence(&self, Link { id, count }: &Link) -> Text {
        let node = &self.graph[*id];
        let name = node.name;
        let equation = self.equation(*id);
        let value = self.value(*id);
        let element = self.element;
        let fact = match node.leaf() {
            Some(Leaf::Input { .. }) => text!("{name} reads {equation}", "{name} 读入 {equation}"; equation),
            Some(Leaf::NeverWritten) => {
                text!("{name} reads a value that was never written", "{name} 读到了从未写入的值")
            }
            Some(Leaf::Unfollowed | Leaf::ScalarCode | Leaf::Lost) => {
                text!("{equation}, which is followed no further", "{equation}，不再继续回溯"; equation)
            }
            None if self.is_store(*id) => {
                text!("{name} writes {element} = {value}", "{name} 写入 {element} = {value}")
            }
            _ => equation,
        };
        let wide = precisely(self.wide[*id], node.dtype);
        let is_off = node.format().is_some_and(|format| {
            distance(format.round(self.wide[*id], node.mode), node.value) > 0.0
                || self.graph.own_error(*id).is_infinite()
        });
        let remark = match is_off && !self.is_store(*id) {
            true => text!(" (in higher precision {wide})", "（高精度下为 {wide}）"),
            false => Text::default(),
        };
        let count = Grouped(*count);
        let others = match count.0 {
            1 => Text::default(),
            _ => text!(" It is one of {count} such steps.", "这样的步骤共有 {count} 个。"),
        };
        let line = self.line(*id);
        text!("On {line}, {fact}{remark}.{others}", "{line}：{fact}{remark}。{others}"; line, fact, remark, others)
    }

    /// At most so many steps for a message. Those that change nothing are the first to go, and then the earliest.
    pub fn summary(&self, most: usize) -> Vec<Id> {
        let graph = self.graph;
        let mut steps: Vec<Id> = self.story(usize::MAX).into_iter().map(|link| link.id).collect();
        steps.retain(|id| !self.is_store(*id));
        if steps.len() > most {
            steps.retain(|id| graph.operands(*id).next() != Some(graph[*id].value));
        }
        while steps.len() > most {
            let computed = steps.iter().position(|id| graph[*id].leaf().is_none());
            steps.remove(computed.filter(|place| *place <= 2).unwrap_or(0));
        }
        steps
    }

    /// At most so many links, in the order of time.
    pub fn story(&self, most: usize) -> Vec<Link> {
        let mut links: Vec<Link> = self.links.iter().copied().take(most).collect();
        links.sort_by_key(|link| (self.graph[link.id].time, link.id));
        links
    }
}

/// The nodes that tell of a graph: those that are `wanted`, and then the others from the element backwards.
pub(super) fn links(graph: &Graph, wanted: &[Id]) -> Vec<Link> {
    let is_told = |id: &Id| match graph[*id].rule {
        Rule::Leftover | Rule::Match | Rule::Leaf(Leaf::Constant) => false,
        _ => graph[*id].part != Part::Inner,
    };
    let mut nearest: Vec<Id> = Vec::new();
    let mut is_met = vec![false; graph.nodes.len()];
    let mut meet = |nearest: &mut Vec<Id>, id: Id| {
        nearest.extend((!core::mem::replace(&mut is_met[id], true)).then_some(id))
    };
    wanted.iter().chain([&graph.root()]).for_each(|id| meet(&mut nearest, *id));
    let mut next = 0;
    while let Some(&id) = nearest.get(next) {
        // A maximum is told by the lane that it has come from.
        let is_extreme = graph[id].family() == Family::Extreme;
        let winner = graph[id].operands.iter().find(|it| is_extreme && graph[**it].value == graph[id].value);
        winner.into_iter().chain(&graph[id].operands).for_each(|operand| meet(&mut nearest, *operand));
        next += 1;
    }
    nearest.retain(is_told);

    let kind = |id: Id| -> (Statement, &str, bool) {
        (graph[id].statement(), graph[id].name, graph[id].leaf() == Some(Leaf::Padding))
    };
    let is_folded = nearest.len() > MOST_UNFOLDED;
    let mut links: Vec<Link> = Vec::new();
    for id in nearest {
        let is_alike = |link: &&mut Link| {
            kind(link.id) == kind(id) && (is_folded || graph[link.id].time == graph[id].time)
        };
        match links.iter_mut().find(is_alike) {
            Some(link) => link.count += 1,
            None => links.push(Link { id, count: 1 }),
        }
    }
    links
}
