// The native simulator against NumPy and plain Python. Each is a process that answers a line of work with its milliseconds.

import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { duration, inTurns, median, medianRatio, table, times, within } from '../figures.js';
import { SCALAR_LOOP } from '../kernels.js';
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

async function compare(simulator, python, { name, peer, scenario, targets }, peerName) {
  const [ours, theirs] = await inTurns(11, [
    (round) => simulator.time(scenario(round)),
    () => python.time([peer.operation, ...peer.shape].join(' ')),
  ]);
  const ratio = medianRatio(ours, theirs);
  return [name, duration(median(ours)), `${duration(median(theirs))}, ${peerName}`, times(ratio), within(targets.native, ratio)];
}

const LOOP = {
  name: 'A loop of GetValue and SetValue with a branch, 2²⁰ elements',
  peer: { operation: 'Loop', shape: [SCALAR_LOOP.length, SCALAR_LOOP.passes] },
  scenario: (round) => `${SCALAR_LOOP.scenario}&seed=${round + 1}`,
  targets: { native: 1 },
};

export async function native() {
  const simulator = start('cargo', ...'run --quiet --release -p ascend-sim --example timed_runs'.split(' '));
  const python = start(process.env.PYTHON, 'bench/python_peer.py');
  try {
    const [numpy, interpreter] = (await python.ask('versions')).split(',');
    const rows = [];
    for (const work of COMPARISONS) rows.push(await compare(simulator, python, work, numpy));
    rows.push(await compare(simulator, python, LOOP, interpreter));
    return table(['Work', 'Native simulator', 'Peer', 'Ratio', 'Target'], rows);
  } finally {
    simulator.stop();
    python.stop();
  }
}
