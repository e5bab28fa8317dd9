import { expect, test } from 'vitest';
import { checkFile, checkSource, game, project } from './project.ts';

const QUICK = { runs: 1, frames: 50 };

test('every hook may be async', async () => {
  const source = game(
    `create: () => later({ x: 0, owedMs: 0 }),
    async step(world, input) { world.x += await later(input); },
    observe: ({ x }) => x,
    save: (world) => later({ ...world }),
    load: (saved) => later({ ...saved }),
    async loadInto(world, saved) { Object.assign(world, await later(saved)); },
    async loop(world, ms, next) { for (world.owedMs += ms; world.owedMs >= 16; world.owedMs -= 16) await this.step(world, next()); },
    dispose: () => later(),`,
    'const later = (value) => new Promise((resolve) => setImmediate(resolve, value));',
  );
  const { report } = await checkSource(source, QUICK);
  expect(report.checks.filter(({ verdict }) => verdict === 'match')).toHaveLength(6);
});

test('every world is disposed of once, so a game with room for two is sound', async () => {
  const source = game(
    `create: () => make(0), save: ({ x }) => x, load: make,
    dispose(world) { if (!alive.delete(world)) throw new Error('disposed of twice'); }`,
    "const alive = new Set(); function make(x) { const world = { x }; if (alive.add(world).size > 2) throw new Error('leak'); return world; }",
  );
  expect(
    (await checkSource(source, { checks: ['repeat', 'interleave', 'restore'], runs: 1 })).report.verdict,
  ).toBe('match');
});

test('a module finds its own files, and its classes keep their names', async () => {
  const { path } = project({
    'levels/speed.txt': '3',
    'levels/hero.png': '',
    'levels/bonus.json': '{ "bonus": 1 }',
    'levels/load.ts': `import { readFileSync } from 'node:fs';
      export class Unit { static self = Unit; }
      export const speed = Number(readFileSync(new URL('./speed.txt', import.meta.url), 'utf8'));`,
    'levels/old.cjs':
      "module.exports = Number(require('node:fs').readFileSync(require('node:path').join(__dirname, 'speed.txt')));",
    'game.mts': `\uFEFF${game(
      "invariants: { loaded: () => speed + old + data.bonus === 7 && [Unit.name, Other.name].join() === 'Unit,Unit' }",
      `import { speed, Unit as Other } from './levels/load.ts';
      import old from './levels/old.cjs';
      import data from './levels/bonus.json' with { type: 'json' };
      import sprite from './levels/hero.png';
      if ('the __dirname of import.meta here'.length !== 33 || !import.meta.env.DEV || !sprite.endsWith('.png')) throw 1;
      class Unit {}
      await Promise.resolve();`,
    ).replaceAll('\n', '\r\n')}`,
  });
  expect((await checkFile(path('game.mts'), { ...QUICK, checks: ['invariants'] })).report.verdict).toBe(
    'match',
  );
});

test('a linked list 100,000 long is ordinary state', async () => {
  const source = game(
    'create() { let head = null; for (let n = 0; n < 100_000; n++) head = { n, next: head }; return { x: 0, head }; }, step(world, input) { world.x += 1 + input; }',
  );
  const { report } = await checkSource(source, { checks: ['repeat'], runs: 1, frames: 1 });
  expect(report.verdict).toBe('match');
});
