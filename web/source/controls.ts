// The form's controls. Each is built once and then brought up to date, so that typing in it is never disturbed.

import { type Field, type Finding, type Page, isFinding } from './bridge';
import { element, fill, focus, group, icon } from './dom';
import type { Project } from './project';
import { pick, say } from './words';

export interface Options {
  id: string;
  label: string;
  help: string;
  placeholder?: string;
  /** Whether it shows the source's value until the user gives one. */
  follows?: boolean;
  /** For a control that holds only part of its key's value. */
  read?(whole: string): string;
  write?(part: string, whole: string): string;
  /** Keys that take the same part along, if it was the same in both when the edit began. */
  twins?: string[];
  /** Keys that are given their present values first, lest they follow this one. */
  bystanders?(): string[];
  /** Takes over when the box is left empty, with the values that its key and its twins had before. */
  emptied?(before: Pair[]): void;
  /** The other keys that a change unsets. */
  drops?(key: string): boolean;
}

type Pair = [key: string, value: string];

/** What was so when an edit began. */
interface Edit {
  given: Pair[];
  /** The control's key and its twins. */
  edited: Pair[];
  bystanders: Pair[];
  /** Why what has been typed since cannot be taken. */
  refusal?: Finding;
}

/** What the controls show of the latest run. */
export interface Shown {
  fields: Map<string, Field>;
  /** Its findings about the scenario. */
  faults: Finding[];
  /** The keys that it cannot run without. */
  wanted: string[];
}

const same = (text: string) => text;

export class Controls {
  private updates: (() => void)[] = [];
  /** By the ID of the box. An edit outlives its box, since a keystroke can change the form. */
  private edits = new Map<string, Edit>();
  private isRebuilding = false;

  constructor(private page: Page, private project: Project, private shown: Shown) {}

  /** `build` makes new controls in place of all the old. */
  rebuild(build: () => void): void {
    this.updates = [];
    this.isRebuilding = true;
    build();
    this.isRebuilding = false;
    for (const id of this.edits.keys()) if (document.activeElement?.id !== `source-${id}`) this.edits.delete(id);
  }

  forgetEdits(): void {
    this.edits.clear();
  }

  update() {
    for (const update of this.updates) update();
  }

  onUpdate(update: () => void) {
    this.updates.push(update);
  }

  given(key: string) {
    return this.project.scenario.given.find(([name]) => name === key)?.[1];
  }

  value(key: string) {
    return this.given(key) ?? this.shown.fields.get(key)?.value ?? '';
  }

  set(...pairs: [key: string, value: string][]) {
    this.send(...pairs);
    this.project.finishEdit();
  }

  /** With a key of a tensor and no entry, a source that has a main would run its kernel instead. */
  private send(...pairs: [key: string, value: string][]) {
    if (this.value('entry') === 'main') pairs.unshift(['entry', 'main']);
    this.project.set(...pairs);
  }

  private begin(key: string, { read = same, twins = [], bystanders }: Options): Edit {
    const pair = (it: string): Pair => [it, this.value(it)];
    const pinned = bystanders?.().filter((it) => !this.given(it)) ?? [];
    const alike = twins.filter((twin) => (this.given(twin) || pinned.includes(twin)) && read(this.value(twin)) === read(this.value(key)));
    return { given: this.project.scenario.given, edited: [key, ...alike].map(pair), bystanders: pinned.map(pair) };
  }

  /** The keys that change when a control holds `part`. */
  private change({ edited, bystanders }: Edit, part: string, { write = same }: Options): Pair[] {
    return [...bystanders, ...edited.map(([key, whole]): Pair => [key, part.trim() && write(part, whole)])];
  }

  /** Puts back every key that an edit has changed, so that the scenario is exactly what it was. */
  private undo({ given }: Edit): void {
    const before = new Map(given);
    const keys = new Set([...given, ...this.project.scenario.given, ...this.project.scenario.halfTyped].map(([key]) => key));
    const changed = [...keys].filter((key) => before.get(key) !== this.given(key) || this.project.halfTyped(key) !== undefined);
    if (changed.length > 0) this.project.set(...changed.map((key): Pair => [key, before.get(key) ?? '']));
  }

