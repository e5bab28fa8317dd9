import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { CorpusFolder } from './corpus-folder.ts';

const RELEASED = fileURLToPath(new URL('../../../fixtures/formats/corpus-2', import.meta.url));

test('a released corpus opens whole, and no search may remove a file that does not say whose it is', async () => {
  const inputs = [
    { frames: 2, input: { dx: -0 } },
    { frames: 90, input: { dx: 1 } },
  ];
  expect(await new CorpusFolder(RELEASED, { name: 'game' }, 'game.mjs').entries()).toEqual([
    { file: expect.any(String), case: { level: 'cave', seed: 7, inputs } },
  ]);
});

test("another simulation's files are passed over, a missing folder is empty, and a file is no corpus", async () => {
  const other = new CorpusFolder(RELEASED, { name: 'other' }, 'game.mjs');
  expect([await other.entries(), other.foreign]).toEqual([[], 1]);
  expect(await new CorpusFolder(`${RELEASED}-missing`, { name: 'game' }, 'game.mjs').entries()).toEqual([]);
  await expect(
    new CorpusFolder(fileURLToPath(import.meta.url), { name: 'game' }, 'game.mjs').entries(),
  ).rejects.toThrow('is not a folder');
});
