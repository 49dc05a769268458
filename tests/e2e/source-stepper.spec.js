import { KERNEL, KEYS, box, button, code, link, openSource, pack, typeAtStart } from './source-support.js';
import { expect, open, settled, test } from './support.js';

const lit = (page) => page.locator('.code-pointed');
const call = (page) => page.locator('.step-call');
const variable = (page, name) => page.locator('#variables tr', { has: page.locator(`th:text-is("${name}")`) }).locator('td').first();

async function arrived(page) {
  await expect(page.locator('.statement')).toHaveAttribute('aria-busy', 'false');
  await expect(page.locator('#stepper')).toHaveAttribute('aria-busy', 'false');
}

async function openSteps(page, scenario) {
  await openSource(page, scenario);
  await page.locator('#drawer-lines').click();
  await expect(page.locator('#step-slider')).toBeFocused();
  await arrived(page);
}

async function runTo(page, text) {
  await page.locator('.cm-line', { hasText: text }).first().click();
  await button(page, 'Run to caret').click();
  await expect(lit(page)).toContainText(text);
  await arrived(page);
}

test('statements and calls share one core and one position, with the line, the variables and the buffers in step', async ({ page }) => {
  await openSteps(page);
  const buffer = page.locator('.buffer .state').first();
  await expect(page.getByLabel('Core', { exact: true })).toHaveCount(1);
  await page.locator('#step-core').fill('1');
  await expect(variable(page, 'start')).toHaveText('64');
  await runTo(page, 'in.EnQue(a)');
  await expect(buffer).toHaveText('filling');
  await expect(call(page)).toContainText('DataCopy(in#0, x[64], 64)');

  await page.keyboard.press('ArrowRight');
  await expect(call(page)).toContainText('in.EnQue');
  await expect(buffer).toHaveText('queued');
  await expect(lit(page)).toContainText('in.EnQue(a)');
  await page.keyboard.press('ArrowDown');
  await expect(lit(page)).toContainText('in.DeQue');
  await expect(buffer).toHaveText('queued');
  await button(page, 'Next line').click();
  await expect(buffer).toHaveText('in use');
  await button(page, 'Previous call').click();
  await expect(lit(page)).toContainText('in.DeQue');
  await expect(page.locator('#line-place')).toContainText('before line 17');

  for (let step = 0; step < 20; step++) await page.keyboard.press('ArrowUp');
  await expect(lit(page)).toContainText('uint32_t start');
  await expect(page.locator('#stepper')).toContainText('no call yet');
  await expect(button(page, 'Previous call')).toBeDisabled();
  await button(page, 'Next call').click();
  await expect(lit(page)).toContainText('pipe.InitBuffer(in');
  await page.locator('#tab-map').click();
  await expect(page.locator('.code-pointed, #variables')).toHaveCount(0);
});

test('a jump to a far call finds its statement, however unevenly the calls lie', async ({ page }) => {
  const loops = `int sum = 0;
    for (int i = 0; i < 3000; i++) { sum += i; }
    for (int turn = 0; turn < 900; turn++) {
        Add(b, a, a, 64);
    }`;
  await openSteps(page, link(KERNEL.replace('Add(b, a, a, 64);', loops)));
  // Seven calls come before the loop.
  for (const turn of [700, 0, 899, 333]) {
    await page.locator('#step-slider').fill(String(7 + turn));
    await expect(variable(page, 'turn')).toHaveText(String(turn));
    await expect(lit(page)).toContainText('Add(b, a, a, 64)');
  }
});

test('in a mix kernel each call shows the variables of the core that makes it', async ({ page }) => {
  await open(page, 'v=1&kernel=splitm');
  await page.locator('#edit-as-source').click();
  await expect(box(page, 'entry')).toBeVisible();
  await page.locator('#drawer-lines').click();
  await arrived(page);
  const units = new Set();
  for (let step = 0; step < 80; step++) {
    await page.keyboard.press('ArrowRight');
    await arrived(page);
    const unit = await page.locator('#calls [aria-current="true"] .unit').textContent();
    if (/Fixpipe/.test(await call(page).textContent())) {
      await expect(page.locator('#variables')).toContainText('received');
      await expect(page.locator('.vector [data-flow="write"]').first()).toBeInViewport({ ratio: 0.999 });
      await expect(call(page)).toBeInViewport();
    }
    if (unit === 'AIC') continue;
    units.add(unit);
    await expect(page.locator('#line-place .tag')).toHaveText(unit);
    if (/GetTensorC/.test(await call(page).textContent())) await expect(lit(page)).toContainText('GetTensorC');
  }
  expect([...units].sort()).toEqual(['V0', 'V1']);
});

