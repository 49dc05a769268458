//! Runs that cannot start, or cannot be simulated.

use ascend_device::record::{Gap, Limit, MAX_GM_RECORDS};
use ascend_device::{Chip, Feature};
use ascend_finding::text::{Grouped, Text, text};
use ascend_finding::{Code, Finding};

pub(super) fn block_count(asked: u32) -> Finding {
    let hint = match asked {
        0 => Text::new("Launch at least one block.", "请至少启动一个 Block。"),
        _ => Text::new(
            "Launch as many blocks as the chip has cores, and let each loop over tiles.",
            "按芯片的核数启动，让每个核循环处理多个 Tiling 块。",
        ),
    };
    let asked = Grouped(asked.into());
    let message = text!(
        "The launch asks for {asked} blocks; numBlocks must be from 1 to 65,535.",
        "启动了 {asked} 个 Block，而 numBlocks 必须在 1 到 65,535 之间。"
    );
    Finding::new(Code::IllegalLaunch, message, hint)
}

pub(super) fn mix_groups(asked: u32, groups: u32, chip: &Chip) -> Finding {
    let name = chip.name;
    let cubes = chip.cube_cores;
    let vectors = chip.vector_cores;
    let message = text!(
        "The launch asks for {asked} groups, but the {cubes} cube and {vectors} vector cores of {name} form {groups}. A mix kernel cannot run its surplus in later rounds.",
        "启动了 {asked} 组核，而 {name} 的 {cubes} 个 Cube 核和 {vectors} 个 Vector 核只能组成 {groups} 组。Mix 核函数不能把多出的 Block 留到下一轮。"
    );
    let hint = match groups {
        0 => Text::new(
            "A group needs two vector cores: raise chip.aiv.",
            "每组需要两个 Vector 核：请增大 chip.aiv。",
        ),
        _ => text!(
            "Give each core a larger tile, so that at most {groups} are needed.",
            "请增大单核分片，使所需的核组不超过 {groups}。"
        ),
    };
    Finding::new(Code::IllegalLaunch, message, hint)
}

pub(super) fn dynamic_ub(asked: u64, capacity: u64) -> Finding {
    let asked = Grouped(asked);
    let capacity = Grouped(capacity);
    Finding::new(
        Code::IllegalLaunch,
        text!(
            "dynUBufSize is {asked} B, but UB has {capacity} B.",
            "dynUBufSize 为 {asked} B，而 UB 只有 {capacity} B。"
        ),
        Text::new(
            "Pass 0 unless the kernel declares a dynamic UB array.",
            "核函数没有声明动态 UB 数组时，请传 0。",
        ),
    )
}

pub(super) fn unsupported(feature: Feature, chip: &Chip) -> Finding {
    let name = chip.name;
    let arch = chip.arch.name();
    let on_type = |call: &str, dtype: ascend_device::DType| {
        let dtype = dtype.name();
        text!("{call} on {dtype}", "{dtype} 类型的 {call}")
    };
    let other_type =
        Text::new("Use half or float, or choose a 950.", "请改用 half 或 float，或选择 950 系列芯片。");
    let (what, hint) = match feature {
        Feature::Add(dtype) => (on_type("Add", dtype), other_type),
        Feature::DataCopy(dtype) => (on_type("DataCopy", dtype), other_type),
        Feature::DataCopyPad => (
            Text::code("DataCopyPad"),
            Text::new(
                "Use DataCopy on whole 32-byte blocks, as scheme=balanced does.",
                "请用 DataCopy 按 32 字节整块搬运，scheme=balanced 就是这样做的。",
            ),
        ),
        Feature::SplitM => (
            Text::code("SplitMMatmulPolicy"),
            Text::new(
                "Choose a 950PR or 950DT: SplitM needs their direct path from L0C to both UBs. On A2 and A3, kernel=matmul computes the same product.",
                "请选择 950PR 或 950DT：SplitM 依赖它们从 L0C 直达两个 UB 的通路。在 A2、A3 上可用 kernel=matmul 计算同样的乘积。",
            ),
        ),
        Feature::Matmul(_) => {
            let message = text!(
                "Matmul is not modelled on {name} ({arch}), whose cube and vector units share a core.",
                "{name}（{arch}）的 Cube 与 Vector 单元同核，其上的 Matmul 尚未建模。"
            );
            let hint = Text::new(
                "This says nothing of the real chip. Choose an A2, A3 or 950 to simulate it.",
                "这并不说明真实芯片不支持。如需仿真，请选择 A2、A3 或 950 系列芯片。",
            );
            return Finding::new(Code::NotModelled, message, hint);
        }
        Feature::GmToGmCopy => (
            Text::new("DataCopy from GM to GM", "GM 到 GM 的 DataCopy"),
            Text::new("Copy through UB, with a TQueBind.", "请用 TQueBind 经 UB 中转。"),
        ),
        Feature::AtomicAdd(dtype) => (on_type("SetAtomicAdd", dtype), other_type),
        Feature::DataCacheCleaning => {
            (Text::code("DataCacheCleanAndInvalid"), Text::new("Leave it out.", "请删去该调用。"))
        }
        Feature::LocalMemAllocator => {
            (Text::code("LocalMemAllocator"), Text::new("Use a TPipe.", "请改用 TPipe。"))
        }
        _ => (
            Text::new("SyncAll of this form", "这种形式的 SyncAll"),
            Text::new("Split the kernel into two launches.", "请把核函数拆成两次启动。"),
        ),
    };
    Finding::new(
        Code::UnsupportedOnChip,
        text!("{name} ({arch}) has no {what}.", "{name}（{arch}）不支持 {what}。"; what),
        hint,
    )
}

