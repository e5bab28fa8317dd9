import { expect, test } from 'vitest';
import { NOTHING_HELD } from '../../protocol/holding.ts';
import { withCausesHeld } from './causes.ts';

test('a lost field is held along with the causes that come with it, and only once', () => {
  const lost = [{ of: 'world', path: 'heat' }];
  const causes = [
    { kind: 'incomplete-save', lost },
    { kind: 'shared-state' },
    { kind: 'garbage-collection' },
  ];
  const holding = withCausesHeld({}, NOTHING_HELD, causes);
  expect(holding).toMatchObject({ carried: lost, modules: true, sources: [{ kind: 'garbage-collection' }] });
  expect(withCausesHeld({}, holding, causes)).toBe(holding);
});
