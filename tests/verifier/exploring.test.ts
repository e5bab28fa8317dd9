import { copyFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { replay } from 'helio-verify';
import { expect, test } from 'vitest';
import { checkFile, checkSource, fixture, game, helio, lineAt, project, reproduces } from './project.ts';

const lock = (onOpen, fields = '', preamble = '') =>
  game(
    `create: () => ({ at: 0, prize: 0 }),
  step(world, input) {
    if (world.at === 14) return;
    world.at = input === [3, 1, 2, 1, 0, 2, 3, 3, 1, 0, 2, 1, 0, 3][world.at] ? world.at + 1 : 0;
    if (world.at === 14) {
      ${onOpen}
    }
  },
  ${fields}`,
    preamble,
  );

/** Stops once the fault is found, since shrinking these takes a fresh process for each attempt. */
function untilFound() {
  const stop = new AbortController();
  const onProgress = ({ phase, checks }) => (phase === 'shrinking' || checks.length > 0) && stop.abort();
  return { runs: 2, frames: 50, explore: 20, signal: stop.signal, onProgress };
}

test("with default settings it gets to a fighting game's super move, and the counter behind it", async () => {
  const { report, result } = await checkFile(fixture('deep/super-move.mjs'), {
    checks: ['repeat'],
    explore: undefined,
  });
  expect(result).toMatchObject({ verdict: 'diverged', cause: { kind: 'shared-state', confirmed: true } });
  expect(lineAt(result.cause)).toContain('nextId');
  expect(report).toMatchObject({ cases: 100, reach: { exploring: { ended: 'fault' } } });
  expect(await reproduces(result.replay)).toMatchObject({ verdict: 'diverged', frame: result.frame });
});

test('`runs` turns exploring off, and the report says what that left out', async () => {
  const { report } = await checkSource(lock('world.prize = Date.now();'), {
    checks: ['repeat'],
    runs: 10,
    explore: undefined,
  });
  expect(report).toMatchObject({
    verdict: 'match',
    reach: { exploredCases: 0 },
    sources: [{ name: 'Date.now' }],
  });
  expect(report.reach.exploring).toBeUndefined();
});

test.each([
  ['hangs', 'for (;;);', '`step` hung'],
  ['exits', 'process.exit(4);', '`step` ended the process: exit code 4'],
])('a game that %s deep in play is a crash, with its case', async (_, onOpen, reason) => {
  const { report, result } = await checkSource(lock(onOpen), {
    ...untilFound(),
    checks: ['repeat'],
    hangSeconds: 1,
  });
  expect(report).toMatchObject({ verdict: 'crashed', reason: expect.stringContaining(reason) });
  expect(result.case.inputs.at(-1).input).toBe(3);
});

test('a hang in the first round is a crash, though waiting for it has used up the time', async () => {
  const source = game('step(world, input) { world.x += input; while (world.x > 300); }');
  const options = { ...untilFound(), explore: 0.9, checks: ['repeat'], hangSeconds: 1 };
  expect((await checkSource(source, options)).report).toMatchObject({ verdict: 'crashed' });
});

test('a corpus that could check nothing is refused, and cases of a removed level are left out', async () => {
  const { path, write } = project();
  const file = write('game.mjs', game("levels: ['field']"));
  const options = { checks: ['repeat'], runs: 1, explore: 0 };
  await expect(checkFile(file, { ...options, corpus: path('typo') })).rejects.toThrow(
    'has no case of "game"',
  );
  await expect(checkFile(file, { ...options, corpus: '' })).rejects.toThrow(
    "`corpus` must be a folder's path",
  );
  const { report } = await checkFile(file, { ...options, corpus: fixture('formats/corpus-2') });
  expect(report).toMatchObject({
    verdict: 'match',
    warnings: [expect.stringContaining('not among `levels`')],
  });
});

test('a module variable that only new code sets is lost to a save in a fresh process', async () => {
  const source = game(
    `create() { bonus = 0; return { at: 0, x: 0 }; },
  step(world, input) {
    world.x = (world.x + input + bonus) % 7;
    if (world.at === 14) return;
    world.at = input === [3, 1, 2, 1, 0, 2, 3, 3, 1, 0, 2, 1, 0, 3][world.at] ? world.at + 1 : 0;
    if (world.at === 14) bonus = 1;
  },
  save: (world) => ({ ...world }),
  load(saved) { if (saved.at < 14) bonus = 0; return { ...saved }; },`,
    'let bonus = 0;',
  );
  const { result } = await checkSource(source, { ...untilFound(), checks: ['restore'] });
  expect(result).toMatchObject({
    verdict: 'diverged',
    secondRun: expect.stringContaining('fresh process'),
  });
});

test('a corpus is written, merged by copying, read as people save it, and never loses a file of theirs', async () => {
  const { folder, path, write } = project({ 'game.mjs': lock('world.prize = 1;') });
  const run = (...flags) =>
    helio(folder, 'check', 'game.mjs', '--checks', 'repeat', '--runs', '1', '--seed', '1', ...flags);
  const first = await run('--corpus', 'a', '--workers', '2');
  expect(first).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/the corpus gained \d cases? and lost 0/),
  });
  const names = readdirSync(path('a'));
  for (const name of names) {
    expect(name).toMatch(/^[0-9a-f]{16}\.replay\.json$/);
    const pretty = JSON.stringify(JSON.parse(readFileSync(path(`a/${name}`), 'utf8')), null, 4);
    write(`b/${name}`, `\uFEFF${pretty.replaceAll('\n', '\r\n')}`);
  }
  copyFileSync(path(`a/${names[0]}`), path('b/mine.json'));
  expect((await run('--corpus', 'b', '--explore', '1')).status).toBe(0);
  expect(readdirSync(path('b'))).toContain('mine.json');
  expect(readdirSync(path('b'))).not.toContain(names[0]);

  write('game.mjs', lock('world.prize = Math.random();'));
  expect(await run('--corpus', 'b', '--explore', '0')).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('explored case'),
  });
  await expect(replay(path(`a/${names[0]}`))).rejects.toThrow('is a case of a corpus');
  writeFileSync(path('b/broken.json'), '{"format": "helio-verify replay", "vers');
  expect(await run('--corpus', 'b')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('broken.json is truncated'),
  });
});
