import { expect, test } from 'vitest';
import { pageSampler, withoutInputs } from './page-inputs.ts';

const area = { x: 10, y: 20, width: 100, height: 50 };
const samplerFor = (hears, buttons = []) =>
  pageSampler({ hears, area, buttons, keys: ['KeyA'], words: ['crane'] }, ['easy', 'hard']);
const inputsFor = async (...given) => (await samplerFor(...given).sample(1)).inputs;

test.each([
  [{ keys: true }, ['KeyA']],
  [{ touch: true }, ['touch']],
  [{ typing: true }, ['Enter', 'type']],
  [{ pointer: true }, ['click', 'down', 'pointer']],
  [{ wheel: true, hiding: true, focus: true }, ['blurred', 'hide', 'pointer', 'wheel']],
])('a page that hears %o gets only %o', async (hears, fields) => {
  expect([...new Set((await inputsFor(hears)).flatMap(Object.keys))].sort()).toEqual(fields);
});

test('every point lies in the area', async () => {
  const points = (await inputsFor({ pointer: true, touch: true }))
    .flatMap(Object.values)
    .filter(Array.isArray);
  expect(points.length).toBeGreaterThan(200);
  expect(points.filter(([x, y]) => x < 10 || x >= 110 || y < 20 || y >= 70)).toEqual([]);
});

test('a page with only a button has idle frames between its clicks', async () => {
  expect(await inputsFor({}, ['#go'])).toEqual(expect.arrayContaining([{}, { click: '#go' }]));
});

test('an input shrinks by a field, and a level to those before it', async () => {
  const sampler = samplerFor({});
  expect(await sampler.simplerInputs({ KeyA: true, hide: 1 })).toEqual([{ hide: 1 }, { KeyA: true }]);
  expect(await sampler.simplerLevels('hard')).toEqual(['easy']);
});

test('spans that become equal without a field are joined', () => {
  const inputs = [
    { frames: 1, input: { hide: 5 } },
    { frames: 2, input: {} },
  ];
  expect(withoutInputs({ inputs }, ['hide']).inputs).toEqual([{ frames: 3, input: {} }]);
});
