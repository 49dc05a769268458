import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync } from 'node:fs';
import { MAIN_PATH, STAGED_CRASH, drop, expect, expectAccessible, field, hash, inFolder, open, paste, run, saveDownload, settled, test, verdict } from './support.js';

const attached = (page) => page.locator('#attached .file');
const notice = (page) => page.locator('#file-notice');

/** Runs a script in the test's own folder, and returns what it prints. */
function numpy(script) {
  mkdirSync(inFolder(''), { recursive: true });
  const prelude = 'import os, zipfile, numpy as np\nrng = np.random.default_rng(6)\n';
  return execFileSync(process.env.PYTHON ?? 'python3', ['-c', prelude + script], { cwd: inFolder(''), encoding: 'utf8' }).trim();
}

/** Opens the Files menu, and gives an item of its `column`. */
async function menuItem(page, column, name) {
  await page.locator('#files').click();
  return page.getByRole('group', { name: column, exact: true }).getByRole('menuitem', { name, exact: true });
}

/** Picks that item, and returns the `event` that follows. */
async function pick(page, column, name, event) {
  const item = await menuItem(page, column, name);
  return (await Promise.all([page.waitForEvent(event), item.click()]))[0];
}

const download = async (page, name) => readFileSync(await saveDownload(page, await menuItem(page, 'Download', name)));

const MATMUL = 'v=1&kernel=matmul&M=100&N=127&K=64&isBias=0&singleCoreM=64&singleCoreN=127&baseM=32&baseN=128';

/** A sample's folder after a run on a device that got the last row wrong. */
const DAMAGED_SAMPLE = `
for folder in ['input', 'output']: os.makedirs('样例/' + folder)
a, b = (rng.integers(1, 10, shape).astype(np.float16) for shape in [(100, 64), (64, 127)])
c = a.astype(np.float32) @ b.astype(np.float32)
a.tofile('样例/input/x1_gm.bin'); b.tofile('样例/input/x2_gm.bin'); c.tofile('样例/output/golden.bin')
c[-1] += 100
c.tofile('样例/output/output.bin')
open('样例/run.sh', 'w').write('M=1')`;

for (const colorScheme of ['light', 'dark']) {
  test(`a sample's folder with a damaged output.bin gives the right blame, in the ${colorScheme} theme`, async ({ page }) => {
    numpy(DAMAGED_SAMPLE);
    await page.emulateMedia({ colorScheme });
    await open(page, MATMUL);
    await drop(page, '样例');
    await expect(attached(page)).toHaveCount(4);
    await expect(verdict(page)).toContainText('All 127 wrong elements are in the last row of the M tail');
    await page.getByRole('button', { name: 'core 1 (127)' }).click();
    await expect(page.locator('#selection')).toContainText(/99.*0/);
    await page.getByRole('tab', { name: 'Values' }).click();
    await expect(page.getByRole('columnheader', { name: 'Device output' }).first()).toBeVisible();
    await page.getByRole('button', { name: 'Copy link' }).click();
    await expect(page.locator('.link-alone')).toContainText('A link cannot carry files');
    await expectAccessible(page);
    expect((await run(page, MATMUL)).status).toBe('pass');

    await page.getByRole('button', { name: 'Remove output.bin' }).click();
    await settled(page, 'pass');
  });
}

test('.npy files of every version and order set the problem, outlive the worker, and come back as they went in', async ({ page }) => {
  numpy(`
x, y = rng.standard_normal((2, 24, 40)).astype(np.float32)
for name, array, version in [('input_x', x.astype('>f4'), 1), ('input_y', np.asfortranarray(y), 2), ('golden', x + y, 3)]:
    with open(name + '.npy', 'wb') as file: np.lib.format.write_array(file, array, (version, 0))
np.savez('kept', x=x, y=y)`);
  await open(page, 'v=1&kernel=add&dtype=half');
  await drop(page, 'input_x.npy', 'input_y.npy', 'golden.npy');
  await expect(verdict(page)).toContainText('The values match all 960');
  await expect(notice(page)).toContainText('dtype=float');

  const [worker] = page.workers();
  const crash = (message) => void setTimeout(() => { throw new Error(message); });
  await Promise.all([worker.waitForEvent('close'), worker.evaluate(crash, STAGED_CRASH)]);
  for (const name of ['y', 'z', 'All tensors .zip']) await download(page, name);
  const names = numpy(`
kept, archive = np.load('kept.npz'), zipfile.ZipFile('add.zip')
x, y = kept['x'], kept['y']
assert np.array_equal(np.load('input_y.npy'), y) and np.array_equal(np.load('output.npy'), x + y)
for name, array in [('input/input_x', x), ('output/golden', x + y), ('output/output', x + y)]:
    assert np.array_equal(np.frombuffer(archive.read(name + '.bin'), np.float32), array.ravel())
print(*archive.namelist())`);
  expect(names).toBe('input/input_x.bin input/input_y.bin output/golden.bin output/output.bin');
});

