// The bar above the editor: the list of drafts, this one's name and whether it is saved, and the ways to begin another.

import type { Page } from './bridge';
import type { Code } from './code';
import { action, element, fill, focus, group, icon, iconButton, span } from './dom';
import { type Draft, list, remove, write } from './drafts';
import { kernelName } from './placement';
import type { Project } from './project';
import { grouped, isChinese, pick, plural, say } from './words';

const BUTTON = 'drafts';
const LONGEST_NAME = 80;

/** Without a name of the user's, that of its first kernel or of its first file. */
function title({ name, files }: Pick<Draft, 'name' | 'files'>): string {
  return name || (files.map(({ text }) => kernelName(text)).find(Boolean) ?? files[0]?.name ?? '');
}

function about({ files, attachments, savedAt }: Draft): string {
  const count = files.length;
  const lines = files.reduce((sum, { text }) => sum + text.trimEnd().split('\n').length, 0);
  const when = new Date(savedAt).toLocaleString(isChinese() ? 'zh-CN' : 'en', { dateStyle: 'medium', timeStyle: 'short' });
  const size = pick(`${count} file${plural(count)}, ${grouped(lines)} line${plural(lines)}`, `${count} 个文件，${grouped(lines)} 行`);
  const attached = attachments.length > 0 && pick(`${attachments.length} attached`, `${attachments.length} 个附件`);
  return [when, size, attached].filter(Boolean).join(' · ');
}

/** A deleted draft keeps its row while the list is open, so that it can be restored. */
interface Row {
  draft: Draft;
  isDeleted: boolean;
}

export class DraftsMenu {
  private button = element('button', { class: 'button quiet', id: BUTTON, click: () => this.setOpen(!this.listed) });
  private popover = element('div', { class: 'popover drafts', role: 'group', 'aria-labelledby': BUTTON });
  private anchor = group('popover-anchor', this.button, this.popover);
  private name = element('input', { id: 'draft-name', maxlength: LONGEST_NAME, autocomplete: 'off', spellcheck: 'false' });
  private state = element('span', { id: 'draft-state', class: 'faint' });
  private starts = group('source-starts');
  readonly bar = group('source-drafts', this.anchor, this.name, this.state, this.starts);
  readonly warning = element('p', { class: 'source-remark problem', id: 'source-warning', role: 'alert' });
  /** While the list is open. */
  private listed?: Row[];

  constructor(private page: Page, private code: Code, private project: Project) {
    for (const name of ['pointerdown', 'focusin']) {
      addEventListener(name, ({ target }) => this.listed && target instanceof Node && !this.anchor.contains(target) && this.setOpen(false));
    }
    this.anchor.addEventListener('keydown', (event) => this.onKey(event));
    this.name.addEventListener('change', () => project.rename(this.name.value));
    this.name.addEventListener('keydown', (event) => this.onNameKey(event));
    // Without a draft, the address bar is the only copy, and a closed tab takes that with it.
    addEventListener('beforeunload', (event) => project.storage.failure && event.preventDefault());
    this.starts.append(
      action('button quiet', '', () => this.begin(), 'new-draft'),
      action('button quiet', '', () => page(['choose', false])),
      action('button quiet', '', () => page(['choose', true])),
    );
  }

  render(): void {
    const { failure, standing, name } = this.project.storage;
    fill(this.button, pick('Drafts', '草稿'), icon('down'));
    this.button.ariaExpanded = String(Boolean(this.listed));
    if (document.activeElement !== this.name) this.name.value = name ?? '';
    this.name.placeholder = title({ files: this.code.files });
    this.name.ariaLabel = this.name.title = pick('Name of this draft', '此草稿的名称');
    const isSaved = standing === 'saved' && !failure;
    this.state.textContent = isSaved ? pick('Saved', '已保存') : failure || standing !== 'none' || this.project.isLoose ? pick('Not saved', '未保存') : '';
    this.state.title = isSaved ? pick('In this browser only', '仅保存在此浏览器中') : pick('An edit or a name saves it', '编辑或命名后即会保存');
    const starts = [pick('New', '新建'), pick('Open files…', '打开文件…'), pick('Open folder…', '打开文件夹…')];
    starts.forEach((words, position) => this.starts.children[position]?.replaceChildren(words));
    this.renderWarning();

    this.popover.hidden = !this.listed;
    const rows = (this.listed ?? []).map((row) => this.row(row));
    const note = pick(
      'Edited source is saved in this browser, with its form and its files. Only your own edits change a draft.',
      '编辑过的源码连同表单和附件保存在此浏览器中。只有你自己的编辑才会改动草稿。',
    );
    fill(this.popover, rows.length > 0 ? element('ul', {}, ...rows) : span('none', pick('No drafts yet.', '还没有草稿。')), span('faint', note));
  }

  private renderWarning(): void {
    const { refusal, storage } = this.project;
    const trouble = storage.failure ?? storage.standing;
    const unsaved = {
      full: pick("Not saved: the browser's storage is full. Delete old drafts, or keep a link.", '未能保存：浏览器存储已满。请删除旧草稿，或复制链接留存。'),
      blocked: pick('Not saved: the browser blocks storage. Copy a link to keep this source.', '未能保存：浏览器禁用了存储。请复制链接留存这份源码。'),
      deleted: pick('This draft has been deleted.', '此草稿已被删除。'),
      overtaken: pick('Another tab has changed this draft.', '另一个标签页修改了此草稿。'),
      saved: '',
      none: '',
    }[trouble];
    const unrun = refusal && `${say(refusal.message)} ${pick('The result and the link are of an earlier text.', '结果和链接仍是之前的版本。')}`;
    const words = [unrun, unsaved].filter(Boolean).join(' ');
    const remedy = trouble === 'deleted' ? pick('Save it again', '重新保存') : trouble === 'overtaken' ? pick('Save this one as a copy', '将当前内容另存为副本') : '';
    const save = (): void => {
      this.project.save();
      this.code.view.focus();
    };
    // An alert is read out each time that it is filled.
    if (this.warning.textContent !== [words, remedy].filter(Boolean).join(' ')) fill(this.warning, words, remedy && ' ', remedy && action('link', remedy, save));
    this.warning.toggleAttribute('data-not-run', Boolean(refusal));
  }

  private row(row: Row): HTMLElement {
    const { draft, isDeleted } = row;
    const name = title(draft);
    const id = `delete-${draft.id}`;
    // Another tab may have written it since the list was made.
    const latest = (): Draft => list().find((it) => it.id === draft.id) ?? draft;
    const toggle = (): void => {
      row.draft = latest();
      if (!isDeleted) remove(draft);
      row.isDeleted = !isDeleted || write(row.draft) !== undefined;
      this.project.draftsChanged();
    };
    const open = (): void => {
      this.setOpen(false);
      this.project.flush();
      this.project.openDraft(latest());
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

  private begin(): void {
    this.project.create();
    this.code.view.focus();
  }

  private setOpen(isOpen: boolean): void {
    this.listed = isOpen ? list().map((draft) => ({ draft, isDeleted: false })) : undefined;
    this.render();
  }

  private onNameKey(event: KeyboardEvent): void {
    if (event.isComposing || (event.key !== 'Enter' && event.key !== 'Escape')) return;
    event.preventDefault();
    if (event.key === 'Escape') this.name.value = this.project.storage.name ?? '';
    this.code.view.focus();
  }

  private onKey(event: KeyboardEvent): void {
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
