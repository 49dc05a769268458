// The native simulator against NumPy. Each is a process that answers a line of work with its milliseconds.

import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { duration, inTurns, median, medianRatio, table, times } from '../figures.js';
import { COMPARISONS } from '../work.js';

function start(program, ...words) {
  const child = spawn(program, words, { stdio: ['pipe', 'pipe', 'inherit'] });
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  const ask = async (line) => {
    child.stdin.write(`${line}\n`);
    const { value, done } = await lines.next();
    if (done) throw new Error(`${program} ended on ${line}`);
    return value;
  };
  return { ask, time: async (line) => Number(await ask(line)), stop: () => child.stdin.end() };
}

export async function native() {
  const simulator = start('cargo', ...'run --quiet --release -p ascend-sim --example timed_runs'.split(' '));
  const numpy = start(process.env.PYTHON, 'bench/numpy_peer.py');
  try {
    const rows = [];
    for (const { name, peer, scenario } of COMPARISONS) {
      const [ours, theirs] = await inTurns(11, [
        (round) => simulator.time(scenario(round)),
        () => numpy.time([peer.operation, ...peer.shape].join(' ')),
      ]);
      rows.push([name, duration(median(ours)), duration(median(theirs)), times(medianRatio(ours, theirs))]);
    }
    return table(['Work', 'Native simulator', `NumPy ${await numpy.ask('version')}`, 'Ratio'], rows);
  } finally {
    simulator.stop();
    numpy.stop();
  }
}
