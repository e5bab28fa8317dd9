import { dirname, isAbsolute, join, resolve } from 'node:path';
import type { Message, Plugin } from 'esbuild';
import { currentReads, noteRead } from '../files/reads.ts';
import { foldersUp, isDependency } from './packages.ts';

/** These decide what an import means, and how a module is compiled. */
const SETTINGS = ['package.json', 'tsconfig.json'];
const EXTENSIONS = ['.ts', '.tsx', '.js', '.jsx', '.mts', '.mjs', '.json'];

/** The files that would mend an import that was not found. */
function missingFiles({ text, location }: Message, workingFolder: string): string[] {
  const specifier = /^Could not resolve "(\..*)"/.exec(text)?.[1];
  if (specifier === undefined || !location) return [];
  const path = resolve(workingFolder, dirname(location.file), specifier);
  const stems = [path.replace(/\.m?jsx?$/, ''), join(path, 'index')];
  return [path, ...stems.flatMap((stem) => EXTENSIONS.map((extension) => stem + extension))];
}

/** Notes each file that a build loads, also if the build fails. It has to come before any plugin that loads one. */
export function noteLoads(): Plugin {
  const reads = currentReads();
  return {
    name: 'note-loads',
    setup(build) {
      if (!reads) return;
      build.onLoad({ filter: /./, namespace: 'file' }, ({ path }) => {
        if (!isAbsolute(path) || isDependency(path)) return undefined;
        noteRead(path, reads);
        for (const folder of foldersUp(dirname(path)))
          for (const name of SETTINGS) noteRead(join(folder, name), reads);
        return undefined;
      });
      build.onEnd(({ errors }) => {
        const folder = build.initialOptions.absWorkingDir ?? process.cwd();
        for (const file of errors.flatMap((error) => missingFiles(error, folder))) noteRead(file, reads);
      });
    },
  };
}
