import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { expect } from 'vitest';
import { toPath } from '../api/options.ts';
import type { File } from '../options/kinds.ts';
import { plain } from '../report/terminal/palette.ts';

/** The verifier bounds its own time, by its limits on a search and on a hook. */
export const NO_TIMEOUT = { timeout: 0 };

/** jsdom has a class of its own for these. */
const isUrl = (value: unknown): value is URL => typeof (value as URL | undefined)?.href === 'string';

/** Under jsdom and happy-dom, Vite turns `new URL(path, import.meta.url)` into the file's address on a server. */
function pathOfUrl({ href, protocol, pathname }: URL): string {
  if (protocol === 'file:') return toPath(href);
  const { __vitest_worker__: worker } = globalThis as { __vitest_worker__?: { config?: { root?: string } } };
  const path = decodeURIComponent(pathname);
  return path.startsWith('/@fs/')
    ? resolve(path.replace(/^\/@fs(\/(?=\w:))?/, ''))
    : join(worker?.config?.root ?? process.cwd(), path);
}

/** A relative path is looked for in the working directory, and then beside the test file. */
export function findFile(file: File): string {
  if (isUrl(file)) return pathOfUrl(file);
  const path = toPath(file);
  const { testPath } = expect.getState();
  if (!testPath || existsSync(path)) return path;
  const beside = resolve(dirname(testPath), file);
  return existsSync(beside) ? beside : path;
}

/** The same options with a path for each URL. */
export function withPaths<Options extends object>(options: Options): Options {
  const entries = Object.entries(options).map(([key, value]) => [
    key,
    isUrl(value) ? pathOfUrl(value) : value,
  ]);
  return Object.fromEntries(entries);
}

/** The stack would only show the verifier's own lines. */
export function fail(report: string): never {
  throw Object.assign(new Error(`\n${plain(report)}\n`), { stack: '' });
}
