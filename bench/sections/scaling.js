// What ten times the work costs, along each axis.

import { against, duration, inTurns, median, megabytes, table, times } from '../figures.js';

const AXES = [
  { name: 'Elements of an Add', most: 60_000_000, scenario: (count) => `kernel=add&shape=${count}&values=on` },
  {
    name: 'Tiles of one element',
    most: 200_000,
    scenario: (count) => `kernel=add&shape=${count}&tileLength=1&values=on`,
  },
  {
    name: 'Blocks of 64 elements',
    most: 65_535,
    scenario: (count) => `kernel=add&shape=${64 * count}&numBlocks=${count}&values=on`,
  },
  {
    name: 'Mmad instructions of 16³, `values=off`',
    most: 160_000,
    scenario: (count) => `kernel=splitm&M=256&N=256&K=${count / 16}&baseM=16&baseN=16&baseK=16&values=off`,
  },
];

async function measure(playground, scenario) {
  const [samples] = await inTurns(3, [() => playground.time(scenario)]);
  return { ms: median(samples), bytes: await playground.bytes() };
}

export async function scaling(site) {
  const rows = [];
  for (const { name, most, scenario } of AXES) {
    const counts = [Math.floor(most / 10), most];
    const [small, large] = await site.visit(async (playground) => [
      await measure(playground, scenario(counts[0])),
      await measure(playground, scenario(counts[1])),
    ]);
    const ratio = large.ms / small.ms;
    rows.push([
      name,
      counts.map((count) => count.toLocaleString('en')).join(' → '),
      `${duration(small.ms)} → ${duration(large.ms)}`,
      `${megabytes(small.bytes)} → ${megabytes(large.bytes)}`,
      times(ratio),
      against('12 ×', ratio <= 12),
    ]);
  }
  return table(['Ten times the', 'Count', 'Time', 'Wasm memory', 'Ratio', 'Target'], rows);
}
