import type { Case, CaseStart, InputSpan } from '../contract/case.ts';
import { ditherUs, isPress, type TapedSource, type TapeStart, type Task, tasksOf } from '../contract/tape.ts';

/** Tasks with no animation frame among them count as a frame when this long has passed. */
const LONGEST_FRAME_US = 50_000;

/** What a tape gives besides the sources that it lists. */
const UNLISTED = {
  random: ['ambient-random', 'Math.random'],
  timers: ['timer', 'setTimeout'],
  files: ['async-order', 'fetch'],
} as const;

function splitIntoFrames(tasks: readonly Task[]): Task[][] {
  const frames: Task[][] = [];
  let [timeUs, startUs] = [0, -Infinity];
  for (const task of tasks) {
    timeUs += task.after;
    const isFrame = task.frame !== undefined;
    if (timeUs - startUs > (isFrame ? Number.MAX_VALUE : LONGEST_FRAME_US)) {
      frames.push([]);
      startUs = timeUs;
    }
    frames.at(-1)?.push(isFrame ? { ...task, frame: (task.frame as number) + ditherUs(timeUs) } : task);
    if (isFrame) startUs = -Infinity;
  }
  // So that the last state has a picture.
  if (frames.length > 2 && startUs > -Infinity) frames.push(frames.splice(-2).flat());
  return frames;
}

/** The frames until the first press on a page that has loaded. A game may begin at any of them. */
function countLead(frames: readonly Task[][], { filesOfLoad }: TapeStart): number {
  const isLoad = ({ event, on }: Task) => event === 'load' && on === 'window';
  const loaded = frames.findIndex((tasks) => tasks.some(isLoad)) + 1;
  const arrived =
    frames.findLastIndex((tasks) => tasks.some(({ file = Infinity }) => file <= filesOfLoad)) + 1;
  // Music may go on loading for long.
  const ready = Math.max(1, loaded, Math.min(arrived, frames.length >> 1));
  const pressed = frames.findIndex((tasks, at) => at >= ready && tasks.some(isPress));
  return pressed >= 0 ? pressed : Math.min(ready + 10, Math.max(1, frames.length >> 1));
}

const asInput = (recordedTasks: readonly Task[]): InputSpan => ({ frames: 1, input: { recordedTasks } });

/** The case that plays these tasks exactly. */
export function tapedCase(start: CaseStart, tape: TapeStart, tasks: readonly Task[]): Case {
  const frames = splitIntoFrames(tasks);
  const lead = frames.splice(0, countLead(frames, tape));
  return { ...start, tape: { ...tape, lead }, inputs: frames.map(asInput) };
}

/** All that an exact case takes from its tape and that is not the player's doing, the likeliest faults first. */
export function sourcesOf({ tape }: Case): TapedSource[] {
  const read = tape?.sources.filter((source) => source !== null && source[0] !== 'input') as TapedSource[];
  const order = ([kind]: TapedSource) => ['ambient-random', 'wall-clock', 'locale', 'machine'].indexOf(kind);
  return [UNLISTED.random, ...read.sort((a, b) => order(a) - order(b)), UNLISTED.timers, UNLISTED.files];
}

/** The same play, in which these sources are the run's own. Nothing in it is compared with the recording. */
export function withoutSources(exact: Case, dropped: readonly TapedSource[]): Case {
  const { random, ...tape } = exact.tape as TapeStart;
  const sources = tape.sources.map((source) => (source && dropped.includes(source) ? null : source));
  const strip = ({ reads: all = [], drawn: _, text: __, failed: ___, ...task }: Task): Task => {
    const reads = all.filter((_item, at) => sources[all[at - (at % 3)] as number]);
    return reads.length > 0 ? { ...task, reads } : task;
  };
  const lead = tape.lead.map((tasks) => tasks.map(strip));
  const whileLoading = lead.flat().reduce((last, { file = 0 }) => Math.max(last, file), tape.filesOfLoad);
  return {
    ...exact,
    tape: {
      ...{ ...tape, sources, lead, timers: !dropped.includes(UNLISTED.timers) },
      ...(random !== undefined && (dropped.includes(UNLISTED.random) ? { heldRandom: random } : { random })),
      ...(dropped.includes(UNLISTED.files) && { files: whileLoading }),
    },
    inputs: exact.inputs.map(({ input }) => asInput((tasksOf(input) ?? []).map(strip))),
  };
}
