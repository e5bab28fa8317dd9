import { expect, test } from 'vitest';
import { compileIgnore } from '../../state/ignore.ts';
import { addEngineAdvice } from './engine-advice.ts';
import { GAME_ENGINES } from './engine-table.ts';

const START = { file: 'game.js', line: 3 };
const PHASER = 'node_modules/phaser/dist/phaser.js';

function advise(cause, own = 'game.js') {
  const findLine = (pattern) => (pattern.test('new Phaser.Game(config)') ? START : undefined);
  const fault = { cause: { line: 1, fix: 'the usual fix', ...cause } };
  addEngineAdvice({ code: { blocks: [{ file: own }] }, lines: { lines: () => [], findLine } }, [fault]);
  return fault.cause;
}

test("a cause in an engine gets that engine's fix, and the line that starts the engine", () => {
  expect(advise({ kind: 'variable-step', file: PHASER })).toMatchObject({
    engine: 'Phaser',
    code: expect.stringContaining('game.step'),
    via: START,
  });
});

test('a draw that the user asks for keeps their line, and is to be seeded', () => {
  const via = { file: 'game.js', line: 9 };
  expect(advise({ kind: 'ambient-random', file: PHASER, via })).toMatchObject({
    code: expect.stringContaining('RND.sow'),
    via,
  });
});

test("the user's own file is no engine, whatever it is called", () => {
  expect(advise({ kind: 'variable-step', file: 'phaser-game.js' }, 'phaser-game.js').fix).toBe(
    'the usual fix',
  );
});

test('each path that the advice gives for `ignore` is a valid one', () => {
  const fixes = GAME_ENGINES.flatMap(({ advice }) => advice.map(({ fix }) => fix)).join('\n');
  const paths = Array.from(fixes.matchAll(/'(\S*\*\S*)'/g), ([, path]) => path);
  expect(paths).toContain('meshes.*.uuid');
  expect(() => compileIgnore(paths)).not.toThrow();
});
