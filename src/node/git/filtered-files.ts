/** Files that git would pass through a filter's program, such as those of Git LFS or git-crypt. No such program is run. */

import { copyFile, lstat, readFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { isFile } from '../files/paths.ts';
import { git } from './git.ts';

const LFS_POINTER = /^version https:\/\/git-lfs\S+\noid sha256:((\w\w)(\w\w)\w{60})\n/;
const MAX_POINTER_BYTES = 1024;

export const splitAtNul = (text: string) => text.split('\0').filter(Boolean);

/** The settings that name a program which filling an index or checking it out would run. */
export async function programSettings(repository: string): Promise<string[]> {
  const keys = splitAtNul(await git(repository, ['config', '--list', '--name-only', '-z']));
  return keys.filter((key) => /^(filter\..+\.(smudge|clean|process|required)|hook\..+\.event)$/s.test(key));
}

async function inLfsStore(file: string, gitFolder: string): Promise<string | undefined> {
  if ((await lstat(file)).size > MAX_POINTER_BYTES) return undefined;
  const [, id, ...folders] = LFS_POINTER.exec(await readFile(file, 'utf8')) ?? [];
  return [id && join(gitFolder, 'lfs', 'objects', ...folders, id)].find((stored) => stored && isFile(stored));
}

/**
 * Gives each of these files in `target` its real content: from LFS's store, or from the working tree if the file is the
 * same there. An entry is a line of `ls-files --stage`. Gives the paths of the others, which stay as git stores them.
 */
export async function restoreFiltered(
  repository: string,
  inRepository: (...args: string[]) => Promise<string>,
  entries: ReadonlyMap<string, string>,
  target: string,
): Promise<string[]> {
  if (entries.size === 0) return [];
  const gitFolder = resolve(repository, await inRepository('rev-parse', '--git-common-dir'));
  const today = new Set(splitAtNul(await inRepository('ls-files', '--stage', '-z')));
  const modified = new Set(splitAtNul(await inRepository('ls-files', '--modified', '-z')));
  const raw: string[] = [];
  for (const [path, entry] of entries) {
    const isSame = today.has(entry) && !modified.has(path) && isFile(join(repository, path));
    const source = (await inLfsStore(join(target, path), gitFolder)) ?? (isSame && join(repository, path));
    if (source) await copyFile(source, join(target, path));
    else raw.push(path);
  }
  return raw;
}
