// The sentences that the terminal, the HTML report and JUnit share. Callers escape users' text with `visible`.
import { countFrames } from '../../contract/case.ts';
import { nameRule } from '../../contract/simulation.ts';
import type { Difference } from '../../state/diff.ts';
import type {
  Cause,
  CheckResult,
  Failed,
  Location,
  LostField,
  Report,
  Verdict,
} from '../../verify/results/report.ts';
import { count, describeCalls } from '../../verify/results/wording.ts';
import { describeStart } from './inputs.ts';

export const MARKS: Readonly<Record<Verdict, string>> = {
  match: '✓',
  diverged: '✗',
  violated: '✗',
  crashed: '!',
  inconclusive: '?',
  skipped: '-',
};

export const LOSSES: Readonly<Record<LostField['how'], string>> = {
  missing: 'missing',
  added: 'added',
  reordered: 'reordered',
  'turned-to-null': 'turned to null',
  'precision-lost': 'precision lost',
  changed: 'changed',
  unshared: 'no longer shared',
  'save-changed': 'the save changed after it was taken',
};

const FIELD_HEADINGS: Partial<Record<Cause['kind'], [label: string, before: string, after: string]>> = {
  'local-state': ['local', 'one player', 'the other'],
  'view-write': ['wrote', 'without view', 'with view'],
  'lossy-input': ['lost', 'sent', 'received'],
};

/** What a cause's `fields` are called, and their two values. */
export function headingsOfFields({ kind }: Cause): Failed['labels'] & { label: string } {
  const [label, expected, actual] = FIELD_HEADINGS[kind] ?? ['lost', 'before saving', 'after loading'];
  return { label, expected, actual };
}

/** A cause's fields, unless its summary already says all there is of the only one. */
export function tabledFields({ fields = [], summary }: Cause): LostField[] {
  const [only, ...others] = fields;
  const isSaid = only && summary.includes(`(${only.before} before saving, ${only.after} after loading)`);
  return isSaid && others.length === 0 ? [] : fields;
}

export const MORE_FAULTS =
  'more faults remain: with this held the runs still differ, so fix it and check again';

/** The empty path is all of what was compared: a state, or one side of a rule's `{ expected, actual }`. */
export const pathLabel = (path: string) => path || '(value)';

/**
 * The checks that get a line, with each reason given once. Those that were skipped and that nobody asked for are left
 * out, unless they are why nothing ran.
 */
export function listedChecks({ checks }: Report): CheckResult[] {
  const noneRan = checks.every(({ verdict }) => verdict === 'skipped');
  const listed = checks.filter((result) => noneRan || !('unasked' in result));
  return listed.map((result) => {
    if (result.verdict !== 'inconclusive') return result;
    const first = listed.find((other) => other.verdict === 'inconclusive' && other.reason === result.reason);
    return first === result ? result : { ...result, reason: `as for ${first?.check}` };
  });
}

/** The reason for a report's verdict, unless one of its checks gives it. */
export const ownReason = ({ reason, checks }: Report) =>
  checks.some((result) => 'reason' in result && result.reason === reason) ? undefined : reason;

export function describeLocation({ file, line }: Partial<Location>): string {
  return line === undefined ? (file ?? '') : `${file}:${line}`;
}

/** "diverged at frame 2", or just the verdict. */
export function describeVerdict(result: { verdict: Verdict; frame?: number }): string {
  return 'frame' in result ? `${result.verdict} at frame ${result.frame}` : result.verdict;
}

/** What follows the verdict on a check's own line. */
export function describeResult(report: Report, result: CheckResult): string {
  if (result.verdict === 'match') return count(result.runs, 'case') + (result.note ? `; ${result.note}` : '');
  if (!('frame' in result)) return result.reason;
  if (result.sameAs) return `the same fault as in ${result.sameAs}`;
  const planned = report.plannedCases ?? 0;
  const found =
    result.example !== undefined
      ? `the example ${JSON.stringify(result.example)}`
      : result.exploredCase
        ? `explored case ${result.exploredCase}`
        : `case ${result.runs}${planned >= result.runs ? ` of ${planned}` : ''}`;
  const length =
    result.inputFrames < result.originalFrames
      ? `shrunk from ${count(result.originalFrames, 'frame')} to ${result.inputFrames}`
      : count(result.inputFrames, 'frame');
  return `${found}, ${length}`;
}

