// Source kernels: the interpreter against the built-in Add, the compiler, and a loop on the scalar pipe.

import { deflateRawSync } from 'node:zlib';
import { against, duration, inTurns, median, medianRatio, table, times } from '../figures.js';

const scenario = (keys, text) => `kernel=source&${keys}&source=${deflateRawSync(`k.asc\0${text}\0`).toString('base64url')}`;

/** One tile of `length` floats goes through `body`, from x to z. */
const kernel = (length, body, functions = '') => `#include "kernel_operator.h"
using namespace AscendC;

constexpr int LENGTH = ${length};
${functions}
__global__ __aicore__ void bench(GM_ADDR x, GM_ADDR z)
{
    TPipe pipe;
    TQue<TPosition::VECIN, 1> in;
    TQue<TPosition::VECOUT, 1> out;
    GlobalTensor<float> xGm, zGm;
    xGm.SetGlobalBuffer((__gm__ float*)x, LENGTH);
    zGm.SetGlobalBuffer((__gm__ float*)z, LENGTH);
    pipe.InitBuffer(in, 1, LENGTH * sizeof(float));
    pipe.InitBuffer(out, 1, LENGTH * sizeof(float));
    LocalTensor<float> a = in.AllocTensor<float>();
    DataCopy(a, xGm, LENGTH);
    in.EnQue(a);
    a = in.DeQue<float>();
    LocalTensor<float> b = out.AllocTensor<float>();
${body}
    out.EnQue(b);
    in.FreeTensor(a);
    b = out.DeQue<float>();
    DataCopy(zGm, b, LENGTH);
    out.FreeTensor(b);
}`;

const keys = (length, formula) => `tensor.x=float:${length}&tensor.z=float:${length}&numBlocks=1&expect.z=${formula}`;

/** 300 lines, all of them used. The round's number makes each text a new one. */
function longKernel(round) {
  const stages = Array.from({ length: 25 }, (_, stage) => stage);
  const define = (stage) => `template <typename T>
__aicore__ inline void Stage${stage}(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count)
{
    uint32_t aligned = (count + ${round % 8}) / 8 * 8;
    if constexpr (sizeof(T) == 4) {
        Adds(dst, src, static_cast<T>(1), aligned);
    } else {
        Muls(dst, src, static_cast<T>(${round}), count);
    }
}`;
  const body = stages.map((stage) => `    Stage${stage}(b, ${stage ? 'b' : 'a'}, LENGTH);`);
  const text = kernel(64, body.join('\n'), stages.map(define).join('\n'));
  return { lines: text.split('\n').length, scenario: scenario(keys(64, 'x+25'), text) };
}

const [LOOP_LENGTH, PASSES] = [8192, 128];
const LOOP = `    for (int pass = 0; pass < ${PASSES}; pass++) {
        for (int i = 0; i < LENGTH; i++) b.SetValue(i, a.GetValue(i) * 2.0f);
    }`;

/** Each is timed on its second run, when its inputs and its reference are at hand. */
async function add(site, name, keys) {
  const builtIn = `kernel=add&shape=${2 ** 24}&values=on${keys}`;
  const [interpreted, native] = await site.visit(async (playground) => {
    const contender = (text) => async () => {
      await playground.time(text);
      return playground.time(text);
    };
    return inTurns(7, [await playground.editAsSource(), builtIn].map(contender));
  }, builtIn);
  const ratio = medianRatio(interpreted, native);
  return [name, `${duration(median(interpreted))} against ${duration(median(native))}, ${times(ratio)}`, against('1.5 ×', ratio <= 1.5)];
}

export async function source(site) {
  const rows = [
    await add(site, "Add of 2²⁴ floats as source against the built-in, the tiler's tiles", ''),
    await add(site, 'The same in tiles of 2,048', '&tileLength=2048'),
  ];
  const [compile, loop] = await site.visit(async (playground) => [
    ...(await inTurns(21, [(round) => playground.time(longKernel(round).scenario)])),
    ...(await inTurns(5, [() => playground.time(scenario(keys(LOOP_LENGTH, '2*x'), kernel(LOOP_LENGTH, LOOP)))])),
  ]);
  const rate = (LOOP_LENGTH * PASSES) / median(loop) / 1000;
  rows.push(
    [`Unpacking, compiling and running ${longKernel(0).lines} lines`, duration(median(compile)), against('30 ms', median(compile) <= 30)],
    ['A loop of GetValue and SetValue in UB', `${rate.toFixed(1)} million elements a second`, 'none'],
  );
  return table(['Work', 'Result', 'Target'], rows);
}
