import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { type BuildOptions, build } from 'esbuild';
import { AS_SCRIPT, SCRIPTS } from '../src/node/bundle/own-programs.ts';
import { ROOT, writeNotices } from './notices.ts';

const BUNDLE = {
  absWorkingDir: ROOT,
  bundle: true,
  target: 'es2022',
  tsconfigRaw: {},
} satisfies BuildOptions;

/** Makes dist/scripts/, so that no check has to bundle the programs that it starts. */
export async function bundleScripts(dist: string): Promise<void> {
  const outdir = join(dist, 'scripts');
  const { metafile } = await build({
    ...BUNDLE,
    ...AS_SCRIPT,
    entryPoints: Object.entries(SCRIPTS).map(([out, path]) => ({
      out,
      in: join(dist, path.replace(/ts$/, 'js')),
    })),
    outdir,
    outExtension: { '.js': '.cjs' },
    metafile: true,
  });
  await writeNotices(outdir, 'The scripts in this folder hold code from the packages named below.', metafile);
}

/** Replaces the emitted recorder with one classic script. It does nothing where there is no page, as on a server that renders one. */
export async function bundleRecorder(dist: string): Promise<void> {
  const outfile = join(dist, 'recorder.js');
  const banner = { js: 'if (typeof document !== "undefined") {' };
  await build({
    ...BUNDLE,
    entryPoints: ['src/recorder.ts'],
    outfile,
    format: 'iife',
    minify: true,
    banner,
    footer: { js: '}' },
  });
  await rm(`${outfile}.map`, { force: true });
}

/** Replaces the emitted command and vitest job with bundles: reading their hundreds of modules would double their start. */
export async function bundleVerifier(dist: string): Promise<void> {
  await build({
    ...BUNDLE,
    entryPoints: [join(dist, 'cli', 'main.js'), join(dist, 'vitest', 'job.js')],
    outbase: dist,
    outdir: dist,
    allowOverwrite: true,
    splitting: true,
    // Beside node/bundle/, whose modules find our files by their own address.
    chunkNames: 'node/chunks/[name]-[hash]',
    format: 'esm',
    platform: 'node',
    packages: 'external',
  });
}
