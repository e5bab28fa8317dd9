import { randomInt } from 'node:crypto';
import { Refusal } from '../contract/refusal.ts';
import { CorpusFolder } from '../node/files/corpus-folder.ts';
import { FailureFolder } from '../node/files/failure-folder.ts';
import { writeLcov } from '../node/files/lcov-file.ts';
import { isInProject } from '../node/files/named-code.ts';
import { readReplay } from '../node/files/replay-files.ts';
import { ReplayFolder } from '../node/files/replay-folder.ts';
import { checkReportFiles } from '../node/files/report-files.ts';
import { shownPath } from '../node/files/source-lines.ts';
import type { Replay } from '../replay/replay.ts';
import { type CheckSettings, checkSimulation, INTERRUPTED, type SearchReport } from '../verify/check.ts';
import type { Context } from '../verify/context.ts';
import type { ExploreSettings } from '../verify/explore/deep-search.ts';
import type { CodeReach } from '../verify/reach/code-reach.ts';
import { ReachTracker } from '../verify/reach/tracker.ts';
import { whyPageIsIncomplete } from '../verify/recordings/load-warnings.ts';
import { isFailed, type Report } from '../verify/results/report.ts';
import { type CheckOptions, type File, toPath, validateOptions } from './options.ts';
import { addReplayFlags } from './replay-flags.ts';
import { select } from './selection.ts';
import { ImportCrash, withSimulation } from './with-simulation.ts';

const USUAL = { runs: 100, seconds: 30, secondsForLevels: 120, secondsOfExploring: 30, runsOfRecording: 8 };

const PAGE_SECONDS = {
  /** Each fault of a page takes seconds, and an old game has dozens. This leaves 40 s of three minutes for the last. */
  overall: 140,
  /** In the usual time, a page plays a hundredth of a module's frames. */
  forGoals: 130,
};

function overallMs({ info }: Context, { time, runs, explore, explain }: CheckOptions): number | undefined {
  return info.page && (time ?? runs ?? explore ?? explain) === undefined
    ? 1000 * PAGE_SECONDS.overall
    : undefined;
}

async function readFrom(from: File, { frames, level }: CheckOptions) {
  const file = shownPath(toPath(from));
  if (frames !== undefined || level !== undefined)
    throw new Refusal(`${file} has its own frames and level: leave those options out.`);
  return { file, replay: await readReplay(file) };
}

function caseFrom({ file, replay }: { file: string; replay: Replay }, context: Context) {
  if (replay.simulation !== context.info.name) {
    throw new Refusal(
      `${file} is of ${JSON.stringify(replay.simulation)}, not of ${JSON.stringify(context.info.name)}.`,
    );
  }
  if (replay.case.inputs.length === 0) throw new Refusal(`${file} holds no frames to play.`);
  return { from: replay.case, recording: 'digests' in replay ? { file, replay } : undefined };
}

async function readPeer({ peer, from }: CheckOptions) {
  if (peer === undefined) return undefined;
  const file = shownPath(toPath(peer));
  if (from === undefined)
    throw new Refusal(`\`peer\` needs \`from\`: give the recording to compare ${file} with.`);
  const replay = await readReplay(file);
  if (replay.case.local === undefined)
    throw new Refusal(`${file} holds no \`local\`, so it is of no use as \`peer\`.`);
  return { peerLocal: replay.case.local, peerRecording: 'digests' in replay ? { file, replay } : undefined };
}

/** Options that say just which cases to play turn exploring off, unless it is asked for. */
async function readExplore(
  path: string,
  options: CheckOptions,
  { info, holding }: Context,
  warnings: string[],
): Promise<ExploreSettings | undefined> {
  const { explore, time, corpus, runs, frames, from } = options;
  const isUnwanted = explore === undefined ? (runs ?? frames ?? from) !== undefined : explore === 0;
  if (isUnwanted && corpus === undefined) return undefined;
  const settings = {
    timeMs: 1000 * (explore ?? USUAL.secondsOfExploring),
    forGoalsMs: info.page && (explore ?? time) === undefined ? 1000 * PAGE_SECONDS.forGoals : undefined,
    usesAllTime: explore !== undefined,
  };
  if (corpus === undefined) return settings;
  const store = new CorpusFolder(toPath(corpus), info.name, path, holding.vouched);
  const entries = await store.entries();
  if (entries.length === 0 && explore === 0)
    throw new Refusal(
      `The corpus ${shownPath(toPath(corpus))} has no case of ${JSON.stringify(info.name)}, so without exploring there is nothing to do with it.`,
    );
  if (entries.length === 0 && store.foreign > 0)
    warnings.push(`the corpus has no case of ${JSON.stringify(info.name)}, only of other simulations`);
  return { ...settings, corpus: { store, entries } };
}

