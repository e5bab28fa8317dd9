import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { MENTION } from '../usage.ts';

export interface NamedGame {
  /** A simulation's module or a page, or else a replay file or a folder of them. */
  readonly kind: 'simulation' | 'replays';
  readonly path: string;
}

const IMPORT = /\bimport\s*\{[\w\s,]*\}\s*from\b/g;
const CALL =
  /\bverify(Simulation|Replays)\(\s*(?:(['"`])([^'"`$\\]+)\2|new URL\(\s*(['"`])([^'"`$\\%?#]+)\4\s*,\s*import\.meta\.url,?\s*\))\s*(?:,?\s*\)|,\s*\{([^{}]*)\})/g;
/** These options name more files, and a spread may hold them. */
const MORE_FILES = /\b(simulation|from|corpus)\b|\.\.\./;

/** The games that a test file's text names. Nothing if some are known only by running it. */
export function namedGames(text: string, testFile: string): NamedGame[] | undefined {
  const code = text.replace(IMPORT, (names) => (/\bas\b/.test(names) ? names : ''));
  const calls = [...code.matchAll(CALL)].filter((call) => !MORE_FILES.test(call[6] ?? ''));
  if (calls.length !== code.match(MENTION)?.length) return undefined;
  return calls.map(([, name, , path, , url = path]) => ({
    kind: name === 'Simulation' ? 'simulation' : 'replays',
    path: path && existsSync(path) ? resolve(path) : resolve(dirname(testFile), url as string),
  }));
}
