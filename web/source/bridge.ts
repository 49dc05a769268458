// What Rust offers this script, and the data that it hands over.

import type { Text } from './words';

type Command =
  /** Opens a scenario as a link is opened, as a new step in the history. */
  | ['open', scenario: string]
  /** The same for work of the user's own. */
  | ['openWork', work: Work]
  /** One finished edit of the work on show. */
  | ['revise', work: Work]
  /** Changes the scenario. Until `finishEdit`, such changes share one step of the history. */
  | ['type', scenario: string]
  /** A box holds text that its key cannot take; or, without `text`, no longer does. */
  | ['halfType', key: string, text?: string]
  | ['finishEdit' | 'showValues' | 'showSteps']
  /** Puts the stepper before a statement, by which the block has made so many calls. */
  | ['stepTo', block: number, statement: number, calls: number]
  | ['help', title?: string, words?: string]
  | ['refuse', message: string, hint: string]
  /** Opens the file dialog. */
  | ['choose', isForFolder: boolean]
  | ['download', writtenPath: string];

/** Served by web/src/source/requests.rs. */
export interface Page {
  (command: Command): void;
  /** The work on show. `visit` changes when other work takes its place, and not when it is edited. */
  (question: ['work']): [work: Work, visit: number, isFromLink: boolean];
  /** The work after a change of files, or null if that is refused. The page says which, and why. */
  (question: ['import', job: ImportJob]): Promise<Work | null>;
  /** `Statements`, `Fractals` or `Advised` as JSON, or null if the run or the question has been superseded. */
  (question: ['statements', block: number, from: number] | ['fractals', block: number, call: number, ...stationRowAndColumn: number[]] | ['advice', isFull: boolean]): Promise<string | null>;
}

/** web/worker/src/full/library.rs. Its functions refuse by throwing a `Finding`. */
export interface Library {
  default(options: { module_or_path: WebAssembly.Module }): Promise<unknown>;
  split(work: Work): Parts;
  compose(scenario: string, origins: Origins, attachments: Attachment[]): Work;
  purpose(encoded: Uint8Array): Purpose;
  valuesOf(scenario: string, keys: string[]): [key: string, value: string][];
  join(settings: string, packed: string): string;
  withKey(settings: string, key: string, value: string): string;
  pack(names: string[], texts: string[]): string;
  unpack(packed: string): [name: string, text: string][];
  gather(names: string[], texts: string[]): [name: string, text: string][];
  flagsFile(): string;
  zip(paths: string[], texts: string[]): Uint8Array<ArrayBuffer> | undefined;
  decode(path: string, bytes: Uint8Array): string;
  isSourcePath(path: string): boolean;
  isWorthReading(path: string): boolean;
  checkSize(path: string, size: number): void;
  editAsSource(scenario: string): string;
  examples(): Uint8Array;
}

/** ascend_spec's `Work`, as postcard. Only the library looks inside. */
export type Work = Uint8Array;

export interface Parts {
  isSource: boolean;
  /** The scenario without its source. */
  settings: string;
  packed: string;
  /** Given, or the default. */
  chip: string;
  given: [key: string, value: string][];
  /** What boxes hold that their keys cannot take. */
  halfTyped: [key: string, text: string][];
  origins: Origins;
  /** The same with the keys' values. */
  fromFiles: [key: string, value: string, origin: Origin][];
  attachments: Attachment[];
  /** Files of earlier work, which no run reads. */
  aside: Attachment[];
}

// These are ascend_scenario's `work` and `files`. Drafts store `Origins` and `Attachment` as they are.

export type Origin = 'Inferred' | { Read: string };
export type Origins = [key: string, origin: Origin][];

/** With a tensor's name, or for `Folder` a path that `main` reads. */
export type Role = ['Input' | 'Golden' | 'Actual' | 'Folder', string];
export type Purpose = 'ByName' | { Named: Role } | { Chosen: Role } | 'Unused' | 'Tiling' | 'Chip';

export interface Attachment {
  path: string;
  /** What its bytes are stored under. */
  content: string;
  purpose: Purpose;
}

export interface Change {
  given: Attachment[];
  removed: string[];
  /** The files came along with a project's source, so any of them may be of no use. */
  isWithSource?: boolean;
}

