import { createHash } from 'node:crypto';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { basename, join, relative } from 'node:path';
import { Refusal } from '../../contract/refusal.ts';
import type { FailureReplay, GoldenReplay, Replay } from '../../replay/replay.ts';
import { moduleOf } from './named-code.ts';
import { isSameFile, realPath, withSlashes } from './paths.ts';
import { writeReplay } from './replay-files.ts';
import { shownPath } from './source-lines.ts';

export const REPLAY_SUFFIX = '.replay.json';

/** On some drives and in archives, macOS puts a `._` file of its own beside each file. */
const isReplayName = (file: string) => file.endsWith(REPLAY_SUFFIX) && !basename(file).startsWith('._');

export const shortHash = (text: string) => createHash('sha256').update(text).digest('hex').slice(0, 8);

/** A name is the user's text, so one that is not safe as a folder's name on every system is replaced. */
export function folderName(simulation: string): string {
  const safe = simulation
    .replace(/[^\p{L}\p{N}_-]+/gu, '-')
    .replace(/^-+|-+$/g, '')
    .replace(/^(.{48}).+$/u, '$1');
  const isReserved = /^(con|prn|aux|nul|com\d|lpt\d)$/i.test(safe);
  return safe === simulation && !isReserved ? safe : `${safe || 'simulation'}-${shortHash(simulation)}`;
}

/** The module that a replay belongs to, if that is not `module` and is still there. */
export function otherModule(replay: Replay, file: string, module: string): string | undefined {
  const named = moduleOf(replay, file);
  return named && existsSync(named) && !isSameFile(named, module) ? named : undefined;
}

/** How the replays in this folder name a module. */
export function pathToModule(folder: string, module: string): string {
  return withSlashes(relative(realPath(folder), realPath(module)));
}

/** One simulation's folder of replays. */
export class ReplayFolder {
  readonly simulation: string;
  readonly module: string;
  private readonly folder: string;

  constructor(out: string, simulation: string, module: string) {
    this.folder = join(out, folderName(simulation));
    this.simulation = simulation;
    this.module = module;
  }

  get modulePath(): string {
    return pathToModule(this.folder, this.module);
  }

  path(name: string): string {
    return shownPath(join(this.folder, name + REPLAY_SUFFIX));
  }

  async write(name: string, replay: FailureReplay | GoldenReplay): Promise<string> {
    await writeReplay(this.path(name), { ...replay, module: this.modulePath });
    return this.path(name);
  }

  /** Those of its replays, as `path` takes them. */
  async names(): Promise<string[]> {
    const files = await readdir(this.folder).catch((error: NodeJS.ErrnoException) => {
      if (error.code === 'ENOENT') return [];
      throw new Refusal(`${shownPath(this.folder)} cannot be used for replays: ${error.message}.`);
    });
    return files
      .filter(isReplayName)
      .sort()
      .map((file) => file.slice(0, -REPLAY_SUFFIX.length));
  }
}

/** A file as it is, or the replay files anywhere under a folder. A folder with none is no pass. */
export function findReplays(path: string): string[] {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return [path];
  const names = readdirSync(path, { recursive: true, encoding: 'utf8' }).filter(isReplayName);
  if (names.length === 0) throw new Refusal(`${shownPath(path) || '.'} holds no *${REPLAY_SUFFIX} file.`);
  return names.sort().map((name) => join(path, name));
}
