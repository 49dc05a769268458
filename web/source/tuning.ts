// The Tune view's form for a source: which keys to vary, and their values. web/src/search/mod.rs reads `data-keys`.

import type { Field, Run } from './bridge';
import { element, fill, group, span } from './dom';
import { grouped, pick, plural } from './words';

/** How many values a list such as `1,2,8..32:8` has, or undefined if it cannot be read. */
function count(values: string): number | undefined {
  const items = values.split(/[,，]/).map((item) => item.trim()).filter(Boolean);
  const sizes = items.map((item) => {
    if (!item.includes('..')) return 1;
    const [, from, to, step = '1'] = /^(\d+)\.\.(\d+)(?::(\d+))?$/.exec(item) ?? [];
    return Math.ceil((Number(to) - Number(from)) / Number(step)) + 1;
  });
  return sizes.length > 0 && sizes.every((size) => Number.isFinite(size) && size > 0) ? sizes.reduce((a, b) => a + b) : undefined;
}

export class Tuning {
  private knobs?: Field[];
  /** By key. Until the user touches a knob, it follows the source. */
  private ticked = new Map<string, boolean>();
  private typed = new Map<string, string>();
  private others = '';
  private caption = span('faint');

  /** Without a run, the kernel is a built-in one. Source that is half typed has no knobs, so the last ones stay. */
  follow(run?: Run): void {
    const knobs = run && (run.view.form.entry.value === '' ? (this.knobs ?? []) : run.view.form.knobs);
    if (JSON.stringify(knobs) === JSON.stringify(this.knobs)) return;
    this.knobs = knobs;
    this.render();
  }

  render(): void {
    const place = document.getElementById('vary');
    if (!place) return;
    if (!this.knobs) return fill(place);
    const others = element('input', {
      id: 'vary-others',
      class: 'input mono',
      value: this.others,
      autocomplete: 'off',
      spellcheck: 'false',
      placeholder: pick('More: arg.n=8..64:8', '其他：arg.n=8..64:8'),
      'aria-label': pick('Other keys to vary, with spaces between them', '其他待调参数，以空格分隔'),
      input: () => {
        this.others = others.value;
        this.publish();
      },
    });
    fill(place, group('knobs', ...this.knobs.map((knob) => this.knob(knob)), others), this.caption);
    this.publish();
  }

  private isTicked = ({ key, isSet }: Field) => this.ticked.get(key) ?? isSet;
  private values = ({ key, choices }: Field) => this.typed.get(key) ?? choices.join(',');

  private knob(knob: Field): HTMLElement {
    const { key, name, value } = knob;
    const tick = element('input', {
      type: 'checkbox',
      id: `vary-${key}`,
      checked: this.isTicked(knob),
      change: () => {
        this.ticked.set(key, tick.checked);
        this.publish();
      },
    });
    const values = element('input', {
      id: `vary-values-${key}`,
      class: 'input mono',
      value: this.values(knob),
      autocomplete: 'off',
      'aria-label': pick(`Values of ${name}`, `${name} 的取值`),
      input: () => {
        this.typed.set(key, values.value);
        this.ticked.set(key, (tick.checked = true));
        this.publish();
      },
    });
    const title = value === '' ? key : pick(`${key}, now ${value}`, `${key}，当前为 ${value}`);
    return group('knob', element('label', { title }, tick, span('mono', name)), values);
  }

  private publish(): void {
    const ticked = (this.knobs ?? []).filter(this.isTicked).map((knob) => `${knob.key}=${this.values(knob)}`);
    const lines = [...ticked, ...this.others.split(/[\s&]+(?=[\w.]+=)/).filter((line) => line.trim() !== '')];
    document.getElementById('vary')?.setAttribute('data-keys', lines.join('\n'));
    const runs = lines.reduce((all, line) => all * (count(line.slice(line.indexOf('=') + 1)) ?? NaN), 1);
    if (lines.length === 0) this.caption.textContent = pick('Tick the keys to vary.', '请勾选要调的参数。');
    else if (Number.isNaN(runs)) this.caption.textContent = pick('Values read like 8,16,24 or 256..2048:256.', '取值的写法如 8,16,24 或 256..2048:256。');
    else {
      this.caption.textContent = pick(
        `${grouped(runs)} combination${plural(runs)}. Those that fail or change the result are dropped.`,
        `共 ${grouped(runs)} 种组合，只保留通过检查且结果不变的方案。`,
      );
    }
  }
}
