import { anyIndex } from '../../state/path.ts';
import { type CheckResult, type Failed, isFailed, type Report } from './report.ts';

/** Faults are told apart by their causes, whichever checks have shown them. */
function faultKey({ check, verdict, invariant, reason, thrownAt, cause }: Failed): string {
  if (verdict === 'violated') return JSON.stringify([verdict, invariant]);
  if (verdict === 'crashed') return JSON.stringify([verdict, thrownAt?.file, thrownAt?.line ?? reason]);
  const { kind, confirmed, name, file, line, via, fields } = cause ?? {};
  const field = kind === 'incomplete-save' && anyIndex(fields?.[0]?.path ?? '');
  return JSON.stringify([kind, name, field, file, line, via?.file, via?.line, confirmed || check]);
}

export const hasSameCause = (a: Failed, b: Failed) => faultKey(a) === faultKey(b);

/** A check's first fault alone, for where its later ones are listed by themselves. */
export function withoutLaterCauses({ faults }: Report, result: CheckResult): CheckResult {
  if (!isFailed(result)) return result;
  const { otherCauses = [], moreFaults = false } = faults.find((fault) => hasSameCause(fault, result)) ?? {};
  return { ...result, otherCauses, moreFaults };
}
