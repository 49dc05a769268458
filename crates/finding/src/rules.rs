//! What holds for every finding of a code: what it means, the rule, and what a real chip does.

use crate::{Code, Text};

impl Code {
    /// When a finding of this code appears.
    pub fn summary(self) -> Text {
        let (en, zh) = match self {
            Self::InvalidScenario => ("The scenario cannot be read.", "无法读取场景。"),
            Self::InvalidFile => (
                "A file cannot be read, is ambiguous, or does not fit the scenario.",
                "文件无法读取、含义不明，或与场景不符。",
            ),
            Self::DeviceMismatch => {
                ("A real device's output differs from the reference.", "上板输出与真值不一致。")
            }
            Self::FromFiles => (
                "The run takes something from files: what was read, and what was assumed.",
                "本次运行使用了文件：说明读取和假定的内容。",
            ),
            Self::NotModelled => (
                "The run needs something that the simulator does not model.",
                "运行用到了仿真器尚未建模的功能。",
            ),
            Self::OverBudget => ("The run is past a stated limit.", "运行超出了规定的上限。"),
            Self::UnsupportedOnChip => {
                ("The chip lacks a type, an API or a policy.", "芯片不支持某个数据类型、API 或策略。")
            }
            Self::IllegalLaunch => (
                "The launch asks for a number of blocks that the chip cannot run.",
                "启动的 Block 数不合法。",
            ),
            Self::IllegalTiling => (
                "The tiling breaks a rule other than a core count or a capacity.",
                "Tiling 违反了核数和容量之外的规则。",
            ),
            Self::CapacityExceeded => {
                ("Buffers exceed a physical on-chip memory.", "缓冲超出了片上存储的物理容量。")
            }
            Self::QueueMisuse => (
                "Queue, buffer or flag calls break a limit or come in the wrong order.",
                "队列、缓冲或同步标志的调用超出限制或顺序有误。",
            ),
            Self::MisalignedAddress => ("A UB address is no multiple of 32.", "UB 地址不是 32 的倍数。"),
            Self::IllegalParameter => {
                ("A call's parameter is outside its documented range.", "接口参数超出了文档规定的范围。")
            }
            Self::Deadlock => (
                "A core or a pipe waits for something that never comes.",
                "某个核或某条流水在等待永远不会发生的事件。",
            ),
            Self::BlockOrder => (
                "SplitM's loop and Iterate visit base blocks in different orders.",
                "SplitM 的循环与 Iterate 遍历基本块的顺序不一致。",
            ),
            Self::CopyTruncated => {
                ("DataCopy rounds its length down to 32 bytes.", "DataCopy 把长度向下取整到了 32 字节。")
            }
            Self::OutOfBounds => (
                "An access runs past a local tensor or a GM allocation.",
                "访问越过了 LocalTensor 或 GM 内存的末尾。",
            ),
            Self::CoreOverlap => (
                "Two cores touch the same GM bytes in no fixed order, and one writes.",
                "多核踩踏：两个核无序地访问同一段 GM，且至少一方写入。",
            ),
            Self::PipeRace => (
                "Two pipes of a core, or two copies on one pipe, touch the same bytes in no fixed order, and one writes.",
                "同一个核的两条流水（或同一流水上的两次搬运）无序地访问同一段数据，且至少一方写入。",
            ),
            Self::UninitializedRead => (
                "Never-written bytes reach an output, a branch or an address.",
                "未初始化的数据影响了输出、分支或地址。",
            ),
            Self::UnwrittenOutput => {
                ("No core wrote some output elements.", "部分输出元素没有被任何核写入。")
            }
            Self::WrongValues => {
                ("The values fail, and no check found a fault.", "精度比对未通过，且各项检查均未发现错误。")
            }
            Self::ReservedUb => ("Buffers reach into the reserved part of UB.", "缓冲占用了 UB 的预留区。"),
            Self::AllocationPadding => (
                "An access runs past a tensor's end, but stays inside aclrtMalloc's padding.",
                "访问越过了张量末尾，但仍在 aclrtMalloc 补齐的空间内。",
            ),
            Self::BufferLeak => {
                ("A queue's buffer is still held when the kernel ends.", "核函数结束时仍有队列缓冲未释放。")
            }
            Self::TensorState => (
                "An instruction uses a tensor that is freed or still queued.",
                "指令使用了已释放或仍在队列中的张量。",
            ),
            Self::SystemWorkspace => (
                "Matmul's part of the workspace is too small, or the kernel writes to it.",
                "Matmul 使用的系统 workspace 太小，或被核函数改写。",
            ),
            Self::DataCache => (
                "Scalar access to GM goes through a cache that copies and other cores do not see.",
                "标量对 GM 的读写经过 Data Cache，而搬运和其他核看不到这层缓存。",
            ),
            Self::SurplusGroups => (
                "On A2 or A3, a mix kernel has more blocks than the chip has groups of cores.",
                "在 A2、A3 上，Mix 核函数的 Block 数多于芯片的核组数。",
            ),
            Self::SecondPipe => ("Two TPipe objects are alive at once.", "同时存在两个 TPipe 对象。"),
            Self::EventId => (
                "An event id is not the kernel's to use, or there are too few for its queues.",
                "使用了不归核函数支配的事件 ID，或队列所需的事件 ID 不够用。",
            ),
            Self::CrossCoreFlag => (
                "A flag between cores may overflow its counter, or shares its id with SyncAll or Matmul.",
                "核间同步标志的计数器可能溢出，或其 ID 与 SyncAll、Matmul 冲突。",
            ),
            Self::MatmulOrder => (
                "A Matmul call comes in an order or a state that its page forbids.",
                "Matmul 接口的调用顺序或状态不符合文档的约束。",
            ),
            Self::LeftoverState => (
                "The kernel ends with a flag raised or with atomic add on.",
                "核函数结束时仍有同步标志未清除，或原子加未关闭。",
            ),
            Self::RewrittenOutput => (
                "An output element is written twice, with no race between cores.",
                "输出元素被写入了两次（并非多核踩踏）。",
            ),
            Self::IdleCores => (
                "Half the chip or more has no work, although the problem could fill it.",
                "问题规模足以用满芯片，却有一半以上的核空闲。",
            ),
            Self::FirstGenerationChip => (
                "The chip is Ascend910B, which is not what most people call 910B.",
                "所选的 Ascend910B 并非通常所说的 910B。",
            ),
            Self::ValuesSkipped => (
                "values=auto left the values out because of the size.",
                "规模过大，values=auto 跳过了数值计算。",
            ),
            Self::RandomInputs => (
                "A golden file or a device's output plainly does not come from the run's random inputs.",
                "真值文件或上板输出显然不是由本次运行的随机输入算出的。",
            ),
            Self::UnusedFile => ("A given file is not used.", "给出的某个文件未被使用。"),
            Self::NotFinite => (
                "Output elements are NaN or infinite, as the reference's are.",
                "部分输出元素与真值同为 NaN 或无穷大。",
            ),
            Self::ReadAs => {
                ("How a spelling that could mean two things was read.", "说明有歧义的写法是如何解读的。")
            }
            Self::EmptyTensor => ("A tensor has no elements.", "某个张量没有任何元素。"),
            // Only runs of `kernel=source` have the rest.
            _ if cfg!(not(feature = "source")) => ("", ""),
            Self::CompileError => (
                "The source is not valid Ascend C: its syntax, its types, or the rules for kernels.",
                "源码不是合法的 Ascend C：语法、类型或核函数的规则有误。",
            ),
            Self::PathRefused => {
                ("The program names a path that leads out of its folder.", "程序使用的路径超出了它的文件夹。")
            }
            Self::MissingFile => {
                ("The program reads a file that is not in its folder.", "程序读取的文件不在它的文件夹中。")
            }
            Self::TilingFailed => (
                "The tiling function returns a failure, or the tiler finds no tiling.",
                "Tiling 函数返回失败，或找不到可行的 Tiling。",
            ),
            Self::ScratchTooSmall => (
                "A library function has too little scratch, in its own buffer or at the free end of UB.",
                "高阶 API 的临时空间（传入的缓冲，或 UB 末尾的空闲空间）不足。",
            ),
            Self::ScratchOverlap => {
                ("A call's scratch lies on one of its operands.", "接口的临时空间与它的操作数重叠。")
            }
            Self::InputRange => (
                "A library function is given an input for which its result is not valid.",
                "高阶 API 的输入超出了结果有效的范围。",
            ),
            Self::ForbiddenUse => (
                "A call breaks a rule of its page, but Huawei's code survives that, or is not known to fail on this chip.",
                "调用违反了文档的约束，但华为的实现恰好不受影响，或尚无证据表明它在该芯片上出错。",
            ),
            Self::CoarseResult => (
                "Reciprocal or Rsqrt gives only about 8 bits. It is a warning on a chip whose values are not known.",
                "Reciprocal 或 Rsqrt 的结果只有约 8 位精度；在缺少实测值的芯片上，这是一条警告。",
            ),
            Self::ClippedResult => (
                "The chip has flushed a subnormal number to 0, or saturated a half.",
                "芯片把非规格化数清零，或对 half 做了饱和处理。",
            ),
            Self::DivisionByZero => ("An integer is divided by zero.", "整数除以零。"),
            Self::BadAccess => (
                "Scalar code uses a null or wild pointer, or an index outside its array.",
                "标量代码使用了空指针、野指针或越界的下标。",
            ),
            Self::WrongSide => (
                "Host code uses a device pointer as its own, or the reverse.",
                "Host 代码把 Device 指针当作自己的指针使用，或者相反。",
            ),
            Self::UseAfterFree => {
                ("Memory is used or freed after it was freed.", "内存释放之后又被使用或再次释放。")
            }
            Self::WrappedOffset => (
                "An offset into a tensor of more than 2 GiB wraps around, and no reference shows the result to be right.",
                "超过 2 GiB 的张量中，偏移发生了回绕，且没有真值能证明结果正确。",
            ),
            Self::EndlessLoop => ("A loop can never end.", "某个循环永远不会结束。"),
            Self::Aborted => (
                "An assertion fails, the program aborts, or a function ends without its value.",
                "断言失败、程序中止，或函数没有返回值就结束了。",
            ),
            Self::UninitializedVariable => (
                "A variable that was never given a value steers the program, or the host saves bytes that nothing wrote.",
                "从未赋值的变量影响了程序的执行，或 Host 保存了从未写入的数据。",
            ),
            Self::NotSynchronized => (
                "The host touches memory that a launch or an asynchronous copy uses, before it has waited for it.",
                "Host 没有等待核函数或异步拷贝结束，就访问了它使用的内存。",
            ),
            Self::Sampled => (
                "Only a few blocks ran; or, as a note, all ran on random inputs because the kernel branches on its data.",
                "只运行了少数几个 Block；或（作为提示）因核函数的分支依赖数据，所有 Block 都以随机输入运行。",
            ),
            Self::FreedEarly => (
                "The host frees device memory that a launch uses, before it has waited for the launch.",
                "Host 没有等待核函数结束，就释放了它使用的 Device 内存。",
            ),
            Self::ExitStatus => ("main returns something other than 0.", "main 的返回值不是 0。"),
            Self::PrintedFailure => {
                ("main prints that something failed, and returns 0.", "main 打印了失败信息，却返回 0。")
            }
            Self::UnusedDefine => {
                ("A define. key has no effect on the source.", "某个 define. 参数对源码没有任何作用。")
            }
            Self::NotVerified => {
                ("An output has neither a formula nor a golden file.", "某个输出既没有公式，也没有真值文件。")
            }
            Self::StandInTiler => (
                "A matmul's tiling comes from this project's tiler, which stands in for Huawei's.",
                "矩阵乘的 Tiling 由本工具的算法给出，而不是华为的算法。",
            ),
        };
        Text::new(en, zh)
    }

