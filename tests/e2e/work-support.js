// What the tests of the user's work share: files, kernels, and ways to read what is on show.

import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { pack } from './source-support.js';
import { inFolder, settled } from './support.js';

/** A whole program that doubles 64 floats, from input/input_x.bin to output/output.bin. */
export const PROGRAM = readFileSync(new URL('../source/double.asc', import.meta.url), 'utf8');

/** The program's kernel alone. */
export const kernelLink = (keys = 'expect.y=2*x', text = PROGRAM) =>
  `v=1&kernel=source&numBlocks=1&entry=double_it&${keys}&tensor.x=float:64&tensor.y=float:64&source=${pack({ 'kernel.asc': text })}`;

export const floats = (count, valueAt) => Buffer.from(Float32Array.from({ length: count }, (_, at) => valueAt(at)).buffer);

export function npy(shape, valueAt) {
  const header = `{'descr': '<f4', 'fortran_order': False, 'shape': (${shape.join(', ')},), }\n`;
  const start = Buffer.from([0x93, ...Buffer.from('NUMPY'), 1, 0, header.length, 0]);
  return Buffer.concat([start, Buffer.from(header), floats(shape.reduce((a, b) => a * b), valueAt)]);
}

/** Writes files into the test's own folder, and gives their names. */
export function write(files) {
  for (const [name, contents] of Object.entries(files)) {
    mkdirSync(dirname(inFolder(name)), { recursive: true });
    writeFileSync(inFolder(name), contents);
  }
  return Object.keys(files);
}

/** Add's inputs and golden file, of 64 elements. */
export const ADD_FILES = { 'input_x.npy': npy([64], (at) => at), 'input_y.npy': npy([64], () => 1), 'golden.npy': npy([64], (at) => at + 1) };
/** A device's output for them, with three elements wrong. */
export const DAMAGED_OUTPUT = npy([64], (at) => (at < 61 ? at + 1 : -1));

export const attached = (page) => page.locator('#attached .file');
export const setAside = (page) => page.locator('#set-aside > .mono');

/** As a click on a link to this page does. */
export async function follow(page, scenario) {
  await page.evaluate((fragment) => new Promise((done) => {
    addEventListener('hashchange', () => done(), { once: true });
    location.hash = fragment;
  }), scenario);
  await settled(page);
}

export async function giveRole(page, name, role) {
  await attached(page).filter({ hasText: name }).locator('.role').click();
  await page.getByRole('menuitemradio', { name: role, exact: true }).click();
}

/** Each draft as it is stored, the newest first. */
export const storedDrafts = (page) =>
  page.evaluate(() => {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith('ascend-playground.draft.'));
    return keys.map((key) => JSON.parse(localStorage.getItem(key))).sort((a, b) => b.savedAt - a.savedAt || (a.id < b.id ? -1 : 1));
  });
