// Files, pasted text and half-typed fields are part of the work: a reload, Back, the searches and the link read them.

import { readFileSync } from 'node:fs';
import { strToU8, zipSync } from 'fflate';
import { box, button, code, openSource, pack } from './source-support.js';
import { LONG, MAIN_PATH, drop, edit, expect, expectAccessible, field, hash, inFolder, open, paste, saveDownload, settled, test, verdict } from './support.js';
import { ADD_FILES, DAMAGED_OUTPUT, PROGRAM, attached, floats, follow, giveRole, kernelLink, setAside, write } from './work-support.js';

const THREE_WRONG = '3 of 64 wrong';

async function openWithDamagedOutput(page) {
  await open(page);
  await drop(page, ...write({ ...ADD_FILES, 'output.npy': DAMAGED_OUTPUT }));
  await expect(verdict(page)).toContainText(THREE_WRONG);
}

async function copiedLink(page) {
  await button(page, 'Copy link').click();
  await expect(button(page, 'Copied')).toBeVisible();
  return new URL(await page.evaluate(() => navigator.clipboard.readText())).hash.slice(1);
}

test('a file whose name says nothing is shown as not used, and can be given a role that outlives a reload', MAIN_PATH, async ({ page }) => {
  await open(page);
  await drop(page, ...write({ ...ADD_FILES, 'npu_output.npy': DAMAGED_OUTPUT }));
  await expect(attached(page)).toHaveText(['Goldengolden.npy', 'Input xinput_x.npy', 'Input yinput_y.npy', 'Not usednpu_output.npy']);
  await expect(page.locator('.badge')).toHaveAttribute('data-tone', 'warn');
  await attached(page).last().locator('.role').press('Enter');
  await expect(page.locator('.file-menu')).toContainText('does not say which tensor');
  await expectAccessible(page);
  await page.keyboard.press('Escape');

  await giveRole(page, 'npu_output.npy', 'Device output');
  await expect(verdict(page)).toContainText(THREE_WRONG);
  await page.reload();
  await expect(verdict(page)).toContainText(THREE_WRONG);
  await expect(attached(page).last()).toHaveText('Device outputnpu_output.npy');
  await page.goBack();
  await expect(attached(page).last()).toHaveText('Not usednpu_output.npy');
});

test('files are set aside by an edit that they do not fit, by an example, by Back and by another kernel, and come back', MAIN_PATH, async ({ page }) => {
  await openWithDamagedOutput(page);
  const expectAside = async () => {
    await expect(setAside(page)).toContainText('output.npy');
    await expect(attached(page)).toHaveCount(0);
    await settled(page, /pass|fail/);
    await expect(page.locator('#basis')).toContainText(/random/i);
  };
  await edit(page, 'shape', '128');
  await expect(attached(page).filter({ hasText: 'set aside' })).toHaveCount(4);
  await expect(page.locator('.badge')).toHaveAttribute('data-tone', 'warn');
  await page.goBack();
  await expect(verdict(page)).toContainText(THREE_WRONG);

  await button(page, 'Matmul').click();
  await expectAside();
  await button(page, 'Add').click();
  await expect(verdict(page)).toContainText(THREE_WRONG);
  await expect(setAside(page)).toHaveCount(0);

  await page.locator('#examples').click();
  await page.locator('#example-1').click();
  await expectAside();
  await page.evaluate(() => history.go(-4));
  await expect(field(page, 'shape')).toHaveValue('8x2048');
  await page.reload();
  await expectAside();
  await page.locator('#use-aside').click();
  await page.getByRole('menuitem', { name: 'Use them all' }).click();
  await expect(verdict(page)).toContainText(THREE_WRONG);
});

test('a removed file comes back with Back', async ({ page }) => {
  await openWithDamagedOutput(page);
  await button(page, 'Remove golden.npy').dblclick();
  await expect(attached(page)).toHaveCount(3);
  await page.goBack();
  await expect(attached(page)).toHaveCount(4);
});

test('files that the browser cannot store, or has lost, are said to be', async ({ page }) => {
  await page.addInitScript(() => {
    IDBObjectStore.prototype.put = () => {
      throw new DOMException('', 'QuotaExceededError');
    };
  });
  await openWithDamagedOutput(page);
  await expect(page.locator('#attached')).toContainText('a reload will lose these files');
  await page.reload();
  await expect(verdict(page)).toContainText('this browser no longer has its contents');
  await expect(page.locator('.badge')).toHaveAttribute('data-tone', 'warn');
});

