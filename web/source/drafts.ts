// Drafts in the browser's storage. Each has a key of its own, so saving one never rewrites another.

import type { SourceFile } from './bridge';

const PREFIX = 'ascend-playground.draft.';
/** In the tab's own storage. */
const LATEST = 'ascend-playground.latest-save';
const VERSION = 1;

export interface Work {
  files: SourceFile[];
  /** The scenario without its source. */
  settings: string;
}

export interface Draft extends Work {
  version: typeof VERSION;
  id: string;
  /** It changes with each save, which shows a tab that another has written the draft since. */
  revision: string;
  savedAt: number;
}

/** Why a draft is not saved. */
export type Failure = 'full' | 'blocked';

const token = () => crypto.getRandomValues(new Uint32Array(2)).join('-');

export const sameFiles = (a: SourceFile[], b: SourceFile[]) =>
  a.length === b.length && a.every(({ name, text }, at) => name === b[at]?.name && text === b[at]?.text);

/** Nothing for what is damaged or of another version. It is left as it is, for a release that can read it. */
function read(id: string): Draft | undefined {
  try {
    const draft = JSON.parse(localStorage.getItem(PREFIX + id) ?? '') as Draft;
    const isFile = ({ name, text }: SourceFile) => typeof name === 'string' && typeof text === 'string';
    const isWhole = draft.files.length > 0 && draft.files.every(isFile) && typeof draft.settings === 'string';
    return draft.version === VERSION && isWhole && Number.isFinite(draft.savedAt) ? { ...draft, id } : undefined;
  } catch {
    return undefined;
  }
}

export function write(draft: Draft): Failure | undefined {
  try {
    localStorage.setItem(PREFIX + draft.id, JSON.stringify(draft));
    return undefined;
  } catch (error) {
    return error instanceof DOMException && error.name === 'QuotaExceededError' ? 'full' : 'blocked';
  }
}

export const remove = (draft: Draft) => localStorage.removeItem(PREFIX + draft.id);

/** The newest first. */
export function list(): Draft[] {
  try {
    const ids = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    return ids.flatMap((key) => read(key.slice(PREFIX.length)) ?? []).sort((a, b) => b.savedAt - a.savedAt);
  } catch {
    return [];
  }
}

/** The draft that this tab is working on. A link or an example has none until its source is edited. */
export class OpenDraft {
  draft?: Draft;
  failure?: Failure;

  /** Goes on with the draft that holds exactly this work, if there is one. */
  follow({ files, settings }: Work) {
    this.draft = list().find((draft) => draft.settings === settings && sameFiles(draft.files, files));
    this.failure = undefined;
  }

  /** `inAddress` is the packed source that the address bar has, which can be older than the work. */
  save(work: Work, inAddress: string) {
    const id = this.unchanged(this.draft)?.id ?? token();
    const draft: Draft = { version: VERSION, id, revision: token(), savedAt: Date.now(), ...work };
    this.failure = write(draft);
    if (this.failure) return;
    this.draft = draft;
    try {
      sessionStorage.setItem(LATEST, JSON.stringify({ id, revision: draft.revision, inAddress }));
    } catch {
      // Only `recover` needs it. The draft is in the list either way.
    }
  }

  /** After a reload: the draft, if this tab saved keystrokes that never reached the address. */
  recover(inAddress: string) {
    try {
      const latest = JSON.parse(sessionStorage.getItem(LATEST) ?? '') as Draft & { inAddress: string };
      return latest.inAddress === inAddress ? this.unchanged(latest) : undefined;
    } catch {
      return undefined;
    }
  }

  private unchanged(known?: Pick<Draft, 'id' | 'revision'>) {
    const stored = known && read(known.id);
    return stored?.revision === known?.revision ? stored : undefined;
  }
}
