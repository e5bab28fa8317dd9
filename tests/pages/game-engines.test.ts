// Each game goes from red to green by pasting in the code that its report prints.
import { readFileSync, writeFileSync } from 'node:fs';
import { buildSync } from 'esbuild';
import { check, formatReport, replay } from 'helio-verify';
import { expect, test } from 'vitest';
import { lineAt, project } from '../verifier/project.ts';
import { needChromium, pageProject } from './pages.ts';
import { recordInRealTime } from './plain-chromium.ts';

needChromium();

/** For each game: text in a piece of advice, and the edit that it asks for. */
const GAMES = {
  phaser: {
    'RND.between': (game, code) =>
      game.replace('// create', `${code}\n$&`).replace('Math.Between(', 'Math.RND.between('),
    "each scene's tweens": (game, code) => game.replace('// create', `${code}\n$&`),
    'just after you make the game': (game, code) => game.replace('// after', code),
  },
  kaplay: {
    'seed them yourself': (game, code) => game.replace('// after', code),
    'before you call `kaplay()`': (game, code) => game.replace('// before', code),
  },
  three: {
    'MathUtils.seededRandom()': (game, code) =>
      game.replace('// before', code).replace('randFloat(-2, 2)', 'seededRandom() * 4 - 2'),
    'in its place': (game, code) => game.replace(/const timer[\s\S]*?getDelta\(\)\)\);/, code),
  },
  pixi: {
    'autoStart: false': (game, code) =>
      game.replace('120 }', '120, autoStart: false, gcActive: false }').replace('// after', code),
  },
};

const WALK = [{ ArrowRight: true }, {}, { ArrowLeft: true }, { ArrowLeft: true }, {}];

test.each(Object.entries(GAMES))('%s', { timeout: 300_000 }, async (name, edits) => {
  const { folder, path } = pageProject(`engines/${name}`);
  const checkPage = () =>
    check(path('index.html'), {
      seed: 1,
      runs: 2,
      frames: name === 'phaser' ? 260 : 100,
      checks: ['repeat', 'pacing'],
      explain: 20,
      out: project().folder,
    });
  const red = await checkPage();
  const printed = formatReport(red, { color: false });
  const advice = new Map(red.faults.map(({ cause }) => [cause.fix, cause]));
  let game = readFileSync(path('game.js'), 'utf8');
  for (const [fix, { code, via, engine }] of advice) {
    const [, edit] = Object.entries(edits).find(([text]) => fix.includes(text)) ?? expect.fail(printed);
    expect([engine, via.file, lineAt(via)]).toEqual([
      expect.any(String),
      expect.stringMatching(/game\.js$/),
      expect.any(String),
    ]);
    for (const line of [fix, ...code.split('\n')]) expect(printed).toContain(line);
    game = edit(game, code);
  }
  expect(advice.size, printed).toBe(Object.keys(edits).length);
  writeFileSync(path('game.js'), game);
  const green = await checkPage();
  expect(green.verdict, formatReport(green, { color: false })).toBe('match');

  // A player's browser gets a bundle.
  if (game.includes('import '))
    buildSync({
      entryPoints: [path('game.js')],
      outfile: path('game.js'),
      bundle: true,
      format: 'esm',
      allowOverwrite: true,
    });
  const { file } = await recordInRealTime(folder, [{}, {}, {}, {}, ...WALK, ...WALK, ...WALK]);
  expect(await replay(file, { simulation: path('index.html'), inputsOnly: true })).toMatchObject({
    verdict: 'match',
  });
});