test('the exported zip with a device’s output gives the same Fail when it is dropped back', MAIN_PATH, async ({ page }) => {
  await openWithDamagedOutput(page);
  await page.locator('#files').click();
  await saveDownload(page, page.getByRole('menuitem', { name: 'All tensors .zip' }));
  await open(page, hash(page));
  await settled(page, 'pass');
  await drop(page, 'add.zip');
  await expect(verdict(page)).toContainText(THREE_WRONG);

  write({ 'cut.zip': readFileSync(inFolder('add.zip')).subarray(0, 300) });
  await drop(page, 'cut.zip');
  await expect(page.locator('#file-notice')).toContainText('“cut.zip” is damaged');
});

test('a zipped sample opens with its build’s macros and its data, and another kernel’s link does not get that data', MAIN_PATH, async ({ page }) => {
  const lists = 'set(SCENARIO_NUM "2" CACHE STRING "")\nadd_executable(demo main.asc)\ntarget_compile_definitions(demo PRIVATE SCENARIO_NUM=${SCENARIO_NUM})\n';
  const sample = {
    'sample/main.asc': strToU8(PROGRAM.replace('2.0f', '(float)SCENARIO_NUM')),
    'sample/CMakeLists.txt': strToU8(lists),
    'sample/build/input/input_x.bin': floats(64, (at) => at),
    'sample/build/output/golden.bin': floats(64, (at) => 2 * at),
  };
  await open(page);
  await drop(page, ...write({ 'sample.zip': zipSync(sample) }));
  await expect(verdict(page)).toContainText('The values match all 64');
  await expect(page.locator('#attached')).toContainText('From CMakeLists.txt: define.SCENARIO_NUM=2');

  await page.getByRole('tab', { name: 'Performance' }).click();
  await button(page, 'All chips').click();
  await button(page, 'Run on every chip').click();
  await expect(page.locator('.search-found:visible li').first()).toContainText(/Pass/i, { timeout: 30_000 });

  await follow(page, `v=1&kernel=source&entry=main&expect.y=3*x&file.input/input_x.bin=float&source=${pack({ 'main.asc': PROGRAM.replace('2.0f', '3.0f') })}`);
  await expect(setAside(page)).toHaveText('input_x.bin, golden.bin');
  await settled(page, 'pass');
  await expect(page.locator('#basis')).toContainText('3*x');

  await open(page);
  await button(page, 'Source').click();
  await expect(attached(page)).toHaveText(['Read by maininput_x.bin', 'Goldengolden.bin']);
  await expect(verdict(page)).toContainText('The values match all 64');
});

test('a tiling pasted on a source is pinned, outlives a reload, and is what a sweep runs', MAIN_PATH, async ({ page }) => {
  await open(page);
  await page.locator('#edit-as-source').click();
  await expect(box(page, 'tiling.tileLength')).toBeVisible();
  await paste(page, 'tileLength = 40000');
  await settled(page, 'fail');
  await page.reload();
  await settled(page, 'fail');
  await expect(box(page, 'tiling.tileLength')).toHaveValue('40000');
  await expect(button(page, 'Pin tileLength')).toHaveAttribute('aria-pressed', 'true');
  await expect(page.locator('#attached')).toHaveText('From pasted text: tiling.tileLength=40000');
  await page.getByRole('tab', { name: 'Performance' }).click();
  await button(page, 'Sweep').click();
  await button(page, 'Run the sweep').click();
  await expect(page.locator('#sweep-run')).toContainText('its buffers need 480,000 B');

  await page.locator('#verdict').focus();
  await paste(page, '[version]\nSoC_version=Ascend910B3\n\n[AICoreSpec]\nub_size=196608\n');
  await expect.poll(() => hash(page)).toMatch(/chip=Ascend910B3.*tiling\.tileLength=40000/);
  await paste(page, '[version]\nSoC_version=Ascend910B4\n\ntileLength = 64\n');
  await expect.poll(() => hash(page)).toMatch(/chip=Ascend910B4.*tiling\.tileLength=64&/);
  await settled(page, 'pass');
});

