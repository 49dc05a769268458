//! Faults of the cube by hand: addresses, strides, Fixpipe's modes and the unit flag.

use ascend_device::record::{CubeFault, CubeOrigin, Site};
use ascend_finding::text::{Grouped, Text, text};
use ascend_finding::{Code, Finding};

use super::place;

pub(super) fn describe(call: &str, fault: &CubeFault) -> Finding {
    match fault {
        CubeFault::Misaligned { tensor, address, multiple_of } => Finding::new(
            Code::MisalignedAddress,
            text!(
                "{call} uses {tensor} at address {address}, which is not a multiple of {multiple_of} bytes.",
                "{call} 使用的 {tensor} 位于地址 {address}，没有按 {multiple_of} 字节对齐。"
            ),
            Text::new(
                "An index counts elements. Step by whole fractals in L0A, L0B and L0C, and by whole 32-byte blocks in L1 and UB.",
                "下标的单位是元素。在 L0A、L0B 和 L0C 中请按整个分形偏移，在 L1 和 UB 中请按 32 字节的整块偏移。",
            ),
        ),
        CubeFault::Overhang { tensor, size, bytes, is_write } => {
            let size = Grouped(*size);
            let bytes = Grouped(*bytes);
            let verb = if *is_write { Text::new("writes", "写") } else { Text::new("reads", "读") };
            Finding::new(
                Code::ForbiddenUse,
                text!(
                    "{call} {verb} up to {bytes} B past the end of {tensor} ({size} B).",
                    "{call} 越过 {tensor}（{size} B）的末尾，多{verb}了最多 {bytes} B。"; verb
                ),
                Text::new(
                    "The chip does not check a tensor's size, and here it goes on as the chip would. Size the tensor in whole fractals; if it is, check the strides and the repeats.",
                    "芯片不检查 Tensor 的大小，这里按芯片的行为继续执行。请按完整分形申请 Tensor；如果已经如此，请检查步长和迭代次数。",
                ),
            )
        }
        CubeFault::WritesTwice { tensor, bytes, strides } => {
            let bytes = Grouped(*bytes);
            Finding::new(
                Code::IllegalParameter,
                text!(
                    "The strides of {call} make its own writes overlap: {bytes} B land on a part of {tensor} that it also fills with other data.",
                    "{call} 的步长使它自己的写入相互重叠：有 {bytes} B 落在 {tensor} 中同时被其他数据写入的位置。"
                ),
                text!(
                    "Check the unit and the axis of {strides}. From one column of fractals to the next, NZ takes the number of rows; from one row to the next, ND takes the number of columns.",
                    "请核对 {strides} 的单位和所属的轴：NZ 中相邻两列分形的间隔取行数，ND 中相邻两行的间隔取列数。"
                ),
            )
        }
        CubeFault::WrongMode { mode, from, to, fitting } => Finding::new(
            if fitting.is_empty() { Code::UnsupportedOnChip } else { Code::IllegalParameter },
            text!(
                "{call} is to turn {from} into {to}, which its quantPre = {mode} does not do.",
                "{call} 要把 {from} 转为 {to}，但 quantPre = {mode} 不做这种转换。"
            ),
            if fitting.is_empty() {
                Text::new(
                    "No mode of this chip does. Write another type, and Cast it on the vector unit.",
                    "该芯片没有能做这种转换的模式。请先输出其他类型，再在矢量单元上用 Cast 转换。",
                )
            } else {
                text!(
                    "The mode is never deduced from the types. For these it is: {fitting}.",
                    "该模式不会根据类型自动推导。这两种类型可用的是：{fitting}。"
                )
            },
        ),
        CubeFault::Scales { mode, wants_tensor } => Finding::new(
            Code::IllegalParameter,
            if *wants_tensor {
                text!(
                    "quantPre = {mode} has a scale for each column, but {call} is given no tensor of them.",
                    "quantPre = {mode} 需要每列一个量化参数，但没有给 {call} 传入量化参数 Tensor。"
                )
            } else {
                text!(
                    "{call} is given a tensor of scales, but its quantPre = {mode} takes none, and then the call writes nothing.",
                    "{call} 传入了量化参数 Tensor，但 quantPre = {mode} 不使用它，此时该调用不会写出任何数据。"
                )
            },
            Text::new(
                "The modes that begin with V take a tensor: in L1 for Fixpipe, or through SetFixPipeConfig for DataCopy. The others take deqScalar.",
                "以 V 开头的模式需要 Tensor：Fixpipe 从 L1 传入，DataCopy 通过 SetFixPipeConfig 设置；其余模式使用 deqScalar。",
            ),
        ),
        CubeFault::Unset { setter } => Finding::new(
            Code::IllegalParameter,
            text!(
                "{call} depends on a register that {setter} has not set.",
                "{call} 依赖的寄存器还没有通过 {setter} 设置。"
            ),
            text!(
                "Call {setter} first. Until then the register holds whatever an earlier kernel left.",
                "请先调用 {setter}；在此之前，寄存器里是之前的核函数留下的值。"
            ),
        ),
        CubeFault::SourceStride { given, rows, product } => {
            let product = place(product);
            Finding::new(
                Code::ForbiddenUse,
                text!(
                    "{call} is given srcStride = {given}, but the Mmad at {product} has laid this block out with {rows} rows in each column of fractals. From column 16 on it reads the wrong elements.",
                    "{call} 的 srcStride = {given}，但{product}的 Mmad 写出的每列分形有 {rows} 行，从第 16 列起会读到错误的元素。"; product
                ),
                Text::new(
                    "srcStride is Mmad's m, rounded up to a multiple of 16.",
                    "srcStride 应为 Mmad 的 m 向上对齐到 16 的倍数。",
                ),
            )
        }
        CubeFault::LoadStride { given, rows, copy } => {
            let copy = place(copy);
            Finding::new(
                Code::ForbiddenUse,
                text!(
                    "{call} is given srcStride = {given} fractals of 16 rows, but the copy at {copy} has laid this matrix out with {rows} rows in each column of fractals. It steps through the matrix at a slant.",
                    "{call} 的 srcStride = {given} 个分形（每个 16 行），但{copy}的搬运写出的每列分形有 {rows} 行，读取会斜着穿过矩阵。"; copy
                ),
                Text::new(
                    "To go along a row of an NZ matrix, srcStride is dstNzC0Stride / 16, where dstNzC0Stride is the number of rows, rounded up to a multiple of 16. To go down a column, it is 1.",
                    "沿 NZ 矩阵的行方向读取时，srcStride 应为 dstNzC0Stride / 16，其中 dstNzC0Stride 是行数向上对齐到 16 的倍数；沿列方向读取时为 1。",
                ),
            )
        }
        CubeFault::UnitFlagFull { fractals, accumulates, product } => {
            unit_flag_full(call, *fractals, *accumulates, *product)
        }
        CubeFault::UnitFlagEmpty { fractals, product } => unit_flag_empty(call, *fractals, *product),
        CubeFault::NoBarrier { shape: [m, n], product } => {
            let product = place(product);
            Finding::new(
                Code::ForbiddenUse,
                text!(
                    "{call} adds to the {m} × {n} result of the one at {product} with no barrier between them. With fewer than 10 fractals, that result may not be in L0C yet.",
                    "{call} 在{product}的 {m} × {n} 结果上累加，但两者之间没有同步。分形少于 10 个时，前一个结果可能还没有写入 L0C。"; product
                ),
                Text::new(
                    "Put PipeBarrier<PIPE_M>() after an Mmad whose (m / 16) * (n / 16) is below 10.",
                    "当 (m / 16) * (n / 16) 小于 10 时，请在 Mmad 之后加上 PipeBarrier<PIPE_M>()。",
                ),
            )
        }
        CubeFault::UnitFlagsLeft { fractals, .. } => Finding::new(
            Code::LeftoverState,
            text!(
                "The kernel ends with the unit flags of {fractals} fractals in L0C still marked as full. The next Mmad that uses a unit flag there would hang.",
                "核函数结束时，L0C 中仍有 {fractals} 个分形的单元标志处于已写满状态，之后在这里使用单元标志的 Mmad 会卡死。"
            ),
            Text::new(
                "After an Mmad with unitFlag = 3, give unitFlag = 3 to the last Fixpipe of the block too; or give neither a unit flag.",
                "Mmad 的 unitFlag = 3 时，这块结果最后一次 Fixpipe 的 unitFlag 也要设为 3；或者两者都不用单元标志。",
            ),
        ),
        CubeFault::Overwritten { product } => {
            let product = place(product);
            Finding::new(
                Code::ForbiddenUse,
                text!(
                    "{call} starts this block of L0C afresh, though nothing has read the sums of the Mmad at {product}. They are lost.",
                    "{call} 重新初始化了这块 L0C，但{product}的 Mmad 算出的结果还没有被读取，这些结果丢失了。"; product
                ),
                Text::new(
                    "Along K, only the first Mmad has cmatrixInitVal = true, which is the default, or a bias. Give the others cmatrixInitVal = false and no bias.",
                    "沿 K 累加时，只有第一次 Mmad 使用 cmatrixInitVal = true（默认值）或 bias，其余各次应设为 false，且不传 bias。",
                ),
            )
        }
        CubeFault::OddScale { bits } => {
            let bits = alloc::format!("{bits:#x}");
            Finding::new(
                Code::ForbiddenUse,
                text!(
                    "The low 32 bits of the deqScalar of {call} are {bits}, which as a float is infinite, NaN or denormal. A scale may be none of these.",
                    "{call} 的 deqScalar 低 32 位为 {bits}，按 float 解释是 inf、nan 或非规格化数，不能用作量化系数。"
                ),
                Text::new(
                    "deqScalar holds the bits of the float, and not its value: *reinterpret_cast<uint32_t*>(&scale).",
                    "deqScalar 存放的是 float 的二进制位，而不是它的数值：*reinterpret_cast<uint32_t*>(&scale)。",
                ),
            )
        }
        CubeFault::BeyondMap { end, rows } => Finding::new(
            Code::ForbiddenUse,
            text!(
                "{call} is given mStartPt + mExtension = {end}, but its feature map unfolds to only {rows} rows. The rest holds no data.",
                "{call} 的 mStartPt + mExtension = {end}，但特征图展开后只有 {rows} 行，超出的部分没有有效数据。"
            ),
            Text::new(
                "There is a row for each place of the filter, Ho × Wo. Check l1H, l1W, the padding and the strides.",
                "卷积核的每个位置对应一行，共 Ho × Wo 行。请检查 l1H、l1W、填充和步长。",
            ),
        ),
        CubeFault::LeftOrder { given, fractals, load } => {
            let load = place(load);
            Finding::new(
                Code::ForbiddenUse,
                text!(
                    "On this chip {call} reads A in NZ, with a stride of {fractals} fractals along K, but the LoadData at {load} has written it with a stride of {given}.",
                    "该芯片的 {call} 按 NZ 读取 A，沿 K 方向的步长为 {fractals} 个分形，但{load}的 LoadData 写入时的步长是 {given}。"; load
                ),
                Text::new(
                    "L0A is ZZ on A2 and A3, but NZ on the 950. Use LoadData2DParamsV2, with dstStride = m / 16, rounded up.",
                    "L0A 在 A2、A3 上是 ZZ，在 950 上是 NZ。请使用 LoadData2DParamsV2，并把 dstStride 设为 m / 16（向上取整）。",
                ),
            )
        }
        CubeFault::BothVectorCores { bytes } => {
            let bytes = Grouped(*bytes);
            Finding::new(
                Code::ForbiddenUse,
                text!(
                    "Both vector cores of the block write the same {bytes} B of L1 with this {call}, in no fixed order. That is harmless only if they bring the same data.",
                    "同一个 Block 的两个 Vector 核都通过这条 {call} 写入 L1 中相同的 {bytes} B，先后顺序不确定。只有两者的数据相同时才没有影响。"
                ),
                Text::new(
                    "Give each a part of its own by GetSubBlockIdx(), or let only one of them copy.",
                    "请按 GetSubBlockIdx() 给两个核各分一块区域，或者只让其中一个核搬运。",
                ),
            )
        }
        CubeFault::Swapped => Finding::new(
            Code::IllegalParameter,
            text!(
                "The left matrix of {call} is in L0B, and the right one in L0A.",
                "{call} 的左矩阵位于 L0B，右矩阵位于 L0A。"
            ),
            Text::new(
                "Swap them: after C comes the tensor at A2, and then the one at B2.",
                "请交换两者：C 之后先传 A2 位置的 Tensor，再传 B2 位置的。",
            ),
        ),
        CubeFault::NoCube => Finding::new(
            Code::ForbiddenUse,
            text!(
                "{call} does nothing, as this kernel runs only on vector cores.",
                "该核函数只在 Vector 核上运行，{call} 不会执行。"
            ),
            Text::new(
                "Declare the kernel __cube__, or __mix__(1, 2) if it needs both kinds of core.",
                "请把核函数声明为 __cube__；两种核都需要时声明为 __mix__(1, 2)。",
            ),
        ),
        CubeFault::NoAddress => Finding::new(
            Code::ForbiddenUse,
            text!(
                "{call} is given a LocalTensor that has no address. It is taken to start at address 0 of L0C.",
                "传给 {call} 的 LocalTensor 没有地址，这里按从 L0C 的地址 0 开始处理。"
            ),
            Text::new("Take the tensor from a buffer at CO1.", "请从 CO1 位置的缓冲中获取这个 Tensor。"),
        ),
        CubeFault::BiasIgnored => Finding::new(
            Code::ForbiddenUse,
            text!(
                "{call} is given a bias, but cmatrixInitVal = true starts C from zero, so the bias is not added.",
                "{call} 传入了 bias，但 cmatrixInitVal = true 会把 C 初始化为 0，因此 bias 不会被加上。"
            ),
            Text::new("Set cmatrixInitVal to false.", "请把 cmatrixInitVal 设为 false。"),
        ),
        CubeFault::Ragged { name, value, multiple_of } => Finding::new(
            Code::ForbiddenUse,
            text!(
                "{call} is given {name} = {value}, which for a result in NZ must be a multiple of {multiple_of}. It is taken to write whole fractals.",
                "{call} 的 {name} = {value}，但输出 NZ 时它必须是 {multiple_of} 的倍数。这里按写出完整分形处理。"
            ),
            text!("Round {name} up, and leave room for that.", "请把 {name} 向上对齐，并预留相应的空间。"),
        ),
        CubeFault::Truncated { bytes, unit } => {
            let moved = bytes - bytes % unit;
            Finding::new(
                Code::CopyTruncated,
                text!(
                    "{call} is asked for {bytes} B, but this path moves whole bursts of {unit} B, so only {moved} B arrive.",
                    "{call} 要搬运 {bytes} B，但这条通路以 {unit} B 为单位，实际只搬运了 {moved} B。"
                ),
                text!(
                    "Round the count up to a multiple of {unit} B.",
                    "请把长度向上对齐到 {unit} B 的倍数。"
                ),
            )
        }
        CubeFault::NotModelled(form) => Finding::new(
            Code::NotModelled,
            text!("The simulator does not model {form}.", "模拟器暂不支持 {form}。"),
            Text::new("This says nothing against the kernel.", "这并不表示核函数有问题。"),
        ),
    }
}