/** Those that are gone are missing from it. */
export type Contents = Map<string, Blob>;

export interface RunFiles {
  attachments: Attachment[];
  contents: Contents;
}

export interface ImportJob {
  work: Work;
  change: Change;
  contents: Contents;
}

export interface Usage {
  files: { path: string; role: Role | null; whyNot: Text | null }[];
  roles: Role[];
}

export interface SourceFile {
  name: string;
  text: string;
}

// The rest is ascend_scenario's `Finding` and `view::source`, as far as it is used here.

export interface Run {
  view: SourceView;
  findings: Finding[];
  /** Null if nothing ran. */
  blocks: number | null;
  /** Null if the run stopped early. */
  timing: { totalUs: number; lines: LineTime[]; mayAdvise: boolean } | null;
}

// These are as the report's JSON has them.

export interface LineTime {
  file: string;
  line: number;
  pipe: string;
  core: string;
  busyUs: number;
  waitUs: number;
}

export interface Advised {
  advice: Advice[];
  adviceComplete: boolean;
}

type AdviceWords = Record<'message' | 'hint' | 'gain', string>;

export interface Advice extends AdviceWords, Partial<Location> {
  related: Location[];
  tried: boolean;
  edits: Edit[];
  numBlocks?: number;
  zh: AdviceWords;
}

/** New text for one line. */
export interface Edit {
  file: string;
  line: number;
  text: string;
}

export interface Finding {
  code: string;
  severity: 'error' | 'warning' | 'note';
  message: Text;
  hint: Text;
  locations: Location[];
  /** The scenario keys whose values it refuses. */
  keys: string[];
}

export const isFinding = (thrown: unknown): thrown is Finding =>
  typeof thrown === 'object' && thrown !== null && 'hint' in thrown;

/** Lines and columns count from 1, and columns and lengths in characters. */
export interface Location {
  file: string;
  line: number;
  column: number;
  length: number;
}

export interface SourceView {
  files: string[];
  form: Form;
  shown: string;
  outputs: Output[];
  hostPrinted: string;
  printed: { core: string; text: string }[];
  exitStatus: number | null;
  writtenFiles: { path: string; bytes: number; tensor: string | null }[];
  /** Where the headers that an operator lacks are likely to lie. */
  missingFolders: string[];
  missingFiles: { path: string; bytes: number; generate: Field; readAs: string | null; canGenerate: boolean }[];
}

export interface Output {
  name: string;
  against: string | null;
  isVacuous: boolean;
  values: { verdict: 'pass' | 'fail' | 'skipped'; total: number; mismatches: number };
}

export interface Form {
  entry: Field;
  tensors: Tensor[];
  arguments: Field[];
  tiling: Field[];
  strays: Field[];
  /** Keys that may be worth tuning. Their choices are the values to try, and those that are set are the likeliest. */
  knobs: Field[];
  tilerNotice: Text | null;
}

export interface Tensor {
  tensor: Field;
  range: Field | null;
  expect: Field | null;
  isInput: boolean;
  isOutput: boolean;
}

export interface Field {
  key: string;
  name: string;
  typeName: string;
  value: string;
  /** The user gave it. */
  isSet: boolean;
  choices: string[];
}

/** `file` counts the run's files. */
export interface Line {
  file: number;
  line: number;
}

export interface Statements {
  block: number;
  total: number | null;
  statements: Statement[];
}

export interface Statement {
  number: number;
  unit: 'Cube' | { Vector: number };
  /** How many calls the block has made before it. */
  calls: number;
  line: Line;
  function: string;
  variables: Variable[];
}

export interface Variable {
  name: string;
  typeName: string;
  value: string | null;
}

// These are ascend_scenario's `view::fractals`.

export interface Fractals {
  stations: Station[];
  trail: Whereabouts[];
}

export interface Station {
  matrix: 'A' | 'B' | 'C';
  memory: string;
  tensor: string;
  order: string;
  typeName: string;
  shape: [rows: number, columns: number];
  fractal: [rows: number, columns: number];
  fractals: { rank: number; isTouched: boolean }[];
  isTouched: boolean;
}

export interface Whereabouts {
  station: number | null;
  memory: string;
  tensor: string;
  /** Null for all rows. */
  row: number | null;
  column: number | null;
  byte: number;
  index: number[];
}
