// What Rust offers this script, and the data that it hands over.

import type { Text } from './words';

type Command =
  /** Opens a scenario as a new step in the history. */
  | ['open', scenario: string]
  /** Changes the scenario. Until `finishEdit`, such changes share one step of the history. */
  | ['type', scenario: string]
  | ['finishEdit' | 'runAgain' | 'showValues' | 'showSteps']
  /** Puts the stepper before a statement, by which the block has made so many calls. */
  | ['stepTo', block: number, statement: number, calls: number]
  | ['help', title?: string, words?: string]
  | ['refuse', message: string, hint: string]
  /** Opens the file dialog. */
  | ['choose', isForFolder: boolean]
  | ['download', writtenPath: string]
  /** Puts files into the program's folder, for later runs. */
  | ['attach', files: DataFile[], emptiesFolder: boolean];

/** Served by web/src/source/requests.rs. */
export interface Page {
  (command: Command): void;
  /** Whether the program's folder has any files. */
  (question: ['hasFolder']): boolean;
  /** `Statements` as JSON, or null if the run or the question has been superseded. */
  (question: ['statements', block: number, from: number]): Promise<string | null>;
}

/** web/worker/src/full/library.rs. Its functions refuse by throwing a `Finding`. */
export interface Library {
  default(options: { module_or_path: WebAssembly.Module }): Promise<unknown>;
  split(scenario: string): Parts;
  join(settings: string, packed: string): string;
  withKey(settings: string, key: string, value: string): string;
  pack(names: string[], texts: string[]): string;
  unpack(packed: string): [name: string, text: string][];
  zip(paths: string[], texts: string[]): Uint8Array<ArrayBuffer> | undefined;
  decode(path: string, bytes: Uint8Array): string;
  isSourcePath(path: string): boolean;
  checkSize(path: string, size: number): void;
  editAsSource(scenario: string): string;
  examples(): Uint8Array;
}

export interface Parts {
  isSource: boolean;
  /** The scenario without its source. */
  settings: string;
  packed: string;
  given: [key: string, value: string][];
}

export interface SourceFile {
  name: string;
  text: string;
}

export type DataFile = [path: string, bytes: Uint8Array];

// The rest is ascend_scenario's `Finding` and `view::source`, as far as it is used here.

export interface Run {
  view: SourceView;
  findings: Finding[];
  /** Null if nothing ran. */
  blocks: number | null;
}

export interface Finding {
  code: string;
  severity: 'error' | 'warning' | 'note';
  message: Text;
  hint: Text;
  locations: Location[];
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
  missingFiles: { path: string; bytes: number; generate: Field }[];
}

export interface Output {
  name: string;
  against: string | null;
  values: { verdict: 'pass' | 'fail' | 'skipped'; total: number; mismatches: number };
}

export interface Form {
  entry: Field;
  tensors: Tensor[];
  arguments: Field[];
  tiling: Field[];
  strays: Field[];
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
