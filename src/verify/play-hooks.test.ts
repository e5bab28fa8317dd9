import { describe, expect, test } from 'vitest';
import { openContext } from '../../tests/support/context.ts';
import { cards, checkGame, game, MemoryStore } from '../../tests/support/games.ts';
import { InProcessRunner } from '../../tests/support/in-process-runner.ts';
import { STRAIGHT } from '../protocol/script.ts';
import { allowsMoves, checkDigests, recordGolden } from './recordings/golden.ts';

const SAVES = 'save: (w) => JSON.stringify(w), load: (text) => JSON.parse(text),';
const LOOP = `observe: ({ owed, ...state }) => state,
loop(w, ms, next) { for (w.owed = (w.owed ?? 0) + ms; w.owed >= 16; w.owed -= 16) this.step(w, next()); },`;
const RANDOM_SEVEN = 'if (card === 7 && world.pile.at(-1) === 2) world.score += Math.random();';

const caseOf = (...moves) => ({
  level: 'default',
  seed: 0,
  inputs: moves.map((input) => ({ frames: 1, input })),
});
const verdicts = ({ checks }) =>
  checks.filter(({ verdict }) => verdict !== 'skipped').map(({ verdict }) => verdict);

describe('`step` gets only what is allowed', () => {
  // The game exits on any other input, which no loop can swallow and no check passes over.
  test.each([
    ['with `moves`', cards(`${SAVES} ${LOOP}`)],
    [
      'with `moves` and `done`',
      cards(
        `${SAVES} ${LOOP} done: (s) => s.pile.includes(3),`,
        'if (world.pile.includes(3)) process.exit(9);',
      ),
    ],
    [
      'with `done`',
      game(`${SAVES} ${LOOP} done: (s) => s.x > 9, step(w, n) { if (w.x > 9) process.exit(9); w.x += n; },`),
    ],
    [
      'with `isolate`',
      cards(
        `isolate: true, create: () => mine = { hand: [1, 2, 3], pile: [] }, moves: () => mine.hand, done: () => mine.pile.length > 1, goals: { a: () => mine.pile.length > 1 }, progress: () => mine.pile.length,`,
        '',
        'let mine;',
      ),
    ],
  ])('in every check, %s', async (_, source) => {
    const { report } = await checkGame(source, { runs: 8 });
    expect(report).toMatchObject({ verdict: 'match', warnings: [] });
    expect(verdicts(report).length).toBeGreaterThanOrEqual(4);
  });

  test('while shrinking and explaining', async () => {
    const source = cards(
      'done: (s) => s.pile.length > 5,',
      `if (world.pile.length > 5) process.exit(9); ${RANDOM_SEVEN}`,
    );
    const { result, context } = await checkGame(source, { checks: ['repeat'], runs: 100, withHistory: true });
    expect(result).toMatchObject({ case: caseOf(2, 7), cause: { kind: 'ambient-random', confirmed: true } });
    expect(result.history.frames).toHaveLength(3);
    const played = [];
    const runner = new InProcessRunner({
      name: 'cards',
      create: () => ({ pile: [] }),
      moves: ({ pile }) => [1, 2, 3, 4, 5, 6, 7, 8].filter((card) => !pile.includes(card)),
      done: ({ pile }) => pile.length > 5,
      step: ({ pile }, card) => played.push(pile.length <= 5 && !pile.includes(card) && pile.push(card) > 0),
    });
    const traces = await runner.playAll(context.opened.flatMap(({ scripts }) => scripts));
    expect(traces.some(({ ending }) => ending.kind === 'not-allowed')).toBe(true);
    expect(new Set(played)).toEqual(new Set([true]));
  });

  test('on a side timeline, where other moves are skipped', async () => {
    const played = [];
    const runner = new InProcessRunner({
      name: 'count',
      create: () => ({ n: 0 }),
      moves: ({ n }) => [n + 1, -1],
      done: ({ n }) => n < 0,
      step: (world, n) => played.push(Object.assign(world, { n }).n),
      save: ({ n }) => n,
      load: (n) => ({ n }),
    });
    const rollbacks = [{ frame: 1, hook: 'load', detours: [caseOf(5, 2, 2, -1, 0).inputs] }];
    const { ending } = await runner.play({ case: caseOf(1, 2, 4), mode: { kind: 'rolled-back', rollbacks } });
    expect(played).toEqual([1, 2, -1, 2]);
    expect(ending).toEqual({ kind: 'not-allowed', by: 'moves', frame: 3, input: 4 });
  });
});

