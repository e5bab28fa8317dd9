import type { ProbeSet } from '../../protocol/source-kinds.ts';
import { diffSnapshots } from '../../state/diff.ts';
import { anyIndex } from '../../state/path.ts';
import type { FoundCause } from '../holding/causes.ts';
import { fewest } from '../minimize.ts';
import type { Cause, Failed, LostField } from '../results/report.ts';
import { marksOf, modeOf, type Trial } from '../trial/trial.ts';
import { bothRuns } from '../trial/trial-runner.ts';
import { catchFailure, hookLine, locateWrite, watchField, watching } from './code-lines.ts';
import { type Experimenter, OutOfTime, unlessUnprobed } from './experimenter.ts';
import { type Loss, listChangesBySave, listLosses, lostField, MAX_COMPARED } from './lost-fields.ts';
import { describeHiddenState, describeLoss } from './save-words.ts';
import { OWN_VARIABLES, traceLoss } from './save-writes.ts';
import { inBoth } from './suspects.ts';

const MAX_LISTED = 12;

interface Losses {
  readonly all: readonly Loss[];
  /** Those that end the divergence when they are carried past the save, if any do. */
  readonly needed?: readonly Loss[] | undefined;
  readonly hasDiverged: boolean;
}

const keepingWorlds = (...probes: ProbeSet[]) => watching(inBoth({ worlds: true }, ...probes));

async function findLosses(experimenter: Experimenter, probes: readonly ProbeSet[] = []): Promise<Losses> {
  const { trial } = experimenter.counterexample;
  const attempt = await catchFailure(experimenter, keepingWorlds(...probes));
  const all = attempt ? listLosses(attempt) : [];
  const hasDiverged = attempt?.outcome.verdict === 'diverged';
  const agreeWith = async (carried: readonly Loss[]) => {
    const carry = carried.map(({ of, path }) => ({ of, path }));
    return (await experimenter.test(trial, watching(inBoth({ carry }, ...probes)))) === 'agree';
  };
  try {
    const canCarry = all.length > 0 && modeOf(trial).kind === 'rolled-back' && (await agreeWith(all));
    return { all, needed: canCarry ? await fewest(all, agreeWith) : undefined, hasDiverged };
  } catch (error) {
    if (error instanceof OutOfTime) return { all, hasDiverged };
    throw error;
  }
}

/** Knowing the modules' objects and variables takes other bundles, so it is tried only if the world's own fields explain nothing. */
async function findAllLosses(experimenter: Experimenter): Promise<Losses> {
  const own = await findLosses(experimenter);
  if (own.needed || own.all.length >= MAX_COMPARED) return own;
  for (const probes of [['modules'] as const, OWN_VARIABLES]) {
    const wider = await findLosses(experimenter, probes).catch(unlessUnprobed);
    if (wider?.needed) return wider;
  }
  return own;
}

/** For when there is no time to find out which field matters, or whether any does. */
export async function suspectSave(experimenter: Experimenter): Promise<Cause> {
  const attempt = await catchFailure(experimenter, keepingWorlds());
  const losses = variedFirst(attempt ? listLosses(attempt) : []).slice(0, MAX_LISTED);
  const [chief] = losses;
  return {
    kind: 'incomplete-save',
    confirmed: false,
    ...hookLine(experimenter.context, 'save'),
    ...(chief
      ? describeLoss(chief.field, chief.isRecomputed ?? false)
      : describeHiddenState(false, experimenter.context.traits)),
    fields: losses.map(({ field }) => field),
  };
}

function loaderOf(trial: Trial): 'load' | 'loadInto' {
  const mode = modeOf(trial);
  return (mode.kind === 'rolled-back' && mode.rollbacks[0]?.hook) || 'load';
}

/** For runs that differ even when the save is never loaded. */
async function explainSaveItself(
  experimenter: Experimenter,
  savedOnly: Trial,
  result: Failed,
): Promise<Cause> {
  const attempt = await catchFailure(experimenter, keepingWorlds(), savedOnly);
  const changed = variedFirst(attempt ? listChangesBySave(attempt) : []).slice(0, MAX_LISTED);
  const [chief] = changed;
  const where = hookLine(experimenter.context, 'save');
  const fix = 'make `save` only read: change a copy, and not the world';
  if (!chief) {
    const summary =
      'the runs differ even when the save is never loaded, so `save` itself may change the world';
    return { kind: 'unknown', confirmed: false, ...where, summary, fix };
  }
  const [, writes] = await watchField(experimenter, chief, savedOnly);
  const write = locateWrite(
    experimenter.context,
    writes?.find(({ hook }) => hook === 'save'),
  );
  if (write) result.write = write;
  return {
    kind: 'incomplete-save',
    confirmed: true,
    ...where,
    summary: `\`save\` changes \`${chief.path}\` in the running game, so a machine that saves plays on differently`,
    fix,
    fields: changed.map(({ field }) => field),
  };
}

