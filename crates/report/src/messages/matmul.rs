//! Misuse of the Matmul object.

use ascend_device::record::MatmulFault;
use ascend_finding::text::{Text, text};
use ascend_finding::{Code, Finding};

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
