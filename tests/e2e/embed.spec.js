import { TRUNCATED, expect, expectAccessible, field, hash, open, settled, test, verdict } from './support.js';

/** Opens a lesson with the playground in a frame, below `above` pixels of text. */
async function embed(page, scenario, { width = 720, above = 100 } = {}) {
  const body = `<!doctype html><html lang="en"><title>Lesson</title><body style="margin:0">
    <input aria-label="Notes" autofocus><div style="height:${above}px"></div>
    <iframe title="Playground" src="index.html?embed#${scenario}" width="${width}" height="480" style="border:0"
      sandbox="allow-scripts allow-same-origin allow-popups allow-popups-to-escape-sandbox"></iframe>
    <div style="height:2000px"></div>`;
  await page.route('**/lesson.html', (route) => route.fulfill({ contentType: 'text/html', body }));
  await page.goto('lesson.html');
  const frame = page.frameLocator('iframe');
  await settled(frame);
  return frame;
}

async function sourceScenario(browser) {
  const page = await browser.newPage();
  await open(page, TRUNCATED);
  await page.locator('#edit-as-source').click();
  await expect.poll(() => hash(page)).toContain('source=');
  const scenario = hash(page);
  await page.close();
  return scenario;
}

const stored = (page) =>
  page.evaluate(async () => [localStorage.length, sessionStorage.length, (await indexedDB.databases()).length, document.cookie]);

test('a frame of 720 x 480 holds the main fields, the verdict, the map and a link, and nothing else', async ({ page }) => {
  for (const [scenario, keys] of [
    [TRUNCATED, ['chip', 'dtype', 'shape', 'scheme', 'numBlocks', 'tileLength', 'bufferNum']],
    ['kernel=matmul', ['chip', 'M', 'N', 'K', 'template', 'singleCoreM', 'baseK']],
  ]) {
    const frame = await embed(page, scenario);
    for (const key of keys) await expect(field(frame, key)).toBeInViewport({ ratio: 0.999 });
    for (const part of ['.badge', '#basis', '.map canvas', '.map-legend', '#full-page']) {
      await expect(frame.locator(part)).toBeInViewport({ ratio: 0.999 });
    }
    for (const part of ['.tabs', '#more', '#examples', '#files', '#gauges']) await expect(frame.locator(part)).toBeHidden();
    expect(await frame.locator('html').evaluate((it) => [it.scrollWidth, it.scrollHeight])).toEqual([720, 480]);
  }
  await expectAccessible(page);
});

test('the fix is in sight in the frame', async ({ page }) => {
  const frame = await embed(page, TRUNCATED);
  await expect(frame.locator('.fix').first()).toBeInViewport({ ratio: 0.999 });
});

test('the link opens the full page in a new tab, with the scenario as edited', async ({ page, context }) => {
  const frame = await embed(page, TRUNCATED);
  await field(frame, 'shape').fill('2000');
  await expect(verdict(frame)).toContainText('of 2,000 wrong');
  const [full] = await Promise.all([context.waitForEvent('page'), frame.locator('#full-page').click()]);
  await settled(full, 'fail');
  expect(new URL(full.url()).search).toBe('');
  await expect(field(full, 'shape')).toHaveValue('2000');
  await expect(full.getByRole('tablist')).toBeVisible();
});

test('a source kernel has its form and its map, and no editor', async ({ page, browser }) => {
  const frame = await embed(page, await sourceScenario(browser));
  await settled(frame, 'fail');
  await expect(frame.locator('#source')).toBeHidden();
  await expect(frame.locator('.map canvas')).toBeInViewport({ ratio: 0.999 });
  await frame.getByLabel('Shape of x').fill('1024');
  await settled(frame, 'pass');
  await expect(frame.locator('#full-page')).toHaveAttribute('href', /index\.html#.*1024.*source=/);
});

test('the embedded page stores nothing', async ({ page, browser }) => {
  const frame = await embed(page, await sourceScenario(browser));
  await frame.getByLabel('Shape of x').fill('1024');
  await page.keyboard.press('Enter');
  await settled(frame, 'pass');
  await page.emulateMedia({ colorScheme: 'dark' });
  await expect(frame.locator('html')).toHaveAttribute('data-theme', 'dark');
  await page.reload();
  expect(await stored(page)).toEqual([0, 0, 0, '']);
});

test('it leaves its host the focus, the scroll position and the wheel', async ({ page, browser }) => {
  for (const scenario of [await sourceScenario(browser), TRUNCATED]) {
    const frame = await embed(page, scenario, { above: 1200 });
    await expect(frame.locator('.finding').first()).toBeAttached();
    await expect(page.getByLabel('Notes')).toBeFocused();
    expect(await page.evaluate(() => scrollY)).toBe(0);
  }
  const frame = page.frameLocator('iframe');
  await page.evaluate(() => scrollTo(0, 1000));
  await frame.locator('.fix').first().click();
  await settled(frame, 'pass');
  await frame.locator('.map canvas').hover();
  expect(await page.evaluate(() => scrollY)).toBe(1000);
  await page.mouse.wheel(0, -100);
  await expect.poll(() => page.evaluate(() => scrollY)).toBeLessThan(1000);
  await expect(frame.locator('.map canvas')).not.toHaveClass('zoomed');
});

test('at the width of a phone the verdict and the map come first, and the form can be used', async ({ page }) => {
  await page.setViewportSize({ width: 360, height: 740 });
  const frame = await embed(page, 'kernel=add&scheme=even', { width: 360 });
  for (const part of ['.badge', '.map canvas', '#full-page']) await expect(frame.locator(part)).toBeInViewport({ ratio: 0.999 });
  await field(frame, 'shape').fill('1001');
  await settled(frame, 'fail');
  expect(await frame.locator('html').evaluate((it) => it.scrollWidth)).toBe(360);
});
