import { randomInt } from 'node:crypto';
import { availableParallelism } from 'node:os';
import { Refusal } from '../contract/refusal.ts';
import { CHECK_NAMES } from '../contract/simulation.ts';
import { describeMissing, findEngine, listEngines } from '../node/engines/find.ts';
import { CorpusFolder } from '../node/files/corpus-folder.ts';
import { FailureFolder } from '../node/files/failure-folder.ts';
import { isInProject } from '../node/files/named-code.ts';
import { readReplay } from '../node/files/replay-files.ts';
import { ReplayFolder } from '../node/files/replay-folder.ts';
import { checkReportFiles, writeLcov } from '../node/files/report-files.ts';
import { shownPath } from '../node/files/source-lines.ts';
import type { File } from '../options/kinds.ts';
import { CHECK, type CheckOptions } from '../options/tables.ts';
import { isOfSimulation } from '../replay/replay.ts';
import { checkSimulation, INTERRUPTED, type OnSaved, type SearchReport, unchecked } from '../verify/check.ts';
import type { Context } from '../verify/context.ts';
import type { CodeReach } from '../verify/reach/code-reach.ts';
import { ReachTracker } from '../verify/reach/tracker.ts';
import { whyIncomplete } from '../verify/recordings/no-verdict.ts';
import { isFailed, type Report } from '../verify/results/report.ts';
import { type CheckSelection, type ResolvedCheckOptions, sizeSearch } from '../verify/settings.ts';
import { searchWithBaseline } from './baseline.ts';
import { resolveOptions, toPath } from './options.ts';
import { addReplayFlags, requirePage } from './replay-choices.ts';
import { ImportCrash, withSimulation } from './with-simulation.ts';

/** Works out which checks and engines the options ask for. Naming engines asks for that check too. */
async function select({ checks, engines }: ResolvedCheckOptions): Promise<CheckSelection> {
  const named = CHECK_NAMES.filter((check) => checks?.includes(check) || (check === 'engines' && engines));
  const listed = checks ? named : CHECK_NAMES;
  if (engines) {
    // This refuses a name that is no engine's before any work is done.
    const statuses = await Promise.all([...new Set(engines)].map(findEngine));
    const missingEngines = statuses.flatMap((status) => (status.found ? [] : describeMissing(status)));
    return { listed, named, engines: [...new Set(engines)], enginesNamed: true, missingEngines };
  }
  const installed = named.includes('engines') ? await listEngines() : [];
  const others = installed.filter(({ found, name }) => found && name !== 'node').map(({ name }) => name);
  return { listed, named, engines: others, enginesNamed: false };
}

/** The files of `from` and `peer`. */
async function readGiven(options: ResolvedCheckOptions) {
  const [fromFile, peerFile] = [options.from, options.peer].map((path) => path && shownPath(path));
  if (fromFile !== undefined && (options.frames ?? options.level) !== undefined)
    throw new Refusal(`${fromFile} has its own frames and level: leave those options out.`);
  if (peerFile !== undefined && fromFile === undefined)
    throw new Refusal(`\`peer\` needs \`from\`: give the recording to compare ${peerFile} with.`);
  const read = async (file?: string) =>
    file === undefined ? file : { file, replay: await readReplay(file) };
  const [from, peer] = [await read(fromFile), await read(peerFile)];
  if (from?.replay.case.inputs.length === 0) throw new Refusal(`${fromFile} holds no frames to play.`);
  if (peer && peer.replay.case.local === undefined)
    throw new Refusal(`${peerFile} holds no \`local\`, so it is of no use as \`peer\`.`);
  const [recording, peerRecording] = [from, peer].map((one) =>
    one && 'digests' in one.replay ? { file: one.file, replay: one.replay } : undefined,
  );
  return { from, peerLocal: peer?.replay.case.local, recording, peerRecording };
}

