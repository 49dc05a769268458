// Sorts dropped files into source, the program's data, and what is of no use.

import type { DataFile, Library, SourceFile } from './bridge';

export type Dropped = [path: string, file: File];

export interface Sorted {
  sources: SourceFile[];
  data: DataFile[];
  /** They came in a folder. */
  isFolder: boolean;
}

export const hasKernel = ({ text }: SourceFile) => text.includes('__global__');

export const kernelName = (text: string) => /__global__[^;{]{0,200}?\bvoid\s+(\w+)/.exec(text)?.[1];

/** Whether `text`, pasted in place of all of `old`, is a kernel that has nothing to do with the open project. */
export function isAnotherKernel(text: string, old: string, others: SourceFile[]) {
  const [name, oldName] = [kernelName(text), kernelName(old)];
  if (!name) return false;
  if (others.length === 0) return oldName !== undefined && oldName !== name;
  const isOperators = /GET_TILING_DATA|GM_ADDR\s+tiling/.test(text);
  const includes = ({ name }: SourceFile) => text.includes(`${name.slice(name.lastIndexOf('/') + 1)}"`);
  return !isOperators && !others.some(includes) && others.some((it) => /\bOpDef\b/.test(it.text));
}

const BUILD_FOLDER = /^(?:.*\/)?(?:build|build_out|out)\//;

/** Where a program looks for the file, if it is data. Samples run in their build folder, and keep their data there. */
function dataPath(path: string, isAlone: boolean) {
  if (!/\.(bin|npy|log)$/i.test(path) && !(isAlone && /\.(txt|json)$/i.test(path))) return undefined;
  const inside = path.replace(BUILD_FOLDER, '');
  const isBuildOutput = /(^|\/)(\.|CMakeFiles\/)/.test(path) || (inside !== path && !/^(input|output)\/[^/]+$/.test(inside));
  return isBuildOutput ? undefined : inside;
}

/** Kernels come first. Throws a `Finding` for a file that is too large, or that is no text although its name says so. */
export async function sort(library: Library, dropped: Dropped[]): Promise<Sorted> {
  const sorted: Sorted = { sources: [], data: [], isFolder: dropped.some(([path]) => path.includes('/')) };
  const root = dropped[0]?.[0].match(/^[^/]+\//)?.[0] ?? '';
  const hasRoot = !/^(input|output)\/$/.test(root) && dropped.every(([path]) => path.startsWith(root));
  for (const [whole, file] of [...dropped].sort(([a], [b]) => (a < b ? -1 : 1))) {
    const path = hasRoot ? whole.slice(root.length) : whole;
    const [isSource, inFolder] = [library.isSourcePath(path), dataPath(path, dropped.length === 1)];
    if (!isSource && !inFolder) continue;
    library.checkSize(path, file.size);
    const bytes = new Uint8Array(await file.arrayBuffer());
    if (isSource) sorted.sources.push({ name: path, text: library.decode(path, bytes) });
    else if (inFolder) sorted.data.push([inFolder, bytes]);
  }
  sorted.sources.sort((a, b) => Number(hasKernel(b)) - Number(hasKernel(a)));
  // In a folder of several projects, the first kernel's own host code comes next.
  const project = sorted.sources[0]?.name.match(/^(.*\/)op_kernel\//)?.[1];
  if (project) sorted.sources.sort((a, b) => Number(b.name.startsWith(project)) - Number(a.name.startsWith(project)));
  return sorted;
}
