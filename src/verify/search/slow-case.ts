// Checks a case of a game that is slow to play.
import { cutCase } from '../../contract/case.ts';
import type { CheckName } from '../../contract/simulation.ts';
import { variationIn } from '../../protocol/play-modes.ts';
import { msOf } from '../../protocol/trace.ts';
import { CHECKS } from '../checks/all.ts';
import { type Fault, hasExactFrame, isFatal, isFault, judge } from '../trial/judge.ts';
import { marksOf } from '../trial/trial.ts';
import { type CaseCheck, FEW_DAYS } from './case-check.ts';
import type { QueuedTrial } from './case-runs.ts';
import { type Combined, combine, type Planned } from './two-runs.ts';

/** All that a fresh process plays of the worlds that are to make it a used one. */
const HISTORY_FRAMES = 60;
/** A run of one variation alone takes no more than this share of the time that is left. */
const SPARE_RUN_SHARE = 1 / 4;
/** Past this many, the days that have been tried are nearly all that there are. */
const MOST_SPARE_RUNS = 400;

const isNew = ({ worker, matched }: CaseCheck, check: CheckName) =>
  worker.state.runsOf(check) === 0 && !matched.has(check);

/** Every plan that could show something, cut down to what the game can afford. */
function planAll(checking: CaseCheck): Planned[] {
  const { runs, first, worker } = checking;
  const mostSaves = worker.state.spare.savesIn(msOf(first));
  // A sweep is never played whole, so each case draws from all of it.
  const followUps = checking.planFollowUps((key) => !key.startsWith('any') || worker.state.isFirst(key));
  return [...checking.openChecks.flatMap((check) => runs.plan(check)), ...followUps]
    .flatMap((planned) => runs.withSavesFitted(planned, mostSaves))
    .map(({ plan, ...rest }) => {
      const renew = plan.renew?.map((play) => ({ ...play, case: cutCase(play.case, HISTORY_FRAMES) }));
      const { fallback } = worker.state.isAvailable(plan.place) ? {} : plan;
      return { ...rest, plan: { ...plan, ...(renew && { renew }), ...(fallback && { place: fallback }) } };
    })
    .filter(({ check, plan }) => checking.wants({ check, second: plan }));
}

/** Gives a combined run's fault to the check that shows it alone. Says whether one did. */
async function takeApart(checking: CaseCheck, { parts }: Combined, queued: QueuedTrial, fault?: Fault) {
  const { runs } = checking;
  const until = fault && hasExactFrame(fault) ? fault.frame : undefined;
  const { local } = variationIn(queued.plan.mode, 'other-player') ?? {};
  // What `view` writes, or a source that is read, may be one player's alone.
  const asOther = parts.flatMap(({ check, plan }) =>
    local === undefined || check === 'local'
      ? []
      : { check, plan: { ...plan, ownCase: { ...cutCase(runs.drawn.case, until ?? Infinity), local } } },
  );
  for (const part of [...parts, ...asOther]) {
    // A fault is worth its time.
    const attempt = await checking.play(runs.queue(part, undefined, until, queued.trial.seeds?.[1]));
    if (attempt && isFault(attempt.outcome)) return true;
  }
  return false;
}

async function playCombined(checking: CaseCheck, run: Combined, share: number): Promise<void> {
  const { runs, first, worker } = checking;
  if (!checking.wants({ check: run.check, second: run.plan })) return;
  const queued = runs.queue(run, checking.timeFor(share));
  const { outcome, second } = (await checking.attempt(queued)) ?? {};
  const { save = 0, load = 0, loadInto = 0 } = second?.ms ?? {};
  if (run.plan.once && run.plan.place) await worker.runner.close(run.plan.place);
  if (save > 0) worker.state.spare.noteSaves(marksOf(run.plan.mode).length, save + load + loadInto);
  checking.noteReach(second);
  const checks = run.parts.map(({ check }) => check);
  const fault = outcome && isFault(outcome) ? outcome : undefined;
  // Waiting for a hang once is enough.
  if (outcome && (!fault || checks.length === 1 || isFatal(fault)))
    return checking.settle(queued, outcome, second, checks);
  if ((await takeApart(checking, run, queued, fault)) || !fault || !second) return;
  // Another player's world may rightly have other classes or functions.
  const loosest = checks.find((check) => !CHECKS[check].comparesTypes) ?? run.check;
  const isStrict =
    loosest === run.check || isFault(judge({ ...queued.trial, check: loosest }, first, second));
  checking.settle(queued, isStrict ? fault : { verdict: 'match' }, second, checks);
}

/** A check that has compared nothing yet gets its run in any case. The others wait for spare time. */
async function playRest(checking: CaseCheck, rest: readonly Planned[]): Promise<void> {
  const { runs, first, worker } = checking;
  const { state, context } = worker;
  const { spare, cost } = state;
  const timed = async (planned: Planned | undefined, work: () => Promise<unknown>) => {
    const startedMs = context.nowMs();
    await work();
    spare.spend(planned, context.nowMs() - startedMs);
  };
  const play = (planned: Planned) =>
    timed(planned, () => checking.play(runs.queue(planned, checking.timeFor(SPARE_RUN_SHARE))));
  const mayGoOn = () => spare.isLeft && !runs.drawn.isLate && cost.fitsCase(runs.drawn.endMs);
  const left = new Set(rest);
  for (const planned of rest) {
    const { check, plan } = planned;
    const isNeeded = plan.isMain || isNew(checking, check) || CHECKS[check].askWith !== undefined;
    if (isNeeded && left.delete(planned)) await play(planned);
    // Such a run counts only if it gets to its end, so one that had too little time is made as short as it can be.
    if (plan.isMain && isNew(checking, check))
      await checking.play(runs.queue(planned, undefined, marksOf(plan.mode)[0]));
  }
  const repeat = runs.plan('repeat')[0];
  if (repeat && first.hasGetters && checking.matched.has('repeat') && (state.isFirst('getters') || mayGoOn()))
    await timed(undefined, () =>
      checking.compareGetters(runs.trialOf(repeat, runs.trials[0]?.trial.seeds?.[1])),
    );
  for (let count = 0; count < MOST_SPARE_RUNS && mayGoOn(); count++) {
    const planned = spare.choose([...left], runs.random);
    if (!planned) break;
    left.delete(planned);
    await play(planned);
  }
  if ([...left].some(({ plan }) => plan.sweep === 'days')) state.notes.set('repeat', FEW_DAYS);
}

export async function checkSlowCase(checking: CaseCheck): Promise<void> {
  const { runs, first, worker } = checking;
  const { runs: combined, rest } = combine(planAll(checking), {
    random: runs.random,
    reads: first.reads ?? {},
    importReads: worker.context.info.importReads,
    isNew: (check) => isNew(checking, check),
  });
  // The other process starts while this one plays.
  for (const { plan } of combined) if (!plan.renew) worker.runner.runner(plan.place);
  for (const [at, run] of combined.entries()) await playCombined(checking, run, 1 / (combined.length - at));
  worker.state.spare.earn((1 + combined.length) * msOf(first));
  await playRest(checking, rest);
}
