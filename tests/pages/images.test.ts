import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, statSync, truncateSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { compare, record, replay } from 'helio-verify';
import { GlimmerIsle } from 'helio-verify/isle';
import { NullRHI } from 'helio-verify/testing';
import { describe, expect, test } from 'vitest';
import { readReplay } from '../../src/node/files/replay-files.ts';
import { compareImages } from '../../src/node/images/compare-images.ts';
import { decodePng } from '../../src/node/images/png.ts';
import { formatReplay } from '../../src/replay/format.ts';
import { parseReplay } from '../../src/replay/parse.ts';
import { formatDigestResult } from '../../src/report/recordings.ts';
import { plain } from '../../src/report/terminal/palette.ts';
import { engineOrSkip } from '../engines/available.ts';
import { fixture, game, helio, project, ROOT, start } from '../verifier/project.ts';
import { pngFile, savedAs } from './png-files.ts';

const SAMPLE = fixture('formats/images-2/golden-0-1.replay.json');
const TILE = readFileSync(fixture('pages/sliding-tile/index.html'), 'utf8');

describe('the stored form', () => {
  const text = readFileSync(SAMPLE, 'utf8');

  test('is format 2, and is written as it was released', async () => {
    const read = await readReplay(SAMPLE);
    expect(read.images).toEqual({ frames: [4, 12], of: 'canvas' });
    expect(formatReplay(read)).toBe(text);
    expect(text).toContain('"version": 2');
    expect(formatReplay({ ...read, images: undefined })).toContain('"version": 1');
  });

  test.each([
    [{ frames: ['../../secret'], of: 'page' }, 'images.frames[0] must be a whole number from 0 to 12'],
    [{ frames: [4, 13], of: 'page' }, 'images.frames[1] must be a whole number from 0 to 12'],
    [{ frames: [], of: 'page' }, 'images.frames must list 1 to 100 frames'],
    [{ frames: [4], of: '../x' }, 'images.of must be "page" or "canvas"'],
    [null, '"images" must be an object'],
  ])('refuses the images %j', (images, message) => {
    expect(() => parseReplay(JSON.stringify({ ...JSON.parse(text), images }), 'f')).toThrow(message);
  });
});

