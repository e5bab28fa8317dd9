import type { Context } from '../context.ts';

/** The part of a result that says what went wrong with loading a page. */
export function loadWarningsOf({ info, loadWarnings }: Context): { warnings?: string[] } {
  const warnings = info.page ? [...(loadWarnings?.() ?? [])] : [];
  return warnings.length > 0 ? { warnings } : {};
}
