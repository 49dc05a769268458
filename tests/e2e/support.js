import { mkdirSync, readdirSync, renameSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import AxeBuilder from '@axe-core/playwright';
import { test as base, expect } from '@playwright/test';

export { expect };

/** Fails any test during which the page or its worker panics, even if what it asserts still holds. */
export const test = base.extend({
  page: async ({ page }, use) => {
    const errors = [];
    page.on('pageerror', (error) => errors.push(error.message));
    page.on('console', (message) => message.text().includes('panicked') && errors.push(message.text()));
    await use(page);
    expect(errors.filter((error) => !error.includes(STAGED_CRASH))).toEqual([]);
  },
});

/** Marks a test of one of the page's main paths. These run in Firefox too. */
export const MAIN_PATH = { tag: '@main-path' };

/** The message of an error that a test throws on purpose. */
export const STAGED_CRASH = 'staged crash';

/** DataCopy drops 13 of each core's 125 halves. */
export const TRUNCATED = 'v=1&kernel=add&dtype=half&shape=1000&scheme=even';

/** Loses elements both to rounded copies and to integer division. */
export const TWO_CAUSES = 'v=1&kernel=add&dtype=half&shape=8000&scheme=even&tileNum=8&bufferNum=2';

/** Takes many seconds, so that there is time to interrupt it. */
export const LONG = 'v=1&kernel=add&shape=100000000&scheme=even&tileLength=16&values=off';

export const verdict = (page) => page.locator('#verdict');
export const field = (page, key) => page.locator(`[id="field-${key}"]`);
export const hash = (page) => new URL(page.url()).hash.slice(1);

/** Waits for the run to finish, with `status` if one is given. */
export async function settled(page, status = /^(?!running)/) {
  await expect(verdict(page)).toHaveAttribute('data-status', status);
}

/** Loads the page afresh on `scenario`, and waits for its run. */
export async function open(page, scenario = '') {
  await page.goto('about:blank');
  await page.goto(scenario ? `./#${scenario}` : './');
  await settled(page);
}

/** Replaces a field's text key by key, and finishes the edit. */
export async function edit(page, key, text) {
  await field(page, key).selectText();
  await page.keyboard.type(text);
  await page.keyboard.press('Enter');
}

export const run = (page, scenario) => page.evaluate((text) => window.playground.run(text), scenario);

/** Fails if axe finds a fault in the page as it stands. */
export async function expectAccessible(page) {
  const { violations } = await new AxeBuilder({ page }).withTags(['wcag2a', 'wcag2aa', 'wcag21aa']).analyze();
  expect(violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}`))).toEqual([]);
}

/** A path in the test's own folder. */
export const inFolder = (name) => test.info().outputPath(name);

const isChromium = (page) => page.context().browser().browserType().name() === 'chromium';

/** Clicks `button`, saves what that downloads in the test's own folder, and gives its path. */
export async function saveDownload(page, button) {
  if (isChromium(page)) {
    const [file] = await Promise.all([page.waitForEvent('download'), button.click()]);
    await file.saveAs(inFolder(file.suggestedFilename()));
    return inFolder(file.suggestedFilename());
  }
  // Firefox does not tell its driver of a blob's download, so its folder is watched.
  const folder = test.info().project.use.launchOptions.downloadsPath;
  rmSync(folder, { recursive: true, force: true });
  for (const path of [folder, inFolder('')]) mkdirSync(path, { recursive: true });
  await button.click();
  const finished = () => readdirSync(folder).find((name) => !name.endsWith('.part') && statSync(join(folder, name)).size > 0);
  await expect.poll(finished).toBeTruthy();
  const name = finished();
  renameSync(join(folder, name), inFolder(name));
  return inFolder(name);
}

/** Drags files or folders in from the disk, as the browser's own window would. */
export async function drop(page, ...names) {
  if (!isChromium(page)) return dispatchDrop(page, names.map(inFolder));
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files: names.map(inFolder), dragOperationsMask: 1 };
  const send = (type) => session.send('Input.dispatchDragEvent', { type, x: 300, y: 300, data });
  await send('dragEnter');
  await expect(page.locator('#drop-overlay')).toBeVisible();
  await send('dragOver');
  await send('drop');
  await expect(page.locator('#drop-overlay')).toBeHidden();
}

/** Only Chromium lets a test drag from the disk. Elsewhere a file input lends its files to a made-up drop. */
async function dispatchDrop(page, paths) {
  const input = await page.evaluateHandle(() =>
    document.body.appendChild(Object.assign(document.createElement('input'), { type: 'file', multiple: true, hidden: true })));
  await input.setInputFiles(paths);
  await input.evaluate((input) => {
    const dataTransfer = new DataTransfer();
    for (const file of input.files) dataTransfer.items.add(file);
    input.remove();
    for (const type of ['dragenter', 'dragover', 'drop']) {
      document.elementFromPoint(300, 300).dispatchEvent(new DragEvent(type, { dataTransfer, bubbles: true, cancelable: true }));
    }
  });
}

export async function paste(page, text) {
  await page.evaluate((text) => navigator.clipboard.writeText(text), text);
  await page.keyboard.press('ControlOrMeta+V');
}
