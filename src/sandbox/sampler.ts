import type * as FastCheck from 'fast-check';
import { type Json, sameJson } from '../contract/case.ts';
import { Refusal } from '../contract/refusal.ts';
import type { Simulation } from '../contract/simulation.ts';
import { isArbitrary } from '../contract/validate.ts';
import type { Sampler } from '../protocol/runner.ts';
import { readExamples } from './examples.ts';
import { jsonKey, toInput, toJson } from './json.ts';

const INPUT_SAMPLES = 512;
const LEVEL_SAMPLES = 16;
const LOCAL_SAMPLES = 32;
const SIMPLER_VALUES = 8;

const toLocal = (value: unknown) =>
  toJson(value, (what, path) => {
    const place = path.length > 0 ? ` as field ${path.join('.')}` : '';
    throw new Refusal(`\`local\` has ${what}${place}; a player's settings must be plain JSON data`);
  });

function toLevel(value: unknown): string {
  if (typeof value !== 'string')
    throw new Refusal(`\`levels\` generated a ${typeof value}; a level is a string`);
  return value;
}

/** Uses only what fast-check 4 and 5 both offer. */
export function createSampler(fc: typeof FastCheck, simulation: Simulation): Sampler {
  // Moves and a function's inputs are chosen in play, so there is nothing to draw ahead.
  const input = (
    !simulation.moves && isArbitrary(simulation.input) ? simulation.input : fc.constant(null)
  ) as FastCheck.Arbitrary<unknown>;
  const levels = (simulation.levels ?? ['default']) as readonly string[] | FastCheck.Arbitrary<string>;
  const local = simulation.local as readonly unknown[] | FastCheck.Arbitrary<unknown> | undefined;
  const generatedLocal = local && 'generate' in local ? local : undefined;
  const listedLocals = Array.isArray(local) ? Array.from(local, toLocal) : [];

  async function simplest(arbitrary: FastCheck.Arbitrary<unknown>): Promise<unknown> {
    let last: { value: unknown } | undefined;
    const neverHolds = fc.property(arbitrary, (value) => {
      last = { value };
      return false;
    });
    try {
      await fc.assert(neverHolds, { seed: 0, numRuns: 1, endOnFailure: false });
    } catch (error) {
      if (!last) throw error;
    }
    return last?.value;
  }

  function simpler(arbitrary: FastCheck.Arbitrary<unknown>, value: unknown): unknown[] {
    const values: unknown[] = [];
    if (!arbitrary.canShrinkWithoutContext(value)) return values;
    for (const shrunk of arbitrary.shrink(value, undefined))
      if (values.push(shrunk.value) === SIMPLER_VALUES) break;
    return values;
  }

  const usualLocal = async () => (generatedLocal ? toLocal(await simplest(generatedLocal)) : listedLocals[0]);

  async function sampleLocals(seed: number): Promise<Json[]> {
    if (!generatedLocal) return listedLocals;
    const sampled = await fc.sample(generatedLocal, { seed, numRuns: LOCAL_SAMPLES });
    return [(await usualLocal()) as Json, ...sampled.map(toLocal)];
  }

  return {
    usualLocal,
    examples: () => readExamples(simulation),
    allowedLocals: async (candidates) =>
      candidates.filter(
        (one) =>
          generatedLocal?.canShrinkWithoutContext(one) ??
          listedLocals.some((listed) => sameJson(listed, one)),
      ),
    async sample(seed) {
      const locals = local && { locals: await sampleLocals(seed) };
      const seen = new Map<string, { input: Json; count: number }>();
      const inputs = (await fc.sample(input, { seed, numRuns: INPUT_SAMPLES })).map((value) => {
        const json = toInput(value);
        const key = jsonKey(json);
        const entry = seen.get(key) ?? { input: json, count: 0 };
        seen.set(key, entry);
        entry.count++;
        return entry.input;
      });
      if ('generate' in levels) {
        return {
          inputs,
          ...locals,
          levels: (await fc.sample(levels, { seed, numRuns: LEVEL_SAMPLES })).map(toLevel),
          listsLevels: false,
          exhaustive: false,
        };
      }
      return {
        inputs,
        ...locals,
        levels,
        listsLevels: true,
        exhaustive: !generatedLocal && [...seen.values()].every(({ count }) => count > 4),
      };
    },
    idle: async () => toInput(await simplest(input)),
    simplerInputs: async (value) => simpler(input, value).map(toInput),
    async simplerLevels(level) {
      if (!('generate' in levels))
        return levels.slice(0, Math.min(Math.max(levels.indexOf(level), 0), SIMPLER_VALUES));
      return [await simplest(levels), ...simpler(levels, level)]
        .map(toLevel)
        .filter((other) => other !== level);
    },
  };
}
