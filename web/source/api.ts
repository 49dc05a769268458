// The names of Ascend C that the editor colours and completes. What the simulator runs is the compiler's business.

import type { Text } from './words';

export interface Name {
  name: string;
  /** Its parameters, or template parameters. */
  detail: string;
  about: Text;
  /** It follows a dot. */
  isMember: boolean;
}

type Row = [names: string, detail: string, en: string, zh: string];

/** A row holds the names that share a signature. Those that begin with a dot are members. */
const list = (...rows: Row[]): Name[] =>
  rows.flatMap(([names, detail, en, zh]) =>
    names.split(' ').map((name) => ({ name: name.replace('.', ''), detail, about: { en, zh }, isMember: name.startsWith('.') })),
  );

export const QUALIFIERS = list(
  ['__global__', '', 'A kernel, which the host launches.', '核函数，由 Host 侧启动。'],
  ['__aicore__', '', 'Runs on the device.', '在 Device 侧执行。'],
  ['__vector__ __cube__', '', 'The one kind of core that the kernel runs on.', '核函数只在这一种核上执行。'],
  ['__mix__', '(cube, vector)', 'The kernel runs on both kinds of core, in this ratio.', '核函数按此配比同时在 Cube 核和 Vector 核上执行。'],
  ['__gm__', '', 'A pointer into GM.', '指向 GM 的指针。'],
  ['__ubuf__', '', 'A pointer into UB.', '指向 UB 的指针。'],
  ['ASCEND_IS_AIC ASCEND_IS_AIV', '', 'Whether this is a cube core, or a vector core.', '当前是否为 Cube 核或 Vector 核。'],
);

export const TYPES = list(
  ['GM_ADDR', '', 'A byte pointer into GM.', '指向 GM 的字节指针。'],
  ['half bfloat16_t', '', 'A 16-bit float.', '16 位浮点数。'],
  ['GlobalTensor', '<T>', 'Elements in GM. Indexing gives a view from that element on.', 'GM 上的张量。下标得到从该元素开始的视图。'],
  ['LocalTensor', '<T>', 'Elements on the core. Indexing gives a view from that element on.', '片上张量。下标得到从该元素开始的视图。'],
  ['TPipe', '', 'Hands out on-chip memory.', '负责分配片上内存。'],
  ['TQue', '<position, depth>', 'A queue that passes buffers from pipe to pipe.', '在流水之间传递 Buffer 的队列。'],
  ['TQueBind', '<from, to, depth>', 'A queue between two given positions.', '绑定两个指定位置的队列。'],
  ['TBuf', '<position>', 'A scratch buffer, with no synchronisation.', '临时 Buffer，不带同步。'],
  ['TPosition QuePosition', '', 'Where a buffer lies: VECIN, VECOUT, VECCALC and so on.', 'Buffer 的逻辑位置：VECIN、VECOUT、VECCALC 等。'],
  ['DataCopyParams', '{blockCount, blockLen, srcStride, dstStride}', 'For DataCopy, in units of 32 bytes.', '用于 DataCopy，以 32 字节为单位。'],
  ['DataCopyExtParams', '{blockCount, blockLen, srcStride, dstStride, 0}', 'For DataCopyPad. blockLen is in bytes.', '用于 DataCopyPad，blockLen 以字节为单位。'],
  ['DataCopyPadExtParams', '<T>{isPad, left, right, value}', 'The padding of a copy into UB.', '搬入 UB 时的填充方式。'],
  ['RoundMode', '', 'How Cast rounds.', 'Cast 的舍入模式。'],
  ['CMPMODE SELMODE', '', 'The mode of Compare or Select.', 'Compare 或 Select 的模式。'],
  ['HardEvent', '', 'The two pipes of a flag, such as MTE2_V.', '同步事件两端的流水，如 MTE2_V。'],
  ['Matmul', '<A, B, C, Bias>', 'The matmul object.', '矩阵乘对象。'],
  ['MatmulType', '<position, format, T>', 'One operand of a Matmul.', 'Matmul 的一个操作数。'],
  ['TCubeTiling', '', "A matmul's tiling.", '矩阵乘的 Tiling 参数。'],
);

export const CONSTANTS = list(
  ['VECIN VECOUT VECCALC', '', 'A position in UB.', 'UB 中的逻辑位置。'],
  ['CAST_NONE CAST_RINT CAST_FLOOR CAST_CEIL CAST_ROUND CAST_TRUNC', '', 'A RoundMode.', 'RoundMode 的取值。'],
  ['PIPE_ALL PIPE_V PIPE_MTE2 PIPE_MTE3', '', 'For PipeBarrier.', '用于 PipeBarrier。'],
  ['MTE2_V V_MTE2 V_MTE3 MTE3_V MTE3_MTE2 V_S S_V', '', 'The second pipe waits for the first.', '后一条流水等待前一条。'],
);

