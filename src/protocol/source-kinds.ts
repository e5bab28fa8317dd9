import type { HoldName } from '../contract/simulation.ts';

/**
 * What a process watches. `ambient` is all that differs between two runs in one place. `code` is branches and writes.
 * `own-state` narrows `modules` to the user's own variables that hold no timings.
 */
export type ProbeSet = 'ambient' | 'locale' | 'engine' | 'modules' | 'own-state' | 'code';

interface KindOfSource {
  readonly probes: ProbeSet;
  /** How much of it one fault holds. Garbage is collected for a whole process, and other engines cannot tell lines. */
  readonly heldBy: 'line' | 'function' | 'kind';
  /** The report's table of sources has it. */
  readonly isListed?: true;
  readonly vouchedAs?: HoldName;
}

const KINDS = {
  'ambient-random': { probes: 'ambient', heldBy: 'line', isListed: true, vouchedAs: 'random' },
  'wall-clock': { probes: 'ambient', heldBy: 'line', isListed: true, vouchedAs: 'clock' },
  'listing-order': { probes: 'ambient', heldBy: 'line', isListed: true },
  machine: { probes: 'ambient', heldBy: 'line', isListed: true },
  timer: { probes: 'ambient', heldBy: 'line', isListed: true, vouchedAs: 'clock' },
  'async-order': { probes: 'ambient', heldBy: 'line' },
  'garbage-collection': { probes: 'ambient', heldBy: 'kind', isListed: true },
  locale: { probes: 'locale', heldBy: 'line', isListed: true },
  'engine-math': { probes: 'engine', heldBy: 'function' },
  'sort-order': { probes: 'engine', heldBy: 'function' },
} as const satisfies Record<string, KindOfSource>;

export type SourceKind = keyof typeof KINDS;

export const SOURCE_KINDS: Record<SourceKind, KindOfSource> = KINDS;

/** Later kinds can follow from earlier ones, so an earlier one is blamed where either would do. */
export const KINDS_IN_ORDER = Object.keys(KINDS) as SourceKind[];

export const isSourceKind = (kind: string): kind is SourceKind => Object.hasOwn(KINDS, kind);

export const isEngineKind = (kind: string): kind is 'engine-math' | 'sort-order' =>
  isSourceKind(kind) && KINDS[kind].probes === 'engine';
