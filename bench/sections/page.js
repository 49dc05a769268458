// What a person at the page waits for: a keystroke's map, and the frames of a zoom.

import { setTimeout as sleep } from 'node:timers/promises';
import { against, duration, inTurns, median, quantile, table } from '../figures.js';
import { LARGE_ADD, LARGE_SPLITM } from '../work.js';

const EDITS = [
  { name: 'Add sample, `numBlocks`', scenario: 'kernel=add&scheme=even', key: 'numBlocks', digits: '42' },
  { name: 'SplitM sample, `usedCoreNum`', scenario: 'kernel=splitm', key: 'usedCoreNum', digits: '42' },
];

const MAPS = [
  LARGE_ADD,
  LARGE_SPLITM,
  { name: 'Add on 65,535 blocks', scenario: 'kernel=add&shape=67107840&numBlocks=65535&values=off' },
  { name: 'SplitM 1024³ with values', scenario: 'kernel=splitm&M=1024&N=1024&K=1024' },
];

async function keystrokes(playground, { name, key, digits }) {
  await playground.page.locator('details', { has: playground.page.locator(`#field-${key}`) }).evaluateAll((groups) => {
    for (const group of groups) group.open = true;
  });
  const type = async (round) => {
    await playground.page.locator(`#field-${key}`).selectText();
    await playground.call('gestures', 'expectKeystroke');
    // The pauses differ so that keys fall at every point of a frame.
    await sleep(50 + (round % 17));
    await playground.page.keyboard.press(digits[round % 2]);
    return playground.call('gestures', 'timeKeystroke');
  };
  const [samples] = await inTurns(21, [type]);
  return [name, duration(median(samples)), duration(quantile(samples, 0.95)), against('30 ms', median(samples) <= 30)];
}

async function frames(playground, { name }) {
  const lengths = await playground.call('gestures', 'zoomAndPan');
  const rate = (1000 * lengths.length) / lengths.reduce((sum, length) => sum + length);
  const slow = [quantile(lengths, 0.95), Math.max(...lengths)].map(duration);
  return [name, rate.toFixed(0), ...slow, against('60, within 5%', rate >= 57)];
}

export async function page(site) {
  const [edits, maps] = [[], []];
  for (const edit of EDITS) edits.push(await site.visit((playground) => keystrokes(playground, edit), edit.scenario));
  for (const map of MAPS) maps.push(await site.visit((playground) => frames(playground, map), map.scenario));
  return [
    table(['From a keystroke to the painted map', 'Median', '95th percentile', 'Target'], edits),
    table(['Zoom and pan', 'Frames a second', '95th percentile', 'Longest frame', 'Target'], maps),
  ].join('\n\n');
}
