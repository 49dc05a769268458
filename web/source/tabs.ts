// The project's files: choosing, adding, renaming, removing and downloading them.

import type { SourceFile } from './bridge';
import type { Code } from './code';
import { action, element, fill, focus, group, iconButton, keepInView, span } from './dom';
import type { Project } from './project';
import { pick } from './words';

const NAME_BOX = 'file-name';
const CURRENT = 'current-file';

/** The shortest end of a path that no other has. */
function shortPath(name: string, names: string[]) {
  const ends = name.split('/').map((_, position, parts) => parts.slice(-1 - position).join('/'));
  return ends.find((end) => !names.some((other) => other !== name && `/${other}`.endsWith(`/${end}`))) ?? name;
}

/** A file that comes back must not replace one that has taken its name meanwhile. */
function freeName(name: string, names: string[]): string {
  let free = name;
  for (let number = 2; names.includes(free); number++) free = name.replace(/(\.\w+)?$/, `_${number}$1`);
  return free;
}

export class Tabs {
  private strip = element('div', { class: 'file-strip', role: 'group' });
  private tools = group('file-tools');
  readonly remark = element('p', { class: 'source-remark', role: 'status' });
  readonly element = group('file-tabs', this.strip, this.tools);
  private naming?: 'new' | 'current';
  /** What Undo brings back: every file that has been removed, with its place among the tabs, the latest first. */
  private removed: (SourceFile & { position: number })[] = [];

  constructor(private code: Code, private project: Project, private download: () => void) {}

  reset() {
    this.naming = undefined;
    this.removed = [];
    this.render();
  }

  render() {
    const { names, current } = this.code;
    const tabs = names.map((name) => (name === current && this.naming === 'current' ? this.nameBox(name) : this.tab(name)));
    this.strip.ariaLabel = pick('Source files', '源文件');
    fill(this.strip, ...tabs, this.naming === 'new' && this.nameBox(''));
    // The second click of a double click would find the next file under the pointer.
    const remove = ({ detail }: MouseEvent): unknown => detail < 2 && this.remove();
    fill(
      this.tools,
      iconButton('add', pick('New file', '新建文件'), { id: 'new-file', click: () => this.ask('new') }),
      iconButton('pen', pick(`Rename ${current}`, `重命名 ${current}`), { id: 'rename-file', click: () => this.ask('current') }),
      iconButton('cross', pick(`Remove ${current}`, `移除 ${current}`), { id: 'remove-file', disabled: names.length < 2, click: remove }),
      iconButton('download', names.length > 1 ? pick('Download the source as a zip', '下载源码（zip）') : pick(`Download ${current}`, `下载 ${current}`), { id: 'download-source', click: this.download }),
    );
    const name = this.removed.map((it) => it.name).reverse().join(pick(', ', '、'));
    const differs = pick('The marked lines differ from the source that was open before.', '高亮的行与之前打开的源码不同。');
    if (name) fill(this.remark, span('', pick(`Removed ${name}.`, `已移除 ${name}。`)), action('link', pick('Undo', '撤销'), () => this.restore()));
    else fill(this.remark, this.code.marksDifferences && span('differs', differs));
    const shown = document.getElementById(NAME_BOX) ?? document.getElementById(CURRENT);
    if (shown) keepInView(this.strip, shown);
  }

  private tab(name: string) {
    const { names, current } = this.code;
    const base = name.slice(name.lastIndexOf('/') + 1);
    const show = (name?: string) => {
      if (name) this.code.show(name);
      focus(CURRENT);
    };
    const neighbour = (offset: number) => names.at((names.indexOf(name) + offset) % names.length);
    return element(
      'button',
      {
        id: name === current ? CURRENT : undefined,
        title: name,
        tabindex: name === current ? 0 : -1,
        'aria-current': name === current,
        click: () => show(name),
        dblclick: () => this.ask('current'),
        keydown: ({ key }: KeyboardEvent) => {
          if (key === 'F2') this.ask('current');
          else if (key === 'ArrowLeft' || key === 'ArrowRight') show(neighbour(key === 'ArrowLeft' ? -1 : 1));
        },
      },
      span('faint', shortPath(name, names).slice(0, -base.length)),
      base,
    );
  }

  private ask(naming: 'new' | 'current') {
    this.naming = naming;
    this.render();
    focus(NAME_BOX);
  }

  private nameBox(old: string) {
    const end = (name?: string) => {
      if (!this.naming) return;
      this.naming = undefined;
      if (!name || name === old) return queueMicrotask(() => this.render());
      if (old) this.code.rename(name);
      else this.code.put({ name, text: '' });
      this.project.publish();
    };
    const typed = () => box.value.trim().replaceAll('\\', '/');
    const box: HTMLInputElement = element('input', {
      class: 'input mono',
      id: NAME_BOX,
      value: old,
      size: Math.max(old.length + 2, 16),
      placeholder: 'tiling.h',
      spellcheck: 'false',
      autocapitalize: 'off',
      'aria-label': pick('File name', '文件名'),
      focus: () => box.setSelectionRange(old.lastIndexOf('/') + 1, old.includes('.') ? old.lastIndexOf('.') : old.length),
      blur: () => queueMicrotask(() => end(this.problem(typed(), old) ? undefined : typed())),
      keydown: (event: KeyboardEvent) => {
        if (event.isComposing || !['Enter', 'Escape'].includes(event.key)) return;
        event.preventDefault();
        const problem = event.key === 'Enter' && this.problem(typed(), old);
        box.ariaInvalid = String(Boolean(problem));
        if (problem) return fill(this.remark, span('problem', problem));
        end(event.key === 'Enter' ? typed() : undefined);
        this.code.view.focus();
      },
    });
    return box;
  }

  private problem(name: string, old: string) {
    if (name !== old && this.code.names.includes(name)) return pick(`There is already a file ${name}.`, `已有名为 ${name} 的文件。`);
    if (name === old || this.project.isSourceName(name)) return undefined;
    return pick('A name ends in .asc, .cpp or .h, and can begin with folders.', '文件名应以 .asc、.cpp 或 .h 结尾，可以带文件夹。');
  }

  private remove() {
    const position = this.code.names.indexOf(this.code.current);
    const file = this.code.files[position];
    if (file) this.removed.unshift({ ...file, position });
    this.code.remove();
    this.project.publish();
    this.remark.querySelector('button')?.focus();
  }

  private restore() {
    for (const { name, text, position } of this.removed.splice(0)) {
      this.code.insert({ name: freeName(name, this.code.names), text }, position);
    }
    this.project.publish();
    this.render();
    focus(CURRENT);
  }
}