pub(super) fn no_such_form(form: &str, allowed: &str, chip: &Chip) -> Finding {
    let name = chip.name;
    let arch = chip.arch.name();
    let hint = match allowed {
        "" => Text::new("Use another call, or choose another chip.", "请改用其他接口，或选择其他芯片。"),
        _ => text!("On this chip it takes: {allowed}.", "该芯片上可用的是：{allowed}。"),
    };
    Finding::new(
        Code::UnsupportedOnChip,
        text!("{name} ({arch}) has no {form}.", "{name}（{arch}）不支持 {form}。"),
        hint,
    )
}

pub(super) fn not_modelled(gap: Gap) -> Finding {
    let (en, zh) = match gap {
        Gap::IntegerMatmul => {
            ("an integer Matmul other than int8 to int32", "int8 到 int32 以外的整数 Matmul")
        }
        Gap::QuantisedMatmul => ("Matmul with a quantised result", "带量化输出的 Matmul"),
        Gap::SplitMTemplate => ("SplitM with a template other than Norm", "Norm 以外模板下的 SplitM"),
        Gap::SplitMKernel => ("SplitM outside a __mix__(1, 2) kernel", "__mix__(1, 2) 核函数之外的 SplitM"),
        Gap::SplitMOutput => ("SplitM with a C other than float in UB", "C 不是 UB 上的 float 时的 SplitM"),

        Gap::DefaultPolicy => (
            "the default Matmul policy in a mix kernel written in Rust",
            "Rust 编写的 Mix 核函数中的默认 Matmul 策略",
        ),
        Gap::CubeToUb => {
            ("a Matmul result in UB in a cube-only kernel", "纯 Cube 核函数中输出到 UB 的 Matmul")
        }
        Gap::CopyRoute => ("a copy between these two memories", "这两种存储之间的搬运"),
        Gap::MatmulSize => {
            ("Matmul with M or N above 2^26, or K above 2^20", "M 或 N 超过 2^26、或 K 超过 2^20 的 Matmul")
        }
    };
    let what = Text::new(en, zh);
    Finding::new(
        Code::NotModelled,
        text!("The simulator does not model {what}.", "仿真器尚未建模：{what}。"; what),
        Text::new("This says nothing about whether it works on a chip.", "这并不说明它在芯片上能否运行。"),
    )
}

pub(super) fn over_budget(limit: Limit) -> Finding {
    let fewer = Text::new(
        "Use fewer, larger tiles, or a smaller shape.",
        "请改用更少、更大的 Tiling 块，或减小形状。",
    );
    let without_values = Text::new("Use values=off, or a smaller shape.", "请使用 values=off，或减小形状。");
    let (message, hint) = match limit {
        Limit::Instructions(most) => {
            let most = Grouped(most);
            (
                text!(
                    "The run reached the limit of {most} instructions.",
                    "运行达到了 {most} 条指令的上限。"
                ),
                fewer,
            )
        }
        Limit::Work => (
            Text::new(
                "The run reached the limit of 2³⁶ units of work on moving data, computing and checking.",
                "运行达到了搬运、计算与检查的工作量上限（2³⁶ 个单位）。",
            ),
            without_values,
        ),
        Limit::IrregularAccesses => {
            let most = Grouped(MAX_GM_RECORDS as u64);
            (
                text!(
                    "The race check reached its limit of {most} records of irregular accesses to one tensor that is written.",
                    "竞争检查达到了上限：对单个被写入的张量，无规律访问的记录最多 {most} 条。"
                ),
                fewer,
            )
        }
        Limit::UntakenSets(_) | Limit::InstructionSize(_) if cfg!(not(feature = "source")) => {
            Default::default()
        }
        Limit::UntakenSets(most) => {
            let most = Grouped(most as u64);
            (
                text!(
                    "The run reached the limit of {most} sets of one cross-core flag that no wait has taken.",
                    "运行达到了上限：同一个核间同步标志已置位而未被等待的次数最多 {most} 次。"
                ),
                Text::new("Give each set a wait.", "请让每次置位都有对应的等待。"),
            )
        }
        Limit::InstructionSize(most) => {
            let most = Grouped(most);
            (
                text!(
                    "One instruction moves more than the limit of {most} B, or reaches far outside any memory.",
                    "单条指令搬运的数据超过 {most} B 的上限，或访问的位置远在任何存储之外。"
                ),
                Text::new("Check its counts and strides.", "请检查它的各项个数和步长。"),
            )
        }
        Limit::Allocation { bytes, limit } => {
            let bytes = Grouped(bytes);
            let limit = Grouped(limit);
            (
                text!(
                    "An allocation of {bytes} B is past the limit of {limit} B.",
                    "申请了 {bytes} B 内存，超过 {limit} B 的上限。"
                ),
                without_values,
            )
        }
    };
    Finding::new(Code::OverBudget, message, hint)
}
