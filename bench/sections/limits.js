// The largest runs, each once in a new worker.

import { against, duration, megabytes, table } from '../figures.js';
import { LARGE_ADD, LARGE_SPLITM } from '../work.js';

const QUICK = { target: '1 s, 200 MB', ms: 1000, bytes: 200e6 };
const FITS = { target: 'passes', ms: Infinity, bytes: Infinity };
const REFUSED = { target: '`over-budget` before any tensor', ms: Infinity, bytes: 32e6, status: 'over-budget' };

const RUNS = [
  { ...QUICK, ...LARGE_ADD, name: `${LARGE_ADD.name}, \`values=off\`` },
  { ...QUICK, ...LARGE_SPLITM, name: `${LARGE_SPLITM.name}, \`values=off\`` },
  { ...FITS, name: '50 million instructions, `values=off`', scenario: 'kernel=add&shape=100000000&tileLength=8&values=off' },
  { ...FITS, name: 'Add of 2²⁶ floats, `values=on`', scenario: `kernel=add&shape=${2 ** 26}&values=on` },
  {
    ...FITS,
    name: 'SplitM 8192 × 8192 × 1024 (2²⁶ results, 2³⁶ products), `values=on`',
    scenario: 'kernel=splitm&M=8192&N=8192&K=1024&values=on',
  },
  { ...REFUSED, name: 'Add of 2²⁶ + 1 floats, `values=on`', scenario: `kernel=add&shape=${2 ** 26 + 1}&values=on` },
];

async function measure(playground, run) {
  const [ms, bytes] = [await playground.time(run.scenario, run.status), await playground.bytes()];
  return [run.name, duration(ms), megabytes(bytes), against(run.target, ms <= run.ms && bytes <= run.bytes)];
}

export async function limits(site) {
  const rows = [];
  for (const run of RUNS) rows.push(await site.visit((playground) => measure(playground, run)));
  return table(['Run', 'Time', 'Wasm memory', 'Target'], rows);
}
