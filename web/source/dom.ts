// Builds elements. A string child is always text, so nothing from a user's source can become markup.

export type Child = Node | string | false | null | undefined;
type Attributes = Record<string, string | number | boolean | undefined | ((event: never) => unknown)>;

/** An attribute whose value is a function is a listener, named after its event. */
export function element<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, attributes: Attributes = {}, ...children: Child[]) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') made.addEventListener(name, value as EventListener);
    else if (typeof value === 'boolean' && !name.startsWith('aria-')) made.toggleAttribute(name, value);
    else if (value !== undefined) made.setAttribute(name, String(value));
  }
  made.append(...present(children));
  return made;
}

const present = (children: Child[]) => children.filter((child): child is Node | string => Boolean(child));

export const span = (className: string, ...children: Child[]) => element('span', { class: className }, ...children);
export const group = (className: string, ...children: Child[]) => element('div', { class: className }, ...children);
export const action = (className: string, words: string, click: () => unknown, id?: string) =>
  element('button', { class: className, id, click }, words);

/** Sets what a message has between backticks as code, as web/src/results/findings.rs does. */
export function withCode(words: string) {
  const parts = words.split('`');
  if (parts.length % 2 === 0 || words.includes('``')) return [words];
  return parts.map((part, position) => (position % 2 === 1 ? span('quoted', part) : part));
}

export const focus = (id: string) => document.getElementById(id)?.focus();

/** Replaces the children of `parent`. If the focus was among them, it goes to the new element with the same ID. */
export function fill(parent: Element, ...children: Child[]) {
  const focused = parent.contains(document.activeElement) ? document.activeElement?.id : undefined;
  parent.replaceChildren(...present(children));
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

/** Only `pane` moves; `scrollIntoView` would move a phone's whole page too. */
export function keepInView(pane: Element, { offsetTop, offsetHeight }: HTMLElement) {
  pane.scrollTop = Math.min(Math.max(pane.scrollTop, offsetTop + offsetHeight - pane.clientHeight), offsetTop);
}

const ICONS = {
  add: 'M8 3.5v9M3.5 8h9',
  check: 'M3 8.5l3.2 3.2L13 4.8',
  cross: 'M4 4l8 8M12 4l-8 8',
  dash: 'M4 8h8',
  down: 'M4.5 6.5L8 10l3.5-3.5',
  download: 'M8 2.5V10M5 7.2l3 3 3-3M3 13h10',
  pen: 'M3 13l.6-2.8 7.2-7.2L13 5.2l-7.2 7.2zM9.3 4.5l2.2 2.2',
  pin: 'M5.5 2.5h5M6.5 2.5v4L4.5 9.5h7l-2-3v-4M8 9.5v4',
  sidebar: 'M2 3h12v10H2zM6 3v10',
  up: 'M4.5 9.5L8 6l3.5 3.5',
};

export function svg(tag: string, attributes: Record<string, string | number>, ...children: (Node | string)[]): SVGElement {
  const made = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
}

export const icon = (name: keyof typeof ICONS): SVGElement =>
  svg('svg', { class: 'icon', viewBox: '0 0 16 16', 'aria-hidden': 'true' }, svg('path', { d: ICONS[name] }));

export const iconButton = (name: keyof typeof ICONS, label: string, attributes: Attributes) =>
  element('button', { class: 'button quiet', 'aria-label': label, title: label, ...attributes }, icon(name));
