import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { KERNEL, box, button, code, link, openSource, typeAtStart } from './source-support.js';
import { MAIN_PATH, drop, expect, expectAccessible, hash, inFolder, open, paste, run, settled, test, verdict } from './support.js';

const MAIN = `#include "acl/acl.h"
#include "data_utils.h"
#include "twice.h"
int main()
{
    size_t size = 512;
    uint8_t *host, *x, *y;
    aclrtStream stream;
    aclInit(nullptr);
    aclrtSetDevice(0);
    aclrtCreateStream(&stream);
    aclrtMallocHost((void**)&host, size);
    aclrtMalloc((void**)&x, size, ACL_MEM_MALLOC_HUGE_FIRST);
    aclrtMalloc((void**)&y, size, ACL_MEM_MALLOC_HUGE_FIRST);
    ReadFile("./input/x.bin", size, host, size);
    aclrtMemcpy(x, size, host, size, ACL_MEMCPY_HOST_TO_DEVICE);
    twice<<<2, nullptr, stream>>>(x, y);
    aclrtSynchronizeStream(stream);
    aclrtMemcpy(host, size, y, size, ACL_MEMCPY_DEVICE_TO_HOST);
    WriteFile("./output/output.bin", host, size);
    printf("all done\\n");
    return 0;
}
`;

async function draftCount(page) {
  await button(page, 'Drafts').click();
  const count = await page.locator('.draft').count();
  await page.keyboard.press('Escape');
  return count;
}

test('a script runs source, and the built-in form goes on in the worker that it loads', MAIN_PATH, async ({ page }) => {
  await open(page);
  expect(await run(page, link())).toMatchObject({ status: 'pass', values: { verdict: 'pass', total: 128 } });
  await page.getByRole('tab', { name: 'Values' }).click();
  await expect(page.locator('#elements tbody tr')).toHaveCount(16);
  await expect.poll(() => page.workers().length).toBe(1);
});

test('an error is underlined after Chinese text, and the last result stays until it is mended', MAIN_PATH, async ({ page }) => {
  await openSource(page);
  await typeAtStart(page, '/* 长度𠮷😀 */ constexpr int n = missing;\n');
  await settled(page, 'invalid');
  await expect(page.locator('.cm-lintRange-error')).toHaveText('missing');
  await expect(page.locator('#panel-map')).toHaveClass(/stale/);
  await expect(page.locator('#panel-map canvas')).toBeVisible();
  await expect(box(page, 'tensor.x')).toHaveValue('128');

  await button(page, 'twice.asc:1').click();
  await page.keyboard.insertText('1; // ');
  await settled(page, 'pass');
  await expect(page.locator('.cm-lintRange-error')).toHaveCount(0);
});

test('an input method composes Chinese, and API names are completed', async ({ page }) => {
  await openSource(page);
  await typeAtStart(page, '// \n');
  await page.keyboard.press('ArrowLeft');
  const session = await page.context().newCDPSession(page);
  await session.send('Input.imeSetComposition', { text: 'chang', selectionStart: 5, selectionEnd: 5 });
  await session.send('Input.insertText', { text: '长度' });
  await expect(page.locator('.cm-line').first()).toHaveText('// 长度');
  await page.keyboard.type('\nDataCopyP');
  await expect(page.getByRole('option').filter({ hasText: 'DataCopyPad(' })).toBeVisible();
});

test('the form, printf, the map and the timeline follow the source', MAIN_PATH, async ({ page }) => {
  await openSource(page);
  await expect(page.locator('.printed')).toHaveText([/<b>from 0$/, /<b>from 64$/]);
  await box(page, 'tensor.x').fill('2x64');
  await expect(box(page, 'tensor.y')).toHaveValue('2x64');
  await box(page, 'expect.y').fill('3*x');
  await expect(verdict(page)).toContainText('128 of 128 wrong');
  await button(page, 'Show on map').first().click();
  await expect(page.locator('.code-pointed')).toContainText('DataCopy(yGm');

  await page.getByRole('tab', { name: 'Performance' }).click();
  await expect(async () => {
    await page.locator('.perf-chart canvas').press('ArrowDown');
    await expect(page.locator('.code-pointed')).toContainText(/DataCopy|Add/, { timeout: 200 });
  }).toPass();
  await button(page, 'Sweep').click();
  await page.getByLabel('Field to sweep').selectOption('numBlocks');
  await button(page, 'Run the sweep').click();
  await expect(page.locator('#sweep-run')).toContainText('numBlocks=');
});

