//! Words for a wrong value that no experiment explains: its first NaN or infinity, or where its chain ends.

use alloc::vec::Vec;

use ascend_reference::exact::Family;
use ascend_report::Code;
use ascend_spec::text::{Text, text};

use super::Writer;
use crate::why::cause::Loss;
use crate::why::graph::{Id, Leaf};

impl Writer<'_> {
    pub(super) fn not_finite(&self, at: Id) -> (Text, Text) {
        let chain = &self.chain;
        let graph = chain.graph;
        let node = &graph[at];
        let line = chain.line(at);
        let equation = chain.equation(at);
        let dtype = chain.type_name(at);
        let result = self.result();
        let what = if node.value.is_nan() { Text::code("NaN") } else { Text::new("infinity", "无穷大") };
        let first = text!("The first {what} appears on {line}: {equation}.", "{what}最早出现在{line}：{equation}。"; what, line, equation);
        let operands: Vec<f64> = graph.operands(at).collect();
        let is_reciprocal = matches!(node.name, "Reciprocal" | "Rsqrt" | "rsqrt");
        let divides_by_zero =
            (node.family() == Family::Quotient || is_reciprocal) && operands.last() == Some(&0.0);
        let (why, hint) = match node.leaf() {
            Some(Leaf::Unfollowed | Leaf::ScalarCode | Leaf::Lost) => {
                let hint = text!(
                    "Check that its operands are finite, and that it does not overflow {dtype}.",
                    "请检查它的操作数是否有限，以及结果是否超出 {dtype} 的范围而溢出。"
                );
                return (first.then(&self.loose_end(at)), hint);
            }
            Some(Leaf::Constant) => (
                text!(
                    "A constant that overflows {dtype} becomes infinite.",
                    "超出 {dtype} 范围的常量会溢出为无穷大。"
                ),
                Text::new("Use a finite value that the type has.", "请改用该类型能表示的有限值。"),
            ),
            Some(_) => (
                Text::new("The reference does not let it through.", "真值的计算不会让它传到结果中。"),
                Text::new(
                    "Leave it out, or replace it by Compare and Select.",
                    "请不让它参与计算，或用 Compare 和 Select 替换它。",
                ),
            ),
            None if operands.iter().any(|operand| operand.is_infinite()) => (
                Text::new(
                    "Its infinite operands were given, as a mask's fill is.",
                    "其中的无穷大是给定的值，例如掩码的填充值。",
                ),
                Text::new(
                    "Fill with a large finite value, or Select the result where all is masked.",
                    "请改用绝对值很大的有限值填充，或在全部被掩蔽的位置用 Select 选定结果。",
                ),
            ),
            None if divides_by_zero => (
                Text::new("That is a division by zero.", "这是除以 0。"),
                Text::new(
                    "If the reference adds an epsilon to the divisor, add it too. Otherwise see in the story why the divisor is 0, or Select another result there.",
                    "如果真值的公式给除数加了 epsilon，请同样加上；否则请沿该元素的计算过程查明除数为何是 0，或在该处用 Select 选用其他结果。",
                ),
            ),
            None if node.value.is_nan() || operands.first() == Some(&0.0) => (
                Text::new(
                    "The operand is outside the function's domain: zero or negative, for a root or a logarithm.",
                    "操作数超出了该函数的定义域，例如对 0 或负数开方、取对数。",
                ),
                Text::new(
                    "Clamp the operand or add an epsilon, as the reference does, or check the steps that lead to it.",
                    "请像真值那样先截断操作数或加上 epsilon，或检查它之前的步骤。",
                ),
            ),
            None => (
                text!("It overflows {dtype}.", "它超出了 {dtype} 的范围，发生溢出。"),
                self.remedy(at, &Loss::Overflow, None),
            ),
        };
        let evidence = match self.diagnosis.result.is_finite() {
            _ if node.leaf() == Some(Leaf::Constant) => Text::default(),
            true => text!(
                "In higher precision the same instructions give {result}, which is not the reference either, so something else is wrong too.",
                "同样的指令在高精度下得到 {result}，仍与真值不符，因此还有别的问题。"
            ),
            false => text!("Higher precision gives {result} too.", "高精度下的结果同样是 {result}。"),
        };
        (first.then(&why).then(&evidence), hint)
    }

    /// Why a leaf is followed no further.
    fn loose_end(&self, end: Id) -> Text {
        let line = self.chain.line(end);
        let equation = self.chain.equation(end);
        let why = match self.chain.graph[end].leaf() {
            Some(Leaf::ScalarCode) => Text::new(
                "the scalar code that it may come from is not followed",
                "它可能来自标量代码，而这部分无法回溯",
            ),
            None => Text::new(
                "several scalars had that value, and which one this is cannot be told",
                "有多个标量都是这个值，无法判断它来自哪一个",
            ),
            Some(Leaf::Lost) => {
                Text::new("what lies before it is beyond the replay's limits", "更早的部分超出了重放的上限")
            }
            _ => Text::new(
                "the replay does not follow values through that call",
                "重放无法回溯该调用内部的计算",
            ),
        };
        text!("The chain ends on {line}, at {equation}: {why}.", "回溯止于{line}的 {equation}：{why}。"; line, equation, why)
    }

    pub(super) fn unfollowed(&self, end: Id) -> (Text, Text) {
        let graph = self.chain.graph;
        let mut message = Text::new("No cause was found.", "未能找到原因。").then(&self.loose_end(end));
        if self.steps().len() > 1 {
            let result = self.result();
            let rest = text!(
                "The steps that were followed give {result} in higher precision, so their rounding alone does not explain it.",
                "已回溯的步骤在高精度下得到 {result}，因此仅凭它们的舍入无法解释。"
            );
            message = message.then(&rest).then(&self.listed_steps());
        }
        let name = graph[end].site.call.name();
        let noted = [Code::InputRange, Code::CoarseResult, Code::ClippedResult];
        let usual = text!(
            "Check the operands and parameters that lead to {name}, and compare the steps with the reference's formula.",
            "请检查 {name} 之前的操作数和参数，并对照真值的公式检查各个步骤。"
        );
        (message, noted.into_iter().find_map(|code| self.noted_hint(code, Some(end))).unwrap_or(usual))
    }
}
