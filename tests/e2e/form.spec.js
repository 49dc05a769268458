import { TRUNCATED, edit, expect, field, hash, open, settled, test, verdict } from './support.js';

const pin = (page, key) => page.getByRole('button', { name: `Pin ${key}` });

test('opens on a finished run of the add sample', async ({ page }) => {
  await open(page);
  await settled(page, 'pass');
  await expect(verdict(page)).toContainText('The values match all 16,384');
  await expect(verdict(page)).toContainText('test pass!');
  await expect(field(page, 'scheme')).toHaveValue('even');
  await expect(field(page, 'tileLength')).toHaveValue('2048');
  await expect(page.locator('#derived')).toContainText('blockLength');
  await expect(page.locator('.gauge')).toHaveCount(1);
  await expect(page.locator('.gauge')).toContainText('24,576 / 196,608 B');
});

test('typing pins a field, and the tiler chooses the others around it', async ({ page }) => {
  await open(page);
  await expect(pin(page, 'numBlocks')).toHaveAttribute('aria-pressed', 'false');
  await edit(page, 'numBlocks', '4');
  await expect(pin(page, 'numBlocks')).toHaveAttribute('aria-pressed', 'true');
  await expect(field(page, 'tileLength')).toHaveValue('4096');

  await pin(page, 'tileLength').click();
  expect(hash(page)).toBe('v=1&kernel=add&scheme=even&numBlocks=4&tileLength=4096');
  await field(page, 'numBlocks').fill('');
  await page.keyboard.press('Enter');
  await expect(field(page, 'numBlocks')).toHaveValue('8');

  await page.getByRole('button', { name: 'All auto' }).click();
  await expect(field(page, 'tileLength')).toHaveValue('2048');
  expect(hash(page)).toBe('v=1&kernel=add&scheme=even');
});

test('arrow keys step to the multiples of the alignment', async ({ page }) => {
  await open(page, TRUNCATED);
  for (const [key, value] of [['ArrowUp', '128'], ['ArrowUp', '144'], ['ArrowDown', '128']]) {
    await field(page, 'tileLength').press(key);
    await expect(field(page, 'tileLength')).toHaveValue(value);
  }
  await expect(page.locator('.help')).toContainText('step by 16');
});

test('a half-typed field keeps the last result, dimmed, and says what it takes', async ({ page }) => {
  await open(page);
  await field(page, 'shape').fill('8x');
  await expect(field(page, 'shape')).toHaveAttribute('aria-invalid', 'true');
  await expect(verdict(page).getByRole('alert')).toContainText('shape cannot be “8x”');
  await expect(page.locator('#panel-map')).toHaveClass(/stale/);
  await page.keyboard.type('64');
  await expect(verdict(page)).toContainText('The values match all 512');
  await expect(page.locator('#panel-map')).not.toHaveClass(/stale/);

  await field(page, 'numBlocks').fill('many');
  await page.keyboard.press('Escape');
  await expect(field(page, 'numBlocks')).toHaveValue('8');
});

test('Escape undoes the keystrokes that have already run', async ({ page }) => {
  await open(page, 'kernel=add&scheme=even&tileLength=64');
  for (const key of ['numBlocks', 'tileLength']) {
    await field(page, key).selectText();
    await page.keyboard.type('12x');
    await page.keyboard.press('Escape');
  }
  await expect(field(page, 'numBlocks')).toHaveValue('8');
  await expect(field(page, 'tileLength')).toHaveValue('64');
  expect(hash(page)).toBe('v=1&kernel=add&scheme=even&tileLength=64');
});

test('a buffer that is one block too large does not read as 100.0%', async ({ page }) => {
  await open(page, 'kernel=add&scheme=even&tileLength=16392');
  await expect(page.locator('.gauge .share')).toHaveText('100.1%');
});

test('an input method is left alone until it commits', async ({ page }) => {
  await open(page);
  await field(page, 'shape').selectText();
  const keyboard = await page.context().newCDPSession(page);
  await keyboard.send('Input.imeSetComposition', { text: 'ba', selectionStart: 2, selectionEnd: 2 });
  await expect(field(page, 'shape')).toHaveValue('ba');
  await expect(field(page, 'shape')).toHaveAttribute('aria-invalid', 'false');
  await keyboard.send('Input.insertText', { text: '８×６４' });
  await expect(verdict(page)).toContainText('The values match all 512');
  expect(hash(page)).toContain('shape=8x64');
});