describe('comparing', () => {
  const SIZE = { width: 11, height: 9 };
  const COLORS = [
    [32, 64, 96],
    [255, 192, 64],
  ];
  const indexAt = (x, y) => Number(x >= 2 && x < 5 && y >= 3 && y < 6);
  const colorAt = (x, y) => COLORS[indexAt(x, y)];
  const PLAIN = savedAs(SIZE, colorAt);
  const browsers = { expected: 'Chromium 1', actual: 'Chromium 1' };

  function compareWith(golden, today = PLAIN, settings = {}) {
    const { path, write } = project();
    if (typeof golden === 'function') golden(path('a.frame-7.png'), write);
    else write('a.frame-7.png', golden);
    const given = {
      replayFile: path('a.replay.json'),
      simulation: 'game',
      tolerance: 0,
      out: path('out'),
      browsers,
    };
    return compareImages([{ frame: 7, png: today.toString('base64') }], { ...given, ...settings });
  }

  test.each([
    [
      'with 16 bits',
      savedAs({ ...SIZE, depth: 16 }, (x, y) => colorAt(x, y).flatMap((byte) => [byte, byte])),
    ],
    ['with a palette', savedAs({ ...SIZE, colorType: 3, palette: COLORS }, (x, y) => [indexAt(x, y)])],
    ['interlaced', savedAs({ ...SIZE, isInterlaced: true }, colorAt)],
    ['with alpha', savedAs({ ...SIZE, colorType: 6 }, (x, y) => [...colorAt(x, y), 255])],
    ['with bytes after its end', Buffer.concat([PLAIN, Buffer.from('\n')])],
    ['with its colours rounded', savedAs(SIZE, (x, y) => colorAt(x, y).map((byte) => byte - 1))],
  ])('an image that was saved again %s still matches, and still tells a change', async (_, golden) => {
    expect(await compareWith(golden)).toMatchObject({ compared: 1, differing: [] });
    const shifted = savedAs(SIZE, (x, y) => colorAt(x - 1, y));
    expect((await compareWith(golden, shifted)).differing).toMatchObject([{ frame: 7, pixels: 6 }]);
  });

  test.each([
    ['does not exist', () => {}],
    ['is not a file', (file) => mkdirSync(file)],
    ['is empty', ''],
    ['is not a PNG', 'GIF89a'],
    ['is a Git LFS pointer', 'version https://git-lfs.github.com/spec/v1\noid sha256:00\n'],
    ['is truncated or damaged', PLAIN.subarray(0, -20)],
    ['is truncated or damaged', PLAIN.map((byte, at) => (at === PLAIN.length - 24 ? ~byte : byte))],
    ['is truncated or damaged', pngFile(SIZE, Buffer.alloc(40))],
    ['is truncated or damaged', pngFile({ ...SIZE, isInterlaced: true }, Buffer.alloc(1e6))],
    ['is 60000×60000, which is more than the limit', pngFile({ width: 6e4, height: 6e4 }, Buffer.alloc(9))],
    ['is larger than 64 MiB', (_, write) => truncateSync(write('a.frame-7.png', PLAIN), 2 ** 27)],
  ])('an image that %s is refused by name', async (trouble, golden) => {
    await expect(compareWith(golden)).rejects.toMatchObject({
      name: 'Refusal',
      message: expect.stringContaining(`a.frame-7.png, a golden image, ${trouble}`),
    });
  });

  const oneOff = savedAs(SIZE, (x, y) => (x + y === 0 ? [48, 80, 112] : colorAt(x, y)));

  test('one pixel that is a little off fails, unless the tolerance allows it', async () => {
    expect((await compareWith(PLAIN, oneOff)).differing).toMatchObject([{ pixels: 1 }]);
    expect((await compareWith(PLAIN, oneOff, { tolerance: 1 })).differing).toEqual([]);
  });

  test('another size fails whatever the tolerance', async () => {
    const { differing } = await compareWith(PLAIN, savedAs({ width: 12, height: 8 }, colorAt), {
      tolerance: 999,
    });
    expect(differing).toMatchObject([{ sizes: { expected: '11×9', actual: '12×8' } }]);
  });

  test('a failure writes and shows three images, names both browsers, and stays in its folder', async () => {
    const images = await compareWith(PLAIN, oneOff, {
      simulation: '../../..',
      browsers: { expected: '<b>Chromium 1\u001b[2J', actual: 'Chromium 2' },
    });
    const [{ files }] = images.differing;
    const firstPixel = (file) => [...decodePng(readFileSync(file)).data.subarray(0, 3)];
    expect(Object.values(files).map(firstPixel)).toEqual([COLORS[0], [48, 80, 112], [255, 0, 64]]);
    expect(images.page).toMatch(/out.simulation-\w+.a-\w+\.images.index\.html$/);
    const page = readFileSync(images.page, 'utf8');
    expect(page.match(/<img /g)).toHaveLength(3);
    expect(page).toMatch(/taken on &lt;b&gt;Chromium 1.* on Chromium 2/);
    const result = { verdict: 'diverged', frame: 7, onlyImages: true, images, notes: [] };
    const text = plain(formatDigestResult('a.replay.json', result));
    expect(text).toMatch(/1 of 1 image differs \(tolerance: 0 pixels.*\n.*frame 7 +1 pixel differs/);
    expect(text).toMatch(/frame-7\.difference\.png[\s\S]*Chromium 1.* on Chromium 2/);
    expect(text).not.toContain('\u001b');
  });

  test('a failure that cannot be written is still a failure', async () => {
    const images = await compareWith(PLAIN, oneOff, { out: project().write('file', '') });
    expect(images).toMatchObject({
      differing: [{ pixels: 1 }],
      notWritten: expect.stringContaining('cannot be written'),
    });
  });
});

describe("Glimmer Isle's golden images", () => {
  const EXAMPLE = join(ROOT, 'examples/browser');
  const GOLDEN = 'golden/glimmer-isle-page/golden-0-1.replay.json';

  /** A renderer with a fault. The cube is the last rectangle: x, z, width, depth, red, green and blue. */
  function spoil(rhi, field, amount) {
    const createBuffer = rhi.createBuffer.bind(rhi);
    rhi.createBuffer = (rects) =>
      createBuffer(rects.map((value, at) => (at === rects.length - 7 + field ? value + amount : value)));
    return rhi;
  }

  function callsOf(rhi) {
    new GlimmerIsle().render(rhi);
    return rhi.calls.map(({ op }) => op);
  }

  test('match', async (context) => {
    await engineOrSkip('chromium', context);
    const result = await replay(join(EXAMPLE, GOLDEN), { out: project().folder });
    expect(result).toMatchObject({ verdict: 'match', images: { compared: 3, differing: [] } });
  });

  // The cube is 48 pixels wide.
  test.for([
    ['a wrong colour', 5, -0.1, [47 * 47, 49 * 49]],
    ['a cube that is shifted by a pixel', 0, 1 / 48, [2 * 47, 4 * 49]],
  ])(
    'fail on %s, for which NullRHI counts the same calls',
    async ([, field, amount, [least, most]], context) => {
      await engineOrSkip('chromium', context);
      expect(callsOf(spoil(new NullRHI(), field, amount))).toEqual(callsOf(new NullRHI()));

      const { folder, path, write } = project();
      cpSync(EXAMPLE, folder, { recursive: true });
      write('main.ts', `${readFileSync(path('main.ts'), 'utf8')}\n(${spoil})(rhi, ${field}, ${amount});`);
      const result = await replay(path(GOLDEN), { out: path('out') });
      expect(result).toMatchObject({ verdict: 'diverged', frame: 1, onlyImages: true });
      expect(result.images.differing.map(({ frame }) => frame)).toEqual([1, 60, 120]);
      for (const { pixels } of result.images.differing)
        expect(pixels).toSatisfy((n) => n >= least && n <= most);
    },
  );
});

describe('record', () => {
  const FEW = { runs: 1, frames: 12 };

  test('refuses images of a module', async () => {
    const { folder, write } = project();
    await expect(record(write('game.mjs', game()), { images: true, out: folder })).rejects.toThrow(
      'is not a page',
    );
  });

  test("keeps a page's window, names the browser, and warns of a missing file", async (context) => {
    const { label } = await engineOrSkip('chromium', context);
    const { path } = project({ 'tile.html': `${TILE}<img src="gone.png" alt="">` });
    const report = await record(path('tile.html'), { ...FEW, images: [5], out: path('golden') });
    expect(report).toMatchObject({ verdict: 'match', warnings: [expect.stringContaining('gone.png')] });
    const [{ file, images }] = report.replays;
    expect(await readReplay(file)).toMatchObject({ engine: label, images: { frames: [5], of: 'page' } });
    expect(readdirSync(dirname(file)).sort()).toEqual(['golden-0-1.frame-5.png', 'golden-0-1.replay.json']);
    const { width, height, data } = decodePng(readFileSync(images[0]));
    // The canvas lies inside the body's margin of 8 pixels.
    expect([width, height, data.readUInt32BE(4 * (8 * width + 8))]).toEqual([1024, 768, 0x204060ff]);
  });

  test('again keeps the frames, touches no image that is the same, and drops them when told to', async (context) => {
    await engineOrSkip('chromium', context);
    const { folder, path } = project({ 'tile.html': TILE });
    const again = (...flags) => helio(folder, 'record', 'tile.html', '--runs', '1', ...flags);
    const names = () =>
      readdirSync(path('golden/tile'))
        .map((name) => name.split('.')[1])
        .sort();
    expect((await again('--frames', '12', '--images')).stdout).toContain('12 frames, 3 images');
    const { ino } = statSync(path('golden/tile/golden-0-1.frame-6.png'));
    await again();
    expect(names()).toEqual(['frame-1', 'frame-12', 'frame-6', 'replay']);
    await again('--images', '6,7');
    expect(names()).toEqual(['frame-6', 'frame-7', 'replay']);
    expect(statSync(path('golden/tile/golden-0-1.frame-6.png')).ino).toBe(ino);
    expect(await again('--images', '13')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('ends at frame 12'),
    });
    await again('--no-images');
    expect(names()).toEqual(['replay']);
  });

  test('writes nothing for a screen that differs from itself, until its source is held', async (context) => {
    await engineOrSkip('chromium', context);
    const { path } = project({
      'tile.html': TILE.replace(
        'fillRect(x, 4,',
        'fillRect(x + 40 * Math.random(), 8 * Math.random(),',
      ).replace('let x = 0;', 'var x = 0;'),
      'tile.page.mjs': "export default { name: 'tile', page: './tile.html', observe: ({ x }) => ({ x }) };",
    });
    const options = { ...FEW, images: true, out: path('golden') };
    expect((await record(path('tile.page.mjs'), options)).replays).toMatchObject([
      { verdict: 'diverged', onlyImages: true },
    ]);
    expect(existsSync(path('golden'))).toBe(false);
    const [{ file }] = (await record(path('tile.page.mjs'), { ...options, hold: ['random'] })).replays;
    expect(await replay(file, { out: path('out') })).toMatchObject({
      verdict: 'match',
      images: { compared: 3 },
    });
  });
});

