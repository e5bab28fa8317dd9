import { cpSync, mkdirSync, readdirSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { engineOrSkip } from '../../engines/available.ts';

const RULES = `export function move(world) {
  world.steps += 1;
  world.ball.x += 2;
  if (world.ball.x > 50) {
    world.ball.x = 0;
  }
  world.shadow = world.ball.x * 2;
}
export function draw() {
  return 'red';
}
`;

const gameWith = (rules, more = '') => `import * as fc from 'fast-check';
import { move } from '${rules}';
export default { name: 'game', input: fc.nat(3), create: () => ({ steps: 0, shadow: 0, ball: { x: 0 } }), step: move, ${more} };`;

const REPORT = `✗ golden/game/golden-0-1.replay.json   diverged at frame 26
  fields   ball, shadow
  note     It was made on Node 20.20.2.

  against   main plays it as the file has it, and parts from today's code at frame 26
  parts     first in ball.x
  main      main:rules.ts:5   sets it to 0
            │ world.ball.x = 0;
  today     rules.ts:6   sets it to 1
            │ world.ball.x = 1;
  changed   rules.ts:6   first runs in this frame
            - world.ball.x = 0;
            + world.ball.x = 1;

           main   today
  shadow   0      2
  ball.x   0      1
`;

const BOUNCE = { 'game.ts': gameWith('./rules.ts'), 'rules.ts': RULES, '.gitignore': 'node_modules' };

async function recorded(made, game = 'game.ts', ...flags) {
  expect(await made.run('helio', 'record', game, '--runs', '1', '--frames', '40', ...flags)).toMatchObject({
    status: 0,
  });
  await made.commit('sound');
  return made;
}

async function against({ run }, ref, expectedStatus = 1) {
  const { stdout, status } = await run('helio', 'replay', 'golden', '--json', '--against', ref);
  expect(status).toBe(expectedStatus);
  return JSON.parse(stdout).against;
}

/** Every file, with when it was written. */
const listing = (folder) =>
  readdirSync(folder, { recursive: true }).map((name) => `${name} ${statSync(join(folder, name)).mtimeMs}`);

export function testAgainst(project) {
  test('`--against` shows the values, the first write that differs and the edits that ran, and leaves no trace', async () => {
    const made = await recorded(project(BOUNCE));
    const ref = "v1;$(x)'";
    await made.git('tag', ref);
    made.edit('rules.ts', 'x = 0', 'x = 1');
    await made.git('add', '.');
    made.edit('rules.ts', "'red'", "'blue'");
    made.edit('rules.ts', 'export function move', '// Moves.\nexport function move');
    mkdirSync(made.path('temporary'));
    const [before, env] = [listing(made.path('.git')), { TMPDIR: made.path('temporary') }];
    const { status, stdout } = await made.launch(['helio', 'replay', 'golden', '--against', ref], env).done;
    const plain = (text) => text.replace(/ +/g, ' ').replace(/Node \S+/, 'Node');
    expect([status, plain(stdout)]).toEqual([1, plain(REPORT).replaceAll('main', () => ref)]);
    expect([listing(made.path('.git')), readdirSync(made.path('temporary'))]).toEqual([before, []]);
    expect(await made.git('status', '--short')).toBe('MM rules.ts');

    const refused = await made.run('helio', 'replay', 'golden', '--against=--output=x');
    expect([refused.status, refused.stderr]).toEqual([
      2,
      expect.stringContaining('is not a file, nor a commit'),
    ]);
  });

  test('`git bisect run` with `--bisect` skips a commit that does not build', async () => {
    const made = await recorded(project(BOUNCE));
    const commit = (name, text) => {
      made.write(name, text);
      return made.commit(name);
    };
    await commit('notes.txt', '');
    await commit('rules.ts', `${RULES} (`);
    await commit('rules.ts', `${RULES}// Mended.`);
    const bad = await commit('rules.ts', RULES.replace('+= 2', '+= 3'));
    await made.git('bisect', 'start', 'HEAD', 'HEAD~4');
    const said = await made.git('bisect', 'run', 'node', made.cli, 'replay', 'golden', '--bisect');
    expect(said).toContain(`${bad} is the first bad commit`);
    expect(await made.git('bisect', 'log')).toMatch(/# skip: .* rules\.ts/);
    expect((await made.run('helio', 'replay', 'golden', '--bisect', '--no-such-flag')).status).toBe(125);
  });

  test('a replay that matches only because of a new `ignore` says so', async () => {
    const made = await recorded(project(BOUNCE));
    made.write(
      'game.ts',
      gameWith('./rules.ts', "ignore: ['trail']").replace('steps: 0', 'trail: [], steps: 0'),
    );
    const { status, stdout } = await made.run('helio', 'replay', 'golden');
    expect([status, stdout]).toEqual([
      0,
      expect.stringContaining("so today's state was compared without `trail`"),
    ]);
  });

  test('with `--bisect`, a divergence counts for more than a file that has no verdict', async () => {
    const made = await recorded(project(BOUNCE));
    const status = async (...args) => (await made.run('helio', ...args, '--bisect')).status;
    made.edit('rules.ts', '+= 2', '+= 3');
    expect(await status('replay', 'golden', 'missing.replay.json')).toBe(1);
    made.edit('rules.ts', '+= 3', '+= nothing');
    expect([await status('replay', 'golden'), await status('check', 'game.ts', '--explain', '0')]).toEqual([
      125, 125,
    ]);
  });

  test('`--against` takes a module, and says when the old code is no help', async () => {
    const made = await recorded(project(BOUNCE));
    for (const name of ['game.ts', 'rules.ts']) cpSync(made.path(name), made.path(`old/${name}`));
    made.edit('rules.ts', '> 50', '> 52');
    expect(await against(made, 'old/game.ts')).toMatchObject({
      ...{ verdict: 'diverged', frame: 26, reproduces: true, moreEdits: 0 },
      write: { path: 'ball.x', old: { file: 'old/rules.ts', line: 5, value: '0' } },
      edits: [{ today: { file: 'rules.ts', line: 4 } }],
    });
    await made.commit('changed');
    expect(await against(made, 'HEAD')).toMatchObject({ verdict: 'match', reproduces: false });
    made.write('rules.ts', '(');
    await made.commit('broken');
    made.write('rules.ts', RULES.replace('x = 0', 'x = Math.random()'));
    expect((await against(made, 'HEAD')).reason).toMatch(
      /^HEAD:game\.ts: it does not build: HEAD:rules\.ts:1/,
    );
    expect((await against(made, ':/sound')).reason).toContain("today's code plays it differently each time");
    made.write('rules.ts', RULES.replace('x = 0', 'x = nothing'));
    expect(await against(made, 'HEAD~2:old/../game.ts', 3)).toMatchObject({
      frame: 26,
      edits: [{ today: { line: 5 } }],
    });
  });

  test("the old code has its own version of a workspace's package and of a submodule", async () => {
    const library = project({ 'limit.json': '{\n  "x": 50\n}' });
    await library.commit('first');
    const made = project({
      ...BOUNCE,
      'game.ts': gameWith('@own/rules'),
      'rules/package.json': '{ "name": "@own/rules", "main": "index.ts" }',
      'rules/index.ts': `import limit from '../data/limit.json';\n${RULES.replace('50', 'limit.x')}`,
      'vite.config.js': 'export default {};',
    });
    await made.git('init');
    await made.git('-c', 'protocol.file.allow=always', 'submodule', 'add', library.folder, 'data');
    mkdirSync(made.path('node_modules/@own'), { recursive: true });
    symlinkSync(made.path('rules'), made.path('node_modules/@own/rules'), 'junction');
    await recorded(made);
    made.edit('data/limit.json', '50', '40');
    made.edit('rules/index.ts', 'x = 0', 'x = 1');
    const { reproduces, frame, edits } = await against(made, 'HEAD');
    expect([reproduces, frame, edits.map(({ old }) => old.file)]).toEqual([
      true,
      21,
      ['HEAD:rules/index.ts', 'HEAD:data/limit.json'],
    ]);
  });

  test('`--against` plays an old page', async (context) => {
    await engineOrSkip('chromium', context);
    const script =
      'let at = 0;\nrequestAnimationFrame(function frame() {\n  x.textContent = at += 1;\n  requestAnimationFrame(frame);\n});';
    const made = project({
      'index.html': '<p id="x"></p><script src="walk.js"></script>',
      'walk.js': script,
    });
    await recorded(made, 'index.html');
    made.edit('walk.js', '+= 1', '+= at < 9 ? 1 : 2');
    expect(await against(made, 'HEAD')).toMatchObject({
      reproduces: true,
      differences: [{ expected: expect.stringContaining('10'), actual: expect.stringContaining('11') }],
      edits: [{ old: { file: 'HEAD:walk.js', line: 3 } }],
    });
  });
}
