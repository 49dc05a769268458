import { readFileSync } from 'node:fs';
import AxeBuilder from '@axe-core/playwright';
import { box, button, code, openSource, pack } from './source-support.js';
import { expect, test } from './support.js';

const QUEUES = readFileSync(new URL('../source/profile/queues.asc', import.meta.url), 'utf8');
const KEYS = 'v=1&kernel=source&numBlocks=1&arg.length=65536&tensor.x=float:65536&tensor.y=float:65536&define.BUFFERS=1';

test('the gutter shows the time of the text that ran, and applied advice gains what it promised', async ({ page }) => {
  await openSource(page, `${KEYS}&source=${pack({ 'queues.asc': QUEUES })}`);
  const waits = page.locator('.heat .heat-wait');
  await waits.first().hover();
  await expect(page.locator('.heat-card')).toContainText('MTE2 waits');

  await page.locator('#drawer-time').click();
  await expect(page.locator('#line-times')).toContainText('DataCopy(xLocal, xGm[offset], count);');
  const advice = page.locator('.advice', { hasText: 'one buffer each' });
  const [, promised] = (await advice.textContent()).match(/→ ([\d.]+) µs/);
  expect((await new AxeBuilder({ page }).include('.drawer').analyze()).violations).toEqual([]);
  await button(advice, 'Apply').click();
  await expect(code(page)).toContainText('InitBuffer(outQueue, 2,');
  const estimate = async () => Number((await page.locator('#verdict').textContent()).match(/([\d.]+) µs/)?.[1]);
  await expect.poll(estimate).toBeCloseTo(Number(promised), 1);
  const moreBlocks = page.locator('.advice', { hasText: 'vector cores' });
  await expect(moreBlocks).toBeVisible();
  await expect(advice).toHaveCount(0);
  const [, blocks] = (await moreBlocks.textContent()).match(/Launch (\d+) blocks/);
  await button(moreBlocks, 'Apply').click();
  await expect(box(page, 'numBlocks')).toHaveValue(blocks);
  await expect(waits.first()).toBeAttached();

  // The bars go with the edit, before any run could have ended.
  const left = await code(page).evaluate(async (content) => {
    content.focus();
    document.execCommand('insertText', false, '\n');
    await new Promise(requestAnimationFrame);
    return document.querySelectorAll('.heat, .advice, #line-times').length;
  });
  expect(left).toBe(0);
  await expect(waits.first()).toBeAttached();
  await box(page, 'numBlocks').fill('0');
  await expect(page.locator('.heat')).toHaveCount(0);
});
