import { readFile, stat } from 'node:fs/promises';
import * as fc from 'fast-check';

const file = new URL(import.meta.url);

export default {
  name: 'deck',
  input: fc.boolean(),
  async create() {
    const cards = [];
    await Promise.all([
      stat(file).then(() => cards.push('ace')),
      readFile(file).then(() => cards.push('king')),
    ]);
    return { cards, drawn: 0 };
  },
  step(deck, draw) {
    if (draw) deck.drawn++;
  },
};
