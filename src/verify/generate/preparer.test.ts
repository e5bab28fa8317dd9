import { describe, expect, test } from 'vitest';
import { openContext } from '../../../tests/support/context.ts';
import { cards, checkGame, game } from '../../../tests/support/games.ts';
import { countFrames } from '../../contract/case.ts';
import { Cases } from './cases.ts';

async function openCases(source, settings = {}) {
  const context = await openContext(source);
  return Cases.open(context.sampler, { seed: 1, frames: 40, ...settings }, context);
}

const movesOf = ({ inputs }) => inputs.flatMap(({ frames, input }) => Array(frames).fill(input));
const caseOf = (...moves) => ({
  level: 'default',
  seed: 0,
  inputs: moves.map((input) => ({ frames: 1, input })),
});

test('a simulation without the hooks prepares nothing, and `goals` changes no case', async () => {
  const { context } = await checkGame(game(), { checks: ['repeat'] });
  expect(context.opened.flatMap(({ scripts }) => scripts).filter(({ prepare }) => prepare)).toEqual([]);
  const [plain, withGoals] = [await openCases(game()), await openCases(game('goals: { a: () => true }'))];
  expect((await withGoals.draw(3)).case()).toEqual((await plain.draw(3)).case());
});

test('a case depends on the seed and its number, not on earlier cases or the order of the moves', async () => {
  const inTurn = await openCases(cards());
  const drawn = await Promise.all([0, 1, 2].map(async (index) => (await inTurn.draw(index)).case()));
  const reversed = await openCases(
    cards("moves: (world) => world.hand.toReversed(), input: fc.constant('x'),"),
  );
  expect((await reversed.draw(2)).case()).toEqual(drawn[2]);
  expect(drawn[1].inputs).not.toEqual(drawn[2].inputs);
  expect(movesOf(drawn[0]).sort()).toEqual([1, 2, 3, 4, 5, 6, 7, 8]);
});

test('some cases do not resign, and some end their turn though 200 other moves are allowed', async () => {
  const playAll = async (moves) => {
    const cases = await openCases(
      game(`moves: () => ${moves}, step(w, move) { w.x = move; }, done: (w) => w.x === 'end',`),
    );
    const lengths = [];
    for (let index = 0; index < 25; index++)
      lengths.push(countFrames((await cases.draw(index)).case().inputs));
    return lengths;
  };
  expect(await playAll("['end', 'left', 'right']")).toContain(40);
  const lengths = await playAll("['end', ...Array(200).keys()]");
  expect(lengths.filter((length) => length < 5).length).toBeGreaterThan(2);
});

test('a given case is cut at `done` or before a move that is not allowed, and gets goals and detours', async () => {
  const cases = await openCases(
    cards('done: (s) => s.pile.includes(8), goals: { two: (s) => s.pile.length > 1 },'),
  );
  const over = await cases.adopt({ case: caseOf(1, 2, 8, 3) }, 7);
  expect([movesOf(over.case()), over.index]).toEqual([[1, 2, 8], 1007]);
  expect(over.notes).toEqual({ goals: [['two', 2]] });
  const [{ input }] = over.stream(0).otherInputs(1, 2);
  expect([3, 4, 5, 6, 7]).toContain(input);
  const twice = await cases.adopt({ case: caseOf(1, 1, 2) }, 0);
  expect(movesOf(twice.case())).toEqual([1]);
  expect(twice.notes.notAllowed).toMatchObject({ frame: 2, input: 1 });
});

describe('a crash while a case is prepared', () => {
  const failing = (how) => `(s) => { if (s.pile.at(-1) === 5) ${how}; return `;
  const THROW = "throw new Error('five')";

  test.each([
    ['moves', `moves: ${failing(THROW)} s.hand; }`],
    ['done', `done: ${failing(THROW)} false; }`],
    ['goals', `goals: { a: ${failing(THROW)} false; } }`],
    ['progress', `progress: ${failing(THROW)} 0; }`],
  ])('names `%s`, is shrunk, and replays', async (hook, fields) => {
    const { result, replay } = await checkGame(cards(fields), { checks: ['repeat'] });
    const crashed = { verdict: 'crashed', frame: 1, reason: `\`${hook}\` threw Error: five` };
    expect(result).toMatchObject({ ...crashed, case: caseOf(5) });
    expect(await replay()).toMatchObject(crashed);
    expect(await replay(cards('progress: () => 0'))).toMatchObject({ verdict: 'match' });
  });

  test.each([
    ['threw', cards('', `if (card === 5) ${THROW};`)],
    ['hung', cards('', 'if (card === 5) hang();')],
    ['ended the process', cards('', 'if (card === 5) process.exit(1);')],
    ['hung', cards(`goals: { a: ${failing('hang()')} false; } }`)],
  ])('reaches the report with its move, when the game %s', async (how, source) => {
    const { result } = await checkGame(source, { checks: ['repeat'] });
    expect(result).toMatchObject({ verdict: 'crashed', reason: expect.stringContaining(how) });
    expect(movesOf(result.case).at(-1)).toBe(5);
  });

  test('keeps its move even if the process was last seen some frames earlier', async () => {
    const context = await openContext(cards('', 'if (world.pile.length === 5) process.exit(1);'));
    const open = () => {
      const runner = context.runners.open();
      const play = async (script) => {
        const trace = await runner.play(script);
        return trace.prepared
          ? trace
          : { ...trace, ending: { ...trace.ending, frame: 2, message: 'SIGKILL' } };
      };
      return { play, close: () => runner.close() };
    };
    const cases = await Cases.open(context.sampler, { seed: 1 }, { ...context, runners: { open } });
    expect(countFrames((await cases.draw(0)).case().inputs)).toBe(6);
  });
});

test.each([
  ['moves: (w) => new Set(w.hand)', '`moves` returned an object (Set); it must return an array'],
  ['moves() {}', '`moves` returned undefined'],
  ['moves: () => [{ to: [NaN] }]', '`moves` returned NaN as field to.0 of a move'],
  ['moves: async () => []', '`moves` returned a promise'],
  ['done: async () => false', '`done` returned a promise'],
  ['goals: { a: async () => true }', 'the goal "a" returned a promise'],
  ['progress: async () => 1', '`progress` returned a promise'],
  ["progress: () => 'far'", '`progress` returned a string; it must return a number'],
])('`%s` is refused', async (fields, message) => {
  await expect(checkGame(cards(fields))).rejects.toThrow(message);
});
