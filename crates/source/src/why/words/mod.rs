//! Puts the cause of a wrong value into words.

mod precision;
mod product;
mod unexplained;

use alloc::{string::String, vec::Vec};

use ascend_device::DType;
use ascend_engine::inspect::elements::show;
use ascend_report::{Code, Finding, Location};
use ascend_spec::text::{Grouped, Text, text};

use crate::findings::locate;
use crate::why::cause::{Cause, Diagnosis, Surplus};
use crate::why::chain::{Chain, digits, precisely};
use crate::why::experiment::Target;
use crate::why::graph::{Id, Leaf, distance};

/// How many steps of a chain go into a message.
const MOST_LINKS: usize = 8;

const COMPARE: Text = Text::new(
    "Compare these steps with the reference's formula, and check which elements they read.",
    "请对照真值的公式检查这些步骤，并核对它们读取的是哪些元素。",
);

const ONLY_COPIED: Text = Text::new(
    "This element is only copied. If it should be computed, a count, a mask or a number of repeats stops short of it, or another tensor is copied out. If it is the wrong element, check the copies' offsets and the units of their strides.",
    "该元素只经过了搬运。如果它本应参与计算，则是个数、mask 或迭代次数没有覆盖到它，或搬出的是另一个 Tensor；如果是取错了元素，请检查搬运的偏移和步长的单位。",
);

/// A cause, as a finding has it.
#[derive(Clone)]
pub(crate) struct Explanation {
    pub message: Text,
    pub hint: Text,
    /// The cause's line, and then the others that take part in it.
    pub locations: Vec<Location>,
    /// Without one, those are the lines of all its steps.
    pub has_culprit: bool,
}

pub(super) struct Writer<'a> {
    pub chain: Chain<'a>,
    pub target: Target,
    pub diagnosis: &'a Diagnosis,
    /// Those of the run, among which the device has noted its estimates, flushes and saturations.
    pub findings: &'a [Finding],
}

