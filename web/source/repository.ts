// An operator of a library needs headers from other folders of its repository. A page cannot look for them, so the user
// gives those folders one by one, and only what the operator needs of them goes into the project.

import type { Library, SourceFile } from './bridge';
import { hasKernel } from './placement';
import { Refusal, pick } from './words';

const DEFINITION = /^(.*?)op_host\/([^/]+)_def\.\w+$/;

const definitions = (files: SourceFile[]): RegExpExecArray[] => files.flatMap(({ name }) => {
  const found = DEFINITION.exec(name);
  return found ? [found] : [];
});

const under = (folder: string, files: SourceFile[]): SourceFile[] => files.map(({ name, text }) => ({ name: folder + name, text }));

export class Repository {
  /** The folders that have been given for the open operator, whole: a later one may need more of an earlier. */
  private given: SourceFile[] = [];

  constructor(private library: Library) {}

  /** A folder with one operator, without its tests and wrappers. Any other folder stays as it is. */
  open(files: SourceFile[], buildLists: SourceFile[]): SourceFile[] {
    const [only, ...others] = definitions(files);
    if (!only || others.length > 0) return files;
    const [, home, operator] = only;
    this.given = home ? [...files, ...buildLists] : under(`${operator}/`, buildLists);
    return this.gather([...files, ...buildLists]);
  }

  /** The open operator with what it needs of `files`, which lay in `folder`; or nothing, if they are another project. */
  extend(open: SourceFile[], folder: string, files: SourceFile[]): SourceFile[] | undefined {
    const [, home, operator] = definitions(open)[0] ?? [];
    const isItself = definitions(files).some(([, , name]) => name === operator);
    if (!operator || !folder || isItself || files.length === 0) return undefined;
    const code = open.filter(({ name }) => name !== this.library.flagsFile());
    const own = home ? code : under(`${operator}/`, code);
    const given = [...this.given, ...under(folder, files)];
    const all = [...own, ...given.filter(({ name }) => own.every((it) => it.name !== name))];
    const gathered = this.gather(all);
    const isNeeded = gathered.filter(({ name }) => name !== this.library.flagsFile()).length > code.length;
    if (!isNeeded && files.some(hasKernel)) return undefined;
    this.given = given;
    if (isNeeded) return gathered;
    throw new Refusal(
      pick(`The open operator includes nothing from “${folder}”.`, `当前算子没有包含“${folder}”中的任何文件。`),
      pick('Give a folder that a finding names. To add files all the same, drop them without their folder.', '请提供诊断中提到的文件夹。若仍要添加，请直接拖入文件，不带文件夹。'),
    );
  }

  private gather(files: SourceFile[]): SourceFile[] {
    const pairs = this.library.gather(files.map(({ name }) => name), files.map(({ text }) => text));
    return pairs.map(([name, text]) => ({ name, text }));
  }
}
