import type { SourceLine } from '../../protocol/holding.ts';
import { anyIndex } from '../../state/path.ts';
import { type CheckResult, type Failed, isFailed, type Report } from './report.ts';

/** Faults are told apart by their causes, whichever checks have shown them. */
export function identify(
  { check, verdict, invariant, reason, thrownAt, cause }: Failed,
  nameOf: (at: SourceLine) => unknown,
): unknown[] {
  const place = ({ file, line }: Partial<SourceLine> = {}) => (file && line ? nameOf({ file, line }) : null);
  if (verdict === 'violated') return [verdict, check, invariant];
  if (verdict === 'crashed') return [verdict, place(thrownAt) ?? reason];
  const { kind, confirmed, name = null, via, fields } = cause ?? {};
  const field = kind === 'incomplete-save' && anyIndex(fields?.[0]?.path ?? '');
  return [kind, name, field, place(cause), place(via), confirmed || check];
}

const faultKey = (fault: Failed) => JSON.stringify(identify(fault, (at) => at));

export const hasSameCause = (a: Failed, b: Failed) => faultKey(a) === faultKey(b);

/** Those that are not in the baseline. */
export const newFaults = ({ faults }: { faults: readonly Failed[] }) => faults.filter(({ known }) => !known);

/** A check's first fault alone, for where its later ones are listed by themselves. */
export function withoutLaterCauses({ faults }: Report, result: CheckResult): CheckResult {
  if (!isFailed(result)) return result;
  const { otherCauses = [], moreFaults = false } = faults.find((fault) => hasSameCause(fault, result)) ?? {};
  return { ...result, otherCauses, moreFaults };
}
