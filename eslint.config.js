import js from '@eslint/js';
import globals from 'globals';

export default [
  { ignores: ['dist/', 'target/', 'playwright-report/', 'test-results/'] },
  js.configs.recommended,
  {
    // A test runs in Node and hands functions to the browser, so both sets of globals are in play.
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
    rules: { eqeqeq: 'error', 'no-var': 'error', 'prefer-const': 'error' },
  },
];
