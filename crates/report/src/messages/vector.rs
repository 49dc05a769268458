//! Faults of vector instructions and library functions: scratch, overlap, ranges and precision.

use core::ops::Range;

use ascend_device::Chip;
use ascend_device::isa::Op;
use ascend_device::record::{Breach, Call, Harm, ScratchPlace, VectorFault};
use ascend_finding::text::{Grouped, Text, text};
use ascend_finding::{Code, Finding, Severity};

pub(super) fn describe(call: Option<Call>, fault: &VectorFault, chip: &Chip) -> Finding {
    let is_rsqrt = call == Some(Call::Vector(Op::Rsqrt));
    let is_library = matches!(call, Some(Call::Vector(op)) if op.is_library());
    let call = call.map_or("", Call::name);
    let name = chip.name;
    let exact_way = match (is_library, is_rsqrt) {
        (true, _) => Text::new(
            "For full precision leave highPerformance false.",
            "需要完整精度时，请不要开启 highPerformance。",
        ),
        (_, true) => {
            Text::new("For full precision use Sqrt and then Div.", "需要完整精度时，请先用 Sqrt 再用 Div。")
        }
        _ => Text::new(
            "For full precision use Div, with a tensor of ones from Duplicate if need be.",
            "需要完整精度时，请改用 Div；被除数可用 Duplicate 填充为 1。",
        ),
    };
    match fault {
        VectorFault::Breach(breach, harm) => breached(call, breach, *harm),
        VectorFault::CastToItself(dtype) => {
            let dtype = dtype.cpp_name();
            Finding::new(
                Code::UnsupportedOnChip,
                text!(
                    "{name} has no Cast from {dtype} to {dtype} that keeps the values, as CAST_NONE would.",
                    "{name} 没有从 {dtype} 到 {dtype} 且保持数值不变（CAST_NONE）的 Cast。"
                ),
                Text::new(
                    "Use the source as it is, or copy it with DataCopy. In a template, leave the Cast out for this type with `if constexpr`.",
                    "请直接使用源操作数，或用 DataCopy 复制。在模板中，可用 `if constexpr` 对该类型跳过 Cast。",
                ),
            )
        }
        VectorFault::Undocumented => Finding::new(
            Code::ForbiddenUse,
            text!(
                "The page of the library's {call} does not list {name}.",
                "高阶 API {call} 的文档没有列出 {name}。"
            ),
            Text::new(
                "It works with some versions of CANN; with others it compiles to nothing. Basic instructions are the safe way.",
                "部分 CANN 版本可以使用，另一些版本会把它编译成空函数。改用基础 API 更稳妥。",
            ),
        ),
        VectorFault::InputRange { value, allowed: [least, most] } => Finding::new(
            Code::InputRange,
            text!(
                "{call} is given {value}, but on {name} its result is valid only for inputs in the range from {least} to {most}.",
                "{call} 的输入中有 {value}，但在 {name} 上，输入须在 {least} 到 {most} 的范围内，结果才有效。"
            ),
            Text::new(
                "Bring the inputs into that range first, or leave those elements out of the count.",
                "请先把输入变换到该范围内，或不让这些元素参与计算。",
            ),
        ),
        VectorFault::Coarse => Finding::new(
            Code::CoarseResult,
            text!(
                "On {name}, {call} gives a coarse approximation, with relative errors of up to 0.003.",
                "在 {name} 上，{call} 只给出粗略的近似值，相对误差可达 0.003。"
            ),
            exact_way,
        ),
        VectorFault::CoarseOnChip => {
            let message = text!(
                "{call} is a coarse approximation, which on A2 errs by up to 0.003. No values of {name} are published, so here it is exact.",
                "{call} 只是粗略的近似，在 A2 上相对误差可达 0.003。{name} 没有公开的实测值，因此这里按精确值计算。"
            );
            let mut finding = Finding::new(Code::CoarseResult, message, exact_way);
            finding.severity = Severity::Warning;
            finding
        }
        VectorFault::Flushed => Finding::new(
            Code::ClippedResult,
            text!(
                "On {name}, {call} flushes subnormal numbers to 0, and it has done so here.",
                "在 {name} 上，{call} 会把非规格化数（Subnormal）清零，本次运行中已经发生。"
            ),
            Text::new(
                "Scale the values into the normal range, or give the call a config whose algo is PRECISION_1ULP_FTZ_FALSE.",
                "请把数值缩放到规格化范围内，或在该接口的 config 中选用 PRECISION_1ULP_FTZ_FALSE。",
            ),
        ),
        VectorFault::Saturated => Finding::new(
            Code::ClippedResult,
            text!(
                "{name} saturates: a half from {call} has overflowed to ±65504, or a NaN has become 0.",
                "{name} 采用饱和模式：{call} 的 half 结果溢出后变成了 ±65504，或 NaN 变成了 0。"
            ),
            Text::new(
                "If such values matter, compute in float.",
                "如果需要保留这些数值，请改用 float 计算。",
            ),
        ),
    }
}

