import { type Cause, type CheckResult, isFailed, type Location, type Report } from '../verify/results.ts';
import { visible } from './text/visible.ts';

/** The line that `--json` prints, with no newline. What only a reader needs is left out. */
export function formatJson(report: Report): string {
  // JSON allows bidi controls, C1 controls and U+2028 as they are; terminals and line readers do not.
  return visible(stringify({ ...report, checks: report.checks.map(trimResult) }));
}

// Left out by position and not by name, since an input may have a field called `history` too.
function trimResult(result: CheckResult): CheckResult {
  if (!isFailed(result)) return result;
  return {
    ...result,
    history: undefined,
    thrownAt: result.thrownAt && trimLocation(result.thrownAt),
    cause: result.cause && trimCause(result.cause),
    otherCauses: result.otherCauses?.map(trimCause),
  };
}

function trimCause(cause: Cause): Cause {
  return { ...cause, excerpt: undefined, via: cause.via && trimLocation(cause.via) };
}

function trimLocation(location: Location): Location {
  return { ...location, excerpt: undefined };
}

/** `JSON.stringify`, except that `-0` keeps its sign. */
function stringify(value: unknown): string {
  if (Object.is(value, -0)) return '-0';
  if (typeof value !== 'object' || value === null) return JSON.stringify(value) ?? 'null';
  if (Array.isArray(value)) return `[${value.map(stringify).join(',')}]`;
  const fields = Object.entries(value).filter(([, field]) => field !== undefined);
  return `{${fields.map(([key, field]) => `${JSON.stringify(key)}:${stringify(field)}`).join(',')}}`;
}
