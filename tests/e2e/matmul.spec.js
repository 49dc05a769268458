import { expect, field, hash, open, settled, test, verdict } from './support.js';

/** 16 shares of C, which outnumber the blocks. */
const DEALT = 'kernel=matmul&M=256&N=256&K=64&singleCoreM=64&singleCoreN=64&usedCoreNum=4';

const kernel = (page, name) => page.getByRole('group', { name: 'Kernel' }).getByRole('button', { name, exact: true });

test('plain matmul has a form, a map without halves, steps and a cube core’s timeline', async ({ page }) => {
  await open(page);
  await kernel(page, 'Matmul').click();
  await expect(field(page, 'baseK')).toBeVisible();
  await settled(page, 'pass');
  await expect(page.locator('.help')).toContainText('singleCoreM divides M among cores');
  await expect(page.getByRole('button', { name: 'V0/V1' })).toBeHidden();
  await page.getByRole('tab', { name: 'Steps' }).click();
  await expect(page.locator('#diagram')).toContainText('L0C');
  await expect(page.locator('#diagram')).not.toContainText(/Vector core|V0/);
  await page.getByRole('tab', { name: 'Performance' }).click();
  await expect(page.locator('#pipes')).toContainText('aic_mac_time(us)');
  await expect(page.locator('#pipes')).not.toContainText('aiv_');
});

test('SplitM on a chip that lacks it offers plain matmul', async ({ page }) => {
  await open(page, 'kernel=splitm&chip=910B1');
  await verdict(page).getByRole('button', { name: /matmul/i }).click();
  await settled(page, 'pass');
  await expect(kernel(page, 'Matmul')).toHaveAttribute('aria-pressed', 'true');
  await expect(field(page, 'chip')).toContainText('910B1');
  expect(hash(page)).toContain('kernel=matmul');
});

test('shares that outnumber the blocks are dealt out in turn', async ({ page }) => {
  await open(page, DEALT);
  const map = page.locator('#panel-map canvas');
  await expect(map).toHaveAttribute('aria-busy', 'false');
  const [, , right, bottom] = (await map.getAttribute('data-frame')).split(' ').map(Number);
  await map.click({ position: { x: right - 4, y: bottom - 4 } });
  await expect(page.locator('#selection')).toContainText(/core 3\b/i);
});
