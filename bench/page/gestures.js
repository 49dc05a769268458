// In the page: times the map from the inside.

const canvas = document.querySelector('.map canvas');
const nextFrame = () => new Promise(requestAnimationFrame);

/** Resolves to the milliseconds from the next key until the frame with its run's map has been rendered. */
function nextKeystroke() {
  return new Promise((resolve) => {
    const onKey = ({ timeStamp }) => {
      // Each painting sets `data-frame`. The last one of a run leaves the canvas not busy.
      const observer = new MutationObserver(() => {
        if (canvas.ariaBusy === 'true' || document.querySelector('#verdict').dataset.status === 'running') return;
        observer.disconnect();
        // A task posted from an animation frame runs once that frame's layout and painting are done.
        const { port1, port2 } = new MessageChannel();
        port1.onmessage = () => resolve(performance.now() - timeStamp);
        port2.postMessage(null);
      });
      observer.observe(canvas, { attributeFilter: ['data-frame'] });
    };
    addEventListener('keydown', onKey, { capture: true, once: true });
  });
}

let keystroke;
export const expectKeystroke = () => void (keystroke = nextKeystroke());
export const timeKeystroke = () => keystroke;

/** Turns the wheel once a frame: in towards single elements, sideways, and out again. Gives the frames' lengths. */
export async function zoomAndPan() {
  const bounds = canvas.getBoundingClientRect();
  const [left, top, right, bottom] = canvas.dataset.frame.split(' ').map(Number);
  const at = { clientX: bounds.left + (left + right) / 2, clientY: bounds.top + (top + bottom) / 2 };
  const repeat = (count, turn) => Array(count).fill(turn);
  const zoomIn = [...repeat(15, { deltaY: -50 }), ...repeat(15, { deltaX: 20 })];
  const turns = [...repeat(4, zoomIn).flat(), ...repeat(60, { deltaY: 50 })];

  const [lengths, views] = [[], new Set()];
  let last = await nextFrame();
  for (const turn of turns) {
    canvas.dispatchEvent(new WheelEvent('wheel', { ...at, ...turn, bubbles: true, cancelable: true }));
    const now = await nextFrame();
    lengths.push(now - last);
    last = now;
    views.add(canvas.dataset.columns);
  }
  if (views.size < turns.length / 4) throw new Error('the map did not follow the wheel');
  return lengths;
}
