import { CHECK_NAMES } from '../contract/simulation.ts';
import { describeMissing, findEngine, listEngines } from '../node/engines/find.ts';
import type { CheckSelection } from '../verify/search/verdicts.ts';
import type { CheckOptions } from './options.ts';

/** Works out which checks and engines the options ask for. Naming engines asks for that check too. */
export async function select({ checks, engines }: CheckOptions): Promise<CheckSelection> {
  const named = CHECK_NAMES.filter((check) => checks?.includes(check) || (check === 'engines' && engines));
  const listed = checks ? named : CHECK_NAMES;
  if (engines) {
    // This refuses a name that is no engine's before any work is done.
    const statuses = await Promise.all([...new Set(engines)].map(findEngine));
    const missingEngines = statuses.flatMap((status) => (status.found ? [] : describeMissing(status)));
    return { listed, named, engines: [...new Set(engines)], enginesNamed: true, missingEngines };
  }
  const installed = named.includes('engines') ? await listEngines() : [];
  const others = installed.filter(({ found, name }) => found && name !== 'node').map(({ name }) => name);
  return { listed, named, engines: others, enginesNamed: false };
}
