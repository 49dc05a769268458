import { TRUNCATED, TWO_CAUSES, expect, expectAccessible, field, hash, open, settled, test } from './support.js';

const values = (page) => page.locator('#values-verdict');
const safety = (page) => page.locator('#safety-verdict');
const rootCause = (page) => page.locator('.finding').first();

test('the values and the run’s safety have a verdict each', async ({ page }) => {
  for (const [scenario, first, second] of [
    ['', 'The values match', 'The run is safe'],
    [TRUNCATED, 'The values differ', 'The run is not safe'],
    ['scheme=even&tileLength=2048&tileNum=2', 'The values match', 'The run is not safe'],
    ['kernel=splitm&dtype=float&rtol=0&atol=0', 'The values differ', 'The run is safe'],
    ['values=off', 'not verified', 'The run is safe'],
    ['scheme=even&shape=262144', 'not verified', 'The run stopped'],
  ]) {
    await open(page, scenario);
    await expect(values(page), scenario).toContainText(first);
    await expect(safety(page), scenario).toContainText(second);
  }
});

test('a finding gives its place, its rule and the next step, and leads to where it happened', async ({ page }) => {
  await open(page, TRUNCATED);
  for (const part of ['.message', '.place', '.rule', '.hint']) await expect(rootCause(page).locator(part)).toBeVisible();
  await rootCause(page).getByRole('button', { name: 'Show on map' }).click();
  await expect(page.locator('#selection')).toContainText(/core 0/i);
  await rootCause(page).getByRole('button', { name: 'Go to the call' }).click();
  await expect(page.locator('#step')).toContainText('DataCopy');
  await expect(page.locator('.step-fault')).toContainText('copy-truncated');
});

test('a fix cures the run, leaves auto fields auto, and Back undoes it', async ({ page }) => {
  await open(page, TRUNCATED);
  await rootCause(page).getByRole('button', { name: /pad/i }).click();
  await settled(page, 'pass');
  await field(page, 'shape').fill('2000');
  await expect(field(page, 'tileLength')).toHaveValue('250');
  await page.goBack();
  await page.goBack();
  await settled(page, 'fail');
  expect(hash(page)).toBe(TRUNCATED);
});

test('each cause is counted, and leads to its first element and that element’s story', async ({ page }) => {
  await open(page, TWO_CAUSES);
  const causes = page.locator('#blame').getByRole('button');
  await expect(causes).toHaveText(['1,792 lost to rounded copies', '64 lost to integer division']);
  await causes.last().click();
  await expect(page.locator('#selection')).toContainText('z[992]');
  await expect(page.locator('.to-blame')).toContainText('unwritten-output');
  await causes.first().click();
  await expect(page.locator('#selection')).toContainText('z[48]');
  await expect(page.locator('.to-blame')).toContainText('copy-truncated');
  await expect(page.locator('#panel-map canvas')).toBeInViewport({ ratio: 0.999 });
  await expectAccessible(page);

  await page.locator('#story .fault button').first().click();
  await expect(page.locator('.step-fault')).toContainText('copy-truncated');
  await expect(page.locator('#story [aria-current="true"]').first()).toBeVisible();
  await page.getByRole('button', { name: 'Close the story' }).click();
  await expect(page.locator('#story')).toBeHidden();
  await expect(page.getByRole('button', { name: 'Story', exact: true })).toBeFocused();
});

test('a right element tells its story when asked', async ({ page }) => {
  await open(page);
  await page.getByRole('tab', { name: 'Values' }).click();
  await page.getByLabel('Element', { exact: true }).fill('5000');
  await page.getByRole('button', { name: 'Story', exact: true }).click();
  await expect(page.locator('#story')).toContainText('Add');
  await expect(page.locator('.to-blame')).toHaveCount(0);
});

test('the gallery opens a mistake and its twin, by pointer and by keyboard', async ({ page }) => {
  await open(page);
  await page.getByRole('button', { name: 'Examples' }).click();
  expect(await page.getByRole('menuitem', { name: /^Repaired:/ }).count()).toBeGreaterThanOrEqual(12);
  await expect(page.getByRole('menu')).toBeInViewport({ ratio: 0.999 });
  await expectAccessible(page);
  await page.getByRole('menuitem', { name: /^Blocks that trade places/ }).click();
  await expect(rootCause(page)).toHaveAttribute('data-code', 'block-order');
  await page.getByRole('button', { name: 'See it repaired' }).click();
  await settled(page, 'pass');
  await page.getByRole('button', { name: 'See the mistake' }).click();
  await settled(page, 'fail');

  await page.getByRole('button', { name: 'Examples' }).press('Enter');
  await expect(page.getByRole('menuitem').first()).toBeFocused();
  for (const key of ['ArrowRight', 'ArrowDown', 'Enter']) await page.keyboard.press(key);
  await settled(page, 'pass');
  expect(hash(page)).toBe(`${TRUNCATED}&copy=pad`);
});
