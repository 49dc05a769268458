// Changes the files of the page's work: new ones, new roles, and removals. Each change is one edit, which Back undoes.

import type { Attachment, Change, Library, Page, Purpose, RunFiles, Work } from '../bridge';
import { list } from '../drafts';
import { Refusal, pick } from '../words';
import type { Dropped } from './gather';
import { Store } from './store';

const sameBytes = (a: Uint8Array, b: Uint8Array): boolean => a.length === b.length && a.every((byte, at) => byte === b[at]);

export class Attachments {
  readonly store = new Store();
  /** Changes wait for one another, so that none starts from work that another is about to replace. */
  private latest: Promise<unknown> = Promise.resolve();

  constructor(private page: Page, private library: Library) {}

  async runFiles(work: Work): Promise<RunFiles> {
    const { attachments } = this.library.split(work);
    return { attachments, contents: await this.store.contentsOf(attachments) };
  }

  /** Copies files into the store. */
  async keep(files: Dropped[], purpose: Purpose): Promise<Attachment[]> {
    const { attachments, aside } = this.library.split(this.page(['work'])[0]);
    if (files.length > 0) await this.store.tidy([...attachments, ...aside, ...list().flatMap((draft) => draft.attachments)]);
    const kept: Attachment[] = [];
    for (const { path, file } of files) {
      const content = await this.store.keep(new Blob([await file.arrayBuffer()]));
      kept.push({ path: distinctPath(path, purpose, [...attachments, ...kept], kept), content, purpose });
    }
    return kept;
  }

  /** Gives new files to the work that was on show at `visit`. */
  async add(files: Dropped[], purpose: Purpose, visit: number, isWithSource = false): Promise<void> {
    const given = await this.keep(files, purpose);
    try {
      await this.change({ given, removed: [], isWithSource }, visit);
    } finally {
      await this.discardUnattached(given);
    }
  }

  change(change: Change, visit: number = this.page(['work'])[1]): Promise<void> {
    const done = this.latest.then(() => this.apply(change, visit));
    this.latest = done.catch(() => undefined);
    return done;
  }

  /** `work` after `change`, or null if that is refused. The page says why. */
  async imported(work: Work, change: Change): Promise<Work | null> {
    const contents = await this.store.contentsOf([...this.library.split(work).attachments, ...change.given]);
    return this.page(['import', { work, change, contents }]);
  }

  /** Frees the room of new files that were refused, or read into keys. */
  async discardUnattached(given: Attachment[]): Promise<void> {
    const { attachments } = this.library.split(this.page(['work'])[0]);
    await this.store.discard(given.map(({ content }) => content).filter((content) => attachments.every((it) => it.content !== content)));
  }

  /** The user can go on editing while files are read. They are then read again, so that the edit stays. */
  private async apply(change: Change, visit: number): Promise<void> {
    for (;;) {
      const [before, now] = this.page(['work']);
      if (now !== visit) {
        throw new Refusal(
          pick('Other work was opened while the files were being read.', '读取文件期间打开了其他内容。'),
          pick('Give them again if they belong to it.', '如果文件属于当前内容，请重新提供。'),
        );
      }
      const after = await this.imported(before, change);
      if (!after) return;
      const [present, visitSince] = this.page(['work']);
      if (visitSince === visit && sameBytes(before, present)) return this.page(['revise', after]);
    }
  }
}

/** A file takes the place of one with its path, unless the two were chosen for different tensors or came together. */
function distinctPath(path: string, purpose: Purpose, present: Attachment[], companions: Attachment[]): string {
  const roleOf = (it: Purpose): string | undefined => (typeof it === 'string' ? undefined : Object.values(it).join());
  const isRival = (other: Attachment): boolean => {
    if (purpose === 'Tiling' || purpose === 'Chip' || companions.includes(other)) return true;
    return roleOf(purpose) !== undefined && roleOf(other.purpose) !== undefined && roleOf(other.purpose) !== roleOf(purpose);
  };
  let candidate = path;
  for (let number = 2; present.some((other) => other.path === candidate && isRival(other)); number++) {
    candidate = path.replace(/(\.[^./]*)?$/, ` (${number})$1`);
  }
  return candidate;
}
