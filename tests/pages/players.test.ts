import { cpSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { record, replay } from 'helio-verify';
import { describe, expect, test } from 'vitest';
import { playTo } from '../../src/verify/recordings/digests.ts';
import { checkFile, fixture, lineAt, project, ROOT, reproduces } from '../verifier/project.ts';
import { html, loggingPage, logOf, needChromium, withPage } from './pages.ts';

needChromium();

const QUICK = { runs: 4, frames: 200 };

function checkPlayers(name, options) {
  const [folder, file = 'index.html'] = name.split('/');
  const made = project();
  cpSync(fixture(`players/${folder}`), made.folder, { recursive: true });
  symlinkSync(join(ROOT, 'node_modules'), made.path('node_modules'), 'junction');
  return checkFile(made.path(file), { ...QUICK, ...options });
}

const placesOf = ({ faults }) => faults.map(({ cause }) => `${basename(cause.file)}:${cause.line}`).sort();

test('a page that moves by the time between its frames fails `pacing`, at the line that takes that time', async () => {
  const { result } = await checkPlayers('frame-delta', { checks: ['pacing'] });
  expect(result.cause).toMatchObject({ kind: 'variable-step', confirmed: true });
  expect(lineAt(result.cause)).toContain('now - last');
  expect(await reproduces(result.replay)).toMatchObject({ check: 'pacing', frame: result.frame });
});

test('cases that are too short for `pacing` are no match of it', async () => {
  const { report } = await checkPlayers('frame-delta', { frames: 31, runs: 1 });
  expect(report.checks.find(({ check }) => check === 'pacing')).toMatchObject({
    verdict: 'skipped',
    reason: 'no case had the 32 frames that it needs',
  });
  const named = await checkPlayers('frame-delta', { frames: 31, runs: 1, checks: ['pacing'] });
  expect(named.report.verdict).toBe('inconclusive');
});

test.each(['late-fetch', 'late-fetch/late.page.js', 'level-race'])(
  '%s depends on when a file comes',
  async (name) => {
    const { result } = await checkPlayers(name, { checks: ['repeat'], runs: 8 });
    expect(result.cause).toMatchObject({ kind: 'async-order', confirmed: true });
  },
);

test.each([
  ['touch-only', 'index.html:7'],
  ['typed-field', 'index.html:9'],
  ['required-field', 'index.html:5'],
  ['focus-by-click', 'index.html:5'],
  ['has-mouse', 'index.html:5'],
  ['shadow-canvas', 'index.html:10', 'index.html:11'],
  ['worker-logic', 'rules.js:1'],
  ['page-seed/day.page.js', 'index.html:8'],
  ['two-modules', 'main.ts:4'],
  ['unseen-changes', 'index.html:13', 'index.html:16', 'index.html:17', 'index.html:8'],
])('the fault of %s is reached and seen', async (name, ...places) => {
  const { report } = await checkPlayers(name, { checks: ['repeat'], runs: 8, bail: places.length === 1 });
  expect(placesOf(report)).toEqual(places);
});

test('a page that listens for it is hidden, and its timers go on', async () => {
  const { result } = await checkPlayers('night-shift/shift.page.js', {
    checks: ['invariants'],
    runs: 16,
    frames: 600,
  });
  expect(result).toMatchObject({ verdict: 'violated', invariant: 'no second is paid for twice' });
  expect(result.case.inputs.some(({ input }) => input.hide > 0)).toBe(true);
});

test.each(['sound-interpolated', 'sound-late-decoration', 'sound-worker', 'covered-button'])(
  '%s matches',
  async (name) => {
    const { report } = await checkPlayers(name);
    expect(report).toMatchObject({ verdict: 'match', warnings: [] });
    expect(report.checks).toContainEqual(expect.objectContaining({ check: 'pacing', verdict: 'match' }));
  },
);

test('a page may use the window that it opens', async () => {
  const page = loggingPage(
    "onkeydown = () => log.push(open('https://example.com/share').closed, open().focus());",
  );
  expect(await withPage(page, async (play) => logOf(await play([1, { Space: true }])))).toBe('false ');
});

test('a click on a point is a whole click', async () => {
  const page = loggingPage('c.onmousedown = c.onclick = ({ type, clientX }) => log.push(type + clientX);');
  const log = await withPage(page, async (play) =>
    logOf(await play([2, { click: [20, 20] }], [1, { click: [30, 20] }])),
  );
  expect(log).toBe('mousedown20 click20 mousedown30 click30');
});

test('colours that are packed among vertices are compared, although they read as NaN', async () => {
  const page = project({
    'index.html': html(`const gl = c.getContext('webgl');
gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
const colour = 0xffff0000 + Math.floor(65536 * Math.random());
gl.bufferData(gl.ARRAY_BUFFER, new Float32Array(Uint32Array.of(colour).buffer), gl.STATIC_DRAW);`),
  });
  const { result } = await checkFile(page.path('index.html'), { checks: ['repeat'], runs: 1, frames: 5 });
  expect(lineAt(result.cause)).toContain('Math.random');
});

test("a page's property gets its window", async () => {
  const { path } = project({
    'index.html': html('var presses = 0; onkeydown = () => (document.title = ++presses);'),
    'page.mjs':
      "export default { name: 'count', page: 'index.html', properties: { few: ({ presses }) => ({ expected: presses, actual: presses % 2 }) } };",
  });
  const { result } = await checkFile(path('page.mjs'), { checks: ['properties'], runs: 4 });
  expect(result).toMatchObject({
    verdict: 'violated',
    invariant: 'few',
    differences: [{ expected: '2', actual: '0' }],
  });
});

describe('with rounded drawing', () => {
  const walker = (move) =>
    project({
      'index.html': html(`var x = 500, speed = 0, owedMs = 0, lastMs, meanMs = 16, frames = 0;
onkeydown = () => (speed = 0.3); onkeyup = () => (speed = 0); document.onvisibilitychange = () => {};
requestAnimationFrame(function frame(nowMs) {
  const elapsedMs = Math.min(nowMs - (lastMs ?? nowMs), 250);
  lastMs = nowMs;
  meanMs += (elapsedMs ** 2 - meanMs) / (++frames + 50) / 50;
  ${move}
  c.getContext('2d').fillRect(Math.round(x), 0, 5, 5);
  requestAnimationFrame(frame);
});`),
    }).path('index.html');

  test.each([
    ['diverged', 'x += speed * elapsedMs;'],
    ['match', 'for (owedMs += elapsedMs; owedMs >= 1000 / 120; owedMs -= 1000 / 120) x += speed * 10;'],
  ])('a page that also measures its frame rate has %s', async (verdict, move) => {
    expect((await checkFile(walker(move), { checks: ['pacing'], runs: 6 })).result.verdict).toBe(verdict);
  });
});

test.each([
  ...['audio-buffer-shared', 'importmap-integrity', 'top-window', 'base-href', 'digit-global'],
  ...['vite-base', 'vite-watch'],
])('%s runs as it does for a player', async (name) => {
  const { report } = await checkPlayers(name, { checks: ['repeat'], runs: 2, frames: 30 });
  expect(report).toMatchObject({
    verdict: 'match',
    warnings: [expect.stringContaining('ignores its inputs')],
  });
});

const checkMarkup = (markup, files, options) =>
  checkFile(project({ 'index.html': markup, ...files }).path('index.html'), {
    ...QUICK,
    checks: ['repeat'],
    ...options,
  });

test("keys and words are taken from the page's code", async () => {
  const words = Array.from(
    { length: 120 },
    (_, at) => `w${at.toString(2).replace(/0/g, 'a').replace(/1/g, 'b')}z`,
  );
  const script = `const WORDS = ${JSON.stringify(words)}; let typed = '';
onkeydown = (event) => {
if (event.keyCode === 74) out.textContent = Math.random();
if (event.key.length === 1) typed += event.key;
if (event.key !== 'Enter') return;
if (WORDS.includes(typed)) out.title = Math.random();
typed = ''; };`;
  const { report } = await checkMarkup(
    html(script, '<p id="out">'),
    {},
    { runs: 8, frames: 600, bail: false },
  );
  expect(placesOf(report)).toEqual(['index.html:5', 'index.html:8']);
});

test('`viewport` sizes the window, and the settings of the machine are pinned', async () => {
  const asked = [
    'hover: hover',
    'pointer: fine',
    'prefers-color-scheme: light',
    'prefers-reduced-motion: no-preference',
  ];
  const file = loggingPage(
    `log.push(innerWidth, innerHeight, ...${JSON.stringify(asked)}.map((text) => matchMedia('(' + text + ')').matches));`,
    '',
    {
      'page.mjs':
        "export default { name: 'log', page: 'index.html', viewport: { width: 390, height: 844 }, observe: (window) => window.log.join(' ') };",
    },
  );
  expect(await withPage(file, async (play) => logOf(await play([1])))).toBe('390 844 true true true true');
});

test('a script of the user is no library for its name', async () => {
  const { report } = await checkMarkup('<p id="out"></p><script src="three-in-a-row.js"></script>', {
    'three-in-a-row.js':
      'let n = 0;\nsetInterval(() => { out.textContent = n++; }, 20);\nfunction unused() {\nreturn 1;\n}',
  });
  expect(report.reach.neverRan).toMatchObject([{ name: 'unused' }]);
});

const fromCdn = (version) =>
  `<p id="out"></p><script src="https://cdn.jsdelivr.net/npm/dice@${version}/dice.min.js"></script>
<script>setInterval(() => { out.textContent = roll(); }, 20);</script>`;
const DICE = {
  'node_modules/dice/package.json': '{ "name": "dice", "version": "1.2.3" }',
  'node_modules/dice/dice.js': 'function roll() { return Math.random(); }',
};

test("a CDN's library is served from the installed package", async () => {
  const { result } = await checkMarkup(fromCdn('1.2'), DICE);
  expect(result.cause).toMatchObject({ kind: 'ambient-random', confirmed: true, via: { line: 2 } });
  expect(result.cause.file).toContain('node_modules/dice/dice.js');
});

test("a CDN's library of another version has to be installed", async () => {
  const { report } = await checkMarkup(fromCdn('2.0.0'), DICE);
  expect(report).toMatchObject({
    verdict: 'inconclusive',
    reason: expect.stringContaining('npm install --save-dev dice@2.0.0'),
  });
});

test('an old Vite gets a next step', async () => {
  const checking = checkMarkup('<script type="module" src="main.js"></script>', {
    'main.js': '',
    'vite.config.js': 'export default {};',
    'node_modules/vite/package.json': '{ "name": "vite", "version": "4.1.0" }',
  });
  await expect(checking).rejects.toThrow('npm install --save-dev vite@latest');
});

test("a page's uncaught error is no failure of its other checks", async () => {
  const page = html('let n = 0; setInterval(() => { document.title = n++; if (n === 3) missing(); }, 20);');
  const { report } = await checkMarkup(page, {}, { checks: ['repeat', 'locale'], runs: 1, frames: 20 });
  expect(report.faults).toMatchObject([{ verdict: 'crashed' }]);
  expect(report.checks.find(({ check }) => check === 'locale').verdict).toBe('match');
});

test('a screen holds the whole of a large canvas', async () => {
  const { path } = project({
    'index.html': `<body style="margin:0"><canvas id="c" width="1400" height="900" style="display:block"></canvas><script>
let x = 0; setInterval(() => c.getContext('2d').fillRect(1300 + x++, 850, 5, 5), 20);</script>`,
  });
  await record(path('index.html'), {
    runs: 1,
    frames: 6,
    images: true,
    out: path('golden'),
  });
  const image = readdirSync(path('golden'), { recursive: true }).find((name) => name.endsWith('.png'));
  const png = readFileSync(path(`golden/${image}`));
  expect([png.readUInt32BE(16), png.readUInt32BE(20)]).toEqual([1400, 900]);
});

test('a golden replay of format 2 is played without focus, as it was made', async () => {
  const file = loggingPage(
    "onclick = () => log.push('on:' + document.activeElement.id);",
    '<button id="go">Go</button>',
  );
  const logs = await withPage(file, async (_, { runners }) => {
    const runner = runners.open();
    const played = { level: 'default', seed: 1, inputs: [{ frames: 1, input: { click: '#go' } }] };
    return [await playTo(runner, played, 1), await playTo(runner, { ...played, version: 3 }, 1)].map(logOf);
  });
  expect(logs).toEqual(['on:', 'on:go']);
});

test('the samples of format 3 give their results', async () => {
  expect(await reproduces(fixture('formats/page-3/pacing.replay.json'))).toMatchObject({
    check: 'pacing',
    verdict: 'diverged',
  });
  expect(await replay(fixture('formats/page-3/golden.replay.json'))).toMatchObject({ verdict: 'match' });
});
