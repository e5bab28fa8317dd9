import { chmodSync, existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createRecorder } from 'helio-verify/trace';
import { describe, expect, test } from 'vitest';
import { CLI, game, ROOT, start } from '../verifier/project.ts';
import { home, QUICK } from './folders.ts';

function recording(module, slip = 0) {
  const recorder = createRecorder({ simulation: 'game', level: 'default', seed: 5, state: { x: 0 }, module });
  recorder.beforeStep(1);
  recorder.afterStep({ x: 1 + slip });
  return recorder.text();
}

const failure = (module, engine, check = 'engines') =>
  JSON.stringify({
    ...{ format: 'helio-verify replay', version: 1, kind: 'failure', simulation: 'game', module },
    ...{ level: 'default', seed: 1, inputs: [{ frames: 2, input: 1 }] },
    failure: {
      ...{ check, verdict: 'diverged', frame: 1, fresh: false, reproduced: { failures: 1, attempts: 1 } },
      second: { manner: { kind: 'straight' }, place: { kind: 'engine', engine } },
    },
  });

/** A project and a downloads folder. The stranger's module and program each leave a file when they run. */
function machine() {
  const top = home();
  const write = (name, text) => {
    mkdirSync(dirname(join(top, name)), { recursive: true });
    writeFileSync(join(top, name), text);
    return join(top, name);
  };
  const mark = join(top, 'ran');
  const stranger = game(
    '',
    `import { writeFileSync } from 'node:fs'; writeFileSync(${JSON.stringify(mark)}, '');`,
  );
  write('game/package.json', '{}');
  write('game/game.mjs', game());
  write('Downloads/stranger.mjs', stranger);
  const program = write('Downloads/engine', `#!/bin/sh\ntouch '${mark}'\nexec '${process.execPath}' "$@"\n`);
  chmodSync(program, 0o755);
  const run = (folder, args, entry = CLI) =>
    start(entry, args, { cwd: join(top, folder), env: { HOME: top, USERPROFILE: top } }).done;
  return { top, write, run, program, stranger, hasRun: () => existsSync(mark) };
}

describe('a module outside the project', () => {
  test.each([
    ['the project', 'game', '../Downloads/'],
    ['the downloads folder', 'Downloads', ''],
    ['the home folder', '.', 'Downloads/'],
  ])('is not run by a file that is replayed from %s', async (_, folder, prefix) => {
    const { write, run, hasRun } = machine();
    write('package.json', '{}');
    write('Downloads/match.json', recording('stranger.mjs'));
    write('Downloads/bug.json', failure('stranger.mjs', 'quickjs'));
    for (const [name, ...flags] of [['match.json'], ['bug.json'], ['match.json', '--show']]) {
      const { status, stderr } = await run(folder, ['replay', prefix + name, ...flags]);
      expect([status, hasRun()]).toEqual([2, false]);
      expect(stderr).toMatch(/stranger\.mjs as its simulation, which was not run.*--simulation/);
    }
  });

  test('is not run by compare, which still finds the frame, and is run once the user names it', async () => {
    const { write, run, hasRun } = machine();
    const files = [0, 1].map((slip) => write(`Downloads/${slip}.json`, recording('stranger.mjs', slip)));
    const { status, stdout } = await run('game', ['compare', ...files]);
    expect([status, hasRun()]).toEqual([1, false]);
    expect(stdout).toMatch(/diverged at frame 1[\s\S]*check <simulation>[\s\S]*/);
    expect(stdout).toContain('which was not run');
    const named = await run('game', ['replay', files[0], '--simulation', '../Downloads/stranger.mjs']);
    expect([named.status, hasRun()]).toEqual([0, true]);
  });

  test('is not run through a link, from among the packages, or by check', async () => {
    const { top, write, run, stranger, hasRun } = machine();
    symlinkSync(join(top, 'Downloads'), join(top, 'game/link'), 'junction');
    write('game/node_modules/tool/cli.mjs', stranger);
    for (const module of ['../link/stranger.mjs', '../node_modules/tool/cli.mjs']) {
      write('game/bugs/match.json', recording(module));
      expect((await run('game', ['replay', 'bugs/match.json'])).status).toBe(2);
    }
    const flags = ['--from', 'bugs/match.json', '--corpus', 'bugs', '--explore', '0', '--checks', 'repeat'];
    expect((await run('game', ['check', 'game.mjs', ...flags])).status).toBe(0);
    expect(hasRun()).toBe(false);
  });

  test('is not run by the vitest line, nor by its plugin', async () => {
    const { write, run, hasRun } = machine();
    const own = (file) => JSON.stringify(join(ROOT, 'dist/vitest', file));
    write('game/bugs/a.replay.json', recording('../../Downloads/stranger.mjs'));
    write('game/bugs/b.replay.json', recording('../game.mjs'));
    write('game/a.test.mjs', `import { verifyReplays } from ${own('index.js')};\nverifyReplays('bugs');`);
    write(
      'game/vitest.config.mjs',
      `import { helioVerify } from ${own('plugin/index.js')};\nexport default { plugins: [helioVerify()] };`,
    );
    const vitest = join(ROOT, 'node_modules/vitest/vitest.mjs');
    const { stdout } = await run('.', ['related', 'game.mjs', '--run', '--root', 'game'], vitest);
    expect([stdout, hasRun()]).toEqual([expect.stringContaining('1 failed | 1 passed'), false]);
  });

  test('that the user has checked is named in the command that is printed', async () => {
    const { write, run } = machine();
    write('other/game.mjs', game('invariants: { low: ({ x }) => x < 9 }'));
    const { stdout } = await run('game', ['check', '../other/game.mjs', ...QUICK, '--checks', 'invariants']);
    const command = /npx helio-verify (replay .*)/.exec(stdout)[1];
    expect(command).toMatch(/json --simulation \.\.\/other\/game\.mjs$/);
    expect((await run('game', command.split(' '))).status).toBe(1);
  });
});

