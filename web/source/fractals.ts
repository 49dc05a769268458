// In the Steps tab of a kernel that drives the cube by hand: the current product's matrices in each memory, and where
// the element under the pointer lies in all of them.

import type { Fractals, Page, Station, Whereabouts } from './bridge';
import { element, fill, group, span } from './dom';
import { FractalPicture } from './fractal-picture';
import { grouped, pick } from './words';

type Pointed = [station: number, row: number, column: number];

const MOVES: Record<string, [down: number, right: number]> = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

export class FractalView {
  private grid = group('stations');
  private trail = element('div', { id: 'fractal-trail', role: 'status' });
  private element = element('div', { id: 'fractals' }, this.grid, this.trail);
  private call?: [block: number, call: number];
  private pointed?: Pointed;
  private pictures: FractalPicture[] = [];
  /** The stations that are drawn, to tell whether an answer has others. */
  private drawn = '';
  private isAsking = false;
  private isStale = false;

  constructor(private page: Page) {}

  show(block: number, call: number): void {
    this.call = [block, call];
    this.pointed = undefined;
    this.drawn = '';
    this.refresh();
  }

  hide(): void {
    this.call = undefined;
    this.element.remove();
  }

  private point(pointed?: Pointed): void {
    if (String(pointed) === String(this.pointed)) return;
    this.pointed = pointed;
    this.refresh();
  }

  /** One question is on its way at a time, and only the latest wish follows it. */
  private refresh(): void {
    this.isStale = true;
    if (!this.isAsking) this.ask().catch(reportError);
  }

  private async ask(): Promise<void> {
    this.isAsking = true;
    try {
      while (this.isStale && this.call) {
        this.isStale = false;
        const { call } = this;
        const json = await this.page(['fractals', ...call, ...(this.pointed ?? [])]);
        if (json !== null && call === this.call) this.draw(JSON.parse(json) as Fractals);
      }
    } finally {
      this.isAsking = false;
    }
  }

  private draw({ stations, trail }: Fractals): void {
    if (stations.length === 0) return this.element.remove();
    if (!this.element.isConnected) document.querySelector('.step-body')?.append(this.element);
    const drawn = JSON.stringify(stations);
    if (drawn !== this.drawn) {
      this.drawn = drawn;
      this.pictures = stations.map((station) => new FractalPicture(station));
      const figures = (matrix: string): HTMLElement =>
        group(`way of-${matrix}`, ...stations.flatMap((station, at) => (station.matrix === matrix ? [this.figure(station, at)] : [])));
      fill(this.grid, ...['A', 'B', 'C'].map(figures));
    }
    this.pictures.forEach((picture, at) => picture.mark(trail.filter(({ station }) => station === at)));
    const help = pick(
      'Fractals are numbered in the order of their addresses. Point at an element to see where it lies in each memory.',
      '分形按地址先后编号。指向某个元素，即可看到它在各级存储中的位置。',
    );
    fill(this.trail, ...(trail.length > 0 ? trail.map(describe) : [span('faint', help)]));
  }

  private figure(station: Station, at: number): HTMLElement {
    const picture = this.pictures[at];
    const [rows, columns] = station.shape;
    const title = `${station.tensor} · ${station.memory} · ${station.order} · ${station.typeName} ${rows} × ${columns}`;
    const follow = (event: PointerEvent): void => {
      const place = picture?.at(event);
      if (place) this.point([at, ...place]);
    };
    const keydown = (event: KeyboardEvent): void => {
      const move = MOVES[event.key];
      if (!move) return;
      // The arrows step through the calls and the lines elsewhere in this tab.
      event.stopPropagation();
      event.preventDefault();
      const [, row, column] = this.pointed?.[0] === at ? this.pointed : [at, -move[0], -move[1]];
      this.point([at, Math.min(Math.max(row + move[0], 0), rows - 1), Math.min(Math.max(column + move[1], 0), columns - 1)]);
    };
    return element(
      'div',
      { class: station.isTouched ? 'station touched' : 'station', id: `station-${at}`, role: 'img', tabindex: 0, 'aria-label': title, title, pointermove: follow, pointerdown: follow, keydown },
      group('caption', span('name', station.memory === 'GM' ? station.tensor : station.memory), span('order', station.order), span('shape', `${rows}×${columns}`)),
      picture?.element,
    );
  }
}

function describe({ memory, tensor, row, column, byte, index }: Whereabouts): HTMLElement {
  const isElement = row !== null && column !== null;
  const inGm = index.map((along, axis) => (axis === index.length - 1 && column === null ? `${along}…` : axis === index.length - 2 && row === null ? `${along}…` : along));
  const where = index.length > 0 ? `${tensor}[${inGm.join(', ')}]` : `[${row ?? ':'}, ${column ?? ':'}]`;
  const address = isElement && index.length === 0 && span('faint', pick(`byte ${grouped(byte)}`, `字节 ${grouped(byte)}`));
  return span('place', span('tag', memory), span('mono', where), address);
}
