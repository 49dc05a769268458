// The contents of attached files. They lie in IndexedDB, so that they outlive a reload. Work names them by a token.

import { createStore, delMany, entries, get, set } from 'idb-keyval';
import type { Attachment, Contents } from '../bridge';
import { token } from '../drafts';

/** Contents that no draft names may still belong to a step of some tab's history. They are kept within these. */
const MOST_DAYS_UNUSED = 30;
const MOST_LOOSE_BYTES = 2 ** 31;
const DAY_MS = 24 * 60 * 60 * 1000;

interface Use {
  at: number;
  bytes: number;
}

export class Store {
  private blobs = createStore('ascend-playground.files', 'contents');
  /** Apart from the blobs, so that noting a use does not write one again. */
  private uses = createStore('ascend-playground.file-uses', 'uses');
  private loaded: Contents = new Map();
  /** Contents that the browser would not store. They last as long as this page. */
  private unstored = new Set<string>();

  /** Returns the token. `blob` must be in memory: a file on the disk can change under it. */
  async keep(blob: Blob): Promise<string> {
    const content = token();
    this.loaded.set(content, blob);
    try {
      await set(content, { at: Date.now(), bytes: blob.size } satisfies Use, this.uses);
      await set(content, blob, this.blobs);
      // The stored copy lies on the disk, and the one in memory can go.
      this.loaded.delete(content);
    } catch {
      this.unstored.add(content);
    }
    return content;
  }

  /** For files that were refused, or read into keys. */
  async discard(contents: string[]): Promise<void> {
    for (const content of contents) this.loaded.delete(content);
    try {
      await delMany(contents, this.blobs);
      await delMany(contents, this.uses);
    } catch {
      // Storage is blocked, so they were never there.
    }
  }

  outlivesReload({ content }: Attachment): boolean {
    return !this.unstored.has(content);
  }

  async contentsOf(attachments: Attachment[]): Promise<Contents> {
    const contents: Contents = new Map();
    for (const { content } of attachments) {
      const blob = this.loaded.get(content) ?? (await this.load(content));
      if (blob) contents.set(content, blob);
    }
    return contents;
  }

  /** Frees the room of contents that have long been of no use. Those of `wanted` stay in any case. */
  async tidy(wanted: Attachment[]): Promise<void> {
    const kept = new Set(wanted.map(({ content }) => content));
    const all = await Promise.resolve().then(() => entries<string, Use>(this.uses)).catch(() => []);
    const loose = all.filter(([content]) => !kept.has(content)).sort(([, a], [, b]) => b.at - a.at);
    let bytes = 0;
    const stale = loose.filter(([, use]) => (bytes += use.bytes) > MOST_LOOSE_BYTES || Date.now() - use.at > MOST_DAYS_UNUSED * DAY_MS);
    await this.discard(stale.map(([content]) => content));
  }

  /** Nothing if it is gone, or storage is blocked. The run then says that the file is not used. */
  private async load(content: string): Promise<Blob | undefined> {
    try {
      const blob = await get<Blob>(content, this.blobs);
      if (!blob) return undefined;
      this.loaded.set(content, blob);
      void set(content, { at: Date.now(), bytes: blob.size } satisfies Use, this.uses).catch(() => undefined);
      return blob;
    } catch {
      return undefined;
    }
  }
}
