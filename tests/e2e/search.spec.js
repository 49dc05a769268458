import { LONG, MAIN_PATH, edit, expect, expectAccessible, field, hash, open, settled, test } from './support.js';
import { KERNEL, code, link } from './source-support.js';

const panel = (page) => page.locator('.search:visible');
const rows = (page) => panel(page).locator('.search-list li');
const said = (page) => panel(page).getByRole('status');
const press = (page, name) => page.locator('#panel-performance').getByRole('button', { name, exact: true }).click();

async function openSearch(page, scenario, view) {
  await open(page, scenario);
  await page.locator('#tab-performance').click();
  await press(page, view);
}

test('a tuned tiling is one click from being applied, and one from being undone', MAIN_PATH, async ({ page }) => {
  const scenario = 'v=1&kernel=matmul&M=512&N=512&K=1024&baseK=64';
  await openSearch(page, scenario, 'Tune');
  await press(page, 'Find the fastest tilings');
  await expect(rows(page)).toHaveCount(10);
  const time = await rows(page).first().locator('.time').textContent();
  await rows(page).first().getByRole('button', { name: 'Apply' }).click();
  await settled(page, 'pass');
  await expect(page.locator('#estimate')).toContainText(time ?? 'no time');
  await expect(field(page, 'baseK')).toHaveValue('64');
  await expect(rows(page).first().getByRole('button', { name: 'In use' })).toBeFocused();
  await expectAccessible(page);

  await press(page, 'Back to the scenario that was searched');
  expect(hash(page)).toBe(scenario);
  await expect(panel(page).locator('.search-bar')).toBeFocused();
});

test('a source is tuned over the keys that the page suggests, and a constant is applied to its text', async ({ page }) => {
  const kernel = KERNEL.replace('extern', 'constexpr int BUFFER_NUM = 2;\nextern').replaceAll(', 1, 256)', ', BUFFER_NUM, 256)');
  await openSearch(page, link(kernel), 'Tune');
  await expect(panel(page).getByRole('checkbox', { name: 'BUFFER_NUM' })).toBeChecked();
  await panel(page).getByLabel('Values of numBlocks').fill('1,2');
  await expect(panel(page)).toContainText('4 combinations');
  await press(page, 'Find the fastest tilings');
  await expect(said(page)).toContainText('Kept 2 of 4 combinations. Those listed are verified');
  await expect(rows(page).last()).toContainText('numBlocks=1');
  await expectAccessible(page);

  await rows(page).filter({ hasText: 'BUFFER_NUM=1' }).getByRole('button', { name: 'Apply' }).click();
  await expect(code(page)).toContainText('constexpr int BUFFER_NUM = 1;');
  await settled(page, 'pass');
  await press(page, 'Back to the scenario that was searched');
  await expect(code(page)).toContainText('constexpr int BUFFER_NUM = 2;');
});

test('a sweep finds the first length that breaks a tiling, and opens it', MAIN_PATH, async ({ page }) => {
  await openSearch(page, '', 'Sweep');
  await press(page, 'Run the sweep');
  await expect(said(page)).toContainText('The first that does not is shape=16385');
  await expectAccessible(page);

  await panel(page).getByRole('slider').press('ArrowRight');
  await expect(page.locator('#sweep-run')).toContainText('shape=16386');
  await press(page, 'Open this run');
  await settled(page, 'fail');
  await expect(field(page, 'shape')).toHaveValue('16386');
});

test('a range that cannot be swept says why', async ({ page }) => {
  await openSearch(page, '', 'Sweep');
  await panel(page).getByLabel('to', { exact: true }).fill('99999');
  await page.keyboard.press('Enter');
  await expect(said(page)).toContainText('the limit is 10,000');
});

test('one tiling runs on every chip', async ({ page }) => {
  await openSearch(page, 'kernel=add&chip=950&shape=4000000', 'All chips');
  await press(page, 'Run on every chip');
  await expect(rows(page).filter({ hasText: 'Ascend950PR_9589' })).toContainText('Passes the checks');
  await expect(rows(page).filter({ hasText: 'Ascend950DT_9581' }).first()).toContainText('uncalibrated');
  await expect(rows(page).filter({ hasText: 'Ascend910B3' })).toContainText('Fails');
});

