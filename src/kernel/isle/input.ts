import { expectCount } from '../arguments.ts';

/** The direction in which the cube is steered. Keys give -1, 0 or 1, and a stick anything between. */
export interface IsleInput {
  readonly dx: number;
  readonly dz: number;
}

const FRAMES_PER_LEG = 40;

const LEGS: readonly IsleInput[] = [
  { dx: 1, dz: 0 },
  { dx: 0, dz: 1 },
  { dx: -1, dz: 1 },
];

/** The demo's walk: three directions for 40 frames each, over and over. */
export function recordedInput(frames: number): IsleInput[] {
  expectCount('frames', frames);
  return Array.from({ length: frames }, (_, at) => ({
    ...(LEGS[Math.floor(at / FRAMES_PER_LEG) % LEGS.length] as IsleInput),
  }));
}
