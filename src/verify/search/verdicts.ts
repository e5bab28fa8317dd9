import { CHECK_NAMES, type CheckName, hasRules } from '../../contract/simulation.ts';
import type { Unseen } from '../../state/unseen.ts';
import { CHECKS } from '../checks/all.ts';
import type { Context } from '../context.ts';
import type { FaultList } from '../faults/fault-list.ts';
import { needsPreparing } from '../generate/preparer.ts';
import { describeHolding } from '../holding/causes.ts';
import { hasSameCause, newFaults } from '../results/faults.ts';
import { type CheckResult, type Failed, isFailed, type Report, type Undecided } from '../results/report.ts';
import { describePath } from '../results/wording.ts';
import type { CheckSelection } from '../settings.ts';
import type { SearchState } from './state.ts';

const BAILED = 'the search stopped at the first fault';

const NO_LATE_JOINERS = 'no save is loaded as another player while `local` diverges';

const NEVER_SAVES = '`canSave` was false in every frame, so nothing was saved';
const NO_FRAMES = 'no case had a frame to play: from the start, `done` holds or no move is allowed';

export function describeUnseen(unseen: readonly Unseen[]): string {
  const places = unseen.map(({ path, what }) => `${what} at ${describePath(path)}`);
  return `cannot see ${places.join(', ')}; write an \`observe\` that returns plain data, or \`ignore\` the path`;
}

export function whyNotRun(
  check: CheckName,
  { info, traits }: Context,
  { named }: CheckSelection,
): Pick<Undecided, 'reason' | 'needs' | 'unasked'> | undefined {
  const { lacks, askWith } = CHECKS[check];
  const unasked = named.includes(check) ? undefined : ({ unasked: true } as const);
  const ownReason = info.skip[check];
  if (ownReason !== undefined) return ownReason ? { reason: ownReason } : undefined;
  const useless = traits.uselessChecks[check];
  if (useless !== undefined) return useless ? { reason: useless, ...unasked } : undefined;
  const lacking = lacks?.(info);
  const needs = lacking && (traits.neededHooks[check] ?? lacking);
  if (needs) return { reason: `no ${needs}`, needs, ...unasked };
  return askWith !== undefined && unasked
    ? { reason: `runs only when asked for, with ${askWith}`, ...unasked }
    : undefined;
}

/** Whether a check is left out only because nobody has asked for it. */
export const isUnasked = (check: CheckName, { info }: Context, { listed, named }: CheckSelection) =>
  listed.includes(check) && !named.includes(check) && info.skip[check] === undefined;

/** The result of a check that found no fault. */
function withoutFault(
  check: CheckName,
  context: Context,
  state: SearchState,
  selection: CheckSelection,
  { explainedByControl, holding, closed }: FaultList,
): CheckResult {
  const blocker = explainedByControl.get(check) ?? state.findings.blocker(check, undefined);
  const runs = state.runsOf(check);
  const reasons = [...state.unavailable.values()].flatMap((place) =>
    place.check === check ? place.reason : [],
  );
  const missing =
    check === 'locale' && reasons.length > 1
      ? [`${reasons[0]}, nor did ${reasons.length - 1} more`]
      : reasons;
  const reason =
    (state.findings.hasBailed ? BAILED : undefined) ??
    (blocker &&
      `proves nothing while \`${blocker}\` diverges; fix that and check again, as more faults may remain`) ??
    (missing.length > 0 && (runs === 0 || (check === 'engines' && selection.enginesNamed))
      ? missing.join('; ')
      : undefined) ??
    state.inconclusive.get(check) ??
    (check === 'restore' && state.neverSaves ? NEVER_SAVES : undefined) ??
    (runs === 0 ? 'no case was compared' : undefined) ??
    (state.unseen.length > 0 && !hasRules(check) ? describeUnseen(state.unseen) : undefined) ??
    (hasRules(check) ? state.blanks.whyNotHeld(check, context.info[check]) : undefined) ??
    state.blanks.whyNoMatch(context) ??
    (state.hasStepped || !needsPreparing(context.info) ? undefined : NO_FRAMES) ??
    (state.changeShare > 0 ? undefined : context.traits.advice.neverChanges);
  const couldNotRun = !blocker && runs === 0 && missing.length > 0 && !selection.named.includes(check);
  if (reason) return { check, verdict: couldNotRun ? 'skipped' : 'inconclusive', runs, reason };
  const ranOn =
    check === 'engines'
      ? selection.engines.filter((engine) => state.isAvailable({ kind: 'engine', engine }))
      : [];
  const note = [
    ranOn.map((engine) => context.runners.engineLabel(engine)).join(', '),
    state.notes.get(check),
    check === 'restore' && closed.has('local') && !context.traits.localIsWindow && NO_LATE_JOINERS,
    ...missing,
    describeHolding(holding),
  ]
    .filter(Boolean)
    .join('; ');
  return { check, verdict: 'match', runs, ...(note && { note }) };
}

