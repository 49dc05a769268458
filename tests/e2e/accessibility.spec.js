import { TRUNCATED, expect, expectAccessible, field, open, test } from './support.js';

const SEARCHES = ['Tune', 'Sweep', 'All chips'];

for (const colorScheme of ['light', 'dark']) {
  test.describe(`axe finds no fault in the ${colorScheme} theme`, () => {
    test.use({ colorScheme });
    test.slow();

    for (const scenario of [`${TRUNCATED}&seed=2`, 'kernel=splitm&baseM=48']) {
      test(`in any tab of ${scenario}`, async ({ page }) => {
        await open(page, scenario);
        await page.getByRole('button', { name: 'As a table' }).first().click();
        await expectAccessible(page);
        await page.getByRole('tab', { name: 'Values' }).click();
        await page.locator('#elements tbody tr').first().click();
        await expectAccessible(page);
        for (const name of ['Cores', 'Steps', 'Performance']) {
          await page.getByRole('tab', { name }).click();
          await expect(page.getByRole('tabpanel').locator('canvas, td, #diagram').first()).toBeVisible();
          await expect(page.locator('.stale:visible, [aria-busy=true]:visible')).toHaveCount(0);
          await expectAccessible(page);
        }
      });
    }

    test('in any search', async ({ page }) => {
      await open(page, 'kernel=add');
      await page.getByRole('tab', { name: 'Performance' }).click();
      for (const name of SEARCHES) {
        await page.getByRole('button', { name, exact: true }).click();
        await page.locator('.search:visible .button').first().click();
        await expect(page.locator('.search:visible :is(li, svg)').first()).toBeVisible({ timeout: 60_000 });
        await expectAccessible(page);
      }
    });

    test('in any menu', async ({ page }) => {
      await open(page);
      for (const button of [page.locator('#examples'), page.locator('#files'), field(page, 'chip')]) {
        await button.click();
        await expectAccessible(page);
        await page.keyboard.press('Escape');
      }
    });
  });
}
