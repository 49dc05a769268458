// Drafts in the browser's storage. Each has a key of its own, so saving one never rewrites another.

import type { Attachment, Origins, SourceFile } from './bridge';

const PREFIX = 'ascend-playground.draft.';
/** In the tab's own storage. */
const UNSENT = 'ascend-playground.unsent-keystrokes';
const VERSION = 2;

/** What a draft holds of the user's work. */
export interface Contents {
  files: SourceFile[];
  /** The scenario without its source. */
  settings: string;
  origins: Origins;
  attachments: Attachment[];
}

export interface Draft extends Contents {
  version: typeof VERSION;
  id: string;
  /** It changes with each save, which shows a tab that another has written the draft since. */
  revision: string;
  savedAt: number;
  /** If the user has given it one. */
  name?: string;
}

/** Why a draft is not saved. */
export type Failure = 'full' | 'blocked';

export const token = (): string => crypto.getRandomValues(new Uint32Array(2)).join('-');

export const sameFiles = (a: SourceFile[], b: SourceFile[]): boolean =>
  a.length === b.length && a.every(({ name, text }, at) => name === b[at]?.name && text === b[at]?.text);

/** All but the source. */
export const formOf = ({ settings, origins, attachments }: Omit<Contents, 'files'>): string => JSON.stringify([settings, origins, attachments]);

/** A page in a frame is a guest, and neither sees nor touches the drafts. */
const isEmbedded = (): boolean => document.documentElement.hasAttribute('data-embed');

/** Version 1 had no attached files and no origins. It is rewritten only by an edit. */
function upgraded(stored: { version: number }): Partial<Draft> | undefined {
  if (stored.version === 1) return { ...stored, version: VERSION, origins: [], attachments: [] };
  return stored.version === VERSION ? (stored as Draft) : undefined;
}

/** Nothing for what is damaged or of a later version. It is left as it is, for a release that can read it. */
function read(id: string): Draft | undefined {
  try {
    const draft = upgraded(JSON.parse(localStorage.getItem(PREFIX + id) ?? '') as { version: number }) as Draft;
    const isFile = ({ name, text }: SourceFile): boolean => typeof name === 'string' && typeof text === 'string';
    const isWhole = draft.files.length > 0 && draft.files.every(isFile) && typeof draft.settings === 'string';
    const hasLists = Array.isArray(draft.origins) && Array.isArray(draft.attachments);
    return isWhole && hasLists && Number.isFinite(draft.savedAt) ? { ...draft, id } : undefined;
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

export const remove = (draft: Draft): void => localStorage.removeItem(PREFIX + draft.id);

/** The newest first. */
export function list(): Draft[] {
  try {
    const ids = isEmbedded() ? [] : Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    return ids.flatMap((key) => read(key.slice(PREFIX.length)) ?? []).sort((a, b) => b.savedAt - a.savedAt);
  } catch {
    return [];
  }
}

/** What has become of the open draft in storage, which other tabs can change. */
export type Standing = 'none' | 'saved' | 'deleted' | 'overtaken';

/** The draft that this tab is working on. Work that no draft holds exactly has none until it is edited. */
export class OpenDraft {
  draft?: Draft;
  failure?: Failure;
  /** The draft as it was before dropped files replaced its own, until it is next saved. */
  replaced?: Draft;

  get standing(): Standing {
    if (!this.draft) return 'none';
    const stored = read(this.draft.id);
    return !stored ? 'deleted' : stored.revision === this.draft.revision ? 'saved' : 'overtaken';
  }

  /** As it is now: another tab may have renamed it. */
  get name(): string | undefined {
    return this.draft && (read(this.draft.id) ?? this.draft).name;
  }

  /** Goes on with a draft that holds exactly this work, if there is one; of twins, with that of `id`. */
  follow(contents: Contents, id: string | undefined = this.draft?.id): void {
    const holdsIt = (draft: Draft): boolean => formOf(draft) === formOf(contents) && sameFiles(draft.files, contents.files);
    const alike = list().filter(holdsIt);
    const { draft: present, replaced } = this;
    if (alike.length === 0 && replaced && replaced.id === present?.id && this.standing === 'saved' && holdsIt(replaced)) {
      // Back has undone the drop, or Forward has done it again.
      this.save(contents);
      this.replaced = present;
      return;
    }
    this.draft = alike.find((draft) => draft.id === id) ?? alike[0];
    this.failure = undefined;
  }

  /** If another tab has written the draft since, this one goes on in a copy. */
  save(contents: Contents, name: string | undefined = this.name): void {
    if (isEmbedded()) return;
    const id = this.draft && this.standing !== 'overtaken' ? this.draft.id : token();
    const draft: Draft = { version: VERSION, id, revision: token(), savedAt: Date.now(), name, ...contents };
    this.replaced = undefined;
    this.failure = write(draft);
    if (!this.failure) this.draft = draft;
  }

  /** A name is no change of the work, so other tabs go on with the draft. Without a draft, naming the work makes one. */
  rename(contents: Contents, name: string | undefined): void {
    if (!this.draft || this.failure || this.standing !== 'saved') {
      this.draft &&= { ...this.draft, name };
      return this.save(contents, name ?? '');
    }
    this.draft = { ...this.draft, name };
    this.failure = write(this.draft);
  }

  /** Records that the draft has keystrokes which the address, holding `inAddress`, never got. */
  markUnsent(inAddress: string): void {
    try {
      if (this.draft) sessionStorage.setItem(UNSENT, JSON.stringify({ id: this.draft.id, revision: this.draft.revision, inAddress }));
    } catch {
      // Only `recover` needs it. The draft is in the list either way.
    }
  }

  /** After a reload: the draft with those keystrokes, if the address is still the same. */
  recover(inAddress: string): Draft | undefined {
    try {
      if (isEmbedded()) return undefined;
      const unsent = JSON.parse(sessionStorage.getItem(UNSENT) ?? '') as Pick<Draft, 'id' | 'revision'> & { inAddress: string };
      sessionStorage.removeItem(UNSENT);
      const stored = unsent.inAddress === inAddress ? read(unsent.id) : undefined;
      return stored?.revision === unsent.revision ? stored : undefined;
    } catch {
      return undefined;
    }
  }
}
