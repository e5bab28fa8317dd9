import { join } from 'node:path';

/** The repository with its source as it was written. Under `npm run coverage:all`, tests run in an instrumented copy. */
export const CHECKOUT = process.env.HELIO_CHECKOUT ?? join(import.meta.dirname, '..', '..');
