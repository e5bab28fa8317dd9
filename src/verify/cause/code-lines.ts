import type { AnyField, Write } from '../../protocol/experiment.ts';
import { isSameLine } from '../../protocol/holding.ts';
import type { Trace } from '../../protocol/trace.ts';
import type { Context } from '../context.ts';
import type { Failed, Location } from '../results/report.ts';
import type { Trial } from '../trial/trial.ts';
import { type Experimenter, type Setup, unlessUnprobed } from './experimenter.ts';
import { type Additions, inBoth } from './suspects.ts';

/** Where a hook's own code begins. */
export function hookLine({ info, lines }: Context, hook: string): Location | undefined {
  const code = info.hookCode[hook];
  const found = code === undefined ? undefined : lines.findCode(code, hook);
  return found ?? lines.findLine(new RegExp(`(?<![.\\w$])${hook}\\s*[:(,]`));
}

/** The experiment alone, with nothing held. */
export const watching = ({ first, second, probes }: Additions): Setup => ({
  ...(probes?.length && { probes }),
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

/** Each run's writes within one field, when the trial fails. None if the game cannot be probed. */
export async function watchField(
  experimenter: Experimenter,
  { of, path }: AnyField,
  trial?: Trial,
): Promise<Write[][]> {
  const setup = watching(inBoth({ writes: { of, paths: [path], after: 0, deep: true } }, 'code'));
  const attempt = await catchFailure(experimenter, setup, trial).catch(unlessUnprobed);
  return [attempt?.first, attempt?.second].map(writesOf);
}

const MAX_CALLERS = 3;

/** A function that writes is often shared, so the user's lines that led to it come with it. */
export function locateWrite(
  { lines }: Context,
  write: Write | undefined,
  path = write?.path ?? '',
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
