import { existsSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import { defineConfig } from '@playwright/test';

const port = Number(process.env.PORT ?? 8100);
const baseURL = `http://127.0.0.1:${port}/some/sub-path/`;

/** $CHROME, else a browser on PATH, else the one that Playwright installed. */
function browserPath() {
  const names = ['chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome'];
  const folders = (process.env.PATH ?? '').split(delimiter);
  return process.env.CHROME || names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

const chromium = {
  name: 'chromium',
  use: { launchOptions: { executablePath: browserPath() }, permissions: ['clipboard-read', 'clipboard-write'] },
};

/** An ordinary Firefox, driven over WebDriver BiDi. From 1.65 on, Playwright sends a command that Firefox ESR 153 lacks. */
const firefox = {
  name: 'firefox',
  grep: /@main-path/,
  // The tests share its folder of downloads.
  workers: 1,
  use: {
    browserName: 'firefox',
    channel: 'moz-firefox',
    launchOptions: {
      executablePath: process.env.FIREFOX,
      downloadsPath: resolve('test-results/downloads'),
      firefoxUserPrefs: { 'dom.events.testing.asyncClipboard': true },
    },
  },
};

export default defineConfig({
  testDir: 'tests/e2e',
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  // A test mostly waits for its page, so there can be one for each core and not Playwright's half.
  workers: Math.min(availableParallelism(), 4),
  timeout: 60_000,
  expect: { timeout: 10_000 },
  use: {
    baseURL,
    locale: 'en-US',
    viewport: { width: 1366, height: 768 },
  },
  projects: [process.env.E2E_BROWSER === 'firefox' ? firefox : chromium],
  webServer: { command: `node tests/e2e/server.js ${baseURL}`, url: baseURL },
});
