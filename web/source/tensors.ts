// A tensor's key holds its type and its shape, as `half:8x2048`. The form edits one at a time, and leaves the rest be.

import type { Form, Tensor } from './bridge';
import { isSettled } from './wanted';

export const dtypeOf = (tensor: string): string => (tensor.includes(':') ? tensor.slice(0, tensor.indexOf(':')) : '');
export const shapeOf = (tensor: string): string => tensor.slice(tensor.indexOf(':') + 1);

/** An element-wise kernel's tensors are all alike, so the first one takes the others along. */
export function twinsOf({ tensors, tilerNotice }: Form, key: string): string[] {
  const [first, ...others] = tensors.map(({ tensor }) => tensor.key);
  return key === first && !tilerNotice ? others : [];
}

/** An operator's definition lists its tensors' types, and works out its outputs from its inputs. */
const isInferred = ({ tensor, isInput }: Tensor): boolean => !isInput && !['bool', 'uint64'].every((dtype) => tensor.choices.includes(dtype));

/** A tensor with no key of its own copies one that has. These must get theirs before `key` changes, to stay as they are. */
export function bystandersOf(form: Form, key: string): string[] {
  const [first] = form.tensors;
  const areAllTwins = key === first?.tensor.key && form.tensors.every((it) => isInferred(it) || it.tensor.value === first.tensor.value);
  if (areAllTwins || form.entry.value === 'main' || !isSettled(form)) return [];
  return form.tensors.filter((it) => it.tensor.key !== key && !isInferred(it)).map(({ tensor }) => tensor.key);
}

/** Tensors whose shapes were emptied, with their values before. Their keys are unset, to see which shapes the source gives. */
export type Emptied = [key: string, before: string][];

/** What gives them their types back, if the source has chosen others. Undefined if `form` is from before they were unset. */
export function keptTypes(emptied: Emptied, { tensors }: Form): [key: string, value: string][] | undefined {
  const kept: [string, string][] = [];
  for (const [key, before] of emptied) {
    const now = tensors.find(({ tensor }) => tensor.key === key)?.tensor;
    if (now?.isSet) return undefined;
    if (!now) kept.push([key, before]);
    else if (dtypeOf(now.value) !== dtypeOf(before)) kept.push([key, `${dtypeOf(before)}:${shapeOf(now.value)}`]);
  }
  return kept;
}
