import { expect, test } from 'vitest';
import { snapshot } from '../../state/snapshot.ts';
import { describeVariables } from './page-variables.ts';

const run = (...frames) => ({
  page: { variables: frames.map((state, frame) => ({ frame, state: snapshot(state) })) },
});

test('what was drawn comes first, then what is new, and timestamps and repeats last', () => {
  const before = { a: 1.7e12, b: 1, c: 0, d: 0, e: 0, f: 0 };
  const first = run(before, { ...before, c: 3, d: 3, e: 40, f: 0.5 });
  const second = run({ ...before, a: 1.8e12, b: 2 }, { a: 1.8e12, b: 2, c: 4, d: 4, e: 50, f: 0.25 });
  const drawing = (trace, text, x) => ({ ...trace, states: [{ frame: 1, state: snapshot({ text, x }) }] });
  const { variables } = describeVariables(
    drawing(first, 'Score: 40', 0.5),
    drawing(second, 'Score: 50', 0.25),
    1,
  );
  expect(variables.map(({ path }) => path)).toEqual([...'fecbad']);
});

test('a few are listed, and the rest counted', () => {
  const many = (from) => run({ list: Array.from({ length: 600 }, (_, at) => from + at) });
  const { variables, moreVariables } = describeVariables(many(0.5), many(0.25), 0);
  expect([variables.length, moreVariables]).toEqual([6, 594]);
});

test('a simulation that is no page has none', () => {
  expect(describeVariables({}, {}, 0)).toEqual({});
});
