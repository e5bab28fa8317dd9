import { describe, expect, test } from 'vitest';
import { cards, checkGame, game, lineAt, MemoryStore, stepping } from '../../../tests/support/games.ts';

const LINES = {
  wind: ['world.wind = Math.random();', 'world.wind = 0;'],
  loot: ['if (input === 1) world.loot = Math.floor(Math.random() * 1e9);', 'if (input === 1) world.loot++;'],
  since: ['if (input === 2) world.since = Date.now();', '// Fixed, and\n// a line longer.'],
  name: ["if (input === 3) world.name = 'aa'.localeCompare('z');", ''],
};
const HARMLESS = 'speaker.pitch = Math.random();';

/** A game with a fault on each of `LINES` but those that are fixed, a short save, and two invariants that break. */
const faulty = (fixed = []) =>
  game(
    `create: () => ({ x: 0, heat: 0, loot: 0 }),
step(world, input) {
${Object.entries(LINES)
  .map(([name, texts]) => texts[Number(fixed.includes(name))])
  .join('\n')}
${HARMLESS}
world.x += input;
world.heat = input;
},
invariants: { low: ({ x }) => x < 9, lower: ({ x }) => x < 5 },
save: ({ heat, ...rest }) => rest, load: (saved) => ({ ...saved, heat: 0 }),`,
    'const speaker = {};',
  );

const namesOf = ({ faults }) =>
  faults.map(
    ({ invariant, cause }) => invariant ?? /world\.(\w+) =|(save):/.exec(lineAt(cause)).findLast(Boolean),
  );

const OTHERS = ['save', 'low', 'lower'];

describe('a game with many faults', () => {
  test('gives each once, with its own replay, and the checks behind them get verdicts', async () => {
    const { report, store, replay } = await checkGame(faulty());
    expect(namesOf(report).sort()).toEqual([...Object.keys(LINES), ...OTHERS].sort());
    expect(store.files.size).toBe(7);
    expect(report.checks.filter(({ verdict }) => verdict === 'match')).toEqual(
      ['interleave', 'process'].map((check) => ({
        check,
        verdict: 'match',
        runs: 5,
        note: 'with 4 sources and lost fields held',
      })),
    );
    expect(report.sources.map(({ line, status }) => [line, status])).toEqual([
      ...[6, 7, 8].map((line) => [line, 'fault']),
      [9, 'fault'],
      [10, 'no-effect'],
    ]);
    for (const [at, fault] of report.faults.entries()) {
      const name = namesOf(report)[at];
      const others = Object.keys(LINES).filter((other) => other !== name);
      for (const source of [faulty(), faulty(others)])
        expect(namesOf({ faults: [await replay(source, {}, fault.replay)] })).toEqual([name]);
      if (name in LINES) expect((await replay(faulty([name]), {}, fault.replay)).verdict).toBe('match');
    }
  });

  test('lists just those that remain as they are fixed, with its saved failures kept', async () => {
    const store = new MemoryStore();
    const left = ['loot', 'wind', 'name', 'since'];
    for (const fixed = []; left.length > 0; fixed.push(left.shift()))
      expect(namesOf((await checkGame(faulty(fixed), { store })).report).sort()).toEqual(
        [...left, ...OTHERS].sort(),
      );
  });

  test('with `bail`, gives one, and no other check passes', async () => {
    const { report } = await checkGame(faulty(), { bail: true });
    expect(report).toMatchObject({ stopped: 'fault', faults: [{}] });
    expect(report.checks.map(({ verdict }) => verdict)).not.toContain('match');
  });
});

describe("a slow game's overall limit", () => {
  const LIMIT = expect.stringContaining('reached its default limit of 0.1 s, so more faults may remain');

  test('ends the search after the fault in hand, and says so', async () => {
    const source = stepping('world.y = Math.random();\nif (++world.x > 30) world.z = Date.now();');
    const { report } = await checkGame(source, { checks: ['repeat'], overallMs: 100, isSlow: true });
    expect(report).toMatchObject({
      stopped: 'time',
      faults: [{ cause: { confirmed: true } }],
      warnings: [LIMIT],
    });
    expect(report.sources.map(({ status }) => status)).toEqual(['fault']);
  });

  test('gives no match to a check whose failure was put off', async () => {
    const source = game(`create: ({ level }) => ({ x: 0, level }), levels: ['calm', 'windy'],
step(world) {
world.y = Date.now();
world.x += world.level === 'windy' ? Math.random() : 1; },
invariants: { whole: ({ x }) => Number.isInteger(x) }`);
    const { report } = await checkGame(source, {
      checks: ['repeat', 'invariants'],
      overallMs: 500,
      isSlow: 'when holding',
    });
    expect(report.checks).toMatchObject([
      { verdict: 'diverged' },
      { verdict: 'inconclusive', runs: 2, reason: expect.stringContaining('it failed beside another fault') },
    ]);
  });

  test('leaves alone a game that has no fault', async () => {
    const { report } = await checkGame(game(), { checks: ['repeat'], overallMs: 1, isSlow: true });
    expect(report).toMatchObject({ verdict: 'match', cases: 5, warnings: [] });
  });
});

