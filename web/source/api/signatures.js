// Reads the signatures of the API off the built-in headers, when the editor is bundled.

import { readFileSync, readdirSync } from 'node:fs';

const LIBRARY = new URL('../../../crates/runtime/include/', import.meta.url);
const ALL_HEADERS = readdirSync(LIBRARY, { recursive: true }).map((path) => path.replaceAll('\\', '/')).filter((path) => path.endsWith('.h'));
/** A name's everyday forms are in these, and are shown first. */
const FIRST = ['types', 'kernel', 'queues', 'tensors', 'data_copy', 'sync', 'vector', 'elementwise', 'lanes', 'reduce', 'library', 'vector/routine', 'matmul'].map((name) => `${name}.h`);
const HEADERS = [...FIRST, ...ALL_HEADERS.filter((path) => !FIRST.includes(path)).sort()];
/** Bases that only the headers know, by the type that users write. */
const OWNERS = { __Queue: 'TQue', __Pipe: 'TPipe', ExtendedKernelContext: 'TilingContext' };
const CLOSERS = { '(': ')', '{': '}', '<': '>' };

/** The position just after the bracket that closes the one at `start`. */
function pastBracket(text, start) {
  let depth = 0;
  for (let at = start; at < text.length; at++) {
    if (text[at] === text[start]) depth++;
    if (text[at] === CLOSERS[text[start]] && --depth === 0) return at + 1;
  }
  throw new Error(`No end to ${text.slice(start, start + 60)}`);
}

/** Splits at the commas that are outside the kinds of bracket in `openers`. */
function splitList(text, openers) {
  const parts = [''];
  for (let at = 0; at < text.length; ) {
    const isOperator = text[at] === '<' && !/\w/.test(text[at - 1]);
    const next = openers.includes(text[at]) && !isOperator ? pastBracket(text, at) : at + 1;
    if (text[at] === ',') parts.push('');
    else parts[parts.length - 1] += text.slice(at, next);
    at = next;
  }
  return parts.map((part) => part.trim()).filter(Boolean);
}

function expand(text, macros) {
  const names = /\b__[A-Z]\w*/g;
  let done = '';
  let from = 0;
  for (let found; (found = names.exec(text)); ) {
    const macro = macros.get(found[0]);
    while (macro?.parameters && text[names.lastIndex] === ' ') names.lastIndex++;
    if (!macro || (macro.parameters && text[names.lastIndex] !== '(')) continue;
    const end = macro.parameters ? pastBracket(text, names.lastIndex) : names.lastIndex;
    const given = splitList(text.slice(names.lastIndex + 1, Math.max(end - 1, names.lastIndex)), '(');
    const argument = (word) => (word === '__VA_ARGS__' ? given.slice(macro.parameters.indexOf('...')).join(', ') : given[macro.parameters?.indexOf(word)]);
    const body = macro.body.replace(/\w+/g, (word) => argument(word) ?? word).replaceAll('##', '');
    done += text.slice(from, found.index) + expand(body, macros);
    from = names.lastIndex = end;
  }
  return done + text.slice(from);
}

/** As users would write it: without the headers' own helpers, and without the references that only avoid a copy. */
function tidy(declaration) {
  return declaration
    .replace(/__same<(\w+)>/g, '$1')
    .replace(/\b__Local</g, 'LocalTensor<')
    .replace(/\b__InGm<(\w+)>/g, '__gm__ $1')
    .replace(/\b__Result\b/g, 'T')
    .replace(/\b__(Const)?Mask\b/g, 'uint64_t')
    .replace(/\b__Queue\b/g, 'TQue')
    .replace(/typename (\w+::T)/g, '$1')
    .replace(/\bconst ([^,()&*]+)&/g, '$1')
    .replace(/\b(__aicore__|constexpr|static|explicit) /g, '');
}

/** The fields of a struct of parameters, in the order in which braces give them. */
function fields(body) {
  const members = body.replace(/union \{ ([^,]+),[^}]*\};/g, '$1;').replace(/\w+\(.*/, '');
  return members.replace(/ = \w+/g, '').trim();
}

