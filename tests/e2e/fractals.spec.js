import { expect, expectAccessible, open, settled, test } from './support.js';

const places = (page) => page.locator('#fractal-trail .place');

async function stepInto(page, example, call) {
  await open(page);
  await page.locator('#examples').click();
  await page.getByText(example, { exact: true }).click();
  await expect(page.locator('.cm-content')).toBeVisible();
  await settled(page, 'pass');
  await page.locator('#tab-steps').click();
  await expect(page.locator('#step-count')).toContainText('Call 1 of');
  await page.locator('#step-slider').fill(String(call - 1));
}

test('a load shows the fractals that it moves, and an element is followed by pointer and by keys', async ({ page }) => {
  await stepInto(page, 'A matmul by hand', 16);
  await expect(page.locator('.step-call')).toContainText('LoadData');
  await expect(page.locator('.station.touched .name')).toHaveText(['L1', 'L0A']);
  await expect(page.locator('#station-1 text')).toHaveText(['0', '3', '1', '4', '2', '5']);
  await expect(page.locator('#station-2 .fractal.touched')).toHaveCount(2);
  await expect(page.locator('#diagram')).toBeHidden();

  await page.locator('#station-7 svg').hover();
  await expect(places(page).locator('.tag')).toHaveText(['L0A', 'L0B', 'L0C', 'GM']);
  await expect(places(page).last()).toContainText(/c\[2[34], 3[12]\]/);
  await expect(page.locator('#fractal-trail')).toBeInViewport({ ratio: 0.999 });

  await page.locator('#station-3').focus();
  for (const key of ['ArrowDown', 'ArrowDown', 'ArrowRight']) await page.keyboard.press(key);
  await expect(places(page).first()).toContainText('b[1, 1]');
  await expect(places(page).locator('.tag')).toHaveText(['GM', 'L1', 'L0B', 'L0C', 'GM']);
  await expect(page.locator('#step-count')).toContainText('Call 16 of');
  await expectAccessible(page);
});
