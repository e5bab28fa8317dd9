import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { check, Refusal } from 'helio-verify';
import { expect, test } from 'vitest';
import { game, helio, project, ROOT, start } from '../verifier/project.ts';
import { contents, QUICK } from './folders.ts';

/** It leaves a file when it is imported, which shows that a search has started. */
const TELLING = game('', "import { writeFileSync } from 'node:fs'; writeFileSync('started', '');");
const OTHER_LCOV = 'TN:\nSF:a.js\nFNF:0\nFNH:0\nDA:1,7\nLF:1\nLH:1\nBRF:0\nBRH:0\nend_of_record\n';
const FLAGS = [...QUICK, '--checks', 'repeat'];

test.each([
  ['--coverage', 'first.sim.mjs', game()],
  ['--coverage', 'lcov.info', OTHER_LCOV],
  [
    '--html',
    'index.html',
    '<!doctype html><title>helio-verify: my notes</title><script src="game.js"></script>',
  ],
  ['--junit', 'map.xml', '<?xml version="1.0"?>\n<map name="helio-verify"/>'],
  ['--junit', 'junit.xml', '<?xml version="1.0"?>\n<testsuites name="vitest tests" tests="1"/>'],
])("%s refuses the user's %s before the search starts", async (flag, name, text) => {
  const { folder } = project({ 'game.mjs': TELLING, [name]: text });
  const before = contents(folder);
  const { status, stderr } = await helio(folder, 'check', ...FLAGS, flag, name, 'game.mjs');
  expect([status, contents(folder)]).toEqual([2, before]);
  expect(stderr).toMatch(
    new RegExp(`${name} is not an? .* that helio-verify wrote.* Give ${flag} another file`),
  );
});

test('a link to such a file, a folder, and one file for two reports are refused too', async () => {
  const { folder, path } = project({ 'game.mjs': TELLING, 'notes/a.txt': 'mine' });
  symlinkSync(path('notes'), path('link'), 'junction');
  for (const [flags, why] of [
    [['--html', 'link/a.txt'], 'is not an HTML report'],
    [['--junit', 'notes'], 'is a folder'],
    [['--html', 'report', '--junit', './report'], 'is the file of --html too'],
  ]) {
    const ended = await helio(folder, 'check', 'game.mjs', ...FLAGS, ...flags);
    expect(ended).toMatchObject({ status: 2, stderr: expect.stringContaining(why) });
  }
  expect([readFileSync(path('notes/a.txt'), 'utf8'), existsSync(path('started'))]).toEqual(['mine', false]);
});

test('an empty file is replaced, and so is an earlier report, also once git has given it CRLF', async () => {
  const source = game('step(world, input) {\nif (input > 1) world.x++;\nelse if (input > 9) world.x--;\n}');
  const { folder, path, write } = project({ 'old.mjs': source, 'new.mjs': source, html: '', junit: '\n' });
  const reports = ['html', 'junit', 'coverage'];
  const flags = [...FLAGS, ...reports.flatMap((name) => [`--${name}`, name])];
  expect((await helio(folder, 'check', 'old.mjs', ...flags)).status).toBe(0);
  for (const name of reports) write(name, readFileSync(path(name), 'utf8').replaceAll('\n', '\r\n'));
  expect((await helio(folder, 'check', 'new.mjs', ...flags)).status).toBe(0);
  for (const name of reports) expect(readFileSync(path(name), 'utf8')).toContain('new.mjs');
});

test("a file that appears during the search is kept, and the search's verdict is still printed", async () => {
  const { folder, path } = project({ 'game.mjs': TELLING.replace("'started', ''", "'late.xml', 'mine'") });
  const ended = await helio(folder, 'check', 'game.mjs', ...FLAGS, '--junit', 'late.xml');
  expect(ended).toMatchObject({ status: 2, stdout: expect.stringContaining('match') });
  expect(readFileSync(path('late.xml'), 'utf8')).toBe('mine');
});

test('the library and the vitest line refuse such a file too', async () => {
  const { folder, path } = project({
    'game.mjs': game(),
    'game.test.mjs': `import { verifySimulation } from ${JSON.stringify(join(ROOT, 'src/vitest/index.ts'))};
verifySimulation('./game.mjs', { checks: ['repeat'], runs: 1, coverage: 'game.mjs' });`,
    'vitest.config.mjs': 'export default {};',
  });
  await expect(check(path('game.mjs'), { runs: 1, coverage: path('game.mjs') })).rejects.toThrow(Refusal);
  const { status, stderr } = await start(join(ROOT, 'node_modules/vitest/vitest.mjs'), ['run'], {
    cwd: folder,
  }).done;
  expect([status, readFileSync(path('game.mjs'), 'utf8')]).toEqual([1, game()]);
  expect(stderr).toContain('game.mjs is not an lcov file that helio-verify wrote');
});
