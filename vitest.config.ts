import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';
import manifest from './package.json' with { type: 'json' };

/** The package's own entry points, so that fixtures and examples import it as users do, with no build. */
const alias = Object.entries(manifest.exports).map(([entry, built]) => ({
  find: new RegExp(`^helio-verify${entry.slice(1)}$`),
  replacement: fileURLToPath(
    new URL(
      (typeof built === 'string' ? built : built.default).replace(/dist(.*)js$/, 'src$1ts'),
      import.meta.url,
    ),
  ),
}));

/** Each gate is measured in a run of its own, so that only the properties count for the kernel. */
const GATES = {
  kernel: {
    include: ['src/kernel/**/*.ts'],
    exclude: ['**/*.test.ts', 'src/kernel/node/**'],
    thresholds: { lines: 95, branches: 95 },
  },
  unit: {
    include: ['src/{verify,state,replay}/**/*.ts'],
    exclude: ['**/*.test.ts'],
    reportsDirectory: 'coverage/unit',
    thresholds: {
      'src/verify/**': { lines: 90 },
      'src/state/**': { lines: 90 },
      'src/replay/**': { lines: 90 },
    },
  },
};

export default defineConfig(({ mode }) => ({
  resolve: { alias },
  test: {
    projects: [
      // The properties and the unit tests leave nothing patched, and a process for each file would cost much of their time.
      { extends: true, test: { name: 'kernel', include: ['properties/**/*.test.ts'], isolate: false } },
      // `vitest run properties` matches any path with that word in it: keep it out of these files' names.
      { extends: true, test: { name: 'unit', include: ['src/**/*.test.ts'], isolate: false } },
      {
        extends: true,
        test: {
          name: 'tests',
          include: ['tests/**/*.test.ts', 'examples/**/*.test.ts'],
          globalSetup: 'tests/support/build.ts',
        },
      },
    ],
    // Tests mostly wait for processes of their own, so no core is kept back for vitest itself.
    maxWorkers: '100%',
    testTimeout: 120_000,
    hookTimeout: 120_000,
    coverage: {
      provider: 'v8',
      reporter: ['text', 'html', 'lcov'],
      ...(mode === 'unit' ? GATES.unit : GATES.kernel),
    },
  },
}));
