// The source's part of the Steps tab: moves by statement, the lit line and the variables.
// The core and the position are the page's (web/src/stepper), so that there is only one of each.

import type { Line, Page, Statement } from './bridge';
import { element, fill, group, icon, span } from './dom';
import { FractalView } from './fractals';
import { STACKED } from './frame';
import type { Lighting } from './lighting';
import { BlockStatements, Superseded } from './statements';
import { Variables, unitName } from './variables';
import { grouped, pick } from './words';

/** How many statements "Run to caret" looks through at one go. */
const MAX_SEARCH = 4096;
/** How far back from a call its own core's statement is looked for, among those of the block's other cores. */
const MAX_LOOK_BACK = 64;

interface AfterCall {
  call: number;
  unit: string;
  line?: Line;
}

export type Place = { block: number } & (AfterCall | { statement: number });

export class Stepper {
  readonly variables = new Variables();
  private fractals: FractalView;
  private remark = element('span', { id: 'line-remark', role: 'status' });
  private controls = group('line-controls');
  private isOpen = false;
  /** Undefined also while the page looks for its place in a new run. */
  private place?: Place;
  private statements?: BlockStatements;
  /** The statement that the page was last sent to. */
  private told?: Statement;
  /** The worker answers one question about statements at a time, so jobs wait their turn. */
  private queue = Promise.resolve();
  private waiting = 0;

  constructor(private page: Page, private lighting: Lighting) {
    this.fractals = new FractalView(page);
    document.addEventListener('keydown', (event) => this.onKey(event));
    STACKED.addEventListener('change', () => this.isOpen && this.placeControls());
  }

  stand(place: Place): void {
    this.place = place;
    this.isOpen = true;
    if (!this.controls.isConnected) this.placeControls();
    fill(this.remark);
    this.refresh();
  }

  leave(): void {
    if (!this.isOpen) return;
    this.isOpen = false;
    this.place = undefined;
    this.controls.remove();
    this.fractals.hide();
    this.lighting.stopStepping();
  }

  /** The views show another run. */
  forget(): void {
    this.statements = this.place = undefined;
  }

  render(): void {
    const button = (id: string, label: string, key: string, click: () => void, ...children: (Node | string)[]): HTMLElement =>
      element('button', { class: 'button', id, 'aria-label': label, title: key ? `${label} (${key})` : undefined, click }, ...children);
    const toCaret = pick('Run to caret', '运行到光标');
    fill(
      this.controls,
      span('', pick('Line', '行')),
      button('line-left', pick('Previous line', '上一行'), '↑', () => this.move(-1), icon('up')),
      button('line-right', pick('Next line', '下一行'), '↓', () => this.move(1), icon('down')),
      button('line-caret', toCaret, '', () => this.runToCaret(), toCaret),
      this.remark,
    );
    this.refresh();
  }

  /** Shows the place again, as after an edit. */
  refresh(): void {
    const { place } = this;
    if (!this.isOpen) return;
    if (!this.lighting.isCurrent) return this.showOutdated();
    if (!place) return;
    if ('call' in place) this.lighting.step(place.line);
    this.enqueue(async (statements) => {
      if (place === this.place) await this.show(statements, place);
    });
  }

  /** Where the Steps tab is a screen away from the editor, the moves by line stay with the lines. */
  private placeControls(): void {
    (STACKED.matches ? this.variables.element : document.getElementById('step-statements'))?.prepend(this.controls);
  }

  private showOutdated(): void {
    this.lighting.step();
    this.variables.explain(pick('These steps are of an earlier run. Stepping goes on once the source runs.', '这些步骤属于之前的一次运行。源码能够运行后即可继续单步执行。'));
  }

