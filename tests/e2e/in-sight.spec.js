import { TRUNCATED, TWO_CAUSES, expect, field, open, settled, test } from './support.js';

const WHOLLY = { ratio: 0.99 };

test.describe('on a phone', () => {
  test.use({ viewport: { width: 390, height: 664 }, hasTouch: true });

  test('the verdict is in sight while the form is being edited', async ({ page }) => {
    await open(page);
    await field(page, 'shape').fill('1001');
    await settled(page, 'fail');
    await expect(field(page, 'shape')).toBeInViewport();
    await expect(page.locator('.badge')).toBeInViewport(WHOLLY);
    await expect(page.locator('.badge')).toHaveText('Fail');
  });

  test('an element’s story is in sight, from a cause or from a tap on the map', async ({ page }) => {
    await open(page, TWO_CAUSES);
    await page.locator('#blame button').first().tap();
    for (const part of ['#story .to-blame', '.map canvas']) await expect(page.locator(part)).toBeInViewport({ ratio: 0.9 });

    await open(page);
    await page.locator('.map canvas').tap({ position: { x: 200, y: 60 } });
    await expect(page.locator('#selection p')).toContainText('as expected');
    await expect(page.locator('#selection p')).toBeInViewport(WHOLLY);
    await page.getByRole('button', { name: 'Story', exact: true }).tap();
    await expect(page.locator('#story li').first()).toBeInViewport(WHOLLY);
  });
});

test('nothing cuts off the tooltip of a low map', async ({ page }) => {
  await page.setViewportSize({ width: 900, height: 600 });
  await open(page, TRUNCATED);
  const canvas = page.locator('.map canvas');
  await canvas.scrollIntoViewIfNeeded();
  const box = await canvas.boundingBox();
  for (const share of [0.25, 0.49, 0.51, 0.85]) {
    await page.mouse.move(box.x + box.width / 2, box.y + box.height * share);
    const tooltip = page.locator('.map [role=tooltip]');
    await expect(tooltip).toBeInViewport(WHOLLY);
    const isOnTop = await tooltip.evaluate((it) => {
      const { left, top, bottom } = it.getBoundingClientRect();
      it.style.pointerEvents = 'auto';
      const found = [top + 3, bottom - 3].every((y) => document.elementFromPoint(left + 20, y) === it);
      it.style.pointerEvents = '';
      return found;
    });
    expect(isOnTop).toBe(true);
  }
});

test('Cores shows every row of the selected block, and all its columns', async ({ page }) => {
  for (const [scenario, elements, count] of [
    ['kernel=splitm&M=1024&N=1024&K=64', ['C[668,657]', 'C[300,0]'], 3],
    ['kernel=matmul&M=8192&N=8192&K=64&values=off', ['C[8000,8000]', 'C[0,0]'], 1],
    ['kernel=add&shape=10000000&numBlocks=200&values=off', ['z[6500000]', 'z[4100000]'], 1],
  ]) {
    await open(page, scenario);
    for (const element of elements) {
      await page.getByRole('tab', { name: 'Values' }).click();
      await page.getByLabel('Element', { exact: true }).fill(element);
      await expect(page.locator('#selection')).toContainText(element.toLowerCase().replace(',', ', '));
      await page.getByRole('tab', { name: 'Cores' }).click();
      const rows = page.locator('#cores [aria-current=true]');
      await expect(rows).toHaveCount(count);
      await expect(page.locator('#tile .formulas')).toBeVisible();
      for (const row of await rows.all()) await expect(row, scenario).toBeInViewport({ ratio: 0.97 });
      const head = await page.locator('#cores th').first().boundingBox();
      expect((await rows.first().boundingBox()).y).toBeGreaterThanOrEqual(head.y + head.height - 1);
      expect(await page.locator('.scroller').evaluate((it) => it.scrollWidth - it.clientWidth), scenario).toBe(0);
    }
  }
});
