import { createHash } from 'node:crypto';
import { existsSync, statSync } from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { type Case, mergeSpans } from '../../contract/case.ts';
import { Refusal } from '../../contract/refusal.ts';
import type { HoldName } from '../../contract/simulation.ts';
import type { SimulationInfo } from '../../contract/validate.ts';
import { formatReplay } from '../../replay/format.ts';
import { isOfSimulation, type Reached } from '../../replay/replay.ts';
import type { Corpus, CorpusEntry } from '../../verify/explore/corpus.ts';
import { readReplay, writeReplay } from './replay-files.ts';
import { otherModule, pathToModule, REPLAY_SUFFIX } from './replay-folder.ts';
import { shownPath } from './source-lines.ts';

/** A folder of cases and recordings. Several simulations may share one, as each file says whose it is. */
export class CorpusFolder implements Corpus {
  /** Files that were passed over, as they belong to other simulations. */
  foreign = 0;
  private readonly folder: string;
  private readonly simulation: Pick<SimulationInfo, 'name' | 'page'>;
  private readonly module: string;
  private readonly hold: readonly HoldName[];

  constructor(
    folder: string,
    simulation: CorpusFolder['simulation'],
    module: string,
    hold: readonly HoldName[] = [],
  ) {
    this.hold = hold;
    this.folder = folder;
    this.simulation = simulation;
    this.module = module;
  }

  private replayOf(played: Case) {
    return {
      kind: 'case',
      simulation: this.simulation.name,
      module: pathToModule(this.folder, this.module),
      case: { ...played, inputs: mergeSpans(played.inputs) },
    } as const;
  }

  /** From the module and the case, so that folders merge by copying, and a file that an editor has saved keeps its name. */
  private fileOf(played: Case): string {
    const hash = createHash('sha256').update(formatReplay(this.replayOf(played)));
    return shownPath(join(this.folder, hash.digest('hex').slice(0, 16) + REPLAY_SUFFIX));
  }

  private async files(): Promise<string[]> {
    if (!existsSync(this.folder)) return [];
    if (!statSync(this.folder).isDirectory())
      throw new Refusal(`${shownPath(this.folder)} is not a folder, so it cannot be a corpus.`);
    const found = await readdir(this.folder, { recursive: true }).catch((error) => {
      throw new Refusal(`${shownPath(this.folder)} cannot be read: ${error.message}.`);
    });
    // A recording may have any name.
    const names = found.filter((name) => name.endsWith('.json') && !basename(name).startsWith('.'));
    return names.sort().map((name) => shownPath(join(this.folder, name)));
  }

  async entries(): Promise<CorpusEntry[]> {
    const entries: CorpusEntry[] = [];
    for (const file of await this.files()) {
      const replay = await readReplay(file);
      if (!isOfSimulation(replay, this.simulation)) {
        this.foreign++;
        continue;
      }
      const keptFor = replay.kind === 'case' && replay.keptFor;
      entries.push({
        file,
        case: replay.case,
        ...(keptFor && file === this.fileOf(replay.case) && { keptFor }),
        ...(keptFor && otherModule(replay, file, this.module) && { isBorrowed: true }),
      });
    }
    return entries;
  }

  async add(found: Case, keptFor: Reached | undefined): Promise<void> {
    const file = this.fileOf(found);
    // It is the same case, or else someone has edited it.
    if (!existsSync(file))
      await writeReplay(file, { ...this.replayOf(found), hold: this.hold, ...(keptFor && { keptFor }) });
  }

  async remove({ file }: CorpusEntry): Promise<void> {
    await rm(file, { force: true }).catch((error) => {
      throw new Refusal(`${file} cannot be removed: ${error.message}.`);
    });
  }
}
