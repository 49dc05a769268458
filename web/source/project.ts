// Keeps the text in the editor and the draft in storage in step with the page's work.
//
// Only an edit writes a draft. When other work arrives, by a link, Back or anything else, the draft is left as it is.

import { type Finding, type Library, type Page, type Parts, type SourceFile, type Work, isFinding } from './bridge';
import type { Code } from './code';
import { type Contents, type Draft, OpenDraft, formOf } from './drafts';

/** The pause in typing after which the source runs. */
const PAUSE_MS = 400;
const BLANK = [{ name: 'kernel.asc', text: '' }];

interface Listener {
  /** Other files are in the editor. */
  opened(): void;
  /** The form has changed, and not by being typed in. */
  formChanged(): void;
  saved(): void;
}

export class Project {
  readonly storage = new OpenDraft();
  /** The page's work, as far as it has been followed. */
  scenario: Parts;
  /** Why the text in the editor cannot go into a scenario. */
  refusal?: Finding;
  /** The scenario's source could not be unpacked. */
  isDamaged = false;
  /** The packed source that the editor's text came from, or last went into. */
  private packed?: string;
  private pause?: number;
  private visit?: number;
  private isSending = false;
  /** It is a link or an example, and trying other settings on it is not worth a draft. */
  private isBorrowed = false;

  constructor(private page: Page, private library: Library, private code: Code, private listener: Listener) {
    this.scenario = library.split(page(['work'])[0]);
    addEventListener('pagehide', () => this.saveKeystrokes());
    document.addEventListener('visibilitychange', () => this.saveKeystrokes());
    addEventListener('storage', () => this.listener.saved());
  }

  /** The editor has text that the page has not been given. */
  get isAhead(): boolean {
    return this.pause !== undefined || this.refusal !== undefined;
  }

  /** The user has come back to source that no draft holds. */
  get isLoose(): boolean {
    return !this.isBorrowed && !this.storage.draft && this.code.files.some(({ text }) => text !== '');
  }

  /** The page's work may have changed, whoever changed it. `draft` is the one that it was opened from. */
  follow(draft?: Draft): void {
    const [work, visit, isFromLink] = this.page(['work']);
    const next = this.library.split(work);
    const isSameCode = next.isSource === this.scenario.isSource && (!next.isSource || next.packed === this.packed);
    if (visit !== this.visit || (!this.isSending && formOf(next) !== formOf(this.scenario))) this.listener.formChanged();
    if (visit === this.visit && isSameCode) return this.edited(next);

    const isFirst = this.visit === undefined;
    this.leave();
    this.visit = visit;
    this.scenario = next;
    this.isBorrowed = isFromLink;
    if (!next.isSource) return;
    if (next.packed !== this.packed) this.load(this.unpack(next.packed), next.packed);
    this.storage.follow(this.contents, draft?.id);
    this.listener.saved();
    const newer = isFirst ? this.storage.recover(this.inAddress) : undefined;
    if (newer) this.openDraft(newer);
  }

  typed(): void {
    clearTimeout(this.pause);
    this.pause = setTimeout(() => (this.code.view.composing ? this.typed() : this.publish()), PAUSE_MS);
  }

  /** Runs what has been typed, without waiting for the pause. */
  flush(): void {
    if (this.pause !== undefined) this.publish();
  }

  /** Runs and saves the editor's files. */
  publish(): void {
    clearTimeout(this.pause);
    this.pause = this.refusal = undefined;
    try {
      this.packed = this.pack(this.code.files);
      this.isDamaged = false;
      this.send(this.scenario.settings, this.packed);
    } catch (thrown) {
      if (!isFinding(thrown)) throw thrown;
      this.refusal = thrown;
    }
    this.save();
  }

  /** Puts files into their tabs, as an edit with a step of the history to itself. */
  replaceFiles(files: SourceFile[]): void {
    const changed = files.filter(({ name, text }) => this.code.files.every((old) => old.name !== name || old.text !== text));
    if (changed.length === 0) return;
    this.flush();
    this.finishEdit();
    const before = this.storage.draft;
    for (const file of changed) this.code.put(file);
    this.publish();
    this.storage.replaced = before;
    this.finishEdit();
  }

  /** The same project under other paths and with more files, as one edit. */
  regroup(files: SourceFile[]): void {
    this.flush();
    this.finishEdit();
    this.load(files, this.pack(files));
    this.publish();
    this.finishEdit();
  }

  /** Sets keys, or with empty values unsets them. Throws a `Finding` for a value that a key cannot take. */
  set(...pairs: [key: string, value: string][]): void {
    this.flush();
    const settings = pairs.reduce((text, [key, value]) => this.library.withKey(text, key, value), this.scenario.settings);
    for (const [key] of pairs) if (this.halfTyped(key) !== undefined) this.page(['halfType', key]);
    this.send(settings, this.scenario.packed);
  }

