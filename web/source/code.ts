// The text editor: one CodeMirror view, and a state for each file, so that each keeps its caret and its undo history.

import { acceptCompletion, closeBrackets, closeBracketsKeymap } from '@codemirror/autocomplete';
import { defaultKeymap, history, historyKeymap, indentWithTab } from '@codemirror/commands';
import { bracketMatching, indentOnInput, indentUnit } from '@codemirror/language';
import { type Diagnostic, lintGutter, nextDiagnostic, setDiagnostics } from '@codemirror/lint';
import { highlightSelectionMatches, search, searchKeymap } from '@codemirror/search';
import { Compartment, EditorState, type Text, StateEffect, StateField, type TransactionSpec } from '@codemirror/state';
import { Decoration, EditorView, highlightActiveLineGutter, highlightSpecialChars, keymap, lineNumbers, placeholder } from '@codemirror/view';
import type { Edit, Finding, Location, SourceFile } from './bridge';
import { completion } from './completion';
import { type Line, newLines } from './difference';
import { group, span, withCode } from './dom';
import { type Heat, type Scale, heatGutter, heatMarkers, setHeat } from './heat';
import { hover } from './hover';
import { hasKernel, isAnotherKernel } from './placement';
import { syntax } from './syntax';
import { isChinese, pick, say } from './words';
import { wrapping } from './wrapping';

const PHRASES = {
  Find: '查找', Replace: '替换为', next: '下一个', previous: '上一个', all: '全选', 'match case': '区分大小写',
  regexp: '正则表达式', 'by word': '全词匹配', replace: '替换', 'replace all': '全部替换', close: '关闭',
  'Go to line': '转到行', go: '转到', Completions: '补全', 'Control character': '控制字符',
  'current match': '当前匹配', 'on line': '所在行', 'replaced $ matches': '已替换 $ 处', 'replaced match on line $': '已替换第 $ 行的匹配',
};

const pointAt = StateEffect.define<number | null>();

/** The line that a selection or a step leads to. */
const pointed = StateField.define({
  create: () => Decoration.none,
  update(lines, transaction) {
    const start = transaction.effects.find((effect) => effect.is(pointAt))?.value;
    if (start === undefined) return lines.map(transaction.changes);
    return start === null ? Decoration.none : Decoration.set(Decoration.line({ class: 'code-pointed' }).range(start));
  },
  provide: (field) => EditorView.decorations.from(field),
});

/** The lines that the source before this one did not have. They are marked until the first edit. */
const differing = StateField.define({
  create: () => Decoration.none,
  update: (lines, { docChanged }) => (docChanged ? Decoration.none : lines),
  provide: (field) => EditorView.decorations.from(field),
});

const lineAt = (text: Text, number: number) => text.line(Math.min(Math.max(number, 1), text.lines));

/** A location counts characters, and CodeMirror counts UTF-16 units. */
function range(text: Text, { line, column, length }: Location) {
  const { from, text: whole } = lineAt(text, line);
  const characters = Array.from(whole);
  const offset = (count: number) => from + characters.slice(0, Math.max(count, 0)).join('').length;
  return { from: offset(column - 1), to: offset(column - 1 + length) };
}

function diagnostic(text: Text, finding: Finding, location: Location): Diagnostic {
  const [message, hint] = [say(finding.message), say(finding.hint)];
  return {
    ...range(text, location),
    severity: finding.severity === 'note' ? 'info' : finding.severity,
    message,
    renderMessage: () => group('code-finding', span('', ...withCode(message)), span('faint', ...withCode(hint))),
  };
}

interface Listener {
  edited(): void;
  /** A kernel that does not belong to these files was pasted over one of them, which is left as it is. */
  pastedAnother(text: string): void;
  /** Another file is on show, or the files' names or marks have changed. */
  arranged(): void;
}

export class Code {
  readonly view = new EditorView();
  private states = new Map<string, EditorState>();
  private language = new Compartment();
  private wasTyped = false;
  current = '';

  constructor(private listener: Listener) {}

  get names() {
    return [...this.states.keys()];
  }

  get files(): SourceFile[] {
    return this.names.map((name) => ({ name, text: this.state(name).doc.toString() }));
  }

  get caretLine() {
    return this.view.state.doc.lineAt(this.view.state.selection.main.head).number;
  }

