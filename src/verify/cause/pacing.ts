import type { Write } from '../../protocol/experiment.ts';
import type { PlayMode } from '../../protocol/play-modes.ts';
import { describePacing } from '../checks/pacing.ts';
import type { Context } from '../context.ts';
import type { Cause, Failed, Location } from '../results/report.ts';
import { withoutSecond } from '../trial/trial.ts';
import { catchFailure, hookLine, watching, writesOf } from './code-lines.ts';
import { firstOtherWrites } from './differing-writes.ts';
import type { Experimenter } from './experimenter.ts';
import { diffWorlds, findNeededFields, inWorld } from './hidden-fields.ts';
import { inBoth } from './suspects.ts';

/** A helper that steps call too, such as a generator, is not at fault: its caller is. */
export function lineOutsideSteps({ lines }: Context, write: Write, inSteps: readonly Write[]) {
  const known = new Set(inSteps.flatMap(({ stack }) => stack.map(({ file, line }) => `${file}:${line}`)));
  const own = write.stack.findIndex(({ file, line }) => !known.has(`${file}:${line}`));
  const found = lines.locate(write.stack.slice(Math.max(0, own)));
  return found?.via ?? found;
}

/** The cause, if code that runs once a display frame writes something that the steps read or `observe` gives. */
async function explainDrawing(
  experimenter: Experimenter,
  { frame, differences }: Failed,
): Promise<Cause | undefined> {
  // A field that `observe` leaves out, and whose value from the first run makes the second take its last step alike.
  const [hidden] = await findNeededFields(experimenter, frame - 1, await diffWorlds(experimenter, frame - 1));
  const shown = differences[0] && ({ of: 'state', path: differences[0].path } as const);
  for (const field of [hidden && inWorld(hidden), shown]) {
    const writes = field && { of: field.of, paths: [field.path], after: -1 };
    const attempt = writes && (await catchFailure(experimenter, watching(inBoth({ writes }, 'code'))));
    const inSteps = writesOf(attempt?.first);
    const [stepped, write] = firstOtherWrites([inSteps, writesOf(attempt?.second)]);
    // It is over and above all of the first run's in its frame.
    const line =
      write &&
      write.frame < (stepped?.frame ?? Infinity) &&
      lineOutsideSteps(experimenter.context, write, inSteps);
    if (!field || !line) continue;
    return {
      kind: 'variable-step',
      confirmed: true,
      ...line,
      summary: `\`${field.path}\` is written outside the steps, once a display frame, and ${field === shown ? 'is part of the state' : 'a step reads it'}`,
      fix: 'let drawing and interpolation write only to values of their own, and work out in `step` whatever the game depends on',
    };
  }
  return undefined;
}

const WHOLE_STEPS =
  'let `loop` only add up the elapsed time, and do everything else in whole steps of a fixed length';

/** For when there is no time to find out more. */
export const suspectPacing = ({ context }: Experimenter): Cause => ({
  kind: 'variable-step',
  confirmed: false,
  ...hookLine(context, 'loop'),
  summary: '`loop` plays differently from `step`',
  fix: WHOLE_STEPS,
});

/** The first line of a page that computes with the timestamp of an animation frame. The user's own come before a library's. */
async function findTimestampRead(experimenter: Experimenter) {
  const { context, counterexample } = experimenter;
  const setup = { extras: { first: { findsTimestampReads: true } }, attempts: 1 } as const;
  const { last } = await experimenter.testWithAttempt(withoutSecond(counterexample.trial), setup);
  const lines = (last.first.page?.timestampReads ?? []).flatMap((stack) => context.lines.locate(stack) ?? []);
  const isOwn = ({ file }: Location) => context.code?.blocks.some((block) => block.file === file);
  return lines.find(isOwn) ?? lines[0];
}

/** Drives both runs through `loop`, so that the pacing is all that differs between them. */
export async function explainPacing(experimenter: Experimenter, result: Failed): Promise<Cause | undefined> {
  const { context, counterexample } = experimenter;
  const paced = counterexample.trial.second?.mode as PlayMode<'paced' | 'jittered'>;
  const against = (mode: PlayMode) => ({ extras: { first: { mode } } });
  if ((await experimenter.test(counterexample.trial, against(paced))) !== 'agree') return undefined;
  const drawing = paced.kind === 'paced' && (await explainDrawing(experimenter, result));
  if (drawing) return drawing;
  const { variableStep } = context.traits.causeWords;
  if (variableStep || paced.kind === 'jittered')
    return {
      ...suspectPacing(experimenter),
      confirmed: true,
      ...(await findTimestampRead(experimenter)),
      ...variableStep,
    };

  const where = hookLine(context, 'loop');
  for (const frameMs of [context.info.stepMs, context.info.stepMs / 3]) {
    const attempt = await catchFailure(experimenter, against({ kind: 'paced', elapsedMs: [frameMs] }));
    if (attempt?.outcome.verdict !== 'diverged') continue;
    return {
      kind: 'variable-step',
      confirmed: true,
      ...where,
      summary: `\`loop\` ${describePacing([frameMs])} and \`loop\` ${describePacing(paced.elapsedMs)} part at step ${attempt.outcome.frame}`,
      fix: WHOLE_STEPS,
    };
  }
  return {
    kind: 'unknown',
    confirmed: false,
    ...where,
    summary: '`loop` plays the same at every pacing tried, but not the same as `step`',
    fix: 'make `loop` call `nextInput()` and then the same code as `step`, once for each step',
  };
}
