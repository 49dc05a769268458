import { test as expectingErrors } from '@playwright/test';
import { LONG, TRUNCATED, expect, field, open, run, settled, test } from './support.js';

const stage = (page) => page.locator('.stage');

async function cancelLongRun(page) {
  await page.goto(`./#${LONG}`);
  await page.getByRole('button', { name: 'Cancel' }).click();
}

test('after Cancel each tab says why it is empty, and fills again with the next run', async ({ page }) => {
  await open(page, TRUNCATED);
  await cancelLongRun(page);
  for (const name of ['Values', 'Cores', 'Steps', 'Performance']) {
    await page.getByRole('tab', { name }).click();
    await expect(stage(page).getByText('The run did not finish, so').filter({ visible: true }), name).toHaveCount(1);
  }

  await page.getByRole('tab', { name: 'Block map' }).click();
  await page.locator('.map canvas').click();
  await expect(page.locator('#selection')).toContainText('The run did not finish');
  await page.getByRole('tab', { name: 'Values' }).click();
  await field(page, 'shape').fill('1024');
  await expect(page.locator('#elements tbody tr')).toHaveCount(16);
});

test('a first run that is cancelled leaves words in place of the map', async ({ page }) => {
  await cancelLongRun(page);
  await expect(stage(page).getByText('The run did not finish, so').filter({ visible: true })).toHaveCount(1);
});

for (const file of ['page-*.wasm', 'page-*.js']) {
  expectingErrors(`a failed download of ${file} says so, and can be tried again`, async ({ page, context }) => {
    await context.route(`**/${file}`, (route) => route.abort());
    await page.goto(`./#${TRUNCATED}`);
    await expect(page.getByText('could not be downloaded')).toBeVisible();
    await expect(page.getByText('WebAssembly SIMD').first()).toBeHidden();
    await context.unrouteAll();
    await page.getByRole('button', { name: 'Try again' }).click();
    await settled(page, 'fail');
  });
}

expectingErrors('only a browser that lacks what the page needs is told so', async ({ page }) => {
  await page.addInitScript(() => delete window.WebAssembly);
  await page.goto('./');
  await expect(page.locator('#loading-browser')).toBeVisible();
  await expect(page.getByRole('button', { name: 'Try again' })).toBeHidden();
});

test('without the full module a trace and a script’s run name the connection, and work once it is back', async ({ page, context }) => {
  await context.route('**/full*.wasm', (route) => route.abort());
  await open(page);
  expect((await run(page, 'kernel=source')).findings[0].hint).toContain('Check the connection');
  await page.getByRole('tab', { name: 'Performance' }).click();
  const button = page.getByRole('button', { name: 'Download trace' });
  await button.click();
  await expect(page.locator('.perf-actions')).toContainText('The trace was not saved');
  await context.unrouteAll();
  const [download] = await Promise.all([page.waitForEvent('download'), button.click()]);
  expect(download.suggestedFilename()).toBe('ascend-trace.json');
  await expect(page.locator('.perf-actions')).not.toContainText('not saved');
});
