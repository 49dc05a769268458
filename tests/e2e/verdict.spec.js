import { writeFileSync } from 'node:fs';

import { drop, expect, expectAccessible, inFolder, open, settled, test, verdict } from './support.js';

const badge = (page) => page.locator('.badge');
const basis = (page) => page.locator('#basis');
const floats = (value) => Buffer.from(Float32Array.from({ length: 64 }, (_, index) => value(index)).buffer);

async function dropFloats(page, files) {
  for (const [name, value] of Object.entries(files)) writeFileSync(inFolder(name), floats(value));
  await drop(page, ...Object.keys(files));
}

test('a line under the verdict names the inputs and the reference', async ({ page }) => {
  await open(page, 'shape=64&seed=7');
  await expect(basis(page)).toHaveText('Inputs: random (seed 7). Reference: built in.');
  await dropFloats(page, { 'input_x.bin': (index) => index });
  await expect(basis(page)).toHaveText('Inputs: “input_x.bin”; y random (seed 7). Reference: built in.');
  await expect(badge(page)).toHaveAttribute('data-tone', 'pass');
  await expectAccessible(page);
});

test('a pass on no elements, or on NaN, is not green', async ({ page }) => {
  const expectNotVerified = async (reason) => {
    await expect(page.locator('#values-verdict')).toHaveText(`The values are not verified ${reason}`);
    await expect(badge(page)).toHaveText('Not verified');
    await expect(badge(page)).toHaveAttribute('data-tone', 'neutral');
    await expect(verdict(page)).not.toContainText('test pass!');
    await settled(page, 'pass');
  };
  await open(page, 'shape=1x0');
  await expectNotVerified('the output has no elements');
  await open(page, 'shape=64');
  await dropFloats(page, { 'input_x.bin': () => NaN });
  await expectNotVerified('much of z is NaN or infinite');
});

test("a device's output alone asks for its inputs, and passes with them", async ({ page }) => {
  await open(page, 'shape=64');
  await dropFloats(page, { 'output.bin': (index) => 3 * index });
  await expect(badge(page)).toHaveText('Needs the inputs');
  await expect(verdict(page)).toContainText('The inputs are random; give them too.');
  await dropFloats(page, { 'input_x.bin': (index) => index, 'input_y.bin': (index) => 2 * index });
  await expect(badge(page)).toHaveText('Pass');
  await expect(basis(page)).toContainText("Output: the device's, “output.bin”.");
});
