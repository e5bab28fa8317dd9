// The plays that follow the search. They are for warnings, for the table of sources, and for the default engine.
import { withScripts } from '../../protocol/runner.ts';
import type { Script } from '../../protocol/script.ts';
import type { Context } from '../context.ts';
import { DefaultEngine, type DefaultEngineResult } from '../faults/default-engine.ts';
import type { FaultList } from '../faults/fault-list.ts';
import type { Rounds } from '../faults/rounds.ts';
import { surveySources } from '../reach/source-table.ts';
import type { SearchSettings } from '../settings.ts';
import type { SearchState } from './state.ts';
import { hasImpureObserve, usesInputs } from './warnings.ts';

/** The share of a search's time that one of these plays may take. Maths that differs on another engine matters most. */
const SHARES = { usual: 0.015, engines: 0.1 };
/** Any small game's case takes less. */
const LEAST_MS = 200;

export interface Afterwards {
  ignoresInputs?: boolean;
  impureObserve?: boolean;
  surveyed?: Awaited<ReturnType<typeof surveySources>>;
  unasked?: DefaultEngineResult;
}

/** The same simulation, whose every run lasts no longer than this, and passes over frames if its state is large. */
function withRunsOf(context: Context, ms: number): Context {
  if (ms === Infinity) return context;
  const { runners } = context;
  const limited = (script: Script): Script => ({
    ...script,
    time: { endMs: 0, leastMs: ms },
    sampling: { seed: 0 },
  });
  return {
    ...context,
    surveyMs: ms / 2,
    samplingRunner: withScripts(context.samplingRunner, limited),
    runners: { ...runners, open: (...where) => withScripts(runners.open(...where), limited) },
  };
}

/** Fills in `found` as it goes, so that an interruption loses nothing. */
export async function playAfterwards(
  found: Afterwards,
  { rounds, state, list }: { rounds: Rounds; state: SearchState; list: FaultList },
  { timeMs, sharesTime, explore, shard, runs }: Omit<SearchSettings, 'checks'>,
  triesDefaultEngine: boolean,
): Promise<void> {
  const { isSlow } = state.cost;
  const totalMs = sharesTime ? timeMs : isSlow ? timeMs + (explore?.timeMs ?? 0) : Infinity;
  const runMs = (share: number) => Math.max(LEAST_MS, share * totalMs);
  const context = withRunsOf(rounds.context, runMs(SHARES.usual));
  const time = () => (totalMs < Infinity ? { endMs: 0, leastMs: runMs(SHARES.usual) } : undefined);
  // Left to one shard, so that the shards together play just what a single search would.
  const looksFurther = state.isClean && shard.index === 1;
  const warn = async () => {
    found.ignoresInputs = looksFurther && !(await usesInputs(context, rounds.cases, runs, time));
    const played = state.tested.covering.slice(0, isSlow ? 1 : Infinity).map((known) => known.case);
    found.impureObserve = await hasImpureObserve(context, rounds.context, looksFurther ? played : []);
  };
  const survey = async () => {
    found.surveyed = await surveySources(context, state.tested, rounds.limit.hasCut);
  };
  // A slow game that has failed has no time left for more.
  const isComplete =
    !state.findings.hasBailed && !(isSlow && state.findings.hasFailed && rounds.phases.generated.outOfTime);
  const engine =
    isComplete &&
    triesDefaultEngine &&
    state.findings.isOpen('engines') &&
    !list.crash &&
    !rounds.limit.hasCut
      ? new DefaultEngine(rounds, state, list, (held) => withRunsOf(held, runMs(SHARES.engines)))
      : undefined;
  const calls = engine?.findCalls();
  // Each is waited for, so that none is left playing when another has failed.
  for (const result of await Promise.allSettled([warn(), !state.findings.hasBailed && survey(), calls]))
    if (result.status === 'rejected') throw result.reason;
  if (engine && calls) found.unasked = await engine.run(await calls);
}
