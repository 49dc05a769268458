//! Every scenario key, declared once, in the order of the form and of a link.

use ascend_device::Memory;
use ascend_finding::Text;

use crate::field::DefaultRule;
use crate::field::Fallback::{Depends, Fixed, Tiler, Unused};
use crate::{Field, Group, Kernel, Kind, Unit};

const ALL: &[Kernel] = Kernel::ALL;
const ADD: &[Kernel] = &[Kernel::Add];
const MATMUL: &[Kernel] = &[Kernel::SplitM, Kernel::Matmul];
const BUILT_IN: &[Kernel] = &[Kernel::Add, Kernel::SplitM, Kernel::Matmul];
const ADD_OR_SOURCE: &[Kernel] = &[Kernel::Add, Kernel::Source];
const PLAIN: &[Kernel] = &[Kernel::Matmul];
const NONE: &[Kernel] = &[];

/// The fields of `TCubeTiling` are `int32`.
const MAX_INT32: u32 = i32::MAX as u32;
const MAX_MEMORY: u32 = 4 << 20;

macro_rules! keys {
    ($($key:ident $name:literal for $kernels:ident in $group:ident, unfolded for $unfolded:ident {
        $kind:expr, $(in $unit:ident,)? default $fallback:expr;
        $label_en:literal, $label_zh:literal;
        $help_en:literal, $help_zh:literal
    })*) => {
        /// A scenario key.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Key {
            $(#[doc = concat!("`", $name, "`: ", $help_en)] $key),*
        }

        impl Key {
            /// Every key.
            pub const ALL: &[Self] = &[$(Self::$key),*];
        }

        static FIELDS: &[Field] = &[$(Field {
            name: $name,
            kernels: $kernels,
            group: Group::$group,
            kind: $kind,
            unit: keys!(@unit $($unit)?),
            unfolded_for: $unfolded,
            label: Text::new($label_en, $label_zh),
            help: Text::new($help_en, $help_zh),
            fallback: $fallback,
        }),*];
    };
    (@unit) => { None };
    (@unit $unit:ident) => { Some(Unit::$unit) };
}

impl Key {
    /// The key's declaration.
    pub fn field(self) -> &'static Field {
        &FIELDS[self as usize]
    }

    /// The key as links spell it.
    pub fn name(self) -> &'static str {
        self.field().name
    }

    /// The key of this name, in any letter case.
    pub fn named(name: &str) -> Option<Self> {
        if name.eq_ignore_ascii_case("blockDim") {
            return Some(Self::NumBlocks);
        }
        Self::ALL.iter().copied().find(|key| key.name().eq_ignore_ascii_case(name))
    }
}

