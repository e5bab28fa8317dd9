import * as fs from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Refusal } from '../../src/contract/refusal.ts';
import { init } from '../../src/node/files/init.ts';

vi.mock('node:fs/promises', async (original) => {
  const real = await original<typeof fs>();
  return { ...real, link: vi.fn(real.link), writeFile: vi.fn(real.writeFile) };
});

let folder: string;
const inFolder = (name: string) => join(folder, name);
const listing = async () => (await fs.readdir(folder)).sort();
const NAMES = ['game-test.mjs', 'game.sim.ts'];

beforeEach(async () => {
  folder = await fs.mkdtemp(join(tmpdir(), 'helio-init-'));
});
afterEach(async () => {
  vi.resetAllMocks();
  await fs.rm(folder, { recursive: true });
});

test('writes both files, into a folder that it makes if need be', async () => {
  const inner = inFolder('a/b');
  expect(await init(inner)).toMatchObject({
    written: NAMES.toReversed().map((name) => join(inner, name)),
    kept: [],
  });
  expect((await fs.readdir(inner)).sort()).toEqual(NAMES);
});

test('the game follows its inputs and its seed, and its hooks agree with each other', async () => {
  await init(folder);
  const inTree = (path: string) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
  const outfile = inFolder('bundle.mjs');
  await build({
    entryPoints: [inFolder('game.sim.ts')],
    outfile,
    bundle: true,
    format: 'esm',
    alias: { 'helio-verify': inTree('src/contract/simulation.ts') },
    nodePaths: [inTree('node_modules')],
  });
  const { default: game } = await import(pathToFileURL(outfile).href);
  const sweep = (frame: number) => ({ left: frame % 40 >= 20, right: frame % 40 < 20 });
  const play = (seed: number, inputAt = sweep, between = (world: unknown) => world) => {
    let world = game.create({ level: 'default', seed });
    for (let frame = 0; frame < 200; frame++) {
      game.step(world, inputAt(frame));
      expect(game.invariants['the player stays on the field'](game.observe(world))).toBe(true);
      world = between(world);
    }
    return game.observe(world);
  };
  expect(play(1).score).toBeGreaterThan(3);
  expect(play(2)).not.toEqual(play(1));
  expect(play(1, () => sweep(0))).not.toEqual(play(1));
  expect(play(1, sweep, (world) => game.load(game.save(world)))).toEqual(play(1));
  const looped = game.create({ level: 'default', seed: 1 });
  let steps = 0;
  while (steps < 200) game.loop(looped, 7, () => sweep(steps++));
  expect(game.observe(looped)).toEqual(play(1));
});

test('keeps a file that is there', async () => {
  await fs.writeFile(inFolder('game.sim.ts'), 'mine');
  expect(await init(folder)).toMatchObject({
    written: [inFolder('game-test.mjs')],
    kept: [inFolder('game.sim.ts')],
  });
  expect(await fs.readFile(inFolder('game.sim.ts'), 'utf8')).toBe('mine');
});

test.skipIf(process.platform === 'win32')('does not write through a dangling link', async () => {
  await fs.symlink(inFolder('elsewhere'), inFolder('game.sim.ts'));
  expect((await init(folder)).kept).toEqual([inFolder('game.sim.ts')]);
  expect(await listing()).toEqual(NAMES);
});

test.each([true, false])('in a race each file is written once (hard links: %s)', async (hasLinks) => {
  if (!hasLinks)
    vi.mocked(fs.link).mockRejectedValue(Object.assign(new Error('no links'), { code: 'EPERM' }));
  const results = await Promise.all(Array.from({ length: 8 }, () => init(folder)));
  expect(results.flatMap(({ written }) => written).sort()).toEqual(NAMES.map(inFolder));
  expect(await listing()).toEqual(NAMES);
});

test('a full disk leaves no half-written file', async () => {
  vi.mocked(fs.writeFile).mockImplementationOnce(async (path) => {
    await fs.appendFile(path, '// A sm');
    throw Object.assign(new Error('ENOSPC: no space left on device'), { code: 'ENOSPC' });
  });
  await expect(init(folder)).rejects.toThrow(/Cannot write .*game\.sim\.ts \(ENOSPC/);
  expect(await listing()).toEqual([]);
});

test('refuses a folder that is a file', async () => {
  await fs.writeFile(inFolder('file'), '');
  await expect(init(inFolder('file'))).rejects.toThrow(Refusal);
});
