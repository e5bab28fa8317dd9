import { execFile } from 'node:child_process';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fromRoot, printHeader, printRow, ROUNDS, spread } from './measure.ts';

/** One fault each, of every kind that needs no other engine. */
const GAMES = [
  'spark-spread',
  'dash-cooldown',
  'unit-ids',
  'shared-wind',
  'terrain-cache',
  'forgotten-cooldown',
  'jump-height',
  'roll-call',
];

/** Of a whole command, which has to name a cause. */
async function secondsToCause(program: string, game: string, ...flags: string[]): Promise<number> {
  const out = await mkdtemp(join(tmpdir(), 'helio-bench-'));
  const args = [program, 'check', fromRoot(`fixtures/games/${game}.mjs`), '--json', '--out', out, ...flags];
  const startMs = performance.now();
  const printed = await new Promise<string>((resolve) =>
    execFile(process.execPath, args, (_, text) => resolve(text)),
  );
  const seconds = (performance.now() - startMs) / 1000;
  await rm(out, { recursive: true });
  if (!printed.includes('"confirmed":true')) throw new Error(`${args.join(' ')} confirmed no cause.`);
  return seconds;
}

/** The time from the command to the cause. `earlier` is the `dist/cli/main.js` of another build, which gets `--bail` too. */
export async function printExplaining(earlier: string | undefined): Promise<void> {
  const program = fromRoot('dist/cli/main.js');
  printHeader([
    'Game',
    '`--bail`',
    'Going on, `--explore 0`',
    ...(earlier ? ['Earlier build', '`--bail` over that'] : []),
  ]);
  for (const game of GAMES) {
    const rounds: { bail: number; whole: number; before: number }[] = [];
    for (let round = 1; round <= ROUNDS; round++) {
      const flags = ['--seed', `${round}`, '--explore', '0'];
      const before = earlier ? await secondsToCause(earlier, game, ...flags, '--bail') : Number.NaN;
      const bail = await secondsToCause(program, game, ...flags, '--bail');
      rounds.push({ before, bail, whole: await secondsToCause(program, game, ...flags) });
    }
    const seconds = (key: 'bail' | 'whole' | 'before') =>
      spread(
        rounds.map((round) => round[key]),
        ' s',
      );
    const compared = earlier
      ? [seconds('before'), spread(rounds.map(({ bail, before }) => bail / before))]
      : [];
    printRow([game, seconds('bail'), seconds('whole'), ...compared]);
  }
}
