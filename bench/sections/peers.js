// The simulator against onnxruntime-web and TensorFlow.js, in one page.

import { duration, inTurns, median, medianRatio, table, times, within } from '../figures.js';
import { COMPARISONS } from '../work.js';

async function compare(playground, { name, peer, scenario, targets }) {
  await playground.call('peers', 'prepare', peer);
  const [ours, onnx, tensorFlow] = await inTurns(11, [
    (round) => playground.time(scenario(round)),
    () => playground.call('peers', 'timeOnnxRuntime'),
    () => playground.call('peers', 'timeTensorFlow'),
  ]);
  const [whole, operator] = ['whole', 'operator'].map((part) => tensorFlow.map((sample) => sample[part]));
  const ratio = medianRatio(ours, median(onnx) < median(whole) ? onnx : whole);
  const medians = [ours, onnx, whole].map((samples) => duration(median(samples)));
  const alone = `${duration(median(operator))}, ${times(medianRatio(ours, operator))}`;
  return [name, ...medians, times(ratio), within(targets.page, ratio), alone];
}

export async function peers(site) {
  const rows = [];
  for (const work of COMPARISONS) rows.push(await site.visit((playground) => compare(playground, work)));
  const heads = ['Work', 'Playground', 'onnxruntime-web', 'TensorFlow.js', 'Against the faster', 'Target'];
  return table([...heads, 'TensorFlow.js, result not read'], rows);
}
