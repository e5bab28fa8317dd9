import type { Json } from '../../contract/case.ts';
import { Refusal } from '../../contract/refusal.ts';
import { tasksOf } from '../../contract/tape.ts';
import { CALM_FRAMES, type PlayMode } from '../../protocol/play-modes.ts';
import { Random } from '../../protocol/random.ts';
import { snapshot } from '../../state/snapshot.ts';
import type { Snapshot } from '../../state/stored.ts';
import { InputCursor } from './inputs.ts';
import { type EarlyAndLate, findLasting, type LastingDifference } from './lasting-differences.ts';
import type { PageHooks } from './loaded-game.ts';
import type { Playback } from './playback.ts';

/** A page's frame is a little longer than a sixtieth of a second. `slight` is less than that excess, so it moves no fixed step to another frame. */
const JITTER_MS = { slight: 2 ** -14, wide: 8 };
/** Away from inputs a step may move without harm, so the jitter there is this many times larger, to show in 32-bit vertices. */
const CALM_TIMES = 32;
/** A recording's frames end anywhere, so its jitter has to be so much less for a step to be unlikely to move. */
const RECORDED_SHARE = 2 ** -6;
const LONGEST_CALM_MS = 40;
/** A page is looked at this many frames before each of the mode's frames, too. */
const EARLY_FRAMES = 10;
/** A loop that starts or pauses keeps a timestamp from one of this many frames after an input. */
const FRAMES_OF_INPUT = 3;

/** What a run was like around one of the mode's frames. */
interface Sample {
  readonly state: EarlyAndLate;
  readonly variables: EarlyAndLate;
}

/** Whether it is the jitter itself, in milliseconds or seconds, as when a variable holds a timestamp. */
const isTime = ({ size }: LastingDifference, slightMs: number) =>
  [1, 1000]
    .map((unit) => (size * unit) / slightMs)
    .some((n) => n > 0.5 && Math.abs(n - Math.round(n)) < 0.01);

/**
 * Whether the screen shows variables that go by the time, rounded. Wide jitter can also move an input to another fixed step,
 * but that changes variables which slight jitter had left alone.
 */
function isRounded(
  state: readonly LastingDifference[],
  variables: readonly LastingDifference[],
  moved: ReadonlyMap<string, boolean>,
): boolean {
  const isShown = ({ path, size }: LastingDifference) =>
    moved.get(path) && size >= 0.25 && state.some((shown) => Math.abs(shown.size - size) < 1);
  return variables.every(({ path }) => moved.has(path)) || variables.some(isShown);
}

/** Plays one case several times, with other timestamps. */
class Passes {
  private readonly playback: Playback;
  private readonly page: PageHooks;
  private readonly marks: readonly number[];
  private readonly exact = new Map<number, Sample>();
  usesTimestamps = false;

  constructor(playback: Playback, page: PageHooks, marks: readonly number[]) {
    this.playback = playback;
    this.page = page;
    this.marks = marks.filter((frame) => frame > CALM_FRAMES);
  }

  private look(world: unknown): [state: Snapshot, variables: Snapshot] {
    const { playback, page } = this;
    const ignore = playback.simulation.ignore ?? [];
    return [snapshot(playback.observe(world), { ignore }), snapshot(page.variables())];
  }

  /** Without `shiftAt`, every frame is recorded. With it, none is until `isFault` has said so of a sample. */
  private async play(shiftAt: ((frame: number) => number) | undefined, isFault: (sample: Sample) => boolean) {
    const { playback, page } = this;
    playback.frame = 0;
    playback.inputs = new InputCursor(playback.script.case.inputs);
    const handle = await playback.create();
    const { world } = handle;
    const playTo = async (last: number) => {
      if (!shiftAt) return playback.advance(handle, last);
      while (playback.frame < Math.min(last, playback.lastFrame)) {
        page.stampShiftMs = ++playback.frame > FRAMES_OF_INPUT ? shiftAt(playback.frame) : 0;
        await playback.step(world);
      }
    };
    if (!shiftAt) playback.record(world);
    let hasFault = false;
    for (const mark of this.marks) {
      await playTo(mark - EARLY_FRAMES);
      const early = page.hasGivenStamp && this.look(world);
      await playTo(mark);
      if (!early || playback.frame !== mark) continue;
      const [state, variables] = this.look(world);
      hasFault = isFault({ state: [early[0], state], variables: [early[1], variables] });
      if (hasFault) break;
    }
    if (hasFault) playback.record(world);
    if (hasFault || !shiftAt) await playback.advance(handle, playback.lastFrame);
    this.usesTimestamps ||= page.hasGivenStamp;
    await playback.dispose(handle);
    return hasFault;
  }

