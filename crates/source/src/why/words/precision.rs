//! Words for a loss of precision: where it was lost, what made it matter, and what would keep it.

use ascend_device::DType;
use ascend_device::isa::{Op, RoundMode};
use ascend_device::record::Call;
use ascend_reference::exact::{Family, Format};
use ascend_report::Code;
use ascend_spec::text::{Grouped, Text, text};

use super::Writer;
use crate::why::cause::{Loss, Sequel};
use crate::why::chain::{digits, precisely};
use crate::why::graph::{Id, distance};

impl Writer<'_> {
    pub(super) fn precision(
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

    pub(super) fn remedy(&self, at: Id, loss: &Loss, sequel: Option<Sequel>) -> Text {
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
            Loss::Underflow if node.site.call == Call::Vector(Op::Exp) => {
                self.noted_hint(Code::ClippedResult, Some(at)).unwrap_or(in_float(has_narrow_range, rescale))
            }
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
            Loss::Overflow | Loss::Saturation | Loss::Wrap => {
                let fits_float = self.chain.graph.unrounded[at].abs() <= f64::from(f32::MAX);
                in_float(has_narrow_range && fits_float, rescale)
            }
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

    fn if_small(&self) -> Text {
        match distance(self.target.actual, self.target.expected) < 1.0 {
            true => Text::new(
                "If errors this small in absolute terms do no harm, set atol.",
                "如果这样的绝对误差无关紧要，可以设置 atol。",
            ),
            false => Text::default(),
        }
    }
}

fn mode_hint(modes: &[RoundMode]) -> Text {
    let name = |mode: &RoundMode| Text::code(<&str>::from(*mode));
    let either = |all: Text, next: Text| text!("{all} or {next}", "{all} 或 {next}"; all, next);
    let modes = modes.iter().map(name).reduce(either).unwrap_or_default();
    text!("Cast with {modes}, which rounds as the reference does here.", "请把 Cast 的舍入模式改为 {modes}，它在这里与真值的舍入方式一致。"; modes)
}
