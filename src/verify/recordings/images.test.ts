import { expect, test } from 'vitest';
import { chooseImages, takeImages, withImages } from './images.ts';

const CASE = { level: 'default', seed: 0, inputs: [{ frames: 9, input: {} }] };
const OLD = { frames: [2, 3], of: 'canvas' };

test.each([
  [{}, undefined, undefined],
  [{ images: true }, undefined, { frames: [1, 5, 9], of: 'page' }],
  [{ canvas: true }, undefined, { frames: [1, 5, 9], of: 'canvas' }],
  [{}, OLD, OLD],
  [{}, { ...OLD, frames: [30] }, { frames: [1, 5, 9], of: 'canvas' }],
  [{ images: [7, 0, 7] }, OLD, { frames: [0, 7], of: 'canvas' }],
  [{ images: false }, OLD, undefined],
])('%j over %j keeps %j', (choice, old, images) => {
  expect(chooseImages(choice, CASE, old, false)).toEqual(images);
});

test('a frame past the end is refused, unless the game may have ended the case', () => {
  expect(() => chooseImages({ images: [10] }, CASE, undefined, false)).toThrow('the case ends at frame 9');
  expect(chooseImages({ images: [4, 10, 20] }, CASE, undefined, true).frames).toEqual([4, 9]);
});

test.each([
  [
    { kind: 'completed' },
    { verdict: 'inconclusive', reason: 'the page has no canvas to picture at frame 3' },
  ],
  [
    { kind: 'threw', frame: 3, hook: 'step', message: 'no' },
    { verdict: 'crashed', frame: 3 },
  ],
])('an image that was not taken is no match', async (ending, outcome) => {
  const runner = { play: async () => ({ ending, page: { screens: [{ frame: 2, png: '' }] } }) };
  const { trouble } = await takeImages(runner, CASE, OLD);
  expect(withImages({ verdict: 'match', frames: 9, notes: [] }, { differing: [] }, trouble)).toMatchObject(
    outcome,
  );
});

test.each([
  [{ verdict: 'match' }, { verdict: 'diverged', frame: 3, onlyImages: true }],
  [
    { verdict: 'inconclusive', reason: 'why' },
    { verdict: 'diverged', notes: ['Its digests have no verdict: why.'] },
  ],
  [
    { verdict: 'diverged', frame: 8 },
    { verdict: 'diverged', frame: 8 },
  ],
])('an image that differs turns %j into %j', (digests, outcome) => {
  const images = { differing: [{ frame: 3, pixels: 1 }] };
  expect(withImages({ notes: [], ...digests }, images, undefined)).toMatchObject({ ...outcome, images });
});
