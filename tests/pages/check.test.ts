import { readFileSync } from 'node:fs';
import { check } from 'helio-verify';
import { expect, test } from 'vitest';
import { engineOrSkip } from '../engines/available.ts';
import { CLI, checkFile, fixture, game, lineAt, project, reproduces, start } from '../verifier/project.ts';
import { html, needChromium, pageProject } from './pages.ts';

needChromium();

const loop = (body, before = '') =>
  html(`const pen = c.getContext('2d'); let x = 0, key; onkeydown = (e) => { key = e.code; }; ${before}
(function frame() {
${body}
pen.fillRect(x++, 0, 1, 1); requestAnimationFrame(frame); })();`);
const checkPage = (text, options, files) =>
  checkFile(project({ 'index.html': text, ...files }).path('index.html'), {
    runs: 2,
    frames: 60,
    ...options,
  });

/** The sound game with one change. */
function changedCatch(from, to) {
  const { path, write } = pageProject('catch');
  write('game.js', readFileSync(path('game.js'), 'utf8').replace(from, to));
  return path('catch.page.mjs');
}

test('a sound page matches in every check that it has hooks for, and exploring reaches its goal', async () => {
  const { report } = await checkFile(pageProject('catch').path('catch.page.mjs'), {
    runs: 1,
    frames: 120,
    explore: 3,
  });
  expect(report).toMatchObject({ verdict: 'match', warnings: [], reach: { goals: [{ reached: true }] } });
  expect(report.checks.flatMap(({ check, verdict }) => (verdict === 'match' ? check : []))).toEqual([
    ...['repeat', 'restore', 'pacing', 'locale', 'invariants', 'local'],
  ]);
});

test.each([1, 2, 3, 4, 5, 6, 7, 8, 9, 10])(
  'a sound page with no definition matches on seed %i',
  async (seed) => {
    const { report } = await checkFile(pageProject('catch').path('index.html'), { seed, runs: 5 });
    expect(report).toMatchObject({ verdict: 'match', warnings: [] });
  },
);

test('one run lists a throw and the faults behind it, each at its line, and the sources that it never reached', async () => {
  const page = loop(
    `if (x === 2) setTimeout(() => analytics.send());
if (x === 3) pen.rotate(spin());
if (key === 'F13') x = Date.now();`,
  ).replace(
    '<script>',
    `<p ondrop="return x = performance.now() && 'a'"></p><script src="spin.js"></script><script>`,
  );
  const { report } = await checkPage(
    page,
    { checks: ['repeat'], bail: false, frames: 10 },
    { 'spin.js': '\nfunction spin() { return Math.random(); }' },
  );
  const [divergence, crash] = ['diverged', 'crashed'].map((verdict) =>
    report.faults.find((fault) => fault.verdict === verdict),
  );
  expect(report.faults).toHaveLength(2);
  expect(lineAt(crash.thrownAt)).toContain('analytics');
  expect(crash.reason).toMatch(/^the page threw ReferenceError/);
  expect(divergence).toMatchObject({ frame: 3, cause: { kind: 'ambient-random', confirmed: true, line: 2 } });
  expect(await reproduces(divergence.replay)).toMatchObject({ verdict: 'diverged', frame: 3 });
  expect(
    report.sources.map((source) => [source.name, source.status, lineAt(source).includes(source.name)]),
  ).toEqual([
    ['performance.now', 'not-reached', true],
    ['Date.now', 'not-reached', true],
    ['Math.random', 'fault', true],
  ]);
});

test('a stored failure that lies behind an uncaught error still reproduces', async () => {
  expect(await reproduces(fixture('formats/page-2/repeat.throws.replay.json'))).toMatchObject({
    verdict: 'diverged',
    frame: 1,
  });
});

test('an inline module that imports a package is bundled, and a link to a hash is a button', async () => {
  const page = html(
    'const show = (text) => { out.textContent = text; };',
    '<a href="#play">Play</a><p id="out"></p>',
  );
  const { report, result } = await checkPage(
    `${page}<script type="module">import { double } from 'twice';
      onhashchange = () => show(double(Math.random()));</script>
      <script>function unused() {}</script>`,
    { checks: ['repeat'], runs: 10, frames: 400, explore: 0 },
    { 'node_modules/twice/index.js': 'export const double = (n) => 2 * n;' },
  );
  expect(result.cause).toMatchObject({
    confirmed: true,
    file: expect.stringMatching(/index\.html$/),
    line: 5,
  });
  expect(report.reach.neverRan).toMatchObject([{ name: 'unused', line: 6 }]);
});

test('a page that never changes is inconclusive', async () => {
  const { report } = await checkPage(
    html("requestAnimationFrame(() => c.getContext('2d').fillRect(0, 0, 1, 1));"),
    { runs: 1, checks: ['repeat'] },
  );
  expect(report).toMatchObject({
    verdict: 'inconclusive',
    reason: expect.stringContaining('never drew or changed'),
  });
});

test('a folder is refused, with a pointer to its page', async () => {
  await expect(checkFile(project({ 'index.html': '' }).folder)).rejects.toThrow('name its index.html');
});