async function explainChangedSave(experimenter: Experimenter): Promise<Cause | undefined> {
  const { context } = experimenter;
  const attempt = await catchFailure(experimenter, { extras: bothRuns({ keep: { from: 0, to: 0 } }) });
  const ending = attempt?.second?.ending;
  if (ending?.kind !== 'save-changed' || !ending.states) return undefined;
  const loader = loaderOf(experimenter.counterexample.trial);
  const { differences } = diffSnapshots(...ending.states, MAX_LISTED);
  return {
    kind: 'incomplete-save',
    confirmed: true,
    ...hookLine(context, ending.by === 'a loaded world' ? loader : 'save'),
    summary: `the save changed after it was taken, through ${ending.by}: they share objects`,
    fix: 'copy deeply, both when saving and when loading, for instance with `structuredClone`',
    fields: differences.map((difference) => ({ ...lostField(difference), how: 'save-changed' })),
  };
}

/** One field of each pattern before any second, so that `bodies.*.id` does not fill the list. */
function variedFirst(losses: readonly Loss[]): Loss[] {
  const patterns = losses.map(({ path }) => anyIndex(path));
  const isFirst = (_: Loss, index: number) => patterns.indexOf(patterns[index] as string) === index;
  return [...new Set([...losses.filter(isFirst), ...losses])];
}

export async function explainSave(
  experimenter: Experimenter,
  result: Failed,
): Promise<FoundCause | undefined> {
  const { trial, fault } = experimenter.counterexample;
  if (fault.verdict === 'diverged' && fault.how === 'save-changed') return explainChangedSave(experimenter);
  const mode = modeOf(trial);
  const rollbacks = marksOf(mode).map((frame) => ({ frame, hook: 'load', detours: [] }) as const);
  const savedOnly: Trial = { ...trial, second: { mode: { kind: 'rolled-back', rollbacks } } };
  if ((await experimenter.test(savedOnly)) !== 'agree')
    return explainSaveItself(experimenter, savedOnly, result);
  const { all, needed = [], hasDiverged } = await findAllLosses(experimenter);
  const { carried = [] } = experimenter.context.holding;
  const isKnown = (loss: Loss) => carried.some(({ path }) => path === anyIndex(loss.path));
  const others = all.filter((loss) => !needed.includes(loss) && !loss.isOftenHarmless && !isKnown(loss));
  // One slip rounds many fields, but each that is left out is a slip of its own.
  const isAlike = ({ field }: Loss) =>
    !['changed', 'missing'].includes(field.how) && field.how === needed[0]?.field.how;
  // A search has no probes, and so no way to a variable.
  const lost = new Map(
    [...needed, ...others.filter(isAlike)].flatMap(({ of, path }) =>
      of === 'variable' ? [] : [[anyIndex(path), of]],
    ),
  );
  const [chief] = [...needed, ...others];
  const changed = others.filter(({ field }) => field.how !== 'unshared').length;
  const { write, by } = chief ? await traceLoss(experimenter, chief, loaderOf(trial), all) : {};
  const isOfLoad = by === 'load';
  // What looks rounded may be a mispredicted frame's own value.
  const fieldOf = (loss: Loss): LostField =>
    loss === chief && by === 'neither' ? { ...loss.field, how: 'changed' } : loss.field;
  if (write) result.write = write;
  return {
    kind: 'incomplete-save',
    confirmed: hasDiverged,
    ...(needed.some(({ of }) => of !== 'variable') && {
      lost: Array.from(lost, ([path, of]) => ({ of, path })),
    }),
    ...hookLine(experimenter.context, isOfLoad ? loaderOf(trial) : 'save'),
    ...(chief
      ? describeLoss(fieldOf(chief), isOfLoad)
      : describeHiddenState(mode.kind === 'saving', experimenter.context.traits)),
    ...(chief?.of === 'variable' && {
      fix: 'it is a variable outside the world: move it into the world, or save and restore it too',
    }),
    ...(needed.length === 0 &&
      changed > 1 && {
        summary: `the loaded world differs from the saved one in ${changed}${changed < MAX_COMPARED ? '' : ' or more'} fields`,
        fix: 'save and restore all of those that a later step reads',
      }),
    fields: [...needed, ...variedFirst(others)].slice(0, MAX_LISTED).map(fieldOf),
  };
}