fn breached(call: &str, breach: &Breach, harm: Harm) -> Finding {
    let (code, message, hint) = match breach {
        Breach::ScratchSize { place, bytes, least } => scratch_size(call, *place, *bytes, *least),
        Breach::ScratchOverlap { place, tensor } => scratch_overlap(call, *place, tensor),
        Breach::Overlap(tensor) => (
            Code::IllegalParameter,
            text!(
                "The destination of {call} overlaps its source in {tensor}, but {call} may not work in place.",
                "{call} 的目的操作数与 {tensor} 中的源操作数地址重叠，而 {call} 不支持原地计算。"
            ),
            Text::new("Give the result a buffer of its own.", "请为结果单独分配缓冲。"),
        ),
        Breach::SharedOutputs(tensor) => (
            Code::IllegalParameter,
            text!(
                "Two outputs of {call} overlap in {tensor}, so one overwrites the other.",
                "{call} 的两个输出在 {tensor} 中地址重叠，其中一个会覆盖另一个。"
            ),
            Text::new("Give each output a place of its own.", "请为每个输出单独分配空间。"),
        ),
        Breach::PartialOverlap(tensor) => (
            Code::IllegalParameter,
            text!(
                "Within one repeat, the destination of {call} overlaps only a part of its source in {tensor}.",
                "在同一次迭代内，{call} 的目的操作数与 {tensor} 中的源操作数只有部分重叠。"
            ),
            Text::new(
                "Let the two coincide, with the same start and strides, or keep them apart.",
                "请让两者完全重叠（起始地址和步长都相同），或完全不重叠。",
            ),
        ),
        Breach::RaggedRows { name, elements, dtype } => {
            let bytes = Grouped(elements * dtype.size());
            let padded = elements.next_multiple_of(dtype.per_block());
            (
                Code::IllegalParameter,
                text!(
                    "{call} is given {name} = {elements}, which is {bytes} B, but it must be aligned to a multiple of 32 B.",
                    "{call} 的 {name} = {elements}，即 {bytes} B，但它必须按 32 B 对齐。"
                ),
                text!(
                    "Pad it to {padded} elements in UB, and pass the true length apart where the call takes one.",
                    "请在 UB 中把它补齐到 {padded} 个元素；接口若有表示实际长度的参数，再另行传入。"
                ),
            )
        }
        Breach::Parameter { name, value, allowed } => {
            let finding = super::memory::parameter(call, name, *value, allowed, 1);
            let most = allowed.end.saturating_sub(1);
            let hint = match *name {
                "mask" => text!(
                    "A repeat takes at most {most} elements of the call's widest type, and the rest of the mask is ignored. For more elements, use more repeats or the form with a count.",
                    "按本次调用中最宽的类型，每次迭代最多处理 {most} 个元素，mask 超出的部分不起作用。要处理更多元素，请增加迭代次数，或改用传入个数的接口。"
                ),
                "splitM" => Text::new(
                    "Give the host's tiling function at least the room that the function's least TmpSize asks for.",
                    "传给 Host 侧 Tiling 函数的空间不能小于该接口的最小 TmpSize。",
                ),
                _ => Text::new(
                    "Keep it within the range of the call's page.",
                    "请按该接口文档规定的范围取值。",
                ),
            };
            (finding.code, finding.message.clone(), hint)
        }
        Breach::Stated { name, value, allowed, multiple_of } => {
            stated(call, name, *value, allowed, *multiple_of)
        }
        Breach::Unsorted => (
            Code::IllegalParameter,
            text!(
                "A list that {call} merges is not sorted by descending score, so the result is not sorted either.",
                "{call} 归并的某个队列没有按 score 降序排列，因此结果也不是有序的。"
            ),
            Text::new(
                "Sort each list first. Check that elementLengths counts records, and that each list starts at a sorted run.",
                "请先对每个队列排序；并确认 elementLengths 的单位是记录数，且每个队列都从一段有序数据的开头开始。",
            ),
        ),
        Breach::IrregularMerge => (
            Code::IllegalParameter,
            text!(
                "{call} has more than one repeat, which takes effect only on four lists of equal length that follow each other.",
                "{call} 的迭代次数大于 1，但只有四个队列等长且连续存放时，迭代才会生效。"
            ),
            Text::new(
                "Use validBit = 15 and no ifExhaustedSuspension, or make one call for each merge.",
                "请令 validBit = 15 且不开启 ifExhaustedSuspension，或者每次归并单独调用一次。",
            ),
        ),
        Breach::RepeatedOffset(offset) => (
            Code::IllegalParameter,
            text!(
                "Several elements of {call} go to the same byte offset, {offset}. Which of them stays there is not defined.",
                "{call} 有多个元素写到同一个字节偏移 {offset}，最终保留哪一个是不确定的。"
            ),
            Text::new("Give each element an offset of its own.", "请让每个元素的偏移各不相同。"),
        ),
    };
    let mut finding =
        Finding::new(if harm == Harm::Certain { code } else { Code::ForbiddenUse }, message, hint);
    if finding.code == Code::IllegalParameter
        && !matches!(breach, Breach::Parameter { .. } | Breach::Stated { .. })
    {
        finding.rule = Some(Text::new(
            "Each call's page says which operands may overlap, and which lengths are aligned.",
            "每个接口的文档都规定了哪些操作数可以重叠、哪些长度必须对齐。",
        ));
        finding.on_chip = Some(Text::new(
            "Wrong values or a core exception. The values here are not the chip's.",
            "结果错误或 AI Core 异常；这里的数值与芯片上的不同。",
        ));
    }
    finding
}

