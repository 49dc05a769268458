// Explains a name of the API: under the pointer, or at the caret on F1.

import { syntaxTree } from '@codemirror/language';
import { type EditorState, type Extension, StateEffect, StateField } from '@codemirror/state';
import { EditorView, type Tooltip, hoverTooltip, keymap, showTooltip } from '@codemirror/view';
import { type Name, lookUp } from './api';
import { element, group, span, withCode } from './dom';
import { pick, say } from './words';

const MOST_SIGNATURES = 4;
/** How far before the caret the call that it is inside may begin. */
const MOST_CHARACTERS = 600;

/** Parameters' names stand out from their types, since the rules speak of them. */
function signature(text: string, name: string): HTMLElement {
  const parts = text.replace(/^void /, '').split(new RegExp(`(\\b${name}\\b|(?<=[\\w>&*] )\\w+(?=[,);]| =))`));
  return element('li', {}, ...parts.map((part, position) => (position % 2 === 0 ? part : span(part === name ? 'code-call' : 'parameter', part))));
}

/** The signatures beyond `most` are folded away. */
export function card({ name, signatures, about, rules }: Name, most: number): HTMLElement {
  const shown = signatures.length > 0 ? signatures.slice(0, most) : [name];
  const more = signatures.length - shown.length;
  const rest = signatures.slice(most).map((it) => signature(it, name));
  const list = element('ul', { class: 'signatures' }, ...shown.map((it) => signature(it, name)));
  const unfold = (event: Event): void => {
    event.preventDefault();
    list.lastElementChild?.replaceWith(...rest);
  };
  if (more > 0) list.append(element('li', {}, element('button', { class: 'link', tabindex: -1, mousedown: unfold }, pick(`${more} more`, `另有 ${more} 个`))));
  return group(
    'api-card',
    list,
    about !== undefined && element('p', {}, ...withCode(say(about))),
    rules.length > 0 && element('ul', { class: 'rules' }, ...rules.map((rule) => element('li', {}, ...withCode(say(rule))))),
  );
}

/** Whether one of `texts` defines a function of this name, which is then the user's own. */
function isDefined(name: string, texts: string[]): boolean {
  const definition = new RegExp(`[\\w>&*]\\s+(\\w+::)?${name}\\s*\\([^(){};]*\\)\\s*(const\\s*)?\\{`);
  return texts.some((text) => definition.test(text));
}

function explain(state: EditorState, position: number, texts: string[]): (Tooltip & { name: Name }) | null {
  const word = state.wordAt(position);
  if (!word || /comment|string/i.test(syntaxTree(state).resolveInner(word.from, 1).name)) return null;
  const before = state.sliceDoc(Math.max(word.from - 40, 0), word.from);
  const name = lookUp(state.sliceDoc(word.from, word.to), before);
  if (!name) return null;
  const isCalled = /^\s*[(<]/.test(state.sliceDoc(word.to, word.to + 40));
  if (name.kind === 'function' && !before.endsWith('AscendC::') && (!isCalled || isDefined(name.name, texts))) return null;
  return { name, pos: word.from, end: word.to, create: () => ({ dom: card(name, MOST_SIGNATURES) }) };
}

/** The caret's own position, and then those of the names of the calls that it is inside, from the inmost on. */
function candidates(state: EditorState): number[] {
  const { head } = state.selection.main;
  const start = Math.max(head - MOST_CHARACTERS, 0);
  const text = state.sliceDoc(start, head);
  const positions = [head];
  let depth = 0;
  for (let at = text.length - 1; at >= 0 && text[at] !== ';'; at--) {
    if (text[at] === ')') depth++;
    if (text[at] !== '(') continue;
    if (depth > 0) depth--;
    else positions.push(start + text.slice(0, at).replace(/(<[^()]*>)?\s*$/, '').length);
  }
  return positions;
}

const show = StateEffect.define<Tooltip | null>();

/** What F1 has opened. It closes when the caret moves. */
const atCaret = StateField.define<Tooltip | null>({
  create: () => null,
  update(tooltip, { effects, docChanged, selection }) {
    const shown = effects.find((effect) => effect.is(show));
    return shown ? shown.value : docChanged || selection ? null : tooltip;
  },
  provide: (field) => showTooltip.from(field),
});

function close(view: EditorView): boolean {
  const isOpen = view.state.field(atCaret) !== null;
  if (isOpen) view.dispatch({ effects: show.of(null) });
  return isOpen;
}

/** `texts` gives every file of the project. */
export function hover(texts: () => string[]): Extension {
  const open = (view: EditorView): boolean => {
    const found = candidates(view.state).map((position) => explain(view.state, position, texts())).find(Boolean) ?? null;
    const facts = found && [found.name.signatures[0] ?? found.name.name, ...[found.name.about ?? [], found.name.rules].flat().map(say)];
    const words = facts?.join(' ').replaceAll('`', '') ?? pick('There is no name of the API at the caret.', '光标处没有 API 名称。');
    view.dispatch({ effects: [show.of(found), EditorView.announce.of(words)] });
    return true;
  };
  return [
    atCaret,
    hoverTooltip((view, position) => (view.state.field(atCaret) ? null : explain(view.state, position, texts())), { hideOnChange: true }),
    keymap.of([{ key: 'F1', run: open }, { key: 'Escape', run: close }]),
    EditorView.domEventObservers({ blur: (_, view) => queueMicrotask(() => close(view)) }),
  ];
}
