import { expect, test } from 'vitest';
import { MAX_FILE_OBJECTS } from './limits.ts';
import { parseReplay } from './parse.ts';
import { RecorderFile } from './recorder/file.ts';

test('a file with too many arrays and objects is refused', () => {
  const text = `{"format":"helio-verify replay","a":[${'[]'.repeat(MAX_FILE_OBJECTS)}]}`;
  expect(() => parseReplay(text, 'f')).toThrow('f holds more than 50000000 arrays and objects');
});

test("a recorder's file is full before it has that many, however few bytes they take", () => {
  const file = new RecorderFile({ kind: 'recording', simulation: 'walk', level: 'a', seed: 1 }, undefined);
  const fifth = '['.repeat(MAX_FILE_OBJECTS / 5);
  const fullness = [1, 2, 3, 4, 5].map(() => {
    file.add(fifth);
    return file.full;
  });
  expect(fullness).toEqual([false, false, false, false, true]);
});
