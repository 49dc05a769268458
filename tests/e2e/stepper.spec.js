import { MAIN_PATH, TWO_CAUSES, expect, expectAccessible, field, open, settled, test, verdict } from './support.js';

const count = (page) => page.locator('#step-count');
const call = (page) => page.locator('.step-call');
const arrived = (page) => expect(page.locator('#stepper')).toHaveAttribute('aria-busy', 'false');

async function openStepper(page, scenario) {
  await open(page, scenario);
  await page.locator('#tab-steps').click();
  await arrived(page);
  await page.locator('#step-slider').focus();
}

async function press(page, key) {
  await page.keyboard.press(key);
  await arrived(page);
}

async function stepTo(page, words) {
  for (let step = 0; step < 60 && !(await call(page).textContent()).includes(words); step++) await press(page, 'ArrowRight');
  await expect(call(page)).toContainText(words);
}

test('a buffer goes from free to filling, queued, in use and free again', async ({ page }) => {
  await openStepper(page, '');
  const buffer = page.locator('.buffer').first();
  await expect(buffer).toContainText('free');
  await stepTo(page, 'DataCopy');
  await expect(buffer).toContainText('filling');
  await expect(buffer.locator('.contents')).toContainText(/\d\.\d/);
  await expect(page.locator('.gm [data-flow="read"] .name')).toHaveText('x');
  await expect(page.locator('#arrows .flow')).toHaveCount(1);
  await stepTo(page, 'inQueueX.EnQue');
  await expect(buffer).toContainText('queued');
  await stepTo(page, 'Add(');
  await expect(buffer).toContainText('in use');
  await expect(page.locator('#arrows .flow')).toHaveCount(2);
  await expectAccessible(page);
  await press(page, 'End');
  await expect(buffer).toContainText('free');
});

test('buttons, keys, the slider and the list move through a long run', MAIN_PATH, async ({ page }) => {
  await openStepper(page, 'scheme=even&tileLength=32&bufferNum=2');
  await page.getByRole('button', { name: 'Next call' }).click();
  await expect(count(page)).toContainText('Call 2 of');
  await page.getByRole('button', { name: 'Previous call' }).click();
  await expect(page.getByRole('button', { name: 'Previous call' })).toBeDisabled();
  await page.locator('#step-slider').fill('500');
  await expect(page.locator('#calls [aria-current="true"] .number')).toHaveText('501');
  for (let step = 0; step < 100; step++) await page.keyboard.press('ArrowLeft');
  await expect(page.locator('#calls [aria-current="true"] .number')).toHaveText('401');
  await page.locator('#calls button').last().click();
  await expect(count(page)).toContainText('Call 403 of');
  await press(page, 'End');
  await expect(call(page)).toContainText('tile 63');
  await press(page, 'PageUp');
  await expect(call(page)).toContainText('tile 62');
  for (let step = 0; step < 2; step++) await press(page, 'PageDown');
  await expect(count(page)).toHaveText(/Call ([\d,]+) of \1/);
  // A shorter run has no such call, so the stepper goes to its last.
  await field(page, 'tileLength').fill('2048');
  await expect(call(page)).toContainText('tile 0');
});

test('the Cores tab and the selection line lead to the selected core', async ({ page }) => {
  await open(page);
  await page.getByRole('tab', { name: 'Cores' }).click();
  await page.locator('#cores tbody tr').nth(3).click();
  await page.locator('#tile').getByRole('button', { name: 'Step through' }).click();
  await expect(page.locator('#step-slider')).toBeFocused();
  await stepTo(page, 'DataCopy');
  await expect(call(page)).toContainText(/x\[6,?144\]/);
  await page.locator('#step-core').fill('5');
  await page.getByRole('tab', { name: 'Block map' }).click();
  await page.locator('#selection').getByRole('button', { name: 'Step through' }).click();
  await expect(page.locator('#step-core')).toHaveValue('5');
});

test('a SplitM block leaves the cube core as two halves', async ({ page }) => {
  await page.emulateMedia({ colorScheme: 'dark' });
  await openStepper(page, 'kernel=splitm');
  await stepTo(page, 'Mmad');
  await expect(page.locator('.cube [data-flow~="write"] .name')).toHaveText('L0C');
  await stepTo(page, 'Fixpipe');
  await expect(page.locator('.half.leaving')).toHaveText(['V0', 'V1']);
  await expect(page.locator('.vector [data-flow="write"]')).toHaveCount(2);
  await expect(page.locator('#arrows .flow')).toHaveCount(2);
  await expect(page.locator('#diagram')).toBeInViewport({ ratio: 0.999 });
  await expectAccessible(page);
});

test('a launch that never began has no calls', async ({ page }) => {
  await openStepper(page, 'kernel=splitm&baseM=40');
  await expect(page.locator('#stepper')).toContainText('made no calls');
});

test('a slow question holds up neither other questions nor an edit', async ({ page }) => {
  await openStepper(page, 'kernel=splitm&M=16&N=16&K=4000000&baseK=16&values=off');
  await page.keyboard.press('End');
  await page.getByRole('tab', { name: 'Cores' }).click();
  await expect(page.locator('#cores tbody tr')).toHaveCount(3);
  await page.locator('#tab-steps').click();
  await arrived(page);
  await expect(count(page)).toHaveText(/Call ([\d,]{7,}) of \1/);
  await page.locator('#step-slider').fill('500000');
  await field(page, 'K').fill('64');
  await expect(verdict(page)).toHaveAttribute('data-status', 'pass', { timeout: 2000 });
  await expect(count(page)).toHaveText(/Call (\d\d) of \1/);
  expect(page.workers()).toHaveLength(1);
});

test.describe('on a Chinese phone', () => {
  test.use({ locale: 'zh-CN', viewport: { width: 390, height: 844 } });

  test('the stepper, the story and the gallery fit', async ({ page }) => {
    const fits = async () => expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
    await openStepper(page, 'kernel=splitm');
    await stepTo(page, 'Fixpipe');
    await expect(page.locator('.step-note')).toContainText(/[一-鿿]/);
    await fits();
    await open(page, TWO_CAUSES);
    await settled(page, 'fail');
    await page.locator('#blame button').first().click();
    await expect(page.locator('.to-blame')).toContainText(/[一-鿿]/);
    await page.getByRole('button', { name: '示例' }).click();
    await expect(page.getByRole('menu')).toContainText('常见错误集');
    await fits();
  });
});
