import { readFile, rm } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import writeFileAtomic from 'write-file-atomic';

const ROOT = fileURLToPath(new URL('..', import.meta.url));
const NOTICES = 'THIRD-PARTY-NOTICES.txt';
const END_OF_APACHE = 'END OF TERMS AND CONDITIONS';

const BANNER = `/*! Contains code from stdlib. Copyright (c) The Stdlib Authors, under the Apache License 2.0, with parts
 * from other authors: see ${NOTICES} beside this file. Changed only by bundling. */`;

/** Each package's LICENSE and NOTICE, and the notices in its files; a text that several share appears once. */
async function collectNotices(files: readonly string[]): Promise<string> {
  const holders = new Map<string, Set<string>>();
  const note = (text: string, holder: string) => {
    const trimmed = text.trim();
    if (trimmed) holders.set(trimmed, (holders.get(trimmed) ?? new Set()).add(holder));
  };
  for (const file of files) {
    const dir = /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0];
    if (!dir) continue;
    const read = (path: string) => readFile(resolve(ROOT, dir, path), 'utf8');
    const { name, version } = JSON.parse(await read('package.json'));
    const holder = `${name} ${version}`;
    // After the Apache licence come the attributions, which differ from package to package.
    for (const part of (await read('LICENSE')).split(new RegExp(`(?<=${END_OF_APACHE})`))) note(part, holder);
    note(await read('NOTICE'), holder);
    const header = /^\/\*\*[\s\S]*?\*\//.exec(await read(resolve(ROOT, file)))?.[0] ?? '';
    note(/## Notice([\s\S]*)\*\/$/.exec(header)?.[1]?.replace(/^\* ?/gm, '') ?? '', holder);
  }
  const sections = [...holders].map(([text, names]) => `For ${[...names].sort().join(', ')}:\n\n${text}\n`);
  return ['stdlib.js is a bundle of the packages named below.\n', ...sections].join(
    `\n${'='.repeat(80)}\n\n`,
  );
}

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
  await writeFileAtomic(
    join(distDir, 'math', NOTICES),
    await collectNotices(Object.keys(metafile.inputs).sort()),
  );
}
