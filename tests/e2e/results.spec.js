import { TRUNCATED, expect, open, settled, test, verdict } from './support.js';

const tab = (page, name) => page.getByRole('tab', { name });

test('a failing run gives the samples’ verdict and opens the root cause alone', async ({ page }) => {
  await open(page, TRUNCATED);
  await settled(page, 'fail');
  for (const words of ['104 of 1,000 wrong', 'error ratio: 0.1040', '[ERROR] result error', 'rtol 0.001']) {
    await expect(verdict(page)).toContainText(words);
  }
  await expect(page.locator('.finding:visible')).toHaveAttribute('data-code', 'copy-truncated');
  await page.getByText(/\d more finding/).click();
  await page.locator('[data-code="unwritten-output"]').getByRole('button', { name: 'Show on map' }).click();
  await expect(page.locator('#selection')).toContainText('z[112]');
});

test('says so when the samples’ script would pass a faulty run', async ({ page }) => {
  await open(page, 'kernel=add&dtype=half&shape=16385&scheme=even');
  await settled(page, 'fail');
  await expect(verdict(page)).toContainText('test pass!');
  await expect(page.locator('.caveat')).toBeVisible();
});

test('a run without values reads "not verified"', async ({ page }) => {
  await open(page, 'kernel=add&values=off');
  await settled(page, 'pass');
  await expect(page.locator('.badge')).toHaveText('Not verified');
  await expect(verdict(page)).not.toContainText('test pass!');
});

test('a mismatch shows the digits in which it differs', async ({ page }) => {
  await open(page, 'kernel=splitm&dtype=float&rtol=0&atol=0');
  await tab(page, 'Values').click();
  const cells = page.locator('#mismatches tbody tr').first().locator('td');
  await expect(cells).toHaveCount(4);
  const [, reference, output] = await cells.allTextContents();
  expect(output).not.toBe(reference);
});

test('any element can be looked up by index or by row and column', async ({ page }) => {
  await open(page);
  await tab(page, 'Values').click();
  const row = page.locator('#elements [aria-current="true"]');
  await page.getByLabel('Element', { exact: true }).fill('[3, 5]');
  await expect(row).toContainText('6149');
  await expect(row).toContainText('core 3, tile 0');
  const [x, y, z] = (await row.locator('td').allTextContents()).slice(2).map(Number);
  expect(z).toBeCloseTo(x + y, 3);

  await page.getByLabel('Element', { exact: true }).fill('16383');
  await expect(row).toContainText('[7, 2047]');
  await expect(row).toBeInViewport();
  await page.getByLabel('Element', { exact: true }).fill('16384');
  await expect(page.locator('#element-range')).toContainText('up to 16,383');
});

test('a listed mismatch leads to its place on the map', async ({ page }) => {
  await open(page, TRUNCATED);
  await tab(page, 'Values').click();
  await page.locator('#mismatches').getByRole('button', { name: '115', exact: true }).click();
  await expect(tab(page, 'Block map')).toHaveAttribute('aria-selected', 'true');
  await expect(page.locator('#selection')).toContainText(/z\[115\].*never written/);
  await page.keyboard.press('Escape');
  await expect(page.locator('#selection')).toContainText('Select an element');
});

test('the core table pages through 65,535 blocks', async ({ page }) => {
  await open(page, 'kernel=add&shape=524280&scheme=even&numBlocks=65535');
  await tab(page, 'Cores').click();
  await expect(page.locator('#launch')).toContainText('add_custom<float><<<65535, 0, stream>>>');
  await expect(page.locator('#cores tbody tr')).toHaveCount(80);
  await page.getByRole('button', { name: 'Next page' }).click();
  await expect(page.locator('#cores td').first()).toHaveText('80');
  await page.getByLabel('Go to block_idx').fill('65534');
  await expect(page.locator('#cores [aria-current="true"]')).toContainText('65534');
  await expect(page.locator('#cores [aria-current="true"]')).toBeInViewport();
  await page.getByText('Host calls').click();
  await expect(page.locator('#host-calls pre')).toContainText('aclrtMalloc');
});

test('a SplitM base block shows the variables of its two halves', async ({ page }) => {
  await open(page, 'kernel=splitm&singleCoreM=64&singleCoreN=64&baseM=48&baseN=48&baseK=16');
  await tab(page, 'Block map').press('End');
  for (let step = 0; step < 3; step++) await page.keyboard.press('ArrowLeft');
  await expect(page.locator('#cores tbody tr')).toHaveCount(12);
  await expect(page.locator('#cores thead')).toContainText('mCoreIndex');
  await page.locator('#cores tbody tr').last().click();
  for (let step = 0; step < 3; step++) await page.getByRole('button', { name: 'Next tile' }).click();
  await expect(page.getByRole('button', { name: 'Next tile' })).toBeDisabled();
  await expect(page.locator('#tile h2')).toContainText(/3.*tail/);
  for (const name of ['halfBaseSize', 'blockCountV1', 'dstStride', 'cGlobalOffsetV1']) {
    await expect(page.locator('#tile')).toContainText(name);
  }
});

test('an element is found by the name that the page gives it, however that is typed', async ({ page }) => {
  for (const [scenario, name, spellings] of [
    ['kernel=splitm', 'c[126, 126]', ['C[126,126]', 'c[126, 126]', 'Ｃ［１２６，１２６］', 'c[126, 126] = 1.5']],
    ['', 'z[115]', ['z[115]', 'Z【１１５】']],
  ]) {
    await open(page, scenario);
    await page.getByRole('tab', { name: 'Values' }).click();
    for (const typed of spellings) {
      await page.getByLabel('Element', { exact: true }).fill('0');
      await expect(page.locator('#selection')).toContainText('[0');
      await page.getByLabel('Element', { exact: true }).fill(typed);
      await expect(page.locator('#selection'), typed).toContainText(name);
    }
  }
});
