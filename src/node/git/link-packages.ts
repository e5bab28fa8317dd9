import { existsSync, readdirSync, statSync } from 'node:fs';
import { mkdir, symlink } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';
import { isDependency } from '../bundle/packages.ts';
import { isInside, realPath } from '../files/paths.ts';

const isFolder = (path: string) => statSync(path, { throwIfNoEntry: false })?.isDirectory() === true;

/** Hidden folders are the tools' own, and those write there. */
function packagesIn(folder: string): string[] {
  const names = isFolder(folder) ? readdirSync(folder).filter((name) => !name.startsWith('.')) : [];
  return names.flatMap((name) =>
    name.startsWith('@') ? packagesIn(join(folder, name)).map((inner) => join(name, inner)) : name,
  );
}

/**
 * Makes the packages that are installed in `from` be found in `to`, a folder of a copy of the repository. A workspace's
 * packages lead into that copy, or the old code would run with some of today's.
 */
export async function linkPackages(
  from: string,
  to: string,
  { repository, target }: { repository: string; target: string },
): Promise<void> {
  for (const name of packagesIn(join(from, 'node_modules'))) {
    const [installed, link] = [realPath(join(from, 'node_modules', name)), join(to, 'node_modules', name)];
    // A `node_modules` that was committed as a link may lead to the user's own files.
    if (!isFolder(installed) || existsSync(link) || realPath(dirname(link)) !== dirname(link)) continue;
    const inRepository = relative(repository, installed);
    const isOwn = isInside(repository, installed) && !isDependency(join(inRepository, 'package.json'));
    await mkdir(dirname(link), { recursive: true });
    // Windows lets anyone make a junction.
    await symlink(isOwn ? join(target, inRepository) : installed, link, 'junction');
  }
}
