import type { FieldPath, Write } from '../../protocol/experiment.ts';
import type { Trace } from '../../protocol/trace.ts';
import type { Context } from '../context.ts';
import type { CodeMap } from '../reach/code-map.ts';
import type { Failed, Location } from '../results/report.ts';
import { catchFailure, locateWrite, watching, writesOf } from './code-lines.ts';
import { type BlockPath, lastOtherBranch } from './differing-blocks.ts';
import type { Experimenter } from './experimenter.ts';
import { unlessUnprobed } from './experimenter.ts';
import { inBoth } from './suspects.ts';

/** The callers by which two writes of the same value are told apart. */
const COMPARED_CALLERS = 4;

/** Where two runs of the same inputs begin to differ in a way that reaches the state. */
export interface Parting extends Pick<Failed, 'branch' | 'write'> {
  /** The last line before that which reads the name of a class or a function. */
  readonly nameRead?: Location | undefined;
}

/** The first write of the watched field that the other run did not make just so. */
function firstOtherWrite(
  { lines }: Context,
  traces: readonly [Trace, Trace],
): { run: 0 | 1; write: Write } | undefined {
  const [expected, actual] = [writesOf(traces[0]), writesOf(traces[1])];
  const callersOf = ({ stack }: Write) =>
    stack.slice(0, COMPARED_CALLERS).flatMap((frame) => lines.locate([frame])?.line ?? []);
  for (let at = 0; at < Math.max(expected.length, actual.length); at++) {
    const [a, b] = [expected[at], actual[at]];
    if (!a || (b && b.frame < a.frame)) return { run: 1, write: b as Write };
    if (!b || a.frame < b.frame) return { run: 0, write: a };
    // A minified page has no lines.
    const callers = callersOf(b).join();
    if (a.value !== b.value || (callers !== '' && callers !== callersOf(a).join())) {
      // The run with a write too many has made that one first.
      const inFrame = (writes: Write[]) => writes.filter(({ frame }) => frame === a.frame).length;
      return inFrame(actual) > inFrame(expected) ? { run: 1, write: b } : { run: 0, write: a };
    }
  }
  return undefined;
}

function pathIn({ observations }: Trace, { blocks }: CodeMap, frame: number): BlockPath {
  return { ids: observations?.branches.find((noted) => noted.frame === frame)?.blocks ?? [], blocks };
}

function lastNameRead({ lines }: Context, { ids }: BlockPath, { nameReads = [] }: CodeMap, count: number) {
  const byBlock = new Map(nameReads.map((read) => [read.block, read]));
  const read = byBlock.get(ids.slice(0, count).findLast((id) => byBlock.has(id)) ?? -1);
  return read && lines.location(read.file, read.line);
}

/** A long case has more blocks than a run keeps, so only this many frames before the divergence are looked at. */
const FRAMES_BACK = 2000;

async function look(
  experimenter: Experimenter,
  lastFrame: number,
  field: FieldPath | undefined,
): Promise<Parting> {
  const { context, counterexample } = experimenter;
  const { runners, holding, lines } = context;
  const [own, other] = [
    await runners.probedCode(),
    await runners.probedCode(holding, counterexample.trial.second?.place),
  ];
  const branchesFrom = Math.max(0, lastFrame - FRAMES_BACK);
  const writes = field && { writes: { ...field, after: branchesFrom - 1, deep: true as const } };
  const setup = watching(inBoth({ branchesFrom, ...writes }, 'code'));
  // A fresh process fills its caches in its first run, which is no difference between the two.
  if (!counterexample.fresh && context.traits.worldsShareState)
    await catchFailure(experimenter, { ...setup, attempts: 1 });
  const { first, second } = (await catchFailure(experimenter, setup)) ?? {};
  if (!first || !second || !own || !other) return {};

  const moment = firstOtherWrite(context, [first, second]);
  const written = moment && field && locateWrite(context, moment.write, field);
  const found: { -readonly [Key in keyof Parting]: Parting[Key] } = written ? { write: written } : {};
  const endFrame = Math.min(moment?.write.frame ?? lastFrame, lastFrame);
  for (let frame = endFrame; frame >= branchesFrom; frame--) {
    const paths = [pathIn(first, own, frame), pathIn(second, other, frame)] as const;
    const limit = moment?.write.frame === frame ? { run: moment.run, count: moment.write.blocks } : undefined;
    found.nameRead ??= lastNameRead(
      context,
      paths[limit?.run ?? 0],
      limit?.run ? other : own,
      limit?.count ?? Infinity,
    );
    const { run, block } = (found.branch ? undefined : lastOtherBranch(paths, limit)) ?? {};
    if (block)
      found.branch = {
        ...lines.location(block.file, block.chosenAt ?? block.line),
        frame,
        takenBy: run ? 'actual' : 'expected',
      };
  }
  return found;
}

/**
 * Follows a field back to its first write that differs, and that to the last branch before it which only one run took.
 * The field is `hidden`, if one outside the state is known to lead to the divergence, or else the first that is shown.
 */
export async function findParting(
  experimenter: Experimenter,
  { frame, differences: [shown] }: Failed,
  hidden?: FieldPath,
): Promise<Parting> {
  const field = hidden ?? (shown && ({ of: 'state', path: shown.path } as const));
  return (await look(experimenter, frame, field).catch(unlessUnprobed)) ?? {};
}

/** Without what only a branch or a write has. */
export function lineOf(found: Location | undefined): Partial<Location> {
  return found
    ? { file: found.file, line: found.line, ...(found.excerpt && { excerpt: found.excerpt }) }
    : {};
}
