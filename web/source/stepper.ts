// Stepping by line. A step back costs what a step forward does, since the worker replays the block for each window.

import type { Page, Run, Statement, Statements, Variable } from './bridge';
import type { Code } from './code';
import { action, element, fill, group, iconButton, keepInView, span } from './dom';
import { grouped, pick } from './words';

/** Windows begin at multiples of this, which is half their length, so a statement comes with the one before it. */
const STRIDE = 64;
/** How many statements "Run to caret" looks through at one go. */
const MAX_SEARCH = 4096;

export class LineStepper {
  private toolbar = group('line-controls');
  private place = element('p', { id: 'line-place', role: 'status' });
  private variables = element('table', { id: 'variables' });
  private scroller = element('div', { class: 'variables', role: 'group', tabindex: 0 }, this.variables);
  readonly element = element('div', { id: 'line-stepper', keydown: (event: KeyboardEvent) => this.onKey(event) }, this.toolbar, this.place, this.scroller);
  private core = element('input', { class: 'input', id: 'line-core', type: 'number', min: 0, value: 0, input: () => this.chooseCore() });
  private slider: HTMLInputElement = element('input', { id: 'line-slider', type: 'range', min: 0, input: () => this.go(this.slider.valueAsNumber) });
  private run?: Run;
  private window?: Statements;
  private isOpen = false;
  private block = 0;
  private number = 0;
  /** The block's statements, if a window has reached their end, and else the most that are known. */
  private known = { count: 0, isAll: false };
  /** Counts the questions, so that only the latest is answered. */
  private asked = 0;

  constructor(private page: Page, private code: Code) {}

  reset() {
    [this.run, this.block, this.number, this.core.value] = [undefined, 0, 0, '0'];
    this.forget();
  }

  /** It keeps its place through an edit. */
  finish(run: Run) {
    if (run.blocks === null && this.run) return;
    this.run = run;
    this.block = Math.max(Math.min(this.block, (run.blocks ?? 0) - 1), 0);
    this.forget();
    if (this.isOpen) void this.go(this.number);
  }

  setOpen(isOpen: boolean) {
    if (this.isOpen && !isOpen) this.code.point();
    this.isOpen = isOpen;
    if (!isOpen) return;
    const button = (name: 'first' | 'left' | 'right', label: string, key: string, to: () => number) =>
      iconButton(name, label, { class: 'button', id: `line-${name}`, title: `${label} (${key})`, click: () => this.go(to()) });
    this.scroller.ariaLabel = pick('Variables', '变量');
    this.slider.ariaLabel = pick('Statement', '语句');
    fill(
      this.toolbar,
      element('label', { for: 'line-core' }, pick('Core', '核')),
      this.core,
      button('first', pick('First line', '回到开头'), 'Home', () => 0),
      button('left', pick('Previous line', '上一行'), '←', () => this.number - 1),
      button('right', pick('Next line', '下一行'), '→', () => this.number + 1),
      this.slider,
      action('button', pick('Run to caret', '运行到光标'), () => this.runToCaret(), 'line-caret'),
    );
    void this.go(this.number);
  }

  focus() {
    this.slider.focus({ preventScroll: true });
  }

  private forget() {
    [this.window, this.known] = [undefined, { count: 0, isAll: false }];
    this.asked++;
  }

  private chooseCore() {
    if (!Number.isInteger(this.core.valueAsNumber)) return;
    this.block = Math.max(Math.min(this.core.valueAsNumber, (this.run?.blocks ?? 0) - 1), 0);
    this.forget();
    void this.go(this.number);
  }

