import { LONG, MAIN_PATH, TRUNCATED, TWO_CAUSES, edit, expect, field, hash, open, settled, test, verdict } from './support.js';

const fix = (page) => page.locator('.fix').first();

test('one fix cures a run that has two causes', MAIN_PATH, async ({ page }) => {
  for (const scenario of [TWO_CAUSES, 'kernel=splitm&chip=910B3&baseM=40']) {
    await open(page, scenario);
    await fix(page).click();
    await settled(page, 'pass');
  }
});

test('the fix of a run that is out of date cannot be pressed', async ({ page }) => {
  await open(page, TRUNCATED);
  await field(page, 'shape').fill('20x');
  await expect(fix(page)).toBeDisabled();
  await field(page, 'shape').fill('2000');
  await expect(fix(page)).toBeEnabled();

  await page.goto(`./#${LONG}`);
  await expect(page.getByRole('progressbar')).toBeVisible();
  await expect(fix(page)).toBeDisabled();
  await expect(field(page, 'shape')).toHaveValue('100000000');
});

test('a fix that is pressed before the run of an edit has ended leaves the edit', async ({ page }) => {
  await open(page, TRUNCATED);
  await field(page, 'shape').evaluate((box) => {
    box.value = '2000';
    box.dispatchEvent(new Event('input', { bubbles: true }));
    document.querySelector('.fix').click();
  });
  await expect(verdict(page)).toContainText('of 2,000 wrong');
  expect(hash(page)).not.toContain('copy=pad');
});

test('a slow double click applies one fix, selects nothing and keeps the focus', async ({ page }) => {
  // The first fix leaves a note with a fix of its own in the same place, and the second leaves the map there.
  for (const scenario of ['kernel=add&shape=4000000&numBlocks=2&tileLength=100000', TRUNCATED]) {
    await open(page, scenario);
    const steps = await page.evaluate(() => history.length);
    await fix(page).hover();
    for (const clickCount of [1, 2]) {
      await page.mouse.down({ clickCount });
      await page.mouse.up({ clickCount });
      await settled(page, 'pass');
    }
    expect(await page.evaluate(() => history.length)).toBe(steps + 1);
    await expect(verdict(page)).toBeFocused();
    await expect(page.locator('#selection')).toContainText('Select an element');
  }
});

test('the selected element stays selected and in view when a fix moves it to another core', async ({ page }) => {
  await open(page, TWO_CAUSES);
  await page.locator('#blame button').last().click();
  await expect(page.locator('#selection')).toContainText('z[992]: expected');
  await fix(page).click();
  await expect(page.locator('#selection')).toContainText(/z\[992\] = .* Written by core/);
  const [, core, start] = /core (\d+), tile 0, \[(\d+)/.exec(await page.locator('#selection p').textContent()).map(Number);
  const holds = (range, index) => range.split('..').map(Number).every((end, side) => (side ? index < end : end <= index));
  const isInView = async () => {
    const { rows, columns } = await page.locator('.map canvas').evaluate((it) => ({ ...it.dataset }));
    return holds(rows, core) && holds(columns, 992 - start);
  };
  await expect.poll(isInView).toBe(true);
  await expect(page.locator('.map canvas')).toHaveClass('zoomed');
});

test('a fix keeps a later edit of another field', async ({ page }) => {
  await open(page, TRUNCATED);
  await edit(page, 'numBlocks', '4');
  await expect(field(page, 'tileLength')).toHaveValue('250');
  await fix(page).click();
  await settled(page, 'pass');
  await expect(field(page, 'numBlocks')).toHaveValue('4');
});
