import { replay } from 'helio-verify';
import { expect, test } from 'vitest';
import { withSimulation } from '../../src/api/with-simulation.ts';
import { checkFile, lineAt, project } from '../verifier/project.ts';
import { html, logOf, needChromium } from './pages.ts';

needChromium();

const OPTIONS = { runs: 3, frames: 20, explain: 40 };

const loop = (body) => `window.game = { x: 0 };
requestAnimationFrame(function frame() {
${body}
requestAnimationFrame(frame);
});`;

function page(markup, files = {}) {
  const definition = "export default { name: 'page', page: 'index.html', observe: (window) => window.game };";
  return project({ 'index.html': markup, 'page.mjs': definition, ...files }).path('page.mjs');
}

const BY_NAME = `class Ship {}\nconst ship = new Ship();\n${loop("if (ship.constructor.name === 'Ship') game.x++;\ngame.x++;")}`;

test('a page whose state follows its window names the setting and the line', async () => {
  const file = page(
    html(
      loop(
        'if (devicePixelRatio > 1) game.sharp = 1, delete game.sharp;\nif (innerWidth > 1200) game.x++;\ngame.x++;',
      ),
    ),
  );
  const { result } = await checkFile(file, { ...OPTIONS, checks: ['local'] });
  expect(result.cause).toMatchObject({ kind: 'local-state', confirmed: true, fields: [{ path: 'width' }] });
  expect(lineAt(result.cause)).toContain('innerWidth');
});

test('a module is minified, though its text does not show that it is one', async () => {
  const file = page('<!doctype html><script type="module" src="main.js"></script>', { 'main.js': BY_NAME });
  const { result } = await checkFile(file, { ...OPTIONS, checks: ['build'] });
  expect(result.cause).toMatchObject({ kind: 'build', confirmed: true });
  expect(lineAt(result.cause)).toContain("=== 'Ship'");
  expect(await replay(result.replay)).toMatchObject({ verdict: 'diverged' });
});

test.each([
  ['an inline script', () => page(html(`(() => {\n${BY_NAME}\n})();`)), "=== 'Ship'"],
  [
    'a module in TypeScript that reads NODE_ENV',
    () =>
      page('<!doctype html><script type="module" src="main.ts"></script>', {
        'main.ts': loop("if (process.env.NODE_ENV !== 'production') game.x++;\ngame.x++;"),
      }),
    'NODE_ENV',
  ],
  [
    'a page that Vite builds',
    () =>
      page('<!doctype html><script type="module" src="/main.ts"></script>', {
        'main.ts': BY_NAME,
        'vite.config.mjs': 'export default {};',
      }),
    "=== 'Ship'",
  ],
])('`build` names the line in %s', async (_, make, line) => {
  const { result } = await checkFile(make(), { ...OPTIONS, checks: ['build'] });
  expect(lineAt(result.cause)).toContain(line);
});

test('a centred canvas that follows the pointer, and a classic script that reads a name, are sound', async () => {
  const script = `${BY_NAME}\nc.onmousemove = ({ clientX }) => { game.aim = clientX - c.getBoundingClientRect().left; };`;
  const file = page(html(script, '<style>canvas { display: block; margin: auto }</style>'));
  const { report } = await checkFile(file, { runs: 6, frames: 100, checks: ['local', 'build'] });
  expect(report.checks).toMatchObject([
    { verdict: 'match', runs: 6 },
    { verdict: 'match', runs: 6 },
  ]);
});

test('the window is still varied for a page that listens to the pointer', async () => {
  const file = page(
    html(`c.onmousemove = () => {};\n${loop('game.x++;\nif (game.x > 90) game.edge = innerHeight;')}`),
  );
  const { result } = await checkFile(file, { runs: 6, frames: 100, checks: ['local'] });
  expect(result.cause).toMatchObject({ name: 'height' });
});

test('the window and the build are really varied', async () => {
  const file = page('<!doctype html><script type="module" src="main.js"></script>', {
    'main.js': "class Ship {}\nwindow.game = [Ship.name === 'Ship', innerWidth, devicePixelRatio].join();",
  });
  const states = await withSimulation(file, {}, async ({ runners }) => {
    const script = { case: { level: 'default', seed: 1, inputs: [] }, keep: { from: 0, to: 0 } };
    const local = { width: 390, height: 844, pixelRatio: 3 };
    const traces = [
      await runners.open().play({ ...script, mode: { kind: 'other-player', local } }),
      await runners.open({ kind: 'build' }).play({ ...script, mode: { kind: 'straight' } }),
    ];
    return traces.map(logOf);
  });
  expect(states).toEqual(['true,390,3', 'false,1024,1']);
});
