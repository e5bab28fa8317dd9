import { Malformed, Refusal } from '../contract/refusal.ts';
import { isMarkup } from '../node/files/paths.ts';
import { noteRead } from '../node/files/reads.ts';
import { withScratch } from '../node/files/scratch.ts';
import { shownPath } from '../node/files/source-lines.ts';
import type { PageRunnerFactory } from '../node/page/factory.ts';
import { type FactoryOptions, NodeRunnerFactory } from '../node/runners/factory.ts';
import type { CheckOptions } from '../options/tables.ts';
import { EXPLAINING } from '../options/tables.ts';
import { NOTHING_HELD, vouchingFor } from '../protocol/holding.ts';
import { type Context, heldContext, SlowImport, Unavailable, USUAL_HANG_SECONDS } from '../verify/context.ts';
import type { NoVerdict, PlayCrashed } from '../verify/recordings/results.ts';
import { describeCrash } from '../verify/results/describe.ts';

/** Importing the simulation ended the process, or took too long for a verdict. */
export class ImportCrash extends Error {
  override readonly name = 'ImportCrash';
  readonly verdict: 'crashed' | 'inconclusive';

  constructor(verdict: ImportCrash['verdict'], message: string) {
    super(message);
    this.verdict = verdict;
  }

  /** As the outcome of playing one case. */
  get outcome(): PlayCrashed | NoVerdict {
    const { verdict, message: reason } = this;
    return verdict === 'crashed' ? { verdict, frame: 0, reason } : { verdict, reason };
  }
}

/** Of the time for one fault. */
const SHRINK_SHARE = 25 / 55;

type LoadOptions = Pick<CheckOptions, 'hangSeconds' | 'signal' | 'hold' | 'explain'> &
  Pick<FactoryOptions, 'counts' | 'shown'>;

type Factory = NodeRunnerFactory | PageRunnerFactory;

/** Loads a module or a page. `opened` hears of each factory, so that it can be closed whatever happens. */
async function startFactory(
  file: string,
  options: FactoryOptions,
  opened: (factory: Factory) => void,
): Promise<Factory> {
  const module = isMarkup(file) ? undefined : new NodeRunnerFactory(file, options);
  if (module) {
    opened(module);
    const crash = await module.start();
    if (crash) throw new ImportCrash('crashed', describeCrash(crash));
    if (!module.info.page) return module;
  }
  // Most simulations are no pages, and need not wait for this code.
  const [{ PageRunnerFactory }, { infoOfMarkup }] = await Promise.all([
    import('../node/page/factory.ts'),
    import('../node/page/open-site.ts'),
  ]);
  const bundle = await module?.bundleForPage();
  await module?.close();
  const page = new PageRunnerFactory(file, module?.info ?? infoOfMarkup(file), bundle, options);
  opened(page);
  await page
    .start()
    .catch((error) =>
      Promise.reject(error instanceof Unavailable ? new ImportCrash('inconclusive', error.message) : error),
    );
  return page;
}

/** Loads a simulation, calls `work` with its context, and leaves no process behind. Refusals get the file's name. */
export function withSimulation<Result>(
  file: string,
  {
    hangSeconds = USUAL_HANG_SECONDS,
    signal,
    counts,
    shown,
    hold = [],
    explain = EXPLAINING.explain.default,
  }: LoadOptions,
  work: (context: Context) => Promise<Result>,
): Promise<Result> {
  let latest: Factory | undefined;
  noteRead(file);
  return withScratch(async () => {
    try {
      const runners = await startFactory(
        file,
        { hangMs: hangSeconds * 1000, signal, counts, shown },
        (opened) => {
          latest = opened;
        },
      );
      const { info, traits, sampler, samplingRunner, lines, code } = runners;
      const shrinkBudgetMs = Math.round(1000 * explain * SHRINK_SHARE);
      const context = {
        info,
        traits,
        holding: NOTHING_HELD,
        runners,
        sampler,
        samplingRunner,
        lines,
        code,
        loadWarnings: () => runners.warnings,
        missingCode: () => ('missing' in runners ? runners.missing : undefined),
        furthestFrame: () => ('furthestFrame' in runners ? runners.furthestFrame : 0),
        todayMs: Date.now(),
        nowMs: Date.now,
        shrinkBudgetMs,
        causeBudgetMs: 1000 * explain - shrinkBudgetMs,
        scalesBudgets: explain === EXPLAINING.explain.default,
      };
      return await work(heldContext(context, vouchingFor(NOTHING_HELD, [...info.hold, ...hold])));
    } catch (error) {
      if (error instanceof SlowImport) throw new ImportCrash('inconclusive', error.message);
      if (!(error instanceof Malformed)) throw error;
      throw new Refusal(`${shownPath(file)}: ${error.message}${/[.?]$/.test(error.message) ? '' : '.'}`);
    } finally {
      await latest?.close();
    }
  });
}
