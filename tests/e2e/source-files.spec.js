import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { KERNEL, KEYS, button, code, openSource, pack, typeAtStart } from './source-support.js';
import { expect, settled, test } from './support.js';

const FILES = { 'op/twice.asc': `#include "a.h"\n${KERNEL.replace('* 64', '* SHARE')}`, 'op/a.h': '#define SHARE 64 // 甲\n', 'b.h': '// b\n', 'c.h': '// c\n' };
const project = (files = FILES) => `${KEYS}&source=${pack(files)}`;
const tabs = (page) => page.locator('.file-strip button');

async function download(page) {
  const [saved] = await Promise.all([page.waitForEvent('download'), page.locator('#download-source').click()]);
  return { name: saved.suggestedFilename(), path: await saved.path() };
}

function unzip(path) {
  const script = 'import json, sys, zipfile; z = zipfile.ZipFile(sys.argv[1]); print(json.dumps({n: z.read(n).decode() for n in z.namelist()}))';
  return JSON.parse(execFileSync(process.env.PYTHON ?? 'python3', ['-c', script, path]));
}

test('one file is downloaded as it is in the editor, though it does not compile', async ({ page }) => {
  await openSource(page, project({ 'op/twice.asc': KERNEL }));
  await typeAtStart(page, '长度 broken\n');
  const { name, path } = await download(page);
  expect(name).toBe('twice.asc');
  expect(readFileSync(path, 'utf8')).toBe(`长度 broken\n${KERNEL}`);
});

test('a project is downloaded as a zip with its paths and its latest keystrokes', async ({ page }) => {
  await openSource(page, project());
  await button(page, 'b.h').click();
  await typeAtStart(page, 'broken');
  const { name, path } = await download(page);
  expect(name).toBe('twice.zip');
  expect(unzip(path)).toEqual({ ...FILES, 'b.h': 'broken// b\n' });
});

test('no name from a link leads out of the unpacked folder', async ({ page }) => {
  await openSource(page, project({ './twice.asc': KERNEL, '../up.h': '', '/root.h': '', 'C:\\drive.h': '' }));
  expect(Object.keys(unzip((await download(page)).path))).toEqual(['twice.asc', '_/up.h', '_/root.h', 'C_/drive.h']);
});

test('a double click removes one file, and Undo brings back every removed file to its place', async ({ page }) => {
  await openSource(page, project());
  await button(page, 'b.h').click();
  await page.locator('#remove-file').dblclick();
  await expect(tabs(page)).toHaveText(['twice.asc', 'a.h', 'c.h']);
  await button(page, 'Remove op/a.h').click();
  await settled(page, 'invalid');
  await expect(page.locator('.source-remark', { hasText: 'Removed' })).toContainText('b.h, op/a.h');
  await button(page, 'Undo').click();
  await expect(tabs(page)).toHaveText(['twice.asc', 'a.h', 'b.h', 'c.h']);
  await settled(page, 'pass');
  expect(unzip((await download(page)).path)).toEqual(FILES);
});

test('Undo keeps a new file that has taken the name of a removed one', async ({ page }) => {
  await openSource(page, project());
  await button(page, 'c.h').click();
  await button(page, 'Remove c.h').click();
  await button(page, 'New file').click();
  await page.keyboard.type('c.h\n');
  await expect(code(page)).toBeFocused();
  await page.keyboard.insertText('// new');
  await button(page, 'Undo').click();
  expect(unzip((await download(page)).path)).toEqual({ ...FILES, 'c.h': '// new', 'c_2.h': '// c\n' });
});
