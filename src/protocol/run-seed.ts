import * as v from 'valibot';
import { ms, whole } from './play-modes.ts';
import type { Random } from './random.ts';

export const HOUR_MS = 3_600_000;
export const DAY_MS = 24 * HOUR_MS;

/** All that a run's randomness and clocks follow from. Saved failures store it, in format 3. */
export const runSeed = v.object({ random: whole(0, 2 ** 32 - 1), startMs: ms });

export type RunSeed = v.InferOutput<typeof runSeed>;

/** It is the same day at this moment in nearly every time zone. */
export const noonOf = (dateMs: number) => dateMs - (dateMs % DAY_MS) + DAY_MS / 2;

/** The seed of a run on this day. */
export function drawRunSeed(random: Random, dayMs: number): RunSeed {
  return { random: random.uint32(), startMs: noonOf(dayMs) + random.between(0, 5000) };
}
