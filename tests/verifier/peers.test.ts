import { readFileSync } from 'node:fs';
import { check, compare, record, replay } from 'helio-verify';
import { createRecorder } from 'helio-verify/trace';
import { describe, expect, test } from 'vitest';
import { checkFile, checkSource, fixture, game, helio, lineAt, project } from './project.ts';

const SAMPLES = fixture('formats/peers-2');

describe('build', () => {
  const options = { checks: ['build'], runs: 2, frames: 20 };

  test('follows a minified bundle back to its TypeScript, though a package has a direct `eval`', async () => {
    const { path } = project({
      'node_modules/old/package.json': '{ "name": "old" }',
      'node_modules/old/index.js': "exports.one = () => eval('1');",
      'units.ts':
        'export class Archer {}\nexport function tag(world: { tag?: string }, unit: object): void {\n  world.tag = String(unit.constructor).slice(0, 20) + Archer["na" + "me"];\n}',
      'game.ts': game(
        'step(world) { world.x += one(); tag(world, new Archer()); }',
        "import { one } from 'old'; import { Archer, tag } from './units.ts';",
      ),
    });
    const { result } = await checkFile(path('game.ts'), options);
    expect(result).toMatchObject({ secondRun: 'built minified', cause: { kind: 'build', line: 3 } });
    expect(lineAt(result.cause)).toContain('world.tag =');
  });

  test('is suggested by a default run, and keeps the names that a real build keeps', async () => {
    const file = project().write(
      'game.mjs',
      game(
        'step(world, input) { world.x += input * moves.jump.name.length + (Ship.name ? 1 : 0); }',
        'class Ship {} const moves = { jump: () => {} };',
      ),
    );
    const { report } = await checkFile(file, { runs: 1, frames: 20 });
    expect(report.warnings).toEqual([expect.stringMatching(/game\.mjs:8, .* try --checks build$/)]);
    expect((await checkFile(file, options)).report).toMatchObject({ verdict: 'match', warnings: [] });
  });

  test.each([
    ['`NODE_ENV`', "process.env.NODE_ENV !== 'production'", {}],
    ['`import.meta.env`', 'import.meta.env.DEV', {}],
    [
      '`NODE_ENV` under Vite',
      "process.env.NODE_ENV !== 'production'",
      { 'vite.config.mjs': 'export default {};' },
    ],
    ['`import.meta.env` under Vite', '!import.meta.env.PROD', { 'vite.config.mjs': 'export default {};' }],
  ])('sets %s for production', async (_, condition, files) => {
    const { path } = project({
      ...files,
      'game.mjs': game(`step(world) {\nif (${condition}) world.x++;\nworld.x++;\n}`),
    });
    const { result } = await checkFile(path('game.mjs'), options);
    expect(result.secondRun).toBe('built with NODE_ENV set to production');
    expect(lineAt(result.cause)).toContain(condition);
  });

  test.each(['matter-careful', 'rapier2d-careful'])('matches on %s', async (name) => {
    expect((await checkFile(fixture(`libraries/${name}.mjs`), options)).report.verdict).toBe('match');
  });

  test('has no verdict if the build does not load', async () => {
    const source = game('', "if (process.env.NODE_ENV === 'production') throw new Error('no key');");
    expect((await checkSource(source, options)).report).toMatchObject({
      verdict: 'inconclusive',
      reason: expect.stringContaining('no key'),
    });
  });
});

test('a golden replay keeps its `local`, and an older one gets the usual one, also on another engine', async () => {
  const { path, write } = project({ 'game.mjs': game() });
  const options = { runs: 1, frames: 20 };
  const [older] = (await record(path('game.mjs'), { ...options, out: path('older') })).replays;
  write(
    'game.mjs',
    game('local: fc.record({ lead: fc.nat(99) }), create: ({ local }) => ({ x: local.lead })'),
  );
  const [newer] = (await record(path('game.mjs'), { ...options, out: path('newer') })).replays;
  expect(JSON.parse(readFileSync(newer.file, 'utf8'))).toMatchObject({
    version: 2,
    local: { lead: expect.any(Number) },
  });
  expect(await replay(newer.file)).toMatchObject({ verdict: 'match' });
  expect(await replay(older.file, { engine: 'quickjs' })).toMatchObject({ verdict: 'match' });
});

describe('the samples of format 2', () => {
  test("a late joiner's recording plays from its save", async () => {
    expect(await replay(`${SAMPLES}/joiner.replay.json`)).toMatchObject({
      verdict: 'match',
      frames: 70,
      recordings: [{ firstFrame: 30, local: { me: 1 }, build: '1.4.0' }],
    });
  });

  test("a joiner whose save is not of the host's state gets no match from `check`", async () => {
    const file = fixture('peers/skirmish.mjs');
    const { default: skirmish } = await import(file);
    const { save, local, seed, level } = JSON.parse(readFileSync(`${SAMPLES}/joiner.replay.json`, 'utf8'));
    save.data.hp[0]--;
    const state = skirmish.observe(skirmish.load(save.data, { level, seed, local }));
    const start = { simulation: 'skirmish', level, seed, local, firstFrame: 30, save: save.data, state };
    const peer = project().write('late.json', createRecorder(start).text());
    const options = { from: `${SAMPLES}/host.replay.json`, checks: ['repeat'], runs: 1 };
    expect((await checkFile(file, { ...options, peer })).report).toMatchObject({
      verdict: 'inconclusive',
      reason: expect.stringMatching(/late\.json starts from does not give the state .* at frame 30$/),
    });
    const sound = await checkFile(file, { ...options, peer: `${SAMPLES}/joiner.replay.json` });
    expect(sound.report.verdict).toBe('match');
  });

  test.each(['golden', 'joiner-bytes'])('%s plays', async (name) => {
    expect(await replay(`${SAMPLES}/${name}.replay.json`)).toMatchObject({ verdict: 'match' });
  });

  test('three recordings lead, by the command that `compare` suggests, to the line', async () => {
    const { stdout, status } = await helio(
      SAMPLES,
      'compare',
      'guest.replay.json',
      'host.replay.json',
      'third.replay.json',
    );
    expect(status).toBe(1);
    expect(stdout).toMatch(/odd one out +guest\.replay\.json;/);
    const command = /next +npx helio-verify (.*)/.exec(stdout)[1].split(' ');
    const found = await helio(SAMPLES, ...command, '--checks', 'local', '--out', project().folder);
    expect(found).toMatchObject({ status: 1, stdout: expect.stringContaining('│ if (world.local.blood)') });
  });
});

test.each([
  [
    '`peer` needs `from`',
    () => check(fixture('peers/skirmish.mjs'), { peer: `${SAMPLES}/host.replay.json` }),
  ],
  [
    'holds no `local`',
    () =>
      check(fixture('peers/skirmish.mjs'), {
        from: `${SAMPLES}/host.replay.json`,
        peer: fixture('formats/recording-1.replay.json'),
      }),
  ],
  ['Give from 2 to 64 recordings', () => compare([`${SAMPLES}/host.replay.json`])],
])('wrong usage is refused: %s', async (message, call) => {
  await expect(call()).rejects.toThrow(message);
});
