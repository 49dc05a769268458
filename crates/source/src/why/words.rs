//! Puts the cause of a wrong value into words.

use alloc::{string::String, vec::Vec};

use ascend_device::DType;
use ascend_device::isa::{Op, RoundMode};
use ascend_device::record::Call;
use ascend_engine::inspect::elements::show;
use ascend_reference::exact::{Family, Format};
use ascend_report::{Code, Finding, Location};
use ascend_spec::text::{Grouped, Text, text};

use super::cause::{Cause, Diagnosis, Loss, Sequel, Surplus};
use super::chain::{Chain, digits, precisely};
use super::experiment::Target;
use super::graph::{Id, Leaf, distance};
use crate::findings::locate;

/// How many steps of a chain go into a message.
const MOST_LINKS: usize = 8;
/// A relative error that a long sum of floats can have.
const SLIGHT: f64 = 1e-5;

const COMPARE: Text = Text::new(
    "Compare these steps with the reference's formula, and check which elements they read.",
    "请对照真值的公式检查这些步骤，并核对它们读取的是哪些元素。",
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
            Cause::MadeWhole(at) => self.made_whole(at),
            Cause::RoundedLeaf(leaf) => self.rounded_leaf(leaf),
            Cause::NotFinite(at) => self.not_finite(at),
            Cause::Reference => (
                text!(
                    "Rounding alone explains that: in higher precision the same instructions give {result}, so the reference has rounded too.",
                    "这只是舍入误差：同样的指令在高精度下得到 {result}，可见真值本身也经过了舍入。"
                ),
                self.widen(),
            ),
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
        if self.target.is_foreign { COMPARE.then(&doubt) } else { COMPARE }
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

    fn if_small(&self) -> Text {
        match distance(self.target.actual, self.target.expected) < 1.0 {
            true => Text::new(
                "If errors this small in absolute terms do no harm, set atol.",
                "如果这样的绝对误差无关紧要，可以设置 atol。",
            ),
            false => Text::default(),
        }
    }

    /// The hint of what the device has noted under `code`, on this node's line if that `must` be.
    fn noted_hint(&self, code: Code, on_line_of: Option<Id>) -> Option<Text> {
        let place = on_line_of.and_then(|id| self.locate(id));
        let is_there =
            |finding: &&Finding| place.as_ref().is_none_or(|place| finding.locations.contains(place));
        self.findings.iter().filter(|finding| finding.code == code).find(is_there).map(|it| it.hint.clone())
    }

    fn precision(
        &self,
        at: Id,
        loss: &Loss,
        sequel: Option<(Id, Sequel)>,
        breakdown: Option<Id>,
    ) -> (Text, Text) {
        let chain = &self.chain;
        let result = self.result();
        let is_alone = *loss == Loss::Rounding && sequel.is_none() && breakdown.is_none();
        let mut message = match is_alone {
            true => Text::new(
                "Rounding alone explains that, and this step has the largest share in it.",
                "这只是舍入误差，其中最大的一部分如下。",
            ),
            false => Text::default(),
        };
        message = message.then(&self.loss(at, loss));
        if let Some((later, sequel)) = sequel {
            message = message.then(&self.sequel(later, sequel));
        }
        if let Some(breakdown) = breakdown {
            let line = chain.line(breakdown);
            let equation = chain.equation(breakdown);
            message = message
                .then(&text!("So on {line}, {equation}.", "于是在{line}，{equation}。"; line, equation));
        }
        let evidence = match loss {
            Loss::Mode { modes, .. } => {
                let mode: &str = modes[0].into();
                text!(
                    "With {mode} the same instructions give {result}.",
                    "改用 {mode} 后，同样的指令得到 {result}。"
                )
            }
            Loss::NoWrap => text!(
                "The reference wraps round instead, and with that the same instructions give {result}.",
                "而真值是按回绕处理的；改为回绕后，同样的指令得到 {result}。"
            ),
            _ if chain.graph[at].is_integer() => {
                text!(
                    "With wider integers the same instructions give {result}.",
                    "改用更宽的整数后，同样的指令得到 {result}。"
                )
            }
            _ => text!(
                "In higher precision the same instructions give {result}.",
                "同样的指令在高精度下得到 {result}。"
            ),
        };
        let hint =
            if is_alone { self.widen() } else { self.remedy(at, loss, sequel.map(|(_, sequel)| sequel)) };
        (message.then(&evidence), hint)
    }

    fn loss(&self, at: Id, loss: &Loss) -> Text {
        let chain = &self.chain;
        let node = &chain.graph[at];
        let line = chain.line(at);
        let operation = chain.operation(at);
        let value = chain.value(at);
        let exact = chain.unrounded(at);
        let dtype = chain.type_name(at);
        let format = node.format().unwrap_or(Format::of(DType::Float));
        let bits = format.bits;
        let largest = digits(format.largest, if node.is_integer() { 19 } else { 5 });
        let least = digits(format.least, 19);
        match *loss {
            Loss::Overflow if chain.graph.unrounded[at].abs() <= format.largest => text!(
                "On {line}, {operation} should give {exact}, but overflows on the way there and gives {value}: the largest {dtype} is {largest}.",
                "{line}的 {operation} 本应得到 {exact}，但中途溢出，得到 {value}：{dtype} 的最大值是 {largest}。"; line, operation
            ),
            Loss::Overflow => text!(
                "The first infinity appears on {line}: {operation} is {exact}, which overflows {dtype}, whose largest value is {largest}.",
                "无穷大最早出现在{line}：{operation} 等于 {exact}，超出了 {dtype} 的最大值 {largest}，发生溢出。"; line, operation
            ),
            Loss::Saturation | Loss::NoWrap => text!(
                "On {line}, {operation} is {exact}, which overflows the range of {dtype} and saturates at {value}.",
                "{line}的 {operation} 等于 {exact}，超出了 {dtype} 的范围，被饱和为 {value}。"; line, operation
            ),
            Loss::Wrap => text!(
                "On {line}, {operation} is {exact}, which overflows {dtype} ({least} to {largest}) and wraps to {value}.",
                "{line}的 {operation} 等于 {exact}，超出了 {dtype} 的范围（{least} 到 {largest}），溢出后回绕为 {value}。"; line, operation
            ),
            Loss::Underflow => {
                let normal = digits(format.least_normal, 3);
                text!(
                    "On {line}, {operation} is {exact}, which underflows to {value}: below {normal}, the smallest normal {dtype}, a subnormal number loses its bits or becomes zero.",
                    "{line}的 {operation} 等于 {exact}，下溢为 {value}：小于 {dtype} 的最小规格化数 {normal} 时，数值会丢失有效位或变成 0。"; line, operation
                )
            }
            Loss::Mode { .. } => {
                let mode: &str = node.mode.into();
                text!(
                    "On {line}, {operation} gives the {dtype} {value} because its rounding mode is {mode}.",
                    "{line}的 {operation} 因舍入模式为 {mode} 而得到 {dtype} 值 {value}。"; line, operation
                )
            }
            Loss::Approximation => text!(
                "On {line}, {operation} is {value}, a low-precision approximation of the exact {exact}.",
                "{line}的 {operation} 是 {value}，只是精确值 {exact} 的低精度近似。"; line, operation
            ),
            Loss::Absorption => text!(
                "On {line}, the small term of {operation} is absorbed: the sum {exact} is rounded to {value}, as {dtype} has only {bits} significant bits, so that term's digits are lost.",
                "{line}的 {operation} 发生了“大数吃小数”：{dtype} 只有 {bits} 位有效位，和 {exact} 被舍入为 {value}，较小一项的有效数字因此丢失。"; line, operation
            ),
            Loss::Accumulation { additions, lost } => {
                let additions = Grouped(additions);
                let lost = Grouped(lost);
                let whole = match lost.0 {
                    0 => Text::default(),
                    _ => text!(
                        "In {lost} of them the term is lost altogether.",
                        "其中 {lost} 次的加数被完全丢掉。"
                    ),
                };
                text!(
                    "On {line}, a sum accumulates in {dtype} over {additions} additions. As it grows, small terms are absorbed and their low bits lost to rounding: {operation} gives {value}, not {exact}.",
                    "{line}用 {dtype} 连续累加了 {additions} 次。和变大之后出现“大数吃小数”，加数的低位在舍入中丢失：{operation} 得到 {value}，而不是 {exact}。"; line, operation
                )
                .then(&whole)
            }
            Loss::Cancellation => text!(
                "On {line}, the terms of {operation} cancel, and the bits that their partial results have lost in {dtype} leave {value} in place of {exact}.",
                "{line}的 {operation} 各项相互抵消，而中间结果已在 {dtype} 中丢失了低位，因此得到 {value}，而不是 {exact}。"; line, operation
            ),
            Loss::NarrowType | Loss::Rounding if node.family() == Family::Conversion => text!(
                "On {line}, {operation} is rounded to {value}, as {dtype} has {bits} significant bits.",
                "{line}的 {operation} 被舍入为 {value}，因为 {dtype} 只有 {bits} 位有效位。"; line, operation
            ),
            Loss::NarrowType | Loss::Rounding => text!(
                "On {line}, {operation} is {exact}, which is rounded to {value}, as {dtype} has {bits} significant bits.",
                "{line}的 {operation} 等于 {exact}，而 {dtype} 只有 {bits} 位有效位，因此被舍入为 {value}。"; line, operation
            ),
        }
    }

    fn sequel(&self, at: Id, sequel: Sequel) -> Text {
        let chain = &self.chain;
        let line = chain.line(at);
        let operation = chain.operation(at);
        let value = chain.value(at);
        let wide = precisely(chain.wide[at], chain.graph[at].dtype);
        match sequel {
            Sequel::Cancellation => text!(
                "Then on {line}, nearly equal terms cancel in {operation}, and the lost bits are all that matters: it gives {value} in place of {wide}.",
                "随后{line}的 {operation} 中两项几乎相等、相互抵消，丢失的低位成了主要误差：得到 {value}，而不是 {wide}。"; line, operation
            ),
            Sequel::Threshold => text!(
                "On {line}, {operation} then rounds or compares a value that is rounded already, and this double rounding tips it over: it gives {value} in place of {wide}.",
                "随后{line}的 {operation} 对已经舍入过的值再做舍入或比较，两次舍入使它越过了分界：得到 {value}，而不是 {wide}。"; line, operation
            ),
            Sequel::Magnification(gain) => {
                let gain = digits(gain, 2);
                text!(
                    "Then on {line}, {operation} magnifies that relative error {gain} times: it gives {value} in place of {wide}.",
                    "随后{line}的 {operation} 把这一相对误差放大了 {gain} 倍：得到 {value}，而不是 {wide}。"; line, operation
                )
            }
        }
    }

    fn remedy(&self, at: Id, loss: &Loss, sequel: Option<Sequel>) -> Text {
        let node = &self.chain.graph[at];
        let is_narrow = node.dtype.is_some_and(|dtype| dtype.size() == 2);
        // A bfloat16 has the range of a float.
        let has_narrow_range = node.dtype == Some(DType::Half);
        let in_float = |is_of_use: bool, other: Text| match is_of_use {
            true => Text::new(
                "Cast to float for this part, and back only at the end.",
                "请把这部分转成 float 计算，最后再转回来。",
            )
            .then(&other),
            false => other,
        };
        let rescale = Text::new(
            "Rearranging the formula can keep every step in range: subtract the maximum before Exp, or scale before multiplying or summing.",
            "改写公式可以让每一步都不越界，例如在 Exp 之前减去最大值，或先缩放再相乘、求和。",
        );
        match loss {
            Loss::NoWrap => Text::new(
                "To wrap as the reference does, bring the value into the type's range before this step, by keeping only its low bits in a wider integer. If saturation is meant, clip in the reference too.",
                "若要像真值那样回绕，请在这一步之前用更宽的整数类型只保留低位，使数值落入该类型的范围；如果本意就是饱和，请在真值中也做截断。",
            ),
            Loss::NarrowType if self.target.format.dtype.is_integer() => {
                let dtype = self.chain.type_name(at);
                let most = Grouped(1 << node.format().map_or(0, |format| format.bits));
                text!(
                    "A {dtype} holds every whole number only up to {most}. Keep larger ones in an integer type for this part.",
                    "{dtype} 只能精确表示不超过 {most} 的整数。更大的数在这一部分请改用整数类型计算。"
                )
            }
            Loss::Underflow if node.site.call == Call::Vector(Op::Exp) => in_float(has_narrow_range, rescale),
            Loss::Saturation | Loss::Wrap if node.is_integer() => Text::new(
                "Use a wider type for this step, or scale its operands into range first.",
                "请在这一步改用更宽的类型，或先把操作数缩放到范围之内。",
            ),
            Loss::Underflow => self.noted_hint(Code::ClippedResult, Some(at)).unwrap_or(in_float(
                has_narrow_range,
                Text::new(
                    "Scaling the values up first, or another order of the factors, keeps them in the normal range.",
                    "先放大数值，或调整各因子的顺序，可以让它们保持在规格化范围内。",
                ),
            )),
            Loss::Overflow | Loss::Saturation | Loss::Wrap => in_float(has_narrow_range, rescale),
            Loss::Mode { modes, is_confirmed: true } => mode_hint(modes),
            Loss::Mode { modes, .. } => mode_hint(modes).then(&Text::new(
                "There were few elements to try that on, so check the steps before the Cast too.",
                "可供验证的元素很少，因此也请检查 Cast 之前的步骤。",
            )),
            Loss::Approximation => {
                let noted = self.noted_hint(Code::InputRange, Some(at)).or(self.noted_hint(Code::CoarseResult, None));
                noted.unwrap_or(Text::new(
                    "Compute this step from simpler instructions, or bring its operands nearer to 0 first.",
                    "请用更基础的指令实现这一步，或先把操作数变换到更接近 0 的范围。",
                ))
            }
            Loss::Accumulation { .. } => in_float(
                is_narrow,
                Text::new(
                    "Adding up in pairs or in blocks keeps the terms of each addition alike in size.",
                    "两两相加或分块求和，可以让每次相加的两项大小相近。",
                ),
            ),
            _ if sequel == Some(Sequel::Threshold) => Text::new(
                "Round only once: keep the value in float up to that step. Where the chip has no such Cast, the reference has to round twice too.",
                "请只舍入一次：在那一步之前一直用 float。如果芯片没有对应的 Cast，真值也需要同样舍入两次。",
            ),
            _ if *loss == Loss::Cancellation || sequel == Some(Sequel::Cancellation) => in_float(
                is_narrow,
                Text::new(
                    "A form of the formula that subtracts no nearly equal numbers avoids the loss, as the mean of (x − mean)² does for a variance.",
                    "改写公式、避免相近的数相减，可以消除这种误差，例如方差改用 (x − mean)² 的均值。",
                ),
            )
            .then(&self.if_small()),
            _ => in_float(
                is_narrow,
                Text::new(
                    "The result needs the bits that this step drops, so look for a form that keeps them.",
                    "结果依赖于这一步丢掉的低位，请改用能保留它们的写法。",
                ),
            ),
        }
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
                "On {line}, {operation} is 0. An epsilon or a scale that is too small for {dtype} underflows to that.",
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

    fn not_finite(&self, at: Id) -> (Text, Text) {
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

    fn unfollowed(&self, end: Id) -> (Text, Text) {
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
        let hint = noted.into_iter().find_map(|code| self.noted_hint(code, Some(end))).unwrap_or(text!(
            "Check the operands and parameters that lead to {name}, and compare the steps with the reference's formula.",
            "请检查 {name} 之前的操作数和参数，并对照真值的公式检查各个步骤。"
        ));
        let Target { actual, expected, .. } = self.target;
        let is_slight = distance(actual, expected) <= SLIGHT * expected.abs().max(1.0);
        if graph[end].site.call == Call::Fixpipe && is_slight {
            let order = Text::new(
                "A difference this small may be only the order of the cube's sums, though the replay cannot confirm that.",
                "这样小的差别可能只是 Cube 累加顺序不同造成的，但重放无法证实这一点。",
            );
            return (message, order.then(&hint));
        }
        (message, hint)
    }
}

fn mode_hint(modes: &[RoundMode]) -> Text {
    let name = |mode: &RoundMode| Text::code(<&str>::from(*mode));
    let either = |all: Text, next: Text| text!("{all} or {next}", "{all} 或 {next}"; all, next);
    let modes = modes.iter().map(name).reduce(either).unwrap_or_default();
    text!("Cast with {modes}, which rounds as the reference does here.", "请把 Cast 的舍入模式改为 {modes}，它在这里与真值的舍入方式一致。"; modes)
}
