import { join } from 'node:path';
import { expect, test } from 'vitest';
import { check } from '../../src/index.ts';
import { checkSource, game, helio, project, ROOT } from './project.ts';

const WAR = join(ROOT, 'bench/large/war.sim.mjs');

test('a large game gets a verdict from every check, at gaps, and says where its time went', async () => {
  const { folder } = project();
  const { status, stdout } = await helio(folder, 'check', WAR, '--runs', '1', '--seed', '1', '--json');
  const { effort, checks, workers } = JSON.parse(stdout);
  expect(status).toBe(0);
  expect(checks.filter(({ verdict }) => verdict === 'match').map(({ check }) => check)).toEqual(
    expect.arrayContaining(['repeat', 'interleave', 'process', 'restore', 'locale', 'view']),
  );
  // The case, and a brief one for each edge seed.
  expect(effort.comparedFrames).toBe(600 + 4 * 60);
  expect(effort.stride).toBeGreaterThan(2);
  expect(effort.ms.step).toBeGreaterThan(effort.ms.compare);
  expect(workers).toBeGreaterThan(0);
});

test('progress has the frame while a long case plays', async () => {
  const step =
    'step(world) { world.x++; Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 100); },';
  const { folder, write } = project();
  const file = write('slow.sim.mjs', game(step));
  const stop = new AbortController();
  const report = await check(file, {
    out: folder,
    signal: stop.signal,
    onProgress: ({ frame }) => frame > 0 && stop.abort(),
  });
  expect(report).toMatchObject({ stopped: 'interrupted', cases: 0 });
});

test('an isolated game gets its inputs from its own copy of the modules', async () => {
  const source = game(
    `isolate: true, create: () => ({ x: 0 }), input: () => fc.constant(next),
step(world, input) { if (input !== next++) throw new Error('out of turn'); world.x++; }`,
    'let next = 0;',
  );
  expect((await checkSource(source, { checks: ['repeat'] })).report.verdict).toBe('match');
});