test('a wrong file leaves the work as it was, and any name can be given a role', async ({ page }) => {
  const odd = '数据 &lt; #1.bin';
  numpy(`np.ones(8192, np.float16).tofile('input_x.bin'); np.ones(16384, np.float16).tofile('${odd}')`);
  await open(page, 'v=1&kernel=add&dtype=half&shape=16384');
  await (await pick(page, 'Open', 'y', 'filechooser')).setFiles(inFolder(odd));
  await expect(attached(page)).toHaveText([`Input y${odd}`]);
  const before = hash(page);
  await drop(page, 'input_x.bin');
  await expect(notice(page)).toContainText('16,384 bytes is 8,192 halves');
  await expect(attached(page)).toHaveCount(1);
  expect(hash(page)).toBe(before);
  await settled(page, 'pass');
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Dismiss' }).click();
  await expect(notice(page)).toBeHidden();
});

test('a folder can be chosen from the menu', async ({ page }) => {
  numpy(DAMAGED_SAMPLE);
  await open(page, MATMUL);
  await (await pick(page, 'Open', 'Folder…', 'filechooser')).setFiles(inFolder('样例'));
  await settled(page, 'fail');
  await page.getByRole('button', { name: 'Remove all' }).click();
  await settled(page, 'pass');
});

test('a pasted tiling is pinned, and its downloads give it again', MAIN_PATH, async ({ page }) => {
  await open(page);
  await paste(page, 'M = 256\r\nN = 128\r\nKa = 64\r\nbaseM = 32\r\n');
  await expect(field(page, 'baseM')).toHaveValue('32');
  await expect(notice(page)).toContainText('Missing, and left to the tiler');
  await settled(page, 'pass');
  expect(String(await download(page, 'C++'))).toContain('tiling.baseM = 32;');
  expect(await download(page, 'Binary')).toHaveLength(200);
  const json = String(await download(page, 'JSON'));
  for (const bringBack of [() => paste(page, json), () => drop(page, 'tiling.bin')]) {
    await open(page);
    await bringBack();
    await expect(field(page, 'baseM')).toHaveValue('32');
    await expect(field(page, 'M')).toHaveValue('256');
  }
});

test('a pasted platform file sets the chip, and a pasted log the tiling', async ({ page }) => {
  await open(page);
  await paste(page, '[version]\nSoC_version=Ascend910B3\nShort_SoC_version=Ascend910B\n\n[AICoreSpec]\nub_size=131072\n');
  await expect.poll(() => hash(page)).toMatch(/chip=Ascend910B3.*chip\.ub=131072/);
  const prefix = '[INFO] ASCENDCKERNEL(7,main):2025-01-01-10:00:00.000.000 [matmul_tiling_base.cpp:697][PrintTilingDataInfo]';
  await paste(page, ['M = 96', 'N = 64', 'Ka = 32', 'baseM = 48'].map((line) => `${prefix} tiling.${line}\n`).join(''));
  await expect(field(page, 'baseM')).toHaveValue('48');
  await expect(field(page, 'M')).toHaveValue('96');
});

test('the core table downloads as CSV, and the views as opaque pictures from any tab', MAIN_PATH, async ({ page }) => {
  await open(page);
  expect(String(await download(page, 'Cores CSV')).trim().split('\n')).toHaveLength(9);
  for (const name of ['Timeline PNG', 'Map PNG']) {
    const { isOpaque, colours } = await page.evaluate(async (base64) => {
      const image = await createImageBitmap(await (await fetch(`data:image/png;base64,${base64}`)).blob());
      const context = new OffscreenCanvas(image.width, image.height).getContext('2d');
      context.drawImage(image, 0, 0);
      const pixels = new Uint32Array(context.getImageData(0, 0, image.width, image.height).data.buffer);
      return { isOpaque: pixels.every((pixel) => pixel >>> 24 === 255), colours: new Set(pixels).size };
    }, (await download(page, name)).toString('base64'));
    expect(isOpaque).toBe(true);
    expect(colours).toBeGreaterThan(20);
  }
});

test('the menu works by keyboard, and fits a phone', async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 844 });
  await open(page);
  await page.getByRole('button', { name: 'Files' }).press('Enter');
  await expect(page.getByRole('menuitem').first()).toBeFocused();
  await page.keyboard.press('ArrowUp');
  await expect(page.getByRole('menuitem').last()).toBeFocused();
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  await page.keyboard.press('Escape');
  await expect(page.locator('#files')).toBeFocused();
});
