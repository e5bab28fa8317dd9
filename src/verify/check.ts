import { Refusal } from '../contract/refusal.ts';
import type { CheckName } from '../contract/simulation.ts';
import { addEngineAdvice } from './cause/engine-advice.ts';
import { inPlayOrder } from './checks/all.ts';
import { heldBy, SlowImport, withImportSeed } from './context.ts';
import { DeepSearch } from './explore/deep-search.ts';
import { FaultList } from './faults/fault-list.ts';
import { type Reporting, Rounds } from './faults/rounds.ts';
import type { FailureStore } from './faults/store.ts';
import { Cases } from './generate/cases.ts';
import { listSources } from './reach/source-table.ts';
import type { ReachTracker } from './reach/tracker.ts';
import { whyNotReproduced } from './recordings/golden.ts';
import { describeWrongSave } from './recordings/joiner-save.ts';
import { newFaults } from './results/faults.ts';
import { describeNotAllowed } from './results/not-allowed.ts';
import { isFailed, type Progress, type Report } from './results/report.ts';
import { type Afterwards, playAfterwards } from './search/afterwards.ts';
import { Cost } from './search/cost.ts';
import { Findings } from './search/findings.ts';
import { casesInShard, withExamples } from './search/generated.ts';
import { describeMissedGoals, listGoals } from './search/goals.ts';
import { SearchState } from './search/state.ts';
import { whyUnfinished } from './search/unfinished.ts';
import { isUnasked, listResults, overallVerdict, whyNotRun } from './search/verdicts.ts';
import {
  listMissingEngines,
  listWarnings,
  noteImportDays,
  noteShortCases,
  suggestBuild,
  suggestProperty,
} from './search/warnings.ts';
import type { SearchSettings } from './settings.ts';

export const INTERRUPTED = {
  verdict: 'inconclusive',
  reason: 'interrupted before the search was over',
} as const;

export type OnSaved = Reporting['onSaved'];

export type SearchReport = Omit<Report, 'format' | 'file' | 'seed' | 'elapsedMs'>;

/** For a game that was not searched at all. */
export function unchecked(simulation: string, verdict: Report['verdict'], reason: string): SearchReport {
  return { simulation, verdict, reason, cases: 0, checks: [], faults: [], warnings: [] };
}

/** Why only a part of a given case can be checked, if so. */
async function whyCut(cases: Cases): Promise<string | undefined> {
  const notAllowed = (await cases.draw(0)).notes?.notAllowed;
  return notAllowed && `the case was not played to its end: ${describeNotAllowed(notAllowed)}`;
}

