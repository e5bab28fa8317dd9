import { createRequire } from 'node:module';
import type { Plugin } from 'esbuild';
import { ownFile } from './packages.ts';

const ENTRIES: Record<string, string | { default: string } | undefined> = {
  ...createRequire(import.meta.url)('../../../package.json').exports,
  // All that a simulation needs of the main entry is `defineSimulation`. The verifier would slow every start.
  '.': './dist/contract/simulation.js',
  './vitest': undefined,
};

/** Resolves imports of this package to the copy that is running, wherever the simulation is. */
export const ownEntries: Plugin = {
  name: 'own-entries',
  setup(build) {
    build.onResolve({ filter: /^helio-verify(\/\w+)?$/ }, ({ path }) => {
      const built = ENTRIES[path.replace('helio-verify', '.')];
      const entry = (typeof built === 'object' ? built.default : built)?.replace(
        /^\.\/dist\/(.*)js$/,
        '$1ts',
      );
      return entry ? { path: ownFile(entry) } : undefined;
    });
  },
};
