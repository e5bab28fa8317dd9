// Sound games that are easy to fail, each beside a faulty one that has to stay so.

import { readFileSync } from 'node:fs';
import { record, replay } from 'helio-verify';
import { describe, expect, test } from 'vitest';
import { checkSource, fixture, game, project } from './project.ts';

const restore = async (fields, preamble) =>
  (await checkSource(game(fields, preamble), { runs: 4, frames: 60, checks: ['restore'] })).result;

describe('units that share a constant and point back to their world', () => {
  const army = (onLoad) =>
    restore(
      `create: () => link({ units: [{ x: 0, type: ORC }, { x: 5, type: ORC }] }),
      step({ units }, input) { for (const unit of units) unit.x += input * unit.type.speed; },
      save: (world) => JSON.stringify(world, (key, value) => (key === 'world' ? undefined : value)),
      load(text) { const world = link(JSON.parse(text)); ${onLoad}; return world; },`,
      'const ORC = { speed: 2 }; const link = (world) => { for (const unit of world.units) unit.world = world; return world; };',
    );

  test('may each get a copy of it from a load', async () => {
    expect((await army('')).verdict).toBe('match');
  });

  test('may not get copies of what one of them changes', async () => {
    const result = await restore(
      `create: () => link({ units: Array(2).fill({ gold: 0 }).map((purse) => ({ purse })) }),
      step({ units }, input) { units[0].purse.gold += input; },
      save: ({ units }) => units.map(({ purse }) => purse.gold),
      load: (golds) => link({ units: golds.map((gold) => ({ purse: { gold } })) }),`,
      'const link = (world) => { for (const unit of world.units) unit.world = world; return world; };',
    );
    expect(result.cause.fields).toMatchObject([{ path: 'units.1.purse', how: 'unshared' }]);
  });

  test('may not lose anything else', async () => {
    const result = await army('world.units[1].x = Math.min(world.units[1].x, 5)');
    expect(result).toMatchObject({
      frame: 1,
      differences: [{ path: 'units.1.x' }],
      cause: { confirmed: true },
    });
  });
});

describe('Immutable.js', () => {
  const IMPORT = "import { List, Map as IMap, Record } from 'immutable'; const Hero = Record({ x: 0 });";
  const bins = (loadedLog) => `create: () => ({ bins: IMap().set(0, 0), log: List([1, 2]), hero: Hero() }),
    step(w, input) {
      w.bins = w.bins.update((w.hero.x * 7) % 20, (n = 0) => n + 1).delete(input);
      w.log = w.log.push(input).shift();
      w.hero = w.hero.set('x', w.hero.x + input);
    },
    save: (w) => JSON.stringify([[...w.bins], w.log, w.hero]),
    load(text) { const [bins, log, hero] = JSON.parse(text); return { bins: IMap(bins), log: List(${loadedLog}), hero: Hero(hero) }; },`;

  test('is compared by its entries', async () => {
    const { report } = await checkSource(game(bins('log'), IMPORT), { runs: 4, frames: 60 });
    expect(report).toMatchObject({ verdict: 'match', warnings: [] });
    const result = await restore(bins('[log[0], 9]'), IMPORT);
    expect(result.differences).toMatchObject([{ path: 'log.1', expected: '2', actual: '9' }]);
  });
});

describe('a ring buffer', () => {
  const ring = (gold) =>
    restore(
      `create: () => ({ ring: new Ring([]) }),
      step({ ring }, input) { ring.push(input); ring.gold += input; },
      save: ({ ring }) => [[...ring], ring.gold],
      load: ([items, gold]) => ({ ring: Object.assign(new Ring(items), { gold: ${gold} }) }),`,
      `class Ring {
        slots = [0, 0, 0]; start = 0; size = 0; gold = 0;
        constructor(items) { for (const item of items) this.push(item); }
        push(item) { this.slots[(this.start + this.size) % 3] = item; if (this.size < 3) this.size++; else this.start++; }
        at(index) { return this.slots[(this.start + index) % 3]; }
        *[Symbol.iterator]() { for (let index = 0; index < this.size; index++) yield this.at(index); }
      }`,
    );

  test('may start elsewhere after a load', async () => {
    expect((await ring('gold')).verdict).toBe('match');
  });

  test('may not lose a field that its entries do not show', async () => {
    expect((await ring('0')).differences).toMatchObject([{ path: 'ring.gold', actual: '0' }]);
  });
});

test.each([
  ['skips some', 'for (const member of this.members) if (member.isAlive) yield member;'],
  ['gives only a part of each', 'for (const member of this.members) yield member.isAlive;'],
])('a class whose iterator %s is compared by all of its fields', async (_, listing) => {
  const result = await restore(
    `create: () => new Party(), step(party, input) { party.members[0].xp += input; party.turn++; },
    save: ({ turn }) => turn, load: (turn) => Object.assign(new Party(), { turn }),`,
    `class Party { members = [{ isAlive: false, xp: 0 }]; size = 1; turn = 0; *[Symbol.iterator]() { ${listing} } }`,
  );
  expect(result.differences).toMatchObject([{ path: 'members.0.xp' }]);
});

test('digests that were stored of such states still verify, and are made again the same', async () => {
  const file = fixture('formats/collections-2/collections/golden-0-1.replay.json');
  expect((await replay(file)).verdict).toBe('match');
  const { replays } = await record(fixture('formats/collections-2/game.mjs'), {
    runs: 1,
    frames: 20,
    out: project().folder,
  });
  const digestsOf = (path) => JSON.parse(readFileSync(path, 'utf8')).digests;
  expect(digestsOf(replays[0].file)).toEqual(digestsOf(file));
});

test.each([
  ['Math.random().toString(36).slice(2, 11)', 'match'],
  ['Math.random().toString(36).substring(7)', 'match'],
  ['Math.floor(Math.random() * 2 ** 32)', 'match'],
  ['Math.random() > 1e-9', 'diverged'],
])('a game that needs %s to be truthy gives %s', async (draw, verdict) => {
  const source = game(`step(world, input) { if (${draw}) world.x += input; },`);
  const { result } = await checkSource(source, { runs: 4, frames: 60, checks: ['repeat'] });
  expect(result.verdict).toBe(verdict);
});