  textBox(key: string, options: Options) {
    const { id, read = same } = options;
    const isWanted = (): boolean => this.shown.wanted.includes(key);
    const fault = (): Finding | undefined => (isWanted() ? undefined : this.shown.faults.find(({ keys }) => keys.includes(key)));
    const problem = () => this.edits.get(id)?.refusal ?? fault();
    const help = () => {
      const found = problem();
      this.page(found ? ['help', say(found.message), say(found.hint)] : ['help', options.label, options.help]);
    };
    const type = () => {
      const edit = this.edits.get(id) ?? this.begin(key, options);
      this.edits.set(id, edit);
      try {
        edit.refusal = undefined;
        // Unsetting a key would lose the rest of its value, so that waits for the end of the edit.
        if (box.value.trim() || !options.emptied) this.send(...this.change(edit, box.value, options));
      } catch (thrown) {
        if (!isFinding(thrown)) throw thrown;
        edit.refusal = thrown;
        this.project.halfType(key, box.value);
      }
      update();
    };
    const finish = () => {
      const edit = this.edits.get(id);
      if (this.isRebuilding || !edit) return;
      if (!edit.refusal) this.edits.delete(id);
      if (options.emptied && !box.value.trim()) options.emptied(edit.edited);
      else this.project.finishEdit();
      update();
    };
    const onKey = (event: KeyboardEvent) => {
      const step = { ArrowUp: 1, ArrowDown: -1 }[event.key];
      const edit = this.edits.get(id);
      if (event.isComposing) return;
      if (event.key === 'Enter') {
        finish();
        const next = this.shown.wanted.find((other) => other !== key && this.given(other) === undefined);
        if (next && box.value.trim()) focus(`source-${next}`);
      }
      if (event.key === 'Escape' && edit) {
        event.preventDefault();
        this.edits.delete(id);
        this.undo(edit);
        this.project.finishEdit();
        update();
      }
      if (step && /^-?\d{1,15}$/.test(box.value) && (box.value !== '0' || step > 0)) {
        event.preventDefault();
        box.value = String(Number(box.value) + step);
        type();
      }
    };
    const box: HTMLInputElement = element('input', {
      class: 'input',
      ...this.described(options, help),
      autocomplete: 'off',
      autocapitalize: 'off',
      spellcheck: 'false',
      input: (event: InputEvent) => event.isComposing || type(),
      compositionend: type,
      keydown: onKey,
      blur: finish,
      focus: () => this.given(key) === undefined && box.select(),
    });
    const update = () => {
      const isBlank = isWanted() && this.given(key) === undefined;
      const unreadable = this.project.halfTyped(key);
      const text = unreadable ?? (isBlank ? '' : read(this.value(key)));
      if (!this.edits.has(id) && box.value !== text) box.value = text;
      box.placeholder = isBlank ? pick('needed', '待填写') : (options.placeholder ?? read(this.shown.fields.get(key)?.value ?? ''));
      box.classList.toggle('is-wanted', isBlank);
      box.ariaInvalid = String(problem() !== undefined || unreadable !== undefined);
      box.classList.toggle('is-auto', options.follows !== false && this.given(key) === undefined);
      if (document.activeElement === box) help();
    };
    this.onUpdate(update);
    return box;
  }

  list(key: string, options: Options) {
    const { read = same } = options;
    const select: HTMLSelectElement = element('select', {
      class: 'input',
      ...this.described(options, () => this.page(['help', options.label, options.help])),
      change: () => {
        const dropped = this.project.scenario.given.filter(([other]) => options.drops?.(other));
        this.set(...dropped.map(([other]): [string, string] => [other, '']), ...this.change(this.begin(key, options), select.value, options));
      },
    });
    this.onUpdate(() => {
      const chosen = read(this.value(key));
      const words = [...new Set([...(this.shown.fields.get(key)?.choices ?? []), chosen])];
      if (words.join() !== [...select.options].map((it) => it.value).join()) {
        fill(select, ...words.map((word) => element('option', { value: word }, word || '–')));
      }
      select.value = chosen;
    });
    return group('control', select, icon('down'));
  }

  /** Makes a tiling field pinned or auto. */
  pin({ key, name }: Field) {
    const button = element('button', {
      class: 'pin',
      id: `pin-${key}`,
      'aria-label': pick(`Pin ${name}`, `固定 ${name}`),
      click: () => this.set([key, this.given(key) === undefined ? this.value(key) : '']),
    });
    this.onUpdate(() => {
      const isPinned = this.given(key) !== undefined;
      if (button.ariaPressed === String(isPinned)) return;
      button.ariaPressed = String(isPinned);
      button.title = isPinned ? pick('Pinned. Click to make it auto.', '已固定，点击恢复自动。') : pick("The source's choice. Click to pin it.", '由源码决定，点击固定。');
      fill(button, isPinned ? icon('pin') : pick('auto', '自动'));
    });
    return button;
  }

  private described({ id, label, help }: Options, show: () => void) {
    const hide = () => this.page(['help']);
    return { id: `source-${id}`, 'aria-label': label, 'aria-description': help, focusin: show, focusout: hide, pointerenter: show, pointerleave: hide };
  }
}
