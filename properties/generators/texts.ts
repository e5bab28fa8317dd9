import * as fc from 'fast-check';
import { levelNames } from '../../src/properties/index.ts';

export const anyName = levelNames(['glimmer-isle', 'twin-tide']);

export const anySeed = fc.integer({ min: 0, max: 2 ** 32 - 1 });
