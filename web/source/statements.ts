// The statements that one block executes. The worker replays the block for each window of them, so few are asked for.

import type { Page, Statement, Statements } from './bridge';

/** A window begins this far before the statement that is wanted, so that a step back finds its statement there too. */
const MARGIN = 32;
const MOST_KEPT = 8192;

/** The run that was asked about has given way to another, or to a source that does not run. */
export class Superseded extends Error {}

export class BlockStatements {
  private known = new Map<number, Statement>();
  /** Known once a window has reached the end. */
  total?: number;

  constructor(private page: Page, readonly block: number) {}

  /** Only what has been fetched. */
  peek(number: number): Statement | undefined {
    return this.known.get(number);
  }

  /** Undefined outside the block's statements. */
  async at(number: number): Promise<Statement | undefined> {
    // A window can be cut short before it gets there.
    for (const from of [this.known.has(number - 1) ? number : Math.max(number - MARGIN, 0), number]) {
      if (number >= 0 && number < (this.total ?? Infinity) && !this.known.has(number)) await this.fetch(from);
    }
    return this.known.get(number);
  }

  /** The last statement that begins before call number `call`. Loops keep the two numbers about in proportion. */
  async before(call: number): Promise<Statement | undefined> {
    const first = await this.at(0);
    if (!first || first.calls > call) return undefined;
    for (let attempt = 0; ; attempt++) {
      let low = first;
      let high: Statement | undefined;
      for (const statement of this.known.values()) {
        if (statement.calls <= call && statement.number > low.number) low = statement;
        if (statement.calls > call && statement.number < (high?.number ?? Infinity)) high = statement;
      }
      const end = high?.number ?? this.total ?? Infinity;
      if (low.number + 1 >= end) return low;
      const perCall = high ? (high.number - low.number) / (high.calls - low.calls) : low.number / Math.max(low.calls, 1);
      const inProportion = low.number + (call - low.calls) * perCall;
      // Where proportion misleads, halving or doubling bounds the search.
      const guess = attempt % 3 < 2 ? inProportion : end < Infinity ? (low.number + end) / 2 : 2 * low.number;
      await this.fetch(Math.max(Math.min(Math.floor(guess), end - 1) - MARGIN, low.number + 1));
    }
  }

  /** Makes room. A search needs all that it has fetched, so this is left to the time between two. */
  trim(): void {
    if (this.known.size > MOST_KEPT) this.known.clear();
  }

  private async fetch(from: number): Promise<void> {
    const json = await this.page(['statements', this.block, from]);
    if (json === null) throw new Superseded();
    const { total, statements } = JSON.parse(json) as Statements;
    for (const statement of statements) this.known.set(statement.number, statement);
    this.total = total ?? this.total;
  }
}
