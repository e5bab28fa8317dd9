import { type Branch, inputsTo } from './path.ts';
import { HOLDS, type Policy } from './policy.ts';
import { Runs } from './runs.ts';
import type { SearchContext, StartSearch } from './start-search.ts';

/** Frames times values in the state: ten minutes at 60 Hz of a state of 1,000 values. */
const MOST_VALUES_PLAYED = 36_000_000;
/** A case that is no longer than this is no longer than a generated one. */
const LEAST_FRAMES = 2400;
/** The work that may go into finding a way that does not end the game. */
const MOST_WORK = 1_500_000;
const FRAMES_PER_STYLE = { least: 100, most: 2000 };

/** How long a long case of this game is: ten minutes, less if its state is large, and 0 if it gets none. */
export function longCaseFrames({ driver, longFrames }: SearchContext): number {
  const frames = Math.min(longFrames, Math.floor(MOST_VALUES_PLAYED / driver.stateSize));
  return frames > LEAST_FRAMES ? frames : 0;
}

function changingStyle({ random }: SearchContext, { policies }: StartSearch): Policy {
  let policy = policies.mash;
  let left = 0;
  return (allowed) => {
    if (left-- === 0) {
      policy = policies.holding(random.pick(HOLDS));
      left = random.logBetween(FRAMES_PER_STYLE.least, FRAMES_PER_STYLE.most);
    }
    return policy(allowed);
  };
}

/** Plays on for as long as a long case lasts. Where the game ends, it goes back a little and plays differently. */
export async function playLongCase(
  context: SearchContext,
  search: StartSearch,
  number: number,
): Promise<void> {
  const { driver, random, discoveries } = context;
  const { policies, start } = search;
  // Its states get no cells: returning to them would be slow, and would make every later case as long.
  const runs = new Runs(driver, discoveries);
  const frames = longCaseFrames(context);
  const workAtStart = driver.work;
  // Where nothing changes but counters, stillness says nothing.
  const mash = search.runs.features.tracked.length > 0 ? { mash: policies.mash } : {};
  let best: { branch: Branch; frame: number } | undefined;
  const lastFrame = driver.game.page ? driver.frames + frames : Infinity;
  const mayGoOn = () => driver.work + runs.work - workAtStart < MOST_WORK && driver.frames < lastFrame;
  for (let failures = 0; mayGoOn() && failures < 40; failures++) {
    const from = best ? Math.max(0, best.frame - random.logBetween(1, 30 * (failures + 1))) : 0;
    await driver.create(start);
    if (best && !(await driver.follow(inputsTo(best), from))) break;
    const plan = { policy: changingStyle(context, search), until: frames, limit: frames, ...mash };
    const { branch, isOver, lastLive } = await runs.play(best?.branch, plan);
    const frame = isOver ? lastLive : driver.frame;
    if (frame > (best?.frame ?? -1)) [best, failures] = [{ branch, frame }, 0];
    if (!isOver) break;
  }
  driver.work += runs.work;
  if (!best || best.frame <= LEAST_FRAMES) return;
  discoveries.note(`long case ${number}`, best.frame, false);
  discoveries.endRun(start, best.branch, best.frame);
}
