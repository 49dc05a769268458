// The Matmul object's calls, and those of its tiler on the host.

import { entries } from './rows';

export const MATMUL_CALLS = entries(
  ['REGIST_MATMUL_OBJ', ['Readies up to four matmul objects, each followed by its tiling.', '初始化至多四个 Matmul 对象，每个对象后面跟它的 Tiling。'],
    ['It comes before `InitBuffer`. In a mix kernel the cube core stays here, and serves its vector cores.', '须在 `InitBuffer` 之前调用。在 Mix 核函数中，Cube 核停在此处响应 Vector 核的请求。']],
  ['.SetTensorA .SetTensorB', ["Says where this core's part of the operand starts.", '设置本核操作数的起始地址。'],
    ['Transposed, A is stored as K × M and B as N × K. Its `MatmulType` must say so too.', '转置时 A 按 K × M 存放，B 按 N × K 存放；其 `MatmulType` 也须声明转置。']],
  ['.SetBias', ['The values that are added to each row. For the tiler, whether there are any.', '设置加到每一行上的偏置；在 Tiling 侧则表示是否有偏置。'], ['It needs `singleCoreN` values, and a tiling with `isBias` 1.', '至少需要 `singleCoreN` 个值，且 Tiling 的 `isBias` 为 1。']],
  ['.DisableBias .ClearBias', ['Later products have no bias.', '之后的计算不再加偏置。']],
  ['.SetTail .SetSingleShape', ["The extents of one core's share, in elements. -1 keeps one as it is.", '设置单核计算的大小，以元素为单位；-1 表示保持不变。'], ['A core with a tail needs it. Row lengths in GM do not change.', '处理尾块的核必须调用；GM 中的行长不受影响。']],
  ['.SetOrgShape', ['The shapes as they are stored, which give the row lengths.', '设置矩阵实际存放的形状，用于确定行长。'], ['In a kernel it comes before the operands are set.', '在核函数中须先于设置操作数调用。']],
  ['.Iterate', ['Computes the next base block into L0C, over all of K. It gives false when none is left.', '沿整个 K 计算下一个基本块，结果留在 L0C；全部算完后返回 false。'],
    ["The order of the blocks follows the tiling's `iterateOrder`, `stepM` and `stepN`.", '基本块的顺序由 Tiling 的 `iterateOrder`、`stepM` 和 `stepN` 决定。']],
  ['.GetTensorC', ['Moves the block that `Iterate` computed from L0C to GM or UB.', '把 `Iterate` 算好的基本块从 L0C 搬到 GM 或 UB。'],
    ['With `isSequential` the block is written as one piece, and else at its place in C. Whether it waits is the template argument.', '指定 `isSequential` 时连续写出，否则写到它在 C 中的位置。是否等待由模板参数决定。']],
  ['.IterateAll', ["Computes and writes all of this core's share: `singleCoreM` × `singleCoreN`.", '计算并写出本核负责的全部结果，即 `singleCoreM` × `singleCoreN`。'], ['With `atomic` 1 it adds to what is in GM.', '`atomic` 为 1 时累加到 GM 的原值上。']],
  ['.WaitIterateAll', ['Waits for an `IterateAll<false>`.', '等待 `IterateAll<false>` 完成。']],
  ['.SetWorkspace', ['The part of GM in which the results of `Iterate<false>` wait.', '设置暂存 `Iterate<false>` 结果的 GM 空间。']],
  ['.End', ["Frees the matmul object's buffers.", '释放 Matmul 对象的缓冲。'], ['It comes before another object is used.', '切换到另一个 Matmul 对象之前必须调用。']],

  ['.SetAType .SetBType .SetCType .SetBiasType', ['Tells the tiler about one operand.', '告诉 Tiling 算法一个操作数的位置、格式和类型。'], ["It must agree with the kernel's `MatmulType`.", '须与核函数中的 `MatmulType` 一致。']],
  ['.SetShape', ['The part to multiply, over all cores. -1 takes the stored extent.', '设置所有核合计要计算的大小；-1 表示取实际存放的长度。']],
  ['.SetDim', ['For a matmul tiler, how many cores it may use. For a shape, sets one extent.', '对矩阵乘 Tiling 而言，设置可用的核数；对形状而言，设置某一维的长度。'], ['For an ordinary mix kernel it counts vector cores.', '普通 Mix 核函数按 Vector 核计数。']],
  ['.SetFixSplit', ['Fixes the base block. -1 leaves an extent to the tiler.', '固定基本块的大小；-1 表示由 Tiling 算法决定。'], ['`m` and `n` are multiples of 16, and the block fits L0C.', '`m` 和 `n` 须为 16 的倍数，且基本块能放入 L0C。']],
  ['.SetTraverse', ['Fixes the order of the base blocks. Without it the tiler may choose either.', '固定基本块的遍历顺序；不设置时两种顺序都有可能。']],
  ['.EnableBias', ['Whether the matmul has a bias.', '设置矩阵乘是否有偏置。']],
  ['.SetBufferSpace', ['The bytes of each memory that the tiler may use. -1 is all.', '设置 Tiling 算法可用的各级存储字节数；-1 表示全部。']],
  ['.EnableMultiCoreSplitK', ['Lets the tiler cut K across cores.', '允许 Tiling 算法沿 K 轴多核切分。'], ['C must then lie in GM, start as zeros and be added to atomically.', '此时 C 须位于 GM、事先清零，并以原子累加方式写出。']],
  ['.GetTiling', ['Works out the tiling. It gives -1 if there is none.', '计算 Tiling；找不到时返回 -1。'], ["Here it is this playground's own tiler, not Huawei's.", '此处使用的是本工具自己的算法，并非华为的算法。']],
);
