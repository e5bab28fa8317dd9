import { readdir, readFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Metafile } from 'esbuild';
import writeFileAtomic from 'write-file-atomic';

/** What a metafile's paths are relative to. */
export const ROOT = fileURLToPath(new URL('..', import.meta.url));
export const NOTICES = 'THIRD-PARTY-NOTICES.txt';
const END_OF_APACHE = 'END OF TERMS AND CONDITIONS';

/** Each package's LICENSE and NOTICE, and the notices in its files; a text that several share appears once. */
export async function writeNotices(folder: string, heading: string, { inputs }: Metafile): Promise<void> {
  const holders = new Map<string, Set<string>>();
  const note = (text: string, holder: string) => {
    const trimmed = text.trim();
    if (trimmed) holders.set(trimmed, (holders.get(trimmed) ?? new Set()).add(holder));
  };
  for (const file of Object.keys(inputs).sort()) {
    const dir = /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0];
    if (!dir) continue;
    const read = (path: string) => readFile(resolve(ROOT, dir, path), 'utf8');
    const names = await readdir(resolve(ROOT, dir));
    const readAll = async (stem: string) =>
      (await Promise.all(names.filter((name) => name.startsWith(stem)).map(read))).join('\n');
    const { name, version } = JSON.parse(await read('package.json'));
    const holder = `${name} ${version}`;
    // After the Apache licence come the attributions, which differ from package to package.
    for (const part of (await readAll('LICENSE')).split(new RegExp(`(?<=${END_OF_APACHE})`)))
      note(part, holder);
    note(await readAll('NOTICE'), holder);
    const header = /^\/\*\*[\s\S]*?\*\//.exec(await read(resolve(ROOT, file)))?.[0] ?? '';
    note(/## Notice([\s\S]*)\*\/$/.exec(header)?.[1]?.replace(/^\* ?/gm, '') ?? '', holder);
  }
  const sections = [...holders].map(([text, names]) => `For ${[...names].sort().join(', ')}:\n\n${text}\n`);
  await writeFileAtomic(join(folder, NOTICES), [`${heading}\n`, ...sections].join(`\n${'='.repeat(80)}\n\n`));
}
