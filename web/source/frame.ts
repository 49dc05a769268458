// Sharing the window's width: folding the form away, and moving the edge between the editor and the results.

import { element, iconButton } from './dom';
import { pick } from './words';

const root = document.documentElement;

/** The results, the editor and the form lie one below the other, as on a phone. */
export const STACKED = matchMedia('(max-width: 860px)');

export function sidebarToggle() {
  const button = iconButton('sidebar', '', {
    id: 'fold-form',
    click() {
      root.toggleAttribute('data-form-folded');
      render();
    },
  });
  function render() {
    const label = root.hasAttribute('data-form-folded') ? pick('Show the form', '显示表单') : pick('Hide the form', '隐藏表单');
    button.title = button.ariaLabel = label;
  }
  return { element: button, render };
}

const [LEAST, MOST, KEY_STEP] = [25, 70, 3];
/** As styles/pane.css has it. */
const USUAL = 58;

export function splitter() {
  /** The editor's part of what it shares with the results, in percent. */
  let share = USUAL;
  function move(wanted: number) {
    share = Math.min(Math.max(wanted, LEAST), MOST);
    root.style.setProperty('--editor-share', `${share}fr`);
    root.style.setProperty('--results-share', `${100 - share}fr`);
    edge.setAttribute('aria-valuenow', share.toFixed(0));
  }
  const edge = element('div', {
    class: 'splitter',
    role: 'separator',
    tabindex: 0,
    'aria-orientation': 'vertical',
    'aria-valuemin': LEAST,
    'aria-valuemax': MOST,
    'aria-valuenow': share,
    pointerdown(event: PointerEvent) {
      event.preventDefault();
      edge.setPointerCapture(event.pointerId);
    },
    pointermove({ pointerId, clientX }: PointerEvent) {
      const left = edge.parentElement?.getBoundingClientRect().left ?? 0;
      if (edge.hasPointerCapture(pointerId)) move((100 * (clientX - left)) / (root.clientWidth - left));
    },
    dblclick: () => move(USUAL),
    keydown({ key }: KeyboardEvent) {
      if (key === 'ArrowLeft' || key === 'ArrowRight') move(share + (key === 'ArrowLeft' ? -KEY_STEP : KEY_STEP));
    },
  });
  return { element: edge, render: () => edge.setAttribute('aria-label', pick("The editor's width", '编辑器宽度')) };
}
