// Keeps three things in step: the text in the editor, the source in the page's scenario, and the draft in storage.

import { type DataFile, type Finding, type Library, type Page, type Parts, type SourceFile, isFinding } from './bridge';
import type { Code } from './code';
import { type Draft, OpenDraft, list } from './drafts';

/** The pause in typing after which the source runs. */
const PAUSE_MS = 400;
const BLANK = [{ name: 'kernel.asc', text: '' }];

interface Listener {
  /** Other files are in the editor. */
  opened(): void;
  saved(): void;
}

export class Project {
  readonly storage = new OpenDraft();
  scenario: Parts = { isSource: false, settings: '', packed: '', given: [] };
  /** Why the text in the editor cannot go into a scenario. */
  refusal?: Finding;
  /** The scenario's source could not be unpacked. */
  isDamaged = false;
  /** The packed source that the editor's text came from, or last went into. */
  private packed?: string;
  private pause?: number;
  /** The names of the files that the program's folder goes with. */
  private folderOwner?: string;
  private isFirst = true;
  /** The page's scenario, as it came. */
  private followed = '';

  constructor(private page: Page, private library: Library, private code: Code, private listener: Listener) {
    addEventListener('pagehide', () => this.saveKeystrokes());
    document.addEventListener('visibilitychange', () => this.saveKeystrokes());
  }

  /** The editor has text that the page has not been given. */
  get isAhead() {
    return this.pause !== undefined || this.refusal !== undefined;
  }

  /** The page's scenario has changed, whoever changed it. */
  follow(text: string) {
    const [before, next] = [this.scenario, this.library.split(text)];
    this.followed = text;
    if (next.isSource && next.packed === this.packed) {
      this.scenario = next;
      if (before.isSource && next.settings !== before.settings && this.storage.draft) this.save();
      return;
    }
    if (this.isAhead) {
      this.saveKeystrokes();
      this.packed = undefined;
    }
    clearTimeout(this.pause);
    [this.pause, this.refusal, this.scenario] = [undefined, undefined, next];
    if (!next.isSource) return;
    const newer = this.isFirst ? this.storage.recover(next.packed) : undefined;
    if (this.load(this.unpack(next.packed), next)) this.page(['open', text]);
    if (newer && newer.id !== this.storage.draft?.id) this.openDraft(newer);
  }

  typed() {
    clearTimeout(this.pause);
    this.pause = setTimeout(() => (this.code.view.composing ? this.typed() : this.publish()), PAUSE_MS);
  }

  /** Runs what has been typed, without waiting for the pause. */
  flush() {
    if (this.pause !== undefined) this.publish();
  }

  /** Runs and saves the editor's files. */
  publish() {
    clearTimeout(this.pause);
    this.pause = this.refusal = undefined;
    try {
      this.packed = this.pack(this.code.files);
      this.send(this.scenario.settings, this.packed);
    } catch (thrown) {
      if (!isFinding(thrown)) throw thrown;
      this.refusal = thrown;
    }
    this.save();
  }

  /** Sets keys, or with empty values unsets them. Throws a `Finding` for a value that a key cannot take. */
  set(...pairs: [key: string, value: string][]) {
    this.flush();
    const settings = pairs.reduce((text, [key, value]) => this.library.withKey(text, key, value), this.scenario.settings);
    this.send(settings, this.scenario.packed);
  }

  finishEdit() {
    this.page(['finishEdit']);
  }

  isSourceName(name: string) {
    return this.library.isSourcePath(name);
  }

  /** A draft was deleted or restored. Work that found no room may have some now. */
  draftsChanged() {
    const { draft, failure } = this.storage;
    if (failure) return this.save();
    this.storage.draft = list().find(({ id }) => id === draft?.id) && draft;
    if (!draft) this.storage.follow({ files: this.code.files, settings: this.scenario.settings });
    this.listener.saved();
  }

  /** Begins a new draft, on the chip that is chosen. Throws a `Finding` if the files are past the limits. */
  create(files: SourceFile[] = BLANK, data: DataFile[] = []) {
    const chip = this.chipKeys();
    const packed = this.pack(files);
    this.flush();
    const scenario = this.library.join(['kernel=source', ...chip].join('&'), packed);
    this.load(files, this.library.split(scenario));
    this.page(['attach', data, true]);
    this.page(['open', scenario]);
    if (files !== BLANK) this.save();
  }

  openDraft(draft: Draft) {
    this.flush();
    let packed = '';
    try {
      packed = this.pack(draft.files);
    } catch (thrown) {
      // It opens all the same, so that it can be cut down. `publish` says why it does not run.
      if (!isFinding(thrown)) throw thrown;
    }
    const scenario = this.library.join(draft.settings, packed);
    this.load(draft.files, this.library.split(scenario));
    this.storage.draft = draft;
    this.page(['open', scenario]);
    if (packed) this.listener.saved();
    else this.publish();
  }

  private chipKeys() {
    const keysOf = (text: string) => text.split('&').filter((pair) => /^chip[.=]/.test(pair));
    const keys = keysOf(this.scenario.settings);
    // A built-in matmul has a default chip of its own, which its scenario leaves unsaid and its source's spells out.
    const matmul = /\bkernel=(splitm|matmul)\b/.exec(this.followed)?.[0];
    return matmul && !keys.some((pair) => pair.startsWith('chip=')) ? [...keysOf(this.library.editAsSource(matmul)), ...keys] : keys;
  }

  /** Returns whether the program's folder was emptied, as it is for another project. */
  private load(files: SourceFile[], scenario: Parts) {
    [this.packed, this.scenario, this.refusal, this.isFirst] = [scenario.packed, scenario, undefined, false];
    this.code.load(files);
    this.storage.follow({ files: this.code.files, settings: scenario.settings });
    const owner = this.code.names.join('\n');
    const losesFolder = owner !== this.folderOwner && this.page(['hasFolder']);
    if (losesFolder) this.page(['attach', [], true]);
    this.folderOwner = owner;
    this.listener.opened();
    return losesFolder;
  }

  private send(settings: string, packed: string) {
    const scenario = this.library.join(settings, packed);
    this.page(['type', scenario]);
    this.follow(scenario);
  }

  private saveKeystrokes() {
    if (this.pause !== undefined) this.save();
  }

  private save() {
    this.folderOwner = this.code.names.join('\n');
    this.storage.save({ files: this.code.files, settings: this.scenario.settings }, this.scenario.packed);
    this.listener.saved();
  }

  private pack(files: SourceFile[]) {
    this.isDamaged = false;
    return this.library.pack(files.map(({ name }) => name), files.map(({ text }) => text));
  }

  /** A damaged source leaves the editor blank. The run says what is wrong with it. */
  private unpack(packed: string) {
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
