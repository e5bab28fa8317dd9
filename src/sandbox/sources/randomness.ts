import { bytesOf } from '../../state/parts.ts';
import { callReal, row, type SourceRow } from './source.ts';

/**
 * How close `Math.random` comes to the value that a rare draw aims at: one draw in three billion. The exact value,
 * one in 2^53, never comes in life, and has too few digits for an id that is cut out of them.
 */
const CLOSEST = Math.SQRT2 * 2 ** -32;

export const RANDOM = { kind: 'ambient-random', reads: 'random' } as const;

/** Returns a buffer filled with random bytes, or nothing when it is given a callback. */
export function randomBytes(name: string, owner: SourceRow['owner']): SourceRow<ArrayBufferView | undefined> {
  return {
    ...RANDOM,
    name,
    owner,
    pack: (own) => own && bytesOf(own).join(),
    unpack(packed, own) {
      if (own) bytesOf(own).set(String(packed).split(',').map(Number));
      return own;
    },
    hold(supply, own, { args }) {
      if (!own) return own;
      // `randomFillSync` may be given an offset and a size, which count items.
      const [, offset = 0, size = Infinity] = args as number[];
      const width = (own as Uint8Array).BYTES_PER_ELEMENT ?? 1;
      const bytes = bytesOf(own).subarray(offset * width, (offset + size) * width);
      bytes.set(bytes.map(() => 256 * supply.draw()));
      return own;
    },
  };
}

export const randomUuid = (owner: SourceRow['owner']) =>
  row<string>({
    ...RANDOM,
    name: 'crypto.randomUUID',
    owner,
    hold: (supply) =>
      'xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx'.replace(/x/g, () => Math.floor(16 * supply.draw()).toString(16)),
  });

const RANDOM_VALUES = randomBytes('crypto.getRandomValues', (realm) => realm.crypto);

export const RANDOMNESS: readonly SourceRow[] = [
  row<number>({
    ...RANDOM,
    name: 'Math.random',
    owner: (realm) => realm.Math,
    vary(run) {
      const drawn = run.draw();
      return run.rareDraws.next(CLOSEST) ?? drawn;
    },
    hold: (supply) => supply.draw(),
  }),
  row({
    ...RANDOM_VALUES,
    vary(run, call) {
      const array = RANDOM_VALUES.hold(run, callReal(call), call) as Uint32Array;
      const fraction = run.rareDraws.next();
      if (fraction !== undefined && array.BYTES_PER_ELEMENT <= 4)
        array[0] = Math.floor(fraction * 256 ** array.BYTES_PER_ELEMENT);
      return array;
    },
  }),
  randomUuid((realm) => realm.crypto),
];
