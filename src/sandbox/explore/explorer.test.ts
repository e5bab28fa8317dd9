import { describe, expect, test } from 'vitest';
import { explore, exploredGame, worldAfter } from '../../../tests/support/explorer.ts';
import { countFrames } from '../../contract/case.ts';
import { findShortcut } from './shortcut.ts';

const DIGITS = [0, 1, 2, 3, 4, 5, 6, 7];
const CODE = [3, 1, 4, 1, 5, 2, 6, 5, 3, 5, 7, 2];
const advance = (at, digit) => (at === CODE.length ? at : digit === CODE[at] ? at + 1 : 0);

/** Blind play opens it once in 10 billion frames. */
const lock = {
  create: () => ({ tick: 0, at: 0 }),
  step(world, digit) {
    world.tick++;
    world.at = advance(world.at, digit);
  },
};
const isOpen = (world) => world.at === CODE.length;

/** The same lock, with its state where no checkpoint reaches. */
const hiddenLock = {
  create({ at = 0 }) {
    return { read: () => ({ at }), press: (digit) => (at = advance(at, digit)) };
  },
  step: (world, digit) => world.press(digit),
  observe: (world) => world.read(),
};
const isHiddenOpen = (world) => isOpen(world.read());

describe('it gets through', () => {
  test('a long sequence, with no hint', async () => {
    expect((await explore(lock, DIGITS, { until: isOpen })).found?.news).toMatch(/^at = 1\d/);
  });

  test('a way that ends the game at each wrong step, and spends few frames after the end', async () => {
    let afterEnd = 0;
    const ledge = {
      create: () => ({ tick: 0, x: 0, lives: 1 }),
      step(world, lane) {
        world.tick++;
        if (world.lives === 0) afterEnd++;
        else if (world.tick % 20 === 0 && lane !== (world.x++ * 7) % 3) world.lives = 0;
      },
    };
    const { found, round } = await explore(ledge, [0, 1, 2], { until: (world) => world.x >= 60 });
    expect(found).toBeDefined();
    expect(afterEnd / round.frames).toBeLessThan(1 / 3);
  });

  test('a game that waits for seconds with nothing but its tick changing', async () => {
    const waits = {
      create: () => ({ tick: 0, at: 0, openedAt: 0, scene: 0 }),
      step(world, digit) {
        world.tick++;
        if (world.scene === 0 && digit === 1) Object.assign(world, { scene: 1, openedAt: world.tick });
        if (world.scene === 1 && world.tick - world.openedAt > 100) world.scene = 2;
        if (world.scene === 2) world.at = advance(world.at, digit);
      },
    };
    expect((await explore(waits, DIGITS, { until: isOpen })).found).toBeDefined();
  });

  test('a state of Maps and class instances with cycles', async () => {
    class Door {
      at = 0;
    }
    const rooms = {
      create() {
        const world = { doors: new Map([[1, new Door()]]) };
        world.doors.get(1).world = world;
        return world;
      },
      step({ doors }, digit) {
        doors.get(1).at = advance(doors.get(1).at, digit);
      },
    };
    expect(
      (await explore(rooms, DIGITS, { until: ({ doors }) => isOpen(doors.get(1)) })).found,
    ).toBeDefined();
  });

  test('a game whose `observe` gives only a hash', async () => {
    const hashed = { ...lock, observe: ({ tick, at }) => Math.imul(tick + at, 0x9e3779b1) };
    expect((await explore(hashed, DIGITS, { until: isOpen })).found).toBeDefined();
  });

  test('a game that shows nothing but `progress`', async () => {
    const blind = {
      ...hiddenLock,
      observe: (world) => Object.defineProperty({}, 'at', { value: world.read().at }),
      progress: (state) => state.at,
    };
    expect((await explore(blind, DIGITS, { until: isHiddenOpen })).found?.news).toMatch(/^progress = /);
  });

  test('a game that shows how far it has got only in its code', async () => {
    const hits = new Uint8Array(CODE.length + 1);
    const blind = {
      ...hiddenLock,
      observe: ({ last }) => ({ last }),
      step(world, digit) {
        world.last = digit;
        hits[world.press(digit)] = 1;
      },
    };
    expect((await explore(blind, DIGITS, { hits, until: isHiddenOpen })).found?.hasNewCode).toBe(true);
  });
});

describe('returning to a state', () => {
  test('falls back on replaying when a closure holds it', async () => {
    expect((await explore(hiddenLock, DIGITS, { until: isHiddenOpen })).found).toBeDefined();
  });

  test('uses `load` when that is faithful, and replays when it is not', async () => {
    for (const [keeps, isUsed] of [
      [1, true],
      [0, false],
    ]) {
      let loads = 0;
      const load = (at) => ++loads && hiddenLock.create({ at: at * keeps });
      const saved = { ...hiddenLock, save: (world) => world.read().at, load };
      expect((await explore(saved, DIGITS, { until: isHiddenOpen })).found).toBeDefined();
      expect(loads > 200).toBe(isUsed);
    }
  });

  test('stays with checkpoints when new code is in a hook that a replay has no need of', async () => {
    const hits = new Uint8Array(1);
    let creates = 0;
    const invariants = { any: ({ at }) => at < 6 || hits.fill(1) };
    const { round } = await explore(
      { ...lock, create: () => ++creates && lock.create(), invariants },
      DIGITS,
      { hits, work: 1e6 },
    );
    expect(round.frames / creates).toBeGreaterThan(300);
  });

  test('disposes of every world but the one that it has', async () => {
    let alive = 0;
    const counted = { ...lock, create: () => ++alive && lock.create(), dispose: () => alive-- };
    await explore(counted, DIGITS, { work: 3e5 });
    expect(alive).toBe(1);
  });
});

