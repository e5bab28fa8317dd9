import type { Plugin } from 'vitest/config';

/**
 * Tells vitest which files each game is made of, and which of their lines ran. Watch mode, `related`, `--changed` and
 * `--coverage` then treat a game as if its test had imported it.
 */
export function helioVerify(): Plugin {
  return {
    name: 'helio-verify:vitest',
    // Only vitest calls this. Vite loads the same configuration, and need not wait for the code.
    configureVitest: async ({ vitest }) => (await import('./attach.ts')).attach(vitest),
  };
}
