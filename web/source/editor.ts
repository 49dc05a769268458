// What the page calls. web/src/source/mod.rs declares the same methods.

import { type Library, type Line, type Page, type Run, isFinding } from './bridge';
import { Code } from './code';
import { focus, group } from './dom';
import { DraftsMenu } from './drafts-menu';
import { list, sameFiles } from './drafts';
import { download } from './download';
import { Drawer } from './drawer';
import { SourceForm } from './form';
import { splitter, sidebarToggle } from './frame';
import { type Dropped, hasKernel, sort } from './intake';
import { Lighting } from './lighting';
import { showOutputs } from './outputs';
import { Project } from './project';
import { Stepper } from './stepper';
import { Tabs } from './tabs';
import { showWelcome } from './welcome';
import { onLanguageChange, pick, say } from './words';

const lineOf = (file?: number, line?: number): Line | undefined => (file !== undefined && line ? { file, line } : undefined);

export class SourceEditor {
  private code: Code;
  private project: Project;
  private tabs: Tabs;
  private drafts: DraftsMenu;
  private form: SourceForm;
  private lighting: Lighting;
  private stepper: Stepper;
  private drawer: Drawer;
  private frame = [sidebarToggle(), splitter()] as const;
  private run?: Run;
  /** No kernel of this project has been read yet. */
  private isFresh = true;

  constructor(private page: Page, private library: Library) {
    this.code = new Code({
      edited: () => {
        this.project.typed();
        this.relight();
      },
      pastedAnother: (text) => this.paste(text),
      arranged: () => this.tabs.render(),
    });
    this.project = new Project(page, library, this.code, { opened: () => this.opened(), saved: () => this.drafts.render() });
    this.tabs = new Tabs(this.code, this.project, () => download(library, this.code.files));
    this.drafts = new DraftsMenu(page, this.code, this.project);
    this.form = new SourceForm(page, this.project);
    this.lighting = new Lighting(this.code);
    this.stepper = new Stepper(page, this.lighting);
    this.drawer = new Drawer(page, this.code, this.project, this.stepper.variables.element);
    this.code.view.contentDOM.addEventListener('blur', () => this.project.flush());
    // The habit of saving must not bring up the browser's dialog for saving the page.
    this.code.view.dom.addEventListener('keydown', (event) => {
      if (event.key !== 's' || !(event.ctrlKey || event.metaKey) || event.altKey) return;
      event.preventDefault();
      this.project.publish();
    });
    const [toggle, edge] = this.frame;
    document.getElementById('source')?.append(
      group('source-bar', toggle.element, this.drafts.bar, this.tabs.element),
      this.drafts.warning,
      this.tabs.remark,
      this.code.view.dom,
      this.drawer.element,
      edge.element,
    );
    this.translate();
    onLanguageChange(() => this.translate());
  }

  /** The page's scenario has changed. */
  show(scenario: string) {
    this.project.follow(scenario);
    this.welcome();
    this.form.render();
    this.relight();
  }

  /** A run has finished. A project that has just been opened, or been given its inputs, shows the line of its root cause. */
  finish(json: string) {
    const isFirst = this.run === undefined || this.run.findings[0]?.code === 'missing-file';
    this.run = JSON.parse(json) as Run;
    const [place] = this.run.findings.find(({ severity }) => severity === 'error')?.locations ?? [];
    if (this.run.blocks !== null) {
      this.lighting.follow(this.library.unpack(this.project.scenario.packed).map(([name, text]) => ({ name, text })));
      this.stepper.forget();
    }
    if (isFirst && place) this.code.reveal(place);
    this.form.finish(this.run);
    if (this.isFresh && this.mayTakeFocus()) this.form.focusWanted();
    this.isFresh &&= this.run.view.form.entry.value === '';
    this.drawer.finish(this.run);
    this.mark();
  }

  /** Lights the line that an element or a bar comes from. */
  point(file?: number, line?: number) {
    this.lighting.select(lineOf(file, line));
  }

  standAtCall(block: number, call: number, unit: string, file?: number, line?: number): void {
    this.drawer.setStepping(true);
    this.stepper.stand({ block, call, unit, line: lineOf(file, line) });
  }

  standAtStatement(block: number, statement: number): void {
    this.drawer.setStepping(true);
    this.stepper.stand({ block, statement });
  }

  leaveStepper(): void {
    this.drawer.setStepping(false);
    this.stepper.leave();
  }

