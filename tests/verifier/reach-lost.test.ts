import { afterEach, expect, test, vi } from 'vitest';
import { engineOrSkip } from '../engines/available.ts';
import { checkFile, game, project } from './project.ts';

afterEach(() => vi.unstubAllEnvs());

/** Each line that never runs says so. */
const rules = (ending) => `function prepare(world) {
  world.ready = true;
}
function play(world) {
  prepare(world);
  if (world.ready) {
    world.x++;
    ${ending}
  } else {
    world.never = 1;
  }
}`;

async function expectReach(file, options) {
  const { report } = await checkFile(file, {
    checks: ['repeat'],
    runs: 1,
    frames: 9,
    history: true,
    ...options,
  });
  const [{ text, neverRan, partlyRan }] = report.reach.history.files;
  const missed = [...neverRan, ...partlyRan].map((line) => text[line - 1].trim());
  expect([report.verdict, missed]).toEqual(['crashed', ['world.never = 1;']]);
  expect(report.reach.neverRan).toMatchObject([{ kind: 'else' }]);
}

test.each([
  ['hangs', 'for (;;) world.x++;', { hangSeconds: 1 }],
  ['exits', 'process.exit(3);', {}],
  ['throws', "throw new Error('broken');", {}],
  ['runs out of memory', 'for (const kept = []; ; ) kept.push(Array(1e6).fill(0.5));', {}],
])('the lines of a first frame that %s have run', async (_, ending, options) => {
  vi.stubEnv('NODE_OPTIONS', '--max-old-space-size=600');
  const source = game('', rules(ending)).replace(/step\(.*/, 'step: play,');
  await expectReach(project().write('game.mjs', source), options);
});

test('so have those of a page that hangs', async (context) => {
  await engineOrSkip('chromium', context);
  const page = `<script>\n${rules('for (;;) world.x++;')}\nsetTimeout(play, 50, { x: 0 });\n</script>`;
  await expectReach(project().write('index.html', page), { hangSeconds: 2 });
});
