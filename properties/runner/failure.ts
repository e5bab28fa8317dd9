import type { Property } from './family.ts';
import { formatPlace } from './plan.ts';
import type { Counterexample } from './search.ts';

/** `-t` takes a regular expression, and one that matches nothing exits 0. */
function quoteName(name: string): string {
  const pattern = name.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  return `'${pattern.replaceAll("'", "'\\''")}'`;
}

/** What a failing property prints: the case, what went wrong, and one command for a POSIX shell. */
export function describeFailure(property: Property, seed: number, found: Counterexample): string {
  const indent = (text: string) => text.replace(/^(?=.)/gm, '  ');
  const settings = `HELIO_SEED=${seed} HELIO_PATH=${formatPlace(found.place)}`;
  return [
    found.place.kind === 'stored' ? 'A stored counterexample fails:' : 'Counterexample, shrunk:',
    indent(found.text),
    'What went wrong:',
    indent(found.error instanceof Error ? found.error.message.trimEnd() : String(found.error)),
    'To go straight to this case:',
    indent(`${settings} npx vitest run ${property.file} -t ${quoteName(property.name)}`),
  ].join('\n');
}
