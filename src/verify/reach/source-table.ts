import type { CheckName } from '../../contract/simulation.ts';
import { readsAmbient } from '../../contract/validate.ts';
import { isSourceKind, SOURCE_KINDS } from '../../protocol/source-kinds.ts';
import type { Context } from '../context.ts';
import type { SourceResult } from '../results/reach.ts';
import type { Cause, CheckResult, Failed } from '../results/report.ts';
import type { SearchState } from '../search/state.ts';
import type { CodeSource } from './code-map.ts';
import { byPosition, type CodeReach, hasRun } from './code-reach.ts';
import { locateSource } from './locate-source.ts';
import { findModuleState } from './module-state.ts';
import { sitesIn, survey } from './survey.ts';
import type { TestedCode } from './tested-code.ts';

type Source = Omit<SourceResult, 'status'>;

/** In the user's own code, the text of these calls has already shown whether they name a locale. */
const KNOWN_BY_TEXT = /^(Intl\.|toLocale|localeCompare)/;
const keyOf = ({ name, file, line, via }: Source) => JSON.stringify([name, file, line, via?.file, via?.line]);

function asSource({ kind, name = kind, file, line, via }: Partial<Cause> & Pick<Cause, 'kind'>): Source[] {
  if (!isSourceKind(kind) || !SOURCE_KINDS[kind].isListed || file === undefined || line === undefined)
    return [];
  return [{ kind, file, line, name, ...(via && { via: { file: via.file, line: via.line } }) }];
}

/**
 * Plays some cases with probes, to find the sources that no text shows: those in dependencies, and a date's local parts.
 * It also notes `moduleState`.
 */
export async function surveySources(
  context: Context,
  tested: TestedCode,
  wasCutShort: boolean,
): Promise<Source[]> {
  const { cases, unmatched, hasRead } = tested;
  if (!hasRead && Object.keys(context.info.importReads ?? {}).length === 0) return [];
  if (hasRead && !wasCutShort) tested.moduleState = await findModuleState(context, tested);
  const played = cases.filter((one) => !wasCutShort || !unmatched.has(one));
  const sites = sitesIn(await survey(context, played, ['ambient', 'locale']));
  return sites.flatMap(({ kind, name, stack }) => asSource({ kind, name, ...locateSource(context, stack) }));
}

/** What a search knows of its sources. */
export interface SourceEvidence {
  readonly reach: CodeReach;
  readonly state: SearchState;
  readonly results: readonly CheckResult[];
  readonly faults: readonly Failed[];
  /** The checks that have diverged for a cause that is not held. */
  readonly closed: ReadonlySet<CheckName>;
  readonly surveyed: readonly Source[];
}

/** Every source in the user's own code, and those in dependencies that ran. The calls of one function on one line are one. */
export function listSources({ info, holding }: Context, evidence: SourceEvidence): SourceResult[] {
  const { reach, state, results, faults, closed, surveyed } = evidence;
  const hasVaried = (check: CheckName) =>
    !closed.has(check) &&
    results.some((result) => result.check === check && ['match', 'diverged'].includes(result.verdict));

  /** Of a source that has run. */
  function statusOf(
    source: Source,
    block?: number,
    isInDoubt = false,
  ): Pick<SourceResult, 'status' | 'held'> {
    const { kind } = source;
    if (holding.vouched.some((name) => name === SOURCE_KINDS[kind].vouchedAs))
      return { status: 'untested', held: true };
    const check = kind === 'locale' ? 'locale' : 'repeat';
    const isVaried =
      hasVaried(check) &&
      (check === 'locale' || !readsAmbient(info.importReads) || hasVaried('process')) &&
      !holding.sources.some((held) => held.kind === kind && !held.at);
    const isTested = !isInDoubt && (block === undefined || state.tested.blocks[check].has(block));
    return { status: isVaried && isTested && !state.findings.hasBailed ? 'no-effect' : 'untested' };
  }

  const table = new Map<string, SourceResult>();
  // A source that is found in several ways keeps the worst of its statuses.
  const ranks = ['no-effect', 'not-reached', 'untested', 'fault'];
  const add = (source: Source, result: Pick<SourceResult, 'status' | 'held'>) => {
    const { kind, file, line, name, via } = source;
    const known = table.get(keyOf(source));
    if (known && ranks.indexOf(known.status) >= ranks.indexOf(result.status)) return;
    table.set(keyOf(source), { kind, file, line, ...result, name, ...(via && { via }) });
  };
  const causes = faults.flatMap(({ cause, otherCauses = [] }) => [...(cause ? [cause] : []), ...otherCauses]);
  const inText = new Set(reach.code.sources.map(keyOf));
  // A function that is handed on is called on another line, which no text connects with this one.
  const isCalledIn = (calls: readonly Source[], name: string) =>
    calls.some((call) => call.name === name && !inText.has(keyOf(call)));
  const isInDoubt = ({ name, isHandedOn, guards = [] }: CodeSource) =>
    isHandedOn
      ? isCalledIn(causes.flatMap(asSource), name) || !isCalledIn(surveyed, name)
      : guards.some((block) => !hasRun(reach, block));
  for (const source of reach.code.sources) {
    if (!hasRun(reach, source.block)) add(source, { status: 'not-reached' });
    else add(source, statusOf(source, source.block, isInDoubt(source)));
  }
  const ownFiles = new Set(reach.code.blocks.map(({ file }) => file));
  for (const source of surveyed) {
    const isKnown =
      table.has(keyOf(source)) || (ownFiles.has(source.file) && KNOWN_BY_TEXT.test(source.name));
    if (!isKnown) add(source, statusOf(source));
  }
  for (const cause of causes)
    for (const source of cause.name ? asSource(cause) : [])
      add(source, { status: cause.confirmed ? 'fault' : 'untested' });
  const at = ({ file = '', line = 0 }: Partial<Source> = {}) => ({ file, line, column: 0 });
  return [...table.values()].sort((a, b) => byPosition(at(a), at(b)) || byPosition(at(a.via), at(b.via)));
}