test('an edit does not wait for a search, and a search can be cancelled', async ({ page }) => {
  await openSearch(page, LONG.replace('100000000', '1024'), 'Sweep');
  await panel(page).getByLabel('from', { exact: true }).fill('10000000');
  await panel(page).getByLabel('to', { exact: true }).fill('10009000');
  await press(page, 'Run the sweep');
  await expect(panel(page).getByRole('progressbar')).toBeVisible();
  await edit(page, 'shape', '1001');
  await settled(page, 'fail');
  await expect(said(page)).toContainText('Searching');

  await press(page, 'Cancel');
  await expect(panel(page).getByRole('progressbar')).toHaveCount(0);
  await expect.poll(() => page.workers().length).toBe(1);
});

test('results follow the language, and fit a phone', async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 844 });
  await openSearch(page, 'kernel=splitm', 'Tune');
  await press(page, 'Find the fastest tilings');
  await expect(rows(page)).toHaveCount(10);
  await page.locator('#language').click();
  await expect(said(page)).toContainText('通过全部检查');
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(390);
});

for (const [view, start, take] of [
  ['Tune', 'Find the fastest tilings', 'Apply'],
  ['Sweep', 'Run the sweep', 'Open this run'],
  ['All chips', 'Run on every chip', 'Open'],
]) {
  test(`after an edit the result of ${view} is marked as old, and cannot undo the edit`, async ({ page }) => {
    await openSearch(page, 'kernel=matmul&M=256&N=64&K=64', view);
    await press(page, start);
    const button = panel(page).getByRole('button', { name: take, exact: true }).last();
    await button.click();
    await settled(page);
    await expect(said(page)).not.toContainText('Old result');
    await expect(button).toBeEnabled();

    await edit(page, 'N', '96');
    await expect(said(page)).toContainText('Old result');
    await expect(button).toBeDisabled();
    await expect(field(page, 'N')).toHaveValue('96');
    await expectAccessible(page);

    await press(page, start);
    await expect(panel(page).locator('.search-found button').last()).toBeEnabled();
    await expect(said(page)).not.toContainText('Old result');
  });
}

test('a sweep’s range follows the shape, unless it was typed or the shape came from the sweep', async ({ page }) => {
  await openSearch(page, '', 'Sweep');
  const from = panel(page).getByLabel('from', { exact: true });
  await press(page, 'Run the sweep');
  await press(page, 'Open this run');
  await settled(page, 'fail');
  await expect(from).toHaveValue('16384');
  await edit(page, 'shape', '4x100');
  await expect(from).toHaveValue('400');
  await expect(panel(page).getByLabel('to', { exact: true })).toHaveValue('528');
  await from.fill('450');
  await edit(page, 'shape', '64');
  await settled(page, 'pass');
  await expect(from).toHaveValue('450');
});

test('a sweep’s boxes take numbers as the command does', async ({ page }) => {
  await openSearch(page, 'kernel=add', 'Sweep');
  for (const [name, typed] of [['from', '1e3'], ['to', '2**10'], ['step', '１２']]) {
    await panel(page).getByLabel(name, { exact: true }).fill(typed);
  }
  await press(page, 'Run the sweep');
  await expect(said(page)).toContainText('3 of 3 runs pass');
});

test('Test finds a shape that breaks a tiling, and opens it in one click', async ({ page }) => {
  await open(page, 'v=1&kernel=add&dtype=half&scheme=even');
  await settled(page, 'pass');
  await page.locator('#tab-test').click();
  await page.getByRole('button', { name: 'Find a failing input' }).click();
  await expect(rows(page).first()).toContainText('shape=', { timeout: 30_000 });
  await rows(page).first().getByRole('button', { name: 'Open' }).click();
  await settled(page, 'fail');
  await expect(rows(page).first().getByRole('button', { name: 'In use' })).toBeFocused();
});
