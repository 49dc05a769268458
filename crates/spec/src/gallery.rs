//! Mistakes that Ascend C programmers make, each with its repaired twin.

use ascend_finding::{Code, Text};

/// A scenario that goes wrong, and the nearest one that does not.
#[derive(Debug)]
pub struct Mistake {
    pub title: Text,
    /// Two sentences: what goes wrong, and what mends it.
    pub description: Text,
    pub scenario: &'static str,
    /// It passes with no error and no warning.
    pub repaired: &'static str,
    /// The finding that `scenario` shows.
    pub code: Code,
}

/// Add's mistakes, then SplitM's.
pub static MISTAKES: &[Mistake] = &[
    Mistake {
        title: Text::new("DataCopy rounds down", "DataCopy 向下取整"),
        description: Text::new(
            "Each core has 125 halves, but DataCopy moves only whole 32-byte blocks, so 104 results are never written. DataCopyPad moves any length.",
            "每个核分到 125 个 half，而 DataCopy 只搬运完整的 32 字节块，于是 104 个结果从未写入。DataCopyPad 可以搬运任意长度。",
        ),
        scenario: "v=1&kernel=add&dtype=half&shape=1000&scheme=even",
        repaired: "v=1&kernel=add&dtype=half&shape=1000&scheme=even&copy=pad",
        code: Code::CopyTruncated,
    },
    Mistake {
        title: Text::new("Two causes at once", "两个原因同时出现"),
        description: Text::new(
            "Dividing 1,000 halves into 16 tiles drops 8 on each core, and each copy of 62 then shrinks to 48. A tile of 64 with a padded last copy loses nothing.",
            "把 1,000 个 half 分成 16 块，每个核先因整除丢掉 8 个，每次搬运又从 62 个缩成 48 个。改用 64 个一块、尾块用 DataCopyPad，就一个不丢。",
        ),
        scenario: "v=1&kernel=add&dtype=half&shape=8000&scheme=even&tileNum=8&bufferNum=2",
        repaired: "v=1&kernel=add&dtype=half&shape=8000&scheme=even&tileLength=64&bufferNum=2&copy=pad",
        code: Code::CopyTruncated,
    },
    Mistake {
        title: Text::new("One lost element passes the test", "丢了一个元素，测试却通过"),
        description: Text::new(
            "16,385 / 8 leaves one element to no core, too few for the samples' script to object. Former and tail cores share out the remainder.",
            "16,385 除以 8 余下的一个元素没有核处理，错误比例太小，样例脚本照样通过。整核与尾核的切分方式会把余数也分出去。",
        ),
        scenario: "v=1&kernel=add&shape=16385&scheme=even",
        repaired: "v=1&kernel=add&shape=16385&numBlocks=8",
        code: Code::UnwrittenOutput,
    },
    Mistake {
        title: Text::new("Divisible, but not aligned", "能整除，却没对齐"),
        description: Text::new(
            "8,200 floats divide evenly among 8 cores, yet 1,025 floats are not whole 32-byte blocks, and each core loses its last. Cut the shares in blocks instead of elements.",
            "8,200 个 float 能被 8 个核整除，但 1,025 个 float 不是 32 字节的整数倍，每个核都丢掉最后一个。应当以 32 字节块而不是元素为单位切分。",
        ),
        scenario: "v=1&kernel=add&shape=8200&scheme=even",
        repaired: "v=1&kernel=add&shape=8200&numBlocks=8&copy=plain",
        code: Code::CopyTruncated,
    },
    Mistake {
        title: Text::new("Too short to copy at all", "短到一个都搬不动"),
        description: Text::new(
            "100 halves on 8 cores are 24 bytes each, which DataCopy rounds down to nothing. So small an input belongs on one core, with DataCopyPad.",
            "100 个 half 分给 8 个核，每核只有 24 字节，被 DataCopy 向下取整为 0。这么小的输入应交给一个核，并使用 DataCopyPad。",
        ),
        scenario: "v=1&kernel=add&dtype=half&shape=100&scheme=even",
        repaired: "v=1&kernel=add&dtype=half&shape=100&scheme=even&numBlocks=1&copy=pad",
        code: Code::CopyTruncated,
    },
    Mistake {
        title: Text::new("Fewer elements than cores", "元素比核还少"),
        description: Text::new(
            "7 / 8 is 0, so every core asks InitBuffer for empty buffers. Launch only as many cores as have work.",
            "7 除以 8 得 0，每个核都向 InitBuffer 申请长度为 0 的缓冲。有多少活，就只启动多少核。",
        ),
        scenario: "v=1&kernel=add&shape=7&scheme=even",
        repaired: "v=1&kernel=add&shape=7&scheme=even&numBlocks=1&copy=pad",
        code: Code::IllegalTiling,
    },
    Mistake {
        title: Text::new("Stepping by the tail's length", "用尾块长度计算偏移"),
        description: Text::new(
            "The last tile's offset is computed from its own shorter length, so it lands on finished work and leaves the end unwritten. Offsets always step by the full tileLength.",
            "尾块的偏移用它自己较短的长度来算，结果落在已经算过的位置，末尾反而没人写。偏移应始终按完整的 tileLength 递增。",
        ),
        scenario: "v=1&kernel=add&dtype=half&shape=2560&scheme=even&tileLength=128&offsetStep=current",
        repaired: "v=1&kernel=add&dtype=half&shape=2560&scheme=even&tileLength=128",
        code: Code::RewrittenOutput,
    },
    Mistake {
        title: Text::new("Tiles that run past the end", "Tiling 块越过末尾"),
        description: Text::new(
            "Two tiles of 2,048 are twice a core's share, so each core tramples its neighbour and the last leaves the tensor. The tiles must add up to blockLength.",
            "两个 2,048 的 Tiling 块是单核数据量的两倍，每个核都踩踏相邻的核，最后一个核还会越界。各 Tiling 块之和必须等于 blockLength。",
        ),
        scenario: "v=1&kernel=add&scheme=even&tileLength=2048&tileNum=2",
        repaired: "v=1&kernel=add&scheme=even&tileLength=1024&tileNum=2",
        code: Code::OutOfBounds,
    },
    Mistake {
        title: Text::new("Half of UB for one tile", "一个 Tiling 块占半个 UB"),
        description: Text::new(
            "Three queues of two buffers need six tiles' room, three times what UB has, and small tests hide it. Divide the usable UB by all six.",
            "三个队列各两块缓冲，共需六个 Tiling 块的空间，约为 UB 的三倍，而小规模测试看不出来。应当用可用 UB 除以全部六块缓冲。",
        ),
        scenario: "v=1&kernel=add&dtype=half&shape=1048576&scheme=half-ub",
        repaired: "v=1&kernel=add&dtype=half&shape=1048576&scheme=half-ub&tileLength=15680",
        code: Code::CapacityExceeded,
    },
    Mistake {
        title: Text::new("No loop over tiles", "没有核内切分"),
        description: Text::new(
            "The Add sample holds a core's whole share at once, which for 262,144 floats is twice UB. A loop over smaller tiles fits any length.",
            "Add 样例一次装下单核的全部数据，262,144 个 float 时就是 UB 的两倍。按较小的 Tiling 块循环处理，任何长度都放得下。",
        ),
        scenario: "v=1&kernel=add&shape=262144&scheme=even",
        repaired: "v=1&kernel=add&shape=262144&scheme=even&tileLength=4096&bufferNum=2",
        code: Code::CapacityExceeded,
    },
    Mistake {
        title: Text::new("UB filled to the last byte", "UB 用到最后一个字节"),
        description: Text::new(
            "Six buffers of 8,192 floats are exactly 192 KiB, and so cover the part that the system reserves. The values match here, but only tiles up to 7,840 stay clear of it.",
            "六块 8,192 个 float 的缓冲正好是 192 KiB，连系统预留的部分也占用了。这里数值虽然正确，但 Tiling 块不超过 7,840 才能避开预留区。",
        ),
        scenario: "v=1&kernel=add&chip=910B3&shape=1048576&scheme=even&tileLength=8192&bufferNum=2",
        repaired: "v=1&kernel=add&chip=910B3&shape=1048576&scheme=even&tileLength=7840&bufferNum=2",
        code: Code::ReservedUb,
    },
    Mistake {
        title: Text::new("More buffers than events", "缓冲比同步事件还多"),
        description: Text::new(
            "Two input queues of five buffers need more synchronisation events than their position has. Two buffers are enough to overlap copying with computing.",
            "两个输入队列各五块缓冲，所需的同步事件超过了该位置的上限。两块缓冲就足以让搬运与计算重叠。",
        ),
        scenario: "v=1&kernel=add&scheme=even&tileLength=128&bufferNum=5",
        repaired: "v=1&kernel=add&scheme=even&tileLength=128&bufferNum=2",
        code: Code::QueueMisuse,
    },
    Mistake {
        title: Text::new("One block too many", "Block 多了一个"),
        description: Text::new(
            "A launch takes at most 65,535 blocks. Blocks beyond the chip's cores only wait their turn, so one for each core is enough.",
            "一次启动最多 65,535 个 Block。超出核数的 Block 只能排队等待，每个核一个就够了。",
        ),
        scenario: "v=1&kernel=add&dtype=half&shape=1048576&scheme=even&numBlocks=65536",
        repaired: "v=1&kernel=add&dtype=half&shape=1048576&numBlocks=48",
        code: Code::IllegalLaunch,
    },
    Mistake {
        title: Text::new("bfloat16 Add on an A2 chip", "在 A2 芯片上做 bfloat16 加法"),
        description: Text::new(
            "The vector unit of a 910B has no Add for bfloat16. That of a 950 does.",
            "910B 的矢量单元不支持 bfloat16 的 Add。950 则支持。",
        ),
        scenario: "v=1&kernel=add&dtype=bfloat16",
        repaired: "v=1&kernel=add&dtype=bfloat16&chip=950PR_9589",
        code: Code::UnsupportedOnChip,
    },
    Mistake {
        title: Text::new("Blocks that trade places", "基本块互换了位置"),
        description: Text::new(
            "Iterate walks along N while the sample's loop assumes M, so two blocks swap although every element is written once. With iterateOrder 0 they agree.",
            "Iterate 沿 N 方向遍历，样例的循环却假定沿 M 方向，于是每个元素都恰好写了一次，两个基本块却放反了。iterateOrder 取 0 时两者一致。",
        ),
        scenario: "v=1&kernel=splitm&M=32&N=32&K=16&singleCoreM=32&singleCoreN=32&baseM=16&baseN=16&baseK=16&iterateOrder=1&stepM=1&stepN=1",
        repaired: "v=1&kernel=splitm&M=32&N=32&K=16&singleCoreM=32&singleCoreN=32&baseM=16&baseN=16&baseK=16&iterateOrder=0&stepM=1&stepN=1",
        code: Code::BlockOrder,
    },
    Mistake {
        title: Text::new("stepN changes the order too", "stepN 也会改变顺序"),
        description: Text::new(
            "The order is nominally M first, but with stepN 2 Iterate finishes both columns in L1 before it moves down. The sample's loop needs stepN 1.",
            "名义上是 M 方向优先，但 stepN 为 2 时，Iterate 会先算完 L1 中的两列再往下走。样例的循环要求 stepN 为 1。",
        ),
        scenario: "v=1&kernel=splitm&M=32&N=32&K=16&singleCoreM=32&singleCoreN=32&baseM=16&baseN=16&baseK=16&iterateOrder=0&stepM=1&stepN=2",
        repaired: "v=1&kernel=splitm&M=32&N=32&K=16&singleCoreM=32&singleCoreN=32&baseM=16&baseN=16&baseK=16&iterateOrder=0&stepN=1",
        code: Code::BlockOrder,
    },
    Mistake {
        title: Text::new("Too few groups for C", "核数不够覆盖 C"),
        description: Text::new(
            "C is cut into 2 × 2 parts but only three groups are launched, so a quarter is never computed. usedCoreNum must equal the number of parts.",
            "C 被切成 2 × 2 份，却只启动了三组核，有四分之一没人计算。usedCoreNum 必须等于切分的份数。",
        ),
        scenario: "v=1&kernel=splitm&singleCoreM=64&singleCoreN=64&usedCoreNum=3",
        repaired: "v=1&kernel=splitm&singleCoreM=64&singleCoreN=64&usedCoreNum=4",
        code: Code::UnwrittenOutput,
    },
    Mistake {
        title: Text::new("A base block of 40 rows", "40 行的基本块"),
        description: Text::new(
            "The cube unit works on fractals of 16 rows, so baseM must be a multiple of 16. With 48, the shorter last block is handled as a tail.",
            "Cube 单元以 16 行的分形为单位计算，所以 baseM 必须是 16 的倍数。取 48 即可，最后较短的一块按尾块处理。",
        ),
        scenario: "v=1&kernel=splitm&baseM=40",
        repaired: "v=1&kernel=splitm&baseM=48",
        code: Code::IllegalTiling,
    },
    Mistake {
        title: Text::new("A base block too large for L0B", "基本块放不进 L0B"),
        description: Text::new(
            "128 × 512 halves of B are 128 KiB, twice what L0B holds. A shorter baseK sums the same products in more steps.",
            "B 的 128 × 512 个 half 共 128 KiB，是 L0B 容量的两倍。减小 baseK，分多步累加，结果不变。",
        ),
        scenario: "v=1&kernel=splitm&M=64&N=512&K=128&singleCoreM=64&singleCoreN=512&baseM=64&baseN=512&baseK=128",
        repaired: "v=1&kernel=splitm&M=64&N=512&K=128&singleCoreM=64&singleCoreN=512&baseM=64&baseN=512&baseK=32",
        code: Code::CapacityExceeded,
    },
];