  /** Whether it has the caret, and its last change was made by keys and not by pasting or opening. */
  get isTypedIn(): boolean {
    return this.view.hasFocus && this.wasTyped;
  }

  get marksDifferences() {
    return Boolean(this.view.state.field(differing, false)?.size);
  }

  get hasHeat(): boolean {
    return this.names.some((name) => this.state(name).field(heatMarkers).size > 0);
  }

  lineText({ file, line }: Line): string {
    return lineAt(this.state(file).doc, line).text;
  }

  /** Replaces all files, and shows the one with the kernel, or where a variant of the old files differs from them. */
  load(files: SourceFile[]) {
    this.wasTyped = false;
    const lines = newLines(this.files, files);
    this.states = new Map(files.map(({ name, text }) => [name, this.newState(text, lines.filter(({ file }) => file === name))]));
    this.display(lines[0]?.file ?? (files.find(hasKernel) ?? files[0])?.name ?? '');
  }

  show(name: string) {
    if (name === this.current || !this.states.has(name)) return;
    this.states.set(this.current, this.view.state);
    this.display(name);
  }

  /** Adds a file. In place of one with the same name, it is an edit that can be undone. */
  put({ name, text }: SourceFile) {
    if (this.states.has(name)) this.update(name, { changes: { from: 0, to: this.state(name).doc.length, insert: text } });
    else this.states.set(name, this.newState(text));
    this.show(name);
  }

  /** Adds a file under a name that none has, at a place among the others. */
  insert({ name, text }: SourceFile, position: number): void {
    const states = [...this.states];
    states.splice(position, 0, [name, this.newState(text)]);
    this.states = new Map(states);
    this.show(name);
  }

  /** Renames the file on show. */
  rename(name: string) {
    this.states = new Map(this.names.map((old) => [old === this.current ? name : old, this.state(old)]));
    this.display(name);
  }

  /** Removes the file on show, which must not be the only one. */
  remove() {
    const position = this.names.indexOf(this.current);
    this.states.delete(this.current);
    this.display(this.names[Math.max(position - 1, 0)] ?? '');
  }

  underline(findings: Finding[]) {
    for (const name of this.names) {
      const state = this.state(name);
      const here = (finding: Finding) => finding.locations.filter(({ file }) => file === name);
      const marks = findings.flatMap((finding) => here(finding).map((it) => diagnostic(state.doc, finding, it)));
      this.update(name, setDiagnostics(state, marks));
    }
  }

  /** Fills each file's gutter of time, or empties them all. */
  heat(of?: (file: string) => { lines: Heat[]; scale: Scale }): void {
    for (const name of this.names) {
      const heat = of?.(name);
      if (heat?.lines.length || this.state(name).field(heatMarkers).size > 0) this.update(name, { effects: setHeat.of(heat ?? null) });
    }
  }

