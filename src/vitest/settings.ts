import { RUNS_RANGE, SEED_RANGE } from '../contract/case.ts';
import { Refusal } from '../contract/refusal.ts';

/** What the environment says about a search. A setting that it leaves out is absent. */
export interface Settings {
  seed?: number;
  runs?: number;
}

type Environment = Readonly<Record<string, string | undefined>>;

/** CI systems pass an input that was left blank as an empty string, so that counts as unset. */
function readInteger(env: Environment, name: string, min: number, max: number): number | undefined {
  const text = env[name]?.trim();
  if (!text) return undefined;
  const value = Number(text);
  if (!/^-?\d+$/.test(text) || value < min || value > max) {
    throw new Refusal(
      `${name} must be a whole number from ${min} to ${max}, but it is ${JSON.stringify(env[name])}. Correct it or unset it.`,
    );
  }
  // Adding 0 turns "-0" into 0.
  return value + 0;
}

/** Reads `HELIO_SEED` and `HELIO_RUNS`. */
export function readSettings(env: Environment): Settings {
  const seed = readInteger(env, 'HELIO_SEED', ...SEED_RANGE);
  const runs = readInteger(env, 'HELIO_RUNS', ...RUNS_RANGE);
  return { ...(seed !== undefined && { seed }), ...(runs !== undefined && { runs }) };
}