/** "37 of 100 cases in 30.0 s, stopped early: time ran out". */
export function describeSearch(report: Report): string {
  const { cases, plannedCases = cases, elapsedMs, stopped } = report;
  const played = cases < plannedCases ? `${cases} of ${count(plannedCases, 'case')}` : count(cases, 'case');
  const parts = [`${played} in ${(elapsedMs / 1000).toFixed(elapsedMs < 1000 ? 2 : 1)} s`];
  if (stopped === 'interrupted') parts.push('stopped early: interrupted');
  if (stopped === 'fault') parts.push('stopped at the first fault');
  if (stopped === 'time')
    parts.push(cases < plannedCases ? 'stopped early: time ran out' : 'until time ran out');
  const skipped = report.checks.filter((result) => result.verdict === 'skipped' && !result.unasked).length;
  if (skipped > 0) parts.push(`${count(skipped, 'check')} skipped`);
  if (report.hold) parts.push(describeHold(report.hold));
  return parts.join(', ');
}

export const describeHold = (hold: readonly string[]) => `with ${hold.join(' and ')} held`;

export const describeCause = (cause: Cause) => (isSuspect(cause) ? '(unconfirmed) ' : '') + cause.summary;

/** A fault in one sentence. */
export function describeFaultBriefly({ check, cause, invariant, reason, verdict }: Failed): string {
  if (invariant !== undefined) return `${nameRule(check, invariant)} broke`;
  if (cause) return describeCause(cause);
  return reason?.split('\n')[0] ?? verdict;
}

/** The line to look at first: the user's own, where the cause is in a dependency. */
export function lineOfFault({ cause, thrownAt, write }: Failed): Partial<Location> | undefined {
  return [cause?.via, cause, thrownAt, write].find((location) => location?.file !== undefined);
}

export function describeBranch({ branch, labels }: Failed): string | undefined {
  return branch && `in frame ${branch.frame}, only one run (${labels[branch.takenBy]}) comes here`;
}

export const describeWrite = ({ path }: NonNullable<Failed['write']>) =>
  `\`${pathLabel(path)}\` is written here`;

export function describeWorld(world: Failed['case']): string {
  return `${describeStart(world)}, ${count(countFrames(world.inputs), 'frame')}`;
}

/** A note on a difference that its two values do not show. */
export function describeChange({ change, scale, ulps }: Difference): string {
  if (change) return change;
  if (scale !== 'last-bits') return '';
  return ulps === undefined ? 'last bits' : `last bits (${count(ulps, 'ulp')})`;
}

function describeDelay({ frame, saveFrames }: Failed): string | undefined {
  const saves = saveFrames.filter((saved) => saved <= frame);
  if (saves.length === 0) return undefined;
  const frames = frame - saves.reduce((latest, saved) => Math.max(latest, saved));
  const save = saves.length > 1 ? 'the last save' : 'the save';
  return frames === 0 ? `at once, in the frame of ${save}` : `${count(frames, 'frame')} after ${save}`;
}

/** What is known of a failure besides its cause, each under a short label. */
export function listFacts(failure: Failed): [label: string, text: string][] {
  const { failures, attempts } = failure.reproduced;
  const rate = `the shrunk case failed in ${failures} of ${count(attempts, 'run')}`;
  const facts = {
    shows: describeDelay(failure),
    flaky: failures < attempts && rate,
  };
  return Object.entries(facts).filter((fact): fact is [string, string] => Boolean(fact[1]));
}

/** `Math.sin(0.5)`. A name that is a whole call already, like `new Date()`, is left as it is. */
export function describeCall(call: NonNullable<Cause['call']>): string {
  const name = call.name.replace(/\(\)$/, '');
  return name.endsWith(')') ? name : `${name}(${call.arguments.join(', ')})`;
}

/** Named, but not confirmed by experiment. An `unknown` cause claims nothing, so it needs no such mark. */
export function isSuspect(cause: Cause): boolean {
  return !cause.confirmed && cause.kind !== 'unknown';
}

/** What stands beside the verdict of a game whose replays may not hold on another engine. */
export function engineLines({ engineCalls }: Report): string[] {
  return engineCalls
    ? [
        `replays are tied to this engine, as others round these calls differently: ${describeCalls(engineCalls)}; try others with --engines`,
      ]
    : [];
}

/** What stands before a cause's line. A guess is never given as the place. */
export const labelOfPlace = ({ confirmed }: Cause) => (confirmed ? 'at' : 'suspect');
