// Completes the API's names, and the project's own.

import { type Completion, type CompletionContext, autocompletion } from '@codemirror/autocomplete';
import { syntaxTree } from '@codemirror/language';
import { CALLS, CONSTANTS, type Name, QUALIFIERS, TYPES } from './api';
import { say } from './words';

const KINDS: [Name[], string][] = [[CALLS, 'function'], [TYPES, 'type'], [QUALIFIERS, 'keyword'], [CONSTANTS, 'constant']];
const API = new Set(KINDS.flatMap(([names]) => names.map(({ name }) => name)));

function complete(context: CompletionContext, texts: string[]) {
  const word = context.matchBefore(/[A-Za-z_]\w*/);
  const from = word?.from ?? context.pos;
  const before = context.state.sliceDoc(Math.max(0, from - 2), from);
  const isMember = /[\w)\]]\.$|->$/.test(before);
  const isProse = /comment|string/i.test(syntaxTree(context.state).resolveInner(context.pos, -1).name);
  const isWanted = context.explicit || (word ? !/\d\.?$/.test(before) : before === '::' || (isMember && !/\d\.$/.test(before)));
  if (isProse || !isWanted) return null;

  const options: Completion[] = KINDS.flatMap(([names, type]) =>
    names
      .filter((it) => it.isMember === isMember)
      .map(({ name, detail, about }) => ({ label: name, detail, info: say(about), type, boost: 1 })),
  );
  for (const label of new Set(texts.flatMap((text) => text.match(/\b[A-Za-z_]\w{2,}/g) ?? []))) {
    if (!API.has(label) && label !== word?.text) options.push({ label });
  }
  return { from, options, validFor: /^\w*$/ };
}

/** `texts` gives every file of the project. */
export const completion = (texts: () => string[]) =>
  autocompletion({ override: [(context) => complete(context, texts())], icons: false });
