import { dirname } from 'node:path';
import { test } from 'vitest';
import { findReplays } from '../node/files/replay-folder.ts';
import { shownPath } from '../node/files/source-lines.ts';
import type { File } from '../options/kinds.ts';
import type { ReplayOptions } from '../options/tables.ts';
import { formatReplayed } from '../report/against.ts';
import { visible } from '../report/text/visible.ts';
import { fail, findFile, NO_TIMEOUT } from './paths.ts';
import { run } from './run.ts';

/** Declares a test for a replay file, or for each one under a folder. No file is ever changed. */
export function verifyReplays(fileOrFolder: File, options: ReplayOptions = {}): void {
  for (const file of findReplays(findFile(fileOrFolder)).map(shownPath)) {
    test(options.engine ? `${file} on ${options.engine}` : file, NO_TIMEOUT, async ({ task }) => {
      // vitest may have been started from outside the project.
      const project = options.project ?? dirname(task.file.filepath);
      const result = await run({ command: 'replay', file, options: { ...options, project } }, task);
      for (const warning of result.warnings ?? []) console.warn(visible(`${file}: ${warning}`));
      if (result.verdict !== 'match') fail(formatReplayed(file, result));
    });
  }
}