test('a replay still fails when its faulty line is edited and not fixed', async () => {
  const { report, replay } = await checkGame(faulty(), { checks: ['repeat'] });
  const { replay: file } = report.faults[namesOf(report).indexOf('loot')];
  expect((await replay(faulty().replace('1e9', '2e9'), {}, file)).verdict).toBe('diverged');
});

test('two lines with the same text are two faults', async () => {
  const line = 'world.list.push(Math.random());';
  const source = game(
    `create: () => ({ list: [] }), step(world, input) {\n${line}\nif (input === 2)\n${line}\n},`,
  );
  const { report, replay } = await checkGame(source, { checks: ['repeat'], frames: 10 });
  expect(report.faults.map(({ cause }) => cause.line)).toEqual([5, 7]);
  expect((await replay(source, {}, report.faults[1].replay)).cause.line).toBe(7);
});

test("a game's only fault is saved in format 1, if no seed decides it", async () => {
  const { store } = await checkGame(stepping('world.x += ++steps;', 'let steps = 0;'), {
    checks: ['repeat'],
  });
  expect([...store.files.values()].map((text) => JSON.parse(text).version)).toEqual([1]);
});

test('harmless draws whose number varies do not disturb a source that is held', async () => {
  const source = stepping('while (Math.random() < 0.5);\nworld.x += Math.random();');
  const { report } = await checkGame(source);
  expect(report.faults.map(({ cause }) => cause.line)).toEqual([6]);
});

const TIME_BUDGET =
  'const end = performance.now() + 2;\nfor (let n = 0; n < 500 && performance.now() < end; n++) world.x++;';

test.each([
  ['timer', 'if (input === 0) setTimeout(() => world.x++, 5);', ''],
  ['timer', '(async () => { await null; world.x++; })();', ''],
  ['shared-state', 'world.id = next++;', 'let next = 0;'],
  ['ambient-random', 'world.salt = SALT;', 'const SALT = Math.random();'],
  ['wall-clock', TIME_BUDGET, ''],
])('a fault behind one of the kind %s is found', async (kind, first, preamble) => {
  const source = stepping(
    `${first}\nif (world.tick = (world.tick ?? 0) + 1, world.tick === 30) world.late = Math.random();`,
    preamble,
  );
  const { report } = await checkGame(source, { checks: ['repeat', 'process'] });
  expect(new Set(report.faults.map(({ cause }) => cause.kind))).toEqual(new Set([kind, 'ambient-random']));
  expect(report.faults.filter(({ cause }) => lineAt(cause).includes('world.late'))).toHaveLength(1);
  expect(report.faults.every(({ cause }) => cause.confirmed)).toBe(true);
});

test('`engines` goes on behind randomness, and behind its own first fault', async () => {
  const source = stepping(
    'world.x = Math.random();\nworld.y = Math.sin(input);\nworld.z = [1, 2, 3].sort(() => 1).join();',
  );
  const { report } = await checkGame(source, { checks: ['repeat', 'engines'], engines: ['other'] });
  expect(report.faults.map(({ cause }) => cause.kind).sort()).toEqual([
    'ambient-random',
    'engine-math',
    'sort-order',
  ]);
});

test('moves are chosen with the same held numbers as they are played with', async () => {
  const source = cards(
    'invariants: { short: ({ pile }) => pile.length < 7 },',
    'world.hand.push(10 + Math.floor(Math.random() * 1e6));',
  );
  const { report } = await checkGame(source, { checks: ['repeat', 'interleave', 'invariants'], frames: 12 });
  expect(report.checks.map(({ verdict }) => verdict)).toEqual(['diverged', 'match', 'violated']);
});

test('exploring goes on past a fault, to one that lies behind it', async () => {
  const source = game(`create: () => ({ at: 0, wind: 0, prize: 0 }),
step(world, input) {
if (world.at >= 6) world.wind = Math.random();
if (world.at < 12) world.at = input === [3, 1, 2, 1, 0, 2, 3, 3, 1, 0, 2, 1][world.at] ? world.at + 1 : 0;
else world.prize = Date.now();
},`);
  const { report } = await checkGame(source, {
    checks: ['repeat'],
    explore: { timeMs: 60_000, usesAllTime: false },
  });
  expect(report.faults.map(({ cause }) => cause.kind)).toEqual(['ambient-random', 'wall-clock']);
});

