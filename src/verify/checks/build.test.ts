import { expect, test } from 'vitest';
import { checkGame, lineAt, stepping } from '../../../tests/support/games.ts';

const CLASSES = 'class Ship {} class Rock {} const things = [new Ship(), new Rock()];';
const BY_NAME = stepping("if (things[input % 2].constructor.name === 'Rock') world.x++;", CLASSES);

test.each([
  { what: 'a branch on a name', source: BY_NAME, line: "=== 'Rock'", how: 'built minified' },
  {
    what: 'a name that is looked up, with the branch elsewhere',
    source: stepping(
      'const mass = { Ship: 1, Rock: 2 }[things[0].constructor.name];\nif (mass) world.x++;',
      CLASSES,
    ),
    line: 'const mass',
    how: 'built minified',
  },
  {
    what: 'a table of names that the import fills',
    source: stepping(
      'if (kinds.Rock) world.x++;',
      `${CLASSES}\nconst kinds = {};\nfor (const Kind of [Ship, Rock]) kinds[Kind.name] = Kind;`,
    ),
    line: 'Kind.name',
    how: 'built minified',
  },
  {
    what: 'an assertion with a side effect, after a harmless one',
    source: stepping(
      'if (DEBUG) Math.abs(world.x);\nif (DEBUG && input === 1) world.x++;\nworld.x++;',
      "const DEBUG = process.env.NODE_ENV !== 'production';",
    ),
    line: 'DEBUG && input',
    how: 'built with NODE_ENV set to production',
  },
])('names the line of $what, and which half of the build matters', async ({ source, line, how }) => {
  const { result, replay } = await checkGame(source, { checks: ['build'] });
  expect(result).toMatchObject({ inputFrames: 1, secondRun: how, cause: { kind: 'build', confirmed: true } });
  expect(lineAt(result.cause)).toContain(line);
  expect(await replay()).toMatchObject({ verdict: 'diverged', cause: { kind: 'build' } });
});

test('runs only when asked for', async () => {
  const { report } = await checkGame(BY_NAME);
  expect(report.verdict).toBe('match');
  expect(report.checks.at(-1)).toMatchObject({
    check: 'build',
    reason: 'runs only when asked for, with --checks build',
  });
});

test.each([
  ['a fault', BY_NAME, ['ambient-random', 'build']],
  [
    'no fault',
    stepping('world.x += things[0] instanceof Ship;\nif (input) world.x++;', CLASSES),
    ['ambient-random'],
  ],
])('goes on past randomness, to %s', async (_, source, kinds) => {
  const { report } = await checkGame(
    source.replace('world.x++;', 'world.x++;\nworld.luck = Math.random();'),
    { checks: ['repeat', 'build'] },
  );
  expect(report.faults.map(({ cause }) => cause.kind)).toEqual(kinds);
});
