import * as portable from './portable.ts';

/**
 * Puts the portable functions on `Math`, for code that you cannot change, and returns a function that puts
 * back what was there. It cannot reach the `**` operator, or a function that was copied from `Math` earlier.
 */
export function installPortableMath(): () => void {
  let replaced = Object.fromEntries(Object.keys(portable).map((name) => [name, Reflect.get(Math, name)]));
  Object.assign(Math, portable);
  return () => {
    Object.assign(Math, replaced);
    // A second call must not undo somebody else's later installation.
    replaced = {};
  };
}
