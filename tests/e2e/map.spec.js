import { pack } from './source-support.js';
import { MAIN_PATH, TRUNCATED, edit, expect, open, test } from './support.js';

/** The sample's 16,384 elements and one more, which no core is given. */
const LOST_ELEMENT = 'v=1&kernel=add&scheme=even&shape=16385';
const TAILS = 'v=1&kernel=splitm&singleCoreM=64&singleCoreN=64&baseM=48&baseN=48&baseK=16';
/** The two blocks off the diagonal trade places. */
const SWAPPED =
  'v=1&kernel=splitm&M=32&N=32&K=16&singleCoreM=32&singleCoreN=32&baseM=16&baseN=16&baseK=16' +
  '&iterateOrder=1&stepM=1&stepN=1';

const canvas = (page) => page.locator('.map canvas');
const button = (page, name) => page.locator('.map').getByRole('button', { name, exact: true });
const legend = (page) => page.locator('.map-legend');

// A canvas keeps no record of its text, so the tests keep one of the latest frame's.
test.beforeEach(({ page }) =>
  page.addInitScript(() => {
    const { fillRect, fillText } = CanvasRenderingContext2D.prototype;
    CanvasRenderingContext2D.prototype.fillRect = function (x, y, width, height) {
      if (width === this.canvas.width && height === this.canvas.height) this.canvas.texts = [];
      fillRect.call(this, x, y, width, height);
    };
    CanvasRenderingContext2D.prototype.fillText = function (text, x, y) {
      this.canvas.texts.push({ text, x, y });
      fillText.call(this, text, x, y);
    };
  }),
);

/** Waits for the final picture, and says where the output lies on the canvas and what of it is in view. */
async function view(page) {
  await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
  await expect(canvas(page)).toHaveAttribute('aria-busy', 'false');
  const data = await canvas(page).evaluate((element) => ({ ...element.dataset }));
  const [left, top, right, bottom] = data.frame.split(' ').map(Number);
  const [rows, columns] = [data.rows, data.columns].map((range) => range.split('..').map(Number));
  const along = (index, [first, end], from, to) => from + ((index + 0.5 - first) / (end - first)) * (to - from);
  const at = (row, column) => ({ x: along(column, columns, left, right), y: along(row, rows, top, bottom) });
  return { left, top, right, bottom, rows, columns, at };
}

async function show(page, scenario) {
  await open(page, scenario);
  return view(page);
}

const texts = (page) => canvas(page).evaluate((element) => element.texts.map(({ text }) => text));
const decimals = async (page) => (await texts(page)).filter((text) => /^-?\d+\.\d+$/.test(text));

/** The colours in a square around a point, as `#rrggbb`. */
const colours = (page, point, size = 1) =>
  canvas(page).evaluate(
    (element, [{ x, y }, size]) => {
      const corner = [x, y].map((middle) => Math.round(middle * devicePixelRatio - size / 2));
      const { data } = element.getContext('2d').getImageData(...corner, size, size);
      const hex = (pixel) => [0, 1, 2].map((channel) => data[pixel * 4 + channel].toString(16).padStart(2, '0'));
      return [...new Set(Array.from({ length: size * size }, (_, pixel) => `#${hex(pixel).join('')}`))];
    },
    [point, size],
  );

const token = (page, name) =>
  page.evaluate((name) => getComputedStyle(document.documentElement).getPropertyValue(name).trim(), name);

test('each core of the add sample has a labelled strip in its own colour', MAIN_PATH, async ({ page }) => {
  const { at, rows, columns } = await show(page);
  expect([rows, columns]).toEqual([[0, 8], [0, 2048]]);
  for (let core = 0; core < 8; core++) {
    expect(await colours(page, at(core, 300), 5)).toEqual([await token(page, `--data-${core}`)]);
    expect(await texts(page)).toContain(`core ${core}`);
  }
});

test('colouring by tile tells the tiles of one core apart', async ({ page }) => {
  const { at } = await show(page, 'v=1&kernel=add&scheme=even&tileLength=512');
  await button(page, 'Tile').click();
  await view(page);
  for (let tile = 0; tile < 4; tile++) {
    expect(await colours(page, at(5, tile * 512 + 60))).toEqual([await token(page, `--data-${tile}`)]);
  }
});

test('elements that a short copy left out are hatched, counted and listed', async ({ page }) => {
  const { at } = await show(page, TRUNCATED);
  const hatched = await colours(page, at(3, 118), 10);
  expect(hatched).toContain(await token(page, '--fault-unwritten-soft'));
  expect(hatched.length).toBeGreaterThan(1);
  expect(await colours(page, at(3, 100), 10)).toEqual([await token(page, '--data-3')]);
  await expect(legend(page)).toContainText('104 never written');

  await button(page, 'As a table').click();
  await expect(page.locator('#map-table').getByRole('row', { name: /never written/ })).toHaveCount(8);
});

