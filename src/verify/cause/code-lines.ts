import type { FieldPath, Observations, Write } from '../../protocol/experiment.ts';
import { isSameLine } from '../../protocol/holding.ts';
import type { Trace } from '../../protocol/trace.ts';
import type { Context } from '../context.ts';
import type { BlockKind, CodeMap } from '../reach/code-map.ts';
import type { Failed, Location } from '../results/report.ts';
import { withoutSecond } from '../trial/trial.ts';
import type { Attempt } from '../trial/trial-runner.ts';
import type { Experimenter, Setup } from './experimenter.ts';
import { type Additions, inBoth } from './suspects.ts';

/** Where a hook's own code begins. */
export function hookLine({ info, lines }: Context, hook: string): Location | undefined {
  const code = info.hookCode[hook];
  const found = code === undefined ? undefined : lines.findCode(code, hook);
  return found ?? lines.findLine(new RegExp(`(?<![.\\w$])${hook}\\s*[:(,]`));
}

/** The experiment alone, with nothing held. */
export const watching = ({ first, second, probes = [] }: Additions): Setup => ({
  probes,
  extras: { first: { experiment: first ?? {} }, second: { experiment: second ?? {} } },
});

/** Plays until the trial fails, and gives that attempt. */
export async function catchFailure(
  experimenter: Experimenter,
  setup: Setup,
  trial = experimenter.counterexample.trial,
) {
  const { agreement, last } = await experimenter.testWithAttempt(trial, setup);
  return agreement === 'agree' && trial.second ? undefined : last;
}

export const writesOf = (trace: Trace | undefined): Write[] => trace?.observations?.writes ?? [];

const MAX_CALLERS = 3;

/** A function that writes is often shared, so the user's lines that led to it come with it. */
export function locateWrite(
  { lines }: Context,
  write: Write | undefined,
  { path }: Pick<FieldPath, 'path'>,
): Failed['write'] {
  const found = write && lines.locate(write.stack);
  if (!found) return undefined;
  const at = found.via ?? found;
  const stack = write.stack.flatMap((frame) => lines.locate([frame]) ?? []);
  const callers = stack
    .filter((line, index) => stack.findIndex((other) => isSameLine(other, line)) === index)
    .filter((line) => line.excerpt && !isSameLine(line, at) && !/(^|\/)node_modules\//.test(line.file))
    .slice(0, MAX_CALLERS);
  return { ...at, path, ...(callers.length > 0 && { callers }) };
}

/** A function's first block says that it was called, and one after a `return` that the code went on: neither is the choice. */
export const isChoice = (kind: BlockKind | undefined) =>
  kind !== undefined && !['function', 'callback', 'rest', 'module'].includes(kind);

function firstOtherBranch(
  context: Context,
  code: CodeMap,
  { first, second }: Attempt,
  parting: number,
): Failed['branch'] {
  const byFrame = (branches: Observations['branches'] = []) =>
    new Map(branches.map(({ frame, blocks }) => [frame, blocks]));
  const [expected, actual] = [byFrame(first.observations?.branches), byFrame(second?.observations?.branches)];
  for (const [frame, own] of actual) {
    const other = expected.get(frame);
    if (!other || frame > parting) continue;
    let at = 0;
    while (at < own.length && own[at] === other[at]) at++;
    const taken = [
      { takenBy: 'actual', block: code.blocks[own[at] ?? -1] },
      { takenBy: 'expected', block: code.blocks[other[at] ?? -1] },
    ] as const;
    const { takenBy, block } =
      taken.find(({ block }) => isChoice(block?.kind)) ?? taken.find(({ block }) => block) ?? {};
    if (takenBy && block) return { ...context.lines.location(block.file, block.line), frame, takenBy };
  }
  return undefined;
}

/**
 * Two ways to a line that need no suspect: the first branch that the runs take differently, and the expression that last
 * changed the field at `path`. `hold` makes the experiment, and can hold calls so that harmless ones choose no branches.
 */
export async function findCodeLines(
  experimenter: Experimenter,
  { frame, path }: { frame: number; path: string | undefined },
  hold: (more: Additions) => Setup = watching,
): Promise<Pick<Failed, 'branch' | 'write'>> {
  const { context, counterexample } = experimenter;
  const { second } = counterexample.trial;
  // Another engine has no such probes, another build has other blocks, and a `loop` has branches of its own.
  const trial =
    second?.place?.kind === 'engine' || second?.place?.kind === 'build'
      ? withoutSecond(counterexample.trial)
      : counterexample.trial;
  const code = trial.second && second?.mode.kind !== 'paced' ? await context.runners.probedCode() : undefined;
  const field = path === undefined ? undefined : ({ of: 'state', path } as const);
  const look = (branchesFrom: number) => {
    const experiment = {
      ...(code && { branchesFrom }),
      ...(field && { writes: { ...field, after: frame - 1 } }),
    };
    return catchFailure(experimenter, hold(inBoth(experiment, 'code')), trial);
  };
  // A fresh process fills its caches in its first run, which is no difference between the two.
  if (code && !counterexample.fresh) await look(frame);
  let attempt = await look(0);
  let branch = code && attempt && firstOtherBranch(context, code, attempt, frame);
  if (code && !branch && (attempt?.first.observations?.branches.at(-1)?.frame ?? frame) < frame) {
    // A long case has more blocks than a run keeps.
    attempt = await look(frame);
    branch = attempt && firstOtherBranch(context, code, attempt, frame);
  }
  const latest = (trace: Trace | undefined) => writesOf(trace).findLast((write) => write.frame <= frame);
  const write = field && locateWrite(context, latest(attempt?.second) ?? latest(attempt?.first), field);
  return { ...(branch && { branch }), ...(write && { write }) };
}
