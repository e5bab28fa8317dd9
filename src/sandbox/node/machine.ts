// What differs between two players' computers, other than their clocks and their locales.

import os from 'node:os';
import { Random } from '../../protocol/random.ts';
import { gameStack } from '../probes/stack.ts';
import { callReal, type SourceRow } from '../sources/source.ts';

/** A package asks in order to pick its binary or to size its pool, and has to be told the truth. */
const isOwnCall = () => /^(?!.*[\\/]node_modules[\\/])./.test(gameStack(1)[0]?.file ?? '');

/** `others` are what other machines answer, and the first of them is what is held. `shape` makes one into a result. */
function fact<Value>(
  name: string,
  owner: SourceRow['owner'],
  others: readonly Value[],
  shape = (value: Value, _own: never): unknown => value,
): SourceRow {
  return {
    kind: 'machine',
    name,
    owner,
    reads: 'host',
    takes: isOwnCall,
    vary({ machine }, call) {
      const own = callReal<never>(call);
      return machine === undefined ? own : shape(new Random(machine).pick(others), own);
    },
    hold: (_, own) => shape(others[0] as Value, own as never),
    pack: (own) => JSON.stringify(own),
    unpack: (packed) => JSON.parse(String(packed)),
  };
}

const CORES = [4, 1, 2, 3, 6, 8, 12, 16];
const BYTES = [8, 0.5, 2, 4, 16, 64].map((gibibytes) => gibibytes * 2 ** 30);
const PLATFORMS = ['linux', 'darwin', 'win32'];

export const MACHINE: readonly SourceRow[] = [
  fact('os.availableParallelism', () => os, CORES),
  fact(
    'os.cpus',
    () => os,
    CORES,
    (cores, [cpu]: os.CpuInfo[]) => Array(cores).fill(cpu),
  ),
  {
    ...fact('navigator.hardwareConcurrency', (realm) => realm.Navigator?.prototype, CORES),
    access: 'getter',
  },
  fact('os.totalmem', () => os, BYTES),
  fact(
    'os.freemem',
    () => os,
    BYTES,
    (bytes) => bytes / 2,
  ),
  fact('os.hostname', () => os, ['localhost', 'den', 'Annas-MacBook.local', 'DESKTOP-7Q2K1']),
  fact('os.platform', () => os, PLATFORMS),
  { ...fact('process.platform', () => process, PLATFORMS), access: 'getter' },
];
