import { expect, test } from 'vitest';
import { BestFirst } from './best-first.ts';

const peak = (progress, frame) => ({ branch: undefined, progress, frame, tries: 0 });

function searchOf(...peaks) {
  const search = new BestFirst();
  for (const one of peaks) search.add(one);
  return search;
}

test('the highest peak comes first, and of two the one with the shorter way', () => {
  expect(searchOf(peak(1, 5), peak(9, 80), peak(9, 40), peak(3, 7)).select()).toEqual(peak(9, 40));
});

test('a peak that leads nowhere gives way to the next lower one, however much lower that is', () => {
  const search = searchOf(peak(1000, 9), peak(2, 5), peak(1, 3));
  const chosen = Array.from({ length: 9 }, () => {
    const selected = search.select();
    selected.tries++;
    return selected.progress;
  });
  expect(chosen).toEqual([1000, 1000, 1000, 1000, 1000, 1000, 1000, 2, 1000]);
});

test('the lowest peaks are dropped when there are too many', () => {
  const peaks = Array.from({ length: 1000 }, (_, at) => peak(at, 1));
  const search = searchOf(...peaks);
  for (const kept of peaks.slice(600)) kept.tries = 1e6;
  expect(search.select().progress).toBe(999);
});