keys! {
    Kernel "kernel" for ALL in Target, unfolded for NONE {
        Kind::Word(&["add", "splitm", "matmul", "source"]), default Fixed("add");
        "Kernel", "核函数";
        "The kernel to run.",
        "要运行的核函数。"
    }
    Chip "chip" for ALL in Target, unfolded for ALL {
        Kind::Chip, default Depends(DefaultRule::Chip, "Ascend910B1; for splitm, Ascend950PR_9589");
        "Chip", "芯片";
        "The chip to simulate: it sets the core count, the memory sizes and which APIs exist.",
        "要仿真的芯片：决定核数、各级存储大小和可用的 API。"
    }
    ChipAic "chip.aic" for ALL in CustomChip, unfolded for NONE {
        Kind::Integer(1, 256), in Cores, default Depends(DefaultRule::NamedCubeCores, "the chip's");
        "Cube cores", "Cube 核数";
        "Replaces the chip's count of cube cores (of AI Cores, on a coupled chip).",
        "替换芯片的 Cube 核数（耦合架构下为 AI Core 数）。"
    }
    ChipAiv "chip.aiv" for ALL in CustomChip, unfolded for NONE {
        Kind::Integer(1, 512), in Cores, default Depends(DefaultRule::NamedVectorCores, "the chip's");
        "Vector cores", "Vector 核数";
        "Replaces the chip's count of vector cores.",
        "替换芯片的 Vector 核数。"
    }
    ChipUb "chip.ub" for ALL in CustomChip, unfolded for NONE {
        Kind::Integer(32, MAX_MEMORY), in Bytes, default Depends(DefaultRule::NamedCapacity(Memory::Ub), "the chip's");
        "UB", "UB";
        "Replaces the size of UB in each core. Any size but the chip's own has no reserved part.",
        "替换每个核的 UB 大小。与芯片自身不同的 UB 大小没有预留区。"
    }
    ChipL1 "chip.l1" for ALL in CustomChip, unfolded for NONE {
        Kind::Integer(32, MAX_MEMORY), in Bytes, default Depends(DefaultRule::NamedCapacity(Memory::L1), "the chip's");
        "L1", "L1";
        "Replaces the size of L1 in each core.",
        "替换每个核的 L1 大小。"
    }
    ChipL0a "chip.l0a" for ALL in CustomChip, unfolded for NONE {
        Kind::Integer(32, MAX_MEMORY), in Bytes, default Depends(DefaultRule::NamedCapacity(Memory::L0A), "the chip's");
        "L0A", "L0A";
        "Replaces the size of L0A in each core.",
        "替换每个核的 L0A 大小。"
    }
    ChipL0b "chip.l0b" for ALL in CustomChip, unfolded for NONE {
        Kind::Integer(32, MAX_MEMORY), in Bytes, default Depends(DefaultRule::NamedCapacity(Memory::L0B), "the chip's");
        "L0B", "L0B";
        "Replaces the size of L0B in each core.",
        "替换每个核的 L0B 大小。"
    }
    ChipL0c "chip.l0c" for ALL in CustomChip, unfolded for NONE {
        Kind::Integer(32, MAX_MEMORY), in Bytes, default Depends(DefaultRule::NamedCapacity(Memory::L0C), "the chip's");
        "L0C", "L0C";
        "Replaces the size of L0C in each core.",
        "替换每个核的 L0C 大小。"
    }
    Dtype "dtype" for BUILT_IN in Problem, unfolded for ADD {
        Kind::Word(&["float", "half", "bfloat16", "int32", "int16", "int8"]), default Depends(DefaultRule::Dtype, "float; for a matmul, half");
        "Data type", "数据类型";
        "The type of the input elements.",
        "输入元素的类型。"
    }
    OutType "outType" for PLAIN in Problem, unfolded for NONE {
        Kind::Word(&["float", "half", "bfloat16", "int32"]), default Depends(DefaultRule::OutType, "float; for int8, int32");
        "Result type", "输出类型";
        "The type of C. Sums are kept in float and rounded once; int8 inputs give int32.",
        "C 的类型。累加以 float 进行，最后舍入一次；int8 输入的结果为 int32。"
    }
    Shape "shape" for ADD in Problem, unfolded for ADD {
        Kind::Shape, in Elements, default Fixed("8x2048");
        "Shape", "形状";
        "The extents of x, y and z, such as 8x2048. The kernel sees only their product.",
        "x、y、z 的形状，如 8x2048。核函数只关心元素总数。"
    }
    M "M" for MATMUL in Problem, unfolded for MATMUL {
        Kind::Integer(1, MAX_INT32), in Elements, default Fixed("127");
        "Rows", "行数";
        "Rows of A and of C.",
        "A 和 C 的行数。"
    }
    N "N" for MATMUL in Problem, unfolded for MATMUL {
        Kind::Integer(1, MAX_INT32), in Elements, default Fixed("127");
        "Columns", "列数";
        "Columns of B and of C.",
        "B 和 C 的列数。"
    }
    K "K" for MATMUL in Problem, unfolded for MATMUL {
        Kind::Integer(1, MAX_INT32), in Elements, default Fixed("63");
        "Summed extent", "累加轴长度";
        "Columns of A and rows of B: the axis that is summed.",
        "A 的列数、B 的行数，即累加轴。"
    }
    TransA "transA" for MATMUL in Problem, unfolded for NONE {
        Kind::Flag, default Fixed("0");
        "A transposed", "A 转置";
        "A is stored as K × M.",
        "A 按 K × M 存放。"
    }
    TransB "transB" for MATMUL in Problem, unfolded for NONE {
        Kind::Flag, default Fixed("0");
        "B transposed", "B 转置";
        "B is stored as N × K.",
        "B 按 N × K 存放。"
    }
    IsBias "isBias" for MATMUL in Problem, unfolded for NONE {
        Kind::Flag, default Fixed("1");
        "Bias", "偏置";
        "Adds a row of N values to every row of C.",
        "给 C 的每一行加上长度为 N 的偏置。"
    }
    Scheme "scheme" for ADD in Tiling, unfolded for ADD {
        Kind::Word(&["balanced", "even", "half-ub"]), default Fixed("balanced");
        "Scheme", "切分方案";
        "balanced fits any length; even divides by numBlocks; half-ub lets one tile fill half of UB.",
        "balanced 适用于任意长度；even 按 numBlocks 均分；half-ub 让一个 Tiling 块占半个 UB。"
    }
    NumBlocks "numBlocks" for ADD_OR_SOURCE in Tiling, unfolded for ADD {
        Kind::Integer(0, u32::MAX), in Cores, default Tiler;
        "Blocks", "核数";
        "How many copies of the kernel are launched. Older documents say blockDim.",
        "启动多少份核函数，旧文档称为 blockDim。"
    }
    TileLength "tileLength" for ADD in Tiling, unfolded for ADD {
        Kind::Integer(0, u32::MAX), in Elements, default Tiler;
        "Tile length", "Tiling 块长度";
        "Elements that a core copies in, adds and copies out at a time.",
        "每个核一次搬入、计算、搬出的元素个数。"
    }
    BufferNum "bufferNum" for ADD in Tiling, unfolded for ADD {
        Kind::Integer(0, 255), default Tiler;
        "Buffers per queue", "每个队列的缓冲数";
        "Buffers in each of the three queues; 2 is double buffering.",
        "三个队列各自的缓冲块个数；2 即 DoubleBuffer。"
    }
    TileNum "tileNum" for ADD in Tiling, unfolded for NONE {
        Kind::Integer(0, u32::MAX), default Unused;
        "Tiles, as the course counts", "Tiling 块数（官方课程口径）";
        "As in the official course: each core runs tileNum × bufferNum equal tiles.",
        "按官方课程的口径：每个核处理 tileNum × bufferNum 个等长 Tiling 块。"
    }
    Depth "depth" for ADD in Tiling, unfolded for NONE {
        Kind::Integer(1, 255), default Tiler;
        "Queue depth", "队列深度";
        "How many EnQue calls may come with no DeQue between them. It is not the buffer count.",
        "不 DeQue 时最多可连续 EnQue 的次数，与缓冲个数无关。"
    }
    Copy "copy" for ADD in Tiling, unfolded for NONE {
        Kind::Word(&["plain", "pad"]), default Tiler;
        "Copy API", "搬运接口";
        "plain is DataCopy, which rounds down to 32 bytes; pad is DataCopyPad, which moves any length.",
        "plain 为 DataCopy，长度按 32 字节向下取整；pad 为 DataCopyPad，可搬运任意长度。"
    }
    OffsetStep "offsetStep" for ADD in Tiling, unfolded for NONE {
        Kind::Word(&["tile", "current"]), default Fixed("tile");
        "Offset step", "偏移步长";
        "Tile i starts at i × tileLength. current uses the current tile's length instead, a common mistake.",
        "第 i 块的起点是 i × tileLength；current 改用当前块的长度，是常见错误。"
    }
    Template "template" for PLAIN in Tiling, unfolded for PLAIN {
        Kind::Word(&["norm", "mdl"]), default Tiler;
        "Template", "模板";
        "norm brings one base block at a time into L1; mdl brings stepKa or stepKb at once, which suits large shapes.",
        "norm 每次向 L1 搬入一个基本块；mdl 一次搬入 stepKa 或 stepKb 个，适合大形状。"
    }
    Dim "dim" for MATMUL in Tiling, unfolded for NONE {
        Kind::Integer(1, 65_535), in Cores, default Depends(DefaultRule::CubeCores, "the chip's cube cores");
        "SetDim", "SetDim";
        "The most cores that the tiler may use.",
        "Tiling 最多可使用的核数。"
    }
    UsedCoreNum "usedCoreNum" for MATMUL in Tiling, unfolded for NONE {
        Kind::Integer(0, MAX_INT32), in Cores, default Tiler;
        "Cores used", "使用的核数";
        "The launch's numBlocks. Matmul counts cube cores, which take the tiles in turn; SplitM counts groups of one cube and two vector cores.",
        "即启动时的 numBlocks。Matmul 按 Cube 核计数，各核轮流领取分片；SplitM 以 1 个 Cube 核加 2 个 Vector 核为一组计数。"
    }
    SingleCoreM "singleCoreM" for MATMUL in Tiling, unfolded for MATMUL {
        Kind::Integer(0, MAX_INT32), in Elements, default Tiler;
        "Rows per core", "单核行数";
        "Rows of C that one core computes.",
        "单个核计算的 C 的行数。"
    }
    SingleCoreN "singleCoreN" for MATMUL in Tiling, unfolded for MATMUL {
        Kind::Integer(0, MAX_INT32), in Elements, default Tiler;
        "Columns per core", "单核列数";
        "Columns of C that one core computes.",
        "单个核计算的 C 的列数。"
    }
    BaseM "baseM" for MATMUL in Tiling, unfolded for MATMUL {
        Kind::Integer(0, MAX_INT32), in Elements, default Tiler;
        "Base block rows", "基本块行数";
        "Rows of one Mmad instruction; a multiple of 16.",
        "一条 Mmad 指令的行数，须为 16 的倍数。"
    }
    BaseN "baseN" for MATMUL in Tiling, unfolded for MATMUL {
        Kind::Integer(0, MAX_INT32), in Elements, default Tiler;
        "Base block columns", "基本块列数";
        "Columns of one Mmad instruction; a multiple of 16.",
        "一条 Mmad 指令的列数，须为 16 的倍数。"
    }
    BaseK "baseK" for MATMUL in Tiling, unfolded for MATMUL {
        Kind::Integer(0, MAX_INT32), in Elements, default Tiler;
        "Base block depth", "基本块 K 长度";
        "The stretch of K that one Mmad instruction sums.",
        "一条 Mmad 指令累加的 K 长度。"
    }
    StepM "stepM" for MATMUL in Tiling, unfolded for NONE {
        Kind::Integer(0, MAX_INT32), in BaseBlocks, default Tiler;
        "A blocks along M", "A 在 M 方向的块数";
        "Base blocks of A that L1 holds along M. It also shapes the order of Iterate.",
        "L1 在 M 方向缓存的 A 基本块个数，也影响 Iterate 的顺序。"
    }
    StepN "stepN" for MATMUL in Tiling, unfolded for NONE {
        Kind::Integer(0, MAX_INT32), in BaseBlocks, default Tiler;
        "B blocks along N", "B 在 N 方向的块数";
        "Base blocks of B that L1 holds along N. It also shapes the order of Iterate.",
        "L1 在 N 方向缓存的 B 基本块个数，也影响 Iterate 的顺序。"
    }
    StepKa "stepKa" for MATMUL in Tiling, unfolded for NONE {
        Kind::Integer(0, MAX_INT32), in BaseBlocks, default Tiler;
        "A blocks along K", "A 在 K 方向的块数";
        "Base blocks of A that L1 holds along K.",
        "L1 在 K 方向缓存的 A 基本块个数。"
    }
    StepKb "stepKb" for MATMUL in Tiling, unfolded for NONE {
        Kind::Integer(0, MAX_INT32), in BaseBlocks, default Tiler;
        "B blocks along K", "B 在 K 方向的块数";
        "Base blocks of B that L1 holds along K.",
        "L1 在 K 方向缓存的 B 基本块个数。"
    }
    DepthA1 "depthA1" for MATMUL in Tiling, unfolded for NONE {
        Kind::Integer(0, MAX_INT32), in BaseBlocks, default Tiler;
        "L1 room for A", "A 的 L1 容量";
        "Base blocks of A that fit in L1: stepM × stepKa, or twice that.",
        "L1 可容纳的 A 基本块个数：等于 stepM × stepKa 或其两倍。"
    }
    DepthB1 "depthB1" for MATMUL in Tiling, unfolded for NONE {
        Kind::Integer(0, MAX_INT32), in BaseBlocks, default Tiler;
        "L1 room for B", "B 的 L1 容量";
        "Base blocks of B that fit in L1: stepN × stepKb, or twice that.",
        "L1 可容纳的 B 基本块个数：等于 stepN × stepKb 或其两倍。"
    }
    DbL0a "dbL0A" for MATMUL in Tiling, unfolded for NONE {
        Kind::Integer(0, MAX_INT32), default Tiler;
        "L0A buffers", "L0A 缓冲数";
        "1, or 2 to double-buffer L0A. It counts only when dbL0A and dbL0B are both 2.",
        "取 1，或取 2 开启 L0A 的 DoubleBuffer。dbL0A 与 dbL0B 同为 2 时才生效。"
    }
    DbL0b "dbL0B" for MATMUL in Tiling, unfolded for NONE {
        Kind::Integer(0, MAX_INT32), default Tiler;
        "L0B buffers", "L0B 缓冲数";
        "1, or 2 to double-buffer L0B. It counts only when dbL0A and dbL0B are both 2.",
        "取 1，或取 2 开启 L0B 的 DoubleBuffer。dbL0A 与 dbL0B 同为 2 时才生效。"
    }
    DbL0c "dbL0C" for MATMUL in Tiling, unfolded for NONE {
        Kind::Integer(0, MAX_INT32), default Tiler;
        "L0C buffers", "L0C 缓冲数";
        "1, or 2 to double-buffer L0C.",
        "取 1，或取 2 开启 L0C 的 DoubleBuffer。"
    }
    IterateOrder "iterateOrder" for MATMUL in Tiling, unfolded for NONE {
        Kind::Integer(0, MAX_INT32), default Tiler;
        "Iteration order", "迭代顺序";
        "0 walks down M first; 1 walks along N first.",
        "0 先沿 M 方向迭代，1 先沿 N 方向迭代。"
    }
    SingleCoreK "singleCoreK" for MATMUL in Tiling, unfolded for NONE {
        Kind::Integer(0, MAX_INT32), in Elements, default Tiler;
        "K per core", "单核 K 长度";
        "Equal to K: these kernels do not split K among cores.",
        "等于 K：这些核函数不在核间切分 K。"
    }
    Ka "Ka" for MATMUL in Tiling, unfolded for NONE {
        Kind::Integer(0, MAX_INT32), in Elements, default Tiler;
        "Stored K of A", "A 的 K 长度";
        "The K extent of A as it is stored; equal to K.",
        "A 存放时的 K 长度，等于 K。"
    }
    Kb "Kb" for MATMUL in Tiling, unfolded for NONE {
        Kind::Integer(0, MAX_INT32), in Elements, default Tiler;
        "Stored K of B", "B 的 K 长度";
        "The K extent of B as it is stored; equal to K.",
        "B 存放时的 K 长度，等于 K。"
    }
    Seed "seed" for ALL in Verification, unfolded for NONE {
        Kind::Integer(0, u32::MAX), default Fixed("1");
        "Seed", "随机种子";
        "Chooses the random inputs.",
        "决定随机输入。"
    }
    Values "values" for ALL in Verification, unfolded for NONE {
        Kind::Word(&["auto", "on", "off"]), default Fixed("auto");
        "Values", "数值计算";
        "off runs the same instructions without data, so maps and checks work at any size. A source that branches on its data gets random inputs even so.",
        "off 只执行指令、不计算数值，任意规模都能看到分块图和检查结果。源码若按数据分支，仍会得到随机输入。"
    }
    GmFill "gmFill" for ALL in Verification, unfolded for NONE {
        Kind::Word(&["poison", "zero"]), default Fixed("poison");
        "Fresh GM holds", "GM 初始内容";
        "What fresh GM holds. Either way it counts as never written.",
        "新申请的 GM 中的内容；两种情况都视为未写入。"
    }
    L2 "l2" for ALL in Verification, unfolded for NONE {
        Kind::Word(&["cold", "warm"]), default Fixed("cold");
        "L2 at launch", "启动时的 L2";
        "warm times a launch that repeats on the same tensors, as in a profiler's loop: L2 holds them if they all fit.",
        "warm 按在相同张量上重复启动来估算耗时（如性能分析工具的循环）：张量全部放得下时，它们已在 L2 中。"
    }
    Rtol "rtol" for ALL in Verification, unfolded for NONE {
        Kind::Real(1e30), default Depends(DefaultRule::Rtol, "by dtype");
        "Relative tolerance", "相对误差容限";
        "An element is wrong when |out − golden| > atol + rtol × |golden|.",
        "当 |out − golden| > atol + rtol × |golden| 时，该元素判为错误。"
    }
    Atol "atol" for ALL in Verification, unfolded for NONE {
        Kind::Real(1e30), default Depends(DefaultRule::Atol, "by dtype");
        "Absolute tolerance", "绝对误差容限";
        "The difference that is allowed even where the golden value is 0.",
        "真值为 0 时仍允许的误差。"
    }
    ErrorTol "errorTol" for ALL in Verification, unfolded for NONE {
        Kind::Real(1.0), default Depends(DefaultRule::ErrorTol, "by dtype");
        "Error ratio allowed", "错误率容限";
        "The share of wrong elements that the samples' script still passes.",
        "样例脚本仍判为通过的错误元素比例。"
    }
}
