import type { Plugin } from 'esbuild';
import { ownFile } from './packages.ts';

const ENTRIES: Record<string, string> = {
  // All that a simulation needs of the main entry is `defineSimulation`. The verifier would slow every start.
  'helio-verify': '../../trace/simulation.ts',
  'helio-verify/node': '../platform/index.ts',
  ...Object.fromEntries(
    ['kernel', 'testing', 'isle', 'math', 'trace'].map((name) => [
      `helio-verify/${name}`,
      `../../${name}/index.ts`,
    ]),
  ),
};

/** Resolves imports of this package to the copy that is running, wherever the simulation is. */
export const ownEntries: Plugin = {
  name: 'own-entries',
  setup(build) {
    build.onResolve({ filter: /^helio-verify(\/|$)/ }, ({ path }) => {
      const entry = ENTRIES[path];
      return entry ? { path: ownFile(new URL(entry, import.meta.url)) } : undefined;
    });
  },
};
