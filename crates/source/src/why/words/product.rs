//! Words for a chain that begins at a matmul's result, whose own sums the replay does not follow.

use ascend_device::DType;
use ascend_device::record::Call;
use ascend_spec::text::{Text, text};

use super::Writer;
use crate::why::experiment::Target;
use crate::why::graph::{Id, Leaf, distance};

/// A relative error that a long sum of floats can have.
const SLIGHT: f64 = 1e-5;

const SUSPECTS: Text = Text::new(
    "Check which operands are transposed, the bias, the tiling's M, N and K against the tensors' shapes, each core's offsets into A, B and C, the tails, and that a sum over K is started afresh only once. The pattern of the wrong elements tells these apart.",
    "请检查各操作数是否转置、Bias、Tiling 的 M、N、K 是否与张量形状一致、各核在 A、B、C 中的偏移和尾块，并确认沿 K 的累加只在开始时清零一次。出错元素的分布有助于区分这些原因。",
);

impl Writer<'_> {
    pub(super) fn is_product(&self, id: Id) -> bool {
        let node = &self.chain.graph[id];
        node.site.call == Call::Fixpipe && node.leaf() == Some(Leaf::Unfollowed)
    }

    pub(super) fn is_narrowed_to_infinity(&self, id: Id) -> bool {
        let node = &self.chain.graph[id];
        self.is_product(id) && node.dtype == Some(DType::Half) && node.value.is_infinite()
    }

    pub(super) fn narrowed_product(&self, at: Id) -> (Text, Text) {
        let line = self.chain.line(at);
        let value = self.chain.value(at);
        let message = text!(
            "The first infinity appears in the result of the matmul on {line}, which is {value}. The cube sums in 32 bits, so unless an operand is infinite already, the sum overflows where it is narrowed to half, whose largest value is 65504.",
            "无穷大最早出现在{line}的矩阵乘结果中，其值为 {value}。Cube 以 32 位累加，因此除非操作数本身已是无穷大，否则就是累加结果转成 half 时溢出了（half 的最大值是 65504）。"; line
        );
        let hint = Text::new(
            "Take the result as float and narrow it after the steps that make it smaller, or scale an operand first. If the product should not be that large, check the transposes and the tiling's shape.",
            "请以 float 取出结果，待后续步骤把数值缩小后再转换，或先缩放某个操作数。如果乘积本不该这么大，请检查转置和 Tiling 中的形状。",
        );
        (message, hint)
    }

    pub(super) fn wrong_product(&self, end: Id) -> (Text, Text) {
        let line = self.chain.line(end);
        let value = self.chain.value(end);
        let result = self.result();
        let fact = text!("The matmul on {line} gives {value}.", "{line}的矩阵乘得到 {value}。"; line);
        let verdict = if self.steps().len() > 1 {
            text!(
                "The other steps give {result} in higher precision, so their rounding alone does not explain it. Either that product is wrong, or those steps are not the reference's: the replay does not follow the cube's sums.",
                "其余步骤在高精度下得到 {result}，因此仅凭它们的舍入无法解释。要么是该乘积有误，要么是这些步骤与真值的公式不同：重放无法回溯 Cube 内部的累加。"
            )
            .then(&self.listed_steps())
        } else {
            Text::new(
                "Nothing changes that value afterwards, so the product itself differs from the reference, or is stored in the wrong place.",
                "此后没有任何步骤改变这个值，因此是乘积本身与真值不符，或者写错了位置。",
            )
        };
        let Target { actual, expected, .. } = self.target;
        let order = Text::new(
            "A difference this small may be only the order of the cube's sums, though the replay cannot confirm that.",
            "这样小的差别可能只是 Cube 累加顺序不同造成的，但重放无法证实这一点。",
        );
        let is_slight = distance(actual, expected) <= SLIGHT * expected.abs().max(1.0);
        (fact.then(&verdict), if is_slight { order.then(&SUSPECTS) } else { SUSPECTS })
    }
}
