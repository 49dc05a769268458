// A small kernel, and the ways to open and edit it.

import { deflateRawSync } from 'node:zlib';
import { expect, open } from './support.js';

export const KERNEL = `#include "kernel_operator.h"
using namespace AscendC;
extern "C" __global__ __aicore__ void twice(GM_ADDR x, GM_ADDR y)
{
    uint32_t start = GetBlockIdx() * 64;
    TPipe pipe;
    TQue<TPosition::VECIN, 1> in;
    TQue<TPosition::VECOUT, 1> out;
    GlobalTensor<float> xGm, yGm;
    xGm.SetGlobalBuffer((__gm__ float*)x + start);
    yGm.SetGlobalBuffer((__gm__ float*)y + start);
    pipe.InitBuffer(in, 1, 256);
    pipe.InitBuffer(out, 1, 256);
    LocalTensor<float> a = in.AllocTensor<float>();
    DataCopy(a, xGm, 64);
    in.EnQue(a);
    a = in.DeQue<float>();
    LocalTensor<float> b = out.AllocTensor<float>();
    Add(b, a, a, 64);
    out.EnQue(b);
    in.FreeTensor(a);
    b = out.DeQue<float>();
    DataCopy(yGm, b, 64);
    out.FreeTensor(b);
    printf("<b>from %u\\n", start);
}
`;

export const pack = (files) => deflateRawSync(Object.entries(files).flat().join('\0') + '\0').toString('base64url');
export const KEYS = 'v=1&kernel=source&numBlocks=2&expect.y=2*x&tensor.x=float:128&tensor.y=float:128';
export const link = (text = KERNEL) => `${KEYS}&source=${pack({ 'twice.asc': text })}`;

export const code = (page) => page.locator('.cm-content');
export const box = (page, key) => page.locator(`[id="source-${key}"]`);
export const button = (page, name) => page.getByRole('button', { name, exact: true });

export async function openSource(page, scenario = link()) {
  await open(page, scenario);
  await expect(code(page)).toBeVisible();
}

export async function typeAtStart(page, text) {
  await code(page).focus();
  await page.keyboard.press('ControlOrMeta+Home');
  await page.keyboard.insertText(text);
}