impl Writer<'_> {
    pub fn explanation(&self) -> Explanation {
        let dtype = self.target.format.dtype;
        let element = self.chain.element;
        let actual = show(dtype, self.target.actual);
        let expected = show(dtype, self.target.expected);
        let fact = text!(
            "{element} is {actual} and should be {expected}.",
            "{element} 是 {actual}，应为 {expected}。"
        );
        let (why, hint) = self.cause();
        let mut nodes = self.diagnosis.cause.nodes();
        let has_culprit = !nodes.is_empty();
        if !has_culprit {
            if let Cause::Unfollowed(end) = self.diagnosis.cause {
                nodes.extend(self.is_product(end).then_some(end));
            }
            nodes.extend(self.steps().into_iter().rev());
        }
        let mut locations: Vec<Location> = Vec::new();
        for place in nodes.into_iter().filter_map(|id| self.locate(id)) {
            if !locations.iter().any(|known| known.line == place.line && known.file == place.file) {
                locations.push(place);
            }
        }
        Explanation { has_culprit, message: fact.then(&why), hint, locations }
    }

    fn locate(&self, id: Id) -> Option<Location> {
        let site = self.chain.graph[id].site;
        locate(site.line?, site.call.name(), self.chain.sources)
    }

    fn result(&self) -> String {
        precisely(self.diagnosis.result, Some(self.target.format.dtype))
    }

    /// The message, and the hint.
    fn cause(&self) -> (Text, Text) {
        let result = self.result();
        match self.diagnosis.cause {
            Cause::Precision { at, ref loss, sequel, breakdown } => {
                self.precision(at, loss, sequel, breakdown)
            }
            Cause::Surplus { at, origin, kind, lanes } => self.surplus(at, origin, kind, lanes),
            Cause::Bound { at, origin } => self.bound(at, origin),
            Cause::PaddedLength { at, padded, length } => self.padded_length(at, padded, length),
            Cause::MadeWhole(at) => self.made_whole(at),
            Cause::RoundedLeaf(leaf) => self.rounded_leaf(leaf),
            Cause::NotFinite(at) if self.is_narrowed_to_infinity(at) => self.narrowed_product(at),
            Cause::NotFinite(at) => self.not_finite(at),
            Cause::Reference => (
                text!(
                    "Rounding alone explains that: in higher precision the same instructions give {result}, so the reference has rounded too.",
                    "这只是舍入误差：同样的指令在高精度下得到 {result}，可见真值本身也经过了舍入。"
                ),
                self.widen(),
            ),
            Cause::Unfollowed(end) if self.is_product(end) => self.wrong_product(end),
            Cause::Unfollowed(end) => self.unfollowed(end),
            Cause::Formula => {
                let steps = self.listed_steps();
                let message = text!(
                    "The kernel computes something else than the reference: in higher precision too, its instructions give {result}. {steps}",
                    "核函数算的不是真值的公式：即使在高精度下，这些指令的结果也是 {result}。{steps}"; steps
                );
                (message, self.compare())
            }
        }
    }

    fn compare(&self) -> Text {
        let doubt = Text::new(
            "Make sure too that the reference was made from these inputs, and in this type.",
            "也请确认真值确实来自这些输入，且数据类型一致。",
        );
        let graph = self.chain.graph;
        let is_input = |id: Id| matches!(graph[id].leaf(), Some(Leaf::Input { .. }));
        let is_copy = matches!(self.steps()[..], [only] if is_input(only));
        let hint = if is_copy { ONLY_COPIED } else { COMPARE };
        if self.target.is_foreign { hint.then(&doubt) } else { hint }
    }

    fn steps(&self) -> Vec<Id> {
        self.chain.summary(MOST_LINKS)
    }

    fn listed_steps(&self) -> Text {
        let step = |id: Id| {
            let equation = self.chain.equation(id);
            let line = self.chain.line(id);
            text!("{equation} ({line})", "{equation}（{line}）"; equation, line)
        };
        let join = |all: Text, next: Text| text!("{all}; {next}", "{all}；{next}"; all, next);
        let steps = self.steps().into_iter().map(step).reduce(join).unwrap_or_default();
        if self.chain.summary(usize::MAX).len() > self.steps().len() {
            return text!("Its main steps: {steps}.", "主要步骤是：{steps}。"; steps);
        }
        text!("Its steps: {steps}.", "各步依次是：{steps}。"; steps)
    }

    fn widen(&self) -> Text {
        let Target { actual, expected, format, .. } = self.target;
        let error = distance(actual, expected);
        let (key, needed) = if error < 0.1 * expected.abs() && !format.dtype.is_integer() {
            ("rtol", error / expected.abs())
        } else {
            ("atol", error)
        };
        let needed = digits(1.06 * needed, 2);
        text!(
            "If that is accurate enough, widen {key}: this element needs {needed}.",
            "如果这样的精度可以接受，请放宽 {key}：该元素需要 {needed}。"
        )
    }

    /// The hint of what the device has noted under `code`, on this node's line if that `must` be.
    fn noted_hint(&self, code: Code, on_line_of: Option<Id>) -> Option<Text> {
        let place = on_line_of.and_then(|id| self.locate(id));
        let is_there =
            |finding: &&Finding| place.as_ref().is_none_or(|place| finding.locations.contains(place));
        self.findings.iter().filter(|finding| finding.code == code).find(is_there).map(|it| it.hint.clone())
    }

    fn surplus(&self, at: Id, origin: Id, kind: Surplus, lanes: u64) -> (Text, Text) {
        let chain = &self.chain;
        let line = chain.line(at);
        let name = chain.graph[at].site.call.name();
        let from = chain.line(origin);
        let source = chain.graph[origin].site.call.name();
        let value = chain.value(origin);
        let element = chain.operation(origin);
        let count = Grouped(lanes);
        let lanes = if lanes == 1 {
            Text::new("1 lane", "1 个元素")
        } else {
            text!("{count} lanes", "{count} 个元素")
        };
        let what = match kind {
            Surplus::Padding => text!(
                "padding, which {source} on {from} has filled with {value}",
                "填充值，即{from}的 {source} 填入的 {value}"; from
            ),
            Surplus::Filler => text!(
                "padding, which hold no data but the filler {value} from {from}",
                "填充值，其中不是数据，而是{from}填入的 {value}"; from
            ),
            Surplus::Stale => text!(
                "stale padding: the latest write stops short of them, so they still hold what {source} on {from} left from an earlier tile",
                "残留数据：最近一次写入没有覆盖它们，其中仍是{from}的 {source} 此前留下的值"; from
            ),
            Surplus::NextRow => text!(
                "padding past the row's end, which hold the next row, from {element} on",
                "行尾之后的对齐部分，其中是从 {element} 开始的下一行"; element
            ),
        };
        let result = self.result();
        let message = text!(
            "On {line}, {name} takes in {lanes} of {what}. Without them the same instructions give {result}.",
            "{line}的 {name} 多算了 {lanes}，它们是{what}。去掉它们后，同样的指令得到 {result}。"; line, lanes, what
        );
        let hint = Text::new(
            "Give it the true count or a mask. Or, just before it, fill those lanes with a value that changes nothing: 0 for a sum, the lowest value for a maximum.",
            "请传入真实的元素个数或 mask；或者在这一步之前，把这些位置填成不影响结果的值：求和填 0，求最大值填最小值。",
        );
        (message, hint)
    }

    fn bound(&self, at: Id, origin: Id) -> (Text, Text) {
        let chain = &self.chain;
        let line = chain.line(at);
        let operation = chain.operation(at);
        let from = chain.line(origin);
        let value = chain.value(origin);
        let result = self.result();
        let message = text!(
            "On {line}, {operation} keeps the constant {value} from {from} in place of the data. Without that initial value or bound, the same instructions give {result}.",
            "{line}的 {operation} 保留了来自{from}的常量 {value}，而不是数据。去掉这个初值或界限后，同样的指令得到 {result}。"; line, operation, from
        );
        let hint = Text::new(
            "Start a running maximum from the type's lowest value, and a minimum from its highest. If this is a clamp, the reference has none, or another bound.",
            "逐块求最大值时，初值应取该类型的最小值；求最小值时取最大值。如果这一步是截断，那么真值没有截断，或界限不同。",
        );
        (message, hint)
    }

    fn padded_length(&self, at: Id, padded: u64, length: u64) -> (Text, Text) {
        let line = self.chain.line(at);
        let operation = self.chain.operation(at);
        let padded = Grouped(padded);
        let length = Grouped(length);
        let result = self.result();
        let message = text!(
            "On {line}, {operation} divides by {padded}, which is the padded length of {length} elements. Divided by {length}, the same instructions give {result}.",
            "{line}的 {operation} 相当于除以 {padded}，而这是 {length} 个元素对齐后的长度。改为除以 {length} 后，同样的指令得到 {result}。"; line, operation
        );
        let hint = Text::new(
            "Divide a mean or a variance by the true number of elements. The padded length is only for buffers and strides.",
            "求均值或方差时，请除以真实的元素个数；对齐后的长度只用于缓冲大小和步长。",
        );
        (message, hint)
    }

    fn made_whole(&self, at: Id) -> (Text, Text) {
        let line = self.chain.line(at);
        let equation = self.chain.equation(at);
        let result = self.result();
        let message = text!(
            "On {line}, {equation}: from float to float, every rounding mode rounds to a whole number. Without that Cast the same instructions give {result}.",
            "{line}的 {equation}：从 float 转到 float 时，任何舍入模式都会取整。去掉这个 Cast 后，同样的指令得到 {result}。"; line, equation
        );
        let hint = Text::new(
            "Where the two types are the same, copy the tensor or use it as it is: `if constexpr` can leave the Cast out.",
            "两个类型相同时，请直接复制或沿用原 Tensor：可以用 `if constexpr` 跳过 Cast。",
        );
        (message, hint)
    }

    fn rounded_leaf(&self, leaf: Id) -> (Text, Text) {
        let chain = &self.chain;
        let node = &chain.graph[leaf];
        let line = chain.line(leaf);
        let operation = chain.operation(leaf);
        let value = precisely(node.value, node.dtype);
        let dtype = chain.type_name(leaf);
        let bits = node.format().map_or(0, |format| format.bits);
        let result = self.result();
        let fact = if node.value == 0.0 {
            text!(
                "On {line}, {operation} is 0. An epsilon that is too small for {dtype} underflows to that, and so does a tiny scale.",
                "{line}中{operation}是 0。过小的 epsilon 或系数在 {dtype} 中会下溢为 0。"; line, operation
            )
        } else {
            text!(
                "On {line}, {operation} is {value}, rounded to the {bits} significant bits of {dtype}.",
                "{line}中{operation}是 {value}，已被舍入到 {dtype} 的 {bits} 位有效位。"; line, operation
            )
        };
        let evidence = text!(
            "With a value that rounds to it, and in higher precision, the same instructions give {result}.",
            "换成一个舍入后与它相同的值，同样的指令在高精度下得到 {result}。"
        );
        let hint = match node.dtype.map(DType::size) {
            Some(2) => Text::new(
                "Keep this value in float, and the steps that use it.",
                "请让这个值以及用到它的步骤都使用 float。",
            ),
            _ => Text::new(
                "Look for a form of the formula that is less sensitive to it.",
                "请改用对它不那么敏感的公式。",
            )
            .then(&self.widen()),
        };
        (fact.then(&evidence), hint)
    }
}
