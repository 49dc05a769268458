// Highlighting. It goes by tokens, since a C++ grammar loses its way at Ascend C's qualifiers and launches.

import { HighlightStyle, StreamLanguage, syntaxHighlighting } from '@codemirror/language';
import { cpp } from '@codemirror/legacy-modes/mode/clike';
import { tags } from '@lezer/highlight';
import { lookUp } from './api';

const STYLES = { function: 'builtin', type: 'type', keyword: 'modifier', constant: undefined };

const ascendC = StreamLanguage.define({
  ...cpp,
  token(stream, state) {
    const style = cpp.token(stream, state);
    if (!style || /comment|string|meta/.test(style)) return style;
    const word = stream.current();
    const name = lookUp(word, stream.string.slice(Math.max(stream.start - 40, 0), stream.start));
    return (name && STYLES[name.kind]) ?? (/^__\w+__$/.test(word) ? 'modifier' : style);
  },
});

const colours = HighlightStyle.define([
  { tag: tags.comment, class: 'code-comment' },
  { tag: [tags.keyword, tags.atom], class: 'code-keyword' },
  { tag: [tags.modifier, tags.meta], class: 'code-qualifier' },
  { tag: tags.typeName, class: 'code-type' },
  { tag: tags.standard(tags.variableName), class: 'code-call' },
  { tag: [tags.number, tags.string], class: 'code-literal' },
]);

export const syntax = [ascendC, syntaxHighlighting(colours)];