test('every launch of a main is stepped through', async ({ page }) => {
  const main = `#include "acl/acl.h"
${KERNEL}int main()
{
    uint8_t *x, *y;
    aclrtMalloc((void**)&x, 256, ACL_MEM_MALLOC_HUGE_FIRST);
    aclrtMalloc((void**)&y, 256, ACL_MEM_MALLOC_HUGE_FIRST);
    aclrtMemset(x, 256, 0, 256);
    twice<<<1, nullptr, nullptr>>>(x, y);
    twice<<<1, nullptr, nullptr>>>(y, x);
    return aclrtSynchronizeDevice();
}`;
  await openSteps(page, `v=1&kernel=source&entry=main&source=${pack({ 'main.asc': main })}`);
  await runTo(page, 'DataCopy(yGm');
  const [first, total] = (await page.locator('#step-slider').evaluate((it) => [it.value, it.max])).map(Number);
  await button(page, 'Run to caret').click();
  await expect(page.locator('#step-slider')).toHaveValue(String(first + (total + 1) / 2));
  await button(page, 'Run to caret').click();
  await expect(page.locator('#line-remark')).toContainText('is not among the next');
});

test('a kernel that stops is stepped up to the statement that stops it', async ({ page }) => {
  await openSteps(page, link(KERNEL.replace('GetBlockIdx() * 64;', 'GetBlockIdx();\n    start = 64 / start;')));
  await expect(lit(page)).toContainText('uint32_t start');
  await page.keyboard.press('ArrowDown');
  await expect(lit(page)).toContainText('64 / start');
  await expect(variable(page, 'start')).toHaveText('0');
});

test('no line of an earlier text is lit, and stepping goes on once the source runs', async ({ page }) => {
  await openSteps(page);
  await runTo(page, 'in.EnQue(a)');
  await typeAtStart(page, 'broken\n\n\n');
  await expect(lit(page)).toHaveCount(0);
  await settled(page, 'invalid');
  for (const name of ['Next call', 'Next line', 'Previous call']) {
    await button(page, name).click();
    await expect(page.locator('#line-place')).toContainText('earlier run');
    await expect(lit(page)).toHaveCount(0);
  }
  await typeAtStart(page, '// ');
  await settled(page, 'pass');
  await expect(lit(page)).toContainText('DataCopy(a, xGm');
  await button(page, 'Next line').click();
  await expect(page.locator('#line-place')).toContainText('before line 19');

  // Before a statement, it keeps its place too.
  await typeAtStart(page, '\n');
  await expect(page.locator('#line-place')).toContainText('before line 20');
  await expect(lit(page)).toContainText('in.EnQue(a)');
});

test('an element that was never written lights the nearest write, but only in the text that ran', async ({ page }) => {
  await openSource(page, link(KERNEL.replace('yGm, b, 64', 'yGm, b, 56')));
  await page.locator('#blame button').first().click();
  await expect(page.locator('#selection')).toContainText('never written');
  await expect(lit(page)).toContainText('DataCopy(yGm');
  await typeAtStart(page, 'broken\n');
  await settled(page, 'invalid');
  await expect(lit(page)).toHaveCount(0);
  await code(page).press('ControlOrMeta+z');
  await settled(page, 'fail');
  await expect(lit(page)).toContainText('DataCopy(yGm');

  // Here no write lies before the element.
  await openSource(page, link(KERNEL.replace('yGm, b, 64', 'yGm[8], b, 56')));
  await page.locator('#blame button', { hasText: 'not reached' }).click();
  await expect(page.locator('#selection')).toContainText('y[0]');
  await expect(lit(page)).toContainText('DataCopy(yGm');
});

for (const [kind, scenario] of [['a source', `${KEYS.replace('numBlocks=2', 'numBlocks=4').replaceAll(':128', ':256')}&source=${pack({ 'twice.asc': KERNEL })}`], ['a built-in kernel', 'v=1&kernel=add&numBlocks=4']]) {
  test(`the Core box of ${kind} names the core on show`, async ({ page }) => {
    await open(page, scenario);
    await page.locator('#tab-steps').click();
    const core = page.locator('#step-core');
    for (const [typed, shown] of [['9', '3'], ['9', '3'], ['-2', '0'], ['2.5', '2']]) {
      await core.fill(typed);
      await expect(core).toHaveValue(shown);
    }
    await core.fill('');
    await core.blur();
    await expect(core).toHaveValue('2');
    await expect(button(page, 'Next line')).toHaveCount(kind === 'a source' ? 1 : 0);
  });
}

test.describe('on a phone', () => {
  test.use({ viewport: { width: 390, height: 844 } });

  test('the moves by line stay in view with the lit line', async ({ page }) => {
    await openSource(page);
    await page.locator('#drawer-lines').click();
    await expect(lit(page)).toContainText('pipe.InitBuffer(in');
    await button(page, 'Next line').click();
    await expect(lit(page)).toContainText('pipe.InitBuffer(out');
    await expect(lit(page)).toBeInViewport();
    await expect(page.locator('#step-count')).toHaveText('After call 1');
  });
});
