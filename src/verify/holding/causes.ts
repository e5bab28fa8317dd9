import type { FieldPath } from '../../protocol/experiment.ts';
import { type HeldSource, type Holding, type SourceLine, wholeKind } from '../../protocol/holding.ts';
import { isEngineKind, isSourceKind, SOURCE_KINDS, type SourceKind } from '../../protocol/source-kinds.ts';
import { hashText } from '../../state/strict/labels.ts';
import type { Context } from '../context.ts';
import type { Cause } from '../results/report.ts';
import { textAt, twinsOf } from './names.ts';

/** A cause with what it takes to hold it, which no report shows. */
export interface FoundCause extends Cause {
  /** The fields of a save that have been shown to make the fault. */
  readonly lost?: readonly FieldPath[];
  /** The shared variables that have, each as a cause of its own. */
  readonly shared?: readonly { readonly id: string; readonly cause: Cause }[];
}

export const asReported = ({ lost: _, shared: __, ...cause }: FoundCause): Cause => cause;

/** A save that loses more than this is to be written again, and not mended field by field. */
const MOST_CARRIED = 6;

const lineOf = ({ file, line }: SourceLine): SourceLine => ({ file, line });

const keyOf = ({ kind, name, at, via }: HeldSource) => JSON.stringify([kind, name, at, via]);

/** From the line's text, so that its numbers stay the same when other lines move or are fixed. */
function streamOf({ lines }: Context, name: string, places: readonly SourceLine[]): number {
  return (
    hashText(
      name + places.map((at) => `${textAt(lines, at)} ${twinsOf(lines, at).indexOf(at.line)}`).join(),
    ) >>> 0
  );
}

/** The sources to hold for a cause. None for one that is no source. */
export function sourcesOf(context: Context, cause: Cause): HeldSource[] {
  const { kind } = cause;
  if (!isSourceKind(kind)) return [];
  const { heldBy } = SOURCE_KINDS[kind];
  if (heldBy !== 'line') return [heldBy === 'kind' ? wholeKind(kind) : { kind, name: cause.name ?? kind }];
  return (cause.races ?? [cause]).map(({ file, line, via, name = kind }) => {
    // Code that was evaluated from a string has no line to find again.
    if (file === undefined || line === undefined || textAt(context.lines, { file, line }) === '')
      return wholeKind(kind);
    const at = { file, line };
    return {
      kind,
      name,
      at,
      ...(via && { via: lineOf(via) }),
      stream: streamOf(context, name, via ? [at, via] : [at]),
    };
  });
}

/** A suspect that there was no time to confirm is held too, so that it hides nothing behind it. */
export const canBeHeld = (context: Context, cause: FoundCause) =>
  cause.kind === 'shared-state'
    ? !context.info.isolate && !cause.name?.startsWith('globalThis')
    : sourcesOf(context, cause).length > 0 ||
      (cause.lost !== undefined && (context.holding.carried?.length ?? 0) < MOST_CARRIED);

/** The same object if all of the causes are held already. */
export function withCausesHeld(context: Context, holding: Holding, causes: readonly FoundCause[]): Holding {
  const { carried = [] } = holding;
  const lost = causes
    .flatMap((cause) => cause.lost ?? [])
    .filter(({ path }) => !carried.some((one) => one.path === path));
  const { variables = [] } = holding;
  const ids = causes.flatMap(({ shared = [] }) =>
    shared.flatMap(({ id }) => (variables.includes(id) ? [] : id)),
  );
  const known = new Set(holding.sources.filter(({ isReleased }) => !isReleased).map(keyOf));
  const added = causes
    .flatMap((cause) => sourcesOf(context, cause))
    .filter((source) => known.size < known.add(keyOf(source)).size);
  const modules = holding.modules || causes.some(({ kind }) => kind === 'shared-state');
  if (added.length + lost.length + ids.length === 0 && modules === holding.modules) return holding;
  // A line comes before its whole kind, so that it keeps its own numbers.
  const sources = [...holding.sources, ...added].sort((a, b) => Number(!a.at) - Number(!b.at));
  return {
    ...holding,
    sources,
    modules,
    ...(lost.length > 0 && { carried: [...carried, ...lost] }),
    ...(ids.length > 0 && { variables: [...variables, ...ids] }),
  };
}

/** For the checks that play in Node alone. */
export const withoutEngineKinds = (holding: Holding): Holding => ({
  ...holding,
  sources: holding.sources.filter(({ kind }) => !isEngineKind(kind)),
});

/** For `engines` and `build`: their second runs cannot tell where a call is made, so both runs hold each kind whole. */
export const inWholeKinds = (holding: Holding): Holding => ({
  ...holding,
  sources: holding.sources.map((source) => (source.at ? wholeKind(source.kind) : source)),
});

/** The kinds that `allBut` holds whole. */
export const CALL_KINDS: readonly SourceKind[] = ['ambient-random', 'wall-clock', 'locale'];

/** Every call of randomness, a clock or the locale is held, except those of `released`. */
export function allBut(holding: Holding, released: readonly HeldSource[]): Holding {
  const free = released.map((source) => ({ ...source, isReleased: true }) as const);
  return { ...holding, sources: [...free, ...holding.sources, ...CALL_KINDS.map(wholeKind)] };
}

/** Undoes `allBut`. */
export function knownSources({ sources }: Holding): readonly HeldSource[] {
  const released = sources.filter(({ isReleased }) => isReleased);
  const isAdded = (source: HeldSource) =>
    source.isReleased || (!source.at && CALL_KINDS.includes(source.kind));
  return released.length > 0 ? sources.filter((source) => !isAdded(source)) : sources;
}

/** "2 sources and the modules held", or nothing if the search holds nothing of its own. */
export function describeHolding({ sources, modules, throws, carried }: Holding): string | undefined {
  const parts = [
    sources.length > 0 && `${sources.length} ${sources.length > 1 ? 'sources' : 'source'}`,
    modules && 'shared state',
    throws && 'uncaught errors',
    carried && 'lost fields',
  ];
  const held = parts.filter(Boolean).join(' and ');
  return held ? `with ${held} held` : undefined;
}
