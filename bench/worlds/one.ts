import { defineSimulation } from 'helio-verify/trace';
import { input, move, spawn } from './entities.ts';

export default defineSimulation({ name: 'one', input, create: ({ seed }) => spawn(seed, 0), step: move });
