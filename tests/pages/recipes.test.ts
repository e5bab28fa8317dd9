import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { checkFile, fixture, lineAt, ROOT } from '../verifier/project.ts';
import { needChromium, pageProject } from './pages.ts';

needChromium();

const OPTIONS = { checks: ['repeat'], runs: 10, frames: 60 };

test.each(['catch/catch.page.mjs', 'phaser/stars.page.mjs'])('the manual shows %s as it is', (name) => {
  expect(readFileSync(join(ROOT, 'docs/pages.md'), 'utf8')).toContain(
    readFileSync(fixture(`pages/${name}`), 'utf8'),
  );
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