export const CALLS = list(
  ['GetBlockIdx', '()', "This core's index in the launch.", '当前核在本次启动中的编号。'],
  ['GetBlockNum', '()', 'The number of blocks that were launched.', '本次启动的核数。'],
  ['GetSubBlockIdx', '()', 'Which vector core of its group this is.', '当前 Vector 核在组内的编号。'],
  ['GET_TILING_DATA', '(name, tiling)', "Declares a variable with the tiling function's result.", '声明一个变量，保存 Tiling 函数的结果。'],
  ['TILING_KEY_IS', '(key)', 'Whether the tiling function set this key.', 'Tiling 函数是否设置了该 TilingKey。'],
  ['REGIST_MATMUL_OBJ', '(&pipe, workspace, mm, &tiling)', 'Readies a matmul object.', '初始化 Matmul 对象。'],
  ['DataCopy', '(dst, src, count)', 'Copies whole 32-byte blocks. A remainder is dropped.', '按 32 字节整块搬运，不足一块的部分被丢弃。'],
  ['DataCopyPad', '(dst, src, params[, padding])', 'Copies any number of bytes.', '可搬运任意字节数。'],
  ['Add Sub Mul Div Max Min', '(dst, src0, src1, count)', 'Two tensors, element by element.', '两个张量逐元素计算。'],
  ['Adds Muls Maxs Mins LeakyRelu', '(dst, src, scalar, count)', 'Each element with one scalar.', '每个元素与一个标量计算。'],
  ['Abs Exp Ln Sqrt Rsqrt Reciprocal Relu Sigmoid Tanh', '(dst, src, count)', 'One tensor, element by element.', '单个张量逐元素计算。'],
  ['Duplicate', '(dst, scalar, count)', 'Fills a tensor with one value.', '用一个标量填充张量。'],
  ['Cast', '(dst, src, roundMode, count)', 'Converts each element to the type of dst.', '把每个元素转换为 dst 的类型。'],
  ['Compare', '(dst, src0, src1, mode, count)', 'Gives one bit for each pair of elements.', '每对元素的比较结果占一个比特。'],
  ['CompareScalar', '(dst, src, scalar, mode, count)', 'Gives one bit for each element.', '每个元素的比较结果占一个比特。'],
  ['Select', '(dst, mask, src0, src1, mode, count)', 'Takes src0 where the bit is 1, and else src1.', '比特为 1 时取 src0，否则取 src1。'],
  ['ReduceSum ReduceMax ReduceMin', '(dst, src, work, count)', 'Reduces count elements to one.', '把 count 个元素归约为一个。'],
  ['Gather', '(dst, src, offsets, base, count)', 'Collects elements by their byte offsets.', '按字节偏移收集元素。'],
  ['PipeBarrier', '<pipe>()', "Waits for the pipe's earlier instructions.", '等待该流水上之前的指令完成。'],
  ['SetFlag WaitFlag', '<event>(id)', 'Makes one pipe wait for another.', '让一条流水等待另一条。'],
  ['SyncAll', '()', 'Waits for all cores.', '等待所有核。'],
  ['SetAtomicAdd', '<T>()', 'Later copies to GM add to what is there.', '此后搬出到 GM 时累加到原值上。'],
  ['SetAtomicNone', '()', 'Ends atomic copies.', '关闭原子操作。'],
  ['printf', '(format, ...)', 'Prints under Output, core by core.', '按核显示在“输出”中。'],
  ['.SetGlobalBuffer', '(pointer, count)', 'Points a GlobalTensor at GM.', '让 GlobalTensor 指向一段 GM。'],
  ['.InitBuffer', '(queue, buffers, bytes)', 'Gives a queue its memory. A TBuf takes only bytes.', '为队列分配内存；TBuf 只需传字节数。'],
  ['.AllocTensor', '<T>()', "Takes one of the queue's free buffers.", '从队列申请一块空闲 Buffer。'],
  ['.EnQue', '(tensor)', 'Hands a filled buffer to the next pipe.', '入队，把写好的 Buffer 交给下一条流水。'],
  ['.DeQue', '<T>()', 'Waits for the oldest queued buffer.', '出队，等待最早入队的 Buffer。'],
  ['.FreeTensor', '(tensor)', 'Returns a buffer to its queue.', '把 Buffer 还给队列。'],
  ['.Get', '<T>()', 'A TBuf as a tensor.', '把 TBuf 当作张量使用。'],
  ['.GetValue', '(index)', 'Reads one element on the scalar pipe.', '用标量流水读取一个元素。'],
  ['.SetValue', '(index, value)', 'Writes one element on the scalar pipe.', '用标量流水写入一个元素。'],
  ['.GetSize', '()', 'Its length in elements.', '元素个数。'],
  ['.ReinterpretCast', '<T>()', 'The same bytes as another type.', '把同一段字节解释为另一种类型。'],
  ['.FetchEventID', '(event)', 'A free ID for SetFlag and WaitFlag.', '获取供 SetFlag 和 WaitFlag 使用的事件 ID。'],
  ['.SetTensorA .SetTensorB', '(tensor, isTransposed)', 'An operand of the matmul.', '设置矩阵乘的操作数。'],
  ['.SetBias', '(tensor)', "The matmul's bias.", '设置矩阵乘的偏置。'],
  ['.SetTail', '(m, n, k)', "The size of this core's share, where it is a tail.", '设置尾核实际计算的大小。'],
  ['.Iterate', '()', 'Computes the next base block, if there is one.', '计算下一个基本块，没有则返回 false。'],
  ['.IterateAll', '(c)', "Computes all of this core's share.", '计算本核负责的全部结果。'],
  ['.GetTensorC', '(c)', 'Fetches the base block that Iterate computed.', '取出 Iterate 算好的基本块。'],
  ['.End', '()', 'Ends the matmul.', '结束矩阵乘计算。'],
);
