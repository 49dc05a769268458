import { KERNEL, box, button, code, link, openSource, pack } from './source-support.js';
import { expect, expectAccessible, hash, open, paste, settled, test, verdict } from './support.js';

/** It has a third tensor, whose name sorts first. */
const WITH_BIAS = KERNEL.replace('GM_ADDR x,', 'GM_ADDR x, GM_ADDR bias,');
const withKeys = (keys, text = WITH_BIAS) => `v=1&kernel=source&numBlocks=2&${keys}source=${pack({ 'twice.asc': text })}`;

async function retype(page, key, text) {
  await box(page, key).selectText();
  await page.keyboard.type(text, { delay: 30 });
}

async function expectShapes(page, shapes) {
  await settled(page);
  for (const [name, shape] of Object.entries(shapes)) await expect(box(page, `tensor.${name}`), name).toHaveValue(shape);
}

for (const [start, keys] of [['given', 'tensor.bias=float:128&tensor.x=float:128&tensor.y=float:128&'], ['left to the source', '']]) {
  test(`only the tensors that were alike when an edit began follow it, with shapes ${start}`, async ({ page }) => {
    await openSource(page, withKeys(keys));
    const before = await box(page, 'tensor.x').inputValue();
    await retype(page, 'tensor.bias', '1\n');
    await expectShapes(page, { x: before, bias: '1', y: before });
    await retype(page, 'tensor.x', '128x256\n');
    await expectShapes(page, { x: '128x256', bias: '1', y: '128x256' });
  });
}

test("emptying a shape gives the source's shape, and keeps the type", async ({ page }) => {
  await openSource(page, withKeys('tensor.bias=int16:4&tensor.x=half:128&tensor.y=half:128&'));
  await retype(page, 'tensor.bias', '128\n');
  await box(page, 'tensor.x').fill('');
  await page.keyboard.press('Enter');
  await expectShapes(page, { x: '8x2048', bias: '8x2048', y: '8x2048' });
  await expect.poll(() => hash(page)).toContain('tensor.bias=int16:8x2048&tensor.x=half:8x2048&tensor.y=half:8x2048');
  await expect(box(page, 'dtype.x')).toHaveValue('half');
  await page.goBack();
  await expectShapes(page, { x: '128', bias: '128', y: '128' });

  // With the source's own type, nothing need stay given.
  await openSource(page);
  await box(page, 'tensor.x').fill('');
  await page.keyboard.press('Tab');
  await expectShapes(page, { x: '8x2048', y: '8x2048' });
  expect(hash(page)).not.toContain('tensor.');
});

test('Escape puts back exactly the scenario from before the edit', async ({ page }) => {
  await openSource(page, withKeys(''));
  await retype(page, 'numBlocks', '3\n');
  const before = hash(page);
  for (const [key, text] of [['tensor.bias', '16'], ['tensor.x', '4x4'], ['expect.y', '2*'], ['numBlocks', 'many']]) {
    const value = await box(page, key).inputValue();
    await retype(page, key, text);
    await page.keyboard.press('Escape');
    await expect(box(page, key)).toHaveValue(value);
    await expect.poll(() => hash(page)).toBe(before);
  }

  // A text that never ran leaves no step behind.
  const steps = await page.evaluate(() => history.length);
  await retype(page, 'numBlocks', 'x');
  await page.keyboard.press('Escape');
  expect(await page.evaluate(() => history.length)).toBe(steps);
});

test('a pasted kernel has its formula box at once, and leads through the boxes that it needs', async ({ page }) => {
  await open(page);
  await paste(page, KERNEL.replace('GM_ADDR y)', 'GM_ADDR y, uint32_t n)').replace('() * 64', '() * n'));
  await expect(box(page, 'arg.n')).toBeFocused();
  await expect(page.locator('#source-wanted button')).toHaveText(['n', 'numBlocks']);
  await expect(page.locator('.is-wanted')).toHaveCount(2);
  await expect(box(page, 'numBlocks')).toHaveValue('');
  await expectAccessible(page);
  await box(page, 'expect.y').fill('2*x');
  await settled(page, 'invalid');
  await expect(page.locator('.stray')).toHaveCount(0);

  await button(page, 'Hide the form').click();
  await page.locator('#source-wanted button').first().click();
  await page.keyboard.type('64\n');
  await expect(box(page, 'numBlocks')).toBeFocused();
  await page.keyboard.type('256', { delay: 200 });
  await expect(box(page, 'numBlocks')).toHaveValue('256');
  await expect(verdict(page)).toContainText('The values match');
  await expect(page.locator('#source-wanted')).toBeHidden();
});

test('the boxes that a kernel needs do not take the caret from someone who is typing it', async ({ page }) => {
  await openSource(page, 'v=1&kernel=source');
  await code(page).click();
  await page.keyboard.insertText(KERNEL);
  await expect(page.locator('#source-wanted button')).toHaveText(['numBlocks']);
  await expect(code(page)).toBeFocused();
});

test('an output that nothing verifies leads to its formula box', async ({ page }) => {
  await openSource(page, link().replace('expect.y=2*x&', ''));
  await page.locator('#source-wanted').getByRole('button', { name: 'y' }).click();
  await page.keyboard.type('2*x');
  await expect(verdict(page)).toContainText('The values match');
  await expect(page.locator('#source-wanted')).toBeHidden();
});

test('a count of blocks that cannot be read dims the verdict, and stays in the link and through a reload', async ({ page }) => {
  await openSource(page);
  await retype(page, 'numBlocks', '2x');
  await page.keyboard.press('Enter');
  await expect(page.locator('.outcome')).toHaveClass(/stale/);
  expect(hash(page)).toContain('numBlocks=2x');
  await page.reload();
  await expect(box(page, 'numBlocks')).toHaveValue('2x');
  await expect(page.locator('.outcome')).toHaveClass(/stale/);
  await retype(page, 'numBlocks', '2');
  await settled(page, 'pass');
  await expect(page.locator('.outcome')).not.toHaveClass(/stale/);
});

test('a half-typed shape can be mended in its box after a reload', async ({ page }) => {
  await openSource(page, link().replace('tensor.x=float:128', 'tensor.x=float:64x'));
  await expect(verdict(page)).toContainText('Check the form');
  await expect(box(page, 'tensor.x')).toHaveValue('64x');
  await retype(page, 'tensor.x', '128');
  await settled(page, 'pass');
});

test('a kernel that nothing launches asks for the form, and is not called unreadable', async ({ page }) => {
  await open(page);
  await paste(page, KERNEL);
  await expect(page.locator('.badge')).toHaveText('Check the form');
  await expect(page.locator('#source-wanted')).toContainText('numBlocks');
});
