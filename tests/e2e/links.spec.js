import { MAIN_PATH, TRUNCATED, edit, expect, field, hash, open, run, settled, test, verdict } from './support.js';

async function paste(page, text) {
  await page.evaluate((text) => navigator.clipboard.writeText(text), text);
  await page.keyboard.press('ControlOrMeta+V');
}

test('Back and Forward go by finished edits, not by keystrokes', MAIN_PATH, async ({ page }) => {
  await open(page);
  await edit(page, 'shape', '4096');
  await edit(page, 'tileLength', '128');
  expect(hash(page)).toBe('v=1&kernel=add&shape=4096&scheme=even&tileLength=128');
  await page.goBack();
  await expect(field(page, 'tileLength')).toHaveValue('512');
  // Firefox's driver reports no navigation to an address without a fragment.
  await page.evaluate(() => history.back());
  await expect(field(page, 'shape')).toHaveValue('8x2048');
  await page.evaluate(() => history.forward());
  await expect(verdict(page)).toContainText('The values match all 4,096');
});

test('a copied link spells out the run, and its auto fields stay auto', MAIN_PATH, async ({ page }) => {
  await open(page, TRUNCATED);
  await page.getByRole('button', { name: 'Copy link' }).click();
  await expect(page.getByRole('button', { name: 'Copied' })).toBeVisible();
  const link = await page.evaluate(() => navigator.clipboard.readText());
  expect(link).toContain('/some/sub-path/#v=1&kernel=add&chip=Ascend910B1');
  expect(link).toContain('tileLength=125');
  expect(await run(page, link)).toEqual(await run(page, TRUNCATED));

  await open(page, new URL(link).hash.slice(1));
  await expect(verdict(page)).toContainText('104 of 1,000 wrong');
  await expect(page.locator('#more')).not.toHaveAttribute('open');
  await edit(page, 'shape', '1024');
  await expect(field(page, 'tileLength')).toHaveValue('128');
  await settled(page, 'pass');
});

test('without a clipboard the link is offered for copying by hand', async ({ page }) => {
  await page.addInitScript(() => delete Navigator.prototype.clipboard);
  await open(page);
  await page.getByRole('button', { name: 'Copy link' }).click();
  await expect(page.getByLabel('Copy the link from here')).toBeFocused();
  await expect(page.getByLabel('Copy the link from here')).toHaveValue(/#v=1&kernel=add.*numBlocks=8/);
});

test('a pasted link opens, whatever host it names and wherever the caret is', MAIN_PATH, async ({ page }) => {
  await open(page);
  await paste(page, `看这个 https://example.org/playground/#${TRUNCATED}，结果不对`);
  await expect(verdict(page)).toContainText('104 of 1,000 wrong');
  await field(page, 'shape').selectText();
  await paste(page, '2048');
  await expect(verdict(page)).toContainText('The values match all 2,048');
  await paste(page, 'https://example.org/#v=1&kernel=splitm&M=64');
  await expect(field(page, 'M')).toHaveValue('64');
  expect(page.url()).toContain('/some/sub-path/#v=1&kernel=splitm');
});

test('a pasted assignment changes its field and keeps the rest of the form', async ({ page }) => {
  await open(page, 'kernel=splitm&M=200');
  await field(page, 'baseM').selectText();
  await paste(page, 'baseM = 32;');
  await expect(field(page, 'baseM')).toHaveValue('32');
  expect(hash(page)).toBe('v=1&kernel=splitm&M=200&baseM=32');
});

test('a damaged link shows what is wrong and keeps what could be read', async ({ page }) => {
  await open(page, 'v=1&kernel=add&shape=4096&tileLenght=64&dtype=hal');
  await settled(page, 'invalid');
  await expect(page.locator('.finding:visible')).toHaveCount(2);
  await expect(page.locator('#selection')).toBeHidden();
  await expect(verdict(page)).toContainText('tileLength');
  await expect(field(page, 'shape')).toHaveValue('4096');
  await page.getByRole('button', { name: 'Run what could be read' }).click();
  await settled(page, 'pass');
  expect(hash(page)).toBe('v=1&kernel=add&shape=4096');
});

test('markup in a link stays text', async ({ page }) => {
  await open(page, `dtype=${encodeURIComponent('<b id=bold>half</b>')}`);
  await expect(verdict(page)).toContainText('<b id=bold>half</b>');
  await expect(page.locator('#bold')).toHaveCount(0);
});
