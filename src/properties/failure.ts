import { formatPlace } from './plan.ts';
import type { FailingCase } from './search.ts';

const indent = (text: string) => text.replace(/^(?=.)/gm, '  ');

/** PowerShell has no variables for one command, so there they are removed afterwards. */
function withSettings(command: string, seed: number, path: string, platform: string): string {
  if (platform !== 'win32') return `HELIO_SEED=${seed} HELIO_PATH=${path} ${command}`;
  return `$env:HELIO_SEED='${seed}'; $env:HELIO_PATH='${path}'; ${command}; Remove-Item Env:HELIO_SEED, Env:HELIO_PATH`;
}

/** What a failing property prints: the case, what went wrong, and `command` with the settings that lead to the case. */
export function describeFailure(
  { text, place, error }: FailingCase,
  seed: number,
  command: string,
  platform: string,
): string {
  // Not `instanceof Error`: under Jest, the errors of Node's own modules are of another realm.
  const message = (error as Partial<Error> | undefined)?.message;
  return [
    place.kind === 'stored' ? 'A stored counterexample fails:' : 'Counterexample, shrunk:',
    indent(text),
    'What went wrong:',
    indent(String(message ?? error).trimEnd()),
    'To go straight to this case:',
    indent(withSettings(command, seed, formatPlace(place), platform)),
  ].join('\n');
}
