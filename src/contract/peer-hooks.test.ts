import { expect, test } from 'vitest';
import { asSimulation, describeStrayKey, infoOf } from './validate.ts';

const GAME = { name: 'game', input: { generate() {} }, create() {}, step() {} };
const infoWith = (fields) => infoOf(asSimulation({ ...GAME, ...fields }));

test.each([
  [{ view: { width: 640 } }, '`view` has no effect, as it is not a function'],
  [{ wire: 'json' }, '`wire` has no effect, as it is not a function'],
  [
    { local: true },
    '`local` has no effect, as it is not a list of one or more settings, or an arbitrary of them',
  ],
  [
    { local: [] },
    '`local` has no effect, as it is not a list of one or more settings, or an arbitrary of them',
  ],
  [{ veiw() {} }, '`veiw` is not part of a simulation, and has no effect; did you mean `view`?'],
  [{ locals: [1, 2] }, '`locals` is not part of a simulation, and has no effect; did you mean `local`?'],
])('%o is only warned of', (fields, warning) => {
  const { hooks, strayKeys } = infoWith(fields);
  expect(hooks).toEqual([]);
  expect(strayKeys.map(describeStrayKey)).toEqual([warning]);
});

test('a slip for `load` is still refused', () => {
  expect(() => infoWith({ laod() {} })).toThrow('did you mean `load`?');
});

test("a class's own method of such a name is not taken for the hook", () => {
  const simulation = Object.assign(Object.create({ view() {} }), GAME);
  expect(infoOf(asSimulation(simulation))).toMatchObject({ hooks: [], inheritedHooks: ['view'] });
});
