import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, copyFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { rootCertificates } from 'node:tls';
import { fromRoot, inEmptyFolder, printHeader, printRow, spread } from './measure.ts';

const ROUNDS = 7;
const SMALL = fromRoot('bench/worlds/one.ts');
/** It has four levels and a save, so it needs about twenty processes. */
const ISLE = fromRoot('fixtures/isle/glimmer-isle.sim.ts');
/** It has a fault, and imports nothing but fast-check. */
const FAULTY = fromRoot('fixtures/games/forgotten-cooldown.mjs');

type Measure = (cli: string, folder: string) => Promise<number>;

const checking =
  (game: string, ...flags: string[]): Measure =>
  async (cli, cwd) => {
    const startMs = performance.now();
    execFileSync(process.execPath, [cli, 'check', game, '--seed', '1', ...flags], { cwd, stdio: 'pipe' });
    return (performance.now() - startMs) / 1000;
  };

/** A check starts a dozen processes, and keeps `NODE_EXTRA_CA_CERTS` from them for what it adds to each. */
const startingNode =
  (hasCertificates: boolean): Measure =>
  async (_, folder) => {
    const file = join(folder, 'certificates.pem');
    writeFileSync(file, rootCertificates.join('\n'));
    const env = { ...process.env, NODE_EXTRA_CA_CERTS: hasCertificates ? file : undefined };
    const startMs = performance.now();
    execFileSync(process.execPath, ['--eval', ''], { env });
    return (performance.now() - startMs) / 1000;
  };

const fromSaveToRerun: Measure = async (cli, cwd) => {
  const game = join(cwd, 'game.mjs');
  copyFileSync(FAULTY, game);
  symlinkSync(fromRoot('node_modules'), join(cwd, 'node_modules'), 'junction');
  const args = [cli, 'check', game, '--seed', '1', '--bail', '--watch'];
  const child = spawn(process.execPath, args, { cwd, stdio: ['ignore', 'ignore', 'pipe'] });
  const closed = once(child, 'close');
  let savedMs: number | undefined;
  try {
    for await (const text of child.stderr.setEncoding('utf8')) {
      if (savedMs !== undefined && text.includes('still fails')) return (performance.now() - savedMs) / 1000;
      if (!text.includes('Watching')) continue;
      if (savedMs !== undefined) break;
      appendFileSync(game, '\n');
      savedMs = performance.now();
    }
    throw new Error(`${cli} did not run a saved failure again.`);
  } finally {
    child.kill();
    await closed;
  }
};

const MEASURES: Record<string, Measure> = {
  'A `check` of one entity, with `--explore 0`': checking(SMALL, '--explore', '0'),
  'The same of Glimmer Isle': checking(ISLE, '--explore', '0'),
  'A `check` of one short case': checking(SMALL, '--checks', 'repeat', '--runs', '1'),
  'From a save to the verdict on a saved failure, with `--watch`': fromSaveToRerun,
  'Starting Node alone': startingNode(false),
  'The same with `NODE_EXTRA_CA_CERTS`, which a game does not get': startingNode(true),
};

/** With an earlier build, the two take turns, so that both sides of a ratio see the same machine load. */
export async function printStartup(earlier: string | undefined): Promise<void> {
  const hasWatch =
    earlier && execFileSync(process.execPath, [earlier, 'check', '--help']).includes('--watch');
  printHeader(['What', 'Time', ...(earlier ? ['The earlier build', 'This one over that'] : [])]);
  for (const [title, measure] of Object.entries(MEASURES)) {
    const [ours, theirs]: [number[], number[]] = [[], []];
    const other = measure !== fromSaveToRerun || hasWatch ? earlier : undefined;
    for (let round = 0; round < ROUNDS; round++) {
      ours.push(await inEmptyFolder((folder) => measure(fromRoot('dist/cli/main.js'), folder)));
      if (other) theirs.push(await inEmptyFolder((folder) => measure(resolve(other), folder)));
    }
    const ratios = theirs.map((seconds, round) => (ours[round] as number) / seconds);
    printRow([title, spread(ours, ' s'), ...(other ? [spread(theirs, ' s'), spread(ratios)] : [])]);
  }
}
