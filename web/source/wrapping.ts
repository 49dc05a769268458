// Long lines wrap, so that no underline is out of sight in a narrow column. The rest of a line hangs under its start.

import { countColumn } from '@codemirror/state';
import { Decoration, EditorView, ViewPlugin } from '@codemirror/view';

const [HANG, MOST] = [4, 20];

function hang({ state, viewport }: EditorView) {
  const lines = [];
  for (let position = viewport.from; position <= viewport.to; ) {
    const { from, to, text } = state.doc.lineAt(position);
    const indent = countColumn(text, state.tabSize, Math.max(text.search(/\S/), 0));
    lines.push(Decoration.line({ attributes: { style: `--hang:${Math.min(indent + HANG, MOST)}ch` } }).range(from));
    position = to + 1;
  }
  return Decoration.set(lines);
}

export const wrapping = [
  EditorView.lineWrapping,
  ViewPlugin.define(
    (view) => ({
      lines: hang(view),
      update({ docChanged, viewportChanged }) {
        if (docChanged || viewportChanged) this.lines = hang(view);
      },
    }),
    { decorations: ({ lines }) => lines },
  ),
];