test('one lost element shows when zoomed out, and a click near it selects it', async ({ page }) => {
  const { at } = await show(page, LOST_ELEMENT);
  const lost = at(8, 0);
  expect(await colours(page, lost, 3)).toContain(await token(page, '--fault-unwritten'));
  expect(await texts(page)).toContain('no core');
  await canvas(page).click({ position: { x: lost.x + 4, y: lost.y } });
  await page.mouse.move(0, 0);
  await expect(page.locator('#selection')).toContainText('z[16384]');
});

test('a fault in the table leads to its place on the map', async ({ page }) => {
  await show(page, 'v=1&kernel=add&scheme=even&dtype=half&shape=80008');
  await button(page, 'As a table').click();
  await button(page, '[10000, 10001)').click();
  const { columns } = await view(page);
  expect(columns[1]).toBe(10001);
  expect(columns[1] - columns[0]).toBeLessThan(20);
});

test('the wheel zooms down to the very numbers that the tooltip gives', MAIN_PATH, async ({ page }) => {
  const { at } = await show(page, 'v=1&kernel=add&scheme=even&dtype=half');
  expect(await decimals(page)).toEqual([]);
  await canvas(page).hover({ position: at(2, 1000) });
  for (let turn = 0; turn < 8; turn++) await page.mouse.wheel(0, -300);
  const zoomed = await view(page);
  expect(Math.abs((zoomed.columns[0] + zoomed.columns[1]) / 2 - 1000)).toBeLessThan(10);

  const printed = await canvas(page).evaluate((element) => element.texts.filter(({ text }) => /^\d+\.\d+$/.test(text)));
  expect(printed.length).toBeGreaterThan(50);
  const { text, x, y } = printed[25];
  await canvas(page).hover({ position: { x, y } });
  await expect(page.getByRole('tooltip')).toContainText(text);
});

test('a drag pans without selecting, and the view outlives a tiling edit but not a new shape', async ({ page }) => {
  await show(page);
  await button(page, 'Zoom in').click();
  const before = await view(page);
  const box = await canvas(page).boundingBox();
  await page.mouse.move(box.x + 600, box.y + 200);
  await page.mouse.down();
  await page.mouse.move(box.x + 400, box.y + 200, { steps: 4 });
  await page.mouse.up();
  const { columns } = await view(page);
  expect(columns[0]).toBeGreaterThan(before.columns[0] + 100);
  await expect(page.locator('#selection')).not.toContainText(/z\[\d+\]/);

  await edit(page, 'tileLength', '256');
  await expect.poll(() => texts(page)).toContainEqual(expect.stringMatching(/^tile 4/));
  expect((await view(page)).columns).toEqual(columns);

  await edit(page, 'shape', '4096');
  await expect(canvas(page)).toHaveAttribute('data-columns', '0..512');
});

test('the keyboard selects, zooms to numbers and returns', async ({ page }) => {
  await show(page);
  await canvas(page).focus();
  for (const key of ['ArrowRight', 'Enter']) await page.keyboard.press(key);
  await view(page);
  expect((await decimals(page)).length).toBeGreaterThan(50);
  for (const key of ['ArrowDown', 'ArrowRight']) await page.keyboard.press(key);
  await expect(page.locator('#selection')).toContainText('z[2049]');
  await page.keyboard.press('0');
  expect((await view(page)).columns).toEqual([0, 2048]);
});

test('pointing at a block of C lights the strips of A and B that feed it', MAIN_PATH, async ({ page }) => {
  const { at, left, top } = await show(page, TAILS);
  const inA = (row) => colours(page, { x: left - 24, y: at(row, 0).y });
  const inB = (column) => colours(page, { x: at(0, column).x, y: top - 34 });
  const unlit = [await token(page, '--sunken')];
  expect([await inA(90), await inB(10)]).toEqual([unlit, unlit]);

  await canvas(page).hover({ position: at(70, 30) });
  await view(page);
  expect(await inA(90)).not.toEqual(unlit);
  expect(await inB(10)).not.toEqual(unlit);
  expect([await inA(20), await inA(120), await inB(55)]).toEqual([unlit, unlit, unlit]);
});

test('V0 has the upper half of a base block and V1 the lower, in a tail too', async ({ page }) => {
  const { at } = await show(page, TAILS);
  await button(page, 'V0/V1').click();
  await view(page);
  const [v0, v1] = [await token(page, '--data-0'), await token(page, '--data-1')];
  for (const [row, colour] of [[20, v0], [28, v1], [116, v0], [123, v1]]) {
    expect(await colours(page, at(row, 5))).toEqual([colour]);
  }
});

test('blocks that traded places are marked wrong, and the others are not', async ({ page }) => {
  const { at } = await show(page, SWAPPED);
  await button(page, 'Error').click();
  await view(page);
  expect(await colours(page, at(3, 28), 8)).toContain(await token(page, '--fault-wrong'));
  expect(await colours(page, at(28, 3), 8)).toContain(await token(page, '--fault-wrong'));
  expect(await colours(page, at(3, 3), 3)).toEqual([await token(page, '--map-quiet')]);
});

