// Lights the lines that the views point at. Their numbers are of the text that ran, so no other text gets a light.

import type { Line, SourceFile } from './bridge';
import type { Code } from './code';

const lines = (text: string): string => text.replace(/\r\n?/g, '\n');

export class Lighting {
  /** The files of the run that the views show. */
  private ran: SourceFile[] = [];
  private selected?: Line;
  /** While the stepper is open it has the light, even where it has no line. */
  private stepped?: { line?: Line };

  constructor(private code: Code) {}

  /** Whether the editor holds the text that ran. */
  get isCurrent(): boolean {
    const { files } = this.code;
    const isThere = ({ name, text }: SourceFile): boolean => files.some((it) => it.name === name && it.text === text);
    return files.length === this.ran.length && this.ran.every(isThere);
  }

  /** The views show a run of these files. They will say again which lines they mean. */
  follow(files: SourceFile[]): void {
    this.ran = files.map(({ name, text }) => ({ name, text: lines(text) }));
    this.selected = undefined;
    this.stepped &&= {};
    this.code.point();
  }

  /** The editor's line that has the caret, as the run counts files. */
  get caret(): Line {
    return { file: this.ran.findIndex(({ name }) => name === this.code.current), line: this.code.caretLine };
  }

  select(line?: Line): void {
    this.selected = line;
    if (!this.stepped) this.light();
  }

  step(line?: Line): void {
    this.stepped = { line };
    this.light();
  }

  stopStepping(): void {
    this.stepped = undefined;
    this.light();
  }

  /** Puts the light out if the text has changed. */
  check(): void {
    if (!this.isCurrent) this.code.point();
  }

  private light(): void {
    const place = this.stepped ? this.stepped.line : this.selected;
    const file = place && this.isCurrent ? this.ran[place.file]?.name : undefined;
    this.code.point(place && file !== undefined ? { file, line: place.line } : undefined);
  }
}
