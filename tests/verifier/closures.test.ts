import { expect, test } from 'vitest';
import { installed } from './packages.ts';
import { checkFile, lineAt, project } from './project.ts';

/** A game whose world is what this body of a factory returns. Its `update` gets each input. */
async function checkFactory(body, { preamble = '', fields = '', files = {}, checks = ['repeat'] } = {}) {
  const source = `import * as fc from 'fast-check';
${preamble}
function createGame() {
  ${body}
}
export default {
  name: 'factory',
  input: fc.nat(3),
  create: () => Object.assign(createGame(), { moves: 0 }),
  step(game, input) { game.moves += 1 + input; game.update({ input }); },
  ${fields}
};`;
  const file = project({ ...files, 'game.mjs': source }).path('game.mjs');
  return (await checkFile(file, { runs: 2, frames: 30, checks })).report;
}

test.each([
  [
    'let score = 0; return { update({ input }) {\n score += input * Math.random(); } };',
    'update.score',
    'ambient-random',
  ],
  [
    'const foes = []; const spawn = () =>\n foes.push({ x: Math.random() }); return { update: () => spawn() };',
    'update.spawn.foes.0.x',
    'ambient-random',
  ],
  [
    'let x = 0, speed = 3, last = 0; return { update() {\n const dt = Date.now() - last; last += dt; x += speed * dt; } };',
    'update.last update.x',
    'wall-clock',
  ],
  ['let sum = 0; return { update() {\n sum += Date.now(); } };', 'update.sum', 'wall-clock'],
  [
    'let age = 0; const born = Date.now(); return { update() {\n age = Date.now() - born; } };',
    'update.age',
    'wall-clock',
  ],
  [
    'let alive = 0, last = Date.now(); return { update() {\n const now = Date.now(); alive += now - last; last = now; } };',
    'update.alive',
    'wall-clock',
  ],
])("a closure's variables are state: %s", async (body, path, kind) => {
  const [fault] = (await checkFactory(body)).faults;
  expect(fault).toMatchObject({ verdict: 'diverged', cause: { kind, confirmed: true } });
  expect(fault.differences.map((one) => one.path)).toEqual(path.split(' '));
  expect(lineAt(fault.cause)).toMatch(/Math.random|Date.now/);
});

test('a timer that changes only a closure is a fault too', async () => {
  const { faults } = await checkFactory(
    'let ammo = 0; return { update() { setTimeout(() => ammo++, 50); } };',
  );
  expect(faults.map(({ cause }) => cause.kind)).toEqual(['timer']);
});

test('`ignore` leaves a variable out', async () => {
  const body = 'let glow = 0; return { update() { glow = Math.random(); } };';
  expect(await checkFactory(body, { fields: "ignore: ['*.glow']," })).toMatchObject({
    verdict: 'match',
    warnings: [],
  });
});

test("closures may hold caches, pools, timings and a library's objects", async () => {
  const files = {
    ...installed('scene', 'export class Mesh { uuid = Math.random(); }'),
    'profiler.mjs': `export class Timer { total = 0; add(from) { this.total += performance.now() - from; } }
      export function profiler(now) {
        let worst = 0, mean = 0, weight = 0.1; const samples = [], stats = { calls: 0, spent: 0 };
        function record(taken) { worst = Math.max(worst, taken); mean += (taken - mean) * weight; samples.push(taken); stats.calls++; stats.spent += taken; }
        return (work) => { const start = now(); work(); record(now() - start); };
      }`,
  };
  const preamble = `import { Mesh } from 'scene'; import { profiler, Timer } from './profiler.mjs';
    const POOL = []; let nextId = 0;`;
  const body = `const squares = new Map(), pool = POOL, id = nextId++, mesh = new Mesh(), timer = new Timer();
    const measure = profiler(() => performance.now());
    let rate = 0, last = performance.now(), began = 0, busy = 0;
    const begin = () => { began = performance.now(); rate = 1000 / (began - last); last = began; };
    const end = () => { busy += performance.now() - began; };
    const square = (n) => squares.get(n) ?? squares.set(n, n * n).get(n);
    return { total: 0, peek: () => square(99), describe: () => [id, mesh], update({ input }) {
      measure(() => { this.total += square(input); pool.push({ input }); }); timer.add(0); begin(); end();
    } };`;
  const fields = 'view: (game) => game.peek(),';
  const report = await checkFactory(body, {
    files,
    preamble,
    fields,
    checks: ['repeat', 'view', 'process', 'interleave'],
  });
  expect(report).toMatchObject({ verdict: 'match', warnings: [] });
});

test("a source's value in a module variable gives a warning with its name, unless it is a timing", async () => {
  const files = {
    'waves.mjs':
      'export const waves = { foes: [], spent: 0, turns: 0 }; export const chance = (odds) => Math.random() < odds;',
  };
  const preamble =
    "import { waves, chance } from './waves.mjs'; let loot = 0, startedAt = 0; const memo = new Map();";
  const body = `return { update({ input }) {
    startedAt = performance.now(); memo.set(input, input * 2); waves.turns++; loot += Math.random();
    waves.foes.push(chance(0.5) ? 'bat' : 'rat'); waves.spent += performance.now() - startedAt;
  } };`;
  const { verdict, warnings } = await checkFactory(body, { files, preamble });
  expect([verdict, warnings]).toEqual([
    'match',
    [expect.stringContaining('decides `loot`, `waves.foes` at module level')],
  ]);
});