/** Points at the earlier check that tells the same fault. */
function foldInto(earlier: readonly CheckResult[], failed: Failed): Failed {
  const same = earlier.filter(isFailed).find((other) => hasSameCause(other, failed));
  return same ? { ...failed, sameAs: same.check } : failed;
}

/** A check's first fault, with the causes of its later ones. */
function withLaterCauses(first: Failed, faults: readonly Failed[]): Failed {
  const later = faults.filter((fault) => fault.check === first.check && !hasSameCause(fault, first));
  const otherCauses = [
    ...(first.otherCauses ?? []),
    ...later.flatMap(({ cause }) => (cause?.confirmed ? cause : [])),
  ];
  const moreFaults = later.some(
    ({ verdict, cause, moreFaults }) => moreFaults || (verdict === 'diverged' && !cause?.confirmed),
  );
  return { ...first, ...(otherCauses.length > 0 && { otherCauses }), ...(moreFaults && { moreFaults }) };
}

export function listResults(
  context: Context,
  state: SearchState,
  selection: CheckSelection,
  list: FaultList,
  /** Of a check that was not asked for, and has run in part all the same. */
  unasked?: CheckResult,
): CheckResult[] {
  const results: CheckResult[] = [];
  for (const check of CHECK_NAMES) {
    const skipped = whyNotRun(check, context, selection);
    const own = list.byCheck.get(check);
    if (own) results.push(foldInto(results, withLaterCauses(own, newFaults(list))));
    else if (!selection.listed.includes(check)) continue;
    // Few games have two ways to one result, so the rest are not told of it.
    else if (check === 'properties' && skipped?.needs && skipped.unasked) continue;
    else if (unasked?.check === check) results.push(unasked);
    else if (skipped) results.push({ check, verdict: 'skipped', runs: 0, ...skipped });
    else if (list.crash && !(list.holding.throws && results.some(isFailed)))
      results.push(foldInto(results, { ...list.crash, check }));
    else if (
      list.withKnown.has(check) &&
      (list.closed.has(check) || (hasRules(check) && !state.findings.isOpen(check, 0)))
    )
      results.push({ check, verdict: 'skipped', runs: 0, reason: 'it ends at a fault of the baseline' });
    else results.push(withoutFault(check, context, state, selection, list));
  }
  // A crash of the first run is no one check's, and goes by the first that it has kept from a verdict.
  const { crash } = list;
  if (crash)
    crash.check =
      results.filter(isFailed).find((result) => hasSameCause(result, crash))?.check ?? crash.check;
  return results;
}

export function overallVerdict(
  results: readonly CheckResult[],
  named: readonly CheckName[],
): Pick<Report, 'verdict' | 'reason'> {
  for (const verdict of ['diverged', 'violated'] as const) {
    if (results.some((result) => result.verdict === verdict)) return { verdict };
  }
  for (const verdict of ['crashed', 'inconclusive'] as const) {
    const result = results.find((candidate) => candidate.verdict === verdict);
    if (result && 'reason' in result) return { verdict, reason: result.reason ?? '' };
  }
  const refused = results.find(({ check, verdict }) => verdict === 'skipped' && named.includes(check));
  if (refused && 'reason' in refused) {
    return {
      verdict: 'inconclusive',
      reason: `\`${refused.check}\` was asked for and did not run: ${refused.reason}`,
    };
  }
  return results.some(({ verdict }) => verdict === 'match')
    ? { verdict: 'match' }
    : { verdict: 'inconclusive', reason: 'no check ran' };
}
