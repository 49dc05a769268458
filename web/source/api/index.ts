// The names of Ascend C that the editor colours, completes and explains. What runs is the compiler's business.

import DECLARED from 'library:signatures';
import { CUBE_CALLS } from './cube';
import { HOST_CALLS } from './host';
import { KERNEL_CALLS } from './kernel';
import { MATMUL_CALLS } from './matmul';
import { CONSTANTS, QUALIFIERS, TYPES } from './names';
import type { Entry } from './rows';
import { VECTOR_CALLS } from './vector';

export interface Name extends Entry {
  name: string;
  kind: 'function' | 'type' | 'keyword' | 'constant';
  /** It follows a dot or an arrow. */
  isMember: boolean;
  signatures: string[];
}

const ofKind = (kind: Name['kind'], entries: Entry[]): Name[] =>
  entries.map((entry) => ({ ...entry, kind, name: entry.key.replace('.', ''), isMember: entry.key.startsWith('.'), signatures: DECLARED.signatures[entry.key] ?? [] }));

const CALLS = [...KERNEL_CALLS, ...VECTOR_CALLS, ...CUBE_CALLS, ...MATMUL_CALLS, ...HOST_CALLS];
/** These are offered by their signatures alone. */
const UNEXPLAINED = DECLARED.tensorCalls.filter((name) => !CALLS.some(({ key }) => key === name)).map((key) => ({ key, rules: [] }));

export const NAMES = [
  ...ofKind('function', [...CALLS, ...UNEXPLAINED]),
  ...ofKind('type', TYPES),
  ...ofKind('keyword', QUALIFIERS),
  ...ofKind('constant', CONSTANTS),
];

const BY_KEY = new Map(NAMES.map((it) => [it.key, it]));

/** What `word` means in the API, after the text `before`. */
export const lookUp = (word: string, before: string): Name | undefined =>
  BY_KEY.get(/(\.|->)\s*(template\s+)?$/.test(before) ? `.${word}` : word);
