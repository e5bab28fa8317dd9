import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { mergeSpans, sameJson } from '../../contract/case.ts';
import { toWire } from '../../protocol/wire.ts';
import type { FailureReplay, Replay } from '../../replay/replay.ts';
import type { FailureStore } from '../../verify/faults/store.ts';
import type { ResolvedCheckOptions } from '../../verify/settings.ts';
import type { Counterexample } from '../../verify/trial/counterexample.ts';
import {
  fromReplay,
  type HeldInFailure,
  type SavedFailure,
  storedTrial,
  toReplay,
  withoutSeeds,
} from '../../verify/trial/saved-failure.ts';
import { describeProgram, programOf } from './named-code.ts';
import { readReplay } from './replay-files.ts';
import { otherModule, type ReplayFolder, shortHash } from './replay-folder.ts';

const casePlayed = ({ case: played }: Replay) => ({ ...played, inputs: mergeSpans(played.inputs) });

/** The failures that searches of one module have saved. */
export class FailureFolder implements FailureStore {
  readonly warnings: string[] = [];
  /** For each file whose engine is a program: that program. */
  readonly programs = new Map<string, string | undefined>();
  private readonly folder: ReplayFolder;
  private readonly options: ResolvedCheckOptions;

  constructor(folder: ReplayFolder, options: ResolvedCheckOptions) {
    this.folder = folder;
    this.options = options;
  }

  /** Someone may have edited the file's case, to try another. */
  private async mayReplace(name: string, replay: FailureReplay): Promise<boolean> {
    const file = this.folder.path(name);
    if (!existsSync(file)) return true;
    const old = await readReplay(file).catch(() => undefined);
    return old?.kind === 'failure' && sameJson(casePlayed(old), casePlayed(replay));
  }

  /** Named by its content, so that finding the same failure again leaves one file. */
  async saveFailure(counterexample: Counterexample, holding: HeldInFailure): Promise<string> {
    const { folder, options } = this;
    const replay = toReplay(folder.simulation, counterexample, holding, options.hangSeconds);
    const held = [replay.hold ?? [], holding.held ?? []].flat();
    let name = shortHash(
      toWire([folder.modulePath, storedTrial(withoutSeeds(counterexample.trial)), ...held]),
    );
    while (!(await this.mayReplace(name, replay))) name = shortHash(name);
    this.programs.set(folder.path(name), programOf(counterexample));
    return folder.write(name, replay);
  }

  /** Leaves out those of another module with the same name, and those on a program that the user has not named. */
  async failures(): Promise<{ file: string; saved: SavedFailure }[]> {
    const { folder, options } = this;
    const found = [];
    for (const file of (await folder.names()).map((name) => folder.path(name))) {
      const replay = await readReplay(file);
      if (replay.kind !== 'failure' || otherModule(replay, file, folder.module)) continue;
      const saved = fromReplay(replay, file);
      const program = programOf(saved);
      this.programs.set(file, program);
      const isNamed = (engine: string) => /[\\/]/.test(engine) && resolve(engine) === resolve(program ?? '');
      if (program === undefined || options.engines?.some(isNamed)) found.push({ file, saved });
      else this.warnings.push(`the saved failure ${file} was not played, as it ${describeProgram(program)}`);
    }
    return found;
  }
}
