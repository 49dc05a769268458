// A button that opens a short list of choices.

import { type Child, element, focus, group, icon } from '../dom';

export interface Choice {
  words: Child[];
  isCurrent?: boolean;
  choose(): void;
}

/** `remark` stands above the choices. */
export function menu(id: string, label: Child[], choices: Choice[], remark?: string): HTMLElement {
  const button = element('button', { id, class: 'role', 'aria-haspopup': 'menu', 'aria-expanded': false, click: () => setOpen(!popover) }, ...label, icon('down'));
  const anchor = group('popover-anchor', button);
  let popover: HTMLElement | undefined;

  function item({ words, isCurrent, choose }: Choice): HTMLElement {
    const click = (): void => {
      setOpen(false);
      focus(id);
      choose();
    };
    const role = isCurrent === undefined ? 'menuitem' : 'menuitemradio';
    return element('button', { role, 'aria-checked': isCurrent, tabindex: -1, click }, icon('check'), ...words);
  }

  function closeFromOutside({ target }: Event): void {
    if (target instanceof Node && !anchor.contains(target)) setOpen(false);
  }

  function setOpen(isOpen: boolean): void {
    popover?.remove();
    popover = undefined;
    button.ariaExpanded = String(isOpen);
    for (const name of ['pointerdown', 'focusin']) (isOpen ? addEventListener : removeEventListener)(name, closeFromOutside);
    if (!isOpen) return;
    const items = choices.map(item);
    popover = group('popover file-menu', remark && element('p', {}, remark), element('div', { role: 'menu', 'aria-labelledby': id }, ...items));
    anchor.append(popover);
    popover.style.translate = `${Math.min(0, document.documentElement.clientWidth - 8 - popover.getBoundingClientRect().right)}px`;
    (items[choices.findIndex(({ isCurrent }) => isCurrent)] ?? items[0])?.focus({ preventScroll: true });
  }

  anchor.addEventListener('keydown', (event) => {
    if (!popover || !['Escape', 'ArrowDown', 'ArrowUp', 'Home', 'End'].includes(event.key)) return;
    event.preventDefault();
    if (event.key === 'Escape') {
      setOpen(false);
      return button.focus();
    }
    const items = [...popover.querySelectorAll('button')];
    const position = items.findIndex((it) => it === document.activeElement);
    const next = { ArrowDown: (position + 1) % items.length, ArrowUp: position - 1, Home: 0 }[event.key] ?? -1;
    items.at(next)?.focus();
  });
  return anchor;
}
