// The vector instructions and library functions. Types are given for the 910B; a run checks those of its own chip.

import { type Fact, type Row, entries } from './rows';

const ALIGNED: Fact = ['It runs on V. Its tensors lie in UB, and start at multiples of 32 bytes.', '在 V 流水上执行。各张量位于 UB，起始地址须 32 字节对齐。'];
const COUNT: Fact = ['`count` is any number of elements that fits.', '`count` 以元素为单位，不超出张量即可，无对齐要求。'];
const REPEATS: Fact = ['A repeat is 256 bytes, and there are at most 255. `mask` picks its lanes, as a number or as an array of bits.', '每次迭代处理 256 字节，最多 255 次。`mask` 选择参与计算的元素，可以是个数或比特数组。'];
const STRIDES: Fact = ["The source's strides count blocks of 32 bytes.", '源操作数的步长以 32 字节为单位。'];
const ONLY_950: Fact = ['Only the 950 has it.', '仅 950 支持。'];
const COARSE: Fact = ['On the 910B it has about 8 bits, and is off by up to 0.3%. `Div` and `Sqrt` are exact.', '在 910B 上只有约 8 位精度，误差可达 0.3%；`Div` 和 `Sqrt` 是精确的。'];
const SCRATCH: Fact = ['It needs scratch: a buffer of its own, or else the UB that the buffers leave free.', '需要临时空间：单独传入的缓冲区，否则使用各缓冲区之后剩余的 UB。'];
const ROWS: Fact = ['A row is a multiple of 32 bytes long.', '每行长度须为 32 字节的倍数。'];
const types = (list: string): Fact => [`Types on the 910B: ${list}.`, `910B 支持的类型：${list.replaceAll(', ', '、')}。`];
const FLOATS = types('half, float');
const BASE = types('half, float, int16, int32');
const BITS = types('int16, uint16');
const WORDS = types('half, bfloat16, float, int16, uint16, int32, uint32');

const each = (formula: string): Fact => [`\`dst = ${formula}\`, element by element.`, `逐元素计算 \`dst = ${formula}\`。`];
const instructions = (rule: Fact, formulas: Record<string, string>): Row[] =>
  Object.entries(formulas).map(([names, formula]) => [names, each(formula), rule, ALIGNED, COUNT, REPEATS]);
const functions = (rules: Fact[], formulas: Record<string, string>): Row[] =>
  Object.entries(formulas).map(([names, formula]) => [names, each(formula), ...rules, ALIGNED]);
const named = (names: string): Record<string, string> => Object.fromEntries(names.split(' ').map((name) => [name, `${name.toLowerCase()}(src)`]));

