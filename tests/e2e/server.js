// Serves dist/ at the address given, and nothing outside its path, as a static host would from a sub-path.

import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { extname } from 'node:path';

const TYPES = {
  '.css': 'text/css',
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.svg': 'image/svg+xml',
  '.wasm': 'application/wasm',
};

const base = new URL(process.argv[2]);
const dist = new URL('../../dist/', import.meta.url);

if (!existsSync(new URL('index.html', dist))) {
  console.error('There is no dist/ to test. Run `cargo xtask dist` first.');
  process.exit(1);
}

createServer((request, response) => {
  const { pathname } = new URL(request.url, base);
  const name = pathname.slice(base.pathname.length) || 'index.html';
  if (pathname.startsWith(base.pathname) && readdirSync(dist).includes(name)) {
    response.writeHead(200, { 'content-type': TYPES[extname(name)] ?? 'application/octet-stream' });
    response.end(readFileSync(new URL(name, dist)));
  } else {
    response.writeHead(404).end();
  }
}).listen(Number(base.port), base.hostname);
