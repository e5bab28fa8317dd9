const USES = ['empty', 'compared', 'misshapen'] as const;

/**
 * What came of an invariant's `{ expected, actual }`. `empty`: both were undefined.
 * `misshapen`: it had other fields too, or was in an array, and so was only truthy.
 */
export type PairUse = (typeof USES)[number];

/** Sums up several answers: a rule is `empty` only if all were, and `misshapen` if any was. */
export function notePairUse(uses: Map<string, PairUse>, invariant: string, use: PairUse): void {
  if (USES.indexOf(use) >= USES.indexOf(uses.get(invariant) ?? use)) uses.set(invariant, use);
}
