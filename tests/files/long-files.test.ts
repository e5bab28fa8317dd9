import { createRecorder } from 'helio-verify/trace';
import { expect, test } from 'vitest';
import { CLI, game, project, start } from '../verifier/project.ts';

/** Too little to parse any of the junk below, which would end the command with no message. */
const SMALL_HEAP = { NODE_OPTIONS: '--max-old-space-size=120' };

const junk = (item) => `${`${item},`.repeat(15e6 / (item.length + 1))}${item}`;
const header = (kind) =>
  `{"format":"helio-verify replay","version":2,"kind":"${kind}","simulation":"game","level":"default","seed":1,"algorithm":"helio64-1","ignore":[],"engine":""`;
const FIRST = '{"frame":0,"inputs":[],"digests":"0HQ76+5U+ak","fields":{}}';

test.each([
  [
    'an unknown key',
    '"kind" must be a string',
    () => `{"format":"helio-verify replay","version":1,"a":[${junk('{}')}]}`,
  ],
  ['its pieces', 'pieces[0] must be an object', () => `${header('recording')},"pieces":[${junk('[]')}]}`],
  [
    'pieces that are cut off',
    'pieces[1] must start at frame 1',
    () => `${header('recording')},"pieces":[${FIRST},${junk('{}')}`,
  ],
  ['its notes', '"pieces" must be an array', () => `${header('recording')},"notes":[${junk('{}')}]}`],
  [
    'a kept state',
    'pieces[1].state is not a kept state',
    () =>
      `${header('recording')},"pieces":[${FIRST},{"frame":0,"state":{"format":1,"cyclic":false,"root":0,"shapes":[],"objects":[${junk('{}')}]}}]}`,
  ],
  [
    'its failure',
    'failure.before.0.case',
    () =>
      `${header('failure')},"inputs":[],"failure":{"check":"repeat","verdict":"crashed","before":[${junk('{}')}]}}`,
  ],
  [
    'inputs that are sound until the last',
    'has no input',
    () => `${header('case')},"inputs":[${junk(`{"frames":1,"input":[${'{},'.repeat(99)}0]}`)},{}]}`,
  ],
])('a long file with junk in %s is refused in little memory', async (_, cause, text) => {
  const { folder } = project({ 'junk.json': text() });
  const { status, stderr } = await start(CLI, ['replay', 'junk.json'], { cwd: folder, env: SMALL_HEAP }).done;
  expect([status, stderr]).toEqual([2, expect.stringContaining(cause)]);
  expect(stderr).toMatch(/^helio-verify: junk\.json is damaged/);
});

test('a recording of over a megabyte is read whole, also when it is cut off', async () => {
  const world = { x: 0 };
  const recorder = createRecorder({ simulation: 'game', level: 'default', seed: 5, state: world });
  for (let frame = 1; frame <= 75_000; frame++) {
    recorder.beforeStep(frame % 4);
    world.x += (frame % 4) + Number(frame === 74_999);
    recorder.afterStep(world);
  }
  const text = recorder.text();
  expect(text.length).toBeGreaterThan(1.2 * 2 ** 20);
  const { folder } = project({
    'game.mjs': game(),
    'whole.json': text,
    'cut.json': text.slice(0, text.indexOf('{"frame":72001') + 50),
  });
  const args = ['replay', 'whole.json', 'cut.json', '--simulation', 'game.mjs', '--json'];
  const { stdout } = await start(CLI, args, { cwd: folder }).done;
  expect(
    stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  ).toMatchObject([
    { verdict: 'diverged', frame: 74_999, fields: ['x'], differences: [{ path: 'x' }] },
    { verdict: 'match', frames: 72_000 },
  ]);
});
