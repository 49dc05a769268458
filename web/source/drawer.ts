// Below the editor: what the run printed, a host program's files, the time by line, and the stepper's variables.

import type { Page, Run, SourceFile, SourceView } from './bridge';
import type { Code } from './code';
import { type Child, action, element, fill, group, icon, span } from './dom';
import { STACKED } from './frame';
import { choose, verdict } from './outputs';
import type { Profile } from './profile';
import type { Project } from './project';
import { grouped, pick, plural } from './words';

type Part = 'output' | 'files' | 'time' | 'lines';

const titles = () => ({ output: pick('Output', '输出'), files: pick('Files', '文件'), time: pick('Time', '耗时'), lines: pick('Variables', '变量') });

/** For a file that no kernel was seen to read: of the types that divide the file, the one that the source names most. A bias is mostly float. */
function likelyType(files: SourceFile[], path: string, bytes: number) {
  const uses = (word: string) => files.reduce((sum, { text }) => sum + text.split(new RegExp(`\\b${word}\\b`)).length, 0);
  if (bytes % 2 !== 0) return 'int8';
  if (bytes % 4 === 0 && (/bias/i.test(path) || uses('float') >= Math.max(uses('half'), uses('bfloat16_t')))) return 'float';
  return uses('bfloat16_t') > uses('half') ? 'bfloat16' : 'half';
}

export class Drawer {
  private bar = element('div', { class: 'drawer-bar', role: 'group' });
  private body = element('div', { id: 'drawer-body', role: 'group', tabindex: 0 });
  readonly element = group('drawer', this.bar, this.body);
  private view?: SourceView;
  private part?: Part;
  /** Until the user opens or closes a part, the one that has something to say opens itself. */
  private isChosen = false;
  private isStepping = false;
  /** The output is of an earlier run. */
  private isStale = false;

  constructor(private page: Page, private code: Code, private project: Project, private variables: HTMLElement, private profile: Profile) {}

  /** The variables come and go with the Steps tab. */
  setStepping(isStepping: boolean): void {
    if (isStepping === this.isStepping) return;
    this.isStepping = isStepping;
    if (isStepping) this.part = 'lines';
    else if (this.part === 'lines') this.part = undefined;
    this.render();
  }

  reset() {
    this.view = undefined;
    this.part = this.isStepping ? 'lines' : undefined;
    this.isChosen = this.isStale = false;
    this.render();
  }

  finish(run: Run) {
    const { view } = run;
    const isSilent = run.blocks === null && !view.hostPrinted && view.missingFiles.length === 0;
    this.isStale = isSilent && this.view !== undefined;
    if (this.isStale) return this.render();
    this.view = view;
    if (view.missingFiles.some(({ generate }) => !generate.value)) this.part = 'files';
    else if (!this.isChosen) this.part ??= view.hostPrinted || view.printed.length > 0 ? 'output' : view.writtenFiles.length > 0 ? 'files' : undefined;
    this.render();
  }

  render() {
    if (this.part === 'files' && this.fileCount === 0) this.part = undefined;
    const { view, part } = this;
    this.renderBar();
    this.body.hidden = !part;
    this.body.tabIndex = part === 'lines' ? -1 : 0;
    this.body.ariaLabel = part ? titles()[part] : null;
    const standing = part === 'lines' ? this.variables : part === 'time' ? this.profile.element : undefined;
    this.body.classList.toggle('stale', this.isStale && !standing);
    if (standing?.isConnected) return;
    fill(this.body, ...(standing ? [standing] : part === 'files' && view ? this.files(view) : this.printed()));
  }

