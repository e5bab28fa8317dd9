import { readdirSync } from 'node:fs';
import * as fc from 'fast-check';

export default {
  name: 'playlist',
  input: fc.boolean(),
  create: () => ({ maps: readdirSync(new URL('.', import.meta.url)), round: 0 }),
  step(match, next) {
    if (next) match.round++;
  },
};
