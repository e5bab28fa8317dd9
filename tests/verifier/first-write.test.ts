// Faults whose line is not that of the first field that is shown, or not in the world at all.

import { expect, test } from 'vitest';
import { checkFile, lineAt, project } from './project.ts';

async function checkGame(source, checks, options = {}) {
  const file = project({ 'game.mjs': `import * as fc from 'fast-check';\n${source}` }).path('game.mjs');
  return checkFile(file, { runs: 3, frames: 30, checks, ...options });
}

test("a player's setting is blamed where the first field goes wrong, and not where another follows", async () => {
  const { result } = await checkGame(
    `export default {
      name: 'powers', local: ['spy', 'Spion'], input: fc.boolean(),
      create: ({ local }) => ({ word: local, state: { sight: 0, powers: [{ name: 'spy', active: true }] } }),
      step({ word, state }, quest) {
        const [power] = state.powers;
        if (quest && power.name === word) power.active = false;
        if (power.active) state.sight++;
      },
      observe: ({ state }) => state,
    };`,
    ['local'],
  );
  expect(result.differences.map(({ path }) => path)).toEqual(['sight', 'powers.0.active']);
  expect(lineAt(result.cause)).toContain('power.name === word');
});

test('a field that `create` works out from a setting is named, though it comes out as that setting', async () => {
  const { result } = await checkGame(
    `export default {
      name: 'phases', local: [{ me: 0 }, { me: 1 }], input: fc.boolean(),
      create({ local }) {
        const world = { tick: 0, gold: 0 };
        world.phase = (local.me * 8) % 7;
        return world;
      },
      step(world) { if (++world.tick % 9 === world.phase) world.gold++; },
      observe: ({ gold }) => gold,
    };`,
    ['local'],
  );
  expect(lineAt(result.cause)).toContain('world.phase = (');
});

test('what `view` writes through a shared function comes with its callers', async () => {
  const { result } = await checkGame(
    `const entry = (shop, kind) => (shop.prices[kind] ??= 10);
    const label = (shop) => 'jet: ' + entry(shop, 'jet');
    export default {
      name: 'shop', input: fc.nat(3),
      create: () => ({ gold: 0, prices: {} }),
      step(shop, earned) { shop.gold += earned; },
      view: (shop) => [label(shop)],
    };`,
    ['view'],
  );
  expect(lineAt(result.cause)).toContain('??= 10');
  expect(result.write.callers.map(lineAt)).toEqual([
    expect.stringContaining("'jet: '"),
    expect.stringContaining('view:'),
  ]);
});

test.each([
  ['let combo = 0;', 'combo', 'combo', 'load: (saved) => ({ ...saved })'],
  [
    'const used = new Uint8Array(2);',
    'used[1]',
    'used.1',
    'loadInto: (game, saved) => void Object.assign(game, saved)',
  ],
  ['class Unit { static next = 0; }', 'Unit.next', 'Unit.next', 'load: (saved) => ({ ...saved })'],
])(
  'a variable that a save leaves out is named, with its write: %s',
  async (declaration, target, path, loader) => {
    const { result } = await checkGame(
      `${declaration} let steps = 0;
    export default {
      name: 'combo', isolate: true, input: fc.boolean(),
      create: () => ({ damage: 0 }),
      step(game, hit) {
        steps++;
        if (hit) game.damage += ++${target};
      },
      save: (game) => ({ ...game }), ${loader},
    };`,
      ['restore'],
    );
    expect(result.cause).toMatchObject({ kind: 'incomplete-save', confirmed: true });
    expect(result.cause.summary).toContain(`the save leaves out \`${path}\``);
    expect(lineAt(result.write)).toContain(`++${target}`);
  },
);

test('a field that a save leaves out of each unit is one fault, whatever the units are called', async () => {
  const { report } = await checkGame(
    `const make = () => ({ u10: { heat: 0, shots: 0 }, u11: { heat: 0, shots: 0 } });
    export default {
      name: 'units', input: fc.constantFrom('u10', 'u11'), create: make,
      step(units, id) { units[id].shots += ++units[id].heat; },
      save: (units) => JSON.stringify(units),
      load: (text) => JSON.parse(text, (key, value) => (key === 'heat' ? 0 : value)),
    };`,
    ['restore'],
  );
  expect(report.faults.map(({ cause }) => cause.fields[0].path)).toEqual([
    expect.stringMatching(/^u1.\.heat$/),
  ]);
});

test.each(['let top = 3;', 'const { top } = { top: 3 };', 'class top {}'])(
  'a variable that is read before `%s` throws, as in Node',
  async (declaration) => {
    const source = `const limit = () => top; const early = limit(); ${declaration}
    export default { name: 'early', input: fc.nat(3), create: () => ({ x: 0, early }), step(game, dx) { game.x += dx; } };`;
    await expect(checkGame(source, ['repeat'])).rejects.toThrow(/Cannot access 'top' before initialization/);
  },
);