describe('a page that has changed', () => {
  const FASTER = `${TILE.replace('x + speed', 'x + speed + Number(x > 5)')}<script>new Image().src = 'gone.png';</script>`;
  const warnings = [expect.stringContaining('gone.png')];

  test('fails the released sample in its digests and its later image', async (context) => {
    await engineOrSkip('chromium', context);
    const { path } = project({ 'faster.html': FASTER });
    expect(await replay(SAMPLE, { out: path('out') })).toMatchObject({
      verdict: 'match',
      images: { compared: 2 },
    });
    const result = await replay(SAMPLE, { simulation: path('faster.html'), out: path('out') });
    expect(result).toMatchObject({
      verdict: 'diverged',
      fields: ['draws'],
      images: { differing: [{ frame: 12 }] },
      warnings,
    });
  });

  test('is told apart by compare', async (context) => {
    await engineOrSkip('chromium', context);
    const { path } = project({ 'a/tile.html': TILE, 'b/tile.html': FASTER });
    const recordIn = async (side) =>
      (await record(path(`${side}/tile.html`), { runs: 1, frames: 12, out: path(side) })).replays[0].file;
    const result = await compare(await recordIn('b'), await recordIn('a'));
    expect(result).toMatchObject({
      verdict: 'diverged',
      agreesWith: 'a',
      fields: ['draws'],
      next: { engines: [] },
      warnings,
    });
  });

  test('fails the vitest line for its replays, and passes the one for its checks', async (context) => {
    await engineOrSkip('chromium', context);
    const { folder } = project({
      'faster.html': FASTER,
      'vitest.config.mjs': 'export default {};',
      'page.test.mjs': `import { verifyReplays, verifySimulation } from ${JSON.stringify(join(ROOT, 'src/vitest/index.ts'))};
verifySimulation('./faster.html', { runs: 2, frames: 40 });
verifyReplays(${JSON.stringify(SAMPLE)}, { simulation: './faster.html' });`,
    });
    const { stdout, stderr } = await start(
      join(ROOT, 'node_modules/vitest/vitest.mjs'),
      ['run', '--reporter=verbose'],
      { cwd: folder },
    ).done;
    expect(stdout).toMatch(/1 failed \| 3 passed \| 10 skipped/);
    expect(stderr).toMatch(/faster: .*gone\.png[\s\S]*replay\.json: .*gone\.png[\s\S]*1 of 2 images differs/);
  });
});
