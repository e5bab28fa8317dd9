import type { Variable, WatchedField } from '../../protocol/experiment.ts';
import { isSameLine } from '../../protocol/holding.ts';
import { fewest } from '../minimize.ts';
import type { HiddenWrite } from '../reach/code-map.ts';
import type { Cause, Failed } from '../results/report.ts';
import { marksOf, modeOf } from '../trial/trial.ts';
import { catchFailure, hookLine, watching, writesOf } from './code-lines.ts';
import { type Experimenter, unlessUnprobed } from './experimenter.ts';
import { diffWorlds, findNeededFields } from './hidden-fields.ts';
import { lostField } from './lost-fields.ts';
import { lineOutsideSteps } from './pacing.ts';
import { lineOf } from './parting.ts';
import { inBoth } from './suspects.ts';

const MAX_LISTED = 12;

/** The same for finding a variable and for watching it, so that one bundle serves both. */
const VARIABLE_PROBES = ['modules', 'code'] as const;

const FIX =
  'let `view` write only to values of its own: give it its own generator and caches, and copy a list before sorting it';

/** What `view` has changed. */
interface Written extends Pick<Cause, 'fields'> {
  readonly name: string;
  readonly watched: Pick<WatchedField, 'of' | 'path'>;
}

/** For when there is no time to find out more. */
export const suspectView = ({ context }: Experimenter): Cause => ({
  kind: 'view-write',
  confirmed: false,
  ...hookLine(context, 'view'),
  summary: 'calling `view` changes how the game goes on',
  fix: FIX,
});

/** The module-level variable whose change by `view` has to be taken back for the runs to agree. */
async function findVariable(experimenter: Experimenter): Promise<Written | undefined> {
  const { trial } = experimenter.counterexample;
  const holding = (variables: 'survey' | string[]) => ({
    ...watching(inBoth({ variables }, ...VARIABLE_PROBES)),
    needsOwnProcesses: true,
  });
  const survey = await catchFailure(experimenter, holding('survey'));
  const changed = [...new Map(survey?.second?.observations?.variables.map((one) => [one.id, one])).values()];
  const agreeWith = async (held: readonly Variable[]) =>
    (await experimenter.test(trial, holding(held.map(({ id }) => id)))) === 'agree';
  const [needed] = changed.length > 0 && (await agreeWith(changed)) ? await fewest(changed, agreeWith) : [];
  return needed && { name: needed.name, watched: { of: 'variable', path: needed.id } };
}

async function findWritten(
  experimenter: Experimenter,
  { differences }: Failed,
): Promise<Written | undefined> {
  const lastCall = marksOf(modeOf(experimenter.counterexample.trial)).at(-1) ?? 0;
  const changed = await diffWorlds(experimenter, lastCall);
  let needed = await findNeededFields(experimenter, lastCall, changed);
  if (needed.length === 0) {
    const variable = await findVariable(experimenter).catch(unlessUnprobed);
    if (variable) return variable;
    // Not every value can be moved to another world, as the objects of a class cannot.
    const shown = changed.filter(({ path }) =>
      differences.some((one) => `.${path}`.endsWith(`.${one.path}`)),
    );
    needed = shown.length > 0 ? shown : changed.filter(({ change }) => change === 'reordered');
  }
  const fields = needed
    .slice(0, MAX_LISTED)
    .map((field) => ({ ...lostField(field), how: field.change ?? ('changed' as const) }));
  const [chief] = fields;
  if (chief) return { name: chief.path, watched: { of: 'world', path: chief.path }, fields };
  // A world of closures shows its fields only through `observe`.
  return differences[0] && { name: differences[0].path, watched: { of: 'state', path: differences[0].path } };
}

/** The line that writes, and the one that calls it if steps use that line too. Nothing if `view` was not seen to write it. */
async function findWrite(experimenter: Experimenter, { watched }: Written) {
  const { context } = experimenter;
  const probes = watched.of === 'variable' ? VARIABLE_PROBES : (['code'] as const);
  const setup = watching(inBoth({ writes: { ...watched, after: 0, deep: true } }, ...probes));
  const attempt = await catchFailure(experimenter, setup).catch(unlessUnprobed);
  const write = writesOf(attempt?.second).findLast(({ hook }) => hook === 'view');
  const found = write && context.lines.locate(write.stack);
  const at = found?.via ?? found;
  return write && at && { at, caller: lineOutsideSteps(context, write, writesOf(attempt?.first)) };
}

/** What `view` writes in a closure or a private field. One that steps write too, as they do a generator's, comes first. */
async function findHiddenWrite(experimenter: Experimenter): Promise<HiddenWrite | undefined> {
  const { hiddenWrites = [] } = (await experimenter.context.runners.probedCode()) ?? {};
  const lastCall = marksOf(modeOf(experimenter.counterexample.trial)).at(-1);
  const attempt = await catchFailure(experimenter, watching(inBoth({ branchesFrom: 0 }, 'code')));
  const [unviewed = [], viewed = []] = [attempt?.first, attempt?.second].map(
    (trace) => trace?.observations?.branches,
  );
  const blocksAtCall = (branches: typeof viewed) =>
    branches.find(({ frame }) => frame === lastCall)?.blocks ?? [];
  // The blocks of `view` follow those of the frame's step.
  const inView = new Set(blocksAtCall(viewed).slice(blocksAtCall(unviewed).length));
  const inSteps = new Set(unviewed.flatMap(({ blocks }) => blocks));
  const writes = hiddenWrites.filter(({ block }) => inView.has(block));
  return writes.find(({ block }) => inSteps.has(block)) ?? (writes.length === 1 ? writes[0] : undefined);
}

export async function explainView(experimenter: Experimenter, result: Failed): Promise<Cause | undefined> {
  const { trial } = experimenter.counterexample;
  const unviewed = { ...trial, second: { mode: { kind: 'viewed', frames: [] } } } as const;
  if ((await experimenter.test(unviewed)) !== 'agree') return undefined;
  const general = { ...suspectView(experimenter), confirmed: true };
  const written = await findWritten(experimenter, result);
  const { at, caller } = (written && (await findWrite(experimenter, written))) ?? {};
  if (!written || (written.watched.of === 'state' && !at)) {
    const hidden = await findHiddenWrite(experimenter).catch(unlessUnprobed);
    const summary = `${general.summary}, through state that no field shows, such as a closure's`;
    if (!hidden) return { ...general, summary };
    const { name, file, line } = hidden;
    return {
      ...general,
      ...experimenter.context.lines.location(file, line),
      name,
      summary: `${summary}: it writes \`${name}\``,
    };
  }
  const { name, fields } = written;
  const isCalled = caller && !isSameLine(caller, at);
  const from = isCalled ? `, in a call from ${caller.file}:${caller.line}` : '';
  return {
    ...general,
    ...lineOf(at),
    name,
    summary: `\`view\` writes ${name ? `\`${name}\`` : 'the world'}${from}, and the game depends on that`,
    ...(fields && { fields }),
  };
}
