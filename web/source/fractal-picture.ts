// Draws one matrix as its fractals, numbered in the order in which they lie in the memory.

import type { Station, Whereabouts } from './bridge';
import { svg } from './dom';

/** A picture with more fractals than this across or down has no room for their numbers. */
const MOST_NUMBERED = 8;

export class FractalPicture {
  readonly element: SVGElement;
  private marks = svg('g', { class: 'marks' });
  /** In elements, with the padding of the last fractals. */
  private width: number;
  private height: number;

  constructor(private station: Station) {
    const [rows, columns] = station.shape;
    const [high, wide] = station.fractal;
    this.width = Math.ceil(columns / wide) * wide;
    this.height = Math.ceil(rows / high) * high;
    const whole = svg('rect', { class: station.isTouched && station.fractals.length === 0 ? 'whole touched' : 'whole', width: columns, height: rows });
    this.element = svg('svg', { viewBox: `0 0 ${this.width} ${this.height}`, 'aria-hidden': 'true' }, whole, ...this.fractals(), this.marks);
  }

  /** The row and column under the pointer, if it is on the matrix. */
  at({ clientX, clientY }: PointerEvent): [row: number, column: number] | undefined {
    const box = this.element.getBoundingClientRect();
    const scale = Math.min(box.width / this.width, box.height / this.height);
    const row = Math.floor((clientY - box.top - box.height / 2) / scale + this.height / 2);
    const column = Math.floor((clientX - box.left - box.width / 2) / scale + this.width / 2);
    const [rows, columns] = this.station.shape;
    return row >= 0 && row < rows && column >= 0 && column < columns ? [row, column] : undefined;
  }

  mark(places: Whereabouts[]): void {
    const [rows, columns] = this.station.shape;
    const shape = ({ row, column }: Whereabouts): SVGElement =>
      svg('rect', { x: column ?? 0, y: row ?? 0, width: column === null ? columns : 1, height: row === null ? rows : 1 });
    this.marks.replaceChildren(...places.map(shape));
  }

  private fractals(): SVGElement[] {
    const [high, wide] = this.station.fractal;
    const across = this.width / wide;
    const placed = this.station.fractals.map((fractal, at) => ({ ...fractal, x: (at % across) * wide, y: Math.floor(at / across) * high }));
    const cells = placed.map(({ x, y, isTouched }) => svg('rect', { class: isTouched ? 'fractal touched' : 'fractal', x, y, width: wide, height: high }));
    const centres = [...placed].sort((a, b) => a.rank - b.rank).map(({ x, y }) => `${x + wide / 2},${y + high / 2}`);
    const isNumbered = Math.max(this.width, this.height) <= MOST_NUMBERED * Math.min(high, wide);
    const size = Math.min(Math.min(high, wide) * 0.7, Math.max(this.width, this.height) / 8);
    const numbers = placed.map(({ x, y, rank }) => svg('text', { x: x + wide / 2, y: y + high / 2, 'font-size': size }, String(rank)));
    return [...cells, svg('polyline', { points: centres.join(' ') }), ...(isNumbered ? numbers : [])];
  }
}
