import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { replay } from 'helio-verify';
import { describe, expect, test } from 'vitest';
import { checkFile, fixture, lineAt, project } from '../verifier/project.ts';
import { html, needChromium, pageProject } from './pages.ts';
import { recordInRealTime } from './plain-chromium.ts';

needChromium();

const click = (x, y) => [{ pointer: [x, y] }, { down: true }, {}];
const WALK = [{ ArrowRight: true }, {}, { ArrowLeft: true }, { ArrowLeft: true }, {}, { ArrowRight: true }];
const LONG_WALK = [...WALK, ...WALK, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}];

test('a page that reads everything replays to the same state, and no password or cookie is kept', async () => {
  const { folder, path } = pageProject('reads-everything');
  const inputs = [
    ...[
      { ArrowUp: true },
      {},
      {},
      ...click(50, 50),
      { touch: [70, 30] },
      {},
      { pointer: [9, 9], wheel: 120 },
    ],
    ...[...click(30, 160), ...click(50, 120), { KeyA: true }, { KeyB: true }, ...click(170, 120)],
    ...[{ KeyQ: true }, { KeyZ: true }, { Enter: true }, {}, ...click(50, 50), { ArrowUp: true }, {}, {}],
  ];
  const before = "localStorage.best = 12; document.cookie = 'session=hunter2'";
  const { file, text, last } = await recordInRealTime(folder, inputs, { shown: 'log', before });
  for (const word of ['opened', 'image', 'touch:70', 'wheel:120', 'sound:true', 'blur', 'sent:ab', '12::'])
    expect(last.join(' ')).toContain(word);
  expect(text).not.toMatch(/KeyQ|KeyZ|"qz?"|hunter2/);
  const result = await replay(file, { simulation: path('log.page.mjs') });
  expect(result.state).toEqual(last);
  expect(result).toMatchObject({ kind: 'recording', verdict: 'match' });
});

/** A walker with a fixed step and interpolated drawing. */
const walker = (step = '', frame = '') =>
  html(`const pen = c.getContext('2d'), held = {};
let x = 50, owedMs = 0, lastMs, best = 0;
onkeydown = onkeyup = ({ code, type }) => (held[code] = type === 'keydown');
const speed = () => (held.ArrowRight ? 1 : 0) - (held.ArrowLeft ? 1 : 0);
function step() {
  x += speed();
  ${step}
}
requestAnimationFrame(function frame(nowMs) {
  const elapsedMs = nowMs - (lastMs ?? nowMs);
  lastMs = nowMs;
  for (owedMs += Math.min(elapsedMs, 100); owedMs >= 1000 / 60; owedMs -= 1000 / 60) step();
  ${frame}
  pen.fillRect(x + (speed() * owedMs * 60) / 1000, best, 5, 5);
  requestAnimationFrame(frame);
});`);

async function recordWalker(page, options) {
  const made = project({ 'index.html': page });
  const { file } = await recordInRealTime(made.folder, LONG_WALK, options);
  const play = (more) => replay(file, { simulation: made.path('index.html'), ...more });
  return { ...made, file, play };
}

describe('from its inputs alone', () => {
  test('a game with a fixed step passes, and an edit to the game or the file shows', async () => {
    const { play, path, file } = await recordWalker(walker());
    expect(await play({ inputsOnly: true })).toMatchObject({
      verdict: 'match',
      state: { draws: { '#c': {} } },
    });
    writeFileSync(path('faster.html'), walker('x += speed();'));
    expect(await play({ simulation: path('faster.html') })).toMatchObject({
      verdict: 'diverged',
      reason: expect.stringContaining('draws something other'),
    });
    const stripped = JSON.parse(readFileSync(file, 'utf8'), (key, value) =>
      key === 'drawn' ? undefined : value,
    );
    writeFileSync(path('stripped.json'), JSON.stringify(stripped));
    await expect(replay(path('stripped.json'), { simulation: path('faster.html') })).rejects.toThrow(
      'lack the hashes',
    );
    writeFileSync(file, readFileSync(file, 'utf8').replaceAll('ArrowLeft', 'ArrowRight'));
    expect((await play({ inputsOnly: true })).verdict).toBe('diverged');
  });

  test.each([
    ['ambient-random', 'Math.random', walker('if (speed()) x += Math.random();')],
    ['wall-clock', 'Date.now', walker('if (speed()) best = Date.now() % 1000;')],
    ['machine', 'Storage.getItem', walker('best = Number(localStorage.best ?? 0);')],
    [
      'variable-step',
      undefined,
      walker('', 'x += speed() * elapsedMs * 0.1 + Math.abs(speed()) * elapsedMs ** 2 / 900;'),
    ],
  ])('a game with a fault of %s does not, although its tape replays', async (kind, name, page) => {
    const { play } = await recordWalker(page, { before: 'localStorage.best = 7' });
    const result = await play({ inputsOnly: true });
    expect(result).toMatchObject({ verdict: 'diverged', cause: { kind, confirmed: true } });
    expect(result.cause.name).toBe(name);
    expect(result.page?.endsWith('index.html')).toBe(kind === 'machine' ? undefined : true);
    expect(result.differences.length).toBeGreaterThan(0);
  });
});

describe('check', () => {
  const LATE = 'if (x > 52) best = Math.random();';

  test('--from finds the line of a fault in the play, and saves a failure that replays', async () => {
    const { path, file } = await recordWalker(walker(LATE));
    const { result } = await checkFile(path('index.html'), {
      from: file,
      checks: ['repeat'],
      frames: undefined,
      bail: true,
    });
    expect(lineAt(result.cause).trim()).toBe(LATE);
    expect((await replay(result.replay, { simulation: path('index.html') })).verdict).toBe('diverged');
  });

  test("--from follows the player's game once its randomness is held", async () => {
    const page = (step, frame) =>
      walker(`if (!best) best = 1 + Math.floor(1e6 * Math.random());\n${step}`, frame);
    const { path, file, play } = await recordWalker(page('', 'document.body.dataset.best = best;'));
    const [, best] = /"data-best":"(\d+)"/.exec(JSON.stringify((await play()).state));
    writeFileSync(path('index.html'), page(`if (best === ${best} && x > 52) x += Date.now() % 7;`));
    const { report } = await checkFile(path('index.html'), {
      from: file,
      checks: ['repeat'],
      frames: undefined,
      bail: false,
    });
    expect(report.faults.map(({ cause }) => cause.kind)).toEqual(['ambient-random', 'wall-clock']);
  });

  test('--from passes a sound game, and --corpus explores on from it and leaves the recording', async () => {
    const { path, file } = await recordWalker(walker());
    expect((await checkFile(path('index.html'), { from: file, frames: undefined })).report.verdict).toBe(
      'match',
    );
    mkdirSync(path('corpus'));
    cpSync(file, path('corpus/mine.json'));
    const options = { corpus: path('corpus'), checks: ['repeat'], runs: 1, frames: 10, explore: 3 };
    const { report } = await checkFile(path('index.html'), options);
    expect(report).toMatchObject({ verdict: 'match', warnings: [] });
    expect(report.reach.exploredCases).toBeGreaterThan(0);
    expect(readdirSync(path('corpus'))).toContain('mine.json');
  });
});

test('the stored sample replays, with its tape and without', async () => {
  const file = fixture('formats/page-3/recording.replay.json');
  expect(await replay(file, { inputsOnly: true })).toMatchObject({ verdict: 'match' });
});