export const VECTOR_CALLS = entries(
  ...instructions(BASE, {
    Add: 'a + b', Sub: 'a - b', Mul: 'a * b', Max: 'max(a, b)', Min: 'min(a, b)',
    Adds: 'src + scalar', Muls: 'src * scalar', Maxs: 'max(src, scalar)', Mins: 'min(src, scalar)',
  }),
  ...instructions(FLOATS, {
    ...named('Abs Exp Ln Sqrt'), Div: 'a / b', LeakyRelu: 'src < 0 ? src * scalar : src', Axpy: 'src * scalar + dst',
    MulAddDst: 'a * b + dst', FusedMulAdd: 'a * dst + b', 'MulAddRelu FusedMulAddRelu': 'max(a * dst + b, 0)',
  }),
  ['Reciprocal', each('1 / src'), COARSE, FLOATS, ALIGNED, COUNT, REPEATS],
  ['Rsqrt', each('1 / sqrt(src)'), COARSE, FLOATS, ALIGNED, COUNT, REPEATS],
  ...instructions(types('half, float, int32'), { Relu: 'max(src, 0)' }),
  ...instructions(types('half, float, int16'), { AddRelu: 'max(a + b, 0)', SubRelu: 'max(a - b, 0)' }),
  ...instructions(BITS, { And: 'a & b', Or: 'a | b', Not: '~src' }),
  ...instructions(types('int16, uint16, int32, uint32'), { ShiftLeft: 'src << scalar', ShiftRight: 'src >> scalar' }),
  ...instructions(ONLY_950, { Neg: '-src', Subs: 'src - scalar', Divs: 'src / scalar', Ands: 'src & scalar', Ors: 'src | scalar' }),
  ...instructions(WORDS, { Duplicate: 'scalar', Copy: 'src' }),
  ['CreateVecIndex', ['Counts up from `first`.', '从 `first` 开始生成递增序列。'], BASE, ALIGNED, COUNT],
  ['Arange ArithProgression', ['Counts from `first` in steps of `step`.', '从 `first` 开始，以 `step` 为公差生成等差数列。'], BASE, ALIGNED],
  ['Cast', ['Converts each element to the type of `dst`.', '把每个元素转换为 `dst` 的类型。'],
    ['Each pair of types takes its own modes. On the 910B, half or bfloat16 to float takes only `CAST_NONE`; float to bfloat16, int16 or int32 needs one that rounds, such as `CAST_RINT`.', '每对类型支持的模式不同。在 910B 上，half 或 bfloat16 转 float 只能用 `CAST_NONE`；float 转 bfloat16、int16 或 int32 须用 `CAST_RINT` 等舍入模式。'],
    ['Widening in place is unsafe.', '原地转换为更宽的类型是不安全的。'], ALIGNED, COUNT],
  ['SetDeqScale', ['The factor of a `Cast` from int32 to half.', '设置 int32 转 half 时 `Cast` 所乘的系数。']],
  ['Compare CompareScalar Compares', ['Gives one bit for each comparison, the lowest bit first.', '每次比较的结果占一个比特，低位在前。'],
    ['`count` elements must be a multiple of 256 bytes. A remainder is skipped.', '`count` 个元素须为 256 字节的整数倍，余下部分不会比较。'],
    ['Types on the 910B: half, float, and int32 for `EQ`. `dst` holds bytes.', '910B 支持的类型：half、float，`EQ` 还支持 int32。`dst` 按字节存放结果。'], ALIGNED],
  ['Select', ['Takes `a` where the bit is 1, and else `b`.', '比特为 1 时取 `a`，否则取 `b`。'],
    ["`VSEL_CMPMASK_SPR` uses the first repeat's bits in every repeat. The other modes need the 8 KiB that the 910B reserves in UB.", '`VSEL_CMPMASK_SPR` 每次迭代都使用第一次迭代的比特；其余模式需要 910B 在 UB 中预留的 8 KiB。'], FLOATS, ALIGNED],
  ['Gather', ['Collects elements of `src` by their offsets.', '按偏移从 `src` 中收集元素。'], ['`offsets` and `base` are in bytes, not elements.', '`offsets` 和 `base` 以字节而非元素为单位。'], WORDS, ALIGNED],
  ['GatherMask', ['Packs the elements whose bit in the pattern is 1. `kept` gets their number.', '把掩码中比特为 1 的元素紧凑排列，个数写入 `kept`。'], WORDS, ALIGNED],
  ['Brcb', ['Each repeat takes 8 elements, and fills a block of 32 bytes with each.', '每次迭代取 8 个元素，各自填满一个 32 字节的块。'], WORDS, ALIGNED],
  ['Transpose', ['Transposes 16 × 16 elements.', '转置 16 × 16 个元素。'], types('half, int16, uint16'), ALIGNED],
  ['Broadcast BroadCast', ['Repeats `src` along an axis on which its extent is 1.', '沿长度为 1 的轴广播 `src`。'], types('half, float, int8, uint8'), ALIGNED],

  ['ReduceSum', ['Sums `count` elements into `dst[0]`. With a pattern, it sums each row or column.', '把 `count` 个元素之和写入 `dst[0]`；带 Pattern 时按行或按列求和。'],
    ['`work` holds one element for each 256 bytes of `src`, rounded up to 32 bytes.', '`src` 每 256 字节需要 `work` 中的一个元素，总大小向上对齐到 32 字节。'], ['It runs on V. `src` starts at a multiple of 32 bytes.', '在 V 流水上执行。`src` 的起始地址须 32 字节对齐。'], FLOATS],
  ['ReduceMax ReduceMin', ['Puts the extreme of `count` elements into `dst[0]`. With a pattern, that of each row or column.', '把 `count` 个元素的最值写入 `dst[0]`；带 Pattern 时按行或按列求最值。'],
    ['With `withIndex`, `dst[1]` holds its index as the bits of an integer.', '指定 `withIndex` 时，`dst[1]` 以整数的比特形式存放其下标。'],
    ['`work` holds at least two elements for each 256 bytes of `src`.', '`src` 每 256 字节至少需要 `work` 中的两个元素。'], FLOATS],
  ['WholeReduceSum WholeReduceMax WholeReduceMin RepeatReduceSum ReduceRepeat', ['Gives one result for each repeat.', '每次迭代归约出一个结果。'], ['`dstRepStride` counts results.', '`dstRepStride` 以结果个数为单位。'], STRIDES, REPEATS, FLOATS],
  ['BlockReduceSum BlockReduceMax BlockReduceMin ReduceDataBlock', ['Gives one result for each block of 32 bytes.', '每个 32 字节的块归约出一个结果。'], STRIDES, REPEATS, FLOATS],
  ['PairReduceSum ReducePairElem', ['Adds each two neighbours.', '相邻两个元素求和。'], STRIDES, REPEATS, FLOATS],
  ['Sum Mean', ['Gives one result for each row.', '每行归约出一个结果。'], ['There are `outter` rows of `n` elements, `inner` elements apart. `inner` is `n` rounded up to 32 bytes.', '共 `outter` 行，每行 `n` 个元素，行距为 `inner`，即 `n` 向上对齐到 32 字节。'], FLOATS, ALIGNED],
  ['SoftMax', ['The softmax of each row.', '按行计算 softmax。'], ["A row is a multiple of 32 bytes long. `sum` and `max` get 32 bytes for each row.", '每行长度须为 32 字节的倍数；`sum` 和 `max` 每行各占 32 字节。'], FLOATS, ALIGNED],
  ['AdjustSoftMaxRes', ['Fills with `value` each row whose maximum has the pattern `bits`.', '若某行最大值的比特等于 `bits`，则用 `value` 填充该行。']],

  ['LogSoftMax', ['The logarithm, to base 10, of the softmax of each row.', '按行计算 softmax，再取以 10 为底的对数。'], ROWS, FLOATS, SCRATCH, ALIGNED],
  ['RmsNorm', ['Divides each row by its root mean square, and multiplies it by `gamma`.', '每行除以其均方根，再乘以 `gamma`。'], ROWS, FLOATS, SCRATCH, ALIGNED],
  ['CumSum', ['The running sum along each row or column.', '按行或按列计算累加和。'], ROWS, FLOATS, SCRATCH, ALIGNED],
  ['ReduceMean ReduceProd', ['The mean or the product of each row or column.', '按行或按列求均值或乘积。'], ROWS, SCRATCH, ALIGNED],
  ['ReduceAny ReduceAll', ['Whether any or all of each row or column are 1. Each element is 0 or 1.', '判断每行或每列是否存在 1，或是否全为 1。各元素须为 0 或 1。'], ROWS, SCRATCH, ALIGNED],

  ...functions([FLOATS, SCRATCH], {
    ...named('Sigmoid Tanh Gelu Erf Erfc Lgamma Digamma Sin Cos Tan Asin Acos Atan Sinh Cosh Asinh Acosh Atanh Sign'),
    FasterGelu: 'src * sigmoid(1.702 * src)', Fmod: 'fmod(src, other)', GeGLU: 'a * gelu(b)', SwiGLU: 'a * b * sigmoid(beta * b)',
    ClampMax: 'min(src, limit)', ClampMin: 'max(src, limit)',
  }),
  ['FasterGeluV2', ['An approximation of `Gelu` by a polynomial.', '`Gelu` 的多项式近似。'], FLOATS, SCRATCH, ALIGNED],
  ...functions([FLOATS], {
    ...named('Log Log2 Log10 Floor Trunc'), Silu: 'src * sigmoid(src)', Swish: 'src * sigmoid(beta * src)', Frac: 'src - trunc(src)',
  }),
  ...functions([types('half, bfloat16, float')], { ReGlu: 'a * max(b, 0)' }),
  ['Ceil', ['Rounds each element up. Of two integers, it is `a / b` rounded up.', '逐元素向上取整；参数为两个整数时，是 `a / b` 向上取整。'], FLOATS, ALIGNED],
  ['Round', ['Rounds each element to a whole number, with ties to even.', '逐元素取整，四舍六入五成双。'], FLOATS, ALIGNED],
  ['Power', ['Raises to a power, element by element.', '逐元素求幂。'], types('half, float, int32'), SCRATCH, ALIGNED],
  ...functions([BITS, SCRATCH], { Xor: 'src ^ other' }),
  ...functions([ONLY_950], {
    Rint: 'rint(src)', Clamp: 'min(max(src, low), high)', BitwiseAnd: 'a & b', BitwiseOr: 'a | b', BitwiseXor: 'a ^ b', BitwiseNot: '~src',
  }),
  ['PopStackBuffer', ['Gives the UB that the buffers leave free.', '取得各缓冲区之后剩余的 UB。'], ['Library functions that are given no scratch overwrite it.', '未传入临时空间的高阶 API 会改写这块内存。']],

  ['SetVectorMask', ['Sets the mask of instructions that are called with `isSetMask = false`.', '为 `isSetMask = false` 的指令设置掩码。']],
  ['SetMaskCount', ['The mask becomes a count of all elements, and `repeats` is ignored.', '切换到 Counter 模式：掩码表示元素总数，`repeats` 被忽略。'], ['End it with `SetMaskNorm`.', '用完后须用 `SetMaskNorm` 恢复。']],
  ['SetMaskNorm', ['The mask picks the lanes of each repeat again.', '恢复 Normal 模式：掩码选择每次迭代中的元素。']],
  ['ResetMask', ['Switches every lane on again.', '把掩码恢复为全部有效。']],
);
