import { expect, test } from 'vitest';
import { startFor } from './starts.ts';

test('a page gets the tape of a case that names no `local`', () => {
  const start = { level: 'a', seed: 1, tape: { address: '?easy' } };
  expect(startFor({}, start)).toStrictEqual(start);
});
