import { vi } from 'vitest';
import { propertyTests } from '../../src/properties/index.ts';

/** Runs the one property that `declare` states, with only these settings. Gives what it threw, if anything. */
export async function failureOf(declare, settings = {}) {
  const all = { HELIO_SEED: '3', HELIO_RUNS: '', HELIO_PATH: '', ...settings };
  for (const [name, value] of Object.entries(all)) vi.stubEnv(name, value);
  const runs = [];
  declare(propertyTests((_, run) => runs.push(run), import.meta.url));
  return runs[0]().catch((error) => error.message);
}
