// What the page calls. web/src/source/mod.rs declares the same methods.

import { type Library, type Line, type Page, type Run, type RunFiles, type Usage, type Work, isFinding } from './bridge';
import { Code } from './code';
import { focus, group } from './dom';
import { DraftsMenu } from './drafts-menu';
import { list } from './drafts';
import { download } from './download';
import { Drawer } from './drawer';
import { Attachments } from './files/attachments';
import { Strip } from './files/strip';
import { SourceForm } from './form';
import { splitter, sidebarToggle } from './frame';
import { Intake } from './intake';
import { Lighting } from './lighting';
import { showOutputs } from './outputs';
import { Profile } from './profile';
import { Project } from './project';
import { Stepper } from './stepper';
import { Tabs } from './tabs';
import { Tuning } from './tuning';
import { showWelcome } from './welcome';
import { Refusal, onLanguageChange, pick, say } from './words';

const lineOf = (file?: number, line?: number): Line | undefined => (file !== undefined && line ? { file, line } : undefined);

export class SourceEditor {
  private code: Code;
  private project: Project;
  private attachments: Attachments;
  private strip: Strip;
  private intake: Intake;
  private tabs: Tabs;
  private drafts: DraftsMenu;
  private form: SourceForm;
  private lighting: Lighting;
  private stepper: Stepper;
  private profile: Profile;
  private drawer: Drawer;
  private tuning = new Tuning();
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
    this.project = new Project(page, library, this.code, {
      opened: () => this.opened(),
      formChanged: () => this.form.forgetEdits(),
      saved: () => this.drafts.render(),
    });
    this.attachments = new Attachments(page, library);
    this.strip = new Strip(this.attachments.store, (change) => void this.attachments.change(change).catch((thrown: unknown) => this.refuse(thrown)));
    this.intake = new Intake(page, library, this.code, this.project, this.attachments);
    this.tabs = new Tabs(this.code, this.project, () => download(library, this.code.files));
    this.drafts = new DraftsMenu(page, this.code, this.project);
    this.form = new SourceForm(page, this.project);
    this.lighting = new Lighting(this.code);
    this.stepper = new Stepper(page, this.lighting);
    this.profile = new Profile(page, this.code, this.project, this.lighting, () => this.drawer.renderBar());
    this.drawer = new Drawer(page, this.code, this.project, this.stepper.variables.element, this.profile);
    this.code.view.contentDOM.addEventListener('blur', () => {
      this.project.flush();
      this.project.finishEdit();
    });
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

  /** The page's work has changed. */
  show(): void {
    this.project.follow();
    this.strip.show(this.project.scenario);
    if (!this.project.scenario.isSource) this.tuning.follow();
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
    this.profile.finish(this.run);
    this.drawer.finish(this.run);
    this.tuning.follow(this.run);
    this.mark();
  }

  /** A run is slow. Its scenario has the values that the source chose. */
  plan(scenario: string): void {
    this.form.plan((keys) => this.library.valuesOf(scenario, keys));
  }

  /** What the latest run made of its files. */
  showUsage(json?: string): void {
    this.strip.finish(json === undefined ? undefined : (JSON.parse(json) as Usage));
  }

  runFiles(work: Work): Promise<RunFiles> {
    return this.attachments.runFiles(work);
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

  pasteSettings(text: string): void {
    this.intake.pasteSettings(text).catch((thrown: unknown) => this.refuse(thrown));
  }

  /** Files were dropped, pasted or chosen. */
  take(files: File[], entries: (FileSystemEntry | null)[], purpose: Uint8Array): Promise<void> {
    return this.intake.take(files, entries, this.library.purpose(purpose)).catch((thrown: unknown) => this.refuse(thrown));
  }

  private refusing(act: () => void) {
    try {
      act();
    } catch (thrown) {
      this.refuse(thrown);
    }
  }

  private refuse(thrown: unknown) {
    if (thrown instanceof Refusal) return this.page(['refuse', thrown.message, thrown.hint]);
    if (isFinding(thrown)) return this.page(['refuse', say(thrown.message), say(thrown.hint)]);
    if (!(thrown instanceof DOMException)) return reportError(thrown);
    const hint = pick('It may have been moved or be in use.', '它可能已被移动，或正被占用。');
    this.page(['refuse', pick('The browser cannot read a file.', '浏览器无法读取其中的文件。'), hint]);
  }

  /** The text may no longer be the one that ran, or be so again. CodeMirror takes no change while it reports one. */
  private relight(): void {
    queueMicrotask(() => {
      this.lighting.check();
      this.profile.check();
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
    this.profile.finish();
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
    for (const part of [this.strip, this.tabs, this.drafts, this.form, this.stepper, this.profile, this.drawer, this.tuning, ...this.frame]) part.render();
    this.mark();
  }
}
