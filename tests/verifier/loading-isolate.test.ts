import { expect, onTestFinished, test, vi } from 'vitest';
import { demanding, expectMatch, installed } from './packages.ts';
import { checkFile, checkSource, game, project } from './project.ts';

/** An engine that is its module's variables, with a CommonJS package of the same sort behind it. */
function onEngine(more) {
  return project({
    ...installed('ids', 'var next = 0; exports.take = function () { return next++; };', {}),
    ...installed(
      'engine',
      `import ids from 'ids';
      export let state = { x: 0, id: 0 };
      export class Thing {}
      export function update(input) { state = { x: state.x + input, id: ids.take() }; }
      export function restore(saved) { while (ids.take() < saved.id); state = { ...saved }; }`,
    ),
    'game.mjs': game(more, "import { state, update, restore, Thing } from 'engine';"),
  }).path('game.mjs');
}

const HOOKS = 'create() {}, step: (_, input) => update(input), observe: () => state,';

test('state in a package is a fault, and the cause suggests `isolate`', async () => {
  const { result } = await checkFile(onEngine(HOOKS), { checks: ['repeat'], runs: 1, frames: 20 });
  expect(result.cause).toMatchObject({
    kind: 'shared-state',
    file: expect.stringContaining('node_modules'),
    fix: expect.stringContaining("that state is a package's, so add `isolate: true`"),
  });
});

test('with `isolate` every world has its own modules and its own hooks, also on another engine', async () => {
  const file = onEngine(`${HOOKS} isolate: true,
    observe: () => ({ ...state, thing: new Thing() }),
    invariants: { 'its own class': ({ thing }) => thing instanceof Thing },
    save: () => state, load(saved) { if (saved.x > 0) restore(saved); },
    step(_, input) { update(input + 1); },`);
  const checks = ['repeat', 'interleave', 'restore', 'invariants'];
  const { report } = await checkFile(file, { checks, runs: 2, frames: 30 });
  expect([report.verdict, report.warnings]).toEqual(['match', []]);
  await expectMatch(file);
});

test('a fault of an isolated game is still found, with its line', async () => {
  const source = game('isolate: true, step(world) { world.x += wind; }', 'const wind = Math.random();');
  const { result } = await checkSource(source, { checks: ['repeat'], runs: 1, frames: 20 });
  expect(result.cause).toMatchObject({ kind: 'ambient-random', confirmed: true, line: 2 });
});

test('a package that is evaluated afresh still finds its own files', async () => {
  const { path } = project({
    ...installed(
      'atlas',
      "module.exports = require('fs').readFileSync(require.resolve('./map.txt'), 'utf8');",
      {},
    ),
    'node_modules/atlas/map.txt': 'cave',
    'game.mjs': demanding("import map from 'atlas';", 'map', 'cave', 'isolate: true'),
  });
  const { report } = await checkFile(path('game.mjs'), { checks: ['repeat'], runs: 1, frames: 20 });
  expect(report.verdict).toBe('match');
});

test('copies do not pile up', async () => {
  // Each copy holds 8 MB, so this heap has no room for those of 16 worlds.
  vi.stubEnv('NODE_OPTIONS', '--max-old-space-size=96');
  onTestFinished(() => void vi.unstubAllEnvs());
  const source = game(
    'isolate: true, step(world, input) { world.x += input + ballast[0]; }',
    'const ballast = new Array(1e6).fill(0.5);',
  );
  expect((await checkSource(source, { checks: ['repeat'], runs: 8, frames: 5 })).report.verdict).toBe(
    'match',
  );
});

test('an isolated `load` must still return its world', async () => {
  const source = game('isolate: true, save: ({ x }) => x, load() {}');
  await expect(checkSource(source, { checks: ['restore'], runs: 1 })).rejects.toThrow(
    '`load` returned nothing',
  );
});

test('a near miss of `isolate` is refused, as is a wrong value', async () => {
  await expect(checkSource(game('isolated: true'))).rejects.toThrow('did you mean `isolate`?');
  await expect(checkSource(game("isolate: 'yes'"))).rejects.toThrow('`isolate` must be true or false');
});
