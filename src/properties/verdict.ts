import { tagOf } from '../kernel/arguments.ts';
import { isObject } from '../state/kinds.ts';
import { describeValue } from './describe.ts';

export const isThenable = (value: unknown): value is PromiseLike<unknown> =>
  typeof (value as PromiseLike<unknown> | undefined)?.then === 'function';

/** Why a truthy value is no pass: it stands for work that was not done, or it reports a failure. */
function findDoubt(result: unknown): string | undefined {
  if (typeof result === 'function') return 'a function, which nothing calls';
  if (!isObject(result)) return undefined;
  if (Array.isArray(result)) {
    if (result.some(isThenable)) return 'an array of promises, which nothing awaits. Use Promise.all';
    return result.includes(false) ? 'an array that holds false. Use every() in place of map()' : undefined;
  }
  // `in` and not a read: what `expect` returns may throw on a field that it lacks.
  if ('next' in result && (Symbol.iterator in result || Symbol.asyncIterator in result))
    return 'a generator or an iterator, which nothing runs';
  if ('generate' in result && 'run' in result) return "a property of fast-check's, which nothing runs";
  if (Object.hasOwn(result, 'expected') && Object.hasOwn(result, 'actual'))
    return '{ expected, actual }, which nothing compares. Call assertSameState(expected, actual)';
  return undefined;
}

/** Throws unless what a check or a command returned is a pass: nothing at all, or something truthy. */
export function expectPass(who: string, result: unknown): void {
  if (result === undefined || result === true) return;
  if (tagOf(result) === 'Error') throw result;
  const doubt = result ? findDoubt(result) : describeValue(result);
  if (doubt === undefined) return;
  const advice = result === false ? '' : ' To pass, return true or nothing.';
  throw new Error(`${who} returned ${doubt}.${advice}`);
}
