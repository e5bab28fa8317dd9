import type { Context } from '../context.ts';
import { listed } from '../results/wording.ts';
import { noVerdict } from './no-verdict.ts';
import type { NoVerdict } from './results.ts';

/** The part of a result that says what went wrong with loading a page. */
export function loadWarningsOf({ info, loadWarnings }: Context): { warnings?: string[] } {
  const warnings = info.page ? [...(loadWarnings?.() ?? [])] : [];
  return warnings.length > 0 ? { warnings } : {};
}

/** A page without its script plays the same every time, and that says nothing of the game. */
export function whyPageIsIncomplete({ missingScripts }: Context): NoVerdict | undefined {
  const missing = missingScripts?.() ?? [];
  if (missing.length === 0) return undefined;
  return noVerdict(
    `the page did not get ${listed(missing)}, so its code was not all there; build or copy each script into the page's folder, or put an empty file there for one that the game does not need`,
  );
}
