import { Malformed, Refusal } from '../contract/refusal.ts';
import type { HoldName } from '../contract/simulation.ts';
import { withScratch } from '../node/files/scratch.ts';
import { shownPath } from '../node/files/source-lines.ts';
import { type FactoryOptions, NodeRunnerFactory } from '../node/runners/factory.ts';
import { NOTHING_HELD, vouchingFor } from '../protocol/holding.ts';
import { type Context, heldContext, SlowImport } from '../verify/context.ts';
import { describeCrash } from '../verify/results/describe.ts';
import type { RunOptions } from './options.ts';

/** Importing the simulation ended the process, or took too long for a verdict. */
export class ImportCrash extends Error {
  override readonly name = 'ImportCrash';
  readonly verdict: 'crashed' | 'inconclusive';

  constructor(verdict: ImportCrash['verdict'], message: string) {
    super(message);
    this.verdict = verdict;
  }
}

/** The seconds for one fault, and the share of them that goes to shrinking. */
const EXPLAIN = { seconds: 55, shrinkShare: 25 / 55 };

interface LoadOptions extends RunOptions, Pick<FactoryOptions, 'counts'> {
  /** Besides the simulation's own. */
  readonly hold?: readonly HoldName[] | undefined;
  readonly explain?: number | undefined;
}

/** Loads a simulation, calls `work` with its context, and leaves no process behind. Refusals get the file's name. */
export function withSimulation<Result>(
  file: string,
  { hangSeconds = 10, signal, counts, hold = [], explain = EXPLAIN.seconds }: LoadOptions,
  work: (context: Context) => Promise<Result>,
): Promise<Result> {
  const runners = new NodeRunnerFactory(file, { hangMs: hangSeconds * 1000, signal, counts });
  return withScratch(async () => {
    try {
      const crash = await runners.start();
      if (crash) throw new ImportCrash('crashed', describeCrash(crash));
      const { info, sampler, samplingRunner, lines, code, whyNotCounted } = runners;
      const shrinkBudgetMs = Math.round(1000 * explain * EXPLAIN.shrinkShare);
      const context = {
        info,
        holding: NOTHING_HELD,
        runners,
        sampler,
        samplingRunner,
        lines,
        code,
        whyNotCounted,
        todayMs: Date.now(),
        nowMs: Date.now,
        shrinkBudgetMs,
        causeBudgetMs: 1000 * explain - shrinkBudgetMs,
      };
      return await work(heldContext(context, vouchingFor(NOTHING_HELD, [...info.hold, ...hold])));
    } catch (error) {
      if (error instanceof SlowImport) throw new ImportCrash('inconclusive', error.message);
      if (!(error instanceof Malformed)) throw error;
      throw new Refusal(`${shownPath(file)}: ${error.message}${/[.?]$/.test(error.message) ? '' : '.'}`);
    } finally {
      await runners.close();
    }
  });
}