test('A and B show their numbers too', async ({ page }) => {
  await show(page, TAILS);
  await button(page, 'Zoom to numbers').click();
  const { left, top } = await view(page);
  const printed = await canvas(page).evaluate((element) => element.texts.filter(({ text }) => text.includes('.')));
  expect(printed.filter(({ x }) => x < left).length).toBeGreaterThan(10);
  expect(printed.filter(({ y }) => y < top).length).toBeGreaterThan(10);
});

test('a run that stopped early shows its plan in outline', async ({ page }) => {
  const { at } = await show(page, 'v=1&kernel=add&scheme=half-ub&dtype=half&shape=1048576');
  await expect(page.locator('.map-planned')).toBeVisible();
  expect(await texts(page)).toEqual(expect.arrayContaining(['core 7', expect.stringMatching(/^tile 2/)]));
  expect(await colours(page, at(0, 5000), 5)).not.toContain(await token(page, '--data-0'));
});

for (const scenario of [
  'kernel=add&dtype=half&shape=1',
  'kernel=add&scheme=even&shape=7',
  'kernel=add&scheme=even&dtype=half&shape=1048560&numBlocks=65535',
  'kernel=add&shape=249000000&values=off',
  'kernel=splitm&M=1&N=3&K=1',
  'kernel=splitm&M=8192&N=8192&K=64&values=off',
]) {
  test(`${scenario} fits whole and zooms right in`, async ({ page }) => {
    const whole = await show(page, scenario);
    const box = await canvas(page).boundingBox();
    expect([whole.rows[0], whole.columns[0]]).toEqual([0, 0]);
    expect(whole.right).toBeLessThanOrEqual(box.width);
    expect(box.y + whole.bottom).toBeLessThanOrEqual(768);
    await canvas(page).press('Enter');
    const { rows, columns } = await view(page);
    expect((rows[1] - rows[0]) * (columns[1] - columns[0])).toBeLessThan(300);
  });
}

test('an empty tensor says so', async ({ page }) => {
  await open(page, 'kernel=add&shape=0');
  await expect(page.locator('.map-empty')).toContainText('empty');
});

test.describe('on a phone, in Chinese and in the dark', () => {
  test.use({
    viewport: { width: 390, height: 844 },
    deviceScaleFactor: 3,
    hasTouch: true,
    locale: 'zh-CN',
    colorScheme: 'dark',
  });

  test('the map is sharp, a tap selects and a pinch zooms', async ({ page }) => {
    const { at } = await show(page, TRUNCATED);
    expect(await canvas(page).evaluate((element) => element.width)).toBe(390 * 3);
    expect(await colours(page, at(0, 20))).toEqual([await token(page, '--data-0')]);
    expect(await texts(page)).toContain('核 7');

    await canvas(page).tap({ position: at(1, 10) });
    await expect(page.locator('#selection')).toContainText(/z\[13[456]\]/);

    const box = await canvas(page).boundingBox();
    const session = await page.context().newCDPSession(page);
    const fingers = (type, apart) =>
      session.send('Input.dispatchTouchEvent', {
        type,
        touchPoints: apart ? [-1, 1].map((side, id) => ({ id, x: 200 + side * apart, y: box.y + 100 })) : [],
      });
    await fingers('touchStart', 20);
    for (const apart of [40, 60, 80]) await fingers('touchMove', apart);
    await fingers('touchEnd');
    const { columns } = await view(page);
    expect(columns[1] - columns[0]).toBeLessThan(50);
  });
});

test('a source’s strided tiles are coloured, however narrow their pieces', async ({ page }) => {
  const kernel = `#include "kernel_operator.h"
using namespace AscendC;
__global__ __vector__ void comb(GM_ADDR y)
{
    GlobalTensor<float> yGm;
    yGm.SetGlobalBuffer((__gm__ float*)y);
    TPipe pipe;
    TQue<TPosition::VECOUT, 1> out;
    pipe.InitBuffer(out, 1, 8192 * sizeof(float));
    for (int tile = 0; tile < 8; tile++) {
        LocalTensor<float> ones = out.AllocTensor<float>();
        Duplicate(ones, 1.0f, 8192);
        out.EnQue(ones);
        ones = out.DeQue<float>();
        DataCopy(yGm[tile % 4 * 16384 + tile / 4 * 64], ones, DataCopyParams{128, 8, 0, 8});
        out.FreeTensor(ones);
    }
}`;
  const { at } = await show(page, `kernel=source&numBlocks=1&tensor.y=float:65536&source=${pack({ 'comb.asc': kernel })}`);
  expect(await colours(page, at(0, 5000), 5)).toContain(await token(page, '--data-0'));
});
