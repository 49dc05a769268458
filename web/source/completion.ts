// Completes the API's names, and the project's own.

import { type Completion, type CompletionContext, autocompletion } from '@codemirror/autocomplete';
import { syntaxTree } from '@codemirror/language';
import { NAMES, type Name } from './api';
import { card } from './hover';

const API = new Set(NAMES.map(({ name }) => name));

/** The names of its first signature's parameters. */
function parameters({ kind, signatures: [first] }: Name): string | undefined {
  const list = kind === 'function' ? first?.slice(first.indexOf('(') + 1, -1) : undefined;
  return list === undefined ? undefined : `(${list.replace(/ = [^,]+/g, '').replace(/[^,\s][^,]* /g, '')})`;
}

function complete(context: CompletionContext, texts: string[]) {
  const word = context.matchBefore(/[A-Za-z_]\w*/);
  const from = word?.from ?? context.pos;
  const before = context.state.sliceDoc(Math.max(0, from - 2), from);
  const isMember = /[\w)\]]\.$|->$/.test(before);
  const isProse = /comment|string/i.test(syntaxTree(context.state).resolveInner(context.pos, -1).name);
  const isWanted = context.explicit || (word ? !/\d\.?$/.test(before) : before === '::' || (isMember && !/\d\.$/.test(before)));
  if (isProse || !isWanted) return null;

  const option = (it: Name): Completion => ({ label: it.name, detail: parameters(it), info: () => card(it, 1), type: it.kind, boost: 1 });
  const options = NAMES.filter((it) => it.isMember === isMember).map(option);
  for (const label of new Set(texts.flatMap((text) => text.match(/\b[A-Za-z_]\w{2,}/g) ?? []))) {
    if (!API.has(label) && label !== word?.text) options.push({ label });
  }
  return { from, options, validFor: /^\w*$/ };
}

/** `texts` gives every file of the project. */
export const completion = (texts: () => string[]) =>
  autocompletion({ override: [(context) => complete(context, texts())], icons: false });
