// The cube by hand, and the calls by which cores wait for each other.

import { entries } from './rows';

export const CUBE_CALLS = entries(
  ['LoadData', ['Moves whole fractals from L1 into L0A or L0B.', '把整个分形从 L1 搬到 L0A 或 L0B。'],
    ['In 2D, `srcStride` counts fractals from start to start, and `dstGap` those in between.', '2D 模式下，`srcStride` 是相邻分形起点之间的分形数，`dstGap` 是二者之间空出的分形数。'],
    ['L1 is NZ and L0B is ZN. L0A is ZZ, but NZ on the 950.', 'L1 为 NZ 排布，L0B 为 ZN；L0A 为 ZZ，在 950 上则为 NZ。']],
  ['LoadDataWithTranspose', ['The same, and transposes each square of fractals.', '同上，并对每个由分形组成的方块做转置。']],
  ['Mmad', ['Multiplies L0A by L0B into L0C.', '把 L0A 与 L0B 相乘，结果写入 L0C。'],
    ['`m`, `n` and `k` are the true extents, not rounded up to fractals.', '`m`、`n`、`k` 取真实大小，不要向上取整到分形。'],
    ['With `cmatrixInitVal` false it adds to what L0C holds.', '`cmatrixInitVal` 为 false 时，累加到 L0C 的原值上。']],
  ['Fixpipe', ['Moves a result out of L0C, and can cast, quantise or rectify it on the way.', '把结果从 L0C 搬出，途中可做类型转换、量化或 ReLU。'],
    ["`srcStride` is the Mmad's `m`, rounded up to 16. For rows in GM, `dstStride` counts elements.", '`srcStride` 是 Mmad 的 `m` 向上取整到 16；按行写入 GM 时，`dstStride` 以元素为单位。']],
  ['CrossCoreSetFlag', ['Tells other cores that its pipe has done its earlier work.', '通知其他核：所在流水之前的指令已经完成。'],
    ['Mode 0 joins all cores of one kind, 1 the two vector cores of a group, and 2 a cube core and its vector cores.', '模式 0 同步同一类的所有核，模式 1 同步一组内的两个 Vector 核，模式 2 同步 Cube 核与它的 Vector 核。'],
    ['A flag counts at most 15 signals that nothing has waited for.', '一个标志最多累计 15 次尚未被等待的通知。']],
  ['CrossCoreWaitFlag', ['Waits for a flag from other cores.', '等待其他核的同步标志。'],
    ['In mode 2 a cube core waits until both of its vector cores have set it.', '模式 2 下，Cube 核要等到它的两个 Vector 核都置位。']],
  ['IBSet IBWait', ['One core signals another through GM.', '通过 GM 由一个核通知另一个核。'], ['The workspace must start as zeros.', '所用的 GM 空间须事先清零。']],
);
