// What is dropped, chosen or pasted: source goes into the editor, and the rest to the work's files.

import type { Library, Page, Purpose, SourceFile } from './bridge';
import type { Code } from './code';
import { sameFiles } from './drafts';
import type { Attachments } from './files/attachments';
import { type Dropped, type Gathered, gather, isBuildFile } from './files/gather';
import { hasKernel, inTabOrder, place } from './placement';
import type { Project } from './project';
import { Repository } from './repository';
import { Refusal, pick } from './words';

/** Each of its methods throws a `Refusal` or a `Finding` for what it cannot take. */
export class Intake {
  private repository: Repository;

  constructor(private page: Page, private library: Library, private code: Code, private project: Project, private attachments: Attachments) {
    this.repository = new Repository(library);
  }

  /** A tiling, a chip or both, as text. */
  pasteSettings(text: string): Promise<void> {
    this.project.flush();
    return this.attachments.add([{ path: pick('pasted text', '粘贴的文本'), file: new Blob([text]) }], 'ByName', this.visit);
  }

  async take(files: File[], entries: (FileSystemEntry | null)[], purpose: Purpose): Promise<void> {
    const { visit } = this;
    this.project.flush();
    if (purpose !== 'ByName') {
      for (const file of files) this.library.checkSize(file.name, file.size);
      return this.attachments.add(files.map((file) => ({ path: file.name, file })), purpose, visit);
    }
    const gathered = await gather(this.library, files, entries);
    const code = gathered.files.filter(({ path }) => this.library.isSourcePath(path));
    const others = gathered.files.filter((file) => !code.includes(file));
    const data = others.filter(({ path }) => !isBuildFile(path));
    const decoded = await Promise.all(code.map((file) => this.decode(file)));
    const isOpen = this.project.scenario.isSource;
    const extended = isOpen && visit === this.visit ? this.repository.extend(this.code.files, gathered.root, decoded) : undefined;
    if (extended) return this.project.regroup(inTabOrder(extended));
    const lists = await Promise.all(others.filter(({ path }) => path.endsWith('CMakeLists.txt')).map((file) => this.decode(file)));
    const sources = inTabOrder(gathered.isFolder ? this.repository.open(decoded, lists) : decoded);

    if (!sources.some(hasKernel) && (!isOpen || isTilingCode(sources))) {
      // Loose code without a kernel can only be here for the tiling that it sets.
      return this.add(gathered.isFolder ? { ...gathered, files: data } : gathered, visit);
    }
    const placed = isOpen && !this.isAnotherProject(sources, gathered) ? place(sources, this.code.files) : undefined;
    if (!placed) return this.openProject(sources, others.filter(({ path }) => !isBuildFile(path) || !path.includes('/')));
    if (visit === this.visit) this.project.replaceFiles(placed);
    if (data.length > 0 || sources.length === 0 || visit !== this.visit) await this.add({ ...gathered, files: data }, visit, sources.length > 0);
  }

  private get visit(): number {
    return this.page(['work'])[1];
  }

  private async decode({ path, file }: Dropped): Promise<SourceFile> {
    return { name: path, text: this.library.decode(path, new Uint8Array(await file.arrayBuffer())) };
  }

  /** A whole folder with a kernel is a project of its own, unless it is just what is open. Half of an operator is not. */
  private isAnotherProject(sources: SourceFile[], { isFolder }: Gathered): boolean {
    const isPart = sources.every(({ name }) => name.startsWith('op_kernel/'));
    return isFolder && sources.some(hasKernel) && !isPart && !sameFiles(sources, this.code.files);
  }

  private async add({ files }: Gathered, visit: number, isWithSource = false): Promise<void> {
    if (files.length === 0 && !isWithSource) {
      throw new Refusal(
        pick('None of these files is source or data.', '这些文件中没有源码或数据。'),
        pick('Source ends in .asc, .cpp or .h, and data in .bin or .npy.', '源码的扩展名为 .asc、.cpp 或 .h，数据为 .bin 或 .npy。'),
      );
    }
    await this.attachments.add(files, 'ByName', visit, isWithSource);
  }

  /** If one of its other files is refused, the source opens without them, and the page says why. */
  private async openProject(sources: SourceFile[], data: Dropped[]): Promise<void> {
    const bare = this.project.compose(sources);
    const given = await this.attachments.keep(data, 'ByName');
    const whole = given.length > 0 ? await this.attachments.imported(bare, { given, removed: [], isWithSource: true }) : null;
    this.project.create(sources, whole ?? bare);
    await this.attachments.discardUnattached(given);
  }
}

/** Bare statements, such as an exported tiling, are no file of a project: no compiler would take them. */
function isTilingCode(sources: SourceFile[]): boolean {
  const [only, ...others] = sources;
  return only !== undefined && others.length === 0 && /\.(cpp|cc|cxx)$/i.test(only.name) && /^\s*[\w.>-]+\s*[=(]/m.test(only.text) && !/^\s*#|[{}]\s*$/m.test(only.text);
}
