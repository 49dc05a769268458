// As in the rest of the page, each message is written where it is used, in both languages at once.

export interface Text {
  en: string;
  zh: string;
}

export const isChinese = () => document.documentElement.lang.startsWith('zh');
export const pick = (en: string, zh: string) => (isChinese() ? zh : en);
export const say = (text: Text) => pick(text.en, text.zh);
export const grouped = (number: number) => number.toLocaleString('en');
export const plural = (count: number) => (count === 1 ? '' : 's');

export function onLanguageChange(follow: () => void) {
  new MutationObserver(follow).observe(document.documentElement, { attributeFilter: ['lang'] });
}

/** What is wrong and what to do about it, already in the present language. */
export class Refusal extends Error {
  constructor(message: string, readonly hint: string) {
    super(message);
  }
}