  renderBar(): void {
    const { view } = this;
    const texts = [view?.hostPrinted ?? '', ...(view?.printed ?? []).map(({ text }) => text)];
    const lines = texts.reduce((sum, text) => sum + (text ? text.trimEnd().split('\n').length : 0), 0);
    const files = this.fileCount;
    const button = (part: Part, tag?: Child) => {
      const toggle = () => {
        // Giving the stepper the focus would scroll a phone away from the editor.
        if (part === 'lines' && !this.isStepping) return STACKED.matches ? document.getElementById('tab-steps')?.click() : this.page(['showSteps']);
        this.part = this.part === part ? undefined : part;
        this.isChosen = true;
        this.render();
      };
      const attributes = { id: `drawer-${part}`, 'aria-expanded': this.part === part, 'aria-controls': 'drawer-body', click: toggle };
      return element('button', attributes, titles()[part], tag, this.part === part && icon('down'));
    };
    const counted = (count: number) => count > 0 && span('tag', grouped(count));
    const tips = this.profile.adviceCount;
    const advice = tips > 0 && span('tag advised', span('heat-mark'), pick(`${tips} tip${plural(tips)}`, `${tips} 条建议`));
    fill(this.bar, button('output', counted(lines)), files > 0 && button('files', counted(files)), button('lines'), button('time', advice));
  }

  private get fileCount(): number {
    return (this.view?.missingFiles.length ?? 0) + (this.view?.writtenFiles.length ?? 0);
  }

  private printed() {
    const { hostPrinted = '', printed = [], exitStatus = null } = this.view ?? {};
    const row = (who: string, text: string) => group('printed', span('who', who), element('pre', {}, text.trimEnd()));
    const rows = [...(hostPrinted ? [row('Host', hostPrinted)] : []), ...printed.map(({ core, text }) => row(core, text))];
    if (exitStatus !== null) rows.push(group('printed', span('who'), span('faint', pick(`main returned ${exitStatus}`, `main 返回 ${exitStatus}`))));
    return rows.length > 0 ? rows : [span('nothing', pick('Nothing was printed. AscendC::printf shows here, core by core.', '没有任何输出。AscendC::printf 的内容会按核显示在这里。'))];
  }

  private files({ missingFiles, writtenFiles, outputs }: SourceView) {
    const row = (path: string, bytes: number, state: Node, ...actions: (Node | false | undefined)[]) =>
      group('program-file', span('mono', path), span('faint', `${grouped(bytes)} B`), state, group('actions', ...actions));
    const set = (...pairs: [string, string][]) => {
      this.project.set(...pairs);
      this.project.finishEdit();
    };
    // A program stops at its first missing file. With one ID, the focus goes on to the next one's button.
    const first = missingFiles.findIndex(({ generate, canGenerate }) => canGenerate && !generate.value);
    const missing = missingFiles.map(({ path, bytes, readAs, canGenerate, generate: { key, value, choices } }, position) => {
      if (!canGenerate && !value) {
        const why = pick('It reaches no kernel, so random values will not do. Drop the file.', '它不会传给核函数，随机数据无法代替，请拖入该文件。');
        return row(path, bytes, span('tag error', pick('missing', '缺失')), span('faint', why));
      }
      const chosen = value || readAs || likelyType(this.code.files, path, bytes);
      const types = choices.map((type) => element('option', { selected: type === chosen }, type));
      const label = pick(`Type of ${path}`, `${path} 的数据类型`);
      const select: HTMLSelectElement = element('select', { class: 'input', id: `file-type-${position}`, 'aria-label': label, change: () => value && set([key, select.value]) }, ...types);
      const generate = action('button primary', pick('Generate', '生成'), () => set([key, select.value]), position === first ? 'generate' : undefined);
      const state = value ? span('tag', pick('random values', '随机生成')) : span('tag error', pick('missing', '缺失'));
      return row(path, bytes, state, group('control', select, icon('down')), !value && generate);
    });
    const written = writtenFiles.map(({ path, bytes, tensor }, position) => {
      const output = outputs.find(({ name }) => name === tensor);
      const view = (name: string) => {
        if (name !== this.view?.shown) choose(this.project, name);
        this.page(['showValues']);
      };
      return row(
        path,
        bytes,
        output ? verdict(output) : span('tag', pick('written', '已写出')),
        output && action('link', pick('View', '查看'), () => view(output.name), `view-${position}`),
        action('link', pick('Download', '下载'), () => this.page(['download', path]), `download-${position}`),
      );
    });
    const note = pick(
      'Drop .bin files to give the program its inputs. A golden.bin, or a formula in the form, verifies its output.',
      '拖入 .bin 文件即可作为程序的输入；golden.bin 或表单中的公式可用于验证输出。',
    );
    return [...missing, ...written, span('note', note)];
  }
}
