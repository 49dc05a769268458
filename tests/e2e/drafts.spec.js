// Only the user's own edit changes a draft.

import { KERNEL, box, button, code, openSource, pack, typeAtStart } from './source-support.js';
import { MAIN_PATH, drop, expect, hash, open, paste, settled, test, verdict } from './support.js';
import { PROGRAM, follow, kernelLink, storedDrafts, write } from './work-support.js';

const state = (page) => page.locator('#draft-state');

async function beginDraft(page) {
  await openSource(page, kernelLink());
  await typeAtStart(page, '// mine\n');
  await expect(state(page)).toHaveText('Saved');
}

test('a link with the same source and another form leaves the draft as it is, also through a reload and Back', MAIN_PATH, async ({ page }) => {
  await beginDraft(page);
  const before = await storedDrafts(page);
  await follow(page, hash(page).replace('expect.y=2*x', 'expect.y=3*x'));
  await expect(box(page, 'expect.y')).toHaveValue('3*x');
  await page.reload();
  await expect(box(page, 'expect.y')).toHaveValue('3*x');
  await box(page, 'expect.y').fill('4*x');
  await page.goBack();
  await page.goBack();
  await expect(box(page, 'expect.y')).toHaveValue('2*x');
  await expect(state(page)).toHaveText('Saved');
  expect(await storedDrafts(page)).toEqual(before);
});

test('an edit after Back goes on in a new draft', MAIN_PATH, async ({ page }) => {
  await beginDraft(page);
  await box(page, 'expect.y').fill('x+x');
  await page.goBack();
  await expect(box(page, 'expect.y')).toHaveValue('2*x');
  await box(page, 'expect.y').fill('x*2');
  await expect.poll(async () => (await storedDrafts(page)).map(({ settings }) => /expect\.y=([^&]*)/.exec(settings)[1])).toEqual(['x*2', 'x+x']);
});

test('a dropped file replaces the tab that it is a version of', async ({ page }) => {
  const host = '// host\nint tiles() { return 1; }\n';
  write({ 'op/op_kernel/double.cpp': PROGRAM, 'op/op_host/double.cpp': host });
  await open(page);
  await drop(page, 'op');
  await expect(state(page)).toHaveText('Saved');
  const texts = async () => (await storedDrafts(page)).map(({ files }) => files.map(({ name, text }) => `${name}: ${text.split('\n')[0]}`));

  await drop(page, ...write({ 'op/op_host/double.cpp': `// loose\n${host}` }));
  await expect.poll(texts).toEqual([[expect.stringContaining('op_kernel/double.cpp: // Reads'), 'op_host/double.cpp: // loose']]);
  write({ 'op/op_host/double.cpp': `// in its folder\n${host}` });
  await drop(page, 'op/op_host');
  await drop(page, ...write({ 'op/op_kernel/double.cpp': `// newer\n${PROGRAM}` }));
  await expect.poll(texts).toEqual([['op_kernel/double.cpp: // newer', 'op_host/double.cpp: // in its folder']]);
});

test('a loose file of the same name with another kernel begins a new draft', async ({ page }) => {
  await beginDraft(page);
  const [before] = await storedDrafts(page);
  await drop(page, ...write({ 'kernel.asc': PROGRAM.replaceAll('double_it', 'another') }));
  await expect.poll(() => storedDrafts(page)).toEqual([expect.objectContaining({ files: [{ name: 'kernel.asc', text: expect.stringContaining('another') }] }), before]);
});

test('a draft that another tab deletes or changes is said not to be saved, and can be saved again', MAIN_PATH, async ({ page, context }) => {
  await beginDraft(page);
  const other = await context.newPage();
  await openSource(other, hash(page));
  await button(other, 'Drafts').click();
  await button(other, 'Delete double_it').click();
  await expect(state(page)).toHaveText('Not saved');
  await button(page, 'Save it again').click();
  await expect(state(page)).toHaveText('Saved');
  expect(await storedDrafts(page)).toHaveLength(1);

  await other.reload();
  await expect(state(other)).toHaveText('Saved');
  await typeAtStart(other, '// theirs\n');
  await button(page, 'Save this one as a copy').click();
  expect((await storedDrafts(page)).map(({ files }) => files[0].text.split('\n')[0])).toEqual(['// mine', '// theirs']);
});

