import { describe, expect, test } from 'vitest';
import { checkGame, game, lineAt } from '../../../tests/support/games.ts';

const MINUTE = { runs: 100, frames: undefined, timeMs: 30_000, explore: { timeMs: 30_000 }, runMs: 0 };
const HOOKS = `local: [{ me: 1 }, { me: 2 }], wire: (input) => input, view() {}, ignore: ['me'],
  save: ({ me, ...rest }) => structuredClone(rest), load: (saved, { local }) => ({ ...structuredClone(saved), me: local.me }),`;

/** A counter whose every step takes 2 ms. */
const slow = (step = '', fields = '', preamble = '') =>
  game(
    `create: ({ local }) => (spend(100), { x: 0, tick: 0, me: local.me }), ${HOOKS}
step(world, input) { spend(2); world.tick++; world.x += input;
${step}
}, ${fields}`,
    preamble,
  );
/** Its state is slow to digest as well. */
const large = (step = '', fields = '') =>
  slow(
    step,
    `create: ({ local }) => ({ x: 0, tick: 0, flash: 0, me: local.me, map: new Array(60_000).fill(0) }), ${fields}`,
  );

describe('a sound game that is slow to play', () => {
  test('gets every check within the minute, in under four plays of each case', async () => {
    const { report, context } = await checkGame(slow('world.me = performance.now();'), MINUTE);
    const ran = report.checks.filter(({ verdict }) => verdict === 'match').map(({ check }) => check);
    expect(ran).toEqual(['repeat', 'interleave', 'process', 'restore', 'locale', 'local', 'view', 'wire']);
    expect(report).toMatchObject({ verdict: 'match', stopped: 'time', reach: { tooSlowToExplore: true } });
    expect(report.reach.longestFrames).toBe(3000);
    expect(context.nowMs()).toBeGreaterThan(54_000);
    expect(context.nowMs()).toBeLessThan(66_000);
    const { comparedFrames, playedFrames, ms } = report.effort;
    expect(playedFrames / comparedFrames).toBeLessThan(4.2);
    expect(ms.step / playedFrames).toBeCloseTo(2, 0);
  });

  test('has its cases cut short, so that each level is played in the time that was given', async () => {
    const source = slow('spend(48);', "levels: ['a', 'b', 'c']");
    const { report, context } = await checkGame(source, { ...MINUTE, runs: Infinity, sharesTime: true });
    expect(report).toMatchObject({ verdict: 'match', reach: { levels: { played: 3, of: 3 } } });
    expect(context.nowMs()).toBeLessThan(33_000);
  });

  test('is no match if a source came only after the frames that there was time to compare', async () => {
    const source = slow(
      'if (world.tick === 500) world.me = Math.random(); if (played > 1) spend(40);',
      'create: () => (played++, { x: 0, tick: 0 })',
      'let played = 0;',
    );
    const { report } = await checkGame(source, {
      ...MINUTE,
      timeMs: 8000,
      sharesTime: true,
      checks: ['repeat'],
    });
    expect(report).toMatchObject({
      verdict: 'inconclusive',
      reason: expect.stringMatching(/\(random\) could be varied.*--time/),
    });
  });
});

test.each([
  ['repeat', 'ambient-random', slow('if (world.tick === 30) world.x += Math.random();')],
  ['local', 'local-state', slow('if (world.tick === 30) world.x += world.me;')],
  ['view', 'view-write', slow('', 'view(world) { if (world.tick > 30) world.x++; }')],
  ['view', 'view-write', slow('', 'view(world) { if (world.me === 2) world.x++; }')],
  ['wire', 'lossy-input', slow('', 'wire: (input) => input & 1')],
  ['restore', 'incomplete-save', slow('', 'save: ({ tick }) => ({ x: 0, tick })')],
  ['locale', 'locale', slow("world.x += 'aa'.localeCompare('z');")],
  ['repeat', 'shared-state', slow('if (world.tick === 30) world.x += ++made;', '', 'let made = 0;')],
])('what two runs find in a slow game goes to `%s`, as %s', async (check, kind, source) => {
  const { report } = await checkGame(source, MINUTE);
  expect(report.faults.map((fault) => [fault.check, fault.cause.kind])).toEqual([[check, kind]]);
});