fn stated(call: &str, name: &str, value: i64, allowed: &Range<u64>, multiple_of: u64) -> (Code, Text, Text) {
    let least = Grouped(allowed.start);
    let most = Grouped(allowed.end.saturating_sub(1));
    let rule = match multiple_of {
        _ if allowed.start + 1 == allowed.end => text!("{least}", "等于 {least}"),
        1 => text!("from {least} to {most}", "在 {least} 到 {most} 之间"),
        _ => text!(
            "a multiple of {multiple_of} from {least} to {most}",
            "是 {least} 到 {most} 之间的 {multiple_of} 的倍数"
        ),
    };
    let hint = if name.starts_with("tiling.") {
        Text::new(
            "Fill the tiling with the function's own tiling function, for this shape, and give that at least the least TmpSize.",
            "请用该接口对应的 Tiling 函数按当前形状生成 Tiling，且传入的空间不小于最小 TmpSize。",
        )
    } else {
        Text::new("Keep it within the range of the call's page.", "请按该接口文档规定的范围取值。")
    };
    let message = text!("{call} is given {name} = {value}, which must be {rule}.", "{call} 的 {name} = {value}，但它必须{rule}。"; rule);
    (Code::IllegalParameter, message, hint)
}

fn scratch_size(call: &str, place: ScratchPlace, bytes: u64, least: u64) -> (Code, Text, Text) {
    let bytes = Grouped(bytes);
    let least = Grouped(least);
    let (message, hint) = match place {
        ScratchPlace::Stack { start } | ScratchPlace::Reserved { start } => {
            let start = Grouped(start);
            (
                text!(
                    "{call} has no temporary buffer, so it takes the free end of UB as scratch. It needs at least {least} B, but the buffers take {start} B and leave {bytes} B.",
                    "{call} 没有传入临时缓冲，因此使用 UB 末尾的空闲空间。它至少需要 {least} B，但缓冲已占用 {start} B，只剩 {bytes} B。"
                ),
                Text::new(
                    "Use smaller tiles to leave that much free, or pass a sharedTmpBuffer. With more than the least it runs faster.",
                    "请减小分块以留出这些空间，或传入 sharedTmpBuffer。空间比最小值大一些，运行会更快。",
                ),
            )
        }
        ScratchPlace::Buffer => (
            text!(
                "The temporary buffer of {call} has {bytes} B, but it needs at least {least} B of scratch.",
                "{call} 的临时缓冲只有 {bytes} B，而它至少需要 {least} B。"
            ),
            Text::new(
                "Take the size from the function's Get…TmpSize on the host. It counts bytes, not elements.",
                "请在 Host 侧用该接口的 Get…TmpSize 获取大小；单位是字节而不是元素。",
            ),
        ),
    };
    (Code::ScratchTooSmall, message, hint)
}

