import { realpathSync, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, sep } from 'node:path';
import { fileURLToPath } from 'node:url';

export const withSlashes = (path: string) => path.split(sep).join('/');

export const isMarkup = (file: string) => /\.html?$/i.test(file);

export const needsCompiling = (file: string) => /\.([cm]?ts|[jt]sx)$/.test(file);

export function isInside(folder: string, file: string): boolean {
  const path = relative(folder, file);
  return path !== '..' && !path.startsWith(`..${sep}`) && !isAbsolute(path);
}

/** Nothing for a URL that is not that of a file on this machine. */
export function pathOfUrl(url: string): string | undefined {
  try {
    return fileURLToPath(url);
  } catch {
    return undefined;
  }
}

/** The path with its links followed, as far as it exists. */
export function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return dirname(path) === path ? path : join(realPath(dirname(path)), basename(path));
  }
}

export function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** Whatever the spelling: through a link, a mount, or in other letter case. */
export function isSameFile(a: string, b: string): boolean {
  const [first, second] = [a, b].map((path) => statSync(path, { bigint: true }));
  // Some file systems have no numbers for their files.
  return first?.ino ? first.ino === second?.ino && first.dev === second.dev : realPath(a) === realPath(b);
}