fn unit_flag_full(call: &str, fractals: u32, accumulates: bool, product: Option<Site>) -> Finding {
    let earlier = match product.as_ref().map(place) {
        Some(place) => text!("the Mmad at {place}", "{place}的 Mmad"; place),
        None => Text::new("an earlier Mmad", "之前的 Mmad"),
    };
    let hint = if accumulates {
        Text::new(
            "Along K, give unitFlag = 2 to every Mmad but the last, and 3 to the last.",
            "沿 K 累加时，除最后一次 Mmad 的 unitFlag 设为 3 外，其余都应设为 2。",
        )
    } else {
        Text::new(
            "Give unitFlag = 3 to the last Fixpipe of each block, and let it take all that Mmad has computed; or clear the flags with SetFixPipeConfig.",
            "请把每块结果最后一次 Fixpipe 的 unitFlag 设为 3，并搬出 Mmad 算出的全部数据；或者用 SetFixPipeConfig 清除标志。",
        )
    };
    let message = text!(
        "{call} hangs on its unit flag: {earlier} has marked {fractals} of its fractals in L0C as full, and no Fixpipe has released them.",
        "{call} 因单元标志而卡死：它要写的 L0C 分形中有 {fractals} 个已被{earlier} 标记为已写满，且没有被 Fixpipe 释放。"; earlier
    );
    Finding::new(Code::Deadlock, message, hint)
}

