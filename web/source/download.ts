// Saves the source as it is in the editor: one file as it is, and several as a zip with their paths.

import type { Library, SourceFile } from './bridge';
import { element } from './dom';
import { kernelName } from './placement';

/** Safari reads the blob some time after the click. */
const KEEP_MS = 60_000;

/** A link can give a file any name. None may lead out of the folder that the zip is unpacked in. */
function pathInside(name: string): string {
  const parts = name.replaceAll(':', '_').split(/[/\\]/).filter((part) => part !== '.');
  return parts.map((part) => (part === '' || part === '..' ? '_' : part)).join('/');
}

function downloadName(files: SourceFile[]): string {
  const [only, second] = files;
  if (only && !second) return pathInside(only.name).replace(/^.*\//, '');
  return `${files.map(({ text }) => kernelName(text)).find(Boolean) ?? 'source'}.zip`;
}

export function download(library: Library, files: SourceFile[]): void {
  const texts = files.map(({ text }) => text);
  const contents = files.length === 1 ? texts[0] : library.zip(files.map(({ name }) => pathInside(name)), texts);
  if (contents === undefined) return;
  // With a type of text, a browser would add .txt to the name.
  const href = URL.createObjectURL(new Blob([contents], { type: 'application/octet-stream' }));
  element('a', { href, download: downloadName(files) }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_MS);
}
