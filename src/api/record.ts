import { availableParallelism } from 'node:os';
import pLimit from 'p-limit';
import type { Case } from '../contract/case.ts';
import { Refusal } from '../contract/refusal.ts';
import type { HoldName } from '../contract/simulation.ts';
import { readReplay } from '../node/files/replay-files.ts';
import { ReplayFolder } from '../node/files/replay-folder.ts';
import { shownPath } from '../node/files/source-lines.ts';
import type { File } from '../options/kinds.ts';
import type { Resolved } from '../options/option.ts';
import type { RecordOptions } from '../options/tables.ts';
import { RECORD } from '../options/tables.ts';
import type { GoldenReplay } from '../replay/replay.ts';
import { type Context, heldBy, loadWarningsOf } from '../verify/context.ts';
import { Cases } from '../verify/generate/cases.ts';
import { ReachTracker } from '../verify/reach/tracker.ts';
import { playStored } from '../verify/recordings/digests.ts';
import { allowsMoves, recordGolden } from '../verify/recordings/golden.ts';
import { chooseImages } from '../verify/recordings/images.ts';
import { crashOf, whyIncomplete } from '../verify/recordings/no-verdict.ts';
import type { DigestsMatch, RecordResult } from '../verify/recordings/results.ts';
import type { Reach } from '../verify/results/reach.ts';
import { USUAL } from '../verify/settings.ts';
import { resolveOptions, toPath } from './options.ts';

import { type PlannedGolden, planGoldens } from './record-plan.ts';

import { ImportCrash, withSimulation } from './with-simulation.ts';

type RecordSettings = Resolved<typeof RECORD>;

/** One golden replay. With the verdict `match` it was written to `file`, and its `images` beside it; with any other, `file` was left alone. */
export type Recorded = { file: string; images?: string[] } & (
  | DigestsMatch
  | Exclude<RecordResult, DigestsMatch>
);

export interface RecordReport {
  format: 1;
  simulation: string;
  verdict: Recorded['verdict'];
  /** What the user has vouched for. Absent if nothing. */
  hold?: HoldName[];
  replays: Recorded[];
  /** What the files that were written run of the game. A change to any other line cannot fail them. Absent if none was written. */
  reach?: Reach;
  /** For a page: files that are missing, and requests that were refused. Absent if there are none. */
  warnings?: string[];
}

async function recordOne(
  context: Context,
  folder: ReplayFolder,
  { name, played, old }: { name: string; played: Case; old: GoldenReplay | undefined },
  options: RecordSettings,
): Promise<Recorded> {
  const file = folder.path(name);
  const images =
    context.traits.hasScreen &&
    chooseImages(options, played, old?.images, context.info.hooks.includes('done'));
  const [runner, another] = [context.runners.open(), context.runners.open()];
  const result = await recordGolden(
    runner,
    context,
    { ...played, ...(context.info.page && { version: 3 }) },
    another,
  );
  await Promise.all([runner.close(), another.close()]);
  const incomplete = whyIncomplete(context);
  if (incomplete) return { file, ...incomplete };
  if (result.verdict !== 'match') return { file, ...result };
  const replay = {
    ...result.replay,
    ...heldBy(context),
    engine: context.runners.engineLabel(),
    ...(images && { images }),
  };
  const write = () => folder.write(name, replay);
  const recorded = { file, verdict: 'match', frames: result.frames } as const;
  if (!images && !old?.images) return write().then(() => recorded);
  // Most replays have no images, and need not wait for this code.
  const outcome = await (await import('./images.ts')).recordImages(context, { file, replay }, old, write);
  return 'verdict' in outcome ? { file, ...outcome } : { ...recorded, ...outcome };
}

async function recordIn(context: Context, path: string, options: RecordSettings): Promise<RecordReport> {
  const { frames } = options;
  const { info, traits } = context;
  if ((options.images || options.canvas) && !traits.hasScreen)
    throw new Refusal(
      `${shownPath(path)} is not a page, so it has no screen to keep images of. Give an HTML file, or a module that uses \`definePage\`.`,
    );
  const folder = new ReplayFolder(options.out, info.name, path);
  const jobs: (() => Promise<Recorded>)[] = [];
  const sources = new Map<string, Cases>();
  const draw = async ({ seed, level, index }: PlannedGolden) => {
    const key = JSON.stringify([seed, level]);
    const cases =
      sources.get(key) ?? (await Cases.open(context.sampler, { seed, frames, level, alone: true }, context));
    sources.set(key, cases);
    return cases.draw(index);
  };
  for (const planned of await planGoldens(folder, options)) {
    const { name, old, keepsCase } = planned;
    const keeps = old && keepsCase && (await allowsMoves(context, old.case));
    const drawn = keeps ? { case: () => old.case } : await draw(planned);
    const crash = 'notes' in drawn && drawn.notes?.crash && crashOf({ ending: drawn.notes.crash });
    jobs.push(async () =>
      crash
        ? { file: folder.path(name), ...crash }
        : recordOne(context, folder, { name, played: drawn.case(), old }, options),
    );
  }
  // A page's runs already take a tab for each core.
  const limit = pLimit(traits.hasScreen ? 1 : Math.min(availableParallelism(), USUAL.mostWorkers));
  const replays = await limit.map(jobs, (job) => job()).finally(limit.clearQueue);
  for (const cases of sources.values()) await cases.close();
  const has = (verdict: Recorded['verdict']) => replays.some((replay) => replay.verdict === verdict);
  // A case in which nothing happens is passed over, as long as another was worth recording.
  const verdict = (['diverged', 'crashed', 'match'] as const).find(has) ?? 'inconclusive';
  return {
    format: 1,
    simulation: info.name,
    verdict,
    ...heldBy(context),
    replays,
    ...loadWarningsOf(context),
  };
}

/** What these golden replays run of the game. They are played once more for it, so that no counter is in the code that records. */
function reachOfReplays(
  path: string,
  files: readonly string[],
  options: RecordOptions,
): Promise<Reach | undefined> {
  return withSimulation(path, { ...options, counts: true }, async (loaded) => {
    const tracker = new ReachTracker(loaded);
    const runner = tracker.context.runners.open();
    for (const file of files) await playStored(runner, (await readReplay(file)).case, {});
    return tracker.summarize({ exploredCases: 0, goals: [] });
  }).catch((error) => (error instanceof ImportCrash ? undefined : Promise.reject(error)));
}

/** Writes golden replays, and replaces the digests of those that earlier calls wrote. */
export async function record(simulation: File, given: RecordOptions = {}): Promise<RecordReport> {
  const options = resolveOptions(RECORD, given);
  if (options.images === false && options.canvas)
    throw new Refusal('`canvas` is for images: leave it out, or keep them.');
  const path = toPath(simulation);
  const report = await withSimulation(path, options, (context) => recordIn(context, path, options)).catch(
    (error): RecordReport => {
      if (!(error instanceof ImportCrash)) throw error;
      const file = shownPath(path);
      return { format: 1, simulation: file, verdict: error.verdict, replays: [{ file, ...error.outcome }] };
    },
  );
  const written = report.replays.filter(({ verdict }) => verdict === 'match').map(({ file }) => file);
  const reach = written.length > 0 && (await reachOfReplays(path, written, options));
  return { ...report, ...(reach && { reach }) };
}