describe('a fault that takes seconds to play', () => {
  const options = { ...MINUTE, checks: ['repeat'], bail: true };

  test('is shrunk in few candidates', async () => {
    const source = slow(
      'spend(8); if (input === 3 && world.x > 400) world.x += Math.random();',
      'input: fc.constantFrom(0, 0, 0, 3)',
    );
    const { result, replay } = await checkGame(source, { ...options, shrinkBudgetMs: 200_000 });
    expect(result.cause).toMatchObject({ kind: 'ambient-random', confirmed: true });
    // It is found after frame 500, and needs 134 threes.
    expect(result.inputFrames).toBeLessThan(350);
    expect(await replay()).toMatchObject({ verdict: 'diverged', frame: result.frame });
  });

  test('keeps the whole first run, if the second fails at once for what that left behind', async () => {
    const source = slow(
      'spend(8); if (world.tick === 500) map.craters++;',
      'create: () => ({ x: map.craters, tick: 0 })',
      'const map = { craters: 0 };',
    );
    const { result } = await checkGame(source, options);
    expect(result).toMatchObject({ frame: 0, cause: { kind: 'shared-state', name: 'map.craters' } });
    expect(result.inputFrames).toBeGreaterThanOrEqual(500);
  });
});

test('a fault that takes two variations at once is kept with both', async () => {
  const source = slow(
    '',
    'wire: (input) => (wired++, input), view(world) { if (wired > seen) world.x++; seen = wired; }, create: () => ((seen = wired), { x: 0, tick: 0 })',
    'let wired = 0, seen = 0;',
  );
  const { report, replay } = await checkGame(source, { ...MINUTE, bail: true });
  const [fault] = report.faults;
  expect(fault.secondRun).toMatch(/^`view` called .*; each input passed through `wire`$/);
  expect(await replay(source, {}, fault.replay)).toMatchObject({ verdict: 'diverged' });
});

describe('a state that is slow to digest', () => {
  const options = { checks: ['repeat'], runs: 2, frames: 300, runMs: 0, bail: true };

  test('is compared at gaps', async () => {
    const { report } = await checkGame(large(), options);
    expect(report.verdict).toBe('match');
    expect(report.effort.stride).toBeGreaterThan(4);
  });

  test('still gets the very frame of a difference that lasts', async () => {
    const source = large('const noise = Math.random(); world.x += world.tick >= 211 ? noise : 0;');
    const { result } = await checkGame(source, { ...options, shrinkBudgetMs: 0 });
    expect(result).toMatchObject({ frame: 211, inputFrames: 211, differences: [{ path: 'x' }] });
  });

  test('shows a difference that heals after one frame', async () => {
    const source = large('world.flash = world.tick === 197 ? Math.random() : 0;');
    const { result } = await checkGame(source, { ...options, runs: 1 });
    expect(result).toMatchObject({ frame: 197, cause: { kind: 'ambient-random', confirmed: true } });
    expect(lineAt(result.cause)).toContain('world.flash');
  });

  test('is no match if it never changes', async () => {
    const { report } = await checkGame(large('world.tick = world.x = 0;'), options);
    expect(report.reason).toContain('the state never changed');
  });

  test('is not copied for `moves`, unless that is seen to change it', async () => {
    const source = (moves) =>
      large(
        '',
        `moves(world) { ${moves} return [1, 2]; }, invariants: { still: ({ flash }) => flash === 0 }`,
      );
    for (const moves of ['', 'world.flash++;']) {
      const { report } = await checkGame(source(moves), {
        ...options,
        checks: ['repeat', 'invariants'],
        runs: 1,
        frames: 12,
      });
      expect(report.verdict).toBe('match');
    }
  });
});
