import { test } from 'vitest';
import counterexamples from '../../fixtures/counterexamples.json' with { type: 'json' };
import { propertyTests } from '../../src/properties/index.ts';
import type { Claim } from './claim.ts';
import { realSubject } from './subject.ts';

/** Makes a vitest test that checks the claim on the real kernel. */
export function register(claim: Claim): void {
  const stored = counterexamples
    .filter(({ property }) => property === claim.name)
    .map(({ value }) => value as never);
  if ('sample' in claim) test(claim.name, () => claim.sample(realSubject));
  else claim.declare(propertyTests(test, claim.url), realSubject, stored);
}
