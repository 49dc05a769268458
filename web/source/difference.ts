// What a source has that the one before it had not, so that a repair shows what it repairs.

import type { Location, SourceFile } from './bridge';

export type Line = Pick<Location, 'file' | 'line'>;

/** With more new lines than this, it is another source and not a variant. */
const MOST_LINES = 24;
/** Of the table that compares two texts. */
const MOST_CELLS = 1 << 20;

/** The numbers of the lines of `after` that are outside its longest common subsequence with `before`. */
function added(before: string[], after: string[]) {
  const width = after.length + 1;
  const table = new Uint16Array((before.length + 1) * width);
  const common = (old: number, line: number) => table[old * width + line] ?? 0;
  for (let old = before.length - 1; old >= 0; old--) {
    for (let line = after.length - 1; line >= 0; line--) {
      table[old * width + line] = before[old] === after[line] ? common(old + 1, line + 1) + 1 : Math.max(common(old + 1, line), common(old, line + 1));
    }
  }
  const numbers = [];
  for (let [old, line] = [0, 0]; line < after.length; ) {
    if (before[old] === after[line]) [old, line] = [old + 1, line + 1];
    else if (old < before.length && common(old + 1, line) >= common(old, line + 1)) old++;
    else numbers.push(++line);
  }
  return numbers;
}

/** None unless both have the same files, and differ only a little. */
export function newLines(before: SourceFile[], after: SourceFile[]): Line[] {
  const found: Line[] = [];
  for (const { name, text } of after) {
    const [old, lines] = [before.find((it) => it.name === name)?.text.split('\n'), text.split('\n')];
    if (!old || before.length !== after.length || old.length * lines.length > MOST_CELLS) return [];
    for (const line of added(old, lines)) if (lines[line - 1]?.trim()) found.push({ file: name, line });
    if (found.length > Math.min(MOST_LINES, after.reduce((sum, it) => sum + it.text.split('\n').length, 0) / 2)) return [];
  }
  return found;
}
