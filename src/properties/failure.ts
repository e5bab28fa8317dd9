import { describeValue } from './describe.ts';
import { formatPlace } from './plan.ts';
import type { FailingCase } from './search.ts';

const indent = (text: string) => text.replace(/^(?=.)/gm, '  ');

/** PowerShell has no variables for one command, so there they are removed afterwards. */
function withSettings(command: string, settings: object, platform: string): string {
  const entries = Object.entries(settings);
  if (platform !== 'win32') return [...entries.map((entry) => entry.join('=')), command].join(' ');
  const removal = `Remove-Item ${entries.map(([name]) => `Env:${name}`).join(', ')}`;
  return [...entries.map(([name, value]) => `$env:${name}='${value}'`), command, removal].join('; ');
}

function describeError(error: unknown): string {
  if (typeof error === 'string' && error) return error;
  // Not `instanceof Error`: under Jest, the errors of Node's own modules are of another realm.
  const { message, name } = (error ?? {}) as Partial<Error>;
  return typeof message === 'string'
    ? message || `${name}, with no message`
    : `It threw ${describeValue(error)}.`;
}

const UNSTEADY = `It did not fail when it was made again from its seed and its path. Either it is drawn during the run, as with fc.gen(),
or the outcome also depends on something else, such as earlier cases, a clock or Math.random.`;

function titleOf({ place, caveat }: FailingCase): string {
  if (place.kind === 'stored') return 'A stored counterexample fails:';
  return caveat === 'not shrunk' ? 'Counterexample:' : 'Counterexample, shrunk:';
}

/** What a failing property prints: the case, what went wrong, and `command` with the settings that lead to it. */
export function describeFailure(found: FailingCase, seed: number, command: string, platform: string): string {
  const { text, place, error, caveat } = found;
  const isSteady = caveat !== 'does not fail again';
  const settings = { HELIO_SEED: seed, ...(isSteady && { HELIO_PATH: formatPlace(place) }) };
  return [
    titleOf(found),
    indent(text),
    'What went wrong:',
    indent(describeError(error).trimEnd()),
    isSteady ? 'To go straight to this case:' : `${UNSTEADY}\nTo repeat the search:`,
    indent(withSettings(command, settings, platform)),
  ].join('\n');
}
