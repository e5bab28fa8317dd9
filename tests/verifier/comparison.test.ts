import { expect, test } from 'vitest';
import { checkSource, game, lineAt, reproduces } from './project.ts';

const REPEAT = { checks: ['repeat'], runs: 4, frames: 120 };
const RESTORE = { ...REPEAT, checks: ['restore', 'repeat', 'interleave'] };
const JSON_SAVE = 'save: (world) => JSON.stringify(world), load: (saved) => JSON.parse(saved),';

const HERO = `const data = new WeakMap();
let ticks = 0;
class Hero {
  constructor() { data.set(this, { hp: 100 }); }
  get hp() { return Math.max(0, data.get(this).hp); }
  get blink() { return ticks; }
}`;
const heroGame = (more = '') =>
  game(
    `create: () => ({ x: 0, hero: new Hero() }),
    step(world, input) { ticks++; world.x += input; if (input) data.get(world.hero).hp -= Math.random(); }, ${more}`,
    HERO,
  );

test('a class that chance picks is found, shrunk, shown and explained', async () => {
  const step =
    'step(world, input) { if (input) world.bag.push(Math.random() < 0.5 ? new Sword() : new Shield()); },';
  const { result } = await checkSource(
    game(`create: () => ({ bag: [] }), ${step}`, 'class Sword {} class Shield {}'),
    REPEAT,
  );
  expect(result).toMatchObject({ verdict: 'diverged', inputFrames: 1, cause: { kind: 'ambient-random' } });
  const [{ path, expected, actual }] = result.differences;
  expect([path, ...[expected, actual].sort()]).toEqual(['bag.0', 'Shield', 'Sword']);
});

test("a value behind a getter is found and replayed, and a module's counter beside it is not blamed", async () => {
  const { result } = await checkSource(heroGame(), REPEAT);
  expect(result).toMatchObject({ verdict: 'diverged', inputFrames: 1, differences: [{ path: 'hero.hp' }] });
  expect(lineAt(result.cause)).toContain('Math.random');
  expect(await reproduces(result.replay)).toEqual({ check: 'repeat', verdict: 'diverged', frame: 1 });
});

test('`ignore` applies to a getter', async () => {
  const { report } = await checkSource(heroGame("ignore: ['hero.hp'],"), REPEAT);
  expect(report).toMatchObject({ verdict: 'match', warnings: [] });
});

test('getters are compared when `repeat` is a control', async () => {
  const forgetful = `create() { const hero = new Hero(); data.get(hero).hp = Math.random(); return { x: 0, hero }; },
    save: () => 0, load: () => ({ x: -1 }),`;
  const { report } = await checkSource(game(forgetful, HERO), { ...REPEAT, checks: ['restore'] });
  expect(report.checks).toMatchObject([
    { check: 'repeat', verdict: 'diverged', differences: [{ path: 'hero.hp' }] },
    { check: 'restore', verdict: 'inconclusive' },
  ]);
});

test('a private field that lives for one frame is not missed', async () => {
  const step =
    'step(world, input) { world.x += input; world.spark = ++world.t === 13 ? new Spark() : null; },';
  const source = game(
    `create: () => ({ x: 0, t: 0 }), ${step}`,
    'class Spark { #angle = Math.random(); ttl = 1; }',
  );
  const { report } = await checkSource(source, REPEAT);
  expect(report).toMatchObject({ verdict: 'inconclusive', reason: expect.stringContaining('`spark`') });
});

test('getters with side effects, clocks and randomness disturb no check, and a loaded plain object equals its instance', async () => {
  const unit = `let ids = 0;
  const now = Date.now;
  class Unit {
    n = 0;
    get next() { return this.n++; }
    get id() { return (this.serial ??= nextId()); }
    get glow() { return now(); }
    get jitter() { return chance(); }
    get twin() { return new Unit(); }
    get broken() { throw failure(); }
  }
  const nextId = () => ids++;
  const chance = () => Math.random() < 0.01;`;
  const { report } = await checkSource(
    game(`create: () => ({ x: 0, unit: new Unit() }), ${JSON_SAVE}`, unit),
    RESTORE,
  );
  expect(report).toMatchObject({ verdict: 'match', warnings: [] });
});

test('a MobX store is sound', async () => {
  const store = `import { makeAutoObservable } from 'mobx';
  class Store {
    x = 0; seen = new Set(); owners = new Map(); extra = {};
    constructor() { makeAutoObservable(this); }
    get double() { return 2 * this.x; }
    move(by) { this.x += by; this.seen.add(by); this.owners.set(by, { at: this.x }); }
  }`;
  const source = game('create: () => new Store(), step: (store, input) => store.move(input),', store);
  const { report } = await checkSource(source, { ...REPEAT, checks: ['repeat', 'interleave'] });
  expect(report).toMatchObject({ verdict: 'match', warnings: [] });
});

test('a Proxy that does not list its values gives no match', async () => {
  const fields = 'create: () => ({ x: 0, stats: new Proxy({}, { get: (_, key) => key }) }),';
  const { report } = await checkSource(game(fields), REPEAT);
  expect(report.verdict).toBe('inconclusive');
  expect(report.reason).toContain('a Proxy that does not list its values at `stats`');
});

test('a `step` that changes its input earns a warning', async () => {
  const fields =
    'input: fc.record({ jump: fc.boolean() }), step(world, input) { if (input.jump) world.x++; input.jump = false; },';
  const { report } = await checkSource(game(fields), REPEAT);
  expect(report).toMatchObject({
    verdict: 'match',
    warnings: [expect.stringContaining('`step` changes its input, at `jump`')],
  });
});

const DRAINING = `create: () => ({ x: 0, events: [] }),
  step(world, input) { world.x += input; if (input) world.events.push(input); },
  observe: (world) => ({ x: world.x, events: world.events.splice(0) }), ${JSON_SAVE}`;
const OBSERVE_WARNING = [expect.stringContaining('`observe` changes the world')];

test.each([[REPEAT], [RESTORE]])(
  'an `observe` that drains a queue earns a warning, and no more (%#)',
  async (options) => {
    const { report } = await checkSource(game(DRAINING), options);
    expect(report).toMatchObject({ verdict: 'match', warnings: OBSERVE_WARNING });
  },
);

test('an `observe` that drains a queue does not hide a bad save', async () => {
  const { report, result } = await checkSource(
    game(`${DRAINING} load: () => ({ x: 0, events: [] }),`),
    RESTORE,
  );
  expect(result).toMatchObject({ verdict: 'diverged', cause: { kind: 'incomplete-save' } });
  expect(report.warnings).toEqual(OBSERVE_WARNING);
});
