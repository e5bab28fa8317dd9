import { expect, test } from 'vitest';
import { openContext } from '../../../tests/support/context.ts';
import { game, stepping } from '../../../tests/support/games.ts';
import { recordGolden } from '../recordings/golden.ts';
import { compareVersions } from './compare-versions.ts';
import { editsThatRan } from './edits.ts';

const CASE = { level: 'default', seed: 1, inputs: [{ frames: 10, input: 1 }] };
const walking = (late) => stepping(`world.x += input;\nif (world.x > 5) ${late};`);
const OLD = walking('world.x += 1');

/** For a golden replay that was made with `recorded`. */
async function compare(old, today, recorded = old) {
  const maker = await openContext(recorded);
  const { replay } = await recordGolden(maker.runners.open(), maker, CASE);
  const versions = { old: await openContext(old), today: await openContext(today), edits: () => [] };
  return compareVersions(versions, replay);
}

test('two versions part at the first write that gives another value', async () => {
  expect(await compare(OLD, walking('world.x += 2'))).toMatchObject({
    verdict: 'diverged',
    frame: 6,
    reproduces: true,
    differences: [{ path: 'x', expected: '7', actual: '8' }],
    write: { path: 'x', old: { line: 6, value: '7' }, today: { line: 6, value: '8' } },
  });
});

test('a version that throws parts there', async () => {
  expect(await compare(OLD, walking('world.y.z'))).toMatchObject({ verdict: 'diverged', frame: 6 });
});

test('versions that agree with each other and not with the file say so', async () => {
  expect(await compare(OLD, OLD, game())).toMatchObject({
    verdict: 'match',
    reproduces: false,
    notes: [expect.stringContaining('from frame 6')],
  });
});

test.each([
  ['plays it differently each time', walking('world.x += Math.random()')],
  ['`ignore` is another', game("ignore: ['y'],")],
])('there is no verdict where %s', async (reason, today) => {
  expect(await compare(OLD, today)).toMatchObject({
    verdict: 'inconclusive',
    reason: expect.stringContaining(reason),
  });
});

test('the edit with the write comes first, then those that have just run, and none that has not', () => {
  const code = { blocks: [1, 2, 3, 4, 5].map((line) => ({ file: 'a.js', line, column: 0 })), statements: [] };
  const firstRuns = new Map([
    [0, 'earlier'],
    [1, 'in this frame'],
    [2, 'earlier'],
    [4, 'earlier'],
  ]);
  const edits = ['a();', 'b();', 'c();', 'neverRan();', '// A comment.'].map((text, at) => {
    const lines = { file: 'a.js', line: at + 1, lines: [text] };
    return { old: lines, today: lines };
  });
  const runs = { old: { code, firstRuns }, today: { code, firstRuns } };
  const ran = editsThatRan(edits, runs, { today: { file: 'a.js', line: 3 } });
  expect(ran.map(({ today }) => today.lines[0])).toEqual(['c();', 'b();', 'a();']);
});
