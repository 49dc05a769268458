// The part of the form that comes from the source: its entry, tensors, arguments, tiling and macros.

import type { Field, Form, Page, Run, Tensor } from './bridge';
import { Controls, type Shown } from './controls';
import { type Child, action, element, fill, group, iconButton, span } from './dom';
import type { Project } from './project';
import { type Emptied, bystandersOf, dtypeOf, keptTypes, shapeOf, twinsOf } from './tensors';
import { focusBox, isSettled, leftOpen, showWanted } from './wanted';
import { pick, say } from './words';

const DEFINE = 'define.';
const MOST_UNFOLDED = 10;
const CHIEF_OF_MATMUL = /\b(numBlocks|singleCore[MN]|base[MNK])$/;

const section = (title: string, extra: Child, ...parts: Child[]) =>
  element('section', {}, group('heading', element('h2', {}, title), extra), ...parts);

const label = (id: string, name: string) => element('label', { for: `source-${id}`, title: name }, element('code', {}, name));

/** A kernel that has not run yet gets its formula box at once: on its last tensor, or where a formula is given. */
function withFormulas(form: Form): Form {
  if (isSettled(form)) return form;
  const strayFor = ({ tensor }: Tensor): Field | undefined => form.strays.find(({ key }) => key === `expect.${tensor.name}`);
  const blank = ({ tensor }: Tensor): Field => ({ ...tensor, key: `expect.${tensor.name}`, value: '', isSet: false });
  const tensors = form.tensors.map((it) => ({ ...it, expect: it.expect ?? strayFor(it) ?? (it === form.tensors.at(-1) ? blank(it) : null) }));
  return { ...form, tensors, strays: form.strays.filter((stray) => !tensors.some(({ expect }) => expect === stray)) };
}

function fieldsOf({ entry, tensors, arguments: scalars, tiling, strays }: Form) {
  const ofTensors = tensors.flatMap(({ tensor, range, expect }) => [tensor, range ?? [], expect ?? []].flat());
  return [entry, ...ofTensors, ...scalars, ...tiling, ...strays];
}

export class SourceForm {
  private form?: Form;
  private run?: Run;
  private shown: Shown = { fields: new Map(), faults: [], wanted: [] };
  private controls: Controls;
  /** What the controls were built for. */
  private outline = '';
  /** A macro whose box has been emptied keeps its row while the caret is in it. */
  private defines: string[] = [];
  private isUnfolded = false;
  private emptied: Emptied = [];

  constructor(private page: Page, private project: Project) {
    this.controls = new Controls(page, project, this.shown);
  }

  reset() {
    this.form = this.run = undefined;
    this.outline = '';
    this.isUnfolded = false;
    this.forgetEdits();
    this.render();
  }

  /** The work has been changed from elsewhere, so a box must not go on showing what was typed in it. */
  forgetEdits(): void {
    this.emptied = [];
    this.controls.forgetEdits();
  }

  /** A source that is being edited keeps its form while it cannot be read, and so does a half-typed field. */
  finish(run: Run) {
    this.run = run;
    if (this.keepTypes(run.view.form)) return;
    const form = withFormulas(run.view.form);
    const isRefused = run.blocks === null && ['compile-error', 'not-modelled'].includes(run.findings[0]?.code ?? '');
    const isUnread = (isRefused || form.tensors.length === 0) && ['', this.form?.entry.value].includes(form.entry.value);
    const isTyping = document.activeElement?.matches('#source-form .control > input, .source-tensor input');
    if (run.blocks !== null || !this.form || !(isUnread || isTyping)) this.form = isRefused ? { ...form, strays: [] } : form;
    this.render();
  }

  /** Puts the caret in the first box that the run is waiting for. */
  focusWanted(): void {
    const [first] = this.run ? leftOpen(this.run) : [];
    if (first) focusBox(first);
  }

  /** Ends the edit that emptied a shape. Returns whether that has begun another run. */
  private keepTypes(form: Form): boolean {
    const kept = this.emptied.length > 0 && keptTypes(this.emptied.filter(([key]) => !this.controls.given(key)), form);
    if (!kept) return false;
    this.emptied = [];
    // The page is still telling of this run.
    queueMicrotask(() => this.controls.set(...kept));
    return kept.length > 0;
  }

  /** While a run is slow, its fields already show what the source chose for it, so that one pins the present value. */
  plan(valuesOf: (keys: string[]) => [key: string, value: string][]): void {
    for (const [key, value] of valuesOf([...this.shown.fields.keys()])) {
      const field = this.shown.fields.get(key);
      if (field) field.value = value;
    }
    this.controls.update();
  }

