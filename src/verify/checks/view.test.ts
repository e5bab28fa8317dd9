import { expect, test } from 'vitest';
import { checkGame, game, lineAt } from '../../../tests/support/games.ts';

const checkView = (source, options?) => checkGame(source, { checks: ['view'], ...options });

const SHARED_GENERATOR = game(
  `create: () => ({ x: 0, rng: 1, drawn: 0 }), observe: ({ x }) => ({ x }),
step(world, input) { if (input === 2) world.x += roll(world); },
view(world) {
world.drawn++;
world.sparkle = roll(world);
}`,
  'const roll = (world) => (world.rng = (world.rng * 75 + 74) % 65537);',
);

test('shrinks to one call, and names the field that matters, its line and the caller', async () => {
  const { result, replay } = await checkView(SHARED_GENERATOR);
  expect(result).toMatchObject({ inputFrames: 1, secondRun: '`view` called after frame 0' });
  expect(result.cause).toMatchObject({
    kind: 'view-write',
    confirmed: true,
    fields: [{ path: 'rng', before: '1', after: '149' }],
  });
  expect(lineAt(result.cause)).toContain('const roll');
  expect(result.cause.summary).toContain('in a call from game.js:8');
  expect(await replay()).toMatchObject({ verdict: 'diverged', cause: { name: 'rng' } });
  expect(await replay(SHARED_GENERATOR.replace('sparkle = roll(world)', 'sparkle = 1'))).toMatchObject({
    verdict: 'match',
  });
});

test.each([
  {
    what: 'a list of objects that is sorted in place',
    name: /^units/,
    line: '.sort(',
    source: game(
      `create: () => ({ x: 0, units: [new Unit(2), new Unit(1)] }), observe: ({ x }) => ({ x }),
step(world) { world.x += world.units[0].depth(); },
view(world) {
world.units.sort((a, b) => a.y - b.y);
}`,
      'class Unit { constructor(y) { this.y = y; } depth() { return this.y; } }',
    ),
  },
  {
    what: "a module's variable",
    name: /^hovered$/,
    line: 'hovered = 1',
    source: game(
      'create() { hovered = 0; return { x: 0 }; }, step(world) { world.x += 1 + hovered; },\nview() {\nframes++;\nhovered = 1;\n}',
      'let frames = 0; let hovered = 0;',
    ),
  },
  {
    what: 'a random number that goes into the state',
    name: /^x$/,
    line: 'Math.random',
    source: game('view(world) {\nworld.x += Math.random();\n}'),
  },
  {
    what: 'a write that takes two calls in a frame',
    name: /^(x|calls)$/,
    line: 'world.x++',
    source: game(
      'observe: ({ x }) => ({ x }), step(world) { world.x++; world.calls = 0; },\nview(world) {\nif (++world.calls > 1) world.x++;\n}',
    ),
  },
  {
    what: 'an async write in a world of its own modules',
    name: /^x$/,
    line: 'world.x = 7',
    source: game('isolate: true, async view(world) {\nawait 0;\nworld.x = 7;\n}'),
  },
])('finds $what', async ({ source, name, line }) => {
  const { result } = await checkView(source);
  expect(result.cause).toMatchObject({
    kind: 'view-write',
    confirmed: true,
    name: expect.stringMatching(name),
  });
  expect(lineAt(result.cause)).toContain(line);
});

test.each([
  ['a closure', 'seed', 'function generator(seed) {\nreturn { next: () => (seed = seed * 75 + 74) };\n}'],
  [
    'a private field',
    '#seed',
    'class Rng { #seed = 1;\nnext() { return (this.#seed = this.#seed * 75 + 74); }\n}\nconst generator = () => new Rng();',
  ],
])('finds a generator in %s, and not the field that takes its number', async (_, name, preamble) => {
  const source = game(
    `create: () => ({ x: 0, glow: 0, rng: generator(1) }), observe: ({ x }) => x,
step(world) { world.x = world.rng.next() % 7; }, view(world) { let glow = 0; glow += world.rng.next(); world.glow = glow; }`,
    preamble,
  );
  const { result } = await checkView(source, { frames: 5 });
  expect(result.cause).toMatchObject({ kind: 'view-write', confirmed: true, name, line: 2 });
});

test.each([[[]], [['random', 'clock']]])(
  'randomness and clocks in `view` are no fault, with %j held',
  async (hold) => {
    const draw = hold.length > 0 ? 'Math.random() + Date.now()' : '0';
    const source = game(`observe: ({ x }) => ({ x }), step(world, input) { world.x += input + ${draw}; },
view(world) { world.shake = Math.random() * Date.now(); }`);
    const { report } = await checkGame(source, { checks: ['repeat', 'view'], hold });
    expect(report).toMatchObject({ verdict: 'match', warnings: [] });
  },
);

test('a throw in `view` is a crash, with its line', async () => {
  const { result } = await checkView(
    game('view(world) {\nif (world.x > 4) throw new Error("no sprite");\n}'),
  );
  expect(result).toMatchObject({ verdict: 'crashed', reason: '`view` threw Error: no sprite' });
  expect(lineAt(result.thrownAt)).toContain('no sprite');
});