  /** Tells the page of text that `key` cannot take, so that the verdict is dimmed and the link carries that text. */
  halfType(key: string, text: string): void {
    this.page(['halfType', key, text]);
    this.follow();
  }

  halfTyped(key: string): string | undefined {
    return this.scenario.halfTyped.find(([name]) => name === key)?.[1];
  }

  finishEdit(): void {
    this.page(['finishEdit']);
  }

  isSourceName(name: string): boolean {
    return this.library.isSourcePath(name);
  }

  save(): void {
    this.storage.save(this.contents);
    if (this.isAhead) this.storage.markUnsent(this.inAddress);
    this.listener.saved();
  }

  rename(name: string): void {
    this.flush();
    this.storage.rename(this.contents, name.trim() || undefined);
    this.listener.saved();
  }

  /** A draft was deleted or restored. Work that found no room may have some now. */
  draftsChanged(): void {
    if (this.storage.failure) return this.save();
    if (!this.storage.draft) this.storage.follow(this.contents);
    this.listener.saved();
  }

  /** New work with these files, on the chip that is chosen. Throws a `Finding` if they are past the limits. */
  compose(files: SourceFile[]): Work {
    return this.library.compose(this.library.join(['kernel=source', ...this.chipKeys()].join('&'), this.pack(files)), [], []);
  }

  /** Begins a new draft. `work` is what `compose` gave, perhaps with files attached since. */
  create(files: SourceFile[] = BLANK, work: Work = this.compose(files)): void {
    this.open(files, work);
    if (files !== BLANK && !this.storage.draft) this.save();
  }

  openDraft(draft: Draft): void {
    let packed = '';
    try {
      packed = this.pack(draft.files);
    } catch (thrown) {
      // It opens all the same, so that it can be cut down. `publish` says why it does not run.
      if (!isFinding(thrown)) throw thrown;
    }
    this.open(draft.files, this.library.compose(this.library.join(draft.settings, packed), draft.origins, draft.attachments), draft);
    // An earlier release may have spelled the same settings otherwise.
    this.storage.draft ??= draft;
    if (packed) this.listener.saved();
    else this.publish();
  }

  private get contents(): Contents {
    const { settings, origins, attachments } = this.scenario;
    return { files: this.code.files, settings, origins, attachments };
  }

  private get inAddress(): string {
    return formOf(this.scenario) + this.scenario.packed;
  }

  private edited(next: Parts): void {
    const hasChanged = formOf(next) !== formOf(this.scenario);
    const isWorthKeeping = this.storage.draft !== undefined || !this.isBorrowed || next.attachments.length + next.origins.length > 0;
    this.scenario = next;
    if (next.isSource && hasChanged && isWorthKeeping) this.save();
  }

  /** Keystrokes that never ran go into the draft that they were typed in. */
  private leave(): void {
    if (this.isAhead) {
      this.saveKeystrokes();
      this.packed = undefined;
    }
    clearTimeout(this.pause);
    this.pause = this.refusal = undefined;
  }

  private open(files: SourceFile[], work: Work, draft?: Draft): void {
    this.flush();
    this.leave();
    this.page(['openWork', work]);
    this.isDamaged = false;
    this.load(files, this.library.split(work).packed);
    this.follow(draft);
  }

  private load(files: SourceFile[], packed: string): void {
    this.packed = packed;
    this.code.load(files);
    this.listener.opened();
  }

  private chipKeys(): string[] {
    const keysOf = (text: string): string[] => text.split('&').filter((pair) => /^chip[.=]/.test(pair));
    const keys = keysOf(this.scenario.settings);
    // A built-in matmul has a default chip of its own, which its scenario leaves unsaid.
    const isMatmul = /\bkernel=(splitm|matmul)\b/.test(this.scenario.settings);
    return !isMatmul || keys.some((pair) => pair.startsWith('chip=')) ? keys : [`chip=${this.scenario.chip}`, ...keys];
  }

  private send(settings: string, packed: string): void {
    this.page(['type', this.library.join(settings, packed)]);
    this.isSending = true;
    this.follow();
    this.isSending = false;
  }

  private saveKeystrokes(): void {
    if (this.pause !== undefined) this.save();
  }

  private pack(files: SourceFile[]): string {
    return this.library.pack(files.map(({ name }) => name), files.map(({ text }) => text));
  }

  /** A damaged source leaves the editor blank. The run says what is wrong with it. */
  private unpack(packed: string): SourceFile[] {
    this.isDamaged = false;
    try {
      const files = this.library.unpack(packed).map(([name, text]) => ({ name, text }));
      return files.length > 0 ? files : BLANK;
    } catch (thrown) {
      if (!isFinding(thrown)) throw thrown;
      this.isDamaged = packed !== '';
      return BLANK;
    }
  }
}