  render() {
    const { form } = this;
    const place = document.getElementById('source-form');
    this.shown.fields = new Map((form ? fieldsOf(form) : []).map((field) => [field.key, field]));
    this.shown.faults = this.run?.findings.filter(({ code }) => code === 'invalid-scenario') ?? [];
    this.shown.wanted = (this.run ? leftOpen(this.run) : []).map(({ key }) => key);
    showWanted(this.page, this.run);
    const given = this.project.scenario.given.map(([key]) => key).filter((key) => key.startsWith(DEFINE));
    const typedIn = this.defines.filter((key) => document.activeElement?.id === `source-${key}`);
    this.defines = [...new Set([...given, ...typedIn])].sort();

    const fixed = form?.tensors.map(({ tensor, isInput, isOutput }) => [form.entry.value === 'main' && dtypeOf(tensor.value), isInput, isOutput]);
    const lists = [form?.entry.choices.length, form?.strays.map(({ key }) => key), form?.tilerNotice, this.defines];
    const outline = JSON.stringify([pick('en', 'zh'), [...this.shown.fields.keys()], fixed, lists]);
    if (place && outline !== this.outline) {
      this.outline = outline;
      this.rebuild(place);
    }
    this.controls.update();
  }

  /** The box that is being typed in keeps its text and its caret. */
  private rebuild(place: HTMLElement) {
    const old = document.activeElement;
    const typing = old instanceof HTMLInputElement && place.contains(old) ? ([old.value, old.selectionStart, old.selectionEnd] as const) : undefined;
    this.controls.rebuild(() => fill(place, ...(this.form ? this.sections(this.form) : []), this.macros()));
    this.controls.update();
    if (typing && document.activeElement instanceof HTMLInputElement) {
      document.activeElement.value = typing[0];
      document.activeElement.setSelectionRange(typing[1], typing[2]);
    }
  }

  private sections(form: Form) {
    const help = pick('The kernel to launch, or main for the whole program.', '要启动的核函数；选择 main 则运行整个程序。');
    // Another entry has other parameters. A formula may still fit.
    const drops = (key: string) => /^(tensor|range|arg|tiling|file)\.|^(map|numBlocks)$/.test(key);
    const entry = () => this.controls.list('entry', { id: 'entry', label: pick('Entry', '入口'), help, drops });
    const others = form.tensors.length > 0 ? pick('Not in the source', '源码中没有') : pick('Given in the link', '链接中给定');
    const scalar = (field: Field) =>
      this.row(field, pick('A scalar argument or an attribute. Separate a list with commas.', '标量参数或属性，列表用逗号分隔。'));
    return [
      form.entry.choices.length > 0 && group('source-entry', element('h2', {}, pick('Entry', '入口')), entry()),
      form.strays.length > 0 && section(others, false, group('source-rows', ...form.strays.map((it) => this.stray(it)))),
      form.tensors.length > 0 && section(pick('Tensors', '张量'), false, ...form.tensors.map((it) => this.tensor(form, it))),
      form.arguments.length > 0 && section(pick('Arguments', '参数'), false, group('source-rows', ...form.arguments.map(scalar))),
      form.tiling.length > 0 && this.tiling(form),
    ];
  }

  private tensor(form: Form, { tensor: { key, name }, range, expect, isInput, isOutput }: Tensor) {
    const { controls } = this;
    // A main sets its own types and sizes. Its tensors are flat until they are given the shapes that a formula needs.
    const isOpen = form.entry.value !== 'main';
    const role = isInput && isOutput ? pick('in place', '输入兼输出') : isOutput ? pick('output', '输出') : pick('input', '输入');
    const twins = twinsOf(form, key);
    const bystanders = (): string[] => bystandersOf(this.form ?? form, key);
    const emptied = (before: Emptied): void => {
      this.emptied = before.filter(([it]) => controls.given(it));
      if (this.emptied.length > 0) this.project.set(...this.emptied.map(([it]): [string, string] => [it, '']));
    };
    const dtype = () =>
      controls.list(key, {
        id: `dtype.${name}`,
        label: pick(`Type of ${name}`, `${name} 的数据类型`),
        help: pick('The type of its elements.', '元素的数据类型。'),
        twins,
        bystanders,
        read: dtypeOf,
        write: (dtype, whole) => `${dtype}:${shapeOf(whole)}`,
      });
    const shape = () =>
      controls.textBox(key, {
        id: key,
        label: pick(`Shape of ${name}`, `${name} 的形状`),
        help: isOpen
          ? pick('Its extents, such as 8x2048.', '各维的长度，如 8x2048。')
          : pick('main sets its size. Give it extents, such as 127x63, for a formula such as matmul(a, b).', '大小由 main 决定。若要使用 matmul(a, b) 等公式，请写出各维的长度，如 127x63。'),
        twins,
        bystanders,
        emptied,
        read: shapeOf,
        write: (shape, whole) => `${dtypeOf(whole)}:${shape}`,
      });
    const values =
      range &&
      controls.textBox(range.key, {
        id: range.key,
        label: pick(`Range of ${name}`, `${name} 的取值范围`),
        help: pick('Its random values lie in from:to, such as -1:1.', '随机值的范围，写作“下限:上限”，如 -1:1。'),
      });
    const formula =
      expect &&
      controls.textBox(expect.key, {
        id: expect.key,
        label: pick(`Formula for ${name}`, `${name} 的期望公式`),
        help: pick('What it should equal, such as x + y or sinh(x). Without one, only the checks run.', '它应当等于什么，如 x + y 或 sinh(x)。留空则只做检查，不比对数值。'),
        placeholder: pick('a formula to verify it', '填写公式以验证数值'),
        follows: false,
      });
    return group(
      'source-tensor',
      span('about', element('code', {}, name), isSettled(form) && span('faint', role)),
      values && span('faint caption', pick('range', '取值范围')),
      isOpen ? dtype() : span('fixed-type', dtypeOf(controls.value(key))),
      shape(),
      values && group('range', values),
      formula && group('formula', span('faint', '='), formula),
    );
  }