describe('calling the hooks makes no difference', () => {
  const LEAVES_OUT = 'save: ({ asked, ...rest }) => JSON.stringify(rest), load: (text) => JSON.parse(text),';
  const ASK = 's.asked = (s.asked ?? 0) + 1;';

  test.each([
    ['`moves`', cards(`${LEAVES_OUT} moves(s) { ${ASK} return s.hand.sort((a, b) => b - a); },`)],
    ['`done`, with `moves`', cards(`${LEAVES_OUT} done(s) { ${ASK} return false; },`)],
    [
      '`done`, now and then',
      game(`${LEAVES_OUT} ${LOOP} done(s) { if (s.x % 7 === 6) { ${ASK} } return s.x > 30; },`),
    ],
    ['a goal', cards('goals: { a: (s) => s.hand.pop() === undefined },')],
  ])('when %s changes the state', async (_, source) => {
    expect((await checkGame(source)).report.verdict).toBe('match');
  });

  test('to a replay of the game without them', async () => {
    const plain = await openContext(cards('moves: undefined, input: fc.nat(),'));
    const { replay } = await recordGolden(plain.runners.open(), plain, caseOf(3, 1, 2));
    const { runners, info } = await openContext(
      cards(`moves(s) { ${ASK} return s.hand.reverse(); }, done: () => true,`),
    );
    expect(await checkDigests(runners.open(), info, replay)).toMatchObject({ verdict: 'match', frames: 3 });
  });

  test('as no compared run calls `goals` or `progress`', async () => {
    const fail = () => expect.unreachable();
    const hooks = { moves: () => [1], goals: { a: fail }, progress: fail };
    const runner = new InProcessRunner({ name: 'game', create: () => ({}), step() {}, ...hooks });
    expect((await runner.play({ case: caseOf(1), mode: STRAIGHT })).ending).toEqual({ kind: 'completed' });
  });
});

test.each([
  [
    'moves: (w) => (w.rights ? w.hand : w.hand.filter((card) => card !== 8)),',
    [],
    'only one run (straight through) allows the move 8, though the states are equal',
  ],
  [
    'moves: (w) => (w.rights ? w.hand : [...w.hand, { undo: true }]),',
    [],
    'only one run (after loading) allows the move {"undo":true}',
  ],
  [
    'observe: (w) => ({ pile: w.pile, get over() { return !w.rights && w.pile.length > 0; } }), ignore: ["over"], done: (s) => s.over,',
    [expect.anything()],
    'only one run (after loading) is done at frame 1',
  ],
])('a save that changes what is allowed diverges: %s', async (fields, moves, reason) => {
  const source = cards(`create: () => ({ hand: [6, 7, 8], pile: [], rights: true }), observe: (w) => w.pile,
save: ({ rights, ...rest }) => JSON.stringify(rest), load: (text) => JSON.parse(text), ${fields}`);
  const { result, replay } = await checkGame(source, { checks: ['restore'] });
  expect(result).toMatchObject({
    verdict: 'diverged',
    case: caseOf(...moves),
    reason: expect.stringContaining(reason),
    cause: { kind: 'incomplete-save', confirmed: true, fields: [{ path: 'rights' }] },
  });
  expect((await replay()).verdict).toBe('diverged');
});

test('the order of the moves, and of their keys, makes no difference', async () => {
  const moves = `moves: () => (Math.random() < 0.5 ? [{ a: 1, b: 2 }, { a: 2, b: 1 }] : [{ b: 1, a: 2 }, { b: 2, a: 1 }]),`;
  const { result } = await checkGame(game(`${moves} step(w, { a }) { w.x += a; },`), {
    checks: ['interleave'],
  });
  expect(result.verdict).toBe('match');
});

