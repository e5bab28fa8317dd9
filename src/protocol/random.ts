// Looking up a global is slow in a `node:vm` context, and every draw of a run comes through here.
const { imul } = Math;

/** The search's own random choices. Everything is a function of the numbers it was made from. */
export class Random {
  private state = 0x2545f491;

  constructor(...seeds: number[]) {
    for (const seed of seeds) this.state = this.uint32() ^ seed;
  }

  /** A Weyl sequence through MurmurHash3's finalizer. */
  uint32(): number {
    this.state = (this.state + 0x9e3779b9) | 0;
    let bits = imul(this.state ^ (this.state >>> 16), 0x85ebca6b);
    bits = imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return (bits ^ (bits >>> 16)) >>> 0;
  }

  /** From `min` to `max`, both included. */
  between(min: number, max: number): number {
    return min + Math.floor((this.uint32() / 2 ** 32) * (max - min + 1));
  }

  /** From `min` to `max`, with each doubling as likely as any other. `min` is at least 1. */
  logBetween(min: number, max: number): number {
    return Math.floor(min * ((max + 1) / min) ** this.fraction());
  }

  /** From 0 up to 1. */
  fraction(): number {
    return this.uint32() / 2 ** 32;
  }

  chance(probability: number): boolean {
    return this.uint32() < probability * 2 ** 32;
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.between(0, items.length - 1)] as Item;
  }

  /** Nothing if no item has any weight. */
  pickWeighted<Item>(items: readonly Item[], weightOf: (item: Item) => number): Item | undefined {
    let total = 0;
    let picked: Item | undefined;
    for (const item of items) {
      const weight = weightOf(item);
      total += weight;
      if (weight > 0 && this.fraction() * total < weight) picked = item;
    }
    return picked;
  }
}
