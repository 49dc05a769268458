// The form's controls. Each is built once and then brought up to date, so that typing in it is never disturbed.

import { type Field, type Finding, type Page, isFinding } from './bridge';
import { element, fill, group, icon } from './dom';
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
  /** Keys that take the same part along, for as long as it is the same in both. */
  twins?: string[];
  /** The other keys that a change unsets. */
  drops?(key: string): boolean;
}

const same = (text: string) => text;

export class Controls {
  private updates: (() => void)[] = [];

  /** `fields` has the latest run's value of each key, and `faults` its findings about the scenario. */
  constructor(private page: Page, private project: Project, private fields: Map<string, Field>, private faults: () => Finding[]) {}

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
    return this.given(key) ?? this.fields.get(key)?.value ?? '';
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

  /** The values that a control's key and its twins get when it holds `part`. */
  private change(key: string, part: string, { read = same, write = same, twins = [] }: Options) {
    const alike = twins.filter((twin) => this.given(twin) && read(this.value(twin)) === read(this.value(key)));
    return [key, ...alike].map((it): [string, string] => [it, part.trim() && write(part, this.value(it))]);
  }

  textBox(key: string, options: Options) {
    const { read = same } = options;
    let [refusal, before, isTyped]: [Finding?, string?, boolean?] = [];
    const problem = () => refusal ?? this.faults().find(({ message }) => message.en.includes(key));
    const help = () => {
      const found = problem();
      this.page(found ? ['help', say(found.message), say(found.hint)] : ['help', options.label, options.help]);
    };
    const type = () => {
      if (!isTyped) [before, isTyped] = [this.given(key), true];
      try {
        refusal = undefined;
        // Unsetting a key would lose the rest of its value, so that waits for the end of the edit.
        if (box.value.trim() || !options.write) this.send(...this.change(key, box.value, options));
      } catch (thrown) {
        if (!isFinding(thrown)) throw thrown;
        refusal = thrown;
      }
      update();
    };
    const finish = () => {
      if (isTyped && !box.value.trim()) this.send(...this.change(key, '', options));
      isTyped = refusal !== undefined;
      this.project.finishEdit();
      update();
    };
    const onKey = (event: KeyboardEvent) => {
      const step = { ArrowUp: 1, ArrowDown: -1 }[event.key];
      if (event.isComposing) return;
      if (event.key === 'Enter') finish();
      if (event.key === 'Escape' && isTyped) {
        event.preventDefault();
        refusal = undefined;
        isTyped = false;
        this.send(...this.change(key, read(before ?? ''), options));
        finish();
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
      paste: keepOneLine,
    });
    const update = () => {
      const text = read(this.value(key));
      if (!isTyped && box.value !== text) box.value = text;
      box.placeholder = options.placeholder ?? read(this.fields.get(key)?.value ?? '');
      box.ariaInvalid = String(problem() !== undefined);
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
        this.set(...dropped.map(([other]): [string, string] => [other, '']), ...this.change(key, select.value, options));
      },
    });
    this.onUpdate(() => {
      const chosen = read(this.value(key));
      const words = [...new Set([...(this.fields.get(key)?.choices ?? []), chosen])];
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

/** A formula or a macro has `=` in it, and the page would take that for a tiling log. A link still goes to the page. */
export function keepOneLine(event: ClipboardEvent) {
  if (!/\n|:\/\/|kernel=/.test(event.clipboardData?.getData('text').trim() ?? '')) event.stopPropagation();
}
