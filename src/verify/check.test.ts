import { describe, expect, test } from 'vitest';
import { checkGame, game, lineAt, MemoryStore, stepping } from '../../tests/support/games.ts';
import { Refusal } from '../contract/refusal.ts';
import { CHECK_NAMES } from '../contract/simulation.ts';

const RANDOM = stepping('if (input === 2) world.x += Math.random();');
const LOW = game('invariants: { low: ({ x }) => x < 10 }');

const FAULTS = [
  { check: 'repeat', kind: 'ambient-random', inputs: [[1, 2]], line: 'Math.random', source: RANDOM },
  {
    check: 'repeat',
    kind: 'wall-clock',
    inputs: [[1, 2]],
    line: 'Date.now',
    source: stepping('if (input === 2) world.x = Date.now();'),
  },
  {
    check: 'repeat',
    kind: 'timer',
    inputs: [[3, 1]],
    line: 'setTimeout',
    source: stepping('if (input === 1) setTimeout(() => world.x++, 1500);'),
  },
  {
    check: 'repeat',
    kind: 'shared-state',
    inputs: [[1, 1]],
    line: 'let next',
    source: stepping('if (input === 1) world.x = next++;', 'let next = 1;'),
  },
  {
    check: 'interleave',
    kind: 'shared-state',
    inputs: [[1, 0]],
    line: 'speed: 0',
    source: game(
      'create() { wind.speed = 0; return { x: 0 }; }, step(world, input) { world.x += wind.speed += input; }',
      'const wind = {\nspeed: 0,\n};',
    ),
  },
  {
    check: 'process',
    kind: 'shared-state',
    inputs: [[1, 0]],
    line: 'let first',
    source: game(
      'create({ seed }) { first ??= seed; return { x: 0, seed }; }, step(world) { world.x = first === world.seed; }',
      'let first;',
    ),
  },
  {
    check: 'restore',
    kind: 'incomplete-save',
    inputs: [[2, 1]],
    line: 'save:',
    source: game(`create: () => ({ x: 0, speed: 0 }), observe: ({ x }) => ({ x }),
      step(world, input) { world.x += world.speed += input; },
      save: ({ x }) => x, load: (x) => ({ x, speed: 0 })`),
  },
  {
    check: 'pacing',
    kind: 'variable-step',
    inputs: [[1, 1]],
    line: 'loop(',
    source: game(
      'observe: ({ x }) => ({ x }), stepMs: 10,\nloop(world, ms, next) { world.x += next() * ms / 10; }',
    ),
  },
  {
    check: 'locale',
    kind: 'locale',
    inputs: [[1, 0]],
    line: 'localeCompare',
    source: stepping("world.x += 'aa'.localeCompare('z');"),
  },
  {
    check: 'engines',
    kind: 'engine-math',
    inputs: [[1, 1]],
    line: 'Math.sin',
    source: stepping('world.x = Math.sin(input);'),
  },
  {
    check: 'engines',
    kind: 'sort-order',
    inputs: [[1, 0]],
    line: '.sort(',
    source: stepping('world.x = [3, input, 2].sort((a, b) => a > b);'),
  },
];

test.each(FAULTS)(
  '$check finds, shrinks, explains and replays $kind',
  async ({ check, kind, inputs, line, source }) => {
    const { report, result, replay } = await checkGame(source, { checks: [check], engines: ['other'] });
    const [[frames, input]] = inputs;
    const expected = {
      check,
      verdict: 'diverged',
      frame: frames,
      inputFrames: frames,
      case: { level: 'default', seed: 0, inputs: [{ frames, input }] },
      differences: [{ path: 'x' }],
      cause: { kind, confirmed: true },
      replay: '1.replay.json',
    };
    expect(report.verdict).toBe('diverged');
    expect(result).toMatchObject({ ...expected, originalFrames: 40 });
    expect(lineAt(result.cause)).toContain(line);
    expect([result.otherCauses, result.moreFaults]).toEqual([undefined, undefined]);
    expect(await replay()).toMatchObject({
      ...expected,
      cause: { ...expected.cause, line: result.cause.line },
    });
  },
);

test('a broken invariant is shrunk, shows its state, and replays', async () => {
  const { result, replay } = await checkGame(LOW, { checks: ['invariants'] });
  const expected = {
    verdict: 'violated',
    invariant: 'low',
    frame: 4,
    case: { inputs: [{ frames: 4, input: 3 }] },
    state: [{ path: 'x', value: '12' }],
  };
  expect(result).toMatchObject(expected);
  expect(await replay()).toMatchObject(expected);
});

