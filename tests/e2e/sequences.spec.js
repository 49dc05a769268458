// Random sequences of edits, drops, links, Back and reloads. After each step nothing is lost, and the verdict is that
// of the work on screen. SEQUENCES=40 runs more of them.

import { box, button, code, typeAtStart } from './source-support.js';
import { drop, edit, expect, hash, open, paste, run, settled, test } from './support.js';
import { ADD_FILES, DAMAGED_OUTPUT, attached, floats, follow, kernelLink, storedDrafts, write } from './work-support.js';

const SEQUENCES = Number(process.env.SEQUENCES ?? 4);
const STEPS = 30;

/** The Lehmer generator. It picks one of a list. */
function picker(seed) {
  let state = 1 + seed * 7919;
  return (list) => list[Math.floor(((state = (state * 48271) % 2147483647) / 2147483647) * list.length)];
}

/** Everything on screen that is the user's work. */
const onScreen = (page) =>
  page.evaluate(() => {
    const all = (selector) => [...document.querySelectorAll(selector)];
    const isSource = document.querySelector('.with-source') !== null;
    const given = isSource ? ['#source-expect\\.y'] : ['#field-shape', '.field.pinned input'];
    return {
      isSource,
      fields: all(given.join()).map((input) => `${input.id}=${input.value}`),
      comments: isSource ? all('.cm-line').map((line) => line.textContent).filter((line) => line.startsWith('// step')) : [],
      files: all('#attached .file').map((file) => `${file.querySelector('.role').textContent}: ${file.querySelector('.mono').textContent}`),
    };
  });

const asideNames = async (page) => (await page.locator('#set-aside .mono').allTextContents()).flatMap((names) => names.split(', '));
const entry = (page) => page.evaluate(() => navigation.currentEntry.key);

/** How many elements are wrong, going by the form and by the files that the strip says are used. */
async function wrongByRights(page, { isSource, fields, files }) {
  const uses = (role) => files.some((file) => file.startsWith(`${role}: `) && !file.includes('set aside'));
  if (isSource) {
    // The dropped golden file is of a kernel that triples.
    if (uses('Golden')) return 64;
    return ['source-expect.y=2*x', 'source-expect.y=x+x'].includes(fields[0]) ? 0 : 64;
  }
  if (uses('Device output')) return 3;
  const keys = fields.map((pair) => pair.replace('field-', ''));
  return (await run(page, ['scheme=even', ...keys].join('&'))).values.mismatches;
}

class User {
  /** Comments that were typed, files that were dropped and not removed since, and what each step of the history showed. */
  comments = [];
  files = new Set();
  history = new Map();

  constructor(page, pick) {
    this.page = page;
    this.pick = pick;
  }

  /** What can be done with `screen` on show: the edits, and the rest, which must leave every draft as it is. */
  async choices(screen) {
    const { page, pick } = this;
    const edits = screen.isSource ? this.sourceEdits() : this.addEdits();
    if (screen.files.length > 0) edits.remove = () => this.removeAll(screen);
    const visits = {
      reload: () => page.reload(),
      addLink: () => this.link(`v=1&kernel=add&shape=${pick([64, 1000, 2048])}&scheme=even`),
      sourceLink: () => this.link(kernelLink(`expect.y=${pick(['2*x', '5*x'])}`)),
      sameSourceLink: () => this.link(hash(page).replace(/expect\.y=[^&]*/, `expect.y=${pick(['x+x', '7*x'])}`)),
    };
    if (screen.isSource) visits.addTab = () => button(page, 'Add').click();
    if (screen.isSource && (await storedDrafts(page)).length > 0) visits.draft = () => this.openDraft();
    const canGo = await page.evaluate(() => ({ back: navigation.canGoBack, forward: navigation.canGoForward }));
    if (canGo.back) visits.back = visits.backAgain = () => page.goBack();
    if (canGo.forward) visits.forward = () => page.goForward();
    return { edits, visits };
  }

