// Source kernels: the interpreter against the built-in Add, the compiler, and a loop on the scalar pipe.

import { against, duration, inTurns, median, medianRatio, table, times, within } from '../figures.js';
import { SCALAR_LOOP, longKernel } from '../kernels.js';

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
  return [name, `${duration(median(interpreted))} against ${duration(median(native))}, ${times(ratio)}`, within(1.2, ratio)];
}

export async function source(site) {
  const rows = [
    await add(site, "Add of 2²⁴ floats as source against the built-in, the tiler's tiles", ''),
    await add(site, 'The same in tiles of 2,048', '&tileLength=2048'),
  ];
  const [compile, loop] = await site.visit(async (playground) => [
    ...(await inTurns(21, [(round) => playground.time(longKernel(round).scenario)])),
    ...(await inTurns(5, [() => playground.time(SCALAR_LOOP.scenario)])),
  ]);
  const rate = (SCALAR_LOOP.length * SCALAR_LOOP.passes) / median(loop) / 1000;
  rows.push(
    [`Unpacking, compiling and running ${longKernel(0).lines} lines`, duration(median(compile)), against('30 ms', median(compile) <= 30)],
    ['A loop of GetValue and SetValue with a branch', `${rate.toFixed(1)} million elements a second`, 'none'],
  );
  return table(['Work', 'Result', 'Target'], rows);
}