test('drafts outlive a reload, a link and a second tab', async ({ page, context }) => {
  await openSource(page);
  await typeAtStart(page, '// first\n');
  await page.reload();
  await expect(code(page)).toContainText('// first');
  await expect(page.locator('#draft-state')).toHaveText('Saved');

  const other = await context.newPage();
  await openSource(other, hash(page));
  await typeAtStart(other, '// other tab\n');
  await expect.poll(() => hash(other)).not.toBe(hash(page));
  await typeAtStart(page, '// this tab\n');
  await page.evaluate((scenario) => (location.hash = scenario), link());
  await expect(code(page)).not.toContainText('// first');
  expect(await draftCount(page)).toBe(2);

  for (const [position, text] of ['// this tab', '// other tab'].entries()) {
    await button(page, 'Drafts').click();
    await page.locator('.draft').nth(position).click();
    await expect(code(page)).toContainText(text);
  }
});

test('a kernel pasted over another project begins a draft, and one of this project is an edit', async ({ page }) => {
  const pasteOver = async (text) => {
    await code(page).press('ControlOrMeta+A');
    await paste(page, text);
  };
  await open(page);
  await page.locator('#edit-as-source').click();
  await typeAtStart(page, '// mine\n');
  await pasteOver(KERNEL);
  await expect(page.locator('.file-strip button')).toHaveText(['kernel.asc']);
  await box(page, 'numBlocks').fill('2');
  await pasteOver(`// again\n${KERNEL}`);
  await expect(code(page)).toContainText('// again');
  await expect(box(page, 'numBlocks')).toHaveValue('2');
  expect(await draftCount(page)).toBe(2);
  await button(page, 'Drafts').click();
  await page.locator('.draft', { hasText: 'add_custom' }).click();
  await expect(code(page)).toContainText('// mine');
});

test('a kernel pasted on SplitM keeps the chip on show', async ({ page }) => {
  await open(page, 'v=1&kernel=splitm');
  await paste(page, KERNEL);
  await expect(code(page)).toContainText('twice');
  await expect(page.locator('.chip.chosen')).toContainText('Ascend950');
});

test('an empty draft says how to begin, but a damaged link says what is wrong', async ({ page }) => {
  await openSource(page, link().slice(0, -40));
  await expect(page.locator('#findings')).toBeVisible();
  await button(page, 'New').click();
  await expect(page.locator('#source-welcome')).toBeVisible();
  await expect(verdict(page)).toBeHidden();
  await page.keyboard.insertText(KERNEL.replace('b, a, a', 'b, a, c'));
  await expect(page.locator('.fact .quoted').first()).toHaveText('c');
  await expect(verdict(page)).toBeVisible();
});

test('a variant of the open source has its new lines marked, until it is edited', async ({ page }) => {
  await openSource(page, link(KERNEL.replace('    in.EnQue(a);\n', '').replace('yGm, b, 64', 'yGm, b, 60')));
  await code(page).press('ControlOrMeta+s');
  await expect(page.locator('#draft-state')).toHaveText('Saved');
  await expect(page.locator('.code-differs')).toHaveCount(0);
  await page.evaluate((scenario) => (location.hash = scenario), link());
  await expect(page.locator('.code-differs')).toHaveText(['in.EnQue(a);', 'DataCopy(yGm, b, 64);']);
  await typeAtStart(page, '\n');
  await expect(page.locator('.code-differs, .differs')).toHaveCount(0);
});

