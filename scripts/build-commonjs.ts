import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { build } from 'esbuild';
import manifest from '../package.json' with { type: 'json' };

const RELATIVE_IMPORT = /(?:\bfrom |\bimport\(?) ?['"](\.\.?\/[^'"]+)\.[jt]s['"]/g;

/** The modules that `entries` lead to through the files with this extension, as paths in `dist` without it. */
function reachable(dist: string, entries: readonly string[], extension: string): string[] {
  const modules = new Set(entries);
  for (const module of modules) {
    for (const [, path] of readFileSync(join(dist, module + extension), 'utf8').matchAll(RELATIVE_IMPORT))
      modules.add(posix.join(posix.dirname(module), path as string));
  }
  return [...modules];
}

/**
 * Makes dist/cjs/ for the entry points with a `require` condition. It is file for file, so that they share their
 * modules: an `IoError` from /testing is then an instance of the class in /kernel.
 */
export async function buildCommonJs(dist: string): Promise<void> {
  const outdir = join(dist, 'cjs');
  const entries = Object.values(manifest.exports).flatMap((built) =>
    typeof built === 'string' ? [] : built.default.replace(/^\.\/dist\/(.*)\.js$/, '$1'),
  );
  await build({
    entryPoints: reachable(dist, entries, '.js').map((module) => join(dist, `${module}.js`)),
    outbase: dist,
    outdir,
    format: 'cjs',
    platform: 'node',
    target: 'es2023',
    legalComments: 'inline',
    logLevel: 'warning',
  });
  const types = reachable(dist, entries, '.d.ts').map((module) => `${module}.d.ts`);
  for (const file of [...types, 'math/THIRD-PARTY-NOTICES.txt']) cpSync(join(dist, file), join(outdir, file));
  writeFileSync(
    join(outdir, 'package.json'),
    `${JSON.stringify({ type: 'commonjs', sideEffects: false })}\n`,
  );
}