fn scratch_overlap(call: &str, place: ScratchPlace, tensor: &str) -> (Code, Text, Text) {
    let (message, hint) = match place {
        ScratchPlace::Buffer => (
            text!(
                "The temporary buffer of {call}, which is its scratch, overlaps one of its operands in {tensor}.",
                "{call} 的临时缓冲与它在 {tensor} 中的操作数地址重叠。"
            ),
            Text::new(
                "Give sharedTmpBuffer bytes of its own, apart from the sources and the destination.",
                "请为 sharedTmpBuffer 单独分配空间，不要与源操作数或目的操作数重叠。",
            ),
        ),
        ScratchPlace::Stack { start } => {
            let start = Grouped(start);
            (
                text!(
                    "{call} has no temporary buffer, so it takes the stack as scratch. That starts after the TPipe's buffers, at byte {start} of UB, and overlaps its operand in {tensor}.",
                    "{call} 没有传入临时缓冲，因此使用栈空间。栈紧接在 TPipe 的缓冲之后，从 UB 的第 {start} 字节开始，与它在 {tensor} 中的操作数重叠。"
                ),
                Text::new(
                    "The stack knows only the latest TPipe: not static tensors, nor another TPipe's buffers. With those, pass a sharedTmpBuffer.",
                    "栈空间只避开最新一个 TPipe 的缓冲，不会避开静态 Tensor 或其他 TPipe 的缓冲。这两种情况下，请传入 sharedTmpBuffer。",
                ),
            )
        }
        ScratchPlace::Reserved { start } => {
            let start = Grouped(start);
            (
                text!(
                    "{call} uses the reserved part of UB as scratch, from byte {start}, and so overwrites its own source in {tensor}.",
                    "{call} 把 UB 的预留区（从第 {start} 字节起）用作临时空间，因此覆盖了它在 {tensor} 中的源操作数。"
                ),
                Text::new(
                    "Keep the buffers out of the last 8 KiB of UB.",
                    "请不要让缓冲占用 UB 末尾的 8 KiB。",
                ),
            )
        }
    };
    (Code::ScratchOverlap, message, hint)
}
