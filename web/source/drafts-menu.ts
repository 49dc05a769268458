// The bar above the editor: the list of drafts, whether this one is saved, and the ways to begin another.

import type { Page } from './bridge';
import type { Code } from './code';
import { action, element, fill, focus, group, icon, iconButton, span } from './dom';
import { type Draft, list, remove, write } from './drafts';
import { kernelName } from './intake';
import type { Project } from './project';
import { grouped, isChinese, pick, plural, say } from './words';

const BUTTON = 'drafts';

/** The name of its first kernel, or of its first file. */
function title({ files }: Draft) {
  return files.map(({ text }) => kernelName(text)).find(Boolean) ?? files[0]?.name ?? '';
}

function about({ files, savedAt }: Draft) {
  const [count, lines] = [files.length, files.reduce((sum, { text }) => sum + text.trimEnd().split('\n').length, 0)];
  const when = new Date(savedAt).toLocaleString(isChinese() ? 'zh-CN' : 'en', { dateStyle: 'medium', timeStyle: 'short' });
  return pick(`${when} · ${count} file${plural(count)}, ${grouped(lines)} line${plural(lines)}`, `${when} · ${count} 个文件，${grouped(lines)} 行`);
}

export class DraftsMenu {
  private button = element('button', { class: 'button quiet', id: BUTTON, click: () => this.setOpen(!this.listed) });
  private popover = element('div', { class: 'popover drafts', role: 'group', 'aria-labelledby': BUTTON });
  private anchor = group('popover-anchor', this.button, this.popover);
  private state = element('span', { id: 'draft-state', class: 'faint' });
  private starts = group('source-starts');
  readonly bar = group('source-drafts', this.anchor, this.state, this.starts);
  readonly warning = element('p', { class: 'source-remark problem', id: 'source-warning', role: 'alert' });
  /** While the list is open. A deleted draft keeps its row until then, so that it can be restored. */
  private listed?: { draft: Draft; isDeleted: boolean }[];

  constructor(private page: Page, private code: Code, private project: Project) {
    for (const name of ['pointerdown', 'focusin']) {
      addEventListener(name, ({ target }) => this.listed && target instanceof Node && !this.anchor.contains(target) && this.setOpen(false));
    }
    this.anchor.addEventListener('keydown', (event) => this.onKey(event));
    // Without a draft, the address bar is the only copy, and a closed tab takes that with it.
    addEventListener('beforeunload', (event) => project.storage.failure && event.preventDefault());
    this.starts.append(
      action('button quiet', '', () => this.begin(), 'new-draft'),
      action('button quiet', '', () => page(['choose', false])),
      action('button quiet', '', () => page(['choose', true])),
    );
  }

  render() {
    const { draft, failure } = this.project.storage;
    fill(this.button, pick('Drafts', '草稿'), icon('down'));
    this.button.ariaExpanded = String(Boolean(this.listed));
    this.state.textContent = failure ? pick('Not saved', '未保存') : draft ? pick('Saved', '已保存') : '';
    this.state.title = draft ? pick('In this browser only', '仅保存在此浏览器中') : '';
    const starts = [pick('New', '新建'), pick('Open files…', '打开文件…'), pick('Open folder…', '打开文件夹…')];
    starts.forEach((words, position) => this.starts.children[position]?.replaceChildren(words));
    const warning = this.warningWords();
    if (this.warning.textContent !== warning) this.warning.textContent = warning;
    this.warning.toggleAttribute('data-not-run', Boolean(this.project.refusal));

    this.popover.hidden = !this.listed;
    const rows = (this.listed ?? []).map((row) => this.row(row));
    const note = pick(
      'Edited source is saved in this browser. Opening a link or an example leaves every draft as it is.',
      '编辑过的源码保存在此浏览器中。打开链接或示例不会改动任何草稿。',
    );
    fill(this.popover, rows.length > 0 ? element('ul', {}, ...rows) : span('none', pick('No drafts yet.', '还没有草稿。')), span('faint', note));
  }

  private warningWords() {
    const { refusal, storage } = this.project;
    const unsaved = {
      full: pick("Not saved: the browser's storage is full. Delete old drafts, or keep a link.", '未能保存：浏览器存储已满。请删除旧草稿，或复制链接留存。'),
      blocked: pick('Not saved: the browser blocks storage. Copy a link to keep this source.', '未能保存：浏览器禁用了存储。请复制链接留存这份源码。'),
    };
    const unrun = refusal && `${say(refusal.message)} ${pick('The result and the link are of an earlier text.', '结果和链接仍是之前的版本。')}`;
    return [unrun, storage.failure && unsaved[storage.failure]].filter(Boolean).join(' ');
  }

  private row(row: { draft: Draft; isDeleted: boolean }) {
    const { draft, isDeleted } = row;
    const [name, id] = [title(draft), `delete-${draft.id}`];
    const toggle = () => {
      if (!isDeleted) remove(draft);
      row.isDeleted = !isDeleted || write(draft) !== undefined;
      this.project.draftsChanged();
    };
    const open = () => {
      this.setOpen(false);
      // Another tab may have written it since the list was made.
      this.project.openDraft(list().find((it) => it.id === draft.id) ?? draft);
      this.code.view.focus();
    };
    const isOpen = draft.id === this.project.storage.draft?.id;
    return element(
      'li',
      {},
      element('button', { class: 'draft', 'aria-current': isOpen && !isDeleted, disabled: isDeleted, click: open }, span('mono', name), span('faint', about(draft))),
      isDeleted ? action('link', pick('Restore', '恢复'), toggle, id) : iconButton('cross', pick(`Delete ${name}`, `删除 ${name}`), { id, click: toggle }),
    );
  }

  private begin() {
    this.project.create();
    this.code.view.focus();
  }

  private setOpen(isOpen: boolean) {
    this.listed = isOpen ? list().map((draft) => ({ draft, isDeleted: false })) : undefined;
    this.render();
  }

  private onKey(event: KeyboardEvent) {
    if (!this.listed || !['Escape', 'ArrowDown', 'ArrowUp'].includes(event.key)) return;
    event.preventDefault();
    if (event.key === 'Escape') {
      this.setOpen(false);
      return focus(BUTTON);
    }
    const rows = [...this.popover.querySelectorAll<HTMLElement>('.draft:enabled')];
    const position = rows.findIndex((row) => row.parentElement?.contains(document.activeElement));
    rows.at(event.key === 'ArrowDown' ? (position + 1) % rows.length : Math.max(position, 0) - 1)?.focus();
  }
}