fn unit_flag_empty(call: &str, fractals: u32, product: Option<(Site, u8)>) -> Finding {
    let hint = match product.map(|(site, flag)| (place(&site), flag)) {
        Some((place, flag @ 0..=2)) => text!(
            "The last Mmad of this block, at {place}, has unitFlag = {flag}. Give it 3, or use an M_FIX flag and no unit flag at all.",
            "这块结果的最后一次 Mmad（{place}）的 unitFlag = {flag}。请改为 3；或者完全不用单元标志，改用 M_FIX 同步。"; place
        ),
        _ => Text::new(
            "Read only what the last Mmad with unitFlag = 3 has computed. Where several Fixpipes read one fractal, give 2 to all but the last.",
            "请只读取最后一次 unitFlag = 3 的 Mmad 算出的部分。多次 Fixpipe 读同一个分形时，除最后一次外都应设为 2。",
        ),
    };
    let message = text!(
        "{call} hangs on its unit flag: no Mmad has marked {fractals} of the fractals that it reads in L0C as full.",
        "{call} 因单元标志而卡死：它要读的 L0C 分形中有 {fractals} 个没有被 Mmad 标记为已写满。"
    );
    Finding::new(Code::Deadlock, message, hint)
}

/// Where never-written bytes come from, to follow "they come from".
pub(super) fn source(origin: &CubeOrigin) -> Text {
    match origin {
        CubeOrigin::Tail { tensor, k, filled, .. } => text!(
            "the unfilled K tail of {tensor}: Mmad is given k = {k}, but only the first {filled} elements along K were written",
            "{tensor} 在 K 方向未填充的尾部（Mmad 的 k = {k}，但 K 方向只写入了前 {filled} 个元素）"
        ),
        CubeOrigin::Accumulator { tensor, .. } => text!(
            "{tensor}, which an Mmad has added to before anything was written there",
            "{tensor}（Mmad 在其中从未写入的位置上做了累加）"
        ),
    }
}

pub(super) fn remedy(origin: &CubeOrigin) -> Text {
    match origin {
        CubeOrigin::Tail { .. } => Text::new(
            "Give Mmad the true k, and not one rounded up to a fractal: it ignores what lies beyond. If k is right, check the strides of the copy and the load that fill this operand.",
            "请给 Mmad 传入真实的 k，而不是对齐到分形的值，超出的部分会被忽略。如果 k 没有问题，请检查填充该操作数的 DataCopy 和 LoadData 的步长。",
        ),
        CubeOrigin::Accumulator { .. } => Text::new(
            "Give the first Mmad of each block cmatrixInitVal = true, or a bias.",
            "请把每块结果第一次 Mmad 的 cmatrixInitVal 设为 true，或传入 bias。",
        ),
    }
}
