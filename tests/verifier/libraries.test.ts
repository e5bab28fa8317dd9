import { expect, test } from 'vitest';
import { checkFile, fixture, lineAt } from './project.ts';

const library = (name) => fixture(`libraries/${name}.mjs`);

// The recipes in the docs are sound games on bitECS and Rapier.
test('matter-careful is sound', async () => {
  const { report } = await checkFile(library('matter-careful'), {
    checks: ['repeat', 'interleave', 'pacing'],
    runs: 1,
    frames: 200,
  });
  expect(report.verdict).toBe('match');
});

test.each([
  ['cannon-fixedstep', 'wall-clock', 'cannon-es', 'fixedStep'],
  ['yuka-wander', 'ambient-random', 'yuka', /WanderBehavior|update/],
  ['d3force-timer', 'timer', 'd3-timer', 'forceSimulation'],
])(
  '%s has a cause of the kind %s inside %s, and the line that led there',
  async (name, kind, inside, via) => {
    const { result } = await checkFile(library(name), { checks: ['repeat'], frames: 60 });
    expect(result.cause).toMatchObject({ kind, confirmed: true });
    expect(result.cause.file).toContain(`node_modules/${inside}/`);
    expect(lineAt(result.cause.via)).toMatch(via);
  },
);

test.each([
  ['matter-random', 'matter-js', 'Common._seed'],
  ['bitecs-naive', 'bitecs', 'globalEntityCursor'],
])('%s shares state in %s: %s', async (name, inside, variable) => {
  const { result } = await checkFile(library(name), { checks: ['repeat'], frames: 60 });
  expect(result.cause).toMatchObject({ kind: 'shared-state', confirmed: true });
  expect(result.cause.file).toContain(`node_modules/${inside}/`);
  expect(lineAt(result.cause)).toContain(variable);
});

test('matter-naive has two faults, and both are reported', async () => {
  const { report } = await checkFile(library('matter-naive'), {
    checks: ['repeat', 'restore', 'pacing'],
    runs: 2,
    frames: 100,
  });
  expect(report.checks.map(({ verdict, cause }) => cause?.kind ?? verdict)).toEqual([
    'match',
    'incomplete-save',
    'variable-step',
  ]);
});
