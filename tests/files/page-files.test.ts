import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { describe, expect, test } from 'vitest';
import { needChromium } from '../pages/pages.ts';
import { helio, project } from '../verifier/project.ts';
import { QUICK } from './folders.ts';

needChromium();

const CHECK = [...QUICK, '--checks', 'invariants', '--explain', '0', '--json'];

describe('a page whose script is missing', () => {
  const page = (src) => `<!doctype html><button>Go</button><input><script src="${src}"></script>`;
  const FLAGS = ['--runs', '1', '--frames', '60'];

  test.each(['game.js', 'https://localhost/game.js'])('gets no golden replay: %s', async (src) => {
    const { folder, path } = project({ 'index.html': page(src) });
    const { status, stdout } = await helio(folder, 'record', 'index.html', ...FLAGS);
    expect([status, existsSync(path('golden'))]).toEqual([3, false]);
    expect(stdout).toContain(`the page did not get ${src}`);
  });

  test('gets none if it fetches that code by itself', async () => {
    const { folder } = project({
      'index.html': `${page('a.js')}<script>fetch('game.wasm')</script>`,
      'a.js': '',
    });
    const recorded = await helio(folder, 'record', 'index.html', ...FLAGS);
    expect(recorded).toMatchObject({ status: 3, stdout: expect.stringContaining('did not get game.wasm') });
  });

  test('is no match for replay or for check, unless an empty file says that it is not needed', async () => {
    const { folder, path } = project({
      'index.html': `${page('game.js')}<script>var n = 0; setInterval(() => { document.querySelector('button').textContent = n++; }, 16);</script>`,
      'game.js': '',
    });
    expect((await helio(folder, 'record', 'index.html', ...FLAGS)).status).toBe(0);
    rmSync(path('game.js'));
    const incomplete = { status: 3, stdout: expect.stringContaining('the page did not get game.js') };
    expect(await helio(folder, 'replay', 'golden')).toMatchObject(incomplete);
    const checked = await helio(folder, 'check', 'index.html', ...FLAGS, '--seed', '0', '--checks', 'repeat');
    expect(checked).toMatchObject(incomplete);
  });
});

describe('a page in an older encoding', () => {
  /** In Shift_JIS, the second byte of 表 is a backslash. */
  const BYTES = { 表: '\x95\x5c', 点: '\x93\x5f' };
  const shiftJis = (text) =>
    Buffer.from(
      text.replace(/[表点]/g, (character) => BYTES[character]),
      'latin1',
    );
  const definition = (expected) => `export default {
    name: 'words', page: 'index.html',
    observe: (window) => ({ words: window.words(), frames: window.count }),
    invariants: { 'reads as it was written': ({ words }) => words === ${JSON.stringify(expected)} },
  };`;
  const COUNT = 'var count = 0; (function next() { count++; requestAnimationFrame(next); })();';

  test('is read as a browser reads it, with its reach and its source', async () => {
    const { folder, path } = project({
      'index.html':
        shiftJis(`<!doctype html><meta charset="Shift_JIS"><link rel="stylesheet" href="a.css"><p>表</p>
<script src="game.js"></script><script src="lib.min.js"></script><script src="west.js" charset="latin1"></script>
<script type="module" src="module.js"></script><script>
${COUNT}
function words() {
  const p = document.querySelector('p');
  return [p.textContent, '表', 点(), library, west, window.fromModule, getComputedStyle(p, '::after').content].join();
}
</script>`),
      'game.js': shiftJis("function 点() {\n  if (count < 0) return '点';\n  return '表';\n}"),
      'lib.min.js': shiftJis("var library = '表';"),
      'west.js': Buffer.from("var west = 'é';", 'latin1'),
      'module.js': "window.fromModule = '表';",
      'a.css': shiftJis('p::after { content: "表" }'),
      'page.mjs': definition('表,表,表,表,é,表,"表"'),
    });
    const { stdout } = await helio(folder, 'check', 'page.mjs', ...CHECK, '--html', 'report.html');
    const { verdict, warnings, reach } = JSON.parse(stdout);
    expect([verdict, warnings.filter((warning) => /lines of|bytes/.test(warning))]).toEqual(['match', []]);
    expect(reach.neverRan).toMatchObject([{ file: 'game.js', line: 2, name: '点' }]);
    expect(readFileSync(path('report.html'), 'utf8')).toContain('function 点()');
  });

  test('that declares none is read as UTF-8, and says which file is not', async () => {
    const { folder } = project({
      'index.html': `<!doctype html><script src="old.js"></script><script>${COUNT} words = () => 'é';</script>`,
      'old.js': Buffer.from('// © 1999', 'latin1'),
      'page.mjs': definition('é'),
    });
    const { verdict, warnings } = JSON.parse((await helio(folder, 'check', 'page.mjs', ...CHECK)).stdout);
    expect(verdict).toBe('match');
    expect(warnings).toContainEqual(
      expect.stringMatching(/^old\.js has bytes that are not UTF-8.*<meta charset>/),
    );
  });
});

test("replay removes only its own files from the folder of a golden image's differences", async () => {
  const page = (colour) =>
    `<!doctype html><body style="background:${colour}"><script>var n = 0; (function next() { n++; requestAnimationFrame(next); })();</script>`;
  const { folder, path, write } = project({
    'index.html': page('red'),
    'page.mjs': "export default { name: 'wall', page: 'index.html', observe: (window) => window.n };",
  });
  await helio(folder, 'record', 'page.mjs', '--runs', '1', '--frames', '3', '--images', '1');
  write('index.html', page('blue'));
  const differences = dirname(
    JSON.parse((await helio(folder, 'replay', 'golden', '--json')).stdout).images.page,
  );
  write(`${differences}/notes.txt`, 'mine');
  write('index.html', page('red'));
  expect((await helio(folder, 'replay', 'golden')).status).toBe(0);
  expect(readdirSync(path(differences))).toEqual(['notes.txt']);
});
