import { expect, test } from 'vitest';
import { openContext } from '../../../tests/support/context.ts';
import { game } from '../../../tests/support/games.ts';
import { StuckFields } from './non-finite.ts';

const lasting = (path, value, wasFinite = true) => ({
  field: path,
  path,
  lasting: { value, frame: 4, wasFinite },
});

async function describeStuck(code, ...runs) {
  const context = await openContext(game('', `function play(world) {\n${code}\n}`));
  const stuck = new StuckFields();
  for (const fields of runs) stuck.note(fields);
  return stuck.describe({ ...context, code: { blocks: [{ file: 'game' }] } });
}

test.each([
  ['world.x += world.speed;', [lasting('x', 'NaN')], /x.* is NaN by frame 4/],
  ['world.x += world.y;', [lasting('x', 'NaN'), lasting('y', 'NaN')], /so does .*y/],
  ['world.x = world.x / world.y;', [lasting('x', 'Infinity')], /x.* is infinite by frame 4/],
  ['world.aim.x = NaN; world.ship.x += 1;', [lasting('aim.x', 'NaN'), lasting('ship.x', 'NaN')], /is NaN/],
])('a field that arithmetic has spoilt hides faults: %s', async (code, fields, reason) => {
  expect(await describeStuck(code, fields, fields)).toMatch(reason);
});

test.each([
  ['world.x = NaN;', [lasting('x', 'NaN')]],
  ['world.best = Infinity;', [lasting('best', 'Infinity')]],
  ["world.label = 'NaN';", [lasting('label', 'NaN in text')]],
])('a value that the code gives on purpose does not: %s', async (code, fields) => {
  expect(await describeStuck(code, fields, fields)).toBeUndefined();
});

test('nor does a field that has come back in some run', async () => {
  expect(
    await describeStuck('world.x++;', [lasting('x', 'NaN')], [{ field: 'x', path: 'x' }]),
  ).toBeUndefined();
});
