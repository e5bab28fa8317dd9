import { Refusal } from '../contract/refusal.ts';
import { readSettings } from '../vitest/settings.ts';

export const USUAL_RUNS = 100;

const FIXED_SEED = 1823793604;

/** Where a failing case is: among the stored ones, or along a path of fast-check's from the seed. */
export type CasePlace =
  | { readonly kind: 'stored'; readonly index: number }
  | { readonly kind: 'generated'; readonly path: string; readonly commandLog?: string };

export interface SearchPlan {
  readonly seed: number;
  readonly runs: number;
  /** Report the first failing case as it is. */
  readonly skipsShrinking?: boolean;
  /** Run this one case, and search no further. */
  readonly only?: CasePlace;
}

export function formatPlace(place: CasePlace): string {
  if (place.kind === 'stored') return `stored:${place.index}`;
  return place.commandLog ? `${place.path}@${place.commandLog}` : place.path;
}

function parsePlace(text: string): CasePlace {
  const stored = /^stored:(\d{1,7})$/.exec(text);
  if (stored) return { kind: 'stored', index: Number(stored[1]) };
  // Walking a path takes time in proportion to its numbers, so absurd ones are refused.
  const generated = /^(\d{1,7}(?::\d{1,7})*)(?:@([\w+/]*:[\w+/]*))?$/.exec(text);
  if (generated) return { kind: 'generated', path: generated[1] as string, commandLog: generated[2] };
  throw new Refusal(
    `HELIO_PATH must be a path as a failing property prints it, such as 3:0:12, but it is ${JSON.stringify(text)}. Paste it again or unset it.`,
  );
}

export function readPlan(env: Readonly<Record<string, string | undefined>>): SearchPlan {
  const { seed, runs = USUAL_RUNS } = readSettings(env);
  const path = env.HELIO_PATH?.trim();
  if (path) {
    const only = parsePlace(path);
    if (seed !== undefined) return { seed, runs, only };
    throw new Refusal(
      'HELIO_PATH means nothing without the HELIO_SEED it was printed with. Set both or neither.',
    );
  }
  // Stryker needs the same cases in every run, and asks only whether one fails.
  if (env.STRYKER_MUTATOR_WORKER) return { seed: seed ?? FIXED_SEED, runs, skipsShrinking: true };
  const onCi = !['', '0', 'false'].includes(env.CI ?? '');
  return { seed: seed ?? (onCi ? FIXED_SEED : Math.floor(Math.random() * 2 ** 31)), runs };
}
