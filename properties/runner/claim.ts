import type { PropertyTests } from '../../src/properties/index.ts';
import type { Subject } from './subject.ts';

/** A property or a sample, before it is known whether the kernel is the real one or a faulty one. */
export type Claim = { readonly url: string; readonly name: string } & (
  | { declare(tests: PropertyTests, subject: Subject, stored: never[]): void }
  | { sample(subject: Subject): void }
);