  async playExact(): Promise<void> {
    await this.play(undefined, (sample) => !this.exact.set(this.playback.frame, sample));
  }

  /** Says whether `isFault` has held. `sizeOf` makes a frame's shift from a fraction that follows from its distance to the next sample. */
  playShifted(
    sizeOf: (fraction: number, frame: number) => number,
    isFault: (state: LastingDifference[], variables: () => LastingDifference[]) => boolean,
  ): Promise<boolean> {
    return this.play(
      (frame) => {
        const ahead = (this.marks.find((mark) => frame <= mark) ?? frame) - frame;
        return ahead < CALM_FRAMES ? 0 : sizeOf(new Random(ahead).fraction(), frame);
      },
      ({ state, variables }) => {
        const exact = this.exact.get(this.playback.frame);
        return (
          exact !== undefined &&
          isFault(findLasting(exact.state, state), () => findLasting(exact.variables, variables))
        );
      },
    );
  }
}

/** A sound loop drops the time of a long frame, and the jitter with it. A recording's frame may also be shorter than the jitter. */
function isUneven(input: Json): boolean {
  const ms = tasksOf(input)?.reduce((sum, { after }) => sum + after / 1000, 0);
  return ms === undefined ? 'hide' in Object(input) : ms <= JITTER_MS.wide || ms >= LONGEST_CALM_MS;
}

const hasEvents = (input: Json) => tasksOf(input)?.some(({ event }) => event) ?? true;

/** The frames around the start of each input that counts. */
function framesAroundInputs({ script }: Playback, counts: (input: Json) => boolean): Set<number> {
  const around = new Set<number>();
  let before = 0;
  for (const { frames, input } of script.case.inputs) {
    for (let offset = 0; offset <= FRAMES_OF_INPUT && counts(input); offset++) around.add(before + offset);
    before += frames;
  }
  return around;
}

/**
 * Finds whether a page moves by the time between its animation frames. A difference that heals is no fault, so the
 * trace is that of exact timestamps, up to a difference that has lasted.
 *
 * Slight jitter leaves a game with fixed steps as it is, but for its interpolation. So a difference in something at rest is
 * a fault. One in something that moves may be only a timestamp that was kept, and one in a variable may be rounded away
 * on the screen. Wide jitter then decides.
 */
export async function playJittered(playback: Playback, { frames }: PlayMode<'jittered'>): Promise<undefined> {
  const { page } = playback.game;
  if (!page) throw new Refusal('only a page has animation frames');
  const passes = new Passes(playback, page, frames);
  await passes.playExact();
  if (!passes.usesTimestamps) return;
  const slightMs = JITTER_MS.slight * (playback.script.case.tape ? RECORDED_SHARE : 1);
  const nearInputs = framesAroundInputs(playback, (input) => isUneven(input) || hasEvents(input));
  let isMoving = false;
  /** The variables that slight jitter has moved, and whether by something else than itself. */
  const moved = new Map<string, boolean>();
  const hasFault = await passes.playShifted(
    (fraction, frame) => Math.round(fraction) * slightMs * (nearInputs.has(frame) ? 1 : CALM_TIMES),
    (state, variables) => {
      isMoving ||= state.length > 0;
      for (const one of isMoving ? [] : variables())
        moved.set(one.path, moved.get(one.path) || !isTime(one, slightMs));
      return state.some(({ isAtRest }) => isAtRest);
    },
  );
  if (hasFault || !(isMoving || [...moved.values()].includes(true))) return;
  const exact = isMoving ? nearInputs : framesAroundInputs(playback, isUneven);
  await passes.playShifted(
    (fraction, frame) => (exact.has(frame) ? 0 : fraction * JITTER_MS.wide),
    (state, variables) => state.length > 0 && (isMoving || isRounded(state, variables(), moved)),
  );
}
