import { readFileSync } from 'node:fs';
import { formatReport, replay } from 'helio-verify';
import { describe, expect, test } from 'vitest';
import { renderHtml } from '../../src/node/files/html-report.ts';
import { decodePng } from '../../src/node/images/png.ts';
import { timeline } from '../../src/report/html/timeline.ts';
import { formatJson } from '../../src/report/json.ts';
import { engineOrSkip } from '../engines/available.ts';
import { failure, report as sampleReport } from '../report/samples.ts';
import { checkFile, fixture, project } from '../verifier/project.ts';
import { savedAs } from './png-files.ts';

/** A page whose one red square is at `box.x`. `atThree` runs in frame 3. */
const page = (
  atThree,
) => `<!doctype html><body style="margin:0"><canvas width="1000" height="20"></canvas><script>
const context = document.querySelector('canvas').getContext('2d');
const openedMs = Date.now();
var box = { x: 0 };
let frames = 0;
requestAnimationFrame(function frame() {
  box.x += 10;
  if (++frames === 3) { ${atThree} }
  context.clearRect(0, 0, 1000, 20);
  context.fillStyle = '#f00';
  context.fillRect(box.x, 0, 10, 10);
  requestAnimationFrame(frame);
});
</script>`;

const JUMPS = 'box.x = Math.floor(990 * Math.random()) + Math.random() / 1e6;';

function findSquare({ png }) {
  const { data } = decodePng(Buffer.from(png, 'base64'));
  return data.indexOf(Buffer.from([255, 0, 0, 255])) / 4;
}

async function checkPage(context, atThree, options, definition) {
  await engineOrSkip('chromium', context);
  const { path } = project({
    'index.html': page(atThree),
    'box.page.mjs': `export default { name: 'box', page: './index.html', ${definition} };`,
  });
  const given = { checks: ['repeat'], runs: 1, frames: 4, explain: 0, history: true, ...options };
  return checkFile(path(definition ? 'box.page.mjs' : 'index.html'), given);
}

test('a divergence has the screens of the very runs whose fields and variables are shown', async (context) => {
  const { report, result } = await checkPage(context, JUMPS);
  const { screens, differences, variables } = result;
  expect(variables.map(({ path }) => path)).toEqual(['box.x', 'openedMs']);
  for (const side of ['expected', 'actual']) {
    expect(variables[0][side]).toBe(differences[0][side]);
    expect([screens[side].frame, findSquare(screens[side])]).toEqual([3, Math.floor(variables[0][side])]);
  }
  expect(formatReport(report, { color: false })).toMatch(
    /fillRect.*\n\n +the page's variables\n +box\.x +\d/,
  );
  const [fault] = JSON.parse(formatJson(report)).faults;
  expect([fault.variables, fault.screens]).toEqual([variables, undefined]);
  const html = await renderHtml([report]);
  expect(html).toContain(`src="data:image/png;base64,${screens.actual.png}"`);
  expect(html).toMatch(/The page's variables at frame 3[\s\S]*box\.x/);
});

test('a throw has the last screen that was finished', async (context) => {
  const { result } = await checkPage(context, 'box.lid.open();');
  expect(result).toMatchObject({ verdict: 'crashed', frame: 3, screens: { actual: { frame: 2 } } });
  expect([result.screens.expected, findSquare(result.screens.actual)]).toEqual([undefined, 20]);
});

describe('other failures', () => {
  test('no screen is taken unless a report will show it', async (context) => {
    const { result } = await checkPage(context, JUMPS, { history: false });
    expect([result.variables[0].path, result.screens]).toEqual(['box.x', undefined]);
  });

  test('a broken invariant has its one screen', async (context) => {
    const definition = "observe: ({ box }) => box, invariants: { 'on the left': ({ x }) => x < 500 }";
    const { result } = await checkPage(context, 'box.x = 600;', { checks: ['invariants'] }, definition);
    expect([result.verdict, result.screens.actual.frame, findSquare(result.screens.actual)]).toEqual([
      'violated',
      3,
      600,
    ]);
  });

  test('a hang in the first frames has its frame, and a screen from before it', async (context) => {
    const { result } = await checkPage(context, 'for (;;);', { hangSeconds: 2 });
    expect(result).toMatchObject({ verdict: 'crashed', frame: 3 });
    expect([result.screens.actual.frame, findSquare(result.screens.actual)]).toEqual([2, 20]);
    const [replayed] = (await replay(result.replay, { hangSeconds: 2 })).checks;
    expect(replayed).toMatchObject({ frame: 3, thrownAt: { line: result.thrownAt.line } });
  });

  test('two browsers are compared by their canvases', async (context) => {
    await engineOrSkip('firefox', context);
    const differs = "box.x = navigator.userAgent.includes('Firefox') ? 200 : 100;";
    const { result } = await checkPage(context, differs, { checks: ['engines'], engines: ['firefox'] });
    expect([result.screens.expected, result.screens.actual].map(findSquare)).toEqual([100, 200]);
  });

  test("the manual's picture is of a fault that is found at its line", async (context) => {
    await engineOrSkip('chromium', context);
    const { result } = await checkFile(fixture('pages/star-catcher/index.html'), {
      checks: ['repeat'],
      runs: 100,
      explain: 20,
    });
    expect(readFileSync(result.cause.file, 'utf8').split('\n')[result.cause.line - 1]).toContain(
      'Math.random()',
    );
    expect(result.variables[0].path).toBe('star.x');
  });
});

describe('the report', () => {
  const screen = (frame, left) => ({
    frame,
    png: savedAs({ width: 40, height: 30 }, (x, y) =>
      x === left && y === 20 ? [0, 0, 0] : [255, 255, 255],
    ).toString('base64'),
  });
  const render = (changes) => renderHtml([sampleReport({ checks: [failure({ frame: 2, ...changes })] })]);

  test('counts and outlines the pixels that differ', async () => {
    const html = await render({ screens: { expected: screen(2, 12), actual: screen(2, 15) } });
    expect(html).toContain('difference: 2 pixels');
    expect(html).toContain('<rect x="2" y="10" width="24" height="21"');
  });

  test("says when no pixel differs or a run fell short, and keeps a page's names as text", async () => {
    const variables = [{ path: '<img src=x>', expected: '1', actual: '2' }];
    const html = await render({
      screens: { expected: screen(2, 12), actual: screen(1, 12) },
      variables,
      moreVariables: 3,
    });
    expect(html).toMatch(/which got only to frame 1[\s\S]*Every pixel is the same/);
    expect(html).toMatch(/&lt;img src=x&gt;[\s\S]*and 3 more variables/);
  });

  test('gives each key and the pointer a row, and names a click however brief it is', () => {
    const keys = Array.from('ABCDEFGHIJ', (letter) => `Key${letter}`);
    const inputs = [
      { frames: 1, input: { click: '#start' } },
      ...keys.map((key) => ({ frames: 10, input: { [key]: true } })),
      { frames: 20, input: { pointer: [3, 4], down: true } },
    ];
    const { source } = timeline(failure({ case: { level: 'default', seed: 0, inputs } }), {
      first: 0,
      last: 121,
    });
    expect(Array.from(source.matchAll(/<li title="(\w+)"/g), ([, name]) => name)).toEqual([
      'click',
      ...keys,
      'pointer',
      'down',
    ]);
    expect(source).toMatch(/<text [^>]*>&quot;#start&quot;<[\s\S]*<text [^>]*>\[3, 4\]</);
  });
});