/** The whole of `check`: saved failures first, and then rounds of searching, each of which goes on past the faults of the last. */
export async function checkSimulation(
  reach: ReachTracker,
  given: Omit<SearchSettings, 'checks'>,
  store: FailureStore,
  onSaved?: OnSaved,
): Promise<SearchReport> {
  const { context } = reach;
  const { info } = context;
  const { name: simulation, levels } = info;
  const { selection, level, recording, signal, onProgress, bail = false } = given;
  const checks = inPlayOrder(selection.listed.filter((check) => !whyNotRun(check, context, selection)));
  const triesDefaultEngine = isUnasked('engines', context, selection);
  const startedMs = context.nowMs() - (given.loadMs ?? 0);
  const cases = await Cases.open(context.sampler, given, context);
  const settings = { ...given, checks, runs: withExamples(given.runs, cases.examples.length, info) };
  const planned = Number.isFinite(given.runs) ? { plannedCases: casesInShard(settings) } : {};
  const rules = { invariants: info.invariants.length, properties: info.properties.length };
  const findings = new Findings(bail, rules, given.known !== undefined);
  const state = new SearchState(findings, new Cost(context.nowMs), reach.effort, cases.listedLevels);
  const list = new FaultList(state.findings, withImportSeed(context, given.seed), given.known);
  const deep = new DeepSearch(reach, state);
  const isUnlisted = level !== undefined && levels?.includes(level) === false;
  const warnings = isUnlisted ? [`the level "${level}" is not among \`levels\`: ${levels?.join(', ')}`] : [];
  const progress = (phase: Progress['phase'], checks: CheckName[], frame?: number) =>
    onProgress?.({
      simulation,
      phase,
      cases: state.cases,
      ...planned,
      ...(frame ? { frame } : {}),
      ...(phase === 'exploring' && deep.progress),
      faults: list.faults,
      checks,
    });
  let slowImport: SlowImport | undefined;
  const unlessInterrupted = async <Result>(work: () => Promise<Result>) => {
    try {
      return await work();
    } catch (error) {
      if (error instanceof SlowImport) slowImport = error;
      else if (!signal?.aborted || error !== signal.reason) throw error;
      return undefined;
    }
  };
  const isInterrupted = () => signal?.aborted === true || slowImport !== undefined;

  const rounds = new Rounds({ context, cases }, { state, list, deep }, settings, {
    bail,
    withHistory: given.history ?? false,
    unlessInterrupted,
    isInterrupted,
    onSaved,
    onSearch: (phase, frame) => progress(phase, [...state.findings.failedChecks], frame),
    onPhase: (phase, check) => progress(phase, [check]),
    save: (counterexample, held) =>
      store.saveFailure(counterexample, held).catch((error) => {
        // The finding is worth more than its file.
        if (!(error instanceof Refusal)) throw error;
        return void warnings.push(`no replay was saved: ${error.message}`);
      }),
  });

  const found: Afterwards = {};
  let notReproduced: string | undefined;
  let leftUndone: string | undefined;
  try {
    await unlessInterrupted(async () => {
      if (recording)
        notReproduced = await whyNotReproduced(context, recording.file, recording.replay, selection.engines);
      else if (given.from) notReproduced = await whyCut(cases);
      if (recording && given.peerRecording)
        notReproduced ??= describeWrongSave(recording, given.peerRecording);
      warnings.push(...(await rounds.retrySaved(store, triesDefaultEngine)));
      await rounds.run();
      noteImportDays(info, state);
      noteShortCases(info, state);
      leftUndone = whyUnfinished(context, cases, state, settings, context.nowMs() - startedMs);
      if (!isInterrupted())
        await playAfterwards(found, { rounds, state, list }, settings, triesDefaultEngine);
    });
    // What an interrupted round had found is still reported.
    await rounds.settle();
    await unlessInterrupted(() => deep.finish(rounds.context, settings, isInterrupted()));
  } finally {
    await rounds.cases.close();
  }

  const { faults, closed } = list;
  const { unasked = {}, surveyed = [], ignoresInputs = false, impureObserve = false } = found;
  const results = listResults(context, state, selection, list, unasked.result);
  if (slowImport && faults.length === 0) throw slowImport;
  if (slowImport) warnings.push(`the check was cut short, as ${(slowImport as SlowImport).message}`);
  const { warning: pastLimit } = rounds.limit;
  if (pastLimit) warnings.unshift(pastLimit);
  const stopped = signal?.aborted
    ? 'interrupted'
    : state.findings.hasBailed
      ? 'fault'
      : (rounds.phases.generated.outOfTime || rounds.limit.hasCut) && 'time';
  const unfinished = stopped === 'interrupted' && newFaults(list).length === 0;
  let overall = unfinished ? INTERRUPTED : overallVerdict([...results, ...newFaults(list)], selection.named);
  const goals = listGoals(info, state);
  const doubt =
    overall.verdict === 'match' &&
    (notReproduced ?? list.whyHidden ?? leftUndone ?? describeMissedGoals(goals));
  if (doubt) overall = { verdict: 'inconclusive', reason: `no check found a fault, but ${doubt}` };
  else if (notReproduced) warnings.push(notReproduced);
  const { result: exploring } = deep;
  const { effort, playedLevels } = state;
  effort.add('load', given.loadMs ?? 0);
  effort.add('explore', exploring?.elapsedMs ?? 0, exploring?.frames);
  const { cases: played, exploredCases } = state.counts;
  const sources = listSources(
    { ...context, holding: list.holding },
    { reach, state, results, faults, closed, surveyed },
  );
  const reached = reach.summarize(
    {
      ...{ exploredCases, goals, ...(exploring && { exploring }) },
      ...(cases.listedLevels && {
        levels: { played: playedLevels.size, of: new Set(cases.listedLevels).size },
      }),
      ...(rounds.phases.skippedExploring && { tooSlowToExplore: true }),
    },
    given.history ? (file) => [...context.lines.lines(file)] : undefined,
  );
  addEngineAdvice(context, [...faults, ...results.filter(isFailed)]);
  return {
    simulation,
    ...overall,
    cases: played,
    ...planned,
    ...(stopped && { stopped }),
    checks: results,
    faults,
    ...heldBy(context),
    ...(unasked.engineCalls && { engineCalls: unasked.engineCalls }),
    warnings: [
      ...listWarnings(context, state, ignoresInputs, impureObserve),
      ...listMissingEngines(selection, results),
      ...suggestBuild(context, selection),
      ...suggestProperty(context, reached),
      ...deep.warnings,
      ...warnings,
    ],
    workers: given.workers,
    effort: effort.summarize(),
    reach: reached,
    sources,
  };
}