  private async show(statements: BlockStatements, place: Place): Promise<void> {
    const statement = 'call' in place ? await this.caller(statements, place) : await statements.at(place.statement);
    const earlier = statement && (await statements.at(statement.number - 1));
    // After an edit the block may have fewer statements.
    const last = statement || 'call' in place ? undefined : await statements.at((statements.total ?? 0) - 1);
    if (place !== this.place || !this.lighting.isCurrent) return;
    if (last) return this.goTo(last);
    if ('statement' in place) this.lighting.step(statement?.line);
    const call = 'call' in place ? place.call : Math.max((statement?.calls ?? 0) - 1, 0);
    if (('call' in place ? place.unit : statement && unitName(statement)) === 'AIC') this.fractals.show(place.block, call);
    else this.fractals.hide();
    if (!statement) return this.variables.explain(pick('This core executes no statement here.', '该核在此处没有执行任何语句。'));
    // The page knows the statement only by its number. A new run may have made other calls by then.
    if ('statement' in place && this.told !== statement) this.goTo(statement);
    const hasUnits = [statement, statements.peek(0) ?? statement].some((it) => unitName(it) !== 'V0');
    this.variables.show({ statement, earlier, total: statements.total, hasUnits });
  }

  private goTo(statement: Statement): void {
    if (!this.place) return;
    const { block } = this.place;
    this.told = statement;
    this.place = { block, statement: statement.number };
    this.page(['stepTo', block, statement.number, statement.calls]);
  }

  /** The statement that makes a call. A cube core that serves a Matmul has none, so it gets the one that asked. */
  private async caller(statements: BlockStatements, { call, unit, line }: AfterCall): Promise<Statement | undefined> {
    const last = await statements.before(call);
    const asks = (it: Statement): boolean => unit === 'AIC' && it.line.line === line?.line && it.line.file === line.file;
    for (let back = 0; last && back <= MAX_LOOK_BACK; back++) {
      const statement = await statements.at(last.number - back);
      if (!statement) break;
      if (unitName(statement) === unit || asks(statement)) return statement;
    }
    return unit === 'AIC' ? last : undefined;
  }

  /** Moves to the statement that `find` gives, from the numbers of those on either side of the place. */
  private travel(find: (statements: BlockStatements, previous: number, next: number) => Promise<Statement | undefined>): void {
    if (!this.lighting.isCurrent) return;
    this.enqueue(async (statements) => {
      const { place } = this;
      if (!place) return;
      const begun = 'call' in place ? ((await statements.before(place.call))?.number ?? -1) : place.statement;
      const found = await find(statements, 'call' in place ? begun : begun - 1, begun + 1);
      // The page may have moved meanwhile, and has the last word.
      if (found && JSON.stringify(place) === JSON.stringify(this.place)) this.goTo(found);
    });
  }

  private move(direction: -1 | 1): void {
    this.travel((statements, previous, next) => statements.at(direction < 0 ? previous : next));
  }

  private runToCaret(): void {
    const { file, line } = this.lighting.caret;
    this.travel(async (statements, _, next) => {
      let count = 0;
      for (; count < MAX_SEARCH; count++) {
        const statement = await statements.at(next + count);
        if (!statement) break;
        if (statement.line.file === file && statement.line.line === line) return statement;
      }
      fill(this.remark, pick(`Line ${line} is not among the next ${grouped(count)} statements.`, `接下来的 ${grouped(count)} 条语句不会执行到第 ${line} 行。`));
      return undefined;
    });
  }

  private enqueue(job: (statements: BlockStatements) => Promise<void>): void {
    const run = async (): Promise<void> => {
      const block = this.place?.block;
      if (block === undefined) return;
      const statements = (this.statements = this.statements?.block === block ? this.statements : new BlockStatements(this.page, block));
      statements.trim();
      try {
        await job(statements);
      } catch (thrown) {
        if (!(thrown instanceof Superseded)) throw thrown;
        if (this.isOpen && statements === this.statements) this.showOutdated();
      }
    };
    const count = (change: number): void => {
      this.waiting += change;
      this.variables.element.ariaBusy = String(this.waiting > 0);
    };
    count(1);
    this.queue = this.queue.then(run).catch(reportError).then(() => count(-1));
  }

  private onKey(event: KeyboardEvent): void {
    const { key, target } = event;
    if (!this.isOpen || (key !== 'ArrowUp' && key !== 'ArrowDown') || event.altKey || event.ctrlKey || event.metaKey) return;
    if (!(target instanceof Element) || !target.closest('#stepper, .line-controls') || target.matches('#step-core, .step-body')) return;
    event.preventDefault();
    if (!event.repeat || this.waiting === 0) this.move(key === 'ArrowUp' ? -1 : 1);
  }
}