test('a draft can be named, and its name stays text', async ({ page }) => {
  const name = '<i>第 3 题</i>';
  await openSource(page, kernelLink());
  await page.getByLabel('Name of this draft').fill(name);
  await page.keyboard.press('Enter');
  await typeAtStart(page, '// mine\n');
  await page.reload();
  await expect(code(page)).toContainText('// mine');
  await expect(page.getByLabel('Name of this draft')).toHaveValue(name);
  await button(page, 'Drafts').click();
  await expect(page.locator('.draft .mono')).toHaveText([name]);
});

/** As releases wrote them. Entries are added, and never changed. */
const STORED = [
  { version: 1, id: '1-1', revision: '2-2', savedAt: 1798194000000, files: [{ name: 'kernel.asc', text: PROGRAM }], settings: 'v=1&kernel=source&numBlocks=1&entry=double_it&expect.y=2*x&tensor.x=float:64&tensor.y=float:64' },
  { version: 2, id: '1-1', revision: '2-2', savedAt: 1798194000000, name: 'Mine', files: [{ name: 'kernel.asc', text: PROGRAM }], settings: 'v=1&kernel=source&numBlocks=1&entry=double_it&expect.y=2*x&tensor.x=float:64&tensor.y=float:64', origins: [['numBlocks', { Read: 'plog.log' }]], attachments: [{ path: 'a.bin', content: '3-3', purpose: 'Unused' }, { path: 'b.bin', content: '4-4', purpose: { Chosen: ['Golden', 'y'] } }] },
];

for (const draft of STORED) {
  test(`a draft of version ${draft.version} opens whole, and is rewritten only by an edit`, async ({ page }) => {
    await open(page);
    await page.evaluate((it) => localStorage.setItem(`ascend-playground.draft.${it.id}`, JSON.stringify(it)), draft);
    await button(page, 'Source').click();
    await expect(verdict(page)).toContainText('The values match all 64');
    await expect(state(page)).toHaveText('Saved');
    await expect(page.locator('#attached .file')).toHaveCount(draft.attachments?.length ?? 0);
    expect(await storedDrafts(page)).toEqual([draft]);
    await box(page, 'expect.y').fill('3*x');
    await settled(page, 'fail');
    const { files, name, origins = [], attachments = [] } = draft;
    expect(await storedDrafts(page)).toMatchObject([{ id: draft.id, version: 2, files, origins, attachments, ...(name && { name }) }]);
  });
}

test('an embedded page touches no draft', async ({ page }) => {
  await beginDraft(page);
  const before = await storedDrafts(page);
  await page.goto(`./?embed#${hash(page)}`);
  await box(page, 'expect.y').fill('3*x');
  await settled(page, 'fail');
  await page.goto(`./?embed#${kernelLink('expect.y=4*x')}`);
  await expect(box(page, 'expect.y')).toHaveValue('4*x');
  expect(await storedDrafts(page)).toEqual(before);
});

test('Back undoes a drop in the draft too, and Forward does it again', async ({ page }) => {
  await beginDraft(page);
  const firstLines = async () => (await storedDrafts(page)).map(({ files }) => files[0].text.split('\n')[0]);
  await drop(page, ...write({ 'kernel.asc': `// older\n${PROGRAM}` }));
  await expect.poll(firstLines).toEqual(['// older']);
  await page.goBack();
  await expect.poll(firstLines).toEqual(['// mine']);
  await expect(state(page)).toHaveText('Saved');
  await page.goForward();
  await expect.poll(firstLines).toEqual(['// older']);
});

test('another kernel pasted over one with a header begins a new draft', async ({ page }) => {
  await openSource(page, kernelLink().replace(/&source=.*/, `&source=${pack({ 'kernel.asc': PROGRAM, 'util.h': '// helpers\n' })}`));
  await typeAtStart(page, '// mine\n');
  await expect(state(page)).toHaveText('Saved');
  await page.keyboard.press('ControlOrMeta+A');
  await paste(page, KERNEL);
  await expect.poll(async () => (await storedDrafts(page)).map(({ files }) => files.length)).toEqual([1, 2]);
});
