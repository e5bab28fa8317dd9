import { describe, expect, test } from 'vitest';
import { checkGame, game, lineAt, MemoryStore } from '../../../tests/support/games.ts';

const ROLL = 'const roll = (world) => (world.rng = (world.rng * 75 + 74) % 65537);';
const SETTINGS = 'local: fc.record({ sound: fc.boolean(), volume: fc.nat(10) })';
const TWO = 'local: [{ me: 0 }, { me: 1 }]';

/** The state is `x`. The generator and the settings lie beside it. */
const player = (body, fields = SETTINGS) =>
  game(
    `create: ({ local }) => ({ x: 0, rng: 1, local, beeps: 0 }), observe: ({ x }) => ({ x }),
step(world, input) {
${body}
},
${fields}`,
    ROLL,
  );

const MUTED = player(`if (world.local.sound) world.beeps++;
if (input === 1 && world.local.sound) roll(world);
if (world.local.sound) world.beeps--;
if (input === 2) world.x += roll(world);`);

const checkLocal = (source, options?) => checkGame(source, { checks: ['local'], ...options });

test('names the one setting that matters, and the branch among harmless ones', async () => {
  const { result, replay, store } = await checkLocal(MUTED);
  expect(result).toMatchObject({ verdict: 'diverged', inputFrames: 2, case: { local: { volume: 0 } } });
  expect(result.cause).toMatchObject({ kind: 'local-state', confirmed: true, fields: [{ path: 'sound' }] });
  expect(Object.values(result.labels).sort()).toEqual(['sound: false', 'sound: true']);
  expect(lineAt(result.cause)).toContain('input === 1 &&');
  expect(JSON.parse(store.files.get(result.replay)).version).toBe(2);
  expect(await replay()).toMatchObject({ verdict: 'diverged', cause: { name: 'sound' } });
  expect(await replay(MUTED.replace('1 && world.local.sound', '1'))).toMatchObject({ verdict: 'match' });
  expect(await replay(MUTED.replace(SETTINGS, ''))).toMatchObject({
    verdict: 'inconclusive',
    reason: 'no local',
  });
});

test.each([
  [
    'an early return',
    'if (input === 0) return;\nif (world.local.me)\nreturn;\nif (input > 0) world.x++;',
    'if (world.local.me)',
  ],
  [
    'a switch',
    'switch (world.local.me) {\ncase 0: world.x += 1; break;\ndefault: world.x += 2;\n}',
    'switch',
  ],
  ...['world.local.me', '!world.local.me'].map((condition) => [
    `one round of a loop among others like it, for ${condition}`,
    `for (const far of [0, 1, 0]) {\nif (far && ${condition}) continue;\nif (input >= 0) world.x++;\n}`,
    'continue',
  ]),
  ['a value with no branch', 'world.beeps++;\nworld.x += world.local.me;', 'world.x +='],
  [
    'a branch just after a harmless one',
    'if (world.local.me) world.beeps++;\nif (world.local.me) world.x++;\nif (!world.local.me) world.beeps++;',
    'world.x++',
  ],
  [
    'a throw for one player',
    'if (world.local.me && input) throw new Error("not yours");\nworld.x++;',
    'not yours',
  ],
])('finds the line of %s', async (_, body, line) => {
  const { result } = await checkLocal(player(body, TWO));
  expect(result.cause).toMatchObject({ kind: 'local-state', confirmed: true, name: 'me' });
  expect(lineAt(result.cause)).toContain(line);
});

test('keeps to the listed players, and still names only the setting that matters', async () => {
  const listed = "local: [{ name: 'a', keys: { fast: false } }, { name: 'b', keys: { fast: true } }]";
  const { result } = await checkLocal(player('world.x += world.local.keys.fast ? 2 : 1;', listed));
  expect(result.secondRun).toMatch(/"a","keys":{"fast":false}|"b","keys":{"fast":true}/);
  expect(result.cause.fields.map(({ path }) => path)).toEqual(['keys.fast']);
});

test('says so when the state holds the settings themselves, which need not be an object', async () => {
  const { result } = await checkLocal(game('local: [null, 1], create: ({ local }) => ({ x: 0, local })'));
  expect(result).toMatchObject({
    frame: 0,
    cause: { name: 'local', fix: expect.stringContaining('`observe`') },
  });
});

test('sees moves that only one player is offered', async () => {
  const fields = `${TWO}, moves: (world) => world.local.me && world.x > 1 ? [1, 2] : [1]`;
  const { result } = await checkLocal(player('world.x += input;', fields));
  expect(result).toMatchObject({ verdict: 'diverged', frame: 2, cause: { kind: 'local-state', name: 'me' } });
});

