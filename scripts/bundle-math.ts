import { rm } from 'node:fs/promises';
import { resolve } from 'node:path';
import { build } from 'esbuild';
import { NOTICES, ROOT, writeNotices } from './notices.ts';

const BANNER = `/*! Contains code from stdlib. Copyright (c) The Stdlib Authors, under the Apache License 2.0, with parts
 * from other authors: see ${NOTICES} beside this file. Changed only by bundling. */`;

/** Replaces the emitted math/stdlib.js with a bundle, so that users install none of stdlib's packages. */
export async function bundleMath(distDir: string): Promise<void> {
  const outfile = resolve(distDir, 'math/stdlib.js');
  const { metafile } = await build({
    absWorkingDir: ROOT,
    entryPoints: ['src/math/stdlib.ts'],
    outfile,
    bundle: true,
    format: 'esm',
    platform: 'browser',
    target: 'es2022',
    minify: true,
    lineLimit: 200,
    legalComments: 'none',
    banner: { js: BANNER },
    metafile: true,
  });
  await rm(`${outfile}.map`, { force: true });
  await writeNotices(
    resolve(distDir, 'math'),
    'stdlib.js is a bundle of the packages named below.',
    metafile,
  );
}