test('a sound game passes every check', async () => {
  const source = game(`create: () => ({ x: 0, spareMs: 0 }), observe: ({ x }) => x, stepMs: 10,
    input: fc.constantFrom({ dx: 0 }, { dx: 1 }), step(world, { dx }) { world.x += dx; },
    loop(world, ms, next) { for (world.spareMs += ms; world.spareMs >= 10; world.spareMs -= 10) this.step(world, next()); },
    save: ({ x }) => new Map([['x', x]]), load: (saved) => ({ x: saved.get('x') }),
    local: [{ me: 0 }, { me: 1 }], view(world) { world.drawnAt = Date.now(); }, wire: ({ dx }) => ({ dx }),
    invariants: { ahead: (x) => x >= 0 }, properties: { ahead: ({ x }) => x >= 0 }`);
  const { report } = await checkGame(source, { checks: CHECK_NAMES, engines: ['one', 'two'] });
  expect(report).toEqual({
    simulation: 'game',
    verdict: 'match',
    reach: expect.objectContaining({ longestFrames: 40, exploredCases: 0, goals: [] }),
    faults: [],
    sources: [],
    workers: 1,
    // Five cases, and one for each edge seed.
    effort: expect.objectContaining({ comparedFrames: 9 * 40, stride: 1 }),
    cases: 5,
    plannedCases: 5,
    warnings: [],
    checks: CHECK_NAMES.map((check) => ({
      check,
      verdict: 'match',
      runs: 5,
      note: check === 'engines' ? 'one, two' : undefined,
    })),
  });
});

test('a mistake in the simulation is refused, and is no crash', async () => {
  const checking = checkGame(game('observe: async (world) => world'));
  await expect(checking).rejects.toThrow(Refusal);
  await expect(checking).rejects.toThrow('`observe` returned a promise');
});

test('the same seed gives the same report from the same number of runs', async () => {
  const [a, b] = [await checkGame(RANDOM), await checkGame(RANDOM)];
  expect([b.report, b.context.nowMs()]).toEqual([a.report, a.context.nowMs()]);
});

describe('a crash', () => {
  test.each([
    ['throw new Error("full")', '`step` threw Error: full', 2, 20],
    ['process.exit(3)', '`step` ended the process: exit code 3', 2, 2],
    // A hang is not shrunk.
    ['hang()', '`step` hung: no answer', 3, 1],
  ])('by %s is told once, for every check', async (crash, reason, frame, attempts) => {
    const source = stepping(`if ((world.x += input) > 5) ${crash};`);
    const { report, replay } = await checkGame(source, { checks: ['repeat', 'interleave'] });
    const expected = { verdict: 'crashed', reason, frame, inputFrames: frame };
    expect(report).toMatchObject({
      verdict: 'crashed',
      reason,
      checks: [
        { ...expected, reproduced: { failures: attempts, attempts } },
        { ...expected, sameAs: 'repeat' },
      ],
    });
    expect(await replay()).toMatchObject(expected);
  });

  test('in one run alone is a divergence, with the line that threw', async () => {
    const source = stepping(
      'if (input === 2 && new Date().getUTCFullYear() !== 2030) throw new Error("expired");',
    );
    const { result } = await checkGame(source, { checks: ['repeat'] });
    expect(result).toMatchObject({
      verdict: 'diverged',
      frame: 1,
      reason: 'only one run (second run) failed: `step` threw Error: expired',
      cause: { kind: 'wall-clock', confirmed: true },
    });
    expect(lineAt(result.thrownAt)).toContain('expired');
  });

  test('on another engine is not waited for again and again', async () => {
    const source = stepping('if (input === 2 && Math.sin(1) > 0.8414709848078965) hang();');
    const { result, context } = await checkGame(source, { checks: ['engines'], engines: ['other'] });
    expect(result).toMatchObject({
      verdict: 'crashed',
      reason: '`step` hung: no answer',
      inputFrames: result.frame,
    });
    const onEngine = context.opened.flatMap(({ place, scripts }) => (place ? scripts : []));
    expect(onEngine.map(({ hangMs }) => hangMs)).toEqual([undefined, 1000]);
  });
});

describe('a saved failure', () => {
  test('is tried before the search, which would not find it, and is not saved again', async () => {
    const { store } = await checkGame(LOW, { checks: ['invariants'] });
    const { result } = await checkGame(LOW, { checks: ['invariants'], frames: 1, store });
    expect(result).toMatchObject({ verdict: 'violated', frame: 4, replay: '1.replay.json' });
    expect(store.files.size).toBe(1);
  });

  test('that cannot be written is still reported', async () => {
    const store = new MemoryStore();
    store.saveFailure = () => Promise.reject(new Refusal('the disk is full'));
    const { report, result } = await checkGame(LOW, { checks: ['invariants'], store });
    expect(report).toMatchObject({
      verdict: 'violated',
      warnings: ['no replay was saved: the disk is full'],
    });
    expect(result).not.toHaveProperty('replay');
  });
});

describe('an interruption', () => {
  function interrupt(source, when) {
    const controller = new AbortController();
    const onProgress = ({ phase }) => {
      if (phase === when) controller.abort();
      controller.signal.throwIfAborted();
    };
    return checkGame(source, { checks: ['repeat'], signal: controller.signal, onProgress });
  }

  test('of the search is no pass', async () => {
    const { report } = await interrupt(game(), 'searching');
    expect(report).toMatchObject({ verdict: 'inconclusive', stopped: 'interrupted', cases: 1 });
  });

  test('of the explanation keeps the shrunk case and its replay', async () => {
    const { report, result } = await interrupt(RANDOM, 'explaining');
    expect(report).toMatchObject({ verdict: 'diverged', stopped: 'interrupted' });
    expect(result).toMatchObject({
      inputFrames: 1,
      replay: '1.replay.json',
      cause: { summary: 'the cause was not looked for' },
    });
  });
});