test('storage that is full is said, and the link still carries the source', async ({ page }) => {
  await openSource(page);
  await page.evaluate(() => {
    for (let [size, key] = [1 << 22, 0]; size > 8; key++) {
      try {
        localStorage.setItem(key, 'x'.repeat(size));
      } catch {
        size >>= 1;
      }
    }
  });
  await typeAtStart(page, '// kept in the link\n');
  await button(page, 'Copy link').click();
  await expect(page.locator('#source-warning')).toContainText('storage is full');
  await expect(button(page, 'Copied')).toBeVisible();
  const other = await page.context().newPage();
  await other.goto(await page.evaluate(() => navigator.clipboard.readText()));
  await expect(code(other)).toContainText('// kept in the link');
});

test('a dropped project opens in tabs, and its main gets an input and writes a file', async ({ page }) => {
  const files = { 'main.asc': MAIN, 'src/twice.h': KERNEL, 'build/CMakeFiles/probe.cpp': 'int main() {}', 'run.sh': '' };
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(inFolder(`工程/${name}`)), { recursive: true });
    writeFileSync(inFolder(`工程/${name}`), `\uFEFF${text.replaceAll('\n', '\r\n')}`);
  }
  await open(page);
  await drop(page, '工程');
  await expect(page.locator('.file-strip button')).toHaveText(['twice.h', 'main.asc']);
  await box(page, 'entry').selectOption('main');
  await button(page, 'Generate').click();
  await settled(page, 'pass');
  await box(page, 'tensor.x').fill('2x64');
  await box(page, 'expect.y').fill('2*transpose(transpose(x, 1, 0), 1, 0)');
  await expect(verdict(page)).toContainText('The values match');

  mkdirSync(inFolder('input'));
  writeFileSync(inFolder('input/x.bin'), new Float32Array(128).fill(1.5));
  await drop(page, 'input');
  await expect(button(page, 'Generate').or(page.getByText('random values'))).toHaveCount(0);
  const [download] = await Promise.all([page.waitForEvent('download'), button(page, 'Download').click()]);
  expect(readFileSync(await download.path())).toEqual(Buffer.from(new Float32Array(128).fill(3).buffer));
  await page.locator('#drawer-output').click();
  await expect(page.locator('#drawer-body')).toContainText('all done');

  await button(page, 'twice.h').click();
  await button(page, 'Remove src/twice.h').click();
  await settled(page, 'invalid');
  await button(page, 'Undo').click();
  await settled(page, 'pass');
});

test('an editor that cannot be loaded is said, and tried again', async ({ page, context }) => {
  await open(page);
  await context.route('**/{source,full}*', (route) => route.abort());
  await button(page, 'Source').click();
  await expect(page.locator('#file-notice')).toContainText('could not be loaded');
  await context.unrouteAll();
  await button(page, 'Source').click();
  await expect(code(page)).toBeVisible();
  await settled(page, 'pass');
});

for (const [locale, colorScheme] of [['en-US', 'light'], ['zh-CN', 'dark']]) {
  test.describe(`${locale}, ${colorScheme}`, () => {
    test.use({ locale, colorScheme });

    test('the editor, the verdict and the map fit a laptop and a phone, and are accessible', async ({ page }) => {
      await openSource(page, link(KERNEL.replace('yGm, b, 64', 'yGm, b, 60')));
      for (const part of ['.cm-editor', '#verdict', '#panel-map canvas', '#selection']) {
        await expect(page.locator(part), part).toBeInViewport({ ratio: 0.999 });
      }
      await page.locator('#drawer-lines').click();
      await expect(page.locator('#variables')).toContainText('x');
      for (const part of ['#line-place', '#line-caret', '.buffer, .vacant']) {
        await expect(page.locator(part).first(), part).toBeInViewport({ ratio: 0.999 });
      }
      await expectAccessible(page);
      await page.setViewportSize({ width: 390, height: 844 });
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
      expect((await page.locator('.cm-editor').boundingBox()).height).toBeGreaterThan(300);
    });
  });
}
