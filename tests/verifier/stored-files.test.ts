import { readFileSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { check, record, replay } from 'helio-verify';
import { createRecorder } from 'helio-verify/trace';
import { describe, expect, test } from 'vitest';
import { game, helio, project } from './project.ts';

/** A match of 100 frames, with `step` as it was where the match was played. */
function recording(step, { engine, module }: { engine?: string; module?: string } = {}) {
  const world = { x: 0 };
  const recorder = createRecorder({ simulation: 'game', level: 'default', seed: 5, state: world, module });
  for (let frame = 1; frame <= 100; frame++) {
    recorder.beforeStep(frame % 4);
    step(world, frame % 4, frame);
    recorder.afterStep(world);
  }
  return recorder.text().replace(/"engine": ".*"/, (own) => (engine ? `"engine": "${engine}"` : own));
}

const asToday = (world, input) => {
  world.x += input;
};
const slipping = (world, input, frame) => asToday(world, input + Number(frame === 42));

describe('check --from', () => {
  const checkFrom = (text, source = game()) => {
    const { folder } = project({ 'match.json': text, 'game.mjs': source });
    return helio(folder, 'check', 'game.mjs', '--from', 'match.json', '--checks', 'repeat', '--runs', '1');
  };

  test("matches on a recording that today's code reproduces", async () => {
    expect(await checkFrom(recording(asToday))).toMatchObject({ status: 0 });
  });

  test('has no verdict on one that it does not, and says where they part', async () => {
    const { status, stdout } = await checkFrom(recording(slipping, { engine: 'Bun/1.3.0' }));
    expect(status).toBe(3);
    expect(stdout).toContain("today's code does not reproduce match.json: they part at frame 42, in `x`");
    expect(stdout).toContain('try --engines bun');
  });

  test('exits 1 when a check explains it, and still says where they part', async () => {
    const source = game('step(world, input) { world.x += input === 3 ? Math.random() : input; }');
    expect(await checkFrom(recording(asToday), source)).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/Math\.random[\s\S]*they part at frame 3, in `x`/),
    });
  });
});

test('the command that compare suggests finds a fault between two engines', async () => {
  const exact = 'world.x += Math.sin(world.x + input);';
  const step = new Function('world', 'input', exact);
  const onQuickJs = (world, input, frame) => step(world, input + Number(frame === 42) * 1e-9);
  const { folder } = project({
    'game.mjs': game(`step(world, input) { ${exact} if (typeof Intl === 'undefined') world.x++; }`),
    'a.json': recording(step, { module: 'game.mjs' }),
    'b.json': recording(onQuickJs, { module: 'game.mjs', engine: 'unknown' }),
  });
  const [, command] = (await helio(folder, 'compare', 'a.json', 'b.json')).stdout.match(
    /npx helio-verify (.*)/,
  );
  expect(command).toBe('check game.mjs --from b.json --engines quickjs');
  const { status, stdout } = await helio(folder, ...command.split(' '), '--checks', 'engines', '--json');
  expect([status, JSON.parse(stdout).checks]).toMatchObject([
    1,
    [{ check: 'engines', verdict: 'diverged', frame: 1, differences: [{ path: 'x' }] }],
  ]);
});

test("record replaces another module's golden replays only once that module is gone", async () => {
  const { path } = project({ 'one.mjs': game(), 'two.mjs': game('create: () => ({ x: 5 })') });
  const options = { out: path('golden'), runs: 1, frames: 30 };
  const [{ file }] = (await record(path('one.mjs'), options)).replays;
  const written = readFileSync(file, 'utf8');
  await expect(record(path('two.mjs'), options)).rejects.toThrow(
    /belongs to .*one\.mjs, which has the same `name`/,
  );
  expect(readFileSync(file, 'utf8')).toBe(written);
  rmSync(path('one.mjs'));
  expect((await record(path('two.mjs'), options)).verdict).toBe('match');
  expect((await replay(file)).verdict).toBe('match');
});

describe('a saved failure', () => {
  const SOURCE = game('invariants: { low: ({ x }) => x < 50 }');
  const FIND = { checks: ['invariants'], seed: 1 };
  const FAULT = { verdict: 'violated', invariant: 'low', frame: 17, read: [{ path: 'x' }] };
  /** Too short to find the fault by itself. */
  const RERUN = { ...FIND, frames: 1, runs: 1 };

  test.each([
    ['real', 'link'],
    ['link', 'real'],
  ])('that was found through %s/ is run again through %s/', async (first, second) => {
    const { path } = project({ 'real/game.mjs': SOURCE });
    symlinkSync(path('real'), path('link'), 'junction');
    const [{ replay: file }] = (await check(path(`${first}/game.mjs`), { ...FIND, out: path('out') })).checks;
    const again = await check(path(`${second}/game.mjs`), { ...RERUN, out: path('out') });
    expect(again.checks).toMatchObject([{ ...FAULT, replay: file }]);
  });

  test('under a linked folder replays through the link and without it', async () => {
    const { path } = project({ 'game.mjs': SOURCE, 'far/away/.keep': '' });
    symlinkSync(path('far/away'), path('out'), 'junction');
    const [{ replay: file }] = (await check(path('game.mjs'), { ...FIND, out: path('out') })).checks;
    for (const spelling of [file, realpathSync(file)])
      expect((await replay(spelling)).faults).toMatchObject([FAULT]);
  });
});

test('record says which lines its cases never run', async () => {
  const step = 'step(world, input) {\nworld.x += input;\nif (world.x > 1000)\nworld.won = true;\n}';
  const { folder, path } = project({ 'game.mjs': game(step) });
  const { stdout } = await helio(folder, 'record', 'game.mjs', '--runs', '1', '--frames', '50');
  expect(stdout).toMatch(/reach .* longest case 50 frames\n +never ran [\s\S]*game\.mjs:11 +an `if` in step/);
  const { reach } = await record(path('game.mjs'), { runs: 1, frames: 5000, out: path('long') });
  expect(reach).toMatchObject({ longestFrames: 5000 });
  expect(reach.neverRan.map(({ line }) => line)).not.toContain(11);
});
