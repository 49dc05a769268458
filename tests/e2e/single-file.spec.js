import { copyFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { zipSync } from 'fflate';
import { LONG, TRUNCATED, drop, edit, expect, field, hash, settled, test, verdict } from './support.js';
import { ADD_FILES, DAMAGED_OUTPUT, write } from './work-support.js';

test.use({ offline: true });

/** Copies the single file into an empty folder, and gives its address there. */
function copyInto(name) {
  const folder = test.info().outputPath(name);
  mkdirSync(folder, { recursive: true });
  const copy = join(folder, 'playground.html');
  copyFileSync(new URL('../../dist/ascend-playground.html', import.meta.url), copy);
  return pathToFileURL(copy).href;
}

test('the single file runs from a disk, with its styles and history, and asks for nothing else', async ({ page, context }) => {
  const [file, requests, errors] = [copyInto('alone'), [], []];
  context.on('request', (request) => requests.push(request.url()));
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  await page.goto(`${file}#${TRUNCATED}`);
  await expect(verdict(page)).toContainText('104 of 1,000 wrong');
  await expect(page.locator('body')).toHaveCSS('margin', '0px');

  await edit(page, 'shape', '1024');
  await settled(page, 'pass');
  expect(hash(page)).toContain('shape=1024');
  await page.goBack();
  await expect(field(page, 'shape')).toHaveValue('1000');
  await page.reload();
  await settled(page, 'fail');

  await page.getByRole('button', { name: 'Edit as source' }).click();
  await expect(page.locator('.cm-lintRange-error').or(page.locator('.location')).first()).toBeVisible();
  await expect(verdict(page)).toContainText('104 of 1,000 wrong');

  expect(requests.filter((url) => !url.startsWith(file) && !/^(blob|data):/.test(url))).toEqual([]);
  expect(errors).toEqual([]);
});

test('a long run in the single file gives way to the next', async ({ page }) => {
  await page.goto(`${copyInto('alone')}#${LONG}`);
  await settled(page, 'running');
  await page.evaluate((scenario) => (location.hash = scenario), TRUNCATED);
  await expect(verdict(page)).toContainText('104 of 1,000 wrong');
});

test('a link copied from one copy opens when pasted into another', async ({ page }) => {
  await page.goto(`${copyInto('我的 文件')}#${TRUNCATED}`);
  await settled(page, 'fail');
  await page.getByRole('button', { name: 'Copy link' }).click();
  await expect(page.getByRole('button', { name: 'Copied' })).toBeVisible();

  const other = copyInto('theirs');
  await page.goto(other);
  await settled(page, 'pass');
  await page.keyboard.press('ControlOrMeta+V');
  await expect(verdict(page)).toContainText('104 of 1,000 wrong');
  expect(page.url()).toContain(`${other}#`);
});

test('the single file reads a zip and keeps its files through a reload, and a dropped folder leads to the menu', async ({ page }) => {
  const files = { ...ADD_FILES, 'output.npy': DAMAGED_OUTPUT };
  write({ 'run.zip': zipSync(files), 'run/input_x.npy': files['input_x.npy'] });
  await page.goto(copyInto('alone'));
  await settled(page, 'pass');
  await drop(page, 'run');
  await expect(page.locator('#file-notice')).toContainText('Files > Folder');
  await drop(page, 'run.zip');
  await expect(verdict(page)).toContainText('3 of 64 wrong');
  await page.reload();
  await expect(verdict(page)).toContainText('3 of 64 wrong');
});
