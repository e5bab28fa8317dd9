import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { cut, cutPair, cutSource, visible } from './visible.ts';

test('spells out what a terminal would act on, and leaves other text alone', () => {
  expect(visible('a\u001b[2J\r\n\t\u009b\u202e\ud800')).toBe('a\\u001b[2J\\r\\n\\t\\u009b\\u202e\\ud800');
  expect(visible('naïve 漢字 👨‍👩‍👧 a\\.b')).toBe('naïve 漢字 👨‍👩‍👧 a\\.b');
});

test('a cut keeps to its limit and splits no character', async () => {
  const text = fc.string({ unit: fc.constantFrom('a', '😀', '\n'), maxLength: 80, size: 'max' });
  const property = fc.property(text, fc.nat(160), (whole, focus) => {
    expect(cut(whole, 20, focus).length).toBeLessThanOrEqual(20);
    expect(cut(whole, 20, focus)).not.toMatch(/\p{Cs}/u);
  });
  await fc.assert(property, { seed: 1 });
});

test('two long values still differ after the cut', async () => {
  const property = fc.property(fc.nat(200), fc.nat(200), (before, after) => {
    const [a, b] = ['A', 'B'].map((odd) => 'x'.repeat(before) + odd + 'y'.repeat(after));
    expect(cutPair(a, b, 44)).toEqual([expect.stringContaining('A'), expect.stringContaining('B')]);
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});

test('a minified line is cut around the call', () => {
  const line = `${'a=b;'.repeat(5000)}c=r.random();${'a=b;'.repeat(5000)}`;
  expect(cutSource(line, 40, 'Math.random')).toMatch(/^….*c=r\.random\(\).*…$/);
});