  /** One edit of each file, which can be undone. Empty text takes its line away. */
  replaceLines(edits: Edit[]): void {
    for (const file of new Set(edits.map((edit) => edit.file))) {
      this.show(file);
      const { doc } = this.view.state;
      const change = ({ line, text }: Edit) => {
        const { from, to } = lineAt(doc, line);
        return { from, to: text === '' ? Math.min(to + 1, doc.length) : to, insert: text };
      };
      const changes = edits.filter((edit) => edit.file === file).map(change);
      const anchor = changes[0]?.from ?? 0;
      this.view.dispatch({ changes, selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: 'center' }), userEvent: 'input.paste' });
    }
    this.view.focus();
  }

  /** Brings a line into view, unless that would take the caret from someone who is typing. */
  reveal({ file, line }: Line) {
    if (this.view.hasFocus || !this.states.has(file)) return;
    this.show(file);
    this.scrollTo(lineAt(this.view.state.doc, line).from);
  }

  /** Lights and reveals a line, or lights none. */
  point(place?: Line) {
    for (const name of this.names) {
      const start = name === place?.file ? lineAt(this.state(name).doc, place.line).from : null;
      if (start !== null || this.state(name).field(pointed).size > 0) this.update(name, { effects: pointAt.of(start) });
    }
    if (place) this.reveal(place);
  }

  /** Puts the caret at a location. */
  goTo(location: Location) {
    if (!this.states.has(location.file)) return;
    this.show(location.file);
    this.point(location);
    const { from } = range(this.view.state.doc, location);
    this.view.dispatch({ selection: { anchor: from }, effects: EditorView.scrollIntoView(from, { y: 'center' }) });
    this.view.focus();
    // On a phone the editor is below the results.
    this.view.dom.scrollIntoView({ block: 'nearest' });
  }

  translate() {
    for (const name of this.names) this.update(name, { effects: this.language.reconfigure(words()) });
  }

  /** Only the text moves; `scrollIntoView` would move a phone's whole page too. */
  private scrollTo(position: number) {
    this.view.requestMeasure({
      read: (view) => view.lineBlockAt(Math.min(position, view.state.doc.length)),
      write({ top, height }, { scrollDOM: pane }) {
        const isInView = top >= pane.scrollTop + height && top + 3 * height <= pane.scrollTop + pane.clientHeight;
        if (!isInView) pane.scrollTop = top - pane.clientHeight / 2;
      },
    });
  }

  private state(name: string) {
    return (name === this.current ? undefined : this.states.get(name)) ?? this.view.state;
  }

  private update(name: string, change: TransactionSpec) {
    if (name === this.current) this.view.dispatch(change);
    else this.states.set(name, this.state(name).update(change).state);
  }

  private display(name: string) {
    this.current = name;
    this.view.setState(this.states.get(name) ?? this.newState(''));
    this.view.scrollDOM.scrollTo(0, 0);
    this.scrollTo(this.view.state.selection.main.head);
    this.listener.arranged();
  }

  private onPaste({ clipboardData }: ClipboardEvent) {
    const { doc, selection } = this.view.state;
    const isWhole = (doc.sliceString(0, selection.main.from) + doc.sliceString(selection.main.to)).trim() === '';
    const text = clipboardData?.getData('text') ?? '';
    const isAnother = isWhole && isAnotherKernel(text, doc.toString(), this.files.filter(({ name }) => name !== this.current));
    if (isAnother) this.listener.pastedAnother(text);
    return isAnother;
  }

  private newState(text: string, marked: Line[] = []) {
    const doc = EditorState.create({ doc: text }).doc;
    const starts = marked.map(({ line }) => lineAt(doc, line).from);
    return EditorState.create({
      doc,
      selection: { anchor: starts[0] ?? 0 },
      extensions: [
        lintGutter(),
        lineNumbers(),
        heatGutter,
        highlightActiveLineGutter(),
        highlightSpecialChars(),
        highlightSelectionMatches({ minSelectionLength: 2 }),
        history(),
        indentOnInput(),
        indentUnit.of('    '),
        bracketMatching(),
        closeBrackets(),
        search({ top: true }),
        syntax,
        wrapping,
        pointed,
        differing.init(() => Decoration.set(starts.map((start) => Decoration.line({ class: 'code-differs' }).range(start)))),
        completion(() => this.files.map(({ text }) => text)),
        hover(() => this.files.map(({ text }) => text)),
        this.language.of(words()),
        keymap.of([
          ...closeBracketsKeymap,
          ...defaultKeymap,
          ...searchKeymap,
          ...historyKeymap,
          { key: 'F8', run: nextDiagnostic },
          { key: 'Tab', run: acceptCompletion },
          indentWithTab,
        ]),
        // Dropped files go on to the page, which opens them as files.
        EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files.length), paste: (event) => this.onPaste(event) }),
        EditorView.updateListener.of(({ docChanged, startState, transactions }) => {
          if (docChanged) this.wasTyped = !transactions.some((it) => it.isUserEvent('input.paste'));
          if (docChanged) this.listener.edited();
          if (docChanged && startState.field(differing).size > 0) this.listener.arranged();
        }),
      ],
    });
  }
}

function words() {
  return [
    EditorState.phrases.of(isChinese() ? PHRASES : {}),
    placeholder(pick('Paste a kernel here, or drop its project folder.', '在此粘贴核函数代码，或拖入工程文件夹。')),
    EditorView.contentAttributes.of({
      'aria-label': pick('Source code. F1 explains the call at the caret. Escape, then Tab, leaves it.', '源码。按 F1 查看光标处接口的说明；先按 Esc 再按 Tab 可离开编辑器。'),
      tabindex: '0',
    }),
  ];
}
