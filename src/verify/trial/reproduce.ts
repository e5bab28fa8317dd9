import { dependsOnSeeds } from '../../contract/validate.ts';
import { vouchingFor } from '../../protocol/holding.ts';
import { type Context, heldContext, startBudget } from '../context.ts';
import { contextsFor } from '../holding/stored.ts';
import { confirm, isHang } from './confirm.ts';
import {
  attemptsFor,
  attemptUntil,
  type Counterexample,
  isCertain,
  measure,
  readsOf,
} from './counterexample.ts';
import { isCutShort, isFatal, isFault } from './judge.ts';
import type { SavedFailure } from './saved-failure.ts';
import { reseeded } from './trial.ts';
import type { Attempt } from './trial-runner.ts';

/** An edit may only have moved a rare fault to other random numbers, so a game that still reads any gets other seeds too. */
const OTHER_SEEDS = { attempts: 2000, ms: 2000 };

interface Reproduction {
  /** With what was held in the last attempt. */
  readonly context: Context;
  readonly last: Attempt;
  readonly attempts: number;
  readonly counterexample?: Counterexample;
  /** Why luck may still explain its absence, if the time ran out first. */
  readonly doubt?: string | undefined;
}

/** Tries a saved failure, with what its file holds, until it fails or luck no longer explains its absence. */
export async function reproduce(context: Context, saved: SavedFailure, ms = 60_000): Promise<Reproduction> {
  const { vouched } = vouchingFor(context.holding, saved.hold);
  const { importSeed } = saved;
  const unseeded = await contextsFor(context, vouched, saved.held);
  const seeded = importSeed ? unseeded.map((held) => heldContext(held, { ...held.holding, importSeed })) : [];
  let result: Reproduction | undefined;
  for (const held of [...seeded, ...unseeded]) {
    const next = await reproduceIn(held, saved, ms);
    if (next.counterexample) return next;
    result = { ...next, doubt: result?.doubt ?? next.doubt };
  }
  return result as Reproduction;
}

async function reproduceIn(context: Context, saved: SavedFailure, ms: number): Promise<Reproduction> {
  const { rate } = saved;
  const usual = saved.fresh && !dependsOnSeeds(context.info.importReads) ? 3 : 8;
  const needed = isCertain(rate) ? usual : attemptsFor(rate, 1e-6);
  const trial = saved.trial.seeds ? saved.trial : reseeded(saved.trial, context.todayMs);
  let attempts = 0;
  let cutShort: Attempt | undefined;
  let isSpent: (() => boolean) | undefined;
  const last = await attemptUntil(
    context,
    { ...saved, trial },
    { attempts: Infinity, ms: rate.failures > 0 ? ms : 5000, reseeds: true },
    (attempt) => {
      attempts++;
      if (isCutShort(attempt.outcome)) cutShort = attempt;
      else if (attempt.outcome.verdict !== 'match') return true;
      isSpent ??= startBudget(context, OTHER_SEEDS.ms);
      const hasLuck = saved.trial.seeds && dependsOnSeeds(readsOf(context, attempt));
      return attempts >= needed && (!hasLuck || attempts >= OTHER_SEEDS.attempts || isSpent());
    },
    () => ({ first: { inspectEvery: 64 } }),
  );
  const { outcome: fault } = last;
  if (!isFault(fault)) {
    const doubt =
      rate.failures > 0 && !isCertain(rate) && attempts < needed && fault.verdict === 'match'
        ? `it failed in ${rate.failures} of ${rate.attempts} attempts when it was found, and the time ran out after ${attempts} of the ${needed} that would rule it out; allow more with \`replay --time\``
        : undefined;
    return { context, last: cutShort ?? last, attempts, doubt };
  }
  const found = (counterexample: Counterexample) => ({ context, last, attempts, counterexample });
  // A tab says where it hangs only when it is told that a hang is coming.
  if (!context.traits.locatesHangs && isHang(fault)) return found(await confirm(context, last.trial, fault));
  const seen = {
    trial: last.trial,
    fault,
    fresh: saved.fresh || isFatal(fault),
    reads: readsOf(context, last),
  };
  if (attempts === 1 && isCertain(rate)) return found({ ...seen, rate });
  // If its luck was in the seeds, it now fails every time.
  const again = dependsOnSeeds(seen.reads) && (await measure(context, last.trial, fault, false));
  if (again && isCertain(again.rate)) return found(again);
  return found({ ...seen, rate: rate.failures > 0 && !isCertain(rate) ? rate : { failures: 1, attempts } });
}
