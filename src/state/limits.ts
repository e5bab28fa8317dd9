import { Refusal } from '../contract/refusal.ts';

/** 256 MiB, in the encoding's 8-byte cells. */
export const MAX_CELLS = 33_554_432;

/** The most objects that are told apart by identity: in a snapshot, or a deep or cyclic state. */
const MAX_OBJECTS = 4_000_000;

export function checkSize(cells: number, objects = 0): void {
  if (cells <= MAX_CELLS && objects <= MAX_OBJECTS) return;
  const size =
    cells > MAX_CELLS ? '256 MiB, counting a shared object once for each path to it' : '4,000,000 objects';
  throw new Refusal(
    `The state is over the limit of ${size}. Compare less of it with \`observe\` or \`ignore\`.`,
  );
}