test('a shrunk case that has slipped to another fault loses neither', async () => {
  const source = game(`create: () => ({ tick: 0 }),
step(world, input) {
if (++world.tick === 30) world.order = 'aa'.localeCompare('z');
if (world.tick === 1 && input === 0) world.luck = Math.random();
},
input: fc.integer({ min: 0, max: 9 }),`);
  const from = { level: 'default', seed: 1, inputs: [{ frames: 40, input: 5 }] };
  const { report } = await checkGame(source, { checks: ['repeat', 'locale'], from, runs: 1 });
  expect(report.faults.map(({ cause }) => cause.kind)).toEqual(['ambient-random', 'locale']);
});

test.each([
  ['restore', 'wall-clock', 'save: ({ x }) => x,\nload: (x) => ({ x, at: Date.now() }),'],
  [
    'pacing',
    'ambient-random',
    'observe: (world) => ({ ...world }),\nloop(world, ms, next) { world.x += next(); world.at = Math.random(); },',
  ],
])('a source that only the second run of `%s` reads is a fault', async (check, kind, hooks) => {
  const { report } = await checkGame(game(hooks));
  expect(report.faults[0]).toMatchObject({ check, cause: { kind, confirmed: true, line: 5 } });
  expect(report.sources).toMatchObject([{ line: 5, status: 'fault' }]);
});

test('two clocks on one line are two sources', async () => {
  const source = stepping('new Date(); world.x = Date.now(); if (input === 2) world.y = performance.now();');
  const { report } = await checkGame(source, { checks: ['repeat'] });
  expect(report.sources.map(({ name, status }) => `${name} ${status}`).sort()).toEqual([
    'Date.now fault',
    'new Date no-effect',
    'performance.now fault',
  ]);
});

test('a hang does not hide an invariant that broke before it', async () => {
  const source = game('step(world) { if (++world.x === 9) hang(); }, invariants: { low: ({ x }) => x < 5 },');
  const { report } = await checkGame(source);
  expect(report.faults).toMatchObject([
    { invariant: 'low', frame: 5 },
    { frame: 9, note: expect.stringContaining('may remain') },
  ]);
});

test('a throw that takes luck is put down to that luck, and the search goes on', async () => {
  const source = stepping(
    "if (input === 1 && Math.random() < 0.5) throw new Error('unlucky');\nif (input === 2) world.x = Date.now();",
  );
  const { report } = await checkGame(source, { checks: ['repeat'], runs: 20, frames: 3 });
  expect(report.faults.flatMap(({ cause }) => cause?.kind ?? []).sort()).toEqual([
    'ambient-random',
    'wall-clock',
  ]);
});

test('throws from two places are two faults', async () => {
  const source = game(
    "create({ seed }) {\nif (seed % 2) throw new Error('odd');\nthrow new Error('even');\n},",
  );
  const { report } = await checkGame(source, { checks: ['repeat'], runs: 10 });
  expect(report.faults.map(({ thrownAt }) => thrownAt.line).sort()).toEqual([5, 6]);
});

test('a rule that relies on a broken one does not crash the game', async () => {
  const source = game(`create: () => ({ ship: { hp: 1 } }), step(world) { world.ship = null; },
invariants: { there: ({ ship }) => ship !== null, alive: ({ ship }) => ship.hp > 0 },`);
  const { report } = await checkGame(source, { checks: ['invariants'] });
  expect(report.faults).toMatchObject([{ invariant: 'there' }]);
});

describe('what the user vouches for', () => {
  const source = game(`create: () => ({ x: 0, fuses: 0 }),
step(world, input) {
world.x += Math.random() + Date.now() + performance.now();
if (input === 1) setTimeout(() => world.fuses++, 100);
},
invariants: { quiet: ({ fuses }) => fuses === 0 },`);

  test('is the same in every run, and timers fire by the frame', async () => {
    const { report, store, replay } = await checkGame(source, { hold: ['random', 'clock'] });
    expect(report).toMatchObject({ hold: ['random', 'clock'], faults: [{ invariant: 'quiet', frame: 7 }] });
    const [{ replay: file }] = report.faults;
    expect(JSON.parse(store.files.get(file))).toMatchObject({ version: 2, hold: ['random', 'clock'] });
    expect(await replay(source, {}, file)).toMatchObject({ verdict: 'violated', frame: 7 });
  });

  test('hides no other kind', async () => {
    const { report } = await checkGame(source, { hold: ['clock'], checks: ['repeat'] });
    expect(report.faults).toMatchObject([{ cause: { kind: 'ambient-random' } }]);
  });
});

test.each([false, true])(
  'a held line is not blamed again when another fault shifts its numbers (page: %s)',
  async (asPage) => {
    const { report } = await checkGame(
      stepping(
        `if (++world.x > 20 && Math.random() < 0.5) world.cloud = roll();
world.gap = roll();`,
        'const roll = () => Math.random();',
      ),
      { checks: ['repeat'], asPage },
    );
    expect(report.faults.map(({ cause, moreFaults }) => [cause.line, moreFaults])).toEqual([
      [1, undefined],
      [5, undefined],
    ]);
  },
);
