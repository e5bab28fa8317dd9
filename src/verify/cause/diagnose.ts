import { readsAmbient } from '../../contract/validate.ts';
import type { FieldPath } from '../../protocol/experiment.ts';
import { CHECKS } from '../checks/all.ts';
import { asReported, type FoundCause } from '../holding/causes.ts';
import type { Cause, Failed } from '../results/report.ts';
import { round } from '../results/wording.ts';
import { modeOf } from '../trial/trial.ts';
import { explainBuild, suspectBuild } from './build.ts';
import type { ShownPair } from './evidence.ts';
import { type Experimenter, endsExperiments, OutOfTime } from './experimenter.ts';
import { explainLateJoin, explainLocal, suspectLocal } from './local.ts';
import { explainPacing, suspectPacing } from './pacing.ts';
import { findParting, lineOf } from './parting.ts';
import { explainSave, suspectSave } from './saves.ts';
import { SourceExplainer } from './sources.ts';
import { Suspects } from './suspects.ts';
import { explainView, suspectView } from './view.ts';
import { explainWire, suspectWire } from './wire.ts';

export function unknownCause(why: string): Cause {
  return {
    kind: 'unknown',
    confirmed: false,
    summary: why,
    fix: 'follow the first field that differs back to where it is set',
  };
}

/** Adds the lines that need no suspect. A cause that has no line of its own gets one of them. */
export async function addCodeLines(
  experimenter: Experimenter,
  result: Failed,
  suspects?: Suspects,
  hidden?: FieldPath,
): Promise<void> {
  if (result.verdict === 'violated' && !hidden && (result.changes ?? result.differences).length === 0) return;
  const hold = suspects?.probes === 'engine' ? undefined : suspects?.holding.bind(suspects, 'all');
  const { nameRead: _, ...lines } = await findParting(experimenter, result, { hold, hidden });
  Object.assign(result, lines);
  if (result.cause && result.cause.file === undefined)
    Object.assign(result.cause, lineOf(result.branch ?? result.write));
}

/** The causes, if `save`, `load`, `loop` or `wire` reads a source. Then the second run differs even from itself. */
async function blameOwnHooks(experimenter: Experimenter, pair: ShownPair | undefined): Promise<Cause[]> {
  const { context, counterexample } = experimenter;
  const { trial } = counterexample;
  // `view` may read what it likes. Its fault is to write where a step reads.
  if (trial.second?.place || trial.check === 'view' || !readsAmbient(pair?.second?.reads)) return [];
  const explainer = new SourceExplainer(experimenter, new Suspects(context, trial, modeOf(trial)), undefined);
  await explainer.explainInOwnHooks();
  return explainer.causes;
}

/**
 * Finds the cause of a divergence by experiment, and adds it to `result`. Gives the causes as the experiments found
 * them, with no line that only `addCodeLines` has led to.
 */
export async function diagnose(
  experimenter: Experimenter,
  suspects: Suspects | undefined,
  pair: ShownPair | undefined,
  result: Failed,
): Promise<FoundCause[]> {
  const { causeBudgetMs, shrinkBudgetMs } = experimenter.context;
  const sources = suspects && new SourceExplainer(experimenter, suspects, pair);
  const causes = sources?.causes ?? [];
  let why = 'no experiment ended the divergence';
  experimenter.limitTo(causeBudgetMs);
  const explainer = {
    sources: { explain: () => sources?.explain(result), suspect: () => sources?.listSuspects() ?? [] },
    save: {
      explain: async () => (await explainLateJoin(experimenter)) ?? explainSave(experimenter, result),
      suspect: suspectSave,
    },
    pacing: { explain: explainPacing, suspect: suspectPacing },
    local: { explain: explainLocal, suspect: suspectLocal },
    view: { explain: explainView, suspect: suspectView },
    wire: { explain: explainWire, suspect: suspectWire },
    build: { explain: explainBuild, suspect: suspectBuild },
  }[CHECKS[experimenter.counterexample.trial.check].explainedBy];
  try {
    if (!sources) causes.push(...(await blameOwnHooks(experimenter, pair)));
    const cause = causes.length === 0 && (await explainer.explain(experimenter, result));
    if (cause) causes.push(cause);
  } catch (error) {
    if (!endsExperiments(error)) throw error;
    why = `the experiments could not be run: ${(error as Error).message}`;
    if (error instanceof OutOfTime) {
      const more = Math.max(60, Math.ceil((shrinkBudgetMs + causeBudgetMs) / 500));
      why = `the experiments did not settle it within ${round(causeBudgetMs / 1000)} s; allow more with --explain ${more}`;
      experimenter.limitTo();
      if (causes.length === 0) causes.push(...[await explainer.suspect(experimenter)].flat());
      if (causes.length > 0) result.note = why;
    }
  }
  const [cause = unknownCause(why), ...otherCauses] = causes.map(asReported);
  Object.assign(result, { cause }, otherCauses.length > 0 && { otherCauses });
  const isUnexplained = cause.kind === 'unknown' || cause.file === undefined || cause.fields?.length === 0;
  // The lines take only a few runs, and are all that a reader gets.
  experimenter.limitTo();
  if (isUnexplained) await addCodeLines(experimenter, result, suspects);
  return causes;
}
