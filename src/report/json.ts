import {
  type Cause,
  type CheckResult,
  type Failed,
  isFailed,
  type Location,
  type Report,
} from '../verify/results/report.ts';
import { jsonLine } from './text/json-line.ts';

/** The line that `--json` prints, with no newline. Histories, screens and excerpts of source are left out. */
export function formatJson(report: Report): string {
  const reach = report.reach && { ...report.reach, history: undefined };
  return jsonLine({
    ...report,
    checks: report.checks.map(trimResult),
    faults: report.faults.map(trimResult),
    reach,
  });
}

// Left out by position and not by name, since an input may have a field called `history` too.
function trimResult(result: CheckResult): CheckResult {
  if (!isFailed(result)) return result;
  return {
    ...result,
    history: undefined,
    screens: undefined,
    thrownAt: withoutExcerpt(result.thrownAt),
    branch: withoutExcerpt(result.branch),
    write: result.write && trimWrite(result.write),
    cause: result.cause && trimCause(result.cause),
    otherCauses: result.otherCauses?.map(trimCause),
  };
}

function trimCause(cause: Cause): Cause {
  const trim = <Place extends Pick<Cause, 'via'>>(place: Place) => ({
    ...place,
    excerpt: undefined,
    via: withoutExcerpt(place.via),
  });
  return { ...trim(cause), races: cause.races?.map(trim) };
}

function trimWrite({ excerpt: _, callers, ...write }: NonNullable<Failed['write']>) {
  return { ...write, ...(callers && { callers: callers.map(({ file, line }) => ({ file, line })) }) };
}

function withoutExcerpt<Place extends Location>(location: Place | undefined): Place | undefined {
  return location && { ...location, excerpt: undefined };
}
