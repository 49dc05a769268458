// Bundles this folder into www/source.js. With --check it only fails if that file is not what it would write.

import { readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { build, transform } from 'esbuild';
import { signatures, tensorCalls } from './api/signatures.js';

const ROOT = new URL('../../', import.meta.url);
const BUNDLE = new URL('www/source.js', ROOT);
const read = (path) => readFileSync(new URL(path, ROOT), 'utf8').replaceAll('\r\n', '\n');

/** A style sheet is imported as its minified text. */
const styles = {
  name: 'styles',
  setup: (bundler) =>
    bundler.onLoad({ filter: /\.css$/ }, async ({ path }) => {
      const { code } = await transform(readFileSync(path, 'utf8'), { loader: 'css', minify: true });
      return { contents: code, loader: 'text' };
    }),
};

/** `library:signatures` is read off the compiler's headers, so the editor cannot say other than they do. */
const library = {
  name: 'library',
  setup(bundler) {
    bundler.onResolve({ filter: /^library:signatures$/ }, ({ path }) => ({ path, namespace: 'library' }));
    bundler.onLoad({ filter: /./, namespace: 'library' }, () => ({ contents: JSON.stringify({ signatures: signatures(), tensorCalls: tensorCalls() }), loader: 'json' }));
  },
};

/** The licence of each package that went in, under the names of those that share it. */
function credits(inputs) {
  const packages = new Set(Object.keys(inputs).flatMap((path) => path.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []));
  const licences = new Map();
  for (const folder of [...packages].sort()) {
    const { name, version } = JSON.parse(read(`${folder}/package.json`));
    const licence = read(`${folder}/${readdirSync(new URL(folder, ROOT)).find((file) => /^LICEN[CS]E/.test(file))}`).trim();
    licences.set(licence, [...(licences.get(licence) ?? []), `${name} ${version}`]);
  }
  return [...licences].map(([licence, names]) => `${names.join('\n')}\n\n${licence}`).join('\n\n---\n\n');
}

const { outputFiles, metafile } = await build({
  absWorkingDir: fileURLToPath(ROOT),
  entryPoints: ['web/source/main.ts'],
  plugins: [styles, library],
  bundle: true,
  format: 'esm',
  target: 'es2022',
  charset: 'utf8',
  minify: true,
  lineLimit: 400,
  metafile: true,
  write: false,
});
const heading = 'Written by `npm run bundle` from web/source. It includes these packages:';
const bundle = `/*! ${heading}\n\n${credits(metafile.inputs)}\n*/\n${outputFiles[0].text}`;

if (!process.argv.includes('--check')) {
  writeFileSync(BUNDLE, bundle);
} else if (readFileSync(BUNDLE, 'utf8') !== bundle) {
  console.error('www/source.js is out of date. Run `npm run bundle` and commit it.');
  process.exit(1);
}
