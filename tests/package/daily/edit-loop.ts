import { existsSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { engineOrSkip } from '../../engines/available.ts';
import { game, ROOT } from '../../verifier/project.ts';

const [, CONFIG] = /```js\n([^`]*)```/.exec(readFileSync(join(ROOT, 'docs/guides/ci.md'), 'utf8'));

const SPEED = `export function speed(input: number): number {
  if (input > 9) {
    return -1;
  }
  return input * 2;
}
export const never = () => 0;
`;

/** Its rule is two imports away, behind a module that has no code of its own. */
const WALKER = {
  'game.ts': game(
    'step(world, input) { world.x += speed(input); }',
    "import { speed } from './rules/index.ts';",
  ).replace('step(world, input) { world.x += input; },', ''),
  'rules/index.ts': "export * from './speed.ts';",
  'rules/speed.ts': SPEED,
};

const QUICK = "{ checks: ['repeat'], runs: 1, frames: 5, seed: 1, explain: 0, bail: true }";
const testOf = (file) => `import { verifySimulation } from 'helio-verify/vitest';
verifySimulation(new URL('./${file}', import.meta.url), ${QUICK});`;

const TESTED = {
  ...WALKER,
  'vitest.config.mjs': CONFIG,
  'game.test.ts': testOf('game.ts'),
  'other.test.ts': "import { test } from 'vitest'; test('other', () => {});",
  'notes.txt': '',
  '.gitignore': 'node_modules\n.vitest\n',
};

const PAGE = {
  'vitest.config.mjs': CONFIG,
  'page.test.ts': testOf('site/index.html'),
  'site/index.html': '<p id="x"></p><script src="loader.js"></script>',
  'site/loader.js':
    "document.head.append(Object.assign(document.createElement('script'), { src: 'walk.js' }));",
  'site/walk.js': `let at = 0;