  private row(field: Field, help: string, hasPin = false) {
    const box = this.controls.textBox(field.key, { id: field.key, label: field.name, help: [field.typeName, help].filter(Boolean).join(' · ') });
    return group('source-row', label(field.key, field.name), group('control', box, hasPin && this.controls.pin(field)));
  }

  private tiling({ tiling, tilerNotice }: Form) {
    const { controls } = this;
    const pinned = () => this.project.scenario.given.filter(([key]) => key === 'numBlocks' || key.startsWith('tiling.'));
    const unpin = action('link', pick('All auto', '全部自动'), () => controls.set(...pinned().map(([key]): [string, string] => [key, ''])));
    controls.onUpdate(() => (unpin.disabled = pinned().length === 0));
    const help = (field: Field) =>
      field.key === 'numBlocks'
        ? pick('How many copies of the kernel are launched.', '启动多少份核函数。')
        : pick('Type a value to use it in place of the computed one.', '输入数值即可替换计算出的值。');
    const paste = pick(' Pin a field, or paste a tiling log.', '可固定某个字段，或直接粘贴 Tiling 日志。');
    const rows = (fields: Field[]) => group('source-rows', ...fields.map((field) => this.row(field, help(field), true)));
    const isChief = ({ name }: Field, position: number) =>
      tiling.length <= MOST_UNFOLDED || (tilerNotice ? CHIEF_OF_MATMUL.test(name) : position < MOST_UNFOLDED - 2);
    const folded = tiling.filter((field, position) => !isChief(field, position));
    const more: HTMLDetailsElement = element(
      'details',
      { open: this.isUnfolded || folded.some(({ key }) => controls.given(key)), toggle: () => void (this.isUnfolded = more.open) },
      element('summary', {}, pick(`${folded.length} more fields`, `另有 ${folded.length} 个字段`)),
      rows(folded),
    );
    return section(
      'Tiling',
      unpin,
      tilerNotice && element('p', { id: 'tiler-notice' }, `${say(tilerNotice)}${paste}`),
      rows(tiling.filter(isChief)),
      folded.length > 0 && more,
    );
  }

  private stray({ key }: Field) {
    return group('source-row stray', element('code', { title: key }, key), this.remover(key, key));
  }

  private remover(key: string, name: string) {
    return iconButton('cross', pick(`Remove ${name}`, `移除 ${name}`), {
      click: () => {
        document.getElementById('source-new-macro')?.focus({ preventScroll: true });
        this.controls.set([key, '']);
      },
    });
  }

  private macros() {
    const help = pick('As -D gives it to the compiler.', '相当于编译选项 -D。');
    const row = (key: string) => {
      const name = key.slice(DEFINE.length);
      const box = this.controls.textBox(key, { id: key, label: name, help, follows: false });
      return group('source-row', label(key, name), group('control macro', box, this.remover(key, name)));
    };
    const add = () => {
      const [, name, value] = /^\s*(?:-D\s*)?([A-Za-z_]\w*)\s*(?:[=＝ ]\s*(.*\S))?\s*$/.exec(box.value) ?? [];
      box.ariaInvalid = String(!name && box.value.trim() !== '');
      if (!name) return this.page(['help', title, pick('Write NAME=VALUE, or NAME alone for 1.', '写作“名称=值”；只写名称则取 1。')]);
      box.value = '';
      this.controls.set([DEFINE + name, value ?? '1']);
    };
    const title = pick('Add a macro', '添加宏');
    const box = element('input', {
      class: 'input',
      id: 'source-new-macro',
      placeholder: pick('Add NAME=VALUE', '添加：名称=值'),
      'aria-label': title,
      autocomplete: 'off',
      autocapitalize: 'off',
      spellcheck: 'false',
      change: add,
    });
    return section(pick('Macros', '宏定义'), false, group('source-rows', ...this.defines.map(row), box));
  }
}
