import { once } from 'node:events';
import { readdirSync, statSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { CLI, game, helio, project, ROOT, start } from '../verifier/project.ts';
import { needChromium } from './pages.ts';

needChromium();

const QUICK = ['--checks', 'repeat', '--runs', '1', '--frames', '5', '--seed', '1', '--json'];

/** A Vite project whose page draws `shown`, which may await. */
const viteProject = (shown, files) =>
  project({
    'package.json': '{ "type": "module" }',
    'node_modules/.keep': '',
    'index.html': '<!doctype html><canvas></canvas><script type="module" src="/main.js"></script>',
    'main.js': `const shown = ${shown};
      let x = 0;
      addEventListener('keydown', () => x++);
      (function draw() {
        document.querySelector('canvas').getContext('2d').fillText(shown, x++, 9);
        requestAnimationFrame(draw);
      })();`,
    ...files,
  });

/** A folder's time also shows a file that was made in it and removed. */
const stamps = (folder) =>
  ['', ...readdirSync(folder, { recursive: true })].map((name) => [
    name,
    statSync(join(folder, name)).mtimeMs,
  ]);

test('the page gets what plugins copy and generate, nothing is released, and the project is only read', async () => {
  let uploads = 0;
  const server = createServer((socket) => socket.destroy(void uploads++)).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  const upload = `http://127.0.0.1:${server.address().port}/`;
  const paths = [
    'static/deep/a.txt',
    'by-option.txt',
    'hard-coded/deep/a.txt',
    'closing.txt',
    'late/deep/a.txt',
    'atlas.txt',
  ];
  const { folder } = viteProject(
    `(await Promise.all(${JSON.stringify(paths)}.map(async (path) => (await fetch(path)).text()))).join('') + level;
    import { level } from './made/level';
    if (shown !== 'AAAAAT7') throw new Error(shown)`,
    {
      'art/deep/a.txt': 'A',
      'public/.keep': '',
      'dist/hard-coded/deep/a.txt': 'of the last release',
      'game.js': game('', "import './made/level';"),
      'vite.config.js': `import { execFile, execFileSync } from 'node:child_process';
        import { copyFileSync, cpSync, existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
        import { copyFile, cp } from 'node:fs/promises';
        import { get } from 'node:http';
        import { viteStaticCopy } from 'vite-plugin-static-copy';
        const release = [process.execPath, ['-e', 'fs.writeFileSync("released", "")']];
        export default { plugins: [
          { name: 'banner', buildStart: () => void process.stdout.write('Building for production') },
          { name: 'generate', buildStart() {
            rmSync('made', { recursive: true, force: true });
            mkdirSync('made');
            writeFileSync('made/level.ts', 'export const level: number = 7;');
            writeFileSync('public/atlas.txt', 'T');
          } },
          { name: 'upload', writeBundle: () => fetch('${upload}').catch(() => process.exit(1)) },
          { name: 'ping', writeBundle: () => new Promise((done) => setTimeout(() => get('${upload}', done))) },
          { name: 'push', writeBundle: () => new Promise((done) => execFile(...release, done)) },
          viteStaticCopy({ targets: [{ src: 'art/*', dest: 'static' }] }),
          { name: 'by-option', writeBundle: ({ dir }) => copyFile('art/deep/a.txt', dir + '/by-option.txt') },
          { name: 'hard-coded', writeBundle() { if (!existsSync('dist/hard-coded')) cpSync('art', 'dist/hard-coded', { recursive: true }); } },
          { name: 'assets', closeBundle() { copyFileSync('art/deep/a.txt', 'dist/closing.txt'); cp('art', 'dist/late', { recursive: true }); execFileSync(...release); } },
          { name: 'zip', closeBundle: { sequential: true, handler() { writeFileSync('game.zip', ''); rmSync('art', { recursive: true }); } } },
        ], build: { rollupOptions: { output: { plugins: [{ name: 'of-output', writeBundle: () => execFileSync(...release) }] } } } };`,
      'made/stale.ts': '',
    },
  );
  const before = stamps(folder);
  const { stdout, stderr } = await helio(folder, 'check', 'index.html', 'game.js', ...QUICK);
  const reports = stdout.trim().split('\n').map(JSON.parse);
  expect(reports, stderr).toMatchObject(Array(2).fill({ verdict: 'match', warnings: [] }));
  expect([uploads, stamps(folder)]).toEqual([0, before]);
});

test('a missing file is reported with the steps of the build that were left out', async () => {
  const { folder } = viteProject("(await fetch('/tiles.txt')).status", {
    'vite.config.js': `import { execSync } from 'node:child_process';
      export default { plugins: [{ name: 'tiles', writeBundle: () => execSync('echo') }, { name: 'zip', closeBundle() {} }] };`,
  });
  const { stdout } = await helio(folder, 'check', 'index.html', ...QUICK);
  expect(stdout).toMatch(
    /tiles\.txt; in its build, `closeBundle` of zip is not run, and `writeBundle` of tiles stopped: it may not start a program/,
  );
});

test('golden replays that the command has recorded match under vitest', async () => {
  const { folder } = viteProject('JSON.stringify([import.meta.env, process.env.NODE_ENV, TESTED])', {
    '.env.production': 'VITE_SPEED=1',
    '.env.test': 'VITE_SPEED=2',
    'vite.config.js': 'export default { define: { TESTED: Boolean(process.env.VITEST) } };',
    'vitest.config.js': "export default { test: { env: { VITE_LEVEL: 'cave' } } };",
    'golden.test.js': `import { verifyReplays } from ${JSON.stringify(join(ROOT, 'dist/vitest/index.js'))};
      verifyReplays('./golden');`,
  });
  const shell = { cwd: folder, env: { VITEST: undefined, NODE_ENV: undefined, VITE_FROM_SHELL: '1' } };
  const flags = ['--runs', '1', '--frames', '5', '--seed', '1', '--out', 'golden'];
  expect(await start(CLI, ['record', 'index.html', ...flags], shell).done).toMatchObject({ status: 0 });
  const { status, stdout, stderr } = await start(join(ROOT, 'node_modules/vitest/vitest.mjs'), ['run'], shell)
    .done;
  expect([status, stdout], stderr).toEqual([0, expect.stringMatching(/Tests +1 passed/)]);
});
