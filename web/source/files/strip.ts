// The strip above the verdict: each file with its role, the settings that came from files, and the files set aside.

import type { Attachment, Change, Parts, Purpose, Role, Usage } from '../bridge';
import { action, element, fill, focus, group, iconButton, span } from '../dom';
import { pick, plural, say } from '../words';
import { baseName } from './gather';
import { type Choice, menu } from './menu';
import type { Store } from './store';

/** More settings than this are counted, and listed in a tooltip. */
const MOST_SPELLED = 3;
/** More files than this wait behind a link, so that the verdict keeps its room. */
const MOST_UNFOLDED = 6;

const sameRole = (a: Role, b?: Role): boolean => a[0] === b?.[0] && a[1] === b[1];

/** A result's tensor is named only where there are several to choose from. */
function roleWords([kind, name]: Role, roles: Role[]): string {
  const which = roles.some((other) => other[0] === kind && other[1] !== name) ? ` ${name}` : '';
  switch (kind) {
    case 'Input':
      return pick(`Input ${name}`, `输入 ${name}`);
    case 'Golden':
      return pick('Golden', '真值') + which;
    case 'Actual':
      return pick('Device output', '上板输出') + which;
    case 'Folder':
      return pick(`Read as ${name}`, `作为 ${name} 读取`);
  }
}

export class Strip {
  private work?: Parts;
  private usage?: Usage;
  private isUnfolded = false;
  /** What it was last built from. Building it again would close a menu under the user's hand. */
  private outline = '';

  constructor(private store: Store, private change: (change: Change) => void) {}

  /** What the last run made of a file says nothing of another file, or of another role. */
  show(work: Parts): void {
    const earlier = (path: string): string => JSON.stringify(this.work?.attachments.find((it) => it.path === path));
    const unchanged = work.attachments.filter((file) => JSON.stringify(file) === earlier(file.path));
    if (this.usage) this.usage = { ...this.usage, files: this.usage.files.filter(({ path }) => unchanged.some((it) => it.path === path)) };
    this.work = work;
    this.render();
  }

  finish(usage?: Usage): void {
    this.usage = usage;
    this.render();
  }

  render(): void {
    const place = document.getElementById('attached');
    if (!place || !this.work) return;
    const { attachments, aside, fromFiles } = this.work;
    const outline = JSON.stringify([pick('en', 'zh'), attachments, aside, fromFiles, this.usage, this.isUnfolded]);
    if (outline === this.outline) return;
    this.outline = outline;
    const shown = this.isUnfolded || attachments.length <= MOST_UNFOLDED ? attachments : attachments.slice(0, MOST_UNFOLDED - 1);
    const folded = attachments.length - shown.length;
    const unfold = (): void => {
      this.isUnfolded = true;
      this.render();
      focus(`role-${shown.length}`);
    };
    const warning = pick("The browser's storage is full or blocked, so a reload will lose these files.", '浏览器存储已满或被禁用，刷新页面后这些文件将丢失。');
    fill(
      place,
      ...shown.map((file, position) => this.file(file, position)),
      folded > 0 && action('link', pick(`${folded} more`, `另有 ${folded} 个`), unfold),
      attachments.length > 1 && action('link', pick('Remove all', '全部移除'), () => this.remove(attachments)),
      ...this.settings(this.work),
      aside.length > 0 && this.aside(aside),
      !attachments.every((file) => this.store.outlivesReload(file)) && element('p', { class: 'unstored', role: 'alert' }, warning),
    );
  }

