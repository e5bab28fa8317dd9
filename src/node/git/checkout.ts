import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { dirname, join, parse, relative } from 'node:path';
import { Refusal } from '../../contract/refusal.ts';
import { foldersUp } from '../bundle/packages.ts';
import { realPath } from '../files/paths.ts';
import { scratchFile } from '../files/scratch.ts';
import { shownPath } from '../files/source-lines.ts';
import { GitFailure, git } from './git.ts';
import { linkPackages } from './link-packages.ts';

/** With these, filling an index of our own runs nothing, leaves nothing out and writes nothing into the repository. */
const PLAIN_INDEX = ['splitIndex', 'sparseCheckout', 'fsmonitor'].flatMap((name) => [
  '-c',
  `core.${name}=false`,
]);
const SUBMODULE = /^160000 (\w+) \d\t(.*)$/s;

/** Writes a commit's files into `target`, and those of its submodules that are here. Gives their paths. */
async function writeTree(
  repository: string,
  commit: string,
  target: string,
  signal?: AbortSignal,
): Promise<string[]> {
  const env = { GIT_INDEX_FILE: scratchFile('index') };
  const settings = [...PLAIN_INDEX, '-c', `core.hooksPath=${scratchFile('no-hooks')}`];
  const inIndex = (...args: string[]) => git(repository, [...settings, ...args], { env, signal });
  // An empty one, so that no search for a configuration goes further up.
  await mkdir(join(target, '.git'), { recursive: true });
  await inIndex('read-tree', commit);
  await inIndex('checkout-index', '--all', '--force', `--prefix=${target.replaceAll('\\', '/')}/`);
  const paths: string[] = [];
  for (const entry of (await inIndex('ls-files', '--stage', '-z')).split('\0').filter(Boolean)) {
    const [, inner, path = entry.slice(entry.indexOf('\t') + 1)] = SUBMODULE.exec(entry) ?? [];
    if (inner === undefined) paths.push(join(target, path));
    else if (existsSync(join(repository, path, '.git')))
      for (const file of await writeTree(join(repository, path), inner, join(target, path), signal))
        paths.push(file);
  }
  return paths;
}

async function checkOutOnce(repository: string, commit: string, signal?: AbortSignal): Promise<string> {
  // The whole path is kept: packages are also found above a repository, and a page is named after its folder.
  const { root } = parse(repository);
  const mirror = realPath(scratchFile('commit'));
  const target = join(mirror, relative(root, repository));
  const files = await writeTree(repository, commit, target, signal).catch((error) => {
    if (!(error instanceof GitFailure)) throw error;
    throw new Refusal(
      `The commit ${commit} of ${shownPath(repository) || '.'} cannot be read: ${error.message}.`,
    );
  });
  const folders = new Set(
    [...new Set(files.map(dirname))].flatMap(foldersUp).filter((one) => one.startsWith(mirror)),
  );
  for (const folder of folders)
    await linkPackages(join(root, relative(mirror, folder)), folder, { repository, target });
  return target;
}

const made = new Map<string, { probe: string; done: Promise<string> }>();

/**
 * A temporary copy of a repository as it was at a commit, with today's installed packages. Its working tree, its index
 * and its `.git` are only read. The copy goes when the other temporary files do.
 */
export function checkOut(repository: string, commit: string, signal?: AbortSignal): Promise<string> {
  const key = JSON.stringify([repository, commit]);
  const known = made.get(key);
  if (known && existsSync(known.probe)) return known.done;
  const done = checkOutOnce(repository, commit, signal);
  made.set(key, { probe: dirname(scratchFile('')), done });
  done.catch(() => made.delete(key));
  return done;
}
