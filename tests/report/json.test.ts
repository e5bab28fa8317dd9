import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatJson } from '../../src/report/json.ts';
import { awkwardText, failure, report, reportFullOf } from './samples.ts';

test('the history and the excerpts are left out, and nothing else', () => {
  const full = reportFullOf('text');
  const trimmed = JSON.stringify(full, (key, value) =>
    key === 'history' || key === 'excerpt' ? undefined : value,
  );
  expect(formatJson(full)).toBe(trimmed);
  expect(full).toEqual(reportFullOf('text'));
});

test('inputs come back as they were, on one harmless line', async () => {
  const property = fc.property(awkwardText, (text) => {
    const input = { history: -0, excerpt: [-0, 0, '-0'], [text]: text };
    const played = { level: text, seed: 0, inputs: [{ frames: 1, input }] };
    const whole = report({ checks: [failure({ case: played, otherWorlds: [played] })] });
    expect(JSON.parse(formatJson(whole))).toEqual(whole);
    expect(formatJson(whole)).not.toMatch(/[\p{Cc}\p{Cs}\p{Bidi_Control}\u2028\u2029]/u);
  });
  await fc.assert(property, { seed: 1 });
});
