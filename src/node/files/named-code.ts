// A replay may come from anyone. These are the two things in one that choose code to run, and what it may choose.
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, relative, resolve, sep } from 'node:path';
import type { Replay } from '../../replay/replay.ts';
import type { SavedFailure } from '../../verify/trial/saved-failure.ts';
import { foldersUp, isDependency, manifestIn } from '../bundle/packages.ts';
import { ENGINE_NAMES } from '../engines/find.ts';

import { isInside, realPath } from './paths.ts';

/** The simulation's module that a replay names. The first release did not follow links when it wrote that path. */
export function moduleOf({ module }: Replay, file: string): string | undefined {
  if (module === undefined) return undefined;
  const paths = [realPath(resolve(file)), file].map((from) => resolve(dirname(from), module));
  return paths.find(existsSync) ?? paths[1];
}

/** Such a folder holds the downloads too. */
const holdsHome = (folder: string) => isInside(folder, realPath(homedir()));

/** The workspace, or else the nearest package or repository. */
function findProject(from: string): string | undefined {
  const has = (folder: string, ...names: string[]) => names.some((name) => existsSync(join(folder, name)));
  const folders = foldersUp(from).filter((folder) => !holdsHome(folder));
  return (
    folders.find(
      (folder) => has(folder, 'pnpm-workspace.yaml') || 'workspaces' in Object(manifestIn(folder)),
    ) ??
    folders.find((folder) => has(folder, 'package.json', '.git')) ??
    (folders.length > 0 && has(from, 'node_modules') ? from : undefined)
  );
}

/** Whether the replay `file` may name this module, for someone who works in the folder `from`. */
export function isInProject(module: string, file: string, from = '.'): boolean {
  const [real, start] = [realPath(resolve(module)), realPath(resolve(from))];
  const project = findProject(start);
  const root = project ?? start;
  if (!isInside(root, real) || isDependency(relative(root, real))) return false;
  if (project) return true;
  // A page needs no package, but such a folder may as well be the one for downloads. Files that came together lie together.
  const folder = realPath(dirname(resolve(file)));
  const [top = ''] = relative(root, folder).split(sep);
  if (holdsHome(root)) return top === '.helio' || top === 'golden';
  return top === '..' || !isInside(join(root, top), real);
}

/** The engine of a failure's second run, if that is not a known one's name. */
export function programOf({ trial: { second } }: Pick<SavedFailure, 'trial'>): string | undefined {
  const engine = second?.place?.kind === 'engine' ? second.place.engine : undefined;
  return ENGINE_NAMES.some((name) => name === engine) ? undefined : engine;
}

export function describeProgram(program: string): string {
  return `names the program ${JSON.stringify(program)} as its engine, which only you may choose: give an engine that you trust with --engines`;
}