  addEdits() {
    const { page, pick } = this;
    const other = async (key, values) => {
      const present = await page.locator(`#field-${key}`).inputValue();
      return pick(values.filter((value) => value !== present));
    };
    return {
      shape: async () => edit(page, 'shape', await other('shape', ['64', '1000', '2048'])),
      tiling: async () => {
        const value = await other('tileLength', ['8', '16', '24']);
        await page.locator('#verdict').focus();
        await paste(page, `bufferNum = 2\ntileLength = ${value}\n`);
        await expect(page.locator('#field-tileLength')).toHaveValue(value);
      },
      drop: () => this.give({ ...ADD_FILES, 'output.npy': DAMAGED_OUTPUT }),
    };
  }

  sourceEdits() {
    const { page, pick } = this;
    const type = () => {
      this.comments.push(`// step ${this.comments.length}`);
      return typeAtStart(page, `${this.comments.at(-1)}\n`);
    };
    return {
      type: () => type().then(() => page.locator('#verdict').focus()),
      typeAndReload: async () => {
        await type();
        await page.reload();
        await expect(code(page)).toContainText(this.comments.at(-1));
      },
      typeAndLeave: () => type().then(() => this.link('v=1&kernel=add&shape=512&scheme=even')),
      formula: async () => {
        const present = await box(page, 'expect.y').inputValue();
        await box(page, 'expect.y').fill(pick(['2*x', 'x+x', '9*x'].filter((formula) => formula !== present)));
        await page.keyboard.press('Enter');
      },
      drop: () => this.give({ 'x.bin': floats(64, (at) => at + 1), 'golden.bin': floats(64, (at) => 3 * (at + 1)) }),
    };
  }

  async link(scenario) {
    if (scenario !== hash(this.page)) await follow(this.page, scenario);
  }

  async give(files) {
    const before = await entry(this.page);
    await drop(this.page, ...write(files));
    await expect.poll(() => entry(this.page)).not.toBe(before);
    for (const name of Object.keys(files)) this.files.add(name);
  }

  async removeAll({ files }) {
    await button(this.page, 'Remove all').click();
    await expect(attached(this.page)).toHaveCount(0);
    for (const file of files) this.files.delete(file.split(': ').at(-1));
  }

  async openDraft() {
    await button(this.page, 'Drafts').click();
    await this.pick(await this.page.locator('.draft').all()).click();
  }

  /** Waits until the page has caught up, and gives what it shows. */
  async check(name) {
    const { page } = this;
    let screen;
    await expect(async () => {
      await settled(page);
      screen = await onScreen(page);
      expect(screen.isSource, 'the kernel in the address').toBe(hash(page).includes('kernel=source'));
      if (screen.isSource) expect(screen.fields[0], 'the formula in the address').toBe(`source-${/expect\.y=[^&]*/.exec(hash(page))[0]}`);
      if (/^(back|forward|reload)/.test(name) && this.history.has(await entry(page))) {
        expect(screen, 'what this step of the history showed').toEqual(this.history.get(await entry(page)));
      }
      const inView = [...screen.files.map((file) => file.split(': ').at(-1)), ...(await asideNames(page))];
      expect(inView, 'the files in view').toEqual(expect.arrayContaining([...this.files]));
      const wrong = await wrongByRights(page, screen);
      expect(await page.locator('#values-verdict').textContent(), 'the verdict').toMatch(wrong ? `differ ${wrong.toLocaleString('en')} of` : 'The values match');
      const saved = (await storedDrafts(page)).map(({ files }) => files[0].text).join('');
      for (const comment of this.comments) expect(saved, 'the drafts').toContain(`${comment}\n`);
    }).toPass({ timeout: 20_000, intervals: [50, 100, 200] });
    this.history.set(await entry(page), screen);
    return screen;
  }
}

for (let seed = 1; seed <= SEQUENCES; seed++) {
  test(`random sequence ${seed} loses no work, and shows no verdict of other work`, async ({ page }) => {
    test.slow();
    const user = new User(page, picker(seed));
    await open(page, seed % 2 ? kernelLink() : 'v=1&kernel=add&scheme=even');
    let screen = await user.check('open');
    for (let step = 0; step < STEPS; step++) {
      const { edits, visits } = await user.choices(screen);
      const [name, act] = user.pick(Object.entries(user.pick([edits, visits])));
      await test.step(`${step}: ${name}`, async () => {
        const drafts = await storedDrafts(page);
        await act();
        screen = await user.check(name);
        if (name in visits) expect(await storedDrafts(page), 'the drafts, which only an edit changes').toEqual(drafts);
      });
    }
  });
}