test('is found behind a source that has to be held first, and that source behind a setting', async () => {
  const source = player(
    'if (world.local.me && input === 1) world.x += Math.random();\nif (input === 2) world.x += world.local.me;',
    TWO,
  );
  const { report } = await checkGame(source, { checks: ['repeat', 'local'] });
  expect(report.faults.map(({ cause }) => cause.kind).sort()).toEqual(['ambient-random', 'local-state']);
});

test('every world of every check gets its own copy of a `local`, also when isolated', async () => {
  const source = game(
    `${SETTINGS}, isolate: true, observe: ({ x }) => ({ x }), save: ({ x }) => x,
    create: ({ local }) => ({ x: 0, volume: take(local) }), load: (x, { local }) => ({ x, volume: take(local) })`,
    'function take(local) { if (local.volume < 0) process.exit(9); local.volume = -1; }',
  );
  const { report } = await checkGame(source, {
    runs: 3,
    frames: 10,
    checks: ['interleave', 'restore', 'local'],
  });
  expect(report).toMatchObject({ verdict: 'match', warnings: [] });
});

test('a failure that was saved before the game had a `local` is played with the usual one', async () => {
  const store = new MemoryStore();
  const rule = 'invariants: { low: ({ x }) => x < 3 }';
  const { replay } = await checkGame(game(rule), { checks: ['invariants'], store });
  expect(JSON.parse([...store.files.values()][0])).toMatchObject({ version: 1 });
  const later = player('world.x += input + world.local.volume;', `${SETTINGS}, ${rule}`);
  expect(await replay(later)).toMatchObject({ verdict: 'violated' });
});

test('one listed player is handed to `create`, and is no pass', async () => {
  const { report } = await checkGame(
    player('world.x += input * world.local.speed;', 'local: [{ speed: 2 }]'),
  );
  expect(report.verdict).toBe('match');
  expect(report.checks.find(({ check }) => check === 'local')).toMatchObject({
    verdict: 'skipped',
    needs: 'second value in local',
  });
});

test('settings that are not JSON data are refused', async () => {
  await expect(checkLocal(game('local: [{ at: new Date() }, {}]'))).rejects.toThrow(
    '`local` has a Date as field at',
  );
});

describe('a late joiner', () => {
  const duel = (hooks) =>
    game(`${TWO}, create: ({ local }) => ({ hp: [9, 9], me: local.me }), observe: ({ hp }) => ({ hp }),
step(world, input) { world.hp[0] -= input; },
save: ({ hp, me }) => ({ mine: hp[me], theirs: hp[1 - me] }),
${hooks}`);
  const SIDES = 'me ? [theirs, mine] : [mine, theirs]';

  test.each([
    `load: ({ mine, theirs }, { local: { me } }) => ({ me, hp: ${SIDES} })`,
    `loadInto(world, { mine, theirs }) { const { me } = world; world.hp = ${SIDES}; }`,
  ])("is given a save that is written from one player's side: %s", async (hook) => {
    const { result, report, replay } = await checkGame(duel(hook), { checks: ['restore', 'local'] });
    expect(result).toMatchObject({
      verdict: 'diverged',
      inputFrames: 1,
      cause: { kind: 'local-state', name: 'me' },
    });
    expect(lineAt(result.cause)).toBe(hook);
    expect(report.checks[1]).toMatchObject({ check: 'local', verdict: 'match' });
    expect(await replay()).toMatchObject({ verdict: 'diverged' });
  });

  const saving = MUTED.replace(
    SETTINGS,
    `${SETTINGS}, save: ({ x, rng }) => ({ x, rng }), load: (saved, { local }) => ({ ...saved, local, beeps: 0 })`,
  );

  test.each([[['restore', 'local']], [['restore']]])(
    'does not make a fault of `local` one of the save: %j',
    async (checks) => {
      const { result, report } = await checkGame(saving, { checks });
      expect(result).toMatchObject({
        verdict: 'match',
        runs: 5,
        note: expect.stringContaining('while `local` diverges'),
      });
      expect(report.faults).toMatchObject([{ check: 'local', cause: { name: 'sound' } }]);
    },
  );

  test('is left out along with `local`', async () => {
    const { report } = await checkGame(
      saving.replace(SETTINGS, `${SETTINGS}, skip: { local: 'one player' }`),
      { checks: ['restore'] },
    );
    expect(report.verdict).toBe('match');
  });
});