    /// The rule of Ascend C that a finding of this code breaks, if it breaks one.
    pub fn rule(self) -> Option<Text> {
        let (en, zh) = match self {
            Self::UnsupportedOnChip => (
                "Each API lists the chips and the types that it supports.",
                "每个 API 都规定了支持的芯片和数据类型。",
            ),
            Self::IllegalLaunch => (
                "numBlocks is from 1 to 65,535, and a mix kernel has at most as many blocks as the chip has groups.",
                "numBlocks 的范围是 1 到 65,535；Mix 核函数的 Block 数不能超过芯片的核组数。",
            ),
            Self::IllegalTiling => (
                "A tile is never empty, and a TCubeTiling meets all the constraints of its reference page.",
                "Tiling 块不能为空；TCubeTiling 必须满足其参考页列出的全部约束。",
            ),
            Self::CapacityExceeded => (
                "All buffers of a memory exist at once, so it is their sum that has to fit.",
                "同一级存储上的所有缓冲同时存在，它们的总和不能超过容量。",
            ),
            Self::QueueMisuse => (
                "Queue calls and flags keep books in program order, within 64 buffers a kernel and 8 event ids of a kind. They never wait for later code.",
                "队列和同步标志按程序顺序记账，不会等待后面的代码；每个核函数最多 64 块缓冲，每类事件最多 8 个 ID。",
            ),
            Self::MisalignedAddress => (
                "Every operand of a copy or a vector instruction starts on a 32-byte boundary of UB.",
                "搬运和矢量指令的 UB 操作数必须按 32 字节对齐。",
            ),
            Self::IllegalParameter => (
                "Each field of a parameter struct has its own unit and range.",
                "参数结构体的每个字段都有各自的单位和取值范围。",
            ),
            Self::Deadlock => (
                "Every wait needs its set, and a barrier needs all its cores running at once.",
                "每次等待都要有对应的置位；核间同步要求所有参与的核同时在运行。",
            ),
            Self::BlockOrder => (
                "GetTensorC returns blocks in the order that iterateOrder, stepM and stepN give. A kernel that places them itself must follow it.",
                "GetTensorC 返回基本块的顺序由 iterateOrder、stepM、stepN 决定；自行计算落点的核函数必须与之一致。",
            ),
            Self::CopyTruncated => {
                ("DataCopy moves whole 32-byte blocks.", "DataCopy 以 32 字节为单位整块搬运。")
            }
            Self::OutOfBounds => (
                "An access stays inside its tensor. The length given to SetGlobalBuffer does not enforce that.",
                "访问不能超出张量范围；SetGlobalBuffer 传入的长度并不会阻止越界。",
            ),
            Self::CoreOverlap => (
                "Cores run in no fixed order. Only SyncAll and flags between cores order them, and only atomic adds may share bytes without that.",
                "各核的执行顺序不确定。只有 SyncAll 和核间同步标志能保证先后；除此之外，只有原子加可以共用同一段数据。",
            ),
            Self::PipeRace => (
                "Pipes run side by side, and copies on one pipe may overlap. Only queues, flags and barriers order them.",
                "各条流水并行执行，同一流水上的搬运也可能重叠；只有队列、同步标志和 PipeBarrier 能保证先后。",
            ),
            Self::UninitializedRead => {
                ("aclrtMalloc and AllocTensor clear nothing.", "aclrtMalloc 和 AllocTensor 都不会清零内存。")
            }
            Self::UnwrittenOutput => (
                "The cores' tiles together cover every output element.",
                "所有核的 Tiling 块合起来必须覆盖全部输出元素。",
            ),
            Self::ReservedUb => (
                "The top of UB belongs to the compiler and to some APIs, although TPipe hands it out.",
                "UB 的末尾留给编译器和部分 API 使用，但 TPipe 并不会避开它。",
            ),
            Self::AllocationPadding => (
                "aclrtMalloc rounds a size up to 32 bytes, and before the 950 adds 32 more.",
                "aclrtMalloc 把大小向上对齐到 32 字节；950 之前的芯片还会再多留 32 字节。",
            ),
            Self::BufferLeak => {
                ("Each AllocTensor has its FreeTensor.", "每次 AllocTensor 都要有对应的 FreeTensor。")
            }
            Self::TensorState => (
                "A tensor may be used from AllocTensor to EnQue, and from DeQue to FreeTensor.",
                "张量只能在 AllocTensor 到 EnQue 之间、DeQue 到 FreeTensor 之间使用。",
            ),
            Self::SystemWorkspace => (
                "The first GetLibApiWorkSpaceSize() bytes of a workspace belong to the library.",
                "workspace 的前 GetLibApiWorkSpaceSize() 个字节归 API 库使用。",
            ),
            Self::DataCache => (
                "A scalar store reaches GM, and a change in GM reaches a cached line, only through DataCacheCleanAndInvalid.",
                "只有调用 DataCacheCleanAndInvalid，标量写入才会到达 GM，已缓存的行才会看到 GM 的变化。",
            ),
            Self::SecondPipe => ("A kernel has one TPipe at a time.", "一个核函数同一时刻只能有一个 TPipe。"),
            Self::EventId => (
                "Queues and flags share each event's ids: 8, or 4 on the first 910.",
                "队列与同步标志共用每种事件的 ID：共 8 个，第一代 910 上为 4 个。",
            ),
            Self::LeftoverState => (
                "A kernel leaves flags and modes as it found them.",
                "核函数结束时应把同步标志和各种模式恢复原状。",
            ),
            _ if cfg!(not(feature = "source")) => return None,
            Self::ScratchTooSmall => (
                "A library function needs at least what its Get…TmpSize asks for. Without a buffer it takes the UB that InitBuffer has left.",
                "高阶 API 至少需要 Get…TmpSize 给出的最小空间；不传入缓冲时，它使用 InitBuffer 之后剩余的 UB。",
            ),
            Self::ScratchOverlap => (
                "Scratch overlaps neither a source nor the destination.",
                "临时空间不能与源操作数或目的操作数重叠。",
            ),
            _ => return None,
        };
        Some(Text::new(en, zh))
    }

