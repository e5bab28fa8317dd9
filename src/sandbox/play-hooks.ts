import type { Json } from '../contract/case.ts';
import { Refusal } from '../contract/refusal.ts';
import type { Simulation } from '../contract/simulation.ts';
import { drawsInputs } from '../contract/validate.ts';
import { checkpoint } from './checkpoint.ts';
import { type RefuseJson, toJson } from './json.ts';
import { isThenable } from './thenable.ts';

/** Refuses a promise from a hook that has to answer at once. */
export function atOnce(subject: string, answer: unknown): unknown {
  if (!isThenable(answer)) return answer;
  // Its rejection would be taken for the game's crash.
  answer.then(undefined, () => {});
  throw new Refusal(`${subject} returned a promise; it must answer at once`);
}

export function describeValue(value: unknown): string {
  if (value === undefined || value === null || Number.isNaN(value)) return String(value);
  if (typeof value !== 'object') return `a ${typeof value}`;
  return `an object (${Object.prototype.toString.call(value).slice(8, -1)})`;
}

/** Fields by which an object says yes or no itself. */
const VERDICT_KEY = /^(is|has)?(ok|okay|(in)?valid|pass(ed)?|success|holds|failed|errors?|reached)$/i;

/** Whether an object is an answer in its own right, such as `{ ok: false }` or a Set of errors, and not a thing that was found. */
function isVerdict(answer: object): boolean {
  if (['Map', 'Set', 'Error', 'Boolean'].includes(Object.prototype.toString.call(answer).slice(8, -1)))
    return true;
  const keys = Object.keys(answer).filter((key) => key !== 'message' && key !== 'reason');
  const isFlag = (key: string) => typeof Object.getOwnPropertyDescriptor(answer, key)?.value === 'boolean';
  return keys.some((key) => VERDICT_KEY.test(key)) || (keys.length > 0 && keys.every(isFlag));
}

/**
 * What a hook's answer is, if it is truthy whatever it says. An object that the hook has looked up, as `find` does, is
 * the same one when it is asked again, and means yes.
 */
export function alwaysTruthy(answer: unknown, askAgain: () => unknown): string | undefined {
  if (typeof answer === 'function' || (typeof answer === 'string' && answer !== ''))
    return describeValue(answer);
  if (typeof answer !== 'object' || answer === null) return undefined;
  if (askAgain() !== answer) return 'a new object';
  return isVerdict(answer) ? 'an object in place of one of its fields' : undefined;
}

const refuseMove: RefuseJson = (what, path) => {
  const place = path.length > 0 ? `field ${path.join('.')} of a move` : 'a move';
  throw new Refusal(`\`moves\` returned ${what} as ${place}; a move must be plain JSON data`);
};

/** A world with more values than this takes longer to copy than most steps do. */
const MOST_COPIED = 5000;
const worlds = new WeakMap<Simulation, 'large' | 'changed by hooks'>();

export const undoesHooks = (simulation: Simulation) => worlds.get(simulation) === 'changed by hooks';
export const undoHooksFromNowOn = (simulation: Simulation) => void worlds.set(simulation, 'changed by hooks');

/**
 * For a hook that should only look: gives a function that undoes what it changes in `root`. Few hooks change anything,
 * so there is none for a large world or a real-time game, until one has been seen to.
 */
export function undoing(simulation: Simulation, root: unknown): (() => void) | undefined {
  const known = worlds.get(simulation);
  if (known === 'large' || !(known || simulation.moves || drawsInputs(simulation))) return undefined;
  const undo = checkpoint(root);
  if (!known && undo.size > MOST_COPIED) worlds.set(simulation, 'large');
  return undo;
}

// These call a hook and check its answer. Undoing what it changes is left to the caller.

/** Copies of the moves that are allowed now. */
export function allowedMoves(simulation: Simulation, world: unknown): Json[] {
  const moves = atOnce('`moves`', simulation.moves?.(world));
  if (!Array.isArray(moves)) {
    throw new Refusal(
      `\`moves\` returned ${describeValue(moves)}; it must return an array, which is empty when no move is left`,
    );
  }
  return Array.from(moves, (move) => toJson(move, refuseMove));
}

export function maySave(simulation: Simulation, world: unknown): boolean {
  return !simulation.canSave || Boolean(atOnce('`canSave`', simulation.canSave(world)));
}

export function isDone(simulation: Simulation, state: unknown): boolean {
  return Boolean(atOnce('`done`', simulation.done?.(state)));
}

export function reachesGoal(simulation: Simulation, name: string, state: unknown): boolean {
  const ask = () => atOnce(`the goal "${name}"`, simulation.goals?.[name]?.(state));
  const answer = ask();
  const what = Array.isArray(answer)
    ? answer.every((item) => typeof item === 'boolean') && 'an array'
    : alwaysTruthy(answer, ask);
  if (!what) return Boolean(answer);
  throw new Refusal(
    `the goal "${name}" returned ${what}, so it would always count as reached; return true or false`,
  );
}

export function progressOf(simulation: Simulation, state: unknown): number {
  const progress = atOnce('`progress`', simulation.progress?.(state));
  if (typeof progress === 'number' && !Number.isNaN(progress)) return progress;
  throw new Refusal(`\`progress\` returned ${describeValue(progress)}; it must return a number`);
}