test('the same seed explores the same way, and another does not', async () => {
  const [a, b, c] = await Promise.all([1, 1, 2].map((seed) => explore(lock, DIGITS, { seed, work: 5e5 })));
  expect(a).toEqual(b);
  expect(a.finds).not.toEqual(c.finds);
});

test('it goes on from a known case, and makes no find of what that reaches', async () => {
  const second = {
    create: () => ({ sum: 0, at: 0 }),
    step(world, digit) {
      if (world.sum === 999_983) world.at = advance(world.at, digit);
      else world.sum = digit === 9 ? 999_983 : digit;
    },
  };
  const known = [{ level: 'a', seed: 7, inputs: [{ frames: 1, input: 9 }] }];
  const { found, finds } = await explore(second, DIGITS, { known, until: isOpen });
  expect(found).toBeDefined();
  expect(finds.map(({ news }) => news)).not.toContain('sum = 999983');
});

test('`step` gets only moves that are allowed, and never after `done`', async () => {
  const wrong = [];
  const pile = {
    create: () => ({ at: 0, last: 0, turns: 0 }),
    moves: (world) => DIGITS.filter((digit) => digit !== world.last),
    done: (world) => world.turns === 30,
    step(world, digit) {
      if (digit === world.last || world.turns === 30) wrong.push({ ...world, digit });
      Object.assign(world, { at: advance(world.at, digit), last: digit, turns: world.turns + 1 });
    },
  };
  expect((await explore(pile, [], { until: isOpen })).found).toBeDefined();
  expect(wrong).toEqual([]);
});

test('a broken invariant, a goal and a throw each make a find that ends there or later', async () => {
  const game = {
    ...lock,
    step(world, digit) {
      lock.step(world, digit);
      if (world.at === 9) throw new Error('jammed');
    },
    invariants: { 'stays shut': ({ at }) => at !== 7 },
    goals: { halfway: ({ at }) => at === 6 },
  };
  const { finds, round } = await explore(game, DIGITS, { work: 1e6 });
  const reached = finds.map((find) => {
    let most = 0;
    const watched = {
      ...lock,
      step(world, digit) {
        lock.step(world, digit);
        most = Math.max(most, world.at);
      },
    };
    worldAfter(watched, find.case);
    return most;
  });
  expect(Math.max(...reached)).toBe(9);
  expect(finds.map(({ news }) => news)).toContain('throw 1');
  expect(round.unreached).toBe('nothing');
});

test('every level is explored, and it says what is still unreached', async () => {
  const starts = Array.from('abcdefghijklmnop', (level) => ({ level, seed: 0 }));
  const levels = new Set();
  const game = { ...lock, create: ({ level }) => levels.add(level) && lock.create() };
  const hits = new Uint8Array(2);
  const unreached = async (setup) =>
    (await explore(game, [0], { hits, work: 2e5, ...setup })).round.unreached;
  expect(await unreached({ starts })).toBe('a start');
  expect(await unreached({ wantedBlocks: [0, 1], sourceBlocks: [1] })).toBe('a target');
  expect(await unreached({ wantedBlocks: [0] })).toBe('code');
  expect(await unreached({ starts, work: 6e6 })).toBe('nothing');
  expect(levels.size).toBe(16);
});

describe('a long case', () => {
  const longest = async (game, inputs = DIGITS) => {
    const { finds } = await explore(game, inputs, { playsLongCases: true, work: 1.6e6 });
    return Math.max(
      0,
      ...finds.filter(({ news }) => news.startsWith('long')).map((find) => countFrames(find.case.inputs)),
    );
  };
  const walker = { create: () => ({ x: 0 }), step: (world, digit) => (world.x = (world.x + digit) % 50) };

  test('lasts ten minutes at the rate of the game', async () => {
    expect(await longest(walker)).toBe(36_000);
    expect(await longest({ ...walker, stepMs: 100 })).toBe(6000);
  });

  test('is played by a game that only counts', async () => {
    expect(await longest({ create: () => ({ tick: 0 }), step: (world) => world.tick++ })).toBe(36_000);
  });

  test('is shorter for a larger state', async () => {
    const frames = await longest({ ...walker, create: () => ({ x: 0, map: Array(4000).fill(0) }) });
    expect(frames).toBeGreaterThan(8000);
    expect(frames).toBeLessThan(9000);
  });

  test('ends where the game is over', async () => {
    const timed = {
      create: () => ({ tick: 0, x: 0 }),
      step: (world, digit) => world.tick++ < 5000 && walker.step(world, digit),
    };
    expect(Math.abs((await longest(timed)) - 5000)).toBeLessThan(150);
  });
});

test('a shortcut comes to the same code in far fewer frames, where no frame can simply go', async () => {
  const hits = new Uint8Array(1);
  // Each press counts only in a frame of its own parity, so deleting one frame spoils all after it.
  const timed = {
    create: () => ({ tick: 0, at: 0 }),
    step(world, digit) {
      if (world.tick++ % 2 === world.at % 2 && digit === CODE[world.at]) world.at++;
      if (isOpen(world)) hits[0] = 1;
    },
  };
  const slow = { level: 'a', seed: 7, inputs: CODE.map((input) => ({ frames: 101, input })) };
  const shortcut = await findShortcut(exploredGame(timed, hits), {
    case: slow,
    inputs: DIGITS,
    idle: 0,
    timeMs: 1,
  });
  expect(shortcut.replaces).toBeGreaterThan(1100);
  expect(countFrames(shortcut.inputs)).toBeLessThan(100);
  expect(isOpen(worldAfter(timed, { ...slow, inputs: shortcut.inputs }))).toBe(true);
});
