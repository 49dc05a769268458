// What a run is waiting for: boxes of the form, or a folder. A line under the verdict leads to them.

import type { Field, Form, Page, Run } from './bridge';
import { action, element, fill, span } from './dom';
import { pick } from './words';

/** Whether a kernel has been tried far enough to know its outputs. Until then all its tensors count as inputs. */
export const isSettled = ({ tensors }: Form): boolean => tensors.some(({ isOutput }) => isOutput);

/** The fields that neither the source nor the user gives a value, and without which nothing runs. */
export function leftOpen({ view: { form }, findings, blocks }: Run): Field[] {
  if (blocks !== null || !findings.some(({ code }) => code === 'invalid-scenario')) return [];
  const isOpen = ({ value, isSet }: Field): boolean => !isSet && ['', '0', 'false'].includes(value);
  const tiling = isSettled(form) ? [] : form.tiling;
  const fields = tiling.filter(({ key }) => key !== 'numBlocks');
  return [
    ...form.arguments.filter(({ value }) => value === ''),
    ...tiling.filter((field) => field.key === 'numBlocks' && isOpen(field)),
    ...(fields.every(isOpen) ? fields : []),
  ];
}

/** The formulas whose lack leaves an output unverified. */
function missingFormulas({ view: { form, outputs }, findings }: Run): Field[] {
  if (!findings.some(({ code }) => code === 'not-verified')) return [];
  const unverified = form.tensors.filter(({ tensor }) => outputs.some(({ name, against }) => name === tensor.name && against === null));
  return unverified.flatMap(({ expect }) => expect ?? []);
}

export function focusBox({ key }: Field): void {
  const box = document.getElementById(`source-${key}`);
  if (document.documentElement.hasAttribute('data-form-folded')) document.getElementById('fold-form')?.click();
  box?.closest('details')?.setAttribute('open', '');
  box?.focus();
}

const MOST_LINKS = 6;
const line = element('p', { id: 'source-wanted' });

function askForFolders(page: Page, folders: string[]): void {
  line.classList.add('is-needed');
  const words = pick("Drop this folder of the operator's repository too:", '请把该算子所在代码仓的这个文件夹也拖进来：');
  const choose = action('link', pick('Choose it…', '选择…'), () => page(['choose', true]), 'wanted-folder');
  fill(line, span('', words), ...folders.slice(0, MOST_LINKS).map((folder) => span('mono', folder)), choose);
}

export function showWanted(page: Page, run?: Run): void {
  if (!line.isConnected) document.getElementById('source-outputs')?.before(line);
  if (run?.blocks === null && run.view.missingFolders.length > 0) return askForFolders(page, run.view.missingFolders);
  const open = run ? leftOpen(run) : [];
  const fields = open.length > 0 || !run ? open : missingFormulas(run);
  const words = open.length > 0 ? pick('Fill in the form:', '请在表单中填写：') : pick('To verify the values, give a formula for', '要验证数值，请为以下输出填写公式：');
  const links = fields.slice(0, MOST_LINKS).map((field) => action('link mono', field.name, () => focusBox(field), `wanted-${field.key}`));
  line.classList.toggle('is-needed', open.length > 0);
  fill(line, ...(links.length > 0 ? [span('', words), ...links, fields.length > MOST_LINKS && '…'] : []));
}
