// `npm run mutation`: does the property suite, by itself, notice each small change to the kernel?
export default {
  mutate: ['src/kernel/**/*.ts', '!**/*.test.ts'],
  testRunner: 'vitest',
  vitest: { configFile: 'properties/runner/vitest.mutation.ts', related: false },
  // Stryker reads a tsconfig.json with an API that TypeScript 7 no longer has, and the suite needs none.
  ignorePatterns: ['/*', '!/package.json', '!/src', '!/properties', '!/fixtures'],
  thresholds: { high: 98, low: 95, break: 95 },
  // A timeout counts as a kill, so a busy machine must not cause one.
  timeoutMS: 30_000,
  dryRunTimeoutMinutes: 15,
  reporters: ['clear-text', 'progress', 'html', 'json'],
  clearTextReporter: { logTests: false, reportTests: false },
  htmlReporter: { fileName: 'coverage/mutation/index.html' },
  jsonReporter: { fileName: 'coverage/mutation/mutation.json' },
};
