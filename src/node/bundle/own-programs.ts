import { existsSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { BuildOptions } from 'esbuild';
import { scratchFile } from '../files/scratch.ts';
import { bundle } from './esbuild.ts';
import { leavePackages, ownFile, RESOLVE_AS_NODE } from './packages.ts';

/** Bundles one of our own `*.entry.ts` programs, which `path` names from `src/`. */
export function bundleProgram(path: string, options?: BuildOptions): Promise<string> {
  // Not with the tsconfig.json of whichever project this package is installed in.
  return bundle({ entryPoints: [ownFile(path)], tsconfigRaw: {}, ...options });
}

const built = new Map<string, { text: Promise<string>; outfile: string; done: Promise<string> }>();

/** A temporary file with what `make` gives. It is written again if it has been removed, but made only once. */
export function ownProgram(name: string, make: () => Promise<string>, type = 'mjs'): Promise<string> {
  const known = built.get(name);
  if (known && existsSync(dirname(known.outfile))) return known.done;
  const text = known ? known.text.catch(make) : make();
  const outfile = scratchFile(`helio-entry.${type}`);
  const done = text.then((code) => writeFile(outfile, code)).then(() => outfile);
  built.set(name, { text, outfile, done });
  return done;
}

/** A bundled program as a temporary file that Node can start. One file starts faster than many. */
export function programFile(path: string): Promise<string> {
  return ownProgram(path, () => bundleProgram(path, { ...RESOLVE_AS_NODE, plugins: [leavePackages] }));
}

/** The programs that every check starts. They are CommonJS, which Node starts sooner, and the build bundles them ahead. */
export const SCRIPTS = {
  sandbox: 'sandbox/node/child.entry.ts',
  watchdog: 'sandbox/node/watchdog.entry.ts',
  thread: 'sandbox/node/thread.entry.ts',
  guard: 'node/process/orphan-guard.entry.ts',
};

export const AS_SCRIPT: BuildOptions = {
  ...RESOLVE_AS_NODE,
  format: 'cjs',
  banner: { js: "'use strict';" },
  define: { 'import.meta.url': '__filename' },
};

/** One of those as a temporary file. The source tree has none that is built. */
export function scriptFile(name: keyof typeof SCRIPTS): Promise<string> {
  const built = ownFile(`scripts/${name}.cjs`);
  const make = () => (existsSync(built) ? readFile(built, 'utf8') : bundleProgram(SCRIPTS[name], AS_SCRIPT));
  return ownProgram(name, make, 'cjs');
}
