// Where source that is dropped or pasted belongs: in a tab of the open project, or in a new draft.

import type { SourceFile } from './bridge';

export const hasKernel = ({ text }: SourceFile): boolean => text.includes('__global__');

export const kernelName = (text: string): string | undefined => /__global__[^;{]{0,200}?\bvoid\s+(\w+)/.exec(text)?.[1];

/** Whether `text`, pasted in place of all of `old`, is a kernel that has nothing to do with the open project. */
export function isAnotherKernel(text: string, old: string, others: SourceFile[]): boolean {
  const name = kernelName(text);
  const oldName = kernelName(old);
  if (!name) return false;
  const includes = ({ name }: SourceFile): boolean => text.includes(`${name.slice(name.lastIndexOf('/') + 1)}"`);
  if (others.some(includes)) return false;
  if (others.some((it) => /\bOpDef\b/.test(it.text))) return !/GET_TILING_DATA|GM_ADDR\s+tiling/.test(text);
  return oldName !== undefined && oldName !== name;
}

/** Kernels come first. In a folder of several projects, the first kernel's own host code comes next. */
export function inTabOrder(files: SourceFile[]): SourceFile[] {
  const ordered = [...files].sort((a, b) => Number(hasKernel(b)) - Number(hasKernel(a)));
  const project = ordered[0]?.name.match(/^(.*\/)op_kernel\//)?.[1];
  return project ? ordered.sort((a, b) => Number(b.name.startsWith(project)) - Number(a.name.startsWith(project))) : ordered;
}

function sharedLines(a: string, b: string): number {
  const lines = new Set(a.split('\n').map((line) => line.trim()));
  return b.split('\n').filter((line) => lines.has(line.trim())).length;
}

/**
 * The tab that `file` is a new version of. An operator's kernel and its host code have the same name, and a loose file
 * comes without its folder, so the contents decide: the same kernel, or none in either, and then the most lines alike.
 */
function tabFor(file: SourceFile, open: SourceFile[]): SourceFile | undefined {
  const namesakes = open.filter(({ name }) => `/${name}`.endsWith(`/${file.name}`) || `/${file.name}`.endsWith(`/${name}`));
  const isAlike = (old: SourceFile): boolean => hasKernel(old) === hasKernel(file) && kernelName(old.text) === kernelName(file.text);
  const candidates = namesakes.filter((old) => isAlike(old) || old.text.trim() === '');
  return candidates.sort((a, b) => sharedLines(b.text, file.text) - sharedLines(a.text, file.text))[0];
}

/** A name that no tab has, for a file that is not a version of its namesake. */
function freeName(name: string, taken: string[]): string {
  let candidate = name;
  for (let number = 2; taken.includes(candidate); number++) candidate = name.replace(/(\.[^./]*)?$/, `_${number}$1`);
  return candidate;
}

/** `files` under the names of the tabs that they replace or become; or nothing, if they are another project. */
export function place(files: SourceFile[], open: SourceFile[]): SourceFile[] | undefined {
  const placed: SourceFile[] = [];
  for (const file of files) {
    const tab = tabFor(file, open.filter(({ name }) => placed.every((other) => other.name !== name)));
    if (!tab && hasKernel(file) && open.some(({ text }) => text.trim() !== '')) return undefined;
    placed.push({ name: tab?.name ?? freeName(file.name, [...open, ...placed].map(({ name }) => name)), text: file.text });
  }
  return placed;
}