async function readCorpus(path: string, options: ResolvedCheckOptions, context: Context, warnings: string[]) {
  if (options.corpus === undefined) return undefined;
  const store = new CorpusFolder(options.corpus, context.info, path, context.holding.vouched);
  const entries = await store.entries();
  const hasNone = `has no case of ${JSON.stringify(context.info.name)}`;
  if (entries.length === 0 && options.explore === 0)
    throw new Refusal(
      `The corpus ${shownPath(options.corpus)} ${hasNone}, so without exploring there is nothing to do with it.`,
    );
  if (entries.length === 0 && store.foreign > 0)
    warnings.push(`the corpus ${hasNone}, only of other simulations`);
  return { store, entries };
}

/** `check`, which also gives what an lcov file is made of: nothing if the game did not load. */
export async function checkWithReach(
  simulation: File,
  given: CheckOptions,
  onSaved?: OnSaved,
): Promise<{ report: Report; reached: CodeReach[] }> {
  const startedMs = performance.now();
  const options = resolveOptions(CHECK, given);
  const { coverage, seed = randomInt(2 ** 31) } = options;
  await checkReportFiles({ coverage });
  const path = toPath(simulation);
  const file = shownPath(path);
  const selection = await select(options);
  const { from, ...recordings } = await readGiven(options);
  const warnings: string[] = [];
  let tracker: ReachTracker | undefined;
  const search = async (loaded: Context) => {
    const reach = new ReachTracker(loaded);
    const { context } = reach;
    tracker = reach;
    const { name, hooks } = context.info;
    if (from?.replay.case.tape) requirePage(context, path, from.file);
    if (from && !isOfSimulation(from.replay, context.info))
      throw new Refusal(
        `${from.file} is of ${JSON.stringify(from.replay.simulation)}, not of ${JSON.stringify(name)}.`,
      );
    if (from?.replay.case.local !== undefined && !from.replay.case.tape && !hooks.includes('local'))
      warnings.push(
        `${from.file} was played with its own \`local\`, but no other was tried; list some under \`local\` in the simulation`,
      );
    const corpus = await readCorpus(path, options, context, warnings);
    const size = sizeSearch(options, context.traits, availableParallelism(), corpus);
    const loadMs = performance.now() - startedMs;
    const settings = { ...options, ...size, ...recordings, seed, selection, loadMs, from: from?.replay.case };
    const store = new FailureFolder(new ReplayFolder(options.out, name, path), options);
    const report = await searchWithBaseline(context, path, options, store, (failures, known) =>
      checkSimulation(reach, { ...settings, known }, failures, onSaved),
    );
    warnings.push(...store.warnings);
    for (const fault of [...report.checks.filter(isFailed), ...report.faults]) {
      if (fault.replay === undefined) continue;
      const simulation = isInProject(path, fault.replay) ? undefined : path;
      addReplayFlags(fault, simulation, store.programs.get(fault.replay), given.hangSeconds);
    }
    return {
      ...report,
      ...(['match', 'inconclusive', 'crashed'].includes(report.verdict) && whyIncomplete(context)),
    };
  };
  const hold = [...(options.hold ?? []), ...(from?.replay.hold ?? [])];
  const { simulation: name, ...findings } = await withSimulation(
    path,
    { ...options, counts: true, hold },
    search,
  ).catch((error): SearchReport => {
    if (error instanceof ImportCrash) return unchecked(file, error.verdict, error.message);
    if (!options.signal?.aborted) throw error;
    return { ...unchecked(file, INTERRUPTED.verdict, INTERRUPTED.reason), stopped: 'interrupted' };
  });
  const report: Report = {
    format: 1,
    simulation: name,
    file,
    seed,
    ...findings,
    warnings: [...findings.warnings, ...warnings, ...(tracker?.context.loadWarnings?.() ?? [])],
    elapsedMs: Math.round(performance.now() - startedMs),
  };
  const reached = tracker ? [{ code: tracker.code, firstMs: tracker.firstMs }] : [];
  if (coverage !== undefined) await writeLcov(coverage, reached);
  return { report, reached };
}

/**
 * Searches for cases that a simulation does not play the same way twice, shrinks them, names their causes
 * and saves them as replays. Rejects with a `Refusal` for wrong options or a malformed simulation.
 */
export async function check(simulation: File, options: CheckOptions = {}): Promise<Report> {
  return (await checkWithReach(simulation, options)).report;
}
