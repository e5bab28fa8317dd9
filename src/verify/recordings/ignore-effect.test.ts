import { expect, test } from 'vitest';
import type { Trace } from '../../protocol/trace.ts';
import { describeIgnoreEffect } from './ignore-effect.ts';

const trace = (unmatchedIgnores?: string[]): Trace => ({
  ...{ firstFrame: 0, digests: new Uint32Array(), ending: { kind: 'completed' } },
  ...(unmatchedIgnores && { unmatchedIgnores }),
});

test('a change has "no effect" only if all of it is paths that are new and match nothing', () => {
  expect(describeIgnoreEffect([], ['a'], trace(['a']))).toMatch(/\(`a` added\), to no effect here\.$/);
  expect(describeIgnoreEffect([], ['a', 'b'], trace(['a']))).toMatch(/compared without `b`\.$/);
  expect(describeIgnoreEffect(['a'], [], trace([]))).toMatch(/\(`a` removed\)\.$/);
  expect(describeIgnoreEffect([], ['a'], trace())).toMatch(/\(`a` added\)\.$/);
});
