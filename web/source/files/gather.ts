// Lists what was dropped or chosen: loose files, and those in folders and zips.

import { unzipSync } from 'fflate';
import type { Library } from '../bridge';
import { Refusal, grouped, pick } from '../words';

/** A sample with its build folder has a few thousand entries; a home folder would take minutes. */
const MOST_ENTRIES = 20_000;
/** Five tensors of the largest size that runs with values. */
const MOST_BYTES = 1.25 * 2 ** 30 + 2 ** 20;

export interface Dropped {
  /** Without the folder that holds all of them. */
  path: string;
  file: Blob;
}

export interface Gathered {
  files: Dropped[];
  /** They came in a folder or a zip, whose other files are left out. */
  isFolder: boolean;
  /** The folder that holds all of them, with its slash; or empty. */
  root: string;
}

export const baseName = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

/** The build's own description gives a sample's macros. */
export const isBuildFile = (path: string): boolean => /^(CMakeLists\.txt|README(_en)?\.md)$/.test(baseName(path));

function isOfUse(library: Library, path: string): boolean {
  // A project's own folder may have any name, also that of a build folder.
  const inside = path.slice(path.indexOf('/') + 1);
  return library.isSourcePath(inside) || library.isWorthReading(inside) || isBuildFile(inside);
}

function checkTotal(bytes: number): void {
  if (bytes <= MOST_BYTES) return;
  throw new Refusal(
    pick(`These files have more than ${grouped(MOST_BYTES)} bytes together.`, `这些文件合计超过 ${grouped(MOST_BYTES)} 字节。`),
    pick('Give the files of one run.', '请只提供一次运行的文件。'),
  );
}

function checkCount(count: number): void {
  if (count <= MOST_ENTRIES) return;
  throw new Refusal(
    pick(`The folder holds more than ${grouped(MOST_ENTRIES)} files.`, `文件夹中的文件超过 ${grouped(MOST_ENTRIES)} 个。`),
    pick('Give only the folders of one operator.', '请只提供一个算子的文件夹。'),
  );
}

async function walk(library: Library, roots: FileSystemEntry[]): Promise<Dropped[]> {
  const found: Dropped[] = [];
  const waiting = [...roots];
  let count = 0;
  for (let entry = waiting.pop(); entry; entry = waiting.pop()) {
    const path = entry.fullPath.replace(/^\//, '');
    if (entry.isDirectory) {
      const reader = (entry as FileSystemDirectoryEntry).createReader();
      const nextBatch = (): Promise<FileSystemEntry[]> => new Promise((resolve, reject) => reader.readEntries(resolve, reject));
      for (let batch = await nextBatch(); batch.length > 0; batch = await nextBatch()) {
        checkCount((count += batch.length));
        waiting.push(...batch);
      }
    } else if (roots.includes(entry) || isOfUse(library, path)) {
      found.push({ path, file: await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject)) });
    }
  }
  return found;
}

/** Each size is checked before its entry is unpacked. */
async function unzip(library: Library, { path, file }: Dropped): Promise<Dropped[]> {
  checkTotal(file.size);
  const archive = new Uint8Array(await file.arrayBuffer());
  let count = 0;
  let bytes = 0;
  const filter = ({ name, size, originalSize }: { name: string; size: number; originalSize: number }): boolean => {
    checkCount(++count);
    if (!isOfUse(library, `zip/${name}`)) return false;
    library.checkSize(name, originalSize);
    checkTotal((bytes += Math.max(size, originalSize)));
    return true;
  };
  try {
    const unpacked = Object.entries(unzipSync(archive, { filter }));
    return unpacked.map(([name, contents]) => ({ path: name.replaceAll('\\', '/'), file: new Blob([contents as BlobPart]) }));
  } catch (thrown) {
    if (!(thrown instanceof Error) || thrown instanceof Refusal) throw thrown;
    throw new Refusal(
      pick(`“${path}” is damaged, or packed in a way that is not read here.`, `“${path}”已损坏，或使用了不支持的压缩方式。`),
      pick('Unpack it, and give its folder.', '请先解压，再提供解压后的文件夹。'),
    );
  }
}

/** `input/` and `output/` are part of the paths that a program reads. */
function withoutRoot(files: Dropped[]): Omit<Gathered, 'isFolder'> {
  const root = files[0]?.path.match(/^[^/]+\//)?.[0] ?? '';
  const hasRoot = !/^(input|output|op_host|op_kernel)\/$/.test(root) && files.every(({ path }) => path.startsWith(root));
  return hasRoot ? { root, files: files.map(({ path, file }) => ({ path: path.slice(root.length), file })) } : { root: '', files };
}

/** Throws a `Refusal` or a `Finding` past a limit, and a `DOMException` if the browser cannot read a file. */
export async function gather(library: Library, files: File[], entries: (FileSystemEntry | null)[]): Promise<Gathered> {
  const roots = entries.flatMap((entry) => entry ?? []);
  let found: Dropped[];
  if (roots.some((entry) => entry.isDirectory)) {
    found = await walk(library, roots).catch(explainFolder);
  } else {
    checkCount(files.length);
    const listed = files.map((file) => ({ path: file.webkitRelativePath || file.name, file }));
    found = listed.filter(({ path }) => !path.includes('/') || isOfUse(library, path));
  }
  const zips = found.filter(({ path }) => /\.zip$/i.test(path));
  const isFolder = zips.length > 0 || roots.some((entry) => entry.isDirectory) || files.some((file) => file.webkitRelativePath);
  found = found.filter((dropped) => !zips.includes(dropped));
  for (const zip of zips) found.push(...(await unzip(library, zip)));
  found.sort((a, b) => (a.path < b.path ? -1 : 1));
  for (const { path, file } of found) library.checkSize(path, file.size);
  checkTotal(found.reduce((sum, { file }) => sum + file.size, 0));
  return { ...withoutRoot(found), isFolder };
}

/** Chrome lets no page that was opened from the disk look into a dropped folder. Its own dialog still works. */
function explainFolder(thrown: unknown): never {
  if (!(thrown instanceof DOMException) || location.protocol !== 'file:') throw thrown;
  throw new Refusal(
    pick('This browser does not let a page opened from the disk look into a dropped folder.', '此浏览器不允许从本地磁盘打开的页面读取拖入的文件夹。'),
    pick('Choose it under Files > Folder…, or drop it as a zip.', '请通过“文件 > 文件夹…”选择它，或压缩成 zip 后拖入。'),
  );
}
