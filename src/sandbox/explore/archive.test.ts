import { expect, test } from 'vitest';
import { Archive } from './archive.ts';
import { Features } from './features.ts';
import { branchAt } from './path.ts';

/** An archive that has been offered a walk through `stages` stages. */
function filled(stages) {
  const features = new Features(undefined, 12, 3);
  const archive = new Archive(0);
  const stateAt = (frame) => ({ stage: Math.floor(frame / 200), x: Math.abs((frame % 40) - 20) });
  features.jumpTo(stateAt(0), 0);
  for (let frame = 1; frame < 200 * stages; frame++) {
    if (frame === 1000) features.classify();
    features.read(stateAt(frame), frame);
    if (frame >= 1000) archive.offer(features, branchAt(undefined, 0), frame);
  }
  return archive;
}

test('shrinking frees most of an archive, and keeps its newest cells', () => {
  const archive = filled(60);
  const { size } = archive;
  const newest = archive.wholeCells.at(-1);
  for (let times = 0; times < 6; times++) archive.shrink();
  expect(archive.size).toBeLessThan(size / 4);
  expect(archive.wholeCells).toContain(newest);
});