/** `template <…>` as the arguments that follow a name. */
function templateArguments(list) {
  const parameters = splitList(list, '<(').filter((it) => !/\b(__\w+|isSetMask|reuses|isBasicBlock|enable_if_t)\b/.test(it));
  return parameters.length > 0 ? `<${parameters.map((it) => tidy(it).replace(/^(class|auto) /, '')).join(', ')}>` : '';
}

/** Calls `add` with the name, the signature and the owner of each declaration in `text`. */
function scan(text, owner, add) {
  for (let rest = text.trim(); rest; rest = rest.trim()) {
    let template = '';
    if (rest.startsWith('template')) {
      const end = pastBracket(rest, rest.indexOf('<'));
      template = templateArguments(rest.slice(rest.indexOf('<') + 1, end - 1));
      rest = rest.slice(end).trim();
    }
    const stop = rest.search(/[({;]/);
    if (stop < 0) return;
    const head = rest.slice(0, stop).trim();
    const end = rest[stop] === ';' ? stop + 1 : pastBracket(rest, stop);
    const inside = rest.slice(stop + 1, end - 1).trim();
    const [, keyword, scope] = /^(namespace|struct|enum class|enum) (\w+)/.exec(head) ?? [];
    const opener = rest[stop];
    rest = rest.slice(end);
    if (opener === '{' && keyword === 'namespace') scan(inside, '', add);
    else if (opener === '{' && keyword === 'enum class' && !inside.includes('=')) add(scope, `${scope} { ${inside} }`, owner);
    else if (opener === '{' && keyword === 'struct') {
      if (scope.endsWith('Params')) add(scope, `${scope}${template} { ${fields(inside)} }`, owner);
      else if (template) add(scope, scope + template, owner);
      scan(inside, OWNERS[scope] ?? scope, add);
    } else if (opener === '(' && !head.includes('=')) {
      const [, result, name] = /^([^=]*?)(\w+)$/.exec(head) ?? [];
      const parameters = splitList(inside, '(<{').filter((it) => !it.includes('__declared_name')).map(tidy);
      // Constructors, their initialisers and operators are not called by name.
      if (name && name !== owner && name !== 'operator' && /^\w/.test(result)) add(name, `${tidy(result)}${owner && `${owner}::`}${name}${template}(${parameters.join(', ')})`, owner);
    }
  }
}

/** The signatures of each name. A member's name begins with a dot. */
export function signatures() {
  const all = {};
  const add = (name, signature, owner) => {
    if (name.startsWith('__') || signature.replaceAll('__gm__', '').includes('__')) return;
    const key = owner ? `.${name}` : name;
    all[key] = [...new Set([...(all[key] ?? []), signature])];
  };
  const macros = new Map();
  const withoutMacros = (header) => {
    const text = readFileSync(new URL(header, LIBRARY), 'utf8').replace(/\\\r?\n/g, ' ').replace(/"(?:\\.|[^"\\\n])*"|\/\/.*/g, (it) => (it[0] === '"' ? '""' : ''));
    return text.replace(/^#(?:define (\w+)(?:\(([^)]*)\))?)?(.*)/gm, (_, name, list, body) => {
      const parameters = list === undefined ? undefined : splitList(list, '');
      if (name?.startsWith('__')) macros.set(name, { parameters, body: body.trim() });
      else if (name && parameters) add(name, `${name}(${parameters.join(', ')})`, '');
      return '';
    });
  };
  for (const header of HEADERS) scan(expand(withoutMacros(header), macros).replace(/\s+/g, ' ').replaceAll('( ', '('), '', add);
  return all;
}

/** The names of the functions that work on a tensor in the core. */
export const tensorCalls = () => Object.entries(signatures()).filter(([name, [first]]) => /^[A-Z]/.test(name) && /LocalTensor.*\)$/.test(first)).map(([name]) => name);