test('a page that hangs has crashed, at its loop', async () => {
  const { result } = await checkPage(loop('if (x === 20) {\nfor (;;) x++;\n}'), {
    checks: ['repeat'],
    hangSeconds: 3,
  });
  expect(result).toMatchObject({ verdict: 'crashed', frame: 20, reason: expect.stringContaining('in 3 s') });
  expect(lineAt(result.thrownAt)).toBe('for (;;) x++;');
});

test('a step that goes by the display frame fails `pacing`, and a short save fails `restore`', async () => {
  const page = changedCatch(
    '  draw(window.game);\n  req',
    '  window.game.x += 1 / 64;\n  window.game.seen = window.frames_ = (window.frames_ ?? 0) + 1;\n  draw(window.game);\n  req',
  );
  const { report } = await checkFile(page, { runs: 1, frames: 40, checks: ['pacing', 'restore'] });
  const [restore, pacing] = report.checks;
  expect(restore).toMatchObject({ verdict: 'diverged', cause: { kind: 'incomplete-save' } });
  expect(pacing).toMatchObject({ verdict: 'diverged', cause: { kind: 'variable-step', confirmed: true } });
  expect(lineAt(pacing.cause)).toContain('window.game.x += 1 / 64');
});

test('a page that reads the language fails `locale`', async () => {
  const { result } = await checkPage(loop('pen.fillText((x * 1000.5).toLocaleString(), 0, 0);'), {
    checks: ['locale'],
  });
  expect(result.cause).toMatchObject({ kind: 'locale', confirmed: true, line: 5 });
});

test('with `observe`, images that race are a fault', async () => {
  const page = loop(
    '',
    "window.order = [];\nfor (const name of ['a', 'b']) fetch(name + '.txt').then((file) => file.text()).then(() => order.push(name));\nwindow.get = () => [x, order];",
  );
  const definition =
    "export default { name: 'race', page: 'index.html', observe: (window) => window.get() };";
  const { path } = project({ 'index.html': page, 'a.txt': '', 'b.txt': '', 'page.mjs': definition });
  const { result } = await checkFile(path('page.mjs'), { runs: 1, frames: 5, checks: ['repeat'] });
  expect(result.cause).toMatchObject({ kind: 'async-order', confirmed: true });
  expect(result.moreFaults).toBeFalsy();
});

test('`engines` plays a page in Firefox', async (context) => {
  await engineOrSkip('firefox', context);
  const options = { runs: 1, frames: 200, checks: ['engines'], engines: ['firefox'] };
  expect((await checkFile(pageProject('catch').path('index.html'), options)).result).toMatchObject({
    verdict: 'match',
  });
  const { result } = await checkPage(
    loop('pen.rotate(Math.sinh(x / 7) + Math.pow(1.1, x / 3) + Math.cos(1e5 * x));'),
    options,
  );
  expect(result.cause).toMatchObject({ kind: 'engine-math', confirmed: true, line: 5 });
});

test.each([
  ["keys: ['a']", 'did you mean "KeyA"?'],
  ["keys: ['left']", 'did you mean "ArrowLeft"?'],
  ['obsreve() {}', 'did you mean `observe`?'],
  ['steps() {}', '`steps` needs an `observe`'],
  ["page: 'gone.html'", 'there is no such file'],
])('a definition with %s is refused', async (field, message) => {
  const { path } = project({
    'index.html': html(''),
    'page.mjs': `export default { name: 'a', page: 'index.html', ${field} };`,
  });
  await expect(check(path('page.mjs'))).rejects.toThrow(message);
});

test('a module that needs a browser is pointed to pages', async () => {
  await expect(check(project().write('game.mjs', game('', 'document.title;')))).rejects.toThrow(
    'helio-verify check index.html',
  );
});

test('without a browser, it says how to get one', async () => {
  const { folder } = project({ 'index.html': html('') });
  const { status, stdout } = await start(CLI, ['check', 'index.html'], {
    cwd: folder,
    env: { HELIO_CHROMIUM: 'none' },
  }).done;
  expect([status, stdout]).toEqual([
    3,
    expect.stringContaining('a page needs chromium, which was not found: HELIO_CHROMIUM is none'),
  ]);
});

test("a clock is named beside 60,000 harmless draws, made through another script's alias", async () => {
  const page = loop(
    'if (x === 1) for (let i = 0; i < 60000; i++) maths.random();\nif (x === 2) pen.rotate(Date.now());\nif (x < 0) maths.random();',
  ).replace('<script>', '<script src="names.js"></script><script>');
  const options = { checks: ['repeat'], bail: false, runs: 1, frames: 3 };
  const { report } = await checkPage(page, options, { 'names.js': 'var maths = Math;' });
  expect(report.faults).toMatchObject([{ cause: { name: 'Date.now', confirmed: true, call: { frame: 2 } } }]);
  expect(report.sources.map(({ name, line, status }) => [name, line, status])).toEqual([
    ['Math.random', 5, 'no-effect'],
    ['Date.now', 6, 'fault'],
    ['Math.random', 7, 'not-reached'],
  ]);
});
