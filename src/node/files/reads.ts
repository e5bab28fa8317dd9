import { AsyncLocalStorage } from 'node:async_hooks';
import { statSync } from 'node:fs';
import { isAbsolute, relative, resolve, sep } from 'node:path';
import { isDependency } from '../bundle/packages.ts';
import { realPath } from './paths.ts';

/** The user's files that a result depends on. */
export interface FilesRead {
  /** Each with the stamp that it had just before it was read. One that was looked for and not found is here too. */
  readonly files: Map<string, string>;
  /** A page may ask for any file of these, unless it is hidden. */
  readonly folders: Set<string>;
}

const tracked = new AsyncLocalStorage<FilesRead>();

export const noReads = (): FilesRead => ({ files: new Map(), folders: new Set() });

/** Differs after the file has been written, replaced, made or removed. */
export function stampOf(file: string): string {
  try {
    const stats = statSync(file);
    return stats.isDirectory() ? 'folder' : `${stats.mtimeMs} ${stats.size} ${stats.ino}`;
  } catch {
    return 'missing';
  }
}

/** Adds to `reads` whatever `work` notes, as it does so. */
export function trackReads<Result>(reads: FilesRead, work: () => Result): Result {
  return tracked.run(reads, work);
}

/** For a reader whose callbacks come from a server or another process, and so cannot tell whose work they do. */
export const currentReads = (): FilesRead | undefined => tracked.getStore();

/** Call before the file is read, so that a change in between is not lost. Installed packages are left out. */
export function noteRead(file: string, reads = currentReads()): void {
  const path = resolve(file);
  if (reads && !reads.files.has(path) && !isDependency(path)) reads.files.set(path, stampOf(path));
}

/** Notes what another process has read. */
export function noteStamps(files: Iterable<readonly [string, string]>, reads = currentReads()): void {
  for (const [file, stamp] of files) if (reads && !reads.files.has(file)) reads.files.set(file, stamp);
}

/** Whether the file was read, or might be in other play. */
export function mayRead({ files, folders }: FilesRead, file: string): boolean {
  const real = realPath(resolve(file));
  const isServedFrom = (folder: string) => {
    const path = relative(realPath(folder), real);
    return !isAbsolute(path) && !path.split(sep).some((part) => part.startsWith('.'));
  };
  return files.has(resolve(file)) || files.has(real) || [...folders].some(isServedFrom);
}

/**
 * Polling sees a file that an editor replaces or that is not there yet, and works on shared folders and in containers,
 * where no events come. Only a game's own files are asked, which takes about a millisecond for 500.
 */
const POLL_MS = 50;

/**
 * Calls `onChange` once, when some of the files have changed. `reads` may grow meanwhile. Gives a function that stops
 * watching.
 */
export function watchReads(reads: Pick<FilesRead, 'files'>, onChange: (files: string[]) => void): () => void {
  const timer = setInterval(() => {
    const changed = [...reads.files].flatMap(([file, stamp]) => (stampOf(file) === stamp ? [] : file));
    if (changed.length === 0) return;
    clearInterval(timer);
    onChange(changed);
  }, POLL_MS);
  return () => clearInterval(timer);
}
