import type { Json } from '../contract/case.ts';
import { Refusal } from '../contract/refusal.ts';
import { onlyACase, readReplay } from '../node/files/replay-files.ts';
import { shownPath } from '../node/files/source-lines.ts';
import type { File } from '../options/kinds.ts';
import type { Resolved } from '../options/option.ts';
import type { ReplayOptions } from '../options/tables.ts';
import { REPLAY } from '../options/tables.ts';
import type { DigestedReplay, PageRecording } from '../replay/replay.ts';
import type { AgainstResult } from '../verify/against/compare-versions.ts';
import { addEngineAdvice } from '../verify/cause/engine-advice.ts';
import { heldBy, loadWarningsOf, Unavailable } from '../verify/context.ts';
import { checkDigests } from '../verify/recordings/golden.ts';
import { whyIncomplete } from '../verify/recordings/no-verdict.ts';
import { replayPageRecording } from '../verify/recordings/page-recording.ts';
import type { DigestResult } from '../verify/recordings/results.ts';
import { lastStateOfFailure, replayFailure } from '../verify/replay-failure.ts';
import { isFailed, type Report } from '../verify/results/report.ts';
import { overallVerdict } from '../verify/search/verdicts.ts';
import { resolveOptions, toPath } from './options.ts';
import { addReplayFlags, failureOf, requirePage, simulationOf } from './replay-choices.ts';

import { ImportCrash, withSimulation } from './with-simulation.ts';

/** A failure's result reads like a report of `check` with one case. */
export type ReplayResult =
  (Report & { kind: 'failure'; state?: Json }) | (DigestResult & { against?: AgainstResult });

type ReplaySettings = Resolved<typeof REPLAY>;

function replayDigests(
  file: string,
  replay: DigestedReplay | PageRecording,
  options: ReplaySettings,
): Promise<DigestResult> {
  const path = simulationOf(replay, file, options);
  const { engine } = options;
  const about = {
    format: 1,
    simulation: replay.simulation,
    kind: replay.kind === 'golden' ? 'golden' : 'recording',
  } as const;
  return withSimulation(path, { ...options, hold: replay.hold }, async (context) => {
    if (replay.kind === 'page-recording') {
      requirePage(context, path, file);
      const result = await replayPageRecording(context, replay, options.inputsOnly === true);
      const incomplete = whyIncomplete(context);
      const kind = 'cause' in result && result.cause?.kind;
      return {
        // A check gives a page one machine.
        ...(kind && kind !== 'machine' && { page: shownPath(path) }),
        ...(incomplete ? { ...about, ...incomplete, notes: [] } : result),
        ...loadWarningsOf(context),
      };
    }
    const runner = context.runners.open(engine === undefined ? undefined : { kind: 'engine', engine });
    const played = await checkDigests(runner, context.info, replay).finally(() => runner.close());
    const incomplete = played.verdict === 'match' && whyIncomplete(context);
    const digests = incomplete ? { ...about, ...incomplete, notes: played.notes } : played;
    // Most replays have no images, and need not wait for this code.
    const result =
      replay.kind === 'golden' && replay.images
        ? await (await import('./images.ts')).replayImages(context, { file, replay }, digests, options)
        : digests;
    const label = context.runners.engineLabel(engine);
    const isOtherEngine = digests.verdict === 'diverged' && label !== replay.engine;
    const notes = engine || isOtherEngine ? [`It was played on ${label}.`] : [];
    return { ...result, ...heldBy(context), notes: [...result.notes, ...notes], ...loadWarningsOf(context) };
  }).catch((error): DigestResult => {
    if (error instanceof ImportCrash) return { ...about, ...error.outcome, notes: [] };
    if (error instanceof Unavailable)
      return { ...about, verdict: 'inconclusive', reason: error.message, notes: [] };
    throw error;
  });
}

/** The old code only explains. The verdict is still that of today's code on the file. */
async function replayAndExplain(
  file: string,
  replay: DigestedReplay,
  options: ReplaySettings,
): Promise<ReplayResult> {
  const { against, signal } = options;
  if (against === undefined) return replayDigests(file, replay, options);
  const [{ findOldCode }, { replayAgainst }] = await Promise.all([
    import('../node/git/old-code.ts'),
    import('./replay-against.ts'),
  ]);
  const module = simulationOf(replay, file, options);
  const oldCode = await findOldCode(against, module, signal);
  const result = await replayDigests(file, replay, options);
  if (result.verdict === 'match') return result;
  return { ...result, against: await replayAgainst(oldCode, module, replay, options) };
}

/** Runs a saved failure, a golden replay or a recording again. The file is never changed. */
export async function replay(replayFile: File, given: ReplayOptions = {}): Promise<ReplayResult> {
  const startedMs = performance.now();
  const options = resolveOptions(REPLAY, given);
  const file = shownPath(toPath(replayFile));
  const read = await readReplay(file);
  if (read.kind === 'case') throw onlyACase(file);
  if (read.kind === 'page-recording') {
    if ((options.against ?? options.engine) !== undefined)
      throw new Refusal(
        `${file} is a page's recording, which --against and --engines do not take. To play it on other code, use --simulation.`,
      );
    return replayDigests(file, read, options);
  }
  if (options.inputsOnly && read.kind !== 'recording')
    throw new Refusal(`${file} is no recording of a player, which is what --inputs-only is for.`);
  if (read.kind !== 'failure') return replayAndExplain(file, read, options);
  const saved = failureOf(read, file, options.engine);
  if (options.against !== undefined)
    throw new Refusal(
      `${file} is a failure, and --against is for golden replays and recordings. To play it on other code, use --simulation.`,
    );

  const path = simulationOf(read, file, options);
  const { hangSeconds = saved.hangSeconds } = given;
  const found = await withSimulation(path, { ...options, hangSeconds, hold: read.hold }, async (context) => {
    const checks = [await replayFailure(context, saved, file, 1000 * options.time)];

    addEngineAdvice(context, checks.filter(isFailed));
    for (const fault of checks.filter(isFailed))
      addReplayFlags(fault, options.simulation, options.engine, given.hangSeconds);
    const { name } = context.info;
    const warnings =
      name === read.simulation ? [] : [`it was saved from "${read.simulation}", but played on "${name}"`];
    return {
      ...overallVerdict(checks, []),
      checks,
      faults: checks.filter(isFailed),
      ...heldBy(context),
      ...(checks[0]?.verdict !== 'crashed' && (await lastStateOfFailure(context, saved))),
      warnings: [...warnings, ...(loadWarningsOf(context).warnings ?? [])],
    };
  }).catch((error) => {
    if (!(error instanceof ImportCrash)) throw error;
    return { verdict: error.verdict, reason: error.message, checks: [], faults: [], warnings: [] };
  });
  const about = {
    format: 1,
    kind: 'failure',
    simulation: read.simulation,
    file: shownPath(path),
    seed: read.case.seed,
  } as const;
  return { ...about, ...found, cases: 1, elapsedMs: Math.round(performance.now() - startedMs) };
}
