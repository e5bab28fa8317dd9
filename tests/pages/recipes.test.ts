import { rmSync } from 'node:fs';
import { replay } from 'helio-verify';
import { expect, onTestFinished, test } from 'vitest';
import { blocksOf, read } from '../support/manual.ts';
import { serveFolder } from '../support/player-browser.ts';
import { checkFile, lineAt } from '../verifier/project.ts';
import { needChromium, pageProject } from './pages.ts';
import { openPlayersTab } from './plain-chromium.ts';

needChromium();

const OPTIONS = { checks: ['repeat'], runs: 10, frames: 60 };

test("the manual's script tags record a player, and send the file", async () => {
  const [tags] = blocksOf('docs/guides/real-matches.md');
  const { folder, path, write } = pageProject('catch');
  rmSync(path('node_modules'));
  write('node_modules/helio-verify/dist/recorder.js', read('dist/recorder.js'));
  write('index.html', read('fixtures/pages/catch/index.html').replace('<canvas', `${tags.code}$&`));
  const [tab, server] = [await openPlayersTab(), await serveFolder(folder)];
  onTestFinished(server.stop);
  await tab.go(`${server.url}index.html`);
  await tab.play([{}, { ArrowLeft: true }, {}, {}], 300);
  const file = write('sent.json', await tab.evaluate('window.fetch = (_, { body }) => body; share()'));
  expect(await replay(file, { simulation: path('index.html') })).toMatchObject({ verdict: 'match' });
});

test("Phaser: the cause is in the library, by way of the game's line", async () => {
  const { result } = await checkFile(pageProject('phaser').path('stars.page.mjs'), OPTIONS);
  expect(result.differences.map(({ path }) => path)).toEqual(['star']);
  expect(result.cause).toMatchObject({
    kind: 'ambient-random',
    confirmed: true,
    file: expect.stringContaining('phaser.min.js'),
  });
  expect(lineAt(result.cause.via)).toContain('Phaser.Math.Between');
});

test('three.js: a difference is named by its uniform', async () => {
  const { result } = await checkFile(pageProject('three').path('index.html'), OPTIONS);
  expect(result.case.inputs).toEqual([{ frames: 1, input: { Space: true } }]);
  expect(result.differences.map(({ path }) => path).join()).toContain('draws.#view.uniformMatrix');
  expect(lineAt(result.cause)).toContain('performance.now()');
});

test('Vite: lines are those of the TypeScript, also of what the build would have left out', async () => {
  const { report, result } = await checkFile(pageProject('vite').path('index.html'), OPTIONS);
  expect(result.cause).toMatchObject({
    confirmed: true,
    file: expect.stringMatching(/src\/rules\.ts$/),
    line: 8,
  });
  expect(report.reach.neverRan).toMatchObject([{ name: 'clear', line: 11 }]);
});
