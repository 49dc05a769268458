import { readFileSync } from 'node:fs';
import { edit, expect, expectAccessible, field, hash, open, settled, test } from './support.js';

const SINGLE = 'kernel=add&shape=262144&scheme=even&numBlocks=8&tileLength=4096&bufferNum=1';
/** Over a million instructions. */
const DENSE = 'kernel=add&shape=8388608&scheme=even&numBlocks=8&tileLength=32&bufferNum=2&values=off';

const canvas = (page) => page.locator('#panel-performance canvas').first();
const button = (page, name) => page.locator('#panel-performance').getByRole('button', { name, exact: true });
const detail = (page) => page.locator('#bar-detail');

/** Waits for the canvas, and gives the stretch of time in view. */
async function view(page) {
  await expect(canvas(page)).toHaveAttribute('aria-busy', 'false', { timeout: 30_000 });
  const [start, end] = (await canvas(page).getAttribute('data-us')).split(' ').map(Number);
  return { start, end, span: end - start };
}

async function show(page, scenario) {
  await open(page, scenario);
  await page.locator('#estimate button').click();
  return view(page);
}

/** A point on the first core's MTE2 lane that has a bar, found by the tooltip. */
async function findCopy(page) {
  const box = await canvas(page).boundingBox();
  for (let x = box.width / 2; x < box.width; x += 17) {
    for (let y = 62; y < 140; y += 16) {
      await page.mouse.move(box.x + x, box.y + y);
      await view(page);
      const words = await page.locator('.perf-words[role=tooltip]').allTextContents();
      if (words.join().includes('AIV 0 MTE2')) return { x: box.x + x, y: box.y + y };
    }
  }
  throw new Error('no bar on MTE2');
}

test('the verdict gives an estimate, which leads to the bottleneck, busy times and traffic', async ({ page }) => {
  await show(page, SINGLE);
  await expect(page.locator('#estimate')).toHaveText(/^Est\. [\d.]+ µs/);
  await expect(page.locator('.bottleneck')).not.toBeEmpty();
  await expect(page.locator('#pipes')).toContainText('aiv_mte2_time(us)');
  await expect(page.locator('#traffic')).toContainText('2.00 MB');
  for (const part of [canvas(page), button(page, 'Pin this run')]) await expect(part).toBeInViewport({ ratio: 0.999 });

  await open(page, 'kernel=add&chip=310B1');
  await expect(page.locator('#estimate')).toContainText('uncalibrated');
});

test('a run that stops early has no estimate', async ({ page }) => {
  await show(page, SINGLE);
  await edit(page, 'tileLength', '32768');
  await expect(page.locator('.perf-none')).toBeVisible();
  await expect(page.locator('#estimate')).toHaveCount(0);
});

test('a bar says what it waited for and selects its tile, and a selected core comes into view', async ({ page }) => {
  await show(page, SINGLE);
  const { x, y } = await findCopy(page);
  await page.mouse.click(x, y);
  await expect(detail(page)).toContainText(/DataCopy on AIV 0 MTE2.*tile \d.*(Waited|Did not wait)/);
  await expect(page.locator('#selection')).toContainText(/Core 0, tile/);

  await page.getByRole('tab', { name: 'Cores' }).click();
  await page.locator('#cores tbody tr').last().click();
  await page.getByRole('tab', { name: 'Performance' }).click();
  await expect(canvas(page)).toHaveAttribute('data-core', /[4-7]/);
  await expect(detail(page)).not.toContainText('DataCopy');
});

test('the wheel zooms, a drag pans, and the view outlives an edit', async ({ page }) => {
  const whole = await show(page, SINGLE);
  await canvas(page).hover();
  await page.mouse.wheel(0, -240);
  await expect.poll(async () => (await view(page)).span).toBeLessThan(whole.span / 2);
  const zoomed = await view(page);
  const box = await canvas(page).boundingBox();
  await page.mouse.down();
  await page.mouse.move(box.x + box.width / 2 + 100, box.y + box.height / 2, { steps: 4 });
  await page.mouse.up();
  const panned = await view(page);
  expect(panned.start).toBeLessThan(zoomed.start);

  await edit(page, 'tileLength', '2048');
  await settled(page);
  expect((await view(page)).start).toBeCloseTo(panned.start);
  await button(page, 'Show the whole run').click();
  expect((await view(page)).start).toBe(0);
});

test('the keyboard walks from bar to bar, and the table says the same in text', async ({ page }) => {
  const whole = await show(page, SINGLE);
  await canvas(page).focus();
  await page.keyboard.press('ArrowRight');
  await expect(detail(page)).toContainText('on AIV 0');
  for (const key of ['ArrowDown', 'ArrowRight']) {
    const before = await detail(page).textContent();
    await page.keyboard.press(key);
    await expect(detail(page)).not.toHaveText(before);
  }
  await page.locator('#list-bars').click();
  await expect(page.locator('#bars')).toContainText(/AIV 0 V\s*Add.*Waited .* for MTE2/);
  await canvas(page).press('+');
  expect((await view(page)).span).toBeCloseTo(whole.span / 2.5);
});

test('a dense run opens on single instructions, and draws without waiting for the worker', async ({ page }) => {
  const opening = await show(page, DENSE);
  await page.locator('#list-bars').click();
  await expect(page.locator('#bars td:nth-child(2)', { hasText: /^Add$/ }).first()).toBeAttached();
  await page.locator('#list-bars').click();
  await button(page, 'Show the whole run').click();
  expect((await view(page)).span).toBeGreaterThan(opening.span * 100);
  const views = await canvas(page).evaluate(async (it) => {
    const seen = new Set();
    for (let frame = 0; frame < 6; frame++) {
      it.dispatchEvent(new KeyboardEvent('keydown', { key: '+', bubbles: true }));
      await new Promise(requestAnimationFrame);
      seen.add(it.dataset.us);
    }
    return seen.size;
  });
  expect(views).toBe(6);
  await view(page);
});

