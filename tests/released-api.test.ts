import { readFileSync } from 'node:fs';
import { record } from 'helio-verify';
import { expect, test } from 'vitest';
import { listExports, listFlags } from './support/public-api.ts';
import { fixture, game, helio, project, ROOT } from './verifier/project.ts';

// What has been released. A new export or flag is added to this file on purpose, and none is ever removed.
const RELEASED = JSON.parse(readFileSync(fixture('released-api.json'), 'utf8'));

test('the entry points export what was released, and nothing by accident', async () => {
  const exported = await listExports(ROOT);
  // A class may have private members besides the released ones.
  for (const [entry, names] of Object.entries(exported)) {
    exported[entry] = names.filter((name) => !/[.#]/.test(name) || RELEASED.exports[entry]?.includes(name));
  }
  expect(exported).toEqual(RELEASED.exports);
});

test.each(Object.entries(RELEASED.flags))('`%s` has the flags that were released', async (command, flags) => {
  expect(listFlags((await helio(ROOT, command, '--help')).stdout).sort()).toEqual(flags.toSorted());
});

test('a seed gives the cases that it gave in the first release', async () => {
  const { folder, write } = project();
  const file = write('game.mjs', game("levels: ['a', 'b', 'c']"));
  const { replays } = await record(file, { seed: 7, runs: 4, frames: 60, out: folder });
  const cases = replays.map((written) => {
    const { level, seed, inputs } = JSON.parse(readFileSync(written.file, 'utf8'));
    return `${level} ${seed}: ${inputs.map(({ frames, input }) => `${frames}×${input}`).join(' ')}`;
  });
  expect(cases).toEqual(RELEASED.cases);
});
