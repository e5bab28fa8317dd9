import type { AnyField, Write } from '../../protocol/experiment.ts';
import { isSameLine } from '../../protocol/holding.ts';
import type { HiddenWrite } from '../reach/code-map.ts';
import type { Cause, Failed } from '../results/report.ts';
import { marksOf, modeOf } from '../trial/trial.ts';
import { catchFailure, hookLine, locateWrite, watchField, watching } from './code-lines.ts';
import { type Experimenter, unlessUnprobed } from './experimenter.ts';
import { diffWorlds, findNeededFields } from './hidden-fields.ts';
import { lostField } from './lost-fields.ts';
import { lineOutsideSteps } from './pacing.ts';
import { lineOf } from './parting.ts';
import { inBoth } from './suspects.ts';
import { findVariables } from './variables.ts';

const MAX_LISTED = 12;

const FIX =
  'let `view` write only to values of its own: give it its own generator and caches, and copy a list before sorting it';

/** What `view` has changed. */
interface Written extends Pick<Cause, 'fields'> {
  readonly name: string;
  readonly of: AnyField['of'];
  /** Those of each run. */
  readonly writes: readonly Write[][];
}

/** For when there is no time to find out more. */
export const suspectView = ({ context }: Experimenter): Cause => ({
  kind: 'view-write',
  confirmed: false,
  ...hookLine(context, 'view'),
  summary: 'calling `view` changes how the game goes on',
  fix: FIX,
});

async function findWritten(
  experimenter: Experimenter,
  { differences }: Failed,
): Promise<Written | undefined> {
  const lastCall = marksOf(modeOf(experimenter.counterexample.trial)).at(-1) ?? 0;
  const changed = await diffWorlds(experimenter, lastCall);
  let needed = await findNeededFields(experimenter, lastCall, changed);
  if (needed.length === 0) {
    const { variables: [variable] = [], writes = [] } =
      (await findVariables(experimenter).catch(unlessUnprobed)) ?? {};
    if (variable) return { name: variable.name, of: 'variable', writes };
    // Not every value can be moved to another world, as the objects of a class cannot.
    const shown = changed.filter(({ path }) =>
      differences.some((one) => `.${path}`.endsWith(`.${one.path}`)),
    );
    needed = shown.length > 0 ? shown : changed.filter(({ change }) => change === 'reordered');
  }
  const fields = needed
    .slice(0, MAX_LISTED)
    .map((field) => ({ ...lostField(field), how: field.change ?? ('changed' as const) }));
  // A world of closures shows its fields only through `observe`.
  const { path } = fields[0] ?? differences[0] ?? {};
  if (path === undefined) return undefined;
  const of = fields.length > 0 ? 'world' : 'state';
  return {
    name: path,
    of,
    writes: await watchField(experimenter, { of, path }),
    ...(of === 'world' && { fields }),
  };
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
  const [inSteps = [], viewed = []] = written?.writes ?? [];
  const write = viewed.findLast(({ hook }) => hook === 'view');
  const at = locateWrite(experimenter.context, write, written?.name);
  if (!written || (written.of === 'state' && !at)) {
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
  if (at?.callers) result.write = at;
  const caller = write && at && lineOutsideSteps(experimenter.context, write, inSteps);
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
