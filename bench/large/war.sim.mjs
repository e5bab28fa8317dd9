// Sound. Forty realms send bands of soldiers over a tiled continent, claim what they walk on, and fight where they meet.
// It has the shape of a lockstep strategy game: thousands of units that refer to each other, Sets, Maps and typed arrays.
import * as fc from 'fast-check';

const WIDTH = 768;
const REALMS = 40;
const TOWNS = 3;
const GARRISON = 20;
/** Soldiers look for enemies in their own square of this many tiles a side, as a power of two. */
const SQUARE_BITS = 3;
const SQUARES = WIDTH >> SQUARE_BITS;
const [SEA, FIELD, FOREST] = [0, 1, 2];
const NEIGHBOURS = [-WIDTH - 1, -WIDTH, -WIDTH + 1, -1, 1, WIDTH - 1, WIDTH, WIDTH + 1];

const column = (tile) => tile % WIDTH;
const row = (tile) => (tile / WIDTH) | 0;
const squareOf = (tile) => (row(tile) >> SQUARE_BITS) * SQUARES + (column(tile) >> SQUARE_BITS);

function distance(from, to) {
  const [across, down] = [column(from) - column(to), row(from) - row(to)];
  return across * across + down * down;
}

/** Xorshift, on the world's own word. */
function roll(world, sides) {
  world.dice ^= world.dice << 13;
  world.dice ^= world.dice >>> 17;
  world.dice ^= world.dice << 5;
  return (world.dice >>> 1) % sides;
}

/** Noise, smoothed by letting each tile follow the majority around it. The rim stays sea. */
function growContinent(world) {
  let [land, next] = [new Uint8Array(WIDTH * WIDTH), new Uint8Array(WIDTH * WIDTH)];
  const eachInland = (visit) => {
    for (let y = 2; y < WIDTH - 2; y++) for (let x = 2; x < WIDTH - 2; x++) visit(y * WIDTH + x);
  };
  eachInland((tile) => {
    land[tile] = roll(world, 100) < 60 ? FIELD : SEA;
  });
  for (let pass = 0; pass < 4; pass++, [land, next] = [next, land]) {
    eachInland((tile) => {
      let votes = land[tile];
      for (const offset of NEIGHBOURS) votes += land[tile + offset];
      next[tile] = votes > 4 ? FIELD : SEA;
    });
  }
  return land.map((ground) => (ground === FIELD && roll(world, 5) === 0 ? FOREST : ground));
}

class Realm {
  gold = 1000n;
  land = new Set();
  towns = [];
  soldiers = new Set();
  /** How many it has lost to each other realm. */
  grudges = new Map();
  constructor(id) {
    this.id = id;
  }
  claim(world, tile) {
    if (world.holder[tile] === this.id) return;
    world.realms[world.holder[tile] - 1]?.land.delete(tile);
    world.holder[tile] = this.id;
    this.land.add(tile);
  }
  worstEnemy(world) {
    let [worst, most] = [world.realms[this.id % REALMS], 0];
    for (const [id, losses] of this.grudges)
      if (losses > most) [worst, most] = [world.realms[id - 1], losses];
    return worst;
  }
}

class Town {
  walls = 1;
  garrison = 0;
  constructor(realm, tile) {
    Object.assign(this, { realm, tile, rally: tile });
  }
  muster(world) {
    if (this.garrison >= GARRISON + this.walls || this.realm.gold < 10n) return;
    this.realm.gold -= 10n;
    this.garrison++;
    enlist(world, new (world.nextId % 4 === 0 ? Archer : Soldier)(world.nextId++, this));
  }
}

class Soldier {
  health = 60;
  target = null;
  constructor(id, town) {
    Object.assign(this, { id, town, tile: town.tile, goal: town.tile });
  }
  march(world) {
    if (this.tile === this.goal || roll(world, 64) === 0)
      this.goal = this.town.rally + (roll(world, 81) - 40) * WIDTH + roll(world, 81) - 40;
    let [best, least] = [this.tile, Infinity];
    for (const offset of NEIGHBOURS) {
      const tile = this.tile + offset;
      const cost = distance(tile, this.goal) + 16 * world.ground[tile];
      if (world.ground[tile] !== SEA && cost < least) [best, least] = [tile, cost];
    }
    this.tile = best;
    this.town.realm.claim(world, best);
  }
  strike(world) {
    this.target.health -= 1 + roll(world, 6);
  }
}

class Archer extends Soldier {
  arrows = 12;
  strike(world) {
    if (this.arrows === 0) return super.strike(world);
    this.arrows--;
    this.target.health -= 8;
  }
}

function enlist(world, soldier) {
  world.soldiers.set(soldier.id, soldier);
  soldier.town.realm.soldiers.add(soldier);
}

