import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

let folder: string | undefined;
let files = 0;
let users = 0;
let listener: ((folder: string | undefined) => void) | undefined;

function remove(): void {
  if (folder !== undefined) rmSync(folder, { recursive: true, force: true });
  folder = undefined;
  listener?.(undefined);
}

process.on('exit', remove);

/** Says when the folder has been made, and when it has been removed. There is one listener. */
export function watchScratch(onChange: typeof listener): void {
  listener = onChange;
}

/** A path for a temporary file, in a private folder that is removed when this process exits, if not before. */
export function scratchFile(name: string): string {
  if (folder === undefined) {
    folder = realpathSync(mkdtempSync(join(tmpdir(), 'helio-verify-')));
    listener?.(folder);
  }
  return join(folder, `${++files}-${name}`);
}

/** Removes the folder when the last piece of work on it is over, as the process may go on for long. */
export async function withScratch<Result>(work: () => Promise<Result>): Promise<Result> {
  users++;
  try {
    return await work();
  } finally {
    if (--users === 0) remove();
  }
}
