import { readFileSync } from 'node:fs';
import { replay } from 'helio-verify';
import { describe, expect, test } from 'vitest';
import { findReplays } from '../../src/node/files/replay-folder.ts';
import { engineOrSkip, TEST_ENGINES } from '../engines/available.ts';
import { checkFile, checkSource, fixture, game, helio, lineAt, ROOT, reproduces } from './project.ts';

const PORTABLE = "import { installPortableMath } from 'helio-verify/math';\ninstallPortableMath();\n";
const source = (name) => readFileSync(fixture(`${name}.mjs`), 'utf8');

async function on(name, context, more = {}) {
  return { checks: ['engines'], engines: [(await engineOrSkip(name, context)).name], ...more };
}

describe('on Bun', () => {
  test.for([
    ['homing-missile', 'engine-math', 'heading = Math', (text) => PORTABLE + text],
    [
      'leaderboard',
      'sort-order',
      'board.sort',
      (text) => text.replace('a.score < b.score', 'b.score - a.score'),
    ],
  ])('%s diverges by %s, and matches once cured', async ([name, kind, text, cure], context) => {
    const options = await on('bun', context, { runs: 10 });
    const { result } = await checkFile(fixture(`games/${name}.mjs`), options);
    expect(result.cause).toMatchObject({ kind, confirmed: true });
    expect(result.cause.call.actual).not.toBe(result.cause.call.expected);
    expect(lineAt(result.cause)).toContain(text);
    expect((await reproduces(result.replay)).verdict).toBe('diverged');
    expect((await checkSource(cure(source(`games/${name}`)), options)).report.verdict).toBe('match');
  });

  test('Matter diverges, and stops once the portable functions are installed', async (context) => {
    const options = await on('bun', context, { runs: 6, frames: 300 });
    const { result } = await checkFile(fixture('libraries/matter-careful.mjs'), options);
    expect(result.cause).toMatchObject({
      kind: 'engine-math',
      confirmed: true,
      file: expect.stringContaining('matter-js'),
    });
    expect((await checkSource(PORTABLE + source('libraries/matter-careful'), options)).report.verdict).toBe(
      'match',
    );
  });

  test('WebAssembly physics is bundled, and matches', async (context) => {
    const { report } = await checkFile(
      fixture('libraries/rapier2d-careful.mjs'),
      await on('bun', context, { runs: 1, frames: 100 }),
    );
    expect(report.verdict).toBe('match');
  });

  test('`**` is named, and not a harmless call with the same arguments', async (context) => {
    const step =
      'step(world, input) {\nworld.x += 0.37 + input;\nMath.pow(world.x, 1.7);\nworld.y = world.x ** 1.7;\nworld.big = String(2n ** 3n);\n}';
    const { result } = await checkSource(game(step), await on('bun', context));
    expect(result.cause).toMatchObject({ kind: 'engine-math', confirmed: true, call: { name: '**' } });
    expect(lineAt(result.cause)).toContain('world.y');
  });
});

test('a simulation that cannot load on an engine gets the reason, not a pass', async (context) => {
  const { report } = await checkSource(
    game('', 'new WebAssembly.Memory({ initial: 1 });'),
    await on('quickjs', context),
  );
  expect(report).toMatchObject({
    verdict: 'inconclusive',
    reason: expect.stringMatching(/does not load on QuickJS.*WebAssembly/),
  });
});

test.for(TEST_ENGINES)("Glimmer Isle's golden replays give the same bits on %s", async (name, context) => {
  const engine = (await engineOrSkip(name, context)).name;
  const files = findReplays(fixture('golden')).filter((file) => file.includes('glimmer-isle'));
  expect(files).toHaveLength(2);
  for (const file of files)
    expect(await replay(file, { engine })).toMatchObject({ verdict: 'match', frames: 600 });
});

test('`engines` lists what was found, with versions', async () => {
  const { stdout } = await helio(ROOT, 'engines', '--json');
  expect(JSON.parse(stdout).engines).toContainEqual(
    expect.objectContaining({ name: 'node', label: `Node ${process.versions.node}` }),
  );
});
