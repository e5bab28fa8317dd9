import { pathToFileURL } from 'node:url';
import * as fc from 'fast-check';
import type { Simulation } from 'helio-verify';
import type * as Diff from '../src/state/diff.ts';
import type * as Digests from '../src/state/digester.ts';
import type * as Simd from '../src/state/fast/simd-hash.ts';
import type * as Snapshots from '../src/state/snapshot.ts';
import type * as Types from '../src/state/strict/type-digest.ts';
import { fromRoot, printHeader, printRow, ROUNDS, spread } from './measure.ts';

const FROM_FRAMES = [100, 600, 3000];
const TIMED_FRAMES = 100;
const WARM_UP_FRAMES = 50;

const built = (name: string) => import(new URL(`../dist/state/${name}.js`, import.meta.url).href);
const { Digester }: typeof Digests = await built('digester');
const { loadAccelerator }: typeof Simd = await built('fast/simd-hash');
const { TypeDigest }: typeof Types = await built('strict/type-digest');
const { snapshot }: typeof Snapshots = await built('snapshot');
const { diffSnapshots }: typeof Diff = await built('diff');

/** Processor time, which other work on the machine changes less than the clock's. */
function cpuMs(work: () => void): number {
  const before = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

/** A frame's step and its digest are timed in turn, so both sides of a ratio see the same machine load. */
export async function printDigesting(file = fromRoot('bench/large/war.sim.mjs')): Promise<void> {
  const game: Simulation = (await import(pathToFileURL(file).href)).default;
  const inputs = fc.sample(game.input as fc.Arbitrary<unknown>, { seed: 1, numRuns: 1000 });
  const digester = new Digester({ ignore: game.ignore ?? [], accelerator: await loadAccelerator() });
  const [words, types] = [new Uint32Array(2), new TypeDigest()];

  function playRound(seed: number): number[][] {
    const world = game.create({ level: 'default', seed });
    const observe = () => (game.observe ? game.observe(world) : world);
    const copy = () => snapshot(observe(), { ignore: game.ignore ?? [] });
    let frame = 0;
    const step = () => game.step(world, inputs[frame++ % inputs.length]);
    return FROM_FRAMES.map((from) => {
      while (frame < from - WARM_UP_FRAMES) step();
      let [stepMs, plainMs, strictMs] = [0, 0, 0];
      while (frame < from + TIMED_FRAMES) {
        if (frame === from) stepMs = plainMs = strictMs = 0;
        stepMs += cpuMs(step);
        plainMs += cpuMs(() => digester.write(observe(), words, 0));
        stepMs += cpuMs(step);
        strictMs += cpuMs(() => digester.write(observe(), words, 0, types));
      }
      const before = copy();
      step();
      const after = copy();
      const once = [cpuMs(copy), cpuMs(() => diffSnapshots(before, after))];
      const frameMs = stepMs / TIMED_FRAMES;
      return [frameMs, (2 * plainMs) / stepMs, (2 * strictMs) / stepMs, ...once.map((ms) => ms / frameMs)];
    });
  }

  const rounds = Array.from({ length: ROUNDS }, (_, round) => playRound(round + 1));
  printHeader(['From frame', 'A step', 'A digest, over that', 'With classes', 'A snapshot', 'A diff']);
  for (const [row, from] of FROM_FRAMES.entries()) {
    const column = (at: number) => rounds.map((round) => round[row]?.[at] as number);
    printRow([`${from}`, spread(column(0), ' ms'), ...[1, 2, 3, 4].map((at) => spread(column(at)))]);
  }
}
