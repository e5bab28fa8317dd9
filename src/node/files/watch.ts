import { changedFiles, type FilesRead } from './reads.ts';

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
    const changed = changedFiles(reads);
    if (changed.length === 0) return;
    clearInterval(timer);
    onChange(changed);
  }, POLL_MS);
  return () => clearInterval(timer);
}