test.each([
  ['a folder of the project', { 'game/test/a': '' }, 'game/test', '../game.mjs'],
  [
    'another package of a workspace',
    { 'game/web/package.json': '{}', 'game/package.json': '{"workspaces":["*"]}' },
    'game/web',
    '../game.mjs',
  ],
  ['a folder with no package', { 'plain/game.mjs': game() }, 'plain', 'game.mjs'],
])("from %s, the user's own golden replays need no flag", async (_, files, folder, module) => {
  const { write, run } = machine();
  for (const [name, text] of Object.entries(files)) write(name, text);
  await run(folder, ['record', module, ...QUICK]);
  expect(await run(folder, ['replay', 'golden'])).toMatchObject({ status: 0 });
});

describe.skipIf(process.platform === 'win32')('a program that a file names as its engine', () => {
  test('is not run by replay, until the user names it', async () => {
    const { write, run, program, hasRun } = machine();
    const file = write('game/bug.json', failure('game.mjs', program));
    for (const flags of [[], ['--simulation', 'game.mjs'], ['--show']]) {
      const { status, stderr } = await run('game', ['replay', file, ...flags]);
      expect([status, hasRun()]).toEqual([2, false]);
      expect(stderr).toMatch(/names the program .* as its engine.*--engines/);
    }
    expect([(await run('game', ['replay', file, '--engines', 'node'])).status, hasRun()]).toEqual([0, false]);
    expect([(await run('game', ['replay', file, '--engines', program])).status, hasRun()]).toEqual([0, true]);
  });

  test('is not run when check plays the saved failures first, whichever check the file claims', async () => {
    const { write, run, program, hasRun } = machine();
    for (const check of ['repeat', 'engines'])
      write(`game/.helio/game/${check}.replay.json`, failure('../../game.mjs', program, check));
    const flags = [...QUICK, '--checks', 'repeat', '--engines', 'quickjs'];
    const { status, stdout } = await run('game', ['check', 'game.mjs', ...flags]);
    expect([status, hasRun()]).toEqual([0, false]);
    expect(stdout).toContain('.helio/game/repeat.replay.json was not played, as it names the program');
  });

  test('is in the command that is printed, if the user has chosen it', async () => {
    const { top, write, run } = machine();
    chmodSync(write('game/other-node', `#!/bin/sh\nexec '${process.execPath}' --title=other "$@"\n`), 0o755);
    write('game/game.mjs', game('step(world) { world.x += process.title === "other" ? 2 : 1; }'));
    const check = ['check', 'game.mjs', ...QUICK, '--checks', 'engines', '--explain', '0', '--engines'];
    const [, file, flags] = /helio-verify replay (\S+) (.*)/.exec(
      (await run('game', [...check, './other-node'])).stdout,
    );
    expect([flags, readFileSync(join(top, 'game', file), 'utf8')]).toEqual([
      '--engines ./other-node',
      expect.stringContaining('"./other-node"'),
    ]);
    expect((await run('game', ['replay', file, '--explain', '0', ...flags.split(' ')])).status).toBe(1);
    expect((await run('game', [...check, join(top, 'game/other-node')])).stdout).toContain(file);
  });
});
