//! Misuse of the Matmul object.

use ascend_device::record::MatmulFault;
use ascend_finding::text::{Text, text};
use ascend_finding::{Code, Finding};

/// Where never-written bytes come from, if the object has worked where they lie.
pub(super) fn overwritten(memory: &str, line: u32) -> Text {
    text!(
        "a part of {memory} that the Matmul object has overwritten in line {line}",
        "{memory} 中被第 {line} 行的 Matmul 对象覆盖的区域"
    )
}

/// The remedy for that.
pub(super) fn keep_clear() -> Text {
    Text::new(
        "Matmul works in L0A and L0B from address 0, and in L1 and L0C in room from the TPipe. Finish with such data before it computes, or take their buffers in L1 and L0C from InitBuffer.",
        "Matmul 从地址 0 起使用 L0A 和 L0B，在 L1 和 L0C 中则使用从 TPipe 分得的空间。请在它计算之前用完这些数据，或改用 InitBuffer 分配 L1 和 L0C 中的缓冲。",
    )
}

pub(super) fn describe(call: &str, fault: &MatmulFault) -> Finding {
    let (code, message, hint) = match fault {
        MatmulFault::Needs { what, needs } => (
            Code::IllegalParameter,
            text!("Matmul's {what} needs {needs}.", "Matmul 的 {what} 要求 {needs}。"),
            text!("Provide that, or do without {what}.", "请满足该条件，或不使用 {what}。"),
        ),
        MatmulFault::Excludes { what, with } => (
            Code::IllegalParameter,
            text!("Matmul's {what} cannot be used with {with}.", "Matmul 的 {what} 不能与 {with} 同时使用。"),
            Text::new("Do without one of the two.", "请去掉其中之一。"),
        ),
        MatmulFault::Shape { what, rule, values } => (
            Code::IllegalTiling,
            text!(
                "Matmul's {what} needs {rule}, but here {values}.",
                "Matmul 的 {what} 要求 {rule}，而实际是 {values}。"
            ),
            Text::new(
                "Change the tiling or the shape. The host's tiler has to be told the same types and options as the kernel.",
                "请修改 Tiling 或形状。Host 侧 Tiling 设置的类型和选项必须与核函数一致。",
            ),
        ),
        MatmulFault::LongRows { operand, length } => (
            Code::IllegalTiling,
            text!(
                "The stored rows of {operand} have {length} elements, and one copy into L1 can step over at most 65,535.",
                "{operand} 每行存储 {length} 个元素，而一次搬入 L1 的指令最多只能跨过 65,535 个。"
            ),
            Text::new(
                "Set intrinsicsCheck in the MatmulConfig, as in GetNormalConfig(true).",
                "请在 MatmulConfig 中开启 intrinsicsCheck，例如 GetNormalConfig(true)。",
            ),
        ),
        MatmulFault::EmptyRows { operand, length } => (
            Code::IllegalParameter,
            text!(
                "The stored rows of {operand} have a length of 0: {length} of SetOrgShape, or the tiling's value for it, is 0.",
                "{operand} 每行的存储长度为 0：SetOrgShape 的 {length}（或 Tiling 中对应的值）是 0。"
            ),
            Text::new(
                "Give SetOrgShape the shapes of the whole matrices, as they lie in GM.",
                "请向 SetOrgShape 传入完整矩阵在 GM 中的形状。",
            ),
        ),
        MatmulFault::NegativeExtent { name, value } => (
            Code::IllegalParameter,
            text!(
                "{call} gives the Matmul object {name} = {value}, and a size cannot be negative.",
                "{call} 为 Matmul 对象设置了 {name} = {value}，而尺寸不能为负数。"
            ),
            Text::new(
                "A core beyond the last tile computes such a tail: let it skip the product. In SetTail only -1 keeps a value.",
                "超出最后一个分块的核会算出这样的尾块，请让它跳过矩阵乘。SetTail 中只有 -1 表示保持原值。",
            ),
        ),
        MatmulFault::OddBuffering { given: [a, b, c], taken: [as_a, as_b, as_c] } => (
            Code::ForbiddenUse,
            text!(
                "The tiling has dbL0A = {a}, dbL0B = {b} and dbL0C = {c}, though each may only be 1 or 2. The library takes them as {as_a}, {as_b} and {as_c}.",
                "Tiling 中 dbL0A = {a}、dbL0B = {b}、dbL0C = {c}，而它们只能取 1 或 2。Matmul 库会分别按 {as_a}、{as_b}、{as_c} 处理。"
            ),
            Text::new(
                "Set each to 1 for a single buffer, or to 2 for a double one.",
                "请把每一项设为 1（单缓冲）或 2（双缓冲）。",
            ),
        ),
        MatmulFault::NoTiling => (
            Code::QueueMisuse,
            text!(
                "{call} is called on a Matmul object that has no tiling: so far Init and REGIST_MATMUL_OBJ have been given none, or a null pointer.",
                "调用 {call} 时 Matmul 对象还没有 Tiling：此前 Init 和 REGIST_MATMUL_OBJ 没有传入 Tiling，或传入的是空指针。"
            ),
            Text::new(
                "Give one of them the tiling first. A null pointer will do only if GetMatmulApiTiling has made all of the tiling constant.",
                "请先向其中之一传入 Tiling。只有用 GetMatmulApiTiling 把 Tiling 全部常量化后，才可以传空指针。",
            ),
        ),
        MatmulFault::BufferBehindObject { memory } => (
            Code::ForbiddenUse,
            text!(
                "InitBuffer has placed a buffer in {memory} after the Matmul object was set up. The object takes all of {memory} from the TPipe, so on a chip that buffer lies past its end.",
                "Matmul 对象初始化之后，InitBuffer 又在 {memory} 中分配了缓冲。该对象会从 TPipe 取走整个 {memory}，因此在芯片上这块缓冲位于其末尾之外。"
            ),
            Text::new(
                "Call that InitBuffer before Init or REGIST_MATMUL_OBJ. The two then use the same bytes in turn.",
                "请在 Init 或 REGIST_MATMUL_OBJ 之前调用该 InitBuffer，两者将轮流使用同一块空间。",
            ),
        ),
        MatmulFault::NothingToAddTo => (
            Code::IllegalParameter,
            Text::new(
                "Iterate with enPartialSum adds to what L0C holds, and no earlier Iterate has left a block of this size there.",
                "开启 enPartialSum 的 Iterate 会累加到 L0C 现有的数据上，但之前没有 Iterate 在那里留下同样大小的块。",
            ),
            Text::new(
                "Compute the first part without enPartialSum. A core's C has to be one base block.",
                "第一段请不要开启 enPartialSum；单核的 C 必须只有一个基本块。",
            ),
        ),
        MatmulFault::NoQuantisation { from, to } => (
            Code::IllegalParameter,
            text!(
                "This Matmul sums in {from} and writes C as {to}, which takes a quantisation parameter. None has been set.",
                "该 Matmul 以 {from} 累加，而 C 的类型是 {to}，需要量化参数，但尚未设置。"
            ),
            text!(
                "Call SetQuantScalar or SetQuantVector first, or make C {from}.",
                "请先调用 SetQuantScalar 或 SetQuantVector，或把 C 的类型改为 {from}。"
            ),
        ),
        MatmulFault::UndeclaredTranspose { is_transposed } => {
            let declared = !is_transposed;
            (
                Code::ForbiddenUse,
                text!(
                    "{call} is given isTranspose = {is_transposed}, and the operand's MatmulType has ISTRANS = {declared}. Unless the type is half or bfloat16_t, the two pad L1 differently, and a chip may give wrong values.",
                    "{call} 传入 isTranspose = {is_transposed}，而该操作数的 MatmulType 中 ISTRANS = {declared}。除 half 和 bfloat16_t 外，两者在 L1 中的补齐方式不同，芯片上的结果可能出错。"
                ),
                Text::new(
                    "Give the same value to the call, to MatmulType and to the tiler.",
                    "请让该调用、MatmulType 和 Tiling 中的取值保持一致。",
                ),
            )
        }
        MatmulFault::NotModelled(what) => (
            Code::NotModelled,
            text!("The simulator does not model Matmul's {what}.", "仿真器尚未建模：Matmul 的 {what}。"),
            Text::new(
                "This says nothing about whether it works on a chip.",
                "这并不说明它在芯片上能否运行。",
            ),
        ),
    };
    Finding::new(code, message, hint)
}
