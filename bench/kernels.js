// The source kernels that are timed, as scenarios.

import { deflateRawSync } from 'node:zlib';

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
export function longKernel(round) {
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

const LOOP_SHAPE = { length: 8192, passes: 128 };
const LOOP_BODY = `    for (int pass = 0; pass < ${LOOP_SHAPE.passes}; pass++) {
        for (int i = 0; i < LENGTH; i++) {
            float value = a.GetValue(i);
            if (value > 0.0f) {
                b.SetValue(i, value);
            } else {
                b.SetValue(i, value * 0.5f);
            }
        }
    }`;

/** A leaky ReLU on the scalar pipe, whose branch goes either way at random. `python_peer.py` has the same loop. */
export const SCALAR_LOOP = {
  ...LOOP_SHAPE,
  scenario: scenario(`${keys(LOOP_SHAPE.length, 'max(x,x/2)')}&range.x=-1:1`, kernel(LOOP_SHAPE.length, LOOP_BODY)),
};
