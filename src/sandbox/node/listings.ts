import fs from 'node:fs';
import { Random } from '../../protocol/random.ts';
import { wrapMethod } from '../patching.ts';
import { gameStack } from '../probes/stack.ts';
import type { Reader } from '../sources/reader.ts';

type Entry = string | Buffer | fs.Dirent;

const AS_LISTED = 'as listed';
const SORTED = 'sorted';

const nameOf = (entry: Entry) =>
  entry instanceof fs.Dirent ? `${entry.parentPath}/${entry.name}` : String(entry);

/** Any order but those two is a seed, and differs from that of the listing. */
function arrange(entries: Entry[], order: string): Entry[] {
  if (order === AS_LISTED) return entries;
  if (order === SORTED) return entries.toSorted((a, b) => (nameOf(a) < nameOf(b) ? -1 : 1));
  const random = new Random(Number(order.replace(/\D/g, '')));
  const ranked = entries.map((entry) => ({ entry, rank: random.uint32() })).sort((a, b) => a.rank - b.rank);
  const shuffled = ranked.map(({ entry }) => entry);
  return shuffled.every((entry, at) => entry === entries[at]) ? shuffled.reverse() : shuffled;
}

/** What is read from outside is the order. It is chosen at the call, where the game's line is known, and applied later. */
export function patchListings(reader: Reader): void {
  const arranging = (name: string) => {
    // Node lists folders too, as it does to copy one.
    if (gameStack(1).length === 0) return (entries: unknown) => entries;
    const order = reader.read({
      kind: 'listing-order',
      name,
      reads: 'host',
      vary: ({ machine }) => (machine === undefined ? AS_LISTED : `shuffled by ${machine >>> 0}`),
      hold: () => SORTED,
    });
    return (entries: unknown) => entries && arrange(entries as Entry[], order);
  };
  wrapMethod(fs, 'readdirSync', (real, self, args) => arranging('fs.readdirSync')(real.apply(self, args)));
  wrapMethod(fs.promises, 'readdir', async (real, self, args) =>
    arranging('fs.promises.readdir')(await real.apply(self, args)),
  );
  wrapMethod(fs, 'readdir', (real, self, args) => {
    const callback = args.at(-1);
    if (typeof callback !== 'function') return real.apply(self, args);
    const arranged = arranging('fs.readdir');
    return real.apply(
      self,
      args.with(-1, (error: unknown, entries: unknown) => callback(error, arranged(entries))),
    );
  });
}