    /// What a real chip does there, where that is documented for every finding of this code.
    pub fn on_chip(self) -> Option<Text> {
        let (en, zh) = match self {
            Self::IllegalTiling => (
                "A device build does not check a tiling at run time, and what then happens is not documented.",
                "上板运行时不会检查 Tiling，后果没有文档说明。",
            ),
            Self::CapacityExceeded => (
                "A release build does not check for overflow. CPU debug aborts.",
                "上板运行时不检查溢出；CPU 域调试会直接中止。",
            ),
            Self::MisalignedAddress => (
                "Bad data or a core exception. CPU debug aborts.",
                "结果错误或 AI Core 异常；CPU 域调试会直接中止。",
            ),
            Self::IllegalParameter => (
                "A release build does not check it. CPU debug aborts.",
                "上板运行时不检查；CPU 域调试会直接中止。",
            ),
            Self::Deadlock => ("The kernel hangs until it times out.", "核函数卡死，直到超时。"),
            Self::CopyTruncated => (
                "The chip rounds down silently, as here. CPU debug aborts.",
                "芯片会像这里一样静默地向下取整；CPU 域调试会直接中止。",
            ),
            Self::CoreOverlap => (
                "Whichever core comes last wins, so the result can change from run to run.",
                "后写入的核生效，结果可能每次都不同。",
            ),
            Self::PipeRace => (
                "The result depends on timing. It may match on small inputs, as it does in a serial run.",
                "结果取决于时序；输入较小时可能碰巧正确，串行执行时也看不出问题。",
            ),
            Self::UninitializedRead | Self::UnwrittenOutput => (
                "Those bytes hold whatever was there before, which can be the right answer of an earlier run.",
                "这些位置保留着之前的脏数据，甚至可能恰好是上一次运行的正确结果。",
            ),
            Self::DataCache => (
                "Old values, unless the line happens to have been evicted.",
                "会读到或留下旧值，除非该 Cache Line 恰好已被换出。",
            ),
            Self::LeftoverState => ("It survives into later kernels.", "该状态会残留到后续的核函数。"),
            _ if cfg!(not(feature = "source")) => return None,
            Self::ScratchTooSmall => (
                "The function divides by a step of 0 or runs past its scratch: a core exception, or wrong values.",
                "接口会除以为 0 的步长，或越过临时空间：导致 AI Core 异常或结果错误。",
            ),
            Self::ScratchOverlap => ("Wrong values, with no error.", "结果错误，且不会报错。"),
            _ => return None,
        };
        Some(Text::new(en, zh))
    }
}
