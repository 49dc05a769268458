// Where the time goes and what would save some: the editor's heat gutter, and the drawer's advice and table.
// Both are of one run, and show only while the text and the settings are those that ran.

import type { Advice, Advised, LineTime, Location, Page, Run } from './bridge';
import type { Code } from './code';
import { action, element, fill, group, span } from './dom';
import { type Heat, type Scale, adviceWords, bar, figure, longest, pipeName } from './heat';
import type { Lighting } from './lighting';
import type { Project } from './project';
import { pick } from './words';

/** Advice runs the kernel again, so it waits until the typing has paused. */
const PAUSE_MS = 400;
const MOST_ROWS = 12;
const LEAST_SHARE = 0.01;

const places = (advice: Advice): Location[] => [...(advice.file === undefined ? [] : [advice as Location]), ...advice.related];
const lastName = (path: string) => path.slice(path.lastIndexOf('/') + 1);

export class Profile {
  readonly element = group('profile');
  private timing?: { lines: LineTime[]; scale: Scale; work: string };
  private advised?: Advised;
  private isSearching = false;
  private isShown = false;
  private pause?: ReturnType<typeof setTimeout>;

  constructor(private page: Page, private code: Code, private project: Project, private lighting: Lighting, private changed: () => void) {}

  get adviceCount(): number {
    return this.isShown ? (this.advised?.advice.length ?? 0) : 0;
  }

  /** Call it after `Lighting.follow`. Without a run, there is nothing to show. */
  finish(run?: Run): void {
    clearTimeout(this.pause);
    this.advised = this.timing = undefined;
    this.isSearching = false;
    if (run?.timing) {
      const { lines, totalUs, mayAdvise } = run.timing;
      const { busyUs, waitUs } = longest(lines);
      const scale = { totalUs, longestUs: busyUs + waitUs, isMix: lines.some(({ core }) => core !== lines[0]?.core) };
      this.timing = { lines, scale, work: this.work };
      this.isSearching = mayAdvise;
      if (mayAdvise) this.pause = setTimeout(() => void this.ask(false), PAUSE_MS);
    }
    this.render();
  }

  /** The text or the settings may no longer be those that ran, or be so again. */
  check(): void {
    if (this.isCurrent !== this.isShown || (this.isShown && !this.code.hasHeat)) this.render();
  }

  render(): void {
    this.isShown = this.isCurrent;
    const timing = this.isShown ? this.timing : undefined;
    this.code.heat(timing && ((file) => ({ lines: this.heat(timing.lines, file), scale: timing.scale })));
    const nothing = this.timing ? pick('The times follow when this text has run.', '这份源码运行之后，即可看到各行耗时。') : pick('A run that ends shows the time of each line here.', '运行结束后，这里会显示每一行的耗时。');
    fill(this.element, ...(timing ? [...this.advice(), this.table(timing.lines, timing.scale)] : [span('nothing', nothing)]));
    this.changed();
  }

  /** All that a run depends on, beside its text. */
  private get work(): string {
    const { settings, attachments } = this.project.scenario;
    return JSON.stringify([settings, attachments]);
  }

  private get isCurrent(): boolean {
    return this.timing !== undefined && this.timing.work === this.work && this.lighting.isCurrent;
  }

  private async ask(isFull: boolean): Promise<void> {
    const { timing } = this;
    this.isSearching = true;
    if (isFull) this.render();
    const json = await this.page(['advice', isFull]);
    if (timing !== this.timing) return;
    this.isSearching = false;
    if (json !== null) this.advised = JSON.parse(json) as Advised;
    this.render();
  }

  private heat(lines: LineTime[], file: string): Heat[] {
    const byLine = new Map<number, Heat>();
    const at = (line: number) => byLine.get(line) ?? (byLine.set(line, { line, times: [], advice: [] }).get(line) as Heat);
    for (const time of lines) if (time.file === file) at(time.line).times.push(time);
    for (const advice of this.advised?.advice ?? []) {
      for (const place of places(advice)) if (place.file === file) at(place.line).advice.push(advice);
    }
    return [...byLine.values()];
  }

  private link({ file, line }: { file: string; line: number }) {
    const words = this.code.names.length > 1 ? `${lastName(file)}:${line}` : pick(`line ${line}`, `第 ${line} 行`);
    return action('link', words, () => this.code.goTo({ file, line, column: 1, length: 0 }));
  }

  private apply({ edits, numBlocks }: Advice): void {
    if (numBlocks === undefined) this.code.replaceLines(edits);
    else this.project.set(['numBlocks', String(numBlocks)]);
  }

  private advice() {
    const { advice = [], adviceComplete = true } = this.advised ?? {};
    const cards = advice.map((it) =>
      group(
        'advice',
        span('heat-mark'),
        group(
          '',
          element('p', {}, element('b', {}, ...adviceWords(it, 'message')), ' ', ...adviceWords(it, 'hint')),
          element('p', { class: 'advice-gain' }, span(it.tried ? 'tried' : 'faint', ...adviceWords(it, 'gain')), ...places(it).map((place) => this.link(place))),
        ),
        (it.edits.length > 0 || it.numBlocks !== undefined) && action('button', pick('Apply', '应用'), () => this.apply(it)),
      ),
    );
    const note = (...parts: (Node | string)[]) => [...cards, element('p', { class: 'profile-note' }, ...parts)];
    if (this.isSearching) return note(pick('Trying changes…', '正在试运行各项改动……'));
    if (!adviceComplete) return note(pick('The run is too long to try changes on it unasked. ', '本次运行较长，未自动试运行各项改动。'), action('link', pick('Try them', '开始试运行'), () => this.ask(true), 'try-changes'));
    return this.advised && cards.length === 0 ? note(pick('No advice: none of the usual changes would gain much.', '没有优化建议：常见的改动都不会带来明显收益。')) : cards;
  }

  private table(lines: LineTime[], scale: Scale) {
    const head = [pick('Line', '位置'), pick('Pipe', '流水'), pick('Busy µs', '工作 µs'), pick('Waits µs', '等待 µs'), '', pick('Source', '源码')];
    const row = (time: LineTime) => {
      const cells = [this.link(time), pipeName(time, scale), figure(time.busyUs), figure(time.waitUs), bar(time, scale), this.code.lineText(time).trim()];
      return element('tr', {}, ...cells.map((cell) => element('td', {}, cell)));
    };
    const listed = lines.slice(0, MOST_ROWS).filter(({ busyUs, waitUs }) => busyUs + waitUs >= LEAST_SHARE * scale.longestUs);
    return element(
      'table',
      { id: 'line-times' },
      element('thead', {}, element('tr', {}, ...head.map((name) => element(name ? 'th' : 'td', { scope: name ? 'col' : undefined }, name)))),
      element('tbody', {}, ...listed.map(row)),
    );
  }
}
