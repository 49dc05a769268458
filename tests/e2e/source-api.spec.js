import { CUBE_CALLS } from '../../web/source/api/cube.ts';
import { HOST_CALLS } from '../../web/source/api/host.ts';
import { KERNEL_CALLS } from '../../web/source/api/kernel.ts';
import { MATMUL_CALLS } from '../../web/source/api/matmul.ts';
import { CONSTANTS, QUALIFIERS, TYPES } from '../../web/source/api/names.ts';
import { signatures, tensorCalls } from '../../web/source/api/signatures.js';
import { VECTOR_CALLS } from '../../web/source/api/vector.ts';
import { KERNEL, code, link, openSource, typeAtStart } from './source-support.js';
import { expect, expectAccessible, test } from './support.js';

const CALLS = [...KERNEL_CALLS, ...VECTOR_CALLS, ...CUBE_CALLS, ...MATMUL_CALLS, ...HOST_CALLS];
const ALL = [...CALLS, ...TYPES, ...QUALIFIERS, ...CONSTANTS];
const card = (page) => page.locator('.api-card');

async function putCaretAfter(page, text) {
  await code(page).press('ControlOrMeta+f');
  await page.keyboard.type(text);
  await page.keyboard.press('Enter');
  await page.keyboard.press('Escape');
  await page.keyboard.press('ArrowRight');
}

test('every call that is explained is declared by the headers, which also name the vector calls', () => {
  const declared = signatures();
  const keys = ALL.map(({ key }) => key);
  // The compiler itself knows printf.
  expect(CALLS.map(({ key }) => key).filter((key) => !declared[key])).toEqual(['printf']);
  expect(keys.filter((key, position) => keys.indexOf(key) !== position)).toEqual([]);
  expect(tensorCalls().length).toBeGreaterThan(100);
  expect(tensorCalls()).toEqual(expect.arrayContaining(['Add', 'Select', 'ReduceSum', 'Tanh', 'SoftMax']));
  expect(declared.Adds[0]).toBe('void Adds<T>(LocalTensor<T> dst, LocalTensor<T> src, T scalar, int32_t count)');
  expect(declared.DataCopyParams).toEqual(['DataCopyParams { uint16_t blockCount, blockLen; uint16_t srcStride; uint16_t dstStride; }']);
});

test('every fact is in both languages, and names the same code in each', () => {
  const quoted = (words) => [...new Set(words.match(/`[^`]*`/g))].sort();
  for (const { key, about, rules } of ALL) {
    for (const { en, zh } of [about, ...rules]) {
      expect(zh, key).toMatch(/[一-鿿]/);
      expect(quoted(zh), key).toEqual(quoted(en));
    }
  }
});

test('the pointer on a call shows its signatures and its rules, in either language', async ({ page }) => {
  await openSource(page);
  await page.locator('.code-call', { hasText: 'DataCopy' }).first().hover();
  await expect(card(page)).toContainText('DataCopy<T>(LocalTensor<T> dst, GlobalTensor<T> src, uint32_t count)');
  await expect(card(page)).toContainText('multiple of 32 bytes');
  await expect(card(page)).toBeInViewport({ ratio: 0.999 });
  await expectAccessible(page);
  await card(page).getByRole('button', { name: /^\d+ more$/ }).click();
  await expect(card(page).locator('.signatures li')).toHaveCount(signatures().DataCopy.length);

  await page.getByRole('button', { name: '中文' }).click();
  await page.locator('.code-call', { hasText: 'InitBuffer' }).first().hover();
  await expect(card(page)).toContainText('TPipe::InitBuffer(TQue& queue');
  await expect(card(page)).toContainText('以字节而非元素为单位');
});

test('F1 explains the name at the caret or the call around it, and Escape closes that', async ({ page }) => {
  await openSource(page);
  await putCaretAfter(page, 'in.DeQ');
  await page.keyboard.press('F1');
  await expect(card(page)).toContainText('consuming pipe waits');
  await expect(page.locator('.cm-announced')).toContainText('consuming pipe waits');
  await page.keyboard.press('Escape');
  await expect(card(page)).toHaveCount(0);
  await putCaretAfter(page, 'Add(b, a');
  await page.keyboard.press('F1');
  await expect(card(page)).toContainText('half, float, int16, int32');
  await page.keyboard.press('ArrowDown');
  await expect(card(page)).toHaveCount(0);
});

test("a comment, a variable and a function of the user's own are not taken for the API", async ({ page }) => {
  await openSource(page, link(`// DataCopy(\nconstexpr int Max = 1;\nconstexpr int Sum(int a) { return a; }\nconstexpr int two = Sum(2);\n${KERNEL}`));
  for (const text of ['// DataC', 'int Ma', '= Su']) {
    await putCaretAfter(page, text);
    await page.keyboard.press('F1');
    await expect(page.locator('.cm-announced'), text).toContainText('no name of the API');
    await expect(card(page)).toHaveCount(0);
  }
});

test('a completion shows the same card', async ({ page }) => {
  await openSource(page);
  await typeAtStart(page, '\n');
  await page.keyboard.press('ArrowUp');
  await page.keyboard.type('Duplic');
  await expect(page.getByRole('option', { name: 'Duplicate(dst, scalar, count)' })).toBeVisible();
  await expect(card(page)).toContainText('T scalar');
});
