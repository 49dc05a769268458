// How the API's names are written down, with what the editor says of each.

import type { Text } from '../words';

/** One fact, in English and in Chinese. Code is between backticks. */
export type Fact = [en: string, zh: string];

/** The names that share their facts. Those that begin with a dot are members. The first fact says what they do. */
export type Row = [names: string, about: Fact, ...rules: Fact[]];

export interface Entry {
  /** A member's begins with a dot. */
  key: string;
  about?: Text;
  rules: Text[];
}

const text = ([en, zh]: Fact): Text => ({ en, zh });

export const entries = (...rows: Row[]): Entry[] =>
  rows.flatMap(([names, about, ...rules]) => names.split(' ').map((key) => ({ key, about: text(about), rules: rules.map(text) })));
