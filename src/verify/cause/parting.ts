import type { FieldPath, Write } from '../../protocol/experiment.ts';
import type { Trace } from '../../protocol/trace.ts';
import type { Context } from '../context.ts';
import type { CodeMap } from '../reach/code-map.ts';
import type { Failed, Location } from '../results/report.ts';
import { withoutSecond } from '../trial/trial.ts';
import { catchFailure, locateWrite, watching, writesOf } from './code-lines.ts';
import { type BlockPath, lastOtherBranch } from './differing-blocks.ts';
import { firstOtherWrites } from './differing-writes.ts';
import { type Experimenter, type Setup, unlessUnprobed } from './experimenter.ts';
import { type Additions, inBoth } from './suspects.ts';

/** The callers by which two writes of the same value are told apart. */
const COMPARED_CALLERS = 4;

/** Where two runs of the same inputs begin to differ in a way that reaches the state. */
export interface Parting extends Pick<Failed, 'branch' | 'write'> {
  /** The last line before that which reads the name of a class or a function. */
  readonly nameRead?: Location | undefined;
}

/** The first write of a watched field that the other run did not make just so. */
function firstOtherWrite(
  { lines }: Context,
  first: Trace,
  second: Trace,
): { run: 0 | 1; write: Write } | undefined {
  const callersOf = ({ stack }: Write) =>
    stack
      .slice(0, COMPARED_CALLERS)
      .flatMap((frame) => lines.locate([frame])?.line ?? [])
      .join();
  // A minified page has no lines.
  const [a, b] = firstOtherWrites([writesOf(first), writesOf(second)], (a, b) =>
    ['', callersOf(a)].includes(callersOf(b)),
  );
  if (!a || !b) return a ? { run: 0, write: a } : b && { run: 1, write: b };
  // The run with a write too many has made that one first.
  const inFrame = (trace: Trace) =>
    writesOf(trace).filter(({ frame, path }) => frame === a.frame && path === a.path).length;
  const isSecond = a.frame === b.frame ? inFrame(second) > inFrame(first) : b.frame < a.frame;
  return isSecond ? { run: 1, write: b } : { run: 0, write: a };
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

interface Clues {
  /** A field outside the state that is known to lead to the divergence. */
  readonly hidden?: FieldPath | undefined;
  /** Makes the experiment. It can hold calls, so that harmless ones choose no branches. */
  readonly hold?: ((more: Additions) => Setup) | undefined;
}

async function look(
  experimenter: Experimenter,
  result: Failed,
  { hidden, hold = watching }: Clues,
): Promise<Parting> {
  const { context, counterexample } = experimenter;
  const { runners, holding, lines } = context;
  const { frame: lastFrame, changes, differences } = result;
  const { place, mode } = counterexample.trial.second ?? {};
  // Another engine has no such probes, and a `loop` has branches of its own.
  const trial = place?.kind === 'engine' ? withoutSecond(counterexample.trial) : counterexample.trial;
  const hasBranches = trial.second && mode?.kind !== 'paced';
  const branchesFrom = Math.max(0, lastFrame - FRAMES_BACK);
  const paths = (hidden ? [hidden] : (changes?.slice(0, 1) ?? differences)).map(({ path }) => path);
  const writes = {
    of: hidden?.of ?? 'state',
    paths,
    after: (hidden ? branchesFrom : lastFrame) - 1,
    deep: true,
  } as const;
  const setup = hold(inBoth({ writes, ...(hasBranches && { branchesFrom }) }, 'code'));
  // A fresh process fills its caches in its first run, which is no difference between the two.
  if (hasBranches && !counterexample.fresh && context.traits.worldsShareState)
    await catchFailure(experimenter, { ...hold(inBoth({}, 'code')), attempts: 1 });
  const { first, second } = (await catchFailure(experimenter, setup, trial)) ?? {};
  const moment = first && second && firstOtherWrite(context, first, second);
  const write = moment?.write ?? writesOf(second ?? first).findLast(({ frame }) => frame <= lastFrame);
  const written = locateWrite(context, write);
  const found: { -readonly [Key in keyof Parting]: Parting[Key] } = written ? { write: written } : {};
  if (!first || !second || !hasBranches) return found;

  const [own, other] = [await runners.probedCode(), await runners.probedCode(holding, place)];
  const endFrame = Math.min(moment?.write.frame ?? lastFrame, lastFrame);
  for (let frame = endFrame; own && other && frame >= branchesFrom; frame--) {
    const paths = [pathIn(first, own, frame), pathIn(second, other, frame)] as const;
    // A run that goes on from a save has not played the frames before it.
    if (frame < second.firstFrame + Number(second.firstFrame > 0)) break;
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
 * Follows the fields that differ back to their first write that does, and that to the last branch before it which only one run took.
 * Where there is one run, it gives the last write of the first field.
 */
export async function findParting(
  experimenter: Experimenter,
  result: Failed,
  clues: Clues = {},
): Promise<Parting> {
  return (await look(experimenter, result, clues).catch(unlessUnprobed)) ?? {};
}

/** Without what only a branch or a write has. */
export function lineOf(found: Location | undefined): Partial<Location> {
  return found
    ? { file: found.file, line: found.line, ...(found.excerpt && { excerpt: found.excerpt }) }
    : {};
}