  private onKey(event: KeyboardEvent) {
    const to = { ArrowLeft: this.number - 1, ArrowRight: this.number + 1, Home: 0, End: this.known.count - 1 }[event.key];
    if (to === undefined || event.target === this.core || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    void this.go(to);
  }

  private at(number: number) {
    return this.window?.statements.find((statement) => statement.number === number);
  }

  /** Whether the answer is still wanted. */
  private async fetch(from: number) {
    const question = ++this.asked;
    const json = await this.page(['statements', this.block, from]);
    if (question !== this.asked) return false;
    if (json === null) {
      fill(this.place, span('faint', pick('Stepping goes on once the source runs.', '源码能够运行后即可继续逐行执行。')));
      return false;
    }
    const { total, statements } = (this.window = JSON.parse(json) as Statements);
    const seen = (statements.at(-1)?.number ?? 0) + 1;
    if (total !== null || statements.length === 0) this.known = { count: total ?? this.known.count, isAll: true };
    else if (!this.known.isAll) this.known.count = Math.max(this.known.count, seen + 1);
    return true;
  }

  private async go(wanted: number): Promise<void> {
    const number = (this.number = Math.max(this.known.isAll ? Math.min(wanted, this.known.count - 1) : wanted, 0));
    const before = Math.max(number - 1, 0);
    if (this.run?.blocks && !(this.at(number) && this.at(before))) {
      this.element.ariaBusy = 'true';
      if (!(await this.fetch(before - (before % STRIDE)))) return;
      if (!this.at(number) && number >= this.known.count && number > 0) return this.go(this.known.count - 1);
    }
    this.asked++;
    this.element.ariaBusy = 'false';
    if (this.isOpen) this.show(this.at(number));
  }

  /** Goes to the next statement on the caret's line. */
  private async runToCaret() {
    const [file, line] = [this.run?.view.files.indexOf(this.code.current), this.code.caretLine];
    const start = this.number;
    let next = start + 1;
    while (this.run?.blocks && next < start + MAX_SEARCH && !(this.known.isAll && next >= this.known.count)) {
      if (!this.at(next) && !(await this.fetch(next))) return;
      const found = this.window?.statements.find((it) => it.number >= next && it.line.file === file && it.line.line === line);
      if (found) return this.go(found.number);
      next = Math.max(this.window?.statements.at(-1)?.number ?? 0, next) + 1;
    }
    const count = grouped(next - start - 1);
    const words = pick(`Line ${line} is not among the next ${count} statements.`, `接下来的 ${count} 条语句不会执行到第 ${line} 行。`);
    fill(this.place, span('problem', words));
  }

  private show(statement?: Statement) {
    const { count, isAll } = this.known;
    this.core.max = String(Math.max((this.run?.blocks ?? 0) - 1, 0));
    if (document.activeElement !== this.core) this.core.value = String(this.block);
    this.slider.max = String(Math.max(count - 1, 0));
    this.slider.value = String(this.number);
    if (!statement) {
      fill(this.variables);
      return fill(this.place, span('faint', pick('This core executed no statements.', '该核没有执行任何语句。')));
    }
    const [file = '', { line }] = [this.run?.view.files[statement.line.file], statement.line];
    const [number, total] = [grouped(statement.number + 1), grouped(count)];
    const position = isAll ? pick(`${number} of ${total}`, `第 ${number} 步，共 ${total} 步`) : pick(`Statement ${number}`, `第 ${number} 步`);
    const hasUnits = this.window?.statements.some(({ unit }) => JSON.stringify(unit) !== JSON.stringify(statement.unit));
    this.slider.ariaValueText = position;
    this.code.point({ file, line });
    fill(
      this.place,
      hasUnits && span('tag', statement.unit === 'Cube' ? 'AIC' : `V${statement.unit.Vector}`),
      span('mono', statement.function),
      span('faint', pick(`before line ${line}`, `第 ${line} 行执行前`)),
      span('faint position', position),
    );
    const earlier = this.at(statement.number - 1);
    const row = ({ name, typeName, value }: Variable) => {
      const old = earlier?.variables.find((it) => it.name === name);
      const isChanged = earlier?.function === statement.function && old?.value !== value;
      return element(
        'tr',
        { class: isChanged ? 'changed' : undefined },
        element('th', { scope: 'row' }, name),
        element('td', {}, value ?? span('faint', pick('no value yet', '尚未赋值'))),
        element('td', { class: 'faint', title: typeName }, typeName),
      );
    };
    // Numbers first, since a kernel's mistakes are mostly in those. A pipe or a queue has nothing to show.
    const isNumber = ({ value }: Variable) => Number(/^(-?\d|true|false|$)/.test(value ?? ''));
    const shown = statement.variables.filter(({ value }) => value !== '{}').sort((a, b) => isNumber(b) - isNumber(a));
    fill(this.variables, element('tbody', {}, ...shown.map(row)));
    const changed = this.variables.querySelector<HTMLElement>('.changed');
    if (changed) keepInView(this.scroller, changed);
  }
}
