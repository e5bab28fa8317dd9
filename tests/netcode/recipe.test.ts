import { describe, expect, test } from 'vitest';
import { checkFile, project } from '../verifier/project.ts';
import { FAULTS, RECIPE, withFault } from './recipe.ts';

const checkMatch = (files, options) =>
  checkFile(project(files).path('match.sim.ts'), { checks: ['invariants'], workers: 1, ...options });

describe.each([1, 2, 3, 4, 5])('on seed %i', (seed) => {
  test.each(Object.keys(FAULTS))(
    '%s is found, and shrinks to at most three network events',
    async (fault) => {
      const { result } = await checkMatch(withFault(fault), { seed });
      expect(result).toMatchObject({
        verdict: 'violated',
        labels: { expected: 'expected', actual: 'actual' },
      });
      expect(result.differences[0].path).toMatch(/^\w+'s frame \d+\.(ann|bo|cy|dee)$/);
      expect(result.case.inputs.filter(({ input }) => input?.type).length).toBeLessThanOrEqual(3);
    },
  );
});

test('the sound recipe passes every check', async () => {
  const { report } = await checkFile(project(RECIPE).path('match.sim.ts'), { runs: 1, frames: 200 });
  expect(report).toMatchObject({ verdict: 'match', warnings: [] });
});

test('the sound recipe matches on many cases', async () => {
  const { report } = await checkMatch(RECIPE, { runs: 300, frames: 300 });
  expect(report).toMatchObject({ verdict: 'match', cases: 300 });
});
