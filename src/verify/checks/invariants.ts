import type { Check } from './check.ts';

/** Needs no second run: the rules are checked while the first one plays. */
export const invariants: Check = {
  stream: 7,
  explainedBy: 'sources',
  controls: [],
  lacks: (info) => (info.invariants.length > 0 ? undefined : 'invariants'),
  plan: () => [],
};
