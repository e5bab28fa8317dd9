import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { chmodSync, existsSync, rmSync, utimesSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { game, helio, project } from '../verifier/project.ts';

const IDENTITY = ['user.name=test', 'user.email=test@example.invalid', 'commit.gpgsign=false'];
const SETTINGS = [...IDENTITY, 'protocol.file.allow=always'].flatMap((setting) => ['-c', setting]);

function repository(files) {
  const made = project(files);
  const git = (...args) => execFileSync('git', [...SETTINGS, ...args], { cwd: made.folder, stdio: 'pipe' });
  const commit = () => [git('add', '.'), git('commit', '-m', 'a commit')];
  git('init', '--initial-branch=main');
  return { ...made, git, commit };
}

/** Its speed is in another file. */
const walker = (speed = './speed.json', imports = '') =>
  game('step(world) { world.x += speed; }', `import speed from '${speed}'; ${imports}`);

async function record({ folder }) {
  const flags = ['--runs', '1', '--frames', '5', '--seed', '1', '--out', 'golden'];
  expect(await helio(folder, 'record', 'game.mjs', ...flags)).toMatchObject({ status: 0 });
}

async function against({ folder }, ref) {
  const { stdout, stderr } = await helio(folder, 'replay', 'golden', '--against', ref, '--json');
  return stdout ? JSON.parse(stdout).against : stderr;
}

const SLOWER = { reproduces: true, frame: 1, notes: [], differences: [{ expected: '1', actual: '2' }] };

test.skipIf(process.platform === 'win32')(
  'no program of the configuration runs, and filtered files have their content',
  async () => {
    const id = createHash('sha256').update('1').digest('hex');
    const made = repository({
      'game.mjs': walker('./speed.json', "import './secret.json';"),
      'speed.json': '1',
      'secret.json': '[]',
      '.gitattributes': 'speed.json filter=lfs\nsecret.json filter=secret',
      [`.git/lfs/objects/${id.slice(0, 2)}/${id.slice(2, 4)}/${id}`]: '1',
    });
    await record(made);
    // git compares the content of a file that is as new as its index.
    utimesSync(made.path('secret.json'), 1, 1);
    const pointer = `version https://git-lfs.github.com/spec/v1\\noid sha256:${id}\\nsize 1\\n`;
    made.git('config', 'filter.lfs.clean', `printf '${pointer}'`);
    made.git('config', 'filter.secret.clean', 'echo encrypted');
    made.commit();
    const program = made.write(
      '.git/hooks/post-index-change',
      `#!/bin/sh\ntouch '${made.path('ran')}'\nexit 1`,
    );
    chmodSync(program, 0o755);
    for (const key of ['filter.lfs.process', 'filter.secret.smudge', 'filter.secret.clean', 'core.fsmonitor'])
      made.git('config', key, program);
    made.git('config', 'filter.lfs.required', 'true');
    made.write('speed.json', '2');
    expect(await against(made, 'HEAD')).toMatchObject(SLOWER);

    made.write('secret.json', '[1]');
    expect(await against(made, 'HEAD')).toMatchObject({
      verdict: 'inconclusive',
      notes: [expect.stringContaining("git's filters were not run on secret.json")],
    });
    expect(existsSync(made.path('ran'))).toBe(false);
  },
);

test.each([
  ['does not matter if the game does not use it', './speed.json', SLOWER],
  [
    'is named if the game does',
    './art/speed.json',
    { verdict: 'inconclusive', notes: [expect.stringMatching(/submodule art .* fetched/)] },
  ],
])('a shallow submodule %s', async (_, speed, expected) => {
  const art = repository({ 'speed.json': '1' });
  art.commit();
  const made = repository({ 'game.mjs': walker(speed), 'speed.json': '1' });
  made.git('clone', art.folder, 'art');
  await record(made);
  made.commit();
  for (const one of [art, made]) one.write('speed.json', '2');
  art.commit();
  rmSync(made.path('art'), { recursive: true });
  made.git('clone', '--depth=1', pathToFileURL(art.folder).href, 'art');
  expect(await against(made, 'HEAD')).toMatchObject(expected);
});

test("a clone without the branch has the remote's, and a partial clone fetches nothing", async () => {
  const origin = repository({ 'game.mjs': walker(), 'speed.json': '1' });
  await record(origin);
  origin.commit();
  origin.git('checkout', '-b', 'faster');
  origin.write('speed.json', '2');
  origin.commit();
  origin.git('config', 'uploadpack.allowFilter', 'true');
  const { folder } = project();
  origin.git('clone', '--filter=blob:none', pathToFileURL(origin.folder).href, folder);
  const [, advised] = /gets its files with `git (.*)`/.exec(await against({ folder }, 'main'));
  origin.git('-C', folder, ...advised.split(' '));
  expect(await against({ folder }, 'main')).toMatchObject({ name: 'origin/main', ...SLOWER });
  expect(await against({ folder }, 'main~0:game.mjs')).toMatchObject({ name: 'origin/main~0', ...SLOWER });
});
