import { LONG, MAIN_PATH, STAGED_CRASH, TRUNCATED, edit, expect, field, open, run, settled, test, verdict } from './support.js';

test('playground.run gives the report as plain JSON data', MAIN_PATH, async ({ page }) => {
  await open(page);
  const report = await run(page, TRUNCATED);
  expect(report).toMatchObject({
    status: 'fail',
    tiling: { numBlocks: 8, tileLength: 125, bufferNum: 1 },
    values: { verdict: 'fail', total: 1000, mismatches: 104, hash: expect.stringMatching(/^[0-9a-f]{16}$/) },
    coverage: { unwritten: 104 },
  });
  expect(report).toStrictEqual(JSON.parse(JSON.stringify(report)));
  expect((await run(page, 'shape=oops')).status).toBe('invalid');
  expect((await run(page, undefined)).status).toBe('invalid');
  expect((await run(page, 'shape=18014398509481985')).status).toBe('over-budget');
});

test('concurrent calls all resolve, and leave the form’s run alone', async ({ page }) => {
  await open(page, TRUNCATED);
  const totals = page.evaluate(async () => {
    const runs = [1, 2, 3, 4, 5, 6].map((rows) => window.playground.run(`shape=${rows}x500000`));
    return (await Promise.all(runs)).map((report) => report.values.total / 500_000);
  });
  await edit(page, 'shape', '2000');
  expect(await totals).toEqual([1, 2, 3, 4, 5, 6]);
  await page.getByRole('tab', { name: 'Values' }).click();
  await page.getByLabel('Element', { exact: true }).fill('1999');
  await expect(page.locator('#selection')).toContainText(/z\[1,?999\].*never written/);
  expect(page.workers()).toHaveLength(1);
});

test('a long run shows progress, can be cancelled, and gives way to an edit', MAIN_PATH, async ({ page }) => {
  await open(page);
  await page.goto(`./#${LONG}`);
  await expect(page.getByRole('progressbar')).toBeVisible();
  await settled(page, 'running');
  await page.getByRole('button', { name: 'Cancel' }).click();
  await expect(page.getByText('test pass')).toBeHidden();
  await page.getByRole('button', { name: 'Run again' }).click();
  await expect(page.getByRole('progressbar')).toBeVisible();
  await field(page, 'shape').fill('1024');
  await expect(verdict(page)).toHaveAttribute('data-status', 'pass', { timeout: 2000 });
});

const DEATHS = {
  crashes: (message) => void setTimeout(() => { throw new Error(message); }),
  vanishes: () => void setTimeout(() => self.close()),
};

for (const [death, die] of Object.entries(DEATHS)) {
  test(`a worker that ${death} is replaced, with nothing lost`, async ({ page }) => {
    await open(page, TRUNCATED);
    const [worker] = page.workers();
    await Promise.all([worker.waitForEvent('close'), worker.evaluate(die, STAGED_CRASH)]);
    const report = run(page, 'shape=64');
    await page.getByRole('tab', { name: 'Values' }).click();
    await expect(page.locator('#elements tbody tr')).toHaveCount(16);
    expect((await report).status).toBe('pass');
    await expect(field(page, 'shape')).toHaveValue('1000');
    await edit(page, 'shape', '1024');
    await settled(page, 'pass');
  });
}

test('a worker that cannot start is given up, and tried again on request', async ({ page, context }) => {
  // The page asks for the script first, and its workers after it.
  let requests = 0;
  const body = `throw new Error('${STAGED_CRASH}')`;
  await context.route('**/page-*.js', (route) => (requests++ ? route.fulfill({ contentType: 'text/javascript', body }) : route.continue()));
  await open(page, TRUNCATED);
  await expect(verdict(page)).toContainText('could not be loaded');
  expect((await run(page, 'shape=64')).status).toBe('over-budget');
  await context.unrouteAll();
  await page.getByRole('button', { name: 'Run again' }).click();
  await expect(verdict(page)).toContainText('104 of 1,000 wrong');
});

test('the page and its worker share one download of the module', async ({ page, context }) => {
  const modules = [];
  context.on('request', (request) => request.url().endsWith('.wasm') && modules.push(request.url()));
  await open(page);
  expect(modules).toHaveLength(1);
});
