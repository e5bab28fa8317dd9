import { dirname, join, relative, resolve, sep } from 'node:path';
import { Refusal } from '../../contract/refusal.ts';
import { isFile, isInside, realPath, withSlashes } from '../files/paths.ts';
import { shownPath } from '../files/source-lines.ts';

import { checkOut } from './checkout.ts';
import { GitFailure, git } from './git.ts';

/** Another version of a simulation. */
export interface OldCode {
  /** What the user called it. */
  readonly name: string;
  /** Makes its files, if they have to be made. */
  open(): Promise<{
    readonly module: string;
    /** What its files lack, a sentence for each. */
    readonly gaps: readonly string[];
    /** Where one of today's files would be in it. */
    pathOf(file: string): string;
    /** The text without the paths of temporary files: `v1.2:src/ball.ts`, as `git show` takes it. */
    shown(text: string): string;
  }>;
}

/** `--end-of-options` keeps a ref from being read as one. It takes two steps, since `:/text` can have no suffix. */
async function findCommit(repository: string, ref: string): Promise<string | undefined> {
  const parse = (name: string) =>
    git(repository, ['rev-parse', '--verify', '--quiet', '--end-of-options', name]);
  try {
    const object = await parse(ref);
    return /^[\da-f]+$/.test(object) ? await parse(`${object}^{commit}`) : undefined;
  } catch (error) {
    if (error instanceof GitFailure) return undefined;
    throw error;
  }
}

interface Found {
  readonly commit: string;
  readonly ref: string;
}

/** A clone for CI has no branch of its own but the one that it builds, so a remote's branch of the name will do. */
async function findRef(repository: string, given: string): Promise<Found | undefined> {
  const own = await findCommit(repository, given);
  if (own) return { commit: own, ref: given };
  const branch = given.replace(/[~^@].*/s, '');
  if (!branch || (await findCommit(repository, branch))) return undefined;
  const remotes = (await git(repository, ['remote'])).split('\n');
  for (const remote of new Set(['origin', ...remotes.filter(Boolean)])) {
    const commit = await findCommit(repository, `refs/remotes/${remote}/${given}`);
    if (commit) return { commit, ref: `${remote}/${given}` };
  }
  return undefined;
}

function atCommit(repository: string, { commit, ref }: Found, file: string, signal?: AbortSignal): OldCode {
  const path = relative(repository, file);
  return {
    name: ref,
    async open() {
      const { root, gaps } = await checkOut(repository, commit, signal);
      if (!isInside(repository, file) || !isFile(join(root, path)))
        throw new Refusal(
          `${ref} has no file ${withSlashes(path)}. If the simulation had another path then, give it as <ref>:<path>.${gaps.map((gap) => ` ${gap}`).join('')}`,
        );
      const spellings = [withSlashes(relative(process.cwd(), root)), withSlashes(root)].map(
        (one) => `${one}/`,
      );
      return {
        module: join(root, path),
        gaps,
        pathOf: (other) => join(root, relative(repository, other)),
        shown: (text) =>
          [...spellings, root + sep].reduce((so, one) => so.replaceAll(one, () => `${ref}:`), text),
      };
    },
  };
}

/** `against` is a module's path, a commit of the repository that `module` is in, or `<commit>:<path>`. */
export async function findOldCode(against: string, module: string, signal?: AbortSignal): Promise<OldCode> {
  if (isFile(against)) {
    const file = realPath(resolve(against));
    return {
      name: shownPath(file),
      open: async () => ({ module: file, gaps: [], pathOf: (same) => same, shown: (text) => text }),
    };
  }
  const today = realPath(module);
  const neither = `${JSON.stringify(against)} is not a file`;
  const repository = await git(dirname(today), ['rev-parse', '--show-toplevel']).then(realPath, (error) => {
    if (!(error instanceof GitFailure)) throw error;
    throw new Refusal(`${neither}, and git finds no repository for ${shownPath(module)}: ${error.message}.`);
  });
  const whole = await findRef(repository, against);
  if (whole) return atCommit(repository, whole, today, signal);
  const [, ref, path = ''] = /^([^:]+):(.+)$/s.exec(against) ?? [];
  const found = ref && (await findRef(repository, ref));
  if (!found)
    throw new Refusal(
      `${neither}, nor a commit of this repository. A shallow clone may have to fetch it first.`,
    );
  // As for git, the path is from the repository's root, unless it starts with a dot.
  const file = /^\.\.?\//.test(path) ? realPath(resolve(path)) : join(repository, path);
  return atCommit(repository, found, file, signal);
}