test('a source’s exported tiling is read as a tiling when it is dropped back', async ({ page }) => {
  await open(page);
  await page.locator('#edit-as-source').click();
  await box(page, 'tiling.tileLength').fill('128');
  await settled(page);
  await page.locator('#files').click();
  const [download] = await Promise.all([page.waitForEvent('download'), page.getByRole('menuitem', { name: 'C++' }).click()]);
  await download.saveAs(inFolder('tiling.cpp'));
  await box(page, 'tiling.tileLength').fill('256');
  await drop(page, 'tiling.cpp');
  await expect(box(page, 'tiling.tileLength')).toHaveValue('128');
});

test('what is pasted into the editor’s Find box stays there', async ({ page }) => {
  await openSource(page, kernelLink());
  const before = hash(page);
  await code(page).press('ControlOrMeta+f');
  for (const text of ['tail = blockLen', 'seed = 5', '__global__']) {
    await page.getByLabel('Find', { exact: true }).selectText();
    await paste(page, text);
    await expect(page.getByLabel('Find', { exact: true })).toHaveValue(text);
  }
  expect(hash(page)).toBe(before);
});

test('a half-typed field and a damaged link are copied and reloaded as they are on show', async ({ page }) => {
  await open(page);
  await field(page, 'shape').selectText();
  await page.keyboard.type('1,000');
  await page.reload();
  await settled(page, 'invalid');
  await expect(field(page, 'shape')).toHaveValue('1,000');
  expect(await copiedLink(page)).toContain('shape=1,000');
  await edit(page, 'shape', '1024');
  await expect(verdict(page)).toContainText('The values match all 1,024');

  await open(page, 'v=1&kernel=add&shape=4096&tileLenght=64');
  expect(await copiedLink(page)).toBe('v=1&kernel=add&shape=4096&tileLenght=64');
});

test('a shape that could mean two things says how it was read', async ({ page }) => {
  await open(page);
  await edit(page, 'shape', '16,384');
  await expect(verdict(page)).toContainText('read-as');
});

test('during a long or cancelled run an auto field has, and pins, the present value', async ({ page }) => {
  await open(page, LONG.replace('100000000', '1000').replace('scheme=even', 'scheme=balanced'));
  await expect(field(page, 'numBlocks')).toHaveValue('48');
  await edit(page, 'shape', '64');
  await expect(field(page, 'numBlocks')).toHaveValue('8');
  await field(page, 'shape').fill('100000000');
  await button(page, 'Cancel').click();
  await button(page, 'Pin numBlocks').click();
  expect(hash(page)).toContain('numBlocks=48');

  await openSource(page, kernelLink());
  await button(page, 'Add').click();
  await edit(page, 'tileLength', '8');
  await page.locator('#edit-as-source').click();
  await box(page, 'tensor.x').fill('32000000');
  await button(page, 'Cancel').click();
  await expect(box(page, 'tiling.tailLength')).toHaveValue('4000000');
});

test('Escape adds no step to the history', async ({ page }) => {
  await open(page);
  await edit(page, 'shape', '4096');
  for (const key of ['tileLength', 'shape']) {
    await field(page, key).selectText();
    await page.keyboard.type('64');
    await page.keyboard.press('Escape');
  }
  await expect(field(page, 'shape')).toHaveValue('4096');
  await page.goBack();
  await expect(field(page, 'shape')).toHaveValue('8x2048');
});

test('a chosen chip goes along to another kernel that has none and runs on it', async ({ page }) => {
  await open(page, 'v=1&kernel=add&chip=910B3&chip.ub=131072');
  await button(page, 'Matmul').click();
  expect(hash(page)).toBe('v=1&kernel=matmul&chip=Ascend910B3&chip.ub=131072');
  await button(page, 'SplitM').click();
  expect(hash(page)).toBe('v=1&kernel=splitm');
});

test('a kernel that is not on show keeps its work and its files through a reload', async ({ page }) => {
  await openWithDamagedOutput(page);
  await button(page, 'Matmul').click();
  await settled(page, 'pass');
  await page.reload();
  await settled(page, 'pass');
  await button(page, 'Add').click();
  await settled(page, 'fail');
  await expect(field(page, 'shape')).toHaveValue('64');
});

test('data in a format that is not read is listed as not used', async ({ page }) => {
  await open(page);
  const zip = zipSync({ ...ADD_FILES, 'output.txt': strToU8('1 2 3\n'), 'golden.pt': floats(64, (at) => at), 'gen_data.py': strToU8('pass') });
  await drop(page, ...write({ 'run.zip': zip }));
  await expect(verdict(page)).toContainText('Pass, without a file');
  await expect(attached(page).filter({ hasText: 'Not used' })).toHaveCount(2);
});
