import { existsSync } from 'node:fs';
import { Refusal } from '../contract/refusal.ts';
import type { HoldName } from '../contract/simulation.ts';
import { readReplay } from '../node/files/replay-files.ts';
import { ReplayFolder } from '../node/files/replay-folder.ts';
import { shownPath } from '../node/files/source-lines.ts';
import type { Replay } from '../replay/replay.ts';
import { type Context, heldBy } from '../verify/context.ts';
import { Cases, USUAL_FRAMES } from '../verify/generate/cases.ts';
import { allowsMoves, recordGolden } from '../verify/recordings/golden.ts';
import { crashOf } from '../verify/recordings/no-verdict.ts';
import type { DigestsMatch, RecordResult } from '../verify/recordings/results.ts';
import { type CaseOptions, type File, type RunOptions, toPath, validateOptions } from './options.ts';
import { ImportCrash, withSimulation } from './with-simulation.ts';

export interface RecordOptions extends RunOptions, CaseOptions {}

/** One golden replay. With the verdict `match` it was written to `file`; with any other, `file` was left alone. */
export type Recorded = { file: string } & (DigestsMatch | Exclude<RecordResult, DigestsMatch>);

export interface RecordReport {
  format: 1;
  simulation: string;
  verdict: Recorded['verdict'];
  /** What the user has vouched for. Absent if nothing. */
  hold?: HoldName[];
  replays: Recorded[];
}

const USUAL_RUNS = 5;

/** The golden replay that recording would replace. Refuses any file that is not this module's to replace. */
async function readOld(folder: ReplayFolder, name: string): Promise<Replay | undefined> {
  const file = folder.path(name);
  const old = existsSync(file) ? await readReplay(file) : undefined;
  if (old && old.kind !== 'golden')
    throw new Refusal(`${file} is not a golden replay, so it was not replaced.`);
  const owner = old && folder.otherModule(old, file);
  if (owner) {
    throw new Refusal(
      `${file} belongs to ${shownPath(owner)}, which has the same \`name\`, so nothing was recorded. Rename one of them, or give another --out.`,
    );
  }
  return old;
}

async function recordIn(context: Context, path: string, options: RecordOptions): Promise<RecordReport> {
  const { runs = USUAL_RUNS, frames = USUAL_FRAMES, seed = 0, level } = options;
  const { info } = context;
  const cases = await Cases.open(context.sampler, { seed, frames, level, alone: true }, context);
  const folder = new ReplayFolder(toPath(options.out ?? 'golden'), info.name, path);
  const replays: Recorded[] = [];
  const nameOf = (index: number) => `golden-${seed >>> 0}-${index + 1}`;
  // All are looked at first, so that a refusal leaves every file as it was.
  for (let index = 0; index < runs; index++) await readOld(folder, nameOf(index));
  for (let index = 0; index < runs; index++) {
    const name = nameOf(index);
    const file = folder.path(name);
    const old = await readOld(folder, name);
    // Recording again keeps the cases, so that a diff shows only what the code changed.
    const keeps =
      old && options.frames === undefined && level === undefined && (await allowsMoves(context, old.case));
    const draw = keeps ? { case: () => old.case } : await cases.draw(index);
    const crash = 'notes' in draw && draw.notes?.crash && crashOf({ ending: draw.notes.crash });
    const [runner, another] = [context.runners.open(), context.runners.open()];
    const result = crash || (await recordGolden(runner, info, draw.case(), another));
    await Promise.all([runner.close(), another.close()]);
    if (result.verdict === 'match') await folder.write(name, { ...result.replay, ...heldBy(context) });
    replays.push(
      result.verdict === 'match' ? { file, verdict: 'match', frames: result.frames } : { file, ...result },
    );
  }
  await cases.close();
  await folder.removeDrafts();
  const has = (verdict: Recorded['verdict']) => replays.some((replay) => replay.verdict === verdict);
  // A case in which nothing happens is passed over, as long as another was worth recording.
  const verdict = (['diverged', 'crashed', 'match'] as const).find(has) ?? 'inconclusive';
  return { format: 1, simulation: info.name, verdict, ...heldBy(context), replays };
}

/** Writes golden replays, or replaces the digests of those that an earlier call with the same seed wrote. */
export async function record(simulation: File, options: RecordOptions = {}): Promise<RecordReport> {
  validateOptions(options, 'record');
  const path = toPath(simulation);
  return withSimulation(path, options, (context) => recordIn(context, path, options)).catch(
    (error): RecordReport => {
      if (!(error instanceof ImportCrash)) throw error;
      const file = shownPath(path);
      const { verdict, message: reason } = error;
      const result = verdict === 'crashed' ? { verdict, frame: 0, reason } : { verdict, reason };
      return { format: 1, simulation: file, verdict, replays: [{ file, ...result }] };
    },
  );
}
