import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const source = fileURLToPath(new URL('./src/', import.meta.url)).replaceAll('\\', '/');

export default defineConfig({
  resolve: {
    // The package's own entry points, so that fixtures and examples import it as users do, with no build.
    alias: [
      { find: /^helio-verify$/, replacement: `${source}index.ts` },
      { find: /^helio-verify\/node$/, replacement: `${source}node/platform/index.ts` },
      { find: /^helio-verify\/([a-z]+)$/, replacement: `${source}$1/index.ts` },
    ],
  },
  test: {
    projects: [
      // The properties patch nothing and keep no state, and a process for each file would double their time.
      { extends: true, test: { name: 'kernel', include: ['properties/**/*.test.ts'], isolate: false } },
      // `vitest run properties` matches any path with that word in it: keep it out of these files' names.
      {
        extends: true,
        test: { name: 'tests', include: ['src/**/*.test.ts', 'tests/**/*.test.ts', 'examples/**/*.test.ts'] },
      },
    ],
    // Tests mostly wait for processes of their own, so no core is kept back for vitest itself.
    maxWorkers: '100%',
    testTimeout: 120_000,
    hookTimeout: 120_000,
    coverage: {
      provider: 'v8',
      include: ['src/kernel/**/*.ts', 'src/testing/**/*.ts', 'src/isle/**/*.ts'],
      exclude: ['**/*.test.ts'],
      reporter: ['text', 'html', 'lcov'],
      thresholds: { lines: 95, branches: 95 },
    },
  },
});
