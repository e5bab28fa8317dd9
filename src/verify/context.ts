import { dependsOnSeeds, type SimulationInfo } from '../contract/validate.ts';
import { RUN } from '../options/tables.ts';
import type { StackFrame } from '../protocol/experiment.ts';
import type { ExplorerProcess } from '../protocol/exploration.ts';
import type { Holding } from '../protocol/holding.ts';
import type { Place } from '../protocol/places.ts';
import { Random } from '../protocol/random.ts';
import { drawRunSeed } from '../protocol/run-seed.ts';
import { type Runner, type Sampler, withScripts } from '../protocol/runner.ts';
import type { ProbeSet } from '../protocol/source-kinds.ts';
import type { CodeMap } from './reach/code-map.ts';
import type { Location } from './results/report.ts';
import type { RunnerTraits } from './traits.ts';

/** A hook that takes longer has hung, unless the user says otherwise. */
export const USUAL_HANG_SECONDS = RUN.hangSeconds.default;
/** How long a hang is waited for once the game is known to hang. */
export const HANG_AGAIN_MS = 1000;

/** A place that cannot be had here, such as an engine that is not installed. Never a pass. */
export class Unavailable extends Error {
  override readonly name = 'Unavailable';
}

/** Some process ran out of time while it imported the simulation. That says nothing of the game. */
export class SlowImport extends Error {
  override readonly name = 'SlowImport';

  constructor(how: string) {
    super(
      `importing the simulation took too long (${how}); if the import is slow or the machine is busy, allow more time with --hang-seconds`,
    );
  }
}

export interface RunnerFactory {
  /** Starts a process that has played nothing yet. Its runner may reject with `Unavailable`. */
  open(place?: Place, probes?: readonly ProbeSet[], holding?: Holding): Runner;
  /** Starts a process for exploring, where first runs are played. */
  openExplorer(holding?: Holding): ExplorerProcess;
  /** What the blocks of a process with the `code` probes stand for. */
  probedCode(holding?: Holding, place?: Place): Promise<CodeMap | undefined>;
  /** "Bun 1.5.0" for an engine that has been opened; this Node's for none. */
  engineLabel(engine?: string): string;
}

export interface SourceLocator {
  /** Follows source maps: the innermost frame's line, and the user's own if that is in a dependency. */
  locate(stack: readonly StackFrame[]): (Location & { via?: Location }) | undefined;
  /** The first line that matches, at or after `from`. The default is the top of the simulation's module. */
  findLine(pattern: RegExp, from?: Location): Location | undefined;
  /** The line at which this text of a function begins, as the running code has it. Two may have one text, and differ in name. */
  findCode(code: string, name: string): Location | undefined;
  location(file: string, line: number): Location;
  /** None if the file cannot be read. */
  lines(file: string): readonly string[];
  /** A file's name from the simulation's folder, which is how stored files name it. */
  nameOfFile(file: string): string;
  fileNamed(name: string): string;
}

/** All that `verify/` has of the outside, for one simulation. */
export interface Context {
  readonly info: SimulationInfo;
  readonly runners: RunnerFactory;
  readonly traits: RunnerTraits;
  /** What every process of `runners` holds. */
  readonly holding: Holding;
  /** Where first runs are played. Default: in a Node process. */
  readonly firstPlace?: Place | undefined;
  readonly sampler: Sampler;
  /** The process that `sampler` draws in. It takes part in no check. */
  readonly samplingRunner: Runner;
  readonly lines: SourceLocator;
  /** What the `newBlocks` of traces stand for. Absent if no blocks are counted. */
  readonly code?: CodeMap | undefined;
  /** What has gone wrong with loading the game so far, short of keeping it from being played. */
  loadWarnings?(): readonly string[];
  /** For a page: the scripts that it has asked for so far, and not got. */
  missingCode?(): MissingCode | undefined;
  /** The furthest frame that any run under way has got to. */
  furthestFrame?(): number;
  /** The real date, around which the calendar is tried. */
  readonly todayMs: number;
  /** The clock on which every budget is measured. Unit tests give one that counts runs. */
  nowMs(): number;
  /** After this long, a survey or the default engine gets no further case, if that is sooner than usual. */
  readonly surveyMs?: number;
  readonly shrinkBudgetMs: number;
  readonly causeBudgetMs: number;
  /** The user has not set those two, so a failure that is slow to play may get more. */
  readonly scalesBudgets?: boolean;
}

/** Only the probes can put variables back. A survey of the variables is left to see them all change. */
function openHeld(
  runners: RunnerFactory,
  holding: Holding,
  place?: Place,
  probes?: readonly ProbeSet[],
): Runner {
  const { modules, variables: held } = holding;
  if (modules || !held) return runners.open(place, probes, holding);
  return withScripts(runners.open(place, [...(probes ?? []), 'modules'], holding), (script) => {
    const { variables = [], ...experiment } = script.experiment ?? {};
    if (variables === 'survey') return script;
    return { ...script, experiment: { ...experiment, variables: [...new Set([...held, ...variables])] } };
  });
}

/** The same simulation with these sources held, and no others. */
export function heldContext(context: Context, holding: Holding): Context {
  const { runners } = context;
  return {
    ...context,
    holding,
    runners: {
      open: (place, probes, own = holding) => openHeld(runners, own, place, probes),
      openExplorer: (own = holding) => runners.openExplorer(own),
      probedCode: (own = holding, place = undefined) => runners.probedCode(own, place),
      engineLabel: (engine) => runners.engineLabel(engine),
    },
  };
}

/** What the context holds, and a seed for its imports if those read randomness or a clock. */
export function withImportSeed({ info, holding, todayMs }: Context, seed: number): Holding {
  return dependsOnSeeds(info.importReads)
    ? { ...holding, importSeed: drawRunSeed(new Random(seed), todayMs) }
    : holding;
}

/** The part of a result that says what the user has vouched for. */
export const heldBy = ({ holding: { vouched } }: Context) => vouched.length > 0 && { hold: [...vouched] };

/** The part that says what went wrong with loading it. */
export function loadWarningsOf({ loadWarnings }: Context): { warnings?: string[] } {
  const warnings = [...(loadWarnings?.() ?? [])];
  return warnings.length > 0 ? { warnings } : {};
}

/** Starts a budget, and gives a function that says whether it is spent. */
export function startBudget(context: Pick<Context, 'nowMs'>, ms: number): () => boolean {
  const deadline = context.nowMs() + ms;
  return () => context.nowMs() > deadline;
}

/** What a page has asked for in vain: scripts by their addresses, and a CDN's packages as `npm install` takes them. */
export interface MissingCode {
  readonly scripts: readonly string[];
  readonly packages: readonly string[];
}
