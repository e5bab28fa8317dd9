import type { Check } from './check.ts';

/** Needs no second run: the rules are checked while the first one plays. */
export const invariants: Check = {
  name: 'invariants',
  controls: [],
  lacks: (outline) => (outline.invariants.length > 0 ? undefined : 'no invariants'),
  plan: () => [],
};