/** `check` that writes no lcov, and gives what one is made of: nothing if the game did not load. */
export async function checkWithReach(
  simulation: File,
  options: CheckOptions,
  onSaved?: CheckSettings['onSaved'],
): Promise<{ report: Report; reached: CodeReach[] }> {
  const startedMs = performance.now();
  validateOptions(options, 'check');
  const { runs, time, from, coverage, hangSeconds } = options;
  await checkReportFiles({ coverage: coverage === undefined ? undefined : toPath(coverage) });
  const path = toPath(simulation);
  const file = shownPath(path);
  const seed = options.seed ?? randomInt(2 ** 31);
  const selection = await select(options);
  const given = from === undefined ? undefined : await readFrom(from, options);
  const peer = await readPeer(options);
  const nothing = { simulation: file, cases: 0, checks: [], faults: [], warnings: [] };
  const warnings: string[] = [];
  let tracker: ReachTracker | undefined;
  const search = async (loaded: Context) => {
    tracker = new ReachTracker(loaded);
    const { context } = tracker;
    if (given?.replay.case.local !== undefined && !context.info.hooks.includes('local'))
      warnings.push(
        `${given.file} was played with its own \`local\`, but no other was tried; list some under \`local\` in the simulation`,
      );
    const folder = new ReplayFolder(toPath(options.out ?? '.helio'), context.info.name, path);
    const store = new FailureFolder(folder, options);
    const report = await checkSimulation(tracker, {
      ...options,
      seed,
      selection,
      runs: runs ?? (time ? Infinity : from ? USUAL.runsOfRecording : USUAL.runs),
      timeMs: 1000 * (time ?? (runs ? Infinity : USUAL.seconds)),
      levelsMs: 1000 * (time ? time / 4 : USUAL.secondsForLevels),
      overallMs: overallMs(context, options),
      sharesTime: time !== undefined,
      explore: await readExplore(path, options, context, warnings),
      workers: options.workers ?? 1,
      shard: options.shard ?? { index: 1, count: 1 },
      ...(given ? caseFrom(given, context) : { from: undefined }),
      ...peer,
      store,
      onSaved,
      withHistory: options.history,
      readLines: (source) => [...context.lines.lines(source)],
    });
    warnings.push(...store.warnings);
    for (const fault of [...report.checks.filter(isFailed), ...report.faults]) {
      if (fault.replay === undefined) continue;
      const simulation = isInProject(path, fault.replay) ? undefined : path;
      addReplayFlags(fault, { simulation, engine: store.programs.get(fault.replay), hangSeconds });
    }
    return { ...report, ...(report.verdict === 'match' && whyPageIsIncomplete(context)) };
  };
  const { simulation: name, ...findings } = await withSimulation(
    path,
    { ...options, counts: true, hold: [...(options.hold ?? []), ...(given?.replay.hold ?? [])] },
    search,
  ).catch((error): SearchReport => {
    if (error instanceof ImportCrash) return { ...nothing, verdict: error.verdict, reason: error.message };
    if (options.signal?.aborted) return { ...nothing, ...INTERRUPTED, stopped: 'interrupted' };
    throw error;
  });
  warnings.push(...(tracker?.context.loadWarnings?.() ?? []));
  const report: Report = {
    format: 1,
    simulation: name,
    file,
    seed,
    ...findings,
    warnings: [...findings.warnings, ...warnings],
    elapsedMs: Math.round(performance.now() - startedMs),
  };
  return { report, reached: tracker ? [{ code: tracker.code, firstMs: tracker.firstMs }] : [] };
}

/**
 * Searches for cases that a simulation does not play the same way twice, shrinks them, names their causes
 * and saves them as replays. Rejects with a `Refusal` for wrong options or a malformed simulation.
 */
export async function check(simulation: File, options: CheckOptions = {}): Promise<Report> {
  const { report, reached } = await checkWithReach(simulation, options);
  if (options.coverage !== undefined) await writeLcov(toPath(options.coverage), reached);
  return report;
}
