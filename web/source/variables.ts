// A core's variables before one statement.

import type { Statement, Variable } from './bridge';
import { element, fill, group, keepInView, span } from './dom';
import { grouped, pick } from './words';

/** As web/src/stepper/calls.rs names it. */
export const unitName = ({ unit }: Statement): string => (unit === 'Cube' ? 'AIC' : `V${unit.Vector}`);

const isNumber = ({ value }: Variable): boolean => /^(-?\d|true|false|$)/.test(value ?? '');

export interface Shown {
  statement: Statement;
  /** The one before it, which tells what has just changed. */
  earlier?: Statement;
  /** The block's statements in all, if that is known. */
  total?: number;
  /** The block has more than one core. */
  hasUnits: boolean;
}

export class Variables {
  private place = element('p', { id: 'line-place', role: 'status' });
  private table = element('table', { id: 'variables' });
  private scroller = element('div', { class: 'variables', role: 'group', tabindex: 0 }, this.table);
  readonly element = group('statement', this.place, this.scroller);

  /** Why there are none to show. */
  explain(words: string): void {
    fill(this.place, span('faint', words));
    fill(this.table);
    this.scroller.hidden = true;
  }

  show({ statement, earlier, total, hasUnits }: Shown): void {
    const number = grouped(statement.number + 1);
    const ofAll = total === undefined ? '' : pick(` of ${grouped(total)}`, `，共 ${grouped(total)} 条`);
    fill(
      this.place,
      hasUnits && span('tag', unitName(statement)),
      span('mono', statement.function),
      span('faint', pick(`before line ${statement.line.line}`, `第 ${statement.line.line} 行执行前`)),
      span('faint position', pick(`Statement ${number}${ofAll}`, `第 ${number} 条语句${ofAll}`)),
    );
    const isComparable = earlier?.function === statement.function && unitName(earlier) === unitName(statement);
    const row = ({ name, typeName, value }: Variable): HTMLElement =>
      element(
        'tr',
        { class: isComparable && earlier.variables.find((it) => it.name === name)?.value !== value ? 'changed' : undefined },
        element('th', { scope: 'row' }, name),
        element('td', {}, value ?? span('faint', pick('no value yet', '尚未赋值'))),
        element('td', { class: 'faint', title: typeName }, typeName),
      );
    // Numbers first, since a kernel's mistakes are mostly in those. A pipe or a queue has nothing to show.
    const shown = statement.variables.filter(({ value }) => value !== '{}').sort((a, b) => Number(isNumber(b)) - Number(isNumber(a)));
    fill(this.table, element('tbody', {}, ...shown.map(row)));
    this.scroller.hidden = false;
    this.scroller.ariaLabel = pick('Variables', '变量');
    const changed = this.table.querySelector<HTMLElement>('.changed');
    if (changed) keepInView(this.scroller, changed);
  }
}
