import { expect, test } from 'vitest';
import { checkFile, checkSource, game, helio, lineAt, project, reproduces } from './project.ts';

const QUICK = { runs: 3, frames: 60 };
const enginesOf = ({ report }) => report.checks.find(({ check }) => check === 'engines');
const STEER = 'w.x += Math.hypot(w.x % 7, input + 0.1);';
const sorting = (comparator, more = '', fields = '') =>
  game(
    `create: () => ({ x: 0, bits: 1, deck: [5, 3, 8, 1, 9, 2, 7, 4].map((rank) => ({ rank })) }),
    step(w, input) {
      ${more}
      w.deck.push({ rank: w.deck.shift().rank + input });
      w.deck.sort(${comparator});
    }, ${fields}`,
    'const draw = (w) => (w.bits = (w.bits * 48271) % 2147483647) / 2147483647;',
  );

test.each([
  ['returns a boolean', '(a, b) => a.rank > b.rank', ''],
  ["draws from the game's generator", '() => draw(w) - 0.5', ''],
  [
    'draws for a tie, beside maths that is no fault',
    '(a, b) => (a.rank >> 2) - (b.rank >> 2) || draw(w) - 0.5',
    STEER,
  ],
])('a comparator that %s is a fault in any game', async (_, comparator, more) => {
  const { report } = await checkSource(sorting(comparator, more), QUICK);
  expect(report.faults).toMatchObject([{ check: 'engines', cause: { kind: 'sort-order', confirmed: true } }]);
  expect(lineAt(report.faults[0].cause)).toContain('w.deck.sort(');
  expect(await reproduces(report.faults[0].replay)).toMatchObject({ check: 'engines', verdict: 'diverged' });
});

test('a consistent comparator needs no other engine', async () => {
  const checked = await checkSource(sorting('(a, b) => a.rank - b.rank'), QUICK);
  expect([checked.report.verdict, enginesOf(checked).verdict]).toEqual(['match', 'skipped']);
});

test.each(['local: [0, 1],', 'wire: (input) => input,'])(
  'approximated maths is a fault in a game with %s',
  async (hook) => {
    const { folder, write } = project();
    const file = write('game.mjs', game(`step(w, input) {\n${STEER}\n}, ${hook}`));
    const [fault] = (await checkFile(file, { ...QUICK, out: folder })).report.faults;
    expect(fault.cause).toMatchObject({ kind: 'engine-math', name: 'Math.hypot', confirmed: true });
    expect(fault.cause.fix).toContain('replays that are stored already will play differently');
    const again = await checkFile(file, { runs: 1, frames: 1, seed: 2, out: folder });
    expect(again.report.faults).toMatchObject([{ replay: fault.replay }]);
  },
);

test('maths that does not reach the state is no suspect, and ties nothing', async () => {
  const source = game('step(w, input) { w.x += Math.round(Math.hypot(input, 0.1)); }, local: [0, 1],');
  const checked = await checkSource(source, QUICK);
  expect([checked.report.verdict, enginesOf(checked).verdict]).toEqual(['match', 'skipped']);
  expect(checked.report).not.toHaveProperty('engineCalls');
});

test('a suspect on which QuickJS agrees matches', async () => {
  const source = game('step(w, input) { w.x += Math.atan(input); }, local: [0, 1],');
  expect(enginesOf(await checkSource(source, QUICK))).toMatchObject({ verdict: 'match', runs: 3 });
});

test('a suspect that QuickJS cannot try gives no match', async () => {
  const fields = `step(w, input) { ${STEER} }, local: [0, 1],`;
  const { report } = await checkSource(game(fields, 'new WebAssembly.Memory({ initial: 1 });'), QUICK);
  expect(report.verdict).toBe('inconclusive');
  expect(report.reason).toMatch(/`Math.hypot` at .*game.mjs:\d+.*QuickJS.*--engines/);
});

test('any other game is told beside its verdict which calls tie its replays to one engine', async () => {
  const { folder } = project({ 'game.mjs': game(`step(w, input) {\n${STEER}\nw.y = w.x ** 0.3;\n},`) });
  const { status, stdout } = await helio(folder, 'check', 'game.mjs', '--runs', '3');
  expect(status).toBe(0);
  expect(stdout).toMatch(
    /✓ match .*\n +replays are tied to this engine.*Math.hypot.* at game.mjs:9, .*\*\*.* at game.mjs:10/,
  );
  expect(stdout).not.toMatch(/warning|fast-check/);
});

test('an engine that was named and not found is mentioned beside a fault', async () => {
  const { report } = await checkSource(sorting('(a, b) => a.rank > b.rank'), {
    ...QUICK,
    checks: ['engines'],
    engines: ['quickjs', './no/such/bun'],
  });
  expect(report).toMatchObject({
    verdict: 'diverged',
    warnings: [expect.stringContaining('./no/such/bun was not found')],
  });
});
