// The source editor: the part of the page that is loaded only for kernel=source.

import type { Library, Page } from './bridge';
import { element } from './dom';
import { SourceEditor } from './editor';
import code from './styles/code.css';
import files from './styles/files.css';
import form from './styles/form.css';
import fractals from './styles/fractals.css';
import pane from './styles/pane.css';
import profile from './styles/profile.css';
import tuning from './styles/tuning.css';

/** A browser remembers a failed import, so each attempt has its own fragment. */
let attempts = 0;

/** `fullModule` is the address of that module's script, and its compiled code. */
export async function mount(page: Page, [script, module]: [string, WebAssembly.Module]) {
  const library = (await import(`${script}#${attempts++}`)) as Library;
  await library.default({ module_or_path: module });
  document.head.append(element('style', {}, pane, code, form, files, fractals, profile, tuning));
  return new SourceEditor(page, library);
}
