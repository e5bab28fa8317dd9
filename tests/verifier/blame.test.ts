// Faults whose line is easy to get wrong.

import { expect, test } from 'vitest';
import { checkFile, fixture, lineAt } from './project.ts';

const faultOf = async (name, check) =>
  (await checkFile(fixture(`blame/${name}.mjs`), { checks: [check] })).result;
const linesOf = (write) => [write, ...(write.callers ?? [])].map(lineAt).join('\n');

test.each([
  [
    'hull-plates',
    'load:',
    '`load` works out `hull` afresh',
    /this.hull \+=.*\n.*this.refit.*\n.*ship.fit\(plate\)/,
  ],
  ['journal-save', 'load:', '`load` works out `water` afresh', /farm\[what\] \+= 1.*\n.*farm.tick < until/],
  ['wave-stats', 'load(', '`load` works out `dice.state` afresh', /this.state = .*\n.*run.foe.power \+=/],
  ['creeping-walls', 'save:', 'the save leaves out `walls.', /^ *body.x0? = /],
  [
    'tidy-save',
    'writeSave',
    '`save` changes `slots',
    /fair.slots = fair.slots.filter.*\n.*closeGaps\(fair\)/,
  ],
])('%s is blamed on %s, with the write', async (name, hook, summary, lines) => {
  const { cause, write } = await faultOf(name, 'restore');
  expect(cause).toMatchObject({
    kind: 'incomplete-save',
    confirmed: true,
    summary: expect.stringContaining(summary),
  });
  expect(lineAt(cause)).toContain(hook);
  expect(linesOf(write)).toMatch(lines);
});

test('an instance that comes back as a plain object is named with its class', async () => {
  const { cause } = await faultOf('plain-waypoint', 'restore');
  expect(cause.fields).toEqual([
    { path: 'route.0', before: 'an instance of Point', after: 'a plain object', how: 'changed' },
  ]);
  expect(lineAt(cause)).toContain('function revive');
});

test('shared state has its write as well as its declaration', async () => {
  const { cause, write } = await faultOf('campfire-upgrade', 'repeat');
  expect(cause).toMatchObject({ kind: 'shared-state', name: expect.stringContaining('CARDS') });
  expect(linesOf(write)).toMatch(/effect.amount \+= 3.*\n.*upgrade\(run.deck/);
});

test("a player's setting is named where it enters the world", async () => {
  expect(lineAt((await faultOf('masked-names', 'local')).cause)).toContain('this.upkeepPhase = hash(name)');
});

test("a Map's entry that `view` adds is a field like any other", async () => {
  const { cause } = await faultOf('route-preview', 'view');
  expect(cause.fields).toMatchObject([{ path: expect.stringMatching(/^routes\.\d/) }]);
  expect(lineAt(cause)).toContain('town.routes.set(');
});

test.each([
  ['off-the-map', 'x', 'g.x += 3'],
  ['one-nan', 'x.70', 'g.x[70] ='],
])('the field that breaks the invariant of %s comes first', async (name, path, line) => {
  const { read, changes, write } = await faultOf(name, 'invariants');
  expect([read[0].path, changes[0].path]).toEqual([path, path]);
  expect(lineAt(write)).toContain(line);
});