test('each kernel keeps its own form, chip included', async ({ page }) => {
  await open(page, 'kernel=add&chip=310P3&shape=4096');
  await page.getByRole('button', { name: 'SplitM' }).click();
  await expect(field(page, 'chip')).toContainText('Ascend950PR_9589');
  await edit(page, 'M', '200');
  await settled(page, 'pass');
  await expect(page.locator('.gauge > strong')).toHaveText([/./, /./, /./, /./, /./]);
  await page.getByRole('button', { name: 'Add', exact: true }).click();
  await expect(field(page, 'chip')).toContainText('Ascend310P3');
  await expect(field(page, 'shape')).toHaveValue('4096');
  await expect(field(page, 'dtype')).toHaveValue('float');
  await page.getByRole('button', { name: 'SplitM' }).click();
  await expect(field(page, 'M')).toHaveValue('200');
});

test('More opens itself when something in it is set', async ({ page }) => {
  await open(page, TRUNCATED);
  await expect(field(page, 'copy')).toBeHidden();
  await open(page, `${TRUNCATED}&copy=pad`);
  await settled(page, 'pass');
  await field(page, 'copy').selectOption('');
  await settled(page, 'fail');
  await expect(field(page, 'copy')).toBeVisible();
});

test('the chip list opens with six, searches the rest, and marks those that cannot run the kernel', async ({ page }) => {
  await open(page, 'kernel=splitm');
  await field(page, 'chip').click();
  const chips = page.getByRole('listbox').getByRole('option');
  await expect(chips).toHaveCount(6);
  await expect(chips.filter({ hasText: 'cannot run' })).toHaveCount(5);
  await page.keyboard.type('910b4');
  await expect(chips.first()).toContainText('Atlas A2 · dav-2201');
  await page.keyboard.press('Enter');
  await expect(field(page, 'chip')).toContainText('Ascend910B4');
  await expect(field(page, 'chip')).toBeFocused();
  await expect(page.locator('.finding').first()).toHaveAttribute('data-code', 'unsupported-on-chip');
});

test('a custom chip changes the gauge', async ({ page }) => {
  await open(page);
  await field(page, 'chip').click();
  await page.getByRole('button', { name: 'Custom chip' }).click();
  await edit(page, 'chip.ub', '16384');
  await settled(page, 'fail');
  await expect(field(page, 'chip')).toContainText('custom');
  await expect(page.locator('.gauge')).toHaveAttribute('data-state', 'overflows');
  await expect(page.locator('.gauge')).toContainText('over by 8,192');
});

test('the examples show the tiling article’s overflow and its repair', async ({ page }) => {
  await open(page);
  await page.getByRole('button', { name: 'Examples' }).click();
  await page.getByRole('menuitem', { name: /overflows UB/ }).click();
  await settled(page, 'fail');
  await expect(page.locator('.finding').first()).toHaveAttribute('data-code', 'capacity-exceeded');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('menuitem').first()).toBeFocused();
  for (let step = 0; step < 4; step++) await page.keyboard.press('ArrowDown');
  await page.keyboard.press('Enter');
  await settled(page, 'pass');
  await expect(field(page, 'tileLength')).toHaveValue('15680');
});

test('a chip with one kind of core shows one count of them', async ({ page }) => {
  const counts = page.locator('[id^="field-chip.ai"]');
  for (const key of ['chip.aic', 'chip.aiv']) {
    await open(page, `chip=310P3&${key}=4`);
    await expect(counts).toHaveCount(1);
    await expect(page.getByLabel(`${key} AI Cores`)).toHaveValue('4');
    await expect(field(page, 'chip')).toContainText('4 × AI Core');
    await expect(field(page, 'numBlocks')).toHaveValue('4');
  }
  await open(page, 'chip.aic=4');
  await expect(counts).toHaveCount(2);
});

test('retyping the chip’s own UB size keeps the chip and its warning', async ({ page }) => {
  await open(page, 'shape=1048576&tileLength=8000&bufferNum=2&seed=2');
  await edit(page, 'chip.ub', '196608');
  await expect.poll(() => page.url()).toContain('chip.ub=196608');
  await settled(page, 'pass');
  await expect(page.locator('.finding').first()).toHaveAttribute('data-code', 'reserved-ub');
  await expect(field(page, 'chip')).not.toContainText('custom');
});

test('the chip search puts first the chip that a link gives for the same name', async ({ page }) => {
  await open(page);
  await field(page, 'chip').click();
  for (const name of ['310P', '310b', 'Ascend 310P', 'dav-2002', 'dav-3002', 'dav-1001', '910B', 'Ascend 950', 'Atlas A3', '昇腾９１０B3']) {
    const { scenario, status } = await page.evaluate((name) => window.playground.run(`chip=${encodeURIComponent(name)}`), name);
    expect(status, name).toBe('pass');
    await page.getByLabel('Search chips').fill(name);
    await expect(page.locator('#chip-0 strong'), name).toHaveText(/chip=([^&]+)/.exec(scenario)[1]);
  }
});
