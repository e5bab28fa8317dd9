import { expectString } from './arguments.ts';
import { IoError } from './file-system.ts';
import { encodeUtf8 } from './utf8.ts';

const MAX_NAME_BYTES = 255;

/** With the `u` flag a pair is one code point, so this matches only a surrogate that is not in a pair. */
const LONE_SURROGATE = /[\ud800-\udfff]/u;

/** The names that lead from the root to `path`. It refuses what a disk could not hold or would garble. */
export function splitPath(path: string): string[] {
  expectString('path', path);
  const refuse = (reason: string) => new IoError('EINVAL', path, { reason });
  if (path.includes('\0')) throw refuse('a path cannot hold a NUL');
  if (LONE_SURROGATE.test(path)) throw refuse('a path cannot hold a lone surrogate');
  const names: string[] = [];
  for (const name of path.split(/[/\\]/)) {
    if (name === '..') {
      if (names.pop() === undefined) throw refuse('".." leads above the root');
    } else if (encodeUtf8(name).length > MAX_NAME_BYTES) {
      throw refuse(`a name cannot be longer than ${MAX_NAME_BYTES} bytes`);
    } else if (name !== '' && name !== '.') names.push(name);
  }
  return names;
}

/** The one spelling of a path: its names joined by `/`. The root is `''`. */
export function normalizePath(path: string): string {
  return splitPath(path).join('/');
}
