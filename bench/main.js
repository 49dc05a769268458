// Runs the sections named, or all, and prints their Markdown tables. `cargo xtask bench` prepares and starts it.

import { readFileSync, writeFileSync } from 'node:fs';
import { cpus, loadavg, totalmem, type } from 'node:os';
import { Site } from './site.js';
import { limits } from './sections/limits.js';
import { memory } from './sections/memory.js';
import { native } from './sections/native.js';
import { page } from './sections/page.js';
import { peers } from './sections/peers.js';
import { scaling } from './sections/scaling.js';
import { source } from './sections/source.js';

const SECTIONS = { peers, native, source, page, limits, scaling, memory };
const DOCUMENT = new URL('../docs/performance.md', import.meta.url);

function hardware(site, load) {
  const gibibytes = Math.round(totalmem() / 2 ** 30);
  const machine = `${cpus()[0]?.model.trim()}, ${cpus().length} cores, ${gibibytes} GiB, ${type()}`;
  return `${machine}; headless Chromium ${site.version}. Load average at the start: ${load.toFixed(1)}.`;
}

/** Replaces what stands between `<!-- name -->` and `<!-- /name -->`. */
function paste(name, text) {
  const document = readFileSync(DOCUMENT, 'utf8');
  const block = new RegExp(`(<!-- ${name} -->\\r?\\n)[^]*?(<!-- /${name} -->)`);
  if (!block.test(document)) throw new Error(`docs/performance.md has no <!-- ${name} --> block`);
  writeFileSync(DOCUMENT, document.replace(block, (_, start, end) => `${start}${text}\n${end}`));
}

function emit(name, text) {
  console.log(`${text}\n`);
  if (process.argv.includes('--write')) paste(name, text);
}

const named = Object.keys(SECTIONS).filter((name) => process.argv.includes(name));
const [load] = loadavg();
const site = await Site.start();
try {
  emit('hardware', hardware(site, load));
  for (const name of named.length ? named : Object.keys(SECTIONS)) {
    console.error(`==> ${name}`);
    emit(name, await SECTIONS[name](site));
  }
} finally {
  await site.stop();
}
