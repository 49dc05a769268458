import { box, openSource } from './source-support.js';
import { expect, open, test } from './support.js';

/** The whole lines that are in view, and the characters that fit one. */
const room = (page) =>
  page.locator('.cm-scroller').evaluate((pane) => {
    const line = pane.querySelector('.cm-line');
    const { font, lineHeight, paddingLeft, paddingRight, textIndent } = getComputedStyle(line);
    const ruler = Object.assign(document.createElement('canvas').getContext('2d'), { font });
    const width = line.clientWidth - parseFloat(paddingLeft) - parseFloat(textIndent) - parseFloat(paddingRight);
    return { lines: Math.floor(pane.clientHeight / parseFloat(lineHeight)), columns: Math.floor(width / ruler.measureText('0').width) };
  });

for (const locale of ['en-US', 'zh-CN']) {
  test.describe(locale, () => {
    test.use({ locale });

    test('a laptop shows 36 lines of 80 columns beside the form, the verdict and the whole map', async ({ page }) => {
      await open(page);
      await page.locator('#edit-as-source').click();
      await expect(box(page, 'tiling.bufferNum')).toBeVisible();
      const { lines, columns } = await room(page);
      expect(lines).toBeGreaterThanOrEqual(36);
      expect(columns).toBeGreaterThanOrEqual(80);
      for (const part of ['#source-form', '#verdict', '#panel-map canvas', '#selection']) {
        await expect(page.locator(part), part).toBeInViewport({ ratio: 0.999 });
      }
    });

    test('printed output leaves 30 lines', async ({ page }) => {
      await openSource(page);
      await box(page, 'numBlocks').fill('40');
      await box(page, 'tensor.x').fill('2560');
      await expect(page.locator('.printed')).toHaveCount(40);
      expect((await room(page)).lines).toBeGreaterThanOrEqual(30);
    });
  });
}
