// Serves the release site and the peers on the loopback interface, and opens them in headless Chromium.

import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname } from 'node:path';
import { chromium } from 'playwright-core';

const ROOT = new URL('../', import.meta.url);
const TYPES = {
  '.css': 'text/css',
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.mjs': 'text/javascript',
  '.svg': 'image/svg+xml',
  '.wasm': 'application/wasm',
};

async function serve(request, response) {
  const { pathname } = new URL(request.url, 'http://localhost');
  const body = /^\/(dist|bench)\//.test(pathname) && (await readFile(new URL(`.${pathname}`, ROOT)).catch(() => null));
  response.writeHead(body ? 200 : 404, { 'content-type': TYPES[extname(pathname)] ?? 'text/plain' }).end(body || '');
}

export class Site {
  static async start() {
    const site = new Site();
    site.browser = await chromium.launch({ executablePath: process.env.CHROME });
    site.version = site.browser.version();
    site.server = createServer(serve).listen(Number(process.env.PORT ?? 0), '127.0.0.1');
    await once(site.server, 'listening');
    return site;
  }

  async stop() {
    await this.browser.close();
    this.server.close();
  }

  /** Gives `use` a new playground, whose worker has run nothing but `scenario`. */
  async visit(use, scenario = '') {
    const page = await this.browser.newPage({ locale: 'en-US', viewport: { width: 1366, height: 768 } });
    try {
      await page.goto(`http://127.0.0.1:${this.server.address().port}/dist/index.html#${scenario}`);
      await page.waitForSelector('#verdict:not([data-status=running])', { timeout: 120_000 });
      await page.waitForSelector('.map canvas[aria-busy=false][data-frame]');
      return await use(new Playground(page));
    } finally {
      await page.close();
    }
  }
}

class Playground {
  constructor(page) {
    this.page = page;
  }

  /** Calls a function that bench/page/`module`.js exports, inside the page. */
  call(module, name, ...values) {
    const inPage = async ([module, name, values]) => (await import(`/bench/page/${module}.js`))[name](...values);
    return this.page.evaluate(inPage, [module, name, values]);
  }

  /** The milliseconds that `window.playground.run` takes. */
  time(scenario, status = 'pass') {
    return this.call('simulator', 'time', scenario, status);
  }

  /** Opens the form's kernel as source, and gives that scenario. */
  async editAsSource() {
    await this.page.click('#edit-as-source');
    await this.page.waitForURL(/kernel=source/);
    await this.page.waitForSelector('#verdict[data-status=pass]', { timeout: 120_000 });
    return new URL(this.page.url()).hash.slice(1);
  }

  /** The size of the worker's wasm memory. It never shrinks, so this is the peak so far. */
  async bytes() {
    const bindings = await this.page.locator('link[rel=modulepreload]').first().evaluate((link) => link.href);
    return this.page.workers()[0].evaluate(async (url) => (await import(url)).initSync().memory.buffer.byteLength, bindings);
  }
}
