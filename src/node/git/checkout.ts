import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { dirname, join, parse, relative } from 'node:path';
import { Refusal } from '../../contract/refusal.ts';
import { listed } from '../../verify/results/wording.ts';
import { foldersUp } from '../bundle/packages.ts';
import { realPath } from '../files/paths.ts';
import { scratchFile } from '../files/scratch.ts';
import { shownPath } from '../files/source-lines.ts';
import { programSettings, restoreFiltered, splitAtNul } from './filtered-files.ts';
import { GitFailure, git } from './git.ts';
import { linkPackages } from './link-packages.ts';

/** With these, filling an index of our own leaves nothing out and writes nothing into the repository. */
const PLAIN_INDEX = ['core.splitIndex=false', 'core.sparseCheckout=false'];
const SUBMODULE = /^160000 (\w+) /;
const PLAIN_FILE = /^100/;

/** A copy of a commit. */
export interface Checkout {
  readonly root: string;
  /** What it lacks, a sentence for each. They matter only if the game does not play as it did. */
  readonly gaps: readonly string[];
}

/** Writes a commit's files into `target`, and those of its submodules that are here. Gives their paths. */
async function writeTree(
  repository: string,
  commit: string,
  target: string,
  gaps: string[],
  signal?: AbortSignal,
): Promise<string[]> {
  const programs = await programSettings(repository);
  const odd = programs.find((key) => key.includes('='));
  if (odd) throw new GitFailure(`the setting ${odd} names a program, and cannot be turned off`);
  const turnedOff = [...programs.map((key) => `${key}=`), `core.hooksPath=${scratchFile('no-hooks')}`];
  const settings = [...PLAIN_INDEX, ...turnedOff].flatMap((setting) => ['-c', setting]);
  const inRepository = (...args: string[]) => git(repository, [...settings, ...args], { signal });
  const env = { GIT_INDEX_FILE: scratchFile('index') };
  const inIndex = (args: string[], input = '') =>
    git(repository, [...settings, ...args], { env, signal, input });
  // An empty one, so that no search for a configuration goes further up.
  await mkdir(join(target, '.git'), { recursive: true });
  await inIndex(['read-tree', commit]);
  await inIndex(['checkout-index', '--all', '--force', `--prefix=${target.replaceAll('\\', '/')}/`]);
  const lines = splitAtNul(await inIndex(['ls-files', '--stage', '-z']));
  const entries = new Map(lines.map((entry) => [entry.slice(entry.indexOf('\t') + 1), entry]));

  const filtered = new Map<string, string>();
  const attributes = await inIndex(
    ['check-attr', '--cached', '--stdin', '-z', 'filter'],
    [...entries.keys()].join('\0'),
  );
  for (const [, path = '', filter] of attributes.matchAll(/([^\0]*)\0filter\0([^\0]*)\0/g)) {
    const entry = entries.get(path) ?? '';
    const isSmudged = ['smudge', 'process'].some((key) => programs.includes(`filter.${filter}.${key}`));
    if (isSmudged && PLAIN_FILE.test(entry)) filtered.set(path, entry);
  }
  const raw = await restoreFiltered(repository, inRepository, filtered, target);
  if (raw.length > 0)
    gaps.push(
      `git's filters were not run on ${listed(raw)}. If the game needs that, check the commit out in a folder of its own, and give the module there.`,
    );

  const paths: string[][] = [];
  for (const [path, entry] of entries) {
    const [inner, folder] = [SUBMODULE.exec(entry)?.[1], join(repository, path)];
    const leaveOut = (why: string) => {
      gaps.push(`The submodule ${shownPath(folder)} was left out, as ${why}.`);
      return [];
    };
    if (inner === undefined) paths.push([join(target, path)]);
    else if (!existsSync(join(folder, '.git'))) leaveOut('it is not checked out');
    else
      paths.push(
        await writeTree(folder, inner, join(target, path), gaps, signal).catch((error) =>
          error instanceof GitFailure
            ? leaveOut(`its commit ${inner} has to be fetched first`)
            : Promise.reject(error),
        ),
      );
  }
  return paths.flat();
}

async function checkOutOnce(repository: string, commit: string, signal?: AbortSignal): Promise<Checkout> {
  // The whole path is kept: packages are also found above a repository, and a page is named after its folder.
  const { root } = parse(repository);
  const mirror = realPath(scratchFile('commit'));
  const target = join(mirror, relative(root, repository));
  const gaps: string[] = [];
  const files = await writeTree(repository, commit, target, gaps, signal).catch((error) => {
    if (!(error instanceof GitFailure)) throw error;
    throw new Refusal(
      `The commit ${commit} of ${shownPath(repository) || '.'} cannot be read: ${error.message}. A partial clone gets its files with \`git diff --stat ${commit}\`.`,
    );
  });
  const folders = new Set(
    [...new Set(files.map(dirname))].flatMap(foldersUp).filter((one) => one.startsWith(mirror)),
  );
  for (const folder of folders)
    await linkPackages(join(root, relative(mirror, folder)), folder, { repository, target });
  return { root: target, gaps };
}

const made = new Map<string, { scratchFolder: string; done: Promise<Checkout> }>();

/**
 * A temporary copy of a repository as it was at a commit, with today's installed packages. Its working tree, its index
 * and its `.git` are only read. The copy goes when the other temporary files do.
 */
export function checkOut(repository: string, commit: string, signal?: AbortSignal): Promise<Checkout> {
  const key = JSON.stringify([repository, commit]);
  const known = made.get(key);
  if (known && existsSync(known.scratchFolder)) return known.done;
  const done = checkOutOnce(repository, commit, signal);
  made.set(key, { scratchFolder: dirname(scratchFile('')), done });
  done.catch(() => made.delete(key));
  return done;
}