addEventListener('keydown', () => {});
requestAnimationFrame(function frame() {
  at += 1;
  x.textContent = at;
  requestAnimationFrame(frame);
});
function never() {
  at = 0;
}`,
};

/** For each file of the report, the lines with a statement that never ran. */
function missedLines({ read }) {
  const files = Object.values(JSON.parse(read('coverage/coverage-final.json')));
  const missed = ({ statementMap, s }) =>
    Object.keys(s).flatMap((id) => (s[id] ? [] : statementMap[id].start.line));
  return Object.fromEntries(files.map((file) => [basename(file.path), [...new Set(missed(file))]]));
}

/** `project` makes a folder in which the package is installed, with vitest. */
export function testVitest(project) {
  test('`--changed` finds the test of a game by any of its modules, and no other test', async () => {
    const made = project(TESTED);
    await made.commit('sound');
    made.edit('rules/speed.ts', 'input * 2', 'Math.random()');
    const { status, all } = await made.run('vitest', 'run', '--changed');
    expect([status, all]).toEqual([
      1,
      expect.stringMatching(/FAIL +game\.test\.ts[\s\S]*Test Files +1 failed \(1\)/),
    ]);
    expect(all).not.toContain('vitest does not know');
  });

  test('`--changed` passes over a game that is as it was, and not one that has lost a module', async () => {
    const computed = testOf('game.ts').replace("'./game.ts'", "'./game' + '.ts'");
    const made = project({ ...TESTED, 'computed.test.ts': computed });
    await made.commit('sound');
    expect((await made.run('vitest', 'run', '--changed')).all).not.toContain('.test.ts');
    made.write('notes.txt', 'edited');
    expect((await made.run('vitest', 'run', '--changed')).all).toMatch(
      /computed\.test\.ts[\s\S]*Test Files +1 passed \(1\)/,
    );
    await made.git('checkout', 'notes.txt');
    rmSync(made.path('rules/speed.ts'));
    expect((await made.run('vitest', 'run', '--changed')).all).toMatch(
      /does not build[\s\S]*Test Files +2 failed \(2\)/,
    );
  });

  test('`related` finds golden replays by the module that they name', async () => {
    const replays = "import { verifyReplays } from 'helio-verify/vitest'; verifyReplays('golden');";
    const made = project({ ...TESTED, 'golden.test.ts': replays });
    await made.run('helio', 'record', 'game.ts', '--runs', '1', '--frames', '5');
    const { all } = await made.run('vitest', 'related', '--run', 'rules/index.ts');
    expect(all).toMatch(/golden\.test\.ts[\s\S]*Test Files +2 passed \(2\)/);
  });

  test('watch mode turns red when a module of the game gets a fault', async () => {
    // With anything more in its configuration, the game is loaded through Vite.
    const config = CONFIG.replace('plugins:', 'define: {}, plugins:');
    const made = project({ ...TESTED, 'vitest.config.mjs': config });
    const { until } = made.launch(['vitest', '--watch']);
    await until(/Test Files +2 passed/);
    made.edit('rules/speed.ts', 'input * 2', 'Math.random()');
    await until(/Test Files +1 failed \(1\)/);
    made.edit('rules/speed.ts', 'Math.random()', '(');
    await until(/does not build[\s\S]*Test Files +1 failed/);
    made.write('rules/speed.ts', SPEED);
    await until(/Test Files +1 passed \(1\)/);
  });

  test('`related` and `--coverage` follow a script that a page adds while it runs', async (context) => {
    await engineOrSkip('chromium', context);
    const made = project(PAGE);
    const { all } = await made.run('vitest', 'related', '--run', '--coverage', 'site/walk.js');
    expect(all).toMatch(/Test Files +1 passed \(1\)/);
    expect(missedLines(made)).toMatchObject({ 'loader.js': [], 'walk.js': [9] });
  });

  test('watch mode follows that script too', async (context) => {
    await engineOrSkip('chromium', context);
    const made = project(PAGE);
    const { until } = made.launch(['vitest', '--watch']);
    await until(/Test Files +1 passed/);
    made.edit('site/walk.js', 'at += 1', 'at += Math.random()');
    await until(/Test Files +1 failed/);
  });

  test.for(['v8', 'istanbul'])(
    "under jsdom, `--coverage` with %s adds the game's lines to those of other tests",
    async (provider) => {
      const unit = `import { expect, test } from 'vitest'; import { speed } from './rules/speed.ts';
        test('too fast', () => expect(speed(10)).toBe(-1));`;
      const made = project({ ...TESTED, 'other.test.ts': unit });
      const flags = [
        '--coverage',
        `--coverage.provider=${provider}`,
        '--environment=jsdom',
        '--reporter=json',
      ];
      const { status, stdout } = await made.run('vitest', 'run', ...flags);
      expect([status, missedLines(made)]).toMatchObject([0, { 'game.ts': [], 'speed.ts': [7] }]);
      const { b, f } = JSON.parse(made.read('coverage/coverage-final.json'))[made.path('rules/speed.ts')];
      expect([b[0][0], f]).toEqual([1, { 0: 2, 1: 0 }]);
      expect(stdout).not.toContain('helioVerify');
    },
  );

  test.for(['happy-dom', 'jsdom'])(
    'the test that `init` writes runs under %s, in a project that has a configuration',
    async (environment) => {
      const config = { test: { environment, setupFiles: ['./setup.js'] } };
      const setup = "import { vi } from 'vitest'; window.name = 'game'; vi.useFakeTimers();";
      const made = project({
        'vitest.config.js': `export default ${JSON.stringify(config)};`,
        'setup.js': setup,
      });
      expect((await made.run('helio', 'init', 'my game')).stdout).toContain('add to vitest.config.js');
      const { status, all } = await made.launch(['vitest', 'run'], { HELIO_RUNS: '1' }).done;
      expect([status, all]).toEqual([0, expect.stringMatching(/Tests +[17] passed/)]);
      expect(all).toContain('vitest does not know which files this test depends on');
    },
  );
}

export function testCommand(project) {
  test('`check --watch` starts again on a change, in the middle of a search too, with the saved failures', async () => {
    const made = project(WALKER);
    made.edit('rules/speed.ts', 'input * 2', 'Math.random()');
    const flags = [
      '--checks',
      'repeat',
      '--time',
      '600',
      '--bail',
      '--explain',
      '0',
      '--html',
      'report.html',
    ];
    const { until, child, done } = made.launch(['helio', 'check', 'game.ts', '--watch', ...flags]);
    await until(/✗ repeat[\s\S]*Watching \d+ files/);
    // As editors save.
    made.write('draft', SPEED);
    renameSync(made.path('draft'), made.path('rules/speed.ts'));
    await until(
      /rules\/speed\.ts changed\. Checking again\.\n✓ passes now: \.helio\/game\/\w+\.replay\.json/,
    );
    made.edit('rules/index.ts', 'speed.ts', 'pace.ts');
    expect(await until(/Could not resolve[\s\S]*Watching/)).not.toContain('interrupted');
    made.write('rules/pace.ts', SPEED.replace('input * 2', 'Math.random()'));
    await until(/✗ still fails: [\s\S]*Watching/);
    child.kill('SIGINT');
    const { status, stderr } = await done;
    expect([status, stderr.match(/Checking again/g).length]).toEqual([1, 3]);
  });

  test('`check --watch` follows the modules of a page that Vite builds', async (context) => {
    await engineOrSkip('chromium', context);
    const made = project({
      'site/vite.config.js': 'export default {};',
      'site/index.html': '<p id="x"></p><script type="module" src="./main.ts"></script>',
      'site/main.ts':
        "import { speed } from '../rules/speed.ts'; onkeydown = () => { x.textContent += speed(1); };",
      'rules/speed.ts': '(',
    });
    const flags = ['--checks', 'repeat', '--runs', '1', '--frames', '50', '--seed', '1', '--explain', '0'];
    const { until } = made.launch(['helio', 'check', 'site/index.html', '--watch', ...flags]);
    await until(/does not build[\s\S]*Watching/);
    made.write('rules/speed.ts', SPEED);
    await until(/✓ repeat[\s\S]*Watching/);
    made.edit('rules/speed.ts', 'input * 2', 'Math.random()');
    await until(/✗ repeat/);
  });

  test('`check --watch` ends at once on a wrong option', async () => {
    const { status, stderr } = await project(WALKER).run(
      'helio',
      'check',
      'game.ts',
      '--watch',
      '--runs',
      '0',
    );
    expect([status, stderr]).toEqual([2, expect.stringContaining('`runs` must be')]);
  });

  test('`init` offers the page, and writes for the runner that the project asks for', async () => {
    const vitest = project({ 'index.html': '' });
    expect((await vitest.run('helio', 'init')).stdout).toContain('npx helio-verify check index.html');
    expect(vitest.read('game.test.ts')).toContain("new URL('./index.html', import.meta.url)");
    expect(vitest.read('vitest.config.mjs')).toContain('helioVerify()');

    const jest = project({ 'package.json': '{ "devDependencies": { "jest": "30" } }' });
    expect((await jest.run('helio', 'init')).stdout).toMatch(/wrote game\.test\.js\n[\s\S]*or npx jest\n/);
    expect(existsSync(jest.path('vitest.config.mjs'))).toBe(false);
  });
}