  private file(file: Attachment, position: number): HTMLElement {
    const { path, purpose } = file;
    const { roles = [], files = [] } = this.usage ?? {};
    const use = files.find((it) => it.path === path);
    const meant = typeof purpose === 'string' ? undefined : Object.values(purpose)[0];
    const role = use ? (use.role ?? undefined) : meant;
    const isLeftOut = purpose === 'Unused' || Boolean(use?.whyNot);
    const words =
      role?.[0] === 'Folder' && baseName(role[1]) === baseName(path) ? pick('Read by main', '由 main 读取')
      : role ? roleWords(role, roles)
      : isLeftOut && meant && use ? pick(`${roleWords(meant, roles)}: set aside`, `${roleWords(meant, roles)}：已搁置`)
      : isLeftOut ? pick('Not used', '未使用')
      : pick('Not read yet', '尚未读取');
    const give = (next: Purpose): void => this.change({ given: [{ ...file, purpose: next }], removed: [] });
    const choices: Choice[] = [
      ...roles.map((it) => ({ words: [roleWords(it, roles)], isCurrent: sameRole(it, role), choose: () => give({ Chosen: it }) })),
      { words: ['Tiling'], isCurrent: false, choose: () => give('Tiling') },
      { words: [pick('Not used', '不使用')], isCurrent: purpose === 'Unused', choose: () => give('Unused') },
    ];
    const name = baseName(path);
    const chooser = menu(`role-${position}`, [words], choices, use?.whyNot ? say(use.whyNot) : undefined);
    chooser.firstElementChild?.setAttribute('aria-description', pick(`The role of ${name}`, `${name} 的用途`));
    return group(
      `file${isLeftOut ? ' unused' : ''}${use?.whyNot ? ' in-doubt' : ''}`,
      chooser,
      element('span', { class: 'mono', title: path }, name),
      iconButton('cross', pick(`Remove ${name}`, `移除 ${name}`), { click: (event: MouseEvent) => event.detail <= 1 && this.remove([file]) }),
    );
  }

  /** What an attached tensor states needs no mention: the form shows it. */
  private settings({ fromFiles, attachments }: Parts): HTMLElement[] {
    const sources = new Map<string, string[]>();
    for (const [key, value, origin] of fromFiles) {
      if (origin !== 'Inferred' && attachments.some(({ path }) => baseName(path) === origin.Read)) continue;
      const source = origin === 'Inferred' ? pick('Inferred:', '推断得出：') : pick(`From ${origin.Read}:`, `来自 ${origin.Read}：`);
      sources.set(source, [...(sources.get(source) ?? []), `${key}=${value}`]);
    }
    return [...sources].map(([source, pairs]) => {
      const brief = pairs.length > MOST_SPELLED ? pick(`${pairs.length} fields`, `${pairs.length} 个字段`) : span('mono', pairs.join(', '));
      return element('span', { class: 'origin', title: pairs.join('\n') }, span('faint', source), ' ', brief);
    });
  }

  private aside(files: Attachment[]): HTMLElement {
    const use = (given: Attachment[]): void =>
      this.change({ given: given.map((file) => (file.purpose === 'Unused' ? { ...file, purpose: 'ByName' } : file)), removed: [] });
    const choices: Choice[] = files.map((file) => ({ words: [pick('Use ', '使用 '), span('mono', file.path)], choose: () => use([file]) }));
    if (files.length > 1) choices.unshift({ words: [pick('Use them all', '全部使用')], choose: () => use(files) });
    const remark = pick('These came with other work, or other files took their place. No run reads them.', '这些文件属于其他内容，或已被别的文件取代，不参与运行。');
    const count = files.length;
    const names = files.map(({ path }) => baseName(path)).join(', ');
    return element(
      'div',
      { class: 'set-aside', id: 'set-aside' },
      menu('use-aside', [pick('Set aside', '已搁置')], choices, remark),
      element('span', { class: 'mono', title: names }, names),
      iconButton('cross', pick(`Discard the ${count} file${plural(count)} set aside`, `丢弃已搁置的 ${count} 个文件`), { click: () => this.remove(files) }),
    );
  }

  /** The button goes with what it removes, so the focus moves on to the menu. */
  private remove(files: Attachment[]): void {
    focus('files');
    this.change({ given: [], removed: files.map(({ path }) => path) });
  }
}
