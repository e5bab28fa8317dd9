import { createHash } from 'node:crypto';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { Refusal } from '../../contract/refusal.ts';
import { toWire } from '../../protocol/wire.ts';
import type { FailureReplay, GoldenReplay, Replay } from '../../replay/replay.ts';
import type { FailureStore } from '../../verify/faults/store.ts';
import type { Counterexample } from '../../verify/trial/counterexample.ts';
import {
  fromReplay,
  type HeldInFailure,
  type SavedFailure,
  storedTrial,
  toReplay,
} from '../../verify/trial/saved-failure.ts';
import { isSameFile, realPath } from './paths.ts';
import { readReplay, writeReplay } from './replay-files.ts';
import { shownPath } from './source-lines.ts';

export const REPLAY_SUFFIX = '.replay.json';
/** `writeText` writes under such a name, and then renames. */
const DRAFT = /\.replay\.json\.\d+$/;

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

/** The simulation's module that a replay names. The first release did not follow links when it wrote that path. */
export function moduleOf({ module }: Replay, file: string): string | undefined {
  if (module === undefined) return undefined;
  const paths = [realPath(resolve(file)), file].map((from) => resolve(dirname(from), module));
  return paths.find(existsSync) ?? paths[1];
}

/** One simulation's folder of replays. */
export class ReplayFolder implements FailureStore {
  private readonly folder: string;
  private readonly simulation: string;
  private readonly module: string;
  private readonly openedMs = Date.now() + 1;

  constructor(out: string, simulation: string, module: string) {
    this.folder = join(out, folderName(simulation));
    this.simulation = simulation;
    this.module = module;
  }

  private get modulePath(): string {
    return relative(realPath(this.folder), realPath(this.module)).split(sep).join('/');
  }

  /** The module that the replay belongs to, if that is not ours and is still there. */
  otherModule(replay: Replay, file: string): string | undefined {
    const module = moduleOf(replay, file);
    return module && existsSync(module) && !isSameFile(module, this.module) ? module : undefined;
  }

  path(name: string): string {
    return shownPath(join(this.folder, name + REPLAY_SUFFIX));
  }

  async write(name: string, replay: FailureReplay | GoldenReplay): Promise<string> {
    await writeReplay(this.path(name), { ...replay, module: this.modulePath });
    return this.path(name);
  }

  /** Named by its content, so that finding the same failure again leaves one file. */
  saveFailure(counterexample: Counterexample, holding: HeldInFailure): Promise<string> {
    const replay = toReplay(this.simulation, counterexample, holding);
    const held = [replay.hold ?? [], holding.held ?? []].flat();
    return this.write(
      shortHash(toWire([this.modulePath, storedTrial(counterexample.trial), ...held])),
      replay,
    );
  }

  private names(): Promise<string[]> {
    return readdir(this.folder).catch((error: NodeJS.ErrnoException) => {
      if (error.code === 'ENOENT') return [];
      throw new Refusal(`${shownPath(this.folder)} cannot be used for replays: ${error.message}.`);
    });
  }

  /** The failures that earlier searches saved, leaving out those of another module with the same name. */
  async failures(): Promise<{ file: string; saved: SavedFailure }[]> {
    const found = [];
    for (const name of (await this.names()).filter((candidate) => candidate.endsWith(REPLAY_SUFFIX)).sort()) {
      const file = shownPath(join(this.folder, name));
      const replay = await readReplay(file);
      if (replay.kind === 'failure' && !this.otherModule(replay, file))
        found.push({ file, saved: fromReplay(replay, file) });
    }
    return found;
  }

  /**
   * Removes the drafts that a killed run left. Call it when the work is done: a draft that is older than this
   * object is then no other run's. A whole replay is kept, since a user's backup can have such a name too.
   */
  async removeDrafts(): Promise<void> {
    for (const name of (await this.names()).filter((candidate) => DRAFT.test(candidate))) {
      const file = join(this.folder, name);
      const isOld = (statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? Infinity) <= this.openedMs;
      // A draft does no harm, so a folder that may not be changed is no error.
      if (isOld) await readReplay(file).catch(() => rm(file).catch(() => {}));
    }
  }
}

/** A file as it is, or the replay files anywhere under a folder. A folder with none is no pass. */
export function findReplays(path: string): string[] {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return [path];
  const names = readdirSync(path, { recursive: true, encoding: 'utf8' }).filter((name) =>
    name.endsWith(REPLAY_SUFFIX),
  );
  if (names.length === 0) throw new Refusal(`${shownPath(path) || '.'} holds no *${REPLAY_SUFFIX} file.`);
  return names.sort().map((name) => join(path, name));
}