function fight(world) {
  const firstIn = new Map();
  for (const soldier of world.soldiers.values()) {
    const square = squareOf(soldier.tile);
    const first = firstIn.get(square);
    soldier.target = first && first.town.realm !== soldier.town.realm ? first : null;
    if (!first) firstIn.set(square, soldier);
    if (soldier.target) first.target = soldier;
  }
  for (const soldier of world.soldiers.values()) if (soldier.target) soldier.strike(world);
  for (const soldier of world.soldiers.values()) {
    if (soldier.health > 0) continue;
    const { realm } = soldier.town;
    const killer = soldier.target.town.realm.id;
    realm.grudges.set(killer, (realm.grudges.get(killer) ?? 0) + 1);
    realm.soldiers.delete(soldier);
    world.soldiers.delete(soldier.id);
    soldier.town.garrison--;
  }
  for (const soldier of world.soldiers.values()) if (soldier.target?.health <= 0) soldier.target = null;
}

/** What is on one player's screen, and no part of the game. */
const createScreen = () => ({ lastFrameMs: 0, frameMs: 0 });

function create({ seed }) {
  const world = {
    turn: 0,
    nextId: 1,
    dice: seed | 1,
    realms: [],
    soldiers: new Map(),
    screen: createScreen(),
  };
  world.ground = growContinent(world);
  world.holder = new Uint8Array(WIDTH * WIDTH);
  for (let id = 1; id <= REALMS; id++) {
    const realm = new Realm(id);
    world.realms.push(realm);
    while (realm.towns.length < TOWNS) {
      const tile = roll(world, WIDTH * WIDTH);
      if (world.ground[tile] === FIELD) realm.towns.push(new Town(realm, tile));
    }
    for (const town of realm.towns) for (let count = 0; count < GARRISON; count++) town.muster(world);
  }
  return world;
}

function step(world, order) {
  world.turn++;
  const ordered = order && world.realms[order.realm].towns[order.town];
  if (order?.type === 'rally') ordered.rally = order.tile;
  if (order?.type === 'fortify' && ordered.walls < 5 && ordered.realm.gold >= 500n) {
    ordered.realm.gold -= 500n;
    ordered.walls++;
  }
  for (const realm of world.realms) {
    realm.gold += BigInt(1 + (realm.land.size >> 10));
    const town = realm.towns[world.turn % TOWNS];
    town.muster(world);
    // The first two realms are people's.
    if (realm.id > 2 && roll(world, 400) === 0)
      town.rally = realm.worstEnemy(world).towns[roll(world, TOWNS)].tile;
  }
  for (const soldier of world.soldiers.values()) if (!soldier.target) soldier.march(world);
  fight(world);
  const now = performance.now();
  Object.assign(world.screen, { frameMs: now - world.screen.lastFrameMs, lastFrameMs: now });
}

function save({ screen, realms, soldiers, ground, holder, ...counters }) {
  return {
    counters,
    ground: ground.slice(),
    holder: holder.slice(),
    realms: realms.map(({ gold, land, towns, grudges }) => ({
      gold: `${gold}`,
      land: [...land],
      grudges: [...grudges],
      towns: towns.map(({ realm, ...town }) => town),
    })),
    soldiers: Array.from(soldiers.values(), ({ town, target, ...own }) => ({
      own,
      realm: town.realm.id,
      town: town.realm.towns.indexOf(town),
      target: target?.id ?? 0,
    })),
  };
}

function load({ counters, ground, holder, realms, soldiers }) {
  const world = { ...counters, ground: ground.slice(), holder: holder.slice(), soldiers: new Map() };
  world.screen = createScreen();
  world.realms = realms.map(({ gold, land, grudges, towns }, index) => {
    const realm = new Realm(index + 1);
    Object.assign(realm, { gold: BigInt(gold), land: new Set(land), grudges: new Map(grudges) });
    realm.towns = towns.map((town) => Object.assign(new Town(realm, town.tile), town));
    return realm;
  });
  for (const { own, realm, town } of soldiers) {
    const Kind = 'arrows' in own ? Archer : Soldier;
    enlist(world, Object.assign(new Kind(own.id, world.realms[realm - 1].towns[town]), own));
  }
  for (const { own, target } of soldiers)
    world.soldiers.get(own.id).target = world.soldiers.get(target) ?? null;
  return world;
}

const order = (type, fields) =>
  fc.record({ type: fc.constant(type), realm: fc.nat(1), town: fc.nat(TOWNS - 1), ...fields });

export default {
  name: 'large-war',
  input: fc.oneof(
    { weight: 8, arbitrary: fc.constant(null) },
    order('rally', { tile: fc.nat(WIDTH * WIDTH - 1) }),
    order('fortify'),
  ),
  create,
  step,
  observe: ({ screen, ...state }) => state,
  save,
  load,
  view: ({ realms, screen }) => ({
    frameMs: screen.frameMs,
    ranking: realms.map(({ id, land }) => ({ id, tiles: land.size })).sort((a, b) => b.tiles - a.tiles),
  }),
};
