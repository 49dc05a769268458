//! Scenarios worth opening.

use ascend_finding::Text;

/// A scenario with a few words on what it shows.
#[derive(Debug)]
pub struct Example {
    pub title: Text,
    pub description: Text,
    pub scenario: &'static str,
}

/// The run that the page opens on.
pub const FIRST: &str = "v=1&kernel=add&scheme=even";

/// The cases of the four introductory articles: Add, kernel launch, general tiling and SplitM; then plain matmul.
pub static ARTICLES: &[Example] = &[
    Example {
        title: Text::new("The Add sample", "Add 样例"),
        description: Text::new(
            "8 × 2048 floats on 8 cores, one tile each, through TPipe and TQue.",
            "8 × 2048 个 float 分给 8 个核，每核一个 Tiling 块，使用 TPipe 与 TQue。",
        ),
        scenario: FIRST,
    },
    Example {
        title: Text::new("Kernel launch and block_idx", "核函数调用与 block_idx"),
        description: Text::new(
            "8,192 floats on 8 blocks: block_idx gives each core its own 1,024.",
            "8,192 个 float 分给 8 个 Block：每个核按 block_idx 处理自己的 1,024 个。",
        ),
        scenario: "v=1&kernel=add&shape=8192&scheme=even",
    },
    Example {
        title: Text::new("General tiling, small input", "泛化 Tiling：小输入"),
        description: Text::new(
            "The tiling article lets a tile fill half of UB. With 16,384 halves the tile stays small, so it passes.",
            "泛化 Tiling 一文让 Tiling 块占半个 UB。16,384 个 half 时 Tiling 块很小，所以能通过。",
        ),
        scenario: "v=1&kernel=add&dtype=half&shape=16384&scheme=half-ub",
    },
    Example {
        title: Text::new("General tiling overflows UB", "泛化 Tiling：UB 溢出"),
        description: Text::new(
            "With a million halves the tile does fill half of UB, and the kernel has six such buffers.",
            "输入达到百万个 half 后，Tiling 块真的占了半个 UB，而核函数有六块这样的缓冲。",
        ),
        scenario: "v=1&kernel=add&dtype=half&shape=1048576&scheme=half-ub",
    },
    Example {
        title: Text::new("General tiling, repaired", "泛化 Tiling：修正后"),
        description: Text::new(
            "The usable UB divided by all six buffers gives tiles of 15,680 halves.",
            "用可用 UB 除以全部六块缓冲，得到 15,680 个 half 的 Tiling 块。",
        ),
        scenario: "v=1&kernel=add&dtype=half&shape=1048576&scheme=half-ub&tileLength=15680",
    },
    Example {
        title: Text::new("The SplitM sample", "SplitM 样例"),
        description: Text::new(
            "127 × 127 × 63 on a 950: each base block leaves its cube core as two halves.",
            "在 950 上计算 127 × 127 × 63：每个基本块分成上下两半，交给两个 Vector 核。",
        ),
        scenario: "v=1&kernel=splitm",
    },
    Example {
        title: Text::new("SplitM with every kind of tail", "SplitM：各种尾块"),
        description: Text::new(
            "Four groups with 48 × 48 base blocks: full blocks, and tails in M, in N and in both.",
            "4 组核、48 × 48 的基本块：整块、M 方向尾块、N 方向尾块和双向尾块都会出现。",
        ),
        scenario: "v=1&kernel=splitm&singleCoreM=64&singleCoreN=64&baseM=48&baseN=48&baseK=16",
    },
    Example {
        title: Text::new("Matmul on Atlas A2", "Atlas A2 上的 Matmul"),
        description: Text::new(
            "1000 × 700 × 500 on the cube cores alone: each stores its own tile of C, and the last ones are short.",
            "只用 Cube 核计算 1000 × 700 × 500：每个核写出自己的 C 分片，末尾的分片较小。",
        ),
        scenario: "v=1&kernel=matmul&M=1000&N=700&K=500",
    },
    Example {
        title: Text::new("Huawei's tuned 8192³ matmul", "华为调优的 8192³ Matmul"),
        description: Text::new(
            "The published MDL tiling, without values. It measured 4,157 µs on an Atlas A2.",
            "官方公布的 MDL Tiling，不计算数值。它在 Atlas A2 上实测为 4,157 µs。",
        ),
        scenario: "v=1&kernel=matmul&outType=half&M=8192&N=8192&K=8192&transB=1&isBias=0&template=mdl&singleCoreM=2048&singleCoreN=1536&baseM=128&baseN=256&baseK=64&stepKa=8&stepKb=4&depthA1=16&depthB1=8&values=off",
    },
];