describe('shrinking', () => {
  test.each([1, 2, 3, 4])('leaves the two cards that matter, with seed %i', async (seed) => {
    const { result } = await checkGame(cards('', RANDOM_SEVEN), { checks: ['repeat'], runs: 100, seed });
    expect(result.case.inputs).toEqual(caseOf(2, 7).inputs);
  });

  test.each([1, 2, 3])(
    'keeps the turns of two players whose moves build on each other, with seed %i',
    async (seed) => {
      const source = game(`create: () => ({ turn: 0, at: [0, 0], luck: 0 }),
moves: ({ turn, at }) => [-1, 1].map((by) => ({ player: turn, to: at[turn] + by })),
step(w, { player, to }) { w.at[player] = to; w.turn = 1 - player; if (w.at[1] === 3) w.luck = Math.random(); },`);
      const { result } = await checkGame(source, { checks: ['repeat'], runs: 50, frames: 100, seed });
      expect(result).toMatchObject({ verdict: 'diverged', inputFrames: 6 });
    },
  );
});

describe('a stored case with a move that is no longer allowed', () => {
  const NO_SEVEN = 'moves: (w) => w.hand.filter((card) => card !== 7),';
  const REASON = 'the move 7 at frame 2 is no longer allowed';

  test('has no verdict as a saved failure, and earns a warning in `check`', async () => {
    const store = new MemoryStore();
    const { replay } = await checkGame(cards('', RANDOM_SEVEN), { checks: ['repeat'], runs: 100, store });
    expect(await replay(cards(NO_SEVEN))).toMatchObject({ verdict: 'inconclusive', reason: REASON });
    expect((await replay(cards('done: (s) => s.pile.length > 0,'))).reason).toContain(
      'ends the game at frame 1',
    );
    expect(await replay(cards(NO_SEVEN, 'world.score = Math.random();'))).toMatchObject({
      verdict: 'diverged',
      frame: 1,
    });
    const { report } = await checkGame(cards(NO_SEVEN), { checks: ['repeat'], store });
    expect(report).toMatchObject({
      verdict: 'match',
      warnings: [
        `the saved failure 1.replay.json has no verdict: ${REASON}; delete it if its fault is fixed`,
      ],
    });
  });

  test('has none as a golden replay or with `from`, unless the states differ before it', async () => {
    const old = await openContext(cards());
    const { replay } = await recordGolden(old.runners.open(), old, caseOf(2, 7, 1));
    const replayOn = async (source) => {
      const { runners, info } = await openContext(source);
      return checkDigests(runners.open(), info, replay);
    };
    expect(await replayOn(cards(NO_SEVEN))).toMatchObject({ verdict: 'inconclusive', reason: REASON });
    expect(await replayOn(cards(NO_SEVEN, 'world.score++;'))).toMatchObject({
      verdict: 'diverged',
      frame: 1,
    });
    expect(await allowsMoves(old, replay.case)).toBe(true);
    expect(await allowsMoves(await openContext(cards(NO_SEVEN)), replay.case)).toBe(false);
    for (const recording of [undefined, { file: 'a.json', replay }]) {
      const { report } = await checkGame(cards(NO_SEVEN), {
        checks: ['repeat'],
        from: replay.case,
        recording,
      });
      expect(report).toMatchObject({ verdict: 'inconclusive', reason: expect.stringContaining(REASON) });
    }
  });
});

describe('goals', () => {
  const GOALS =
    'goals: { start: () => true, three: (s) => s.pile.length >= 3, nine: (s) => s.pile.includes(9) },';

  test('one that was never reached makes a match inconclusive', async () => {
    const { report } = await checkGame(cards(GOALS), { checks: ['repeat'] });
    expect(report).toMatchObject({
      verdict: 'inconclusive',
      reason: expect.stringContaining('the goal "nine"'),
    });
    expect(report.reach.goals).toEqual([
      { name: 'start', reached: true, frame: 0 },
      { name: 'three', reached: true, frame: 3 },
      { name: 'nine', reached: false },
    ]);
  });

  test('a case that was prepared and never checked does not count', async () => {
    const source = cards(
      "levels: ['a', 'b'], create: ({ level }) => ({ level, hand: [1], pile: [] }), goals: { b: (s) => s.level === 'b' },",
      'world.score = Math.random();',
    );
    const { report } = await checkGame(source, { checks: ['repeat'], bail: true });
    expect(report).toMatchObject({ verdict: 'diverged', reach: { goals: [{ name: 'b', reached: false }] } });
  });
});

test.each(['moves: () => [],', 'done: () => true,'])('a game with `%s` never matches', async (fields) => {
  const { report } = await checkGame(cards(`${SAVES} ${LOOP} ${fields}`));
  expect(report).toMatchObject({
    verdict: 'inconclusive',
    reason: expect.stringContaining('no case had a frame'),
  });
});
