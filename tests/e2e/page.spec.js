import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { TRUNCATED, expect, open, test, verdict } from './support.js';

const ILLEGAL = 'kernel=splitm&singleCoreM=64&singleCoreN=64&baseM=48&baseN=48&baseK=17';

test('the first load is at most 700 kB gzipped, all from the page’s own folder', async ({ page, context, baseURL }) => {
  const requests = [];
  context.on('request', (request) => requests.push(request.url()));
  await open(page);
  await page.waitForLoadState('networkidle');
  expect(requests.filter((url) => !url.startsWith(baseURL) && !url.startsWith('blob:'))).toEqual([]);

  const dist = new URL('../../dist/', import.meta.url);
  // A headless browser does not ask for the icon.
  const icon = await page.locator('link[rel=icon]').evaluate((link) => link.href);
  const fetched = new Set([...requests.filter((url) => url.startsWith(baseURL)), icon]);
  const names = [...fetched].map((url) => url.slice(baseURL.length) || 'index.html');
  const sizes = names.map((name) => gzipSync(readFileSync(new URL(name, dist))).length);
  const kilobytes = Math.ceil(sizes.reduce((sum, size) => sum + size) / 1000);
  console.log(`First load: ${kilobytes} kB gzipped`);
  expect(kilobytes).toBeLessThanOrEqual(700);
});

for (const locale of ['en-US', 'zh-CN']) {
  test.describe(locale, () => {
    test.use({ locale });

    test('at 1366 x 768 the form, the verdict and the whole map fit without scrolling', async ({ page }) => {
      for (const scenario of ['', TRUNCATED, 'kernel=splitm', 'kernel=matmul', ILLEGAL]) {
        await open(page, scenario);
        for (const part of ['#form', '#gauges', '#verdict', '#panel-map canvas', '#selection']) {
          await expect(page.locator(part).first(), `${part} of "${scenario}"`).toBeInViewport({ ratio: 0.999 });
        }
        const [gauges, help] = await Promise.all(['#gauges', '.help'].map((it) => page.locator(it).boundingBox()));
        expect(gauges.y + gauges.height).toBeLessThanOrEqual(help.y);
        for (const pane of ['html', '.main', '#verdict', '#panel-map']) {
          const hidden = await page.locator(pane).evaluate((it) => it.scrollHeight - it.clientHeight);
          expect(hidden, `${pane} of "${scenario}"`).toBeLessThanOrEqual(0);
        }
      }
    });

    test('at 390 px the verdict and the map come first, and nothing is too wide', async ({ page }) => {
      await page.setViewportSize({ width: 390, height: 844 });
      for (const scenario of [TRUNCATED, 'kernel=splitm']) {
        await open(page, scenario);
        const top = async (selector) => (await page.locator(selector).boundingBox()).y;
        expect(await top('#verdict')).toBeLessThan(await top('#panel-map'));
        expect(await top('#panel-map')).toBeLessThan(await top('#form'));
        await expect(page.locator('#panel-map')).toBeInViewport();
        for (const tab of await page.getByRole('tab').all()) {
          await tab.click();
          await expect(page.getByRole('tabpanel').locator('canvas, td, #diagram, .search-bar:visible').first()).toBeVisible();
          expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
        }
      }
    });
  });
}

test.describe('in a Chinese browser', () => {
  test.use({ locale: 'zh-CN' });

  test('a tile is not called by the word for a DataBlock', async ({ page }) => {
    await open(page, TRUNCATED);
    await expect(page.locator('.map-colours')).toContainText('Tiling 块');
    await page.getByRole('tab', { name: '各核' }).click();
    await expect(page.locator('#tile h2')).toContainText('Tiling 块 0');
    await expect(page.locator('#panel-cores')).not.toContainText('数据块');
  });
});

test.describe('in a Chinese browser on a dark system', () => {
  test.use({ locale: 'zh-CN', colorScheme: 'dark' });

  test('language and theme follow, can be switched, and are remembered', async ({ page }) => {
    const html = page.locator('html');
    await open(page, TRUNCATED);
    await expect(html).toHaveAttribute('lang', 'zh-CN');
    await expect(verdict(page)).toContainText('未通过');
    await expect(html).toHaveAttribute('data-theme', 'dark');
    await page.emulateMedia({ colorScheme: 'light' });
    await expect(html).toHaveAttribute('data-theme', 'light');

    await page.getByRole('button', { name: 'English' }).click();
    await expect(verdict(page)).not.toContainText(/[一-鿿]/);
    await page.getByRole('button', { name: 'Dark theme' }).click();
    await page.reload();
    await expect(verdict(page)).toContainText('104 of 1,000 wrong');
    await expect(html).toHaveAttribute('lang', 'en');
    await expect(html).toHaveAttribute('data-theme', 'dark');
  });
});
