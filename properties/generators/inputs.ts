import * as fc from 'fast-check';
import type { IsleInput } from '../../src/kernel/isle/index.ts';

/** Idling, the keys, the diagonals, and two positions of a stick. */
export const isleInput = fc.constantFrom<IsleInput>(
  { dx: 0, dz: 0 },
  { dx: 1, dz: 0 },
  { dx: 0, dz: 1 },
  { dx: -1, dz: 0 },
  { dx: 0, dz: -1 },
  { dx: 1, dz: 1 },
  { dx: -1, dz: 1 },
  { dx: 1, dz: -1 },
  { dx: -1, dz: -1 },
  { dx: 0.7, dz: -0.1 },
  { dx: -0.3, dz: 0.9 },
);
