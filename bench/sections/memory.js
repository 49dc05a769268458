// Whether a long sitting makes the worker grow.

import { against, megabytes, table } from '../figures.js';

/** One round of ten edits: of the tiling, the seed, the shape and the kernel. No two rounds have the same shapes. */
function edits(round) {
  const add = (more) => `kernel=add&shape=${2 ** 23 - 4099 * round}&${more}`;
  const splitM = (more) => `kernel=splitm&M=${2048 - round}&N=2048&K=64&${more}`;
  return [
    ...['tileLength=1024', 'tileLength=4096', 'numBlocks=7', 'numBlocks=4000', 'seed=2', 'values=off'].map(add),
    ...['baseM=64', 'baseM=128', 'dim=5', 'dtype=float'].map(splitM),
  ];
}

export async function memory(site) {
  const sizes = await site.visit(async (playground) => {
    const sizes = [];
    for (let round = 0; round < 10; round++) {
      for (const scenario of edits(round)) await playground.time(scenario);
      sizes.push(await playground.bytes());
    }
    return sizes;
  });
  const shown = [sizes[0], sizes[1], sizes[4], sizes[9]].map(megabytes);
  const row = ['Wasm memory', ...shown, against('no growth after 20', sizes[9] <= 1.01 * sizes[1])];
  return table(['Large edits', 'After 10', 'After 20', 'After 50', 'After 100', 'Target'], [row]);
}