test('a pinned run is compared with the current one on one time scale', async ({ page }) => {
  const single = await show(page, SINGLE);
  await button(page, 'Compare with double buffering').click();
  await expect(page.locator('#changed tbody')).toContainText(/bufferNum\s*1\s*2/);
  await expect(page.locator('.figure')).toContainText('as fast');
  expect((await view(page)).end).toBeCloseTo(single.end);

  await button(page, 'Pin this run').click();
  await expect(page.locator('.figure')).toContainText('The same time');
  await edit(page, 'tileLength', '256');
  await expect(page.locator('.figure')).toContainText('as long');
  await button(page, 'Go back to the pinned run').click();
  await expect(field(page, 'tileLength')).toHaveValue('4096');
  expect(hash(page)).toContain('bufferNum=2');
});

test('a comparison names the bottleneck, and tells an edited source from the pinned one', async ({ page }) => {
  await open(page, SINGLE);
  await page.locator('#edit-as-source').click();
  await expect(page.locator('.cm-content')).toBeVisible();
  await settled(page, 'pass');
  await page.getByRole('tab', { name: 'Performance' }).click();
  const bottleneck = await page.locator('.bottleneck').textContent();
  await button(page, 'Pin this run').click();
  await expect(page.locator('.perf-figures')).toContainText('This is the pinned run');
  await expect(page.locator('.bottleneck')).toHaveText(bottleneck);

  await page.locator('.cm-content').press('ControlOrMeta+End');
  await page.keyboard.type('// edited');
  await expect(page.locator('#changed')).toContainText('source');
  await expect(page.locator('.perf-figures')).not.toContainText('This is the pinned run');
});

test('the timeline’s picture has the whole run on every core, and both pictures have their legends', async ({ page }) => {
  await page.addInitScript(() => {
    const { fillText } = CanvasRenderingContext2D.prototype;
    window.written = [];
    CanvasRenderingContext2D.prototype.fillText = function (text, ...place) {
      if (!this.canvas.isConnected) window.written.push(text);
      fillText.call(this, text, ...place);
    };
  });
  async function save(name) {
    await page.getByRole('button', { name: 'Files' }).click();
    const [download] = await Promise.all([page.waitForEvent('download'), page.getByRole('menuitem', { name }).click()]);
    return { bytes: readFileSync(await download.path()), words: await page.evaluate(() => window.written.splice(0)) };
  }
  await show(page, SINGLE);
  const whole = await save('Timeline PNG');
  expect(whole.words).toEqual(expect.arrayContaining(['Core 0', 'Core 7', 'one colour a tile', 'slowed by other cores']));
  await button(page, 'Zoom in').click();
  await button(page, 'Next core').click();
  await view(page);
  expect((await save('Timeline PNG')).bytes.equals(whole.bytes)).toBe(true);
  expect((await save('Map PNG')).words).toContain('core that wrote it');
});

test('from the first page, one click shows why double buffering helps', async ({ page }) => {
  await show(page, '');
  await button(page, 'Example: why double buffering helps').click();
  await expect(page.locator('#changed tbody')).toContainText(/bufferNum\s*1\s*2/);
  await expect(page.locator('.figure')).toContainText('as fast');
});

test('the trace downloads as Chrome trace JSON', async ({ page }) => {
  await show(page, SINGLE);
  const [download] = await Promise.all([page.waitForEvent('download'), button(page, 'Download trace').click()]);
  const { traceEvents } = JSON.parse(readFileSync(await download.path(), 'utf8'));
  const vectorPipes = traceEvents.filter((event) => event.name === 'thread_name' && event.args.name === 'V');
  const isOnVectorPipe = (event) => vectorPipes.some((pipe) => pipe.tid === event.tid);
  expect(traceEvents.filter((event) => event.name === 'Add' && isOnVectorPipe(event))).toHaveLength(64);
});

test.describe('on a phone', () => {
  test.use({ viewport: { width: 390, height: 844 }, hasTouch: true });

  test('a pinch zooms', async ({ page }) => {
    const whole = await show(page, SINGLE);
    await canvas(page).scrollIntoViewIfNeeded();
    const y = (await canvas(page).boundingBox()).y + 100;
    const session = await page.context().newCDPSession(page);
    for (const [type, gap] of [['touchStart', 30], ['touchMove', 60], ['touchMove', 100], ['touchEnd', 0]]) {
      const touchPoints = gap ? [{ x: 220 - gap, y }, { x: 220 + gap, y }] : [];
      await session.send('Input.dispatchTouchEvent', { type, touchPoints });
    }
    await expect.poll(async () => (await view(page)).span).toBeLessThan(whole.span / 2);
  });
});

for (const colorScheme of ['light', 'dark']) {
  test(`axe finds no fault in the ${colorScheme} Performance tab`, async ({ page }) => {
    await page.emulateMedia({ colorScheme });
    await show(page, SINGLE);
    await page.locator('#list-bars').click();
    await expectAccessible(page);
    await button(page, 'Compare with double buffering').click();
    await expect(page.locator('#changed')).toBeVisible();
    await view(page);
    await expectAccessible(page);
  });
}
