import { expect, test } from 'vitest';
import { checkGame, game, lineAt } from '../../../tests/support/games.ts';
import { formatHtml } from '../../report/html.ts';
import { formatReport } from '../../report/terminal.ts';

/** Two counters, of which `b` misses every input of 3. */
const twins = (rule: string, preamble = '') =>
  game(
    `create: () => ({ a: { x: 0, seen: new Map() }, b: { x: 0, seen: new Map() }, frame: 0 }),
step(world, input) {
world.frame++;
world.a.x += input;
world.b.x += input === 3 ? 0.5 : input;
},
invariants: { rule: ${rule} },`,
    preamble,
  );

const check = (rule: string, options = {}, preamble = '') =>
  checkGame(twins(rule, preamble), { checks: ['invariants'], ...options });

test('an unequal pair breaks its rule, with the differences, the fields behind them and the last write', async () => {
  const { result, replay } = await check('({ a, b }) => ({ expected: a, actual: b })');
  expect(result).toMatchObject({
    verdict: 'violated',
    frame: 1,
    case: { inputs: [{ frames: 1, input: 3 }] },
    labels: { expected: 'expected', actual: 'actual' },
    differences: [{ path: 'x', expected: '3', actual: '0.5' }],
    read: [
      { path: 'b.x', value: '0.5' },
      { path: 'a.x', value: '3' },
    ],
    changes: [{ path: 'b.x' }, { path: 'a.x' }],
  });
  expect(lineAt(result.write)).toContain('world.b.x +=');
  expect(await replay()).toMatchObject({ verdict: 'violated', differences: result.differences });
  expect(await replay(twins('({ a }) => ({ expected: a, actual: { ...a } })'))).toMatchObject({
    verdict: 'match',
  });
});

test('the terminal and the page show the differences of a pair as they do those of two runs', async () => {
  const { report } = await check('({ a, b }) => ({ expected: { at: a.x }, actual: { at: b.x } })');
  expect(formatReport(report, { color: false })).toMatch(/ expected +actual\n +at +3 +0\.5/);
  const page = formatHtml([{ ...report, file: 'game.ts' }], { script: '', style: '', policy: '' }).replace(
    /<[^>]*>/g,
    ' ',
  );
  expect(page).toMatch(/field\s+expected\s+actual\s+at\s[^\d]*[\s\S]{0,60}\b3\s+0\.5/);
});

test('the history of a pair goes on after the rule broke', async () => {
  const { result } = await check('({ a, b }) => ({ expected: a, actual: b })', { withHistory: true });
  const [{ path, expected, actual }] = result.history.series;
  expect([path, expected.slice(0, 3), actual.slice(0, 3)]).toEqual(['x', [0, 3, 6], [0, 0.5, 1]]);
  expect(result.history.frames).toHaveLength(62);
});

test('the history of a rule that is sometimes just true has no gaps', async () => {
  const rule = '({ a, b, frame }) => frame % 4 === 0 || { expected: a, actual: b }';
  const { result } = await check(rule, { withHistory: true });
  expect(result.history.frames.map(({ frame }) => frame)).toEqual([1, 2, 3]);
});

test('a field that is compared in one frame only has no plot', async () => {
  const rule = '({ a, b, frame }) => ({ expected: { [frame]: a.x }, actual: { [frame]: b.x } })';
  const { result } = await check(rule, { withHistory: true });
  expect([result.differences.length, result.history.series]).toEqual([1, []]);
});

test.each([
  ['0', '-0', 'violated'],
  ['NaN', 'NaN', 'match'],
  ['{ a: 1, b: [2] }', '{ b: [2], a: 1 }', 'match'],
  ['new Set([1, 2])', 'new Set([2, 1])', 'violated'],
  ['undefined', 'null', 'violated'],
])('%s against %s is %s, as for states', async (expected, actual, verdict) => {
  const { result } = await check(`() => ({ expected: ${expected}, actual: ${actual} })`, { runs: 1 });
  expect(result.verdict).toBe(verdict);
  expect(result.differences?.length ?? 0).toBe(verdict === 'match' ? 0 : 1);
});

test.each([
  ['[]', 'match'],
  ['[[true], [true, { expected: a.x, actual: a.x }]]', 'match'],
  ['{ expected: [, a.seen][frame], actual: [, b.seen][frame] }', 'match'],
  ['[[true], [true, 0]]', 'violated'],
  ['new (class Row { expected = 1; actual = 2; })()', 'violated'],
])('a rule that returns %s gives %s', async (answer, verdict) => {
  const { report } = await check(`({ a, b, frame }) => (${answer})`, { runs: 2 });
  expect(report).toMatchObject({ verdict, warnings: [] });
});

test.each(['{}', '{ expected: 1 }', '[a, b]'])('a rule that returns %s is refused', async (answer) => {
  await expect(check(`({ a, b }) => (${answer})`)).rejects.toThrow('would hold whatever it says');
});

test('a pair that equality cannot see into is refused', async () => {
  const rule = '({ a, b }) => ({ expected: new Box(a.x), actual: new Box(b.x) })';
  await expect(check(rule, {}, 'class Box { #x; constructor(x) { this.#x = x; } }')).rejects.toThrow(
    /the invariant "rule" returned private field #x of Box at actual/,
  );
});
