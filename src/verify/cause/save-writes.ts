// The lines that write a field which saving and loading do not keep.

import type { Write } from '../../protocol/experiment.ts';
import { parsePath } from '../../state/path.ts';
import type { Failed } from '../results/report.ts';
import { marksOf, modeOf } from '../trial/trial.ts';
import { catchFailure, locateWrite, watching, writesOf } from './code-lines.ts';
import { type Experimenter, unlessUnprobed } from './experimenter.ts';
import type { Loss } from './lost-fields.ts';
import { PLAIN_OBJECT } from './save-words.ts';
import { inBoth } from './suspects.ts';

/** The same for finding a variable that a save leaves out and for watching it, so that one process serves both. */
export const OWN_VARIABLES = ['modules', 'own-state', 'code'] as const;

const placeOf = ({ stack: [at] }: Write) => `${at?.file}:${at?.line}`;

/** Whose doing a loss is: the save's, the load's, or neither's as they both leave the field alone. */
export interface TracedLoss extends Pick<Failed, 'write'> {
  readonly by: 'save' | 'load' | 'neither';
}

/** The write to look at is one that a load shares with play, or else the last that play made and the load did not. */
export async function traceLoss(
  experimenter: Experimenter,
  loss: Loss,
  loader: 'load' | 'loadInto',
  others: readonly Loss[],
): Promise<TracedLoss> {
  const { context, counterexample } = experimenter;
  const { of, path, field, isRecomputed = false } = loss;
  if (field.after === PLAIN_OBJECT) return { by: 'load' };
  if (!['changed', 'missing', 'precision-lost'].includes(field.how)) return { by: 'save' };
  const probes = of === 'variable' ? OWN_VARIABLES : (['code'] as const);
  const twins = others.filter(
    (other) => other !== loss && other.of === of && other.field.before === field.before,
  );
  const paths = [path, ...twins.map((twin) => twin.path)];
  const setup = watching(
    inBoth({ writes: { of, paths, after: 0, deep: true }, tracedHook: loader }, ...probes),
  );
  const attempt = await catchFailure(experimenter, setup).catch(unlessUnprobed);
  const { undoneWrites = [], traced = [] } = attempt?.second?.observations ?? {};
  const savedAt = marksOf(modeOf(counterexample.trial)).at(-1) ?? 0;
  const inSteps = [
    ...writesOf(attempt?.first).filter(({ frame }) => frame <= savedAt),
    ...undoneWrites,
  ].filter(({ hook }) => hook === 'step');
  const isOwn = (write: Write) => write.path === path;
  const inPlay = inSteps.filter(isOwn);
  const result = (by: TracedLoss['by'], found: Write | undefined) => {
    // A field that only copies another lost one, as a last position does, says less than that one.
    const before = found && inSteps[inSteps.indexOf(found) - 1];
    const own = locateWrite(context, found, field.path);
    const words = own ? (context.lines.lines(own.file)[own.line - 1] ?? '').split(/[^\w$]+/) : [];
    const isCopy = before && !isOwn(before) && before.frame === found.frame && before.value === found.value;
    const write =
      isCopy && words.includes(parsePath(before.path ?? '').at(-1) ?? '')
        ? locateWrite(context, before)
        : own;
    return { by, ...(write && { write }) };
  };
  if (loader === 'loadInto' && undoneWrites.findLast(isOwn)?.hook === 'step')
    return result('neither', inPlay.at(-1));
  if (field.how !== 'changed') return result('save', inPlay.at(-1));
  // A load that plays the game again, or sets the field through the game's own methods.
  const places = new Set(inPlay.map(placeOf));
  const shared = traced.findLast((write) => places.has(placeOf(write)));
  return result(shared || isRecomputed ? 'load' : 'save', shared ?? inPlay.at(-1));
}