  goTo(file: string, line: number, column: number) {
    this.code.goTo({ file, line, column, length: 0 });
  }

  examples() {
    return this.library.examples();
  }

  /** Opens the latest draft, or else something to start from. */
  resume() {
    const [latest] = list();
    if (latest) this.project.openDraft(latest);
    else this.editAsSource('kernel=add');
  }

  editAsSource(scenario: string) {
    this.refusing(() => this.page(['open', this.library.editAsSource(scenario)]));
    // The button that was pressed has gone with its form. A phone's keyboard would cover the result.
    if (document.activeElement?.id === 'edit-as-source') requestAnimationFrame(() => focus('current-file'));
  }

  /** A kernel was pasted outside the editor, or over a project that it is no part of. */
  paste(text: string) {
    this.refusing(() => this.project.create([{ name: 'kernel.asc', text }]));
  }

  /** Whether it has dealt with these files. A built-in kernel's data and tiling are the page's business. */
  async take(dropped: Dropped[]) {
    try {
      const { sources, data, isFolder } = await sort(this.library, dropped);
      const isOpen = this.project.scenario.isSource;
      const namesake = (name: string) => this.code.names.find((old) => `/${old}`.endsWith(`/${name}`));
      const isAnother = (isFolder && sources.length > 0) || sources.some((it) => hasKernel(it) && !namesake(it.name));
      if (!isOpen && !sources.some(hasKernel)) return false;
      if (!isOpen || (isAnother && !sameFiles(sources, this.code.files))) {
        this.project.create(sources, data);
        return true;
      }
      if (sources.length + data.length === 0) return this.passOver(dropped);
      for (const { name, text } of sources) this.code.put({ name: namesake(name) ?? name, text });
      this.page(['attach', data, false]);
      if (sources.length > 0) this.project.publish();
      this.page(['runAgain']);
    } catch (thrown) {
      const hint = pick('It may have been moved or be in use.', '它可能已被移动，或正被占用。');
      if (thrown instanceof DOMException) this.page(['refuse', pick('The browser cannot read a file.', '浏览器无法读取其中的文件。'), hint]);
      else this.refuse(thrown);
    }
    return true;
  }

  /** Only a chip's .ini is left for the page. */
  private passOver(dropped: Dropped[]) {
    if (dropped.length === 1 && /\.ini$/i.test(dropped[0]?.[0] ?? '')) return false;
    const message = pick('None of these files is source or data.', '这些文件中没有源码或数据。');
    this.page(['refuse', message, pick('Source ends in .asc, .cpp or .h, and data in .bin or .npy.', '源码的扩展名为 .asc、.cpp 或 .h，数据为 .bin 或 .npy。')]);
    return true;
  }

  private refusing(act: () => void) {
    try {
      act();
    } catch (thrown) {
      this.refuse(thrown);
    }
  }

  private refuse(thrown: unknown) {
    if (!isFinding(thrown)) throw thrown;
    this.page(['refuse', say(thrown.message), say(thrown.hint)]);
  }

  /** The text may no longer be the one that ran, or be so again. CodeMirror takes no change while it reports one. */
  private relight(): void {
    queueMicrotask(() => {
      this.lighting.check();
      this.stepper.refresh();
    });
  }

  /** Not from someone who is typing, nor from a page that has this one inside it. */
  private mayTakeFocus(): boolean {
    return !this.code.isTypedIn && !document.activeElement?.matches('input') && !document.documentElement.hasAttribute('data-embed');
  }

  private opened() {
    this.run = undefined;
    this.isFresh = true;
    this.form.reset();
    this.drawer.reset();
    this.tabs.reset();
    this.drafts.render();
    this.mark();
  }

  /** A damaged link leaves the editor blank too, and its verdict has to show. */
  private welcome() {
    const isEmpty = this.code.files.every(({ text }) => text.trim() === '');
    showWelcome(this.project.scenario.isSource && isEmpty && !this.project.isDamaged);
  }

  private mark() {
    this.welcome();
    showOutputs(this.run, this.project);
    // Underlines that are already there move with the text. New ones would be of the text as it was.
    if (!this.project.isAhead) this.code.underline(this.run?.findings ?? []);
  }

  private translate() {
    document.getElementById('source')?.setAttribute('aria-label', pick('Source', '源码'));
    this.code.translate();
    for (const part of [this.tabs, this.drafts, this.form, this.stepper, this.drawer, ...this.frame]) part.render();
    this.mark();
  }
}
